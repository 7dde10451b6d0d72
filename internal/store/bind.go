package store

// This file binds and unbinds variables; see binding.go.

import (
	"errors"
	"reflect"
	"slices"
	"strings"
)

// Struct has those fields of a Go struct type that stand for properties. Tables remember it
// by its address, so a type should have only one.
type Struct struct{ Members Layout }

// step is one change of a binding. A table remembers what each leads to.
type step struct {
	from *binding
	// It binds the fields of a struct, under a prefix if it has a name. Or it binds one variable
	// of a type to a name, or with neither of those it unbinds the name.
	fields *Struct
	goType reflect.Type
	name   string
	base   int
	offset uintptr
}

// Bind binds a property to a variable of a type, which takes its value.
func (r *Record) Bind(name string, at Location, goType reflect.Type) error {
	slot, err := r.Slot(name)
	if err != nil {
		return err
	}
	t, s := r.Table(), r.stepTo(at)
	s.name, s.goType = t.Name(slot), goType
	next, known := t.steps.get(s)
	if !known {
		v, err := r.newVariable(slot, goType, s.base, s.offset)
		if err != nil {
			return r.Blame(name, err)
		}
		next = s.from.with(v)
		t.steps.put(s, next)
	}
	r.take(s, next, at)
	i := slices.IndexFunc(next.variables, func(v *variable) bool { return v.name == s.name })
	r.push(&field{slot: slot, variable: *next.variables[i]})
	r.tellRebound()
	return nil
}

// BindStruct binds all fields of a struct at once, if the object has a property of exactly each
// one's name and nothing is wrong. Otherwise it returns false, and leaves the reasons to [Record.Bind].
func (r *Record) BindStruct(fields *Struct, at Location) bool {
	s := r.stepTo(at)
	s.fields = fields
	next := r.afterStruct(s)
	if next == nil {
		return false
	}
	r.take(s, next, at)
	if s.from == nil {
		r.PushAll()
	} else {
		for i := range fields.Members {
			r.push(r.fieldNamed(fields.Members[i].Name))
		}
	}
	r.tellRebound()
	return true
}

// afterStruct returns the binding that a step with a struct leads to, or nil.
func (r *Record) afterStruct(s step) *binding {
	t := r.Table()
	next, known := t.steps.get(s)
	if known && next.isDeclared {
		return next
	}
	var variables []*variable
	prefix := s.name
	if prefix != "" && !strings.HasSuffix(prefix, ".") {
		prefix += "."
	}
	for _, m := range s.fields.Members {
		slot, found := t.Find(prefix + m.Name)
		if !found || !r.has(slot) {
			return nil
		}
		if known {
			continue
		}
		v, err := r.newVariable(slot, m.Type, s.base, s.offset+m.Offset)
		if err != nil || (v.items == nil) != (m.Items == nil) {
			return nil
		}
		variables = append(variables, v)
	}
	if !known && len(variables) > 0 {
		next = s.from.with(variables...)
		next.isDeclared = !slices.ContainsFunc(variables, func(v *variable) bool { return t.Class.Property(v.name) == nil })
		t.steps.put(s, next)
	}
	return next
}

func (r *Record) newVariable(slot Slot, goType reflect.Type, base int, offset uintptr) (*variable, error) {
	t := r.Table()
	v := &variable{name: t.Name(slot), goType: goType, base: base, offset: offset, size: goType.Size()}
	v.nilPointer = reflect.Zero(reflect.PointerTo(goType)).Interface()
	v.id = idIn(v.nilPointer)
	switch p := t.part(slot); {
	case slot < firstDeclared:
		return nil, errors.New("it can't be bound, since the level must see each change of it")
	case p == nil:
		v.access = accessOf(goType)
	case !p.isWhole(slot) || p.in != nil:
		return nil, errors.New("a list or a map of records is bound whole, and not by its parts")
	default:
		_, items, err := r.layoutFor(slot, goType)
		if err != nil {
			return nil, err
		}
		v.items, v.record = items, t.Property(slot).Of()
	}
	v.refers = holdsObject(goType) || v.items.holdsObjects()
	return v, nil
}

// stepTo starts a step that binds what is at a location. Its base is one that the record has, or
// else the first that is free.
func (r *Record) stepTo(at Location) step {
	s := step{offset: at.offset}
	if e, ok := r.owner.(*extra); ok && e.binding != nil {
		s.from = e.binding
		s.base = slices.Index(e.bases(), at.base)
		if s.base < 0 {
			s.base = slices.Index(e.bases(), nil)
		}
		if s.base < 0 {
			s.base = e.binding.bases
		}
	}
	return s
}

// take gives the record the binding that a step leads to. It lets go of the bases that this
// doesn't use, so that the game's memory can be freed.
func (r *Record) take(s step, next *binding, at Location) {
	e := r.extra()
	bases := make([]address, 0, 8)
	if s.from != nil {
		bases = append(bases, e.bases()...)
	}
	if s.base == len(bases) {
		bases = append(bases, at.base)
	} else if at.base != nil {
		bases[s.base] = at.base
	}
	for i := 0; next != nil && next.bases > 1 && i < len(bases); i++ {
		if !next.uses(i) {
			bases[i] = nil
		}
	}
	e.setBinding(next, bases)
	r.noteIndirect()
	if host := r.Table().Host; host != nil {
		host.NoteHooks()
	}
}

// Unbind stores a bound variable's value, and forgets the variable.
func (r *Record) Unbind(name string) error {
	slot, err := r.Slot(name)
	if err != nil {
		return err
	}
	f := r.field(slot)
	if f == nil {
		return r.Blame(name, errors.New("it is not bound"))
	}
	if _, err := r.sync(f); err != nil {
		return err
	}
	t, s := r.Table(), step{from: r.extra().binding, name: f.name}
	next, known := t.steps.get(s)
	if !known {
		next = s.from.without(f.name)
		t.steps.put(s, next)
	}
	r.take(s, next, Location{})
	r.tellRebound()
	return nil
}
