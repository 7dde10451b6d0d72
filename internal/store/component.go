package store

// This file is the short way to set and copy values that are handled as bytes or strings. It takes
// only what is without fault, and leaves all else to [Record.Set] and [Record.Decode], which word the errors.

import (
	"reflect"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// draft returns what a cell is to hold for a value, with its conversion to a field's type. It
// returns nil unless [Record.Prepare] would take the value as it is.
func (r *Record) draft(f *field, v reflect.Value) *written {
	if r.Busy() || r.count >= xmlsrc.MaxAttrs/2 {
		return nil
	}
	if f.isFit != nil && v.Type() == f.goType && r.marks&Instance == 0 && f.isFit(v) { // a level vets only an instance's texts
		fresh := f.newText("")
		fresh.unspelled = f
		f.at(fresh.conversion.result()).Set(v)
		return fresh
	}
	p := r.Table().Property(f.slot)
	text, err := p.Encode(v.Interface())
	if err != nil || p != nil && p.Kind() == classdef.List { // which a level may respell
		return nil
	}
	fresh := f.newText(text)
	if p.Decode(text, f.pointer(fresh.conversion.result())) != nil || xmlsrc.Storable(text) != nil || r.vet(f.slot, text) != nil {
		return nil
	}
	return fresh
}

// Give is [Record.Prepare] and [Record.Put] for a property that the class declares and that holds
// no records, with a value that holds no object. For any other property it returns false.
func (r *Record) Give(name string, v any) (bool, error) {
	t := r.Table()
	slot, known := t.Find(name)
	if !known || slot < firstDeclared || !t.Declares(slot) || t.part(slot) != nil {
		return false, nil
	}
	if f := r.field(slot); f != nil && f.access != byReflection {
		if fresh := r.draft(f, reflect.ValueOf(v)); fresh != nil {
			r.putValue(slot, &fresh.value)
			return true, nil
		}
	}
	slot, text, err := r.Prepare(name, v)
	if err == nil {
		r.Put(slot, Given(text))
	}
	return true, err
}

// componentFields returns a struct's fields as the properties under a prefix. It returns nil if
// one has no stored value to be copied, or if a bound variable may have another.
func (r *Record) componentFields(members *Struct, prefix string) []field {
	b := r.afterStruct(step{fields: members, name: prefix})
	if b == nil || r.shape == nil {
		return nil
	}
	fields := r.Table().planOf(b).fields
	for i := range fields {
		if f := &fields[i]; r.storedValue(f) == nil || r.flags&indirect != 0 && r.field(f.slot) != nil {
			return nil
		}
	}
	return fields
}

// DecodeStruct copies the properties under a prefix into the struct that a pointer points to.
// If it returns false it has done nothing.
func (r *Record) DecodeStruct(members *Struct, prefix string, pointer reflect.Value) bool {
	fields := r.componentFields(members, prefix)
	for i := range fields {
		f := &fields[i]
		f.copy(f.in(pointer.UnsafePointer()), r.storedValue(f))
	}
	return fields != nil
}

// EncodeStruct is the reverse of [Record.DecodeStruct]. It sets the properties that differ, with
// one notice for all.
func (r *Record) EncodeStruct(members *Struct, prefix string, pointer reflect.Value) bool {
	type change struct {
		slot  Slot
		fresh *value
	}
	changes := make([]change, 0, 8)
	fields := r.componentFields(members, prefix)
	for i := range fields {
		f := &fields[i]
		at := f.in(pointer.UnsafePointer())
		if f.isEqual(at, r.storedValue(f)) {
			continue
		}
		fresh := r.draft(f, f.at(at))
		if fresh == nil || !f.isSame(at, fresh.conversion.result()) { // a text that is rounded may be the stored value's
			return false
		}
		changes = append(changes, change{f.slot, &fresh.value})
	}
	changed := make([]string, 0, len(changes))
	for _, c := range changes {
		r.journaled(c.slot, func() { r.putValue(c.slot, c.fresh) })
		changed = r.dropDetails(c.slot, append(changed, r.Table().Name(c.slot)))
	}
	r.Notify(changed...)
	return fields != nil
}
