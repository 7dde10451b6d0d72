package classdef

import (
	"reflect"
	"sync"
)

type lineage struct {
	parent *Class
	name   string
}

// site is one place in the program that declares a class.
type site struct {
	lineage
	code uintptr
}

type definition struct {
	// build is the function value that was run. Go can't compare functions, but a
	// reflect.Value equal to this one holds the very same, with the same captures.
	build reflect.Value
	class func() *Class
}

var defined = struct {
	sync.RWMutex
	sites    map[site]definition
	variants map[lineage][]*Class
}{sites: map[site]definition{}, variants: map[lineage][]*Class{}}

// Define returns the class that build declares, and caches it for the life of
// the process. Equal declarations of one name and parent share a class, and
// different ones never do. It panics on a wrong declaration.
//
// A builder that captures no variables runs once, however many goroutines ask
// at the same time. One that does capture some, as a method value does, is a new
// function each time that it is evaluated, and so runs on each call. One and the
// same function value must always declare the same.
func Define(parent *Class, name string, build func(*Builder)) *Class {
	function := reflect.ValueOf(build)
	key := site{lineage{parent, name}, function.Pointer()}
	defined.RLock()
	d, known := defined.sites[key]
	defined.RUnlock()
	if !known {
		d = claim(key, build)
	}
	if d.build == function {
		return d.class()
	}
	return intern(key.lineage, build)
}

func claim(key site, build func(*Builder)) definition {
	defined.Lock()
	defer defined.Unlock()
	d, known := defined.sites[key]
	if !known {
		d = definition{reflect.ValueOf(build), sync.OnceValue(func() *Class { return intern(key.lineage, build) })}
		defined.sites[key] = d
	}
	return d
}

func intern(key lineage, build func(*Builder)) *Class {
	class, err := New(key.parent, key.name, build)
	if err != nil {
		panic("classdef: " + err.Error())
	}
	defined.Lock()
	defer defined.Unlock()
	for _, known := range defined.variants[key] {
		if known.equal(class) {
			return known
		}
	}
	defined.variants[key] = append(defined.variants[key], class)
	return class
}
