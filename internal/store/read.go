package store

import (
	"errors"
	"reflect"
	"sync"

	"github.com/propbag/propbag/classdef"
)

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
	if result := cached[T](c); result != nil {
		return *result, nil
	}
	if f := cached[flawed[T]](c); f != nil {
		return f.result, f.err
	}
	fresh := &converted[T]{value: value{idOf[T]()}}
	err := property.Decode(text, &fresh.result)
	switch t := reflect.TypeFor[T](); {
	case c == nil || !flat(t):
	case err != nil:
		publish(c, text, newConverted(flawed[T]{fresh.result, err}))
	case t.Kind() <= reflect.Float64:
		publish(c, text, fresh.orRecent(t.Size()))
	default:
		publish(c, text, &fresh.value)
	}
	return fresh.result, err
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
