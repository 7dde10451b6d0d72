package store

// This file converts stored texts to types that are known only at run time, and compares
// variables with the results.

import (
	"reflect"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// mirror is a conversion to any type, with its error.
type mirror struct {
	result reflect.Value
	err    error
	// isZero is true of a zero result without an error, such as an empty list.
	isZero bool
	// next is the same text's mirror for another type.
	next *mirror
}

func cachedMirror(c *cell, t reflect.Type) *mirror {
	m := cached[mirror](c)
	for m != nil && m.result.Type() != t {
		m = m.next
	}
	return m
}

// mirror returns a slot's stored text as a value of type t, which is shared.
func (r *Record) mirror(slot Slot, t reflect.Type) *mirror {
	c, text := r.resolveToConvert(slot)
	if c == nil {
		return &mirror{result: reflect.Zero(t)}
	}
	if m := cachedMirror(c, t); m != nil {
		return m
	}
	pointer := reflect.New(t)
	err := r.Table().Property(slot).Decode(text, pointer.Interface())
	fresh := &converted[mirror]{value{idOf[mirror]()}, mirror{pointer.Elem(), err, err == nil && pointer.Elem().IsZero(), cached[mirror](c)}}
	publish(c, text, &fresh.value)
	return &fresh.result
}

// storedValue returns where a field's stored value is, in the form of its variable. It returns nil
// if that takes reflection, or if the text is missing or flawed.
func (r *Record) storedValue(f *field) address {
	if v := r.warmConversion(f); v != nil {
		return v.result()
	}
	if f.access == byReflection || f.slot == noSlot {
		return nil
	}
	c, text := r.resolveToConvert(f.slot)
	if c == nil {
		return nil
	}
	if v := c.Load().find(f.id); v != nil {
		return v.result()
	}
	if m := cachedMirror(c, f.goType); m != nil && m.err != nil {
		return nil
	}
	fresh := f.newConversion()
	if r.Table().Property(f.slot).Decode(text, f.pointer(fresh.result())) != nil {
		return nil
	}
	if f.access == asBytes {
		fresh = fresh.orRecent(f.size)
	}
	publish(c, text, fresh)
	return fresh.result()
}

// warmConversion returns the conversion that has a field's [Record.storedValue], if that is at hand.
func (r *Record) warmConversion(f *field) *value {
	if f.access == byReflection || f.slot == noSlot {
		return nil
	}
	if c := r.warm(f.slot); c != nil {
		return c.Load().find(f.id)
	}
	return nil
}

// isAsStored is a quick test that a field's variable has the stored value. If it returns false,
// only [Record.Differs] can tell.
func (r *Record) isAsStored(f *field) bool {
	if stored := r.storedValue(f); stored != nil {
		return f.isSame(r.address(f), stored)
	}
	m := r.warmMirror(f)
	return m != nil && isSameList(r.variable(f), m.result)
}

// warmMirror returns a field's mirror if that is at hand, and the field holds no records or objects.
func (r *Record) warmMirror(f *field) *mirror {
	if f.slot == noSlot || f.items != nil || f.refers {
		return nil
	}
	return cachedMirror(r.warm(f.slot), f.goType)
}

// isSameList reports whether two values are slices with equal items that share nothing.
func isSameList(a, b reflect.Value) bool {
	if a.Kind() != reflect.Slice || a.Len() != b.Len() {
		return false
	}
	if a.Len() == 0 {
		return a.IsNil() == b.IsNil() // a text form may tell those apart
	}
	same := flat(a.Type().Elem())
	for i := 0; same && i < a.Len(); i++ {
		same = a.Index(i).Equal(b.Index(i))
	}
	return same
}

// Decode stores a slot's effective value in an addressable variable.
func (r *Record) Decode(slot Slot, variable reflect.Value) error {
	if holdsObject(variable.Type()) {
		text, _ := r.Text(slot)
		return r.decodeObject(r.Table().Name(slot), text, variable)
	}
	if r.flags&indirect == 0 {
		return r.decodeStored(slot, variable)
	}
	text, _ := r.Text(slot)
	return r.Table().Property(slot).Decode(text, variable.Addr().Interface())
}

func (r *Record) decodeStored(slot Slot, variable reflect.Value) error {
	t := variable.Type()
	if holdsObject(t) {
		text, _ := r.Stored(slot)
		_ = r.decodeObject(r.Table().Name(slot), text, variable) // its object may be yet to come; see WarnOfLinks
		return nil
	}
	m := r.mirror(slot, t)
	if text, has := r.Stored(slot); has && !m.isZero && !flat(t) {
		return r.Table().Property(slot).Decode(text, variable.Addr().Interface())
	}
	variable.Set(m.result)
	return m.err
}

// Differs returns a variable's text, and whether as a typed value it differs
// from what is stored for a slot.
func (r *Record) Differs(slot Slot, variable reflect.Value) (text string, differs bool, err error) {
	if holdsObject(variable.Type()) {
		return r.objectDiffers(slot, variable)
	}
	stored := r.mirror(slot, variable.Type()).result
	if flat(variable.Type()) && stored.Equal(variable) {
		return "", false, nil
	}
	return differsAsText(r.Table().Property(slot), variable.Interface(), stored.Interface())
}

// differsAt is [Record.Differs] for a value of a field's type, given the [Record.storedValue].
func (r *Record) differsAt(f *field, at, stored address) (text string, differs bool, err error) {
	if f.isEqual(at, stored) {
		return "", false, nil
	}
	return differsAsText(r.Table().Property(f.slot), f.pointer(at), f.pointer(stored))
}

// isEqual is [variable.isSame], for which zero and minus zero are equal too.
func (v *variable) isEqual(a, b address) bool { return v.isSame(a, b) || v.at(a).Equal(v.at(b)) }

// differsAsText returns a value's text, and whether the stored value has another. Unequal values
// may have the same, as when they are rounded.
func differsAsText(p *classdef.Property, v, stored any) (text string, differs bool, err error) {
	if text, err = p.Encode(v); err == nil {
		err = xmlsrc.Storable(text)
	}
	if err != nil {
		return "", false, err
	}
	canonical, _ := p.Encode(stored) // what has no text differs from all that has one
	return text, text != canonical, nil
}
