package store

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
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
	if r.shape != nil && r.flags&bound == 0 {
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
	if unknown, ok := errors.AsType[*unknownError](err); ok {
		r.warn(name, "unknown", diag.Warning, diag.UnknownProperty, unknown.Error)
	} else {
		r.warn(name, causeOf(err), diag.Warning, diag.BadValue, func() string { return r.Blame(name, err).Error() })
	}
	return result
}

// causeOf returns an error's cause without the parts that quote the text.
func causeOf(err error) string {
	e, ok := errors.AsType[*classdef.ValueError](err)
	if !ok {
		return err.Error()
	}
	cause := e.Cause
	if i := strings.LastIndex(cause, ", which "); i >= 0 {
		cause = cause[i+len(", which "):]
	}
	if i := strings.IndexAny(cause, ":;"); i >= 0 {
		return cause[:i]
	}
	return cause
}

// Read is [Get] with an error in place of the warning.
func Read[T any](r *Record, name string) (result T, err error) {
	if t := r.temporary(name); t != nil {
		return convert[T](&t.cell, t.cell.Load().text, t.property)
	}
	if slot, ok := r.Table().Find(name); ok && r.flags&bound == 0 {
		if c, text := r.resolve(slot); c != nil {
			return convert[T](c, text, r.Table().Property(slot))
		}
	}
	slot, err := r.Slot(name)
	if err != nil {
		return result, err
	}
	property := r.Table().Property(slot)
	if f := r.field(slot); f != nil {
		if p, ok := reflect.TypeAssert[*T](f.variable.Addr()); ok && flat(f.variable.Type()) {
			return *p, nil
		}
		if text, differs, err := r.drift(slot, f); err != nil {
			return result, err
		} else if differs {
			return convert[T](nil, text, property)
		}
	}
	c, text := r.resolve(slot)
	return convert[T](c, text, property)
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
	if fresh.parsed = &fresh.result; err != nil {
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

// Text returns a slot's effective text, with a bound field's live value.
func (r *Record) Text(slot Slot) (string, bool) {
	if f := r.field(slot); f != nil {
		if text, differs, err := r.drift(slot, f); err != nil {
			return fmt.Sprint(f.variable), true
		} else if differs {
			return text, true
		}
	}
	return r.Stored(slot)
}

// TextOf returns the effective text of a property, temporary ones included.
func (r *Record) TextOf(name string) (string, error) {
	if t := r.temporary(name); t != nil {
		return t.cell.Load().text, nil
	}
	slot, err := r.Slot(name)
	if err != nil {
		return "", err
	}
	text, _ := r.Text(slot)
	return text, nil
}
