package store

// This file says which Go variables a record has bound. Objects that were bound in the same way
// share all of that, and each keeps only its bases: the addresses that the offsets count from.

import (
	"reflect"
	"slices"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/bridge"
)

// access is how a variable is compared with a conversion, and takes its value.
type access uint8

const (
	byReflection access = iota
	asBytes             // it holds no pointer
	asString
)

// variable is a Go variable that is bound to a property. It goes by name, since a
// reload numbers the slots anew.
type variable struct {
	access access
	// refers is true if the variable, or a member of its items, holds an object.
	refers bool
	// base is the index of its base among the record's.
	base         int
	offset, size uintptr
	id           typeID
	goType       reflect.Type
	// nilPointer is a nil pointer to a goType.
	nilPointer any
	name       string
	// items is set if the variable holds records, and has the names that record gives its members.
	items  Layout
	record *classdef.Record
}

func accessOf(t reflect.Type) access {
	switch {
	case t.Kind() == reflect.String:
		return asString
	case t.Size() > 0 && hasNoPointers(t):
		return asBytes
	}
	return byReflection
}

func hasNoPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return hasNoPointers(t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			if f.Type.PkgPath() == "sync/atomic" || !hasNoPointers(f.Type) { // those may need more alignment than a word
				return false
			}
		}
		return true
	default:
		return t.Kind() <= reflect.Complex128
	}
}

// binding is the variables of a record, in the order in which they were bound. It never changes.
type binding struct {
	variables []*variable
	// bases is how many bases a record with this binding has.
	bases int
	// isDeclared is true if it was made by binding a struct whose properties every object of the class has.
	isDeclared bool
}

// newBinding returns nil for no variables.
func newBinding(variables []*variable) *binding {
	if len(variables) == 0 {
		return nil
	}
	b := &binding{variables: variables}
	for _, v := range variables {
		b.bases = max(b.bases, v.base+1)
	}
	return b
}

// with returns the binding that has more variables, each in the place of any of its name.
func (b *binding) with(more ...*variable) *binding {
	var all []*variable
	if b != nil {
		all = slices.Clone(b.variables)
	}
	for _, v := range more {
		if i := slices.IndexFunc(all, func(old *variable) bool { return old.name == v.name }); i >= 0 {
			all[i] = v
		} else {
			all = append(all, v)
		}
	}
	return newBinding(all)
}

func (b *binding) without(name string) *binding {
	return newBinding(slices.DeleteFunc(slices.Clone(b.variables), func(v *variable) bool { return v.name == name }))
}

func (b *binding) uses(base int) bool {
	return slices.ContainsFunc(b.variables, func(v *variable) bool { return v.base == base })
}

// noSlot is the slot of a field whose name the table lacks.
const noSlot = ^Slot(0)

// field is a variable with its slot in one table.
type field struct {
	slot Slot
	variable
	property *classdef.Property
	// isFit is nil unless the variable's values need no text to be checked; see [bridge.ExactCheck].
	isFit func(reflect.Value) bool
}

func (t *Table) newField(slot Slot, v *variable) field {
	f := field{slot: slot, variable: *v}
	if slot != noSlot && v.access == asBytes {
		f.property = t.Property(slot)
		f.isFit = bridge.ExactCheck(f.property, v.goType)
	}
	return f
}

// plan is a binding with the slots of one table. It never changes.
type plan struct {
	binding *binding
	fields  []field
	// slots has each field's, to be searched.
	slots []Slot
	// guessedAt is the table's length if it lacks the exact name of a field, and so a name that
	// is added may change the plan. Otherwise it is zero.
	guessedAt int
	// refers and hasItems are true if they are of any field.
	refers, hasItems bool
}

func (t *Table) newPlan(b *binding) *plan {
	p := &plan{binding: b}
	for _, v := range b.variables {
		slot, known := t.Lookup(v.name)
		if !known {
			slot = noSlot
		}
		if !known || t.Name(slot) != v.name {
			p.guessedAt = t.Len()
		}
		p.fields, p.slots = append(p.fields, t.newField(slot, v)), append(p.slots, slot)
		p.refers, p.hasItems = p.refers || v.refers, p.hasItems || v.items != nil
	}
	return p
}

func (t *Table) planOf(b *binding) *plan {
	p, known := t.plans.get(b)
	if !known || p.guessedAt != 0 && p.guessedAt != t.Len() {
		p = t.newPlan(b)
		t.plans.put(b, p)
	}
	return p
}

// noPlan is that of a record without bound variables.
var noPlan plan

func (r *Record) plan() *plan {
	if e, ok := r.owner.(*extra); ok && e.binding != nil {
		return r.shape.Table.planOf(e.binding)
	}
	return &noPlan
}

// fields returns the record's bound variables. They are shared, and hold only until the next
// Bind or Unbind.
func (r *Record) fields() []field { return r.plan().fields }

func (r *Record) field(slot Slot) *field {
	p := r.plan()
	if i := slices.Index(p.slots, slot); i >= 0 {
		return &p.fields[i]
	}
	return nil
}

func (r *Record) fieldNamed(name string) *field {
	fields := r.fields()
	if i := slices.IndexFunc(fields, func(f field) bool { return f.name == name }); i >= 0 {
		return &fields[i]
	}
	return nil
}

// address returns where the record has a field's variable.
func (r *Record) address(f *field) address { return f.in(r.extra().bases()[f.base]) }

// variable returns a field's variable, which is addressable.
func (r *Record) variable(f *field) reflect.Value { return f.at(r.address(f)) }
