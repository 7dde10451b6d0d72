package store

import (
	"errors"
	"reflect"
	"sync"

	"github.com/propbag/propbag/classdef"
)

// converted puts a conversion in the same allocation as the value that points to it.
type converted[T any] struct {
	value
	result T
}

// flawed is a conversion that came with an error.
type flawed[T any] struct {
	result T
	err    error
}

// GetString is [Get] for text, which mostly needs neither converting nor caching.
func GetString(r *Record, name string) string {
	if r.shape != nil && r.flags&indirect == 0 {
		t := r.shape.Table
		if slot, ok := t.Find(name); ok && t.keys[slot].verbatim {
			if text, ok := r.Stored(slot); ok || slot < firstDeclared {
				return text
			}
		}
	}
	return Get[string](r, name)
}

func getCold[T any](r *Record, name string) T {
	result, err := Read[T](r, name)
	if err == nil {
		return result
	}
	if errors.Is(err, ErrUnknown) {
		r.warnUnknown(name, err)
		return result
	}
	r.WarnBadValue(name, err, func() error {
		_, err := Read[T](r, name)
		return err
	})
	return result
}

// convert reads text as a T, and caches that in c unless c is nil.
func convert[T any](c *cell, text string, property *classdef.Property) (T, error) {
	var head *value
	if c != nil {
		head = c.Load()
	}
	for v := head; v != nil; v = v.next {
		switch p := v.parsed.(type) {
		case *T:
			return *p, nil
		case *flawed[T]:
			return p.result, p.err
		}
	}
	fresh := &converted[T]{value: value{text: text}}
	err := property.Decode(text, &fresh.result)
	if c == nil || !flat(reflect.TypeFor[T]()) {
		return fresh.result, err
	}
	fresh.parsed = &fresh.result
	if err != nil {
		fresh.parsed = &flawed[T]{fresh.result, err}
	}
	fresh.publish(c, head)
	return fresh.result, err
}

// publish puts v at the head of a cell's chain. If another reader got there
// first, v is dropped and the next read converts again.
func (v *value) publish(c *cell, head *value) {
	if head != nil && head.parsed != nil {
		v.next = head
	}
	c.CompareAndSwap(head, v)
}

var flatStructs sync.Map // reflect.Type to bool

// flat reports whether a copy of a value shares nothing mutable with it. Only
// such values are cached.
func flat(t reflect.Type) bool {
	switch kind := t.Kind(); kind {
	case reflect.Array:
		return flat(t.Elem())
	case reflect.Struct:
		if known, ok := flatStructs.Load(t); ok {
			return known == true
		}
		all := true
		for f := range t.Fields() {
			all = all && flat(f.Type)
		}
		flatStructs.Store(t, all)
		return all
	default:
		return kind <= reflect.Complex128 || kind == reflect.String
	}
}
