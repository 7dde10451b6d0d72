package store

import (
	"errors"
	"iter"
	"slices"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/names"
)

type temporary struct {
	property *classdef.Property
	cell     cell
}

func (r *Record) temporary(name string) *temporary {
	for _, t := range r.peekRare().temporaries {
		if names.Alike(t.property.Name(), name) {
			return t
		}
	}
	return nil
}

// Temporaries yields each temporary property with its text.
func (r *Record) Temporaries() iter.Seq2[*classdef.Property, string] {
	return func(yield func(*classdef.Property, string) bool) {
		for _, t := range r.peekRare().temporaries {
			if !yield(t.property, t.cell.Load().text()) {
				return
			}
		}
	}
}

// Temporary returns the declaration of a temporary property, or nil.
func (r *Record) Temporary(name string) *classdef.Property {
	if t := r.temporary(name); t != nil {
		return t.property
	}
	return nil
}

// AddTemporary adds a property to this object alone.
func (r *Record) AddTemporary(p *classdef.Property) error {
	taken := r.temporary(p.Name()) != nil
	for slot := range r.Slots() {
		taken = taken || names.Alike(r.Table().Name(slot), p.Name())
	}
	if _, declared := r.Table().Alias(p.Name()); declared || taken {
		return r.Blame(p.Name(), errors.New("the object has that property already"))
	}
	t := &temporary{property: p}
	t.cell.Store(newText(p.Default()))
	e := r.rare()
	e.temporaries = append(e.temporaries, t)
	r.noteIndirect()
	if host := r.Table().Host; host != nil && r.Node() != nil {
		host.NoteHooks()
		host.Changed(r, []string{p.Name()})
	}
	return nil
}

// ReleaseTemporary removes a temporary property.
func (r *Record) ReleaseTemporary(name string) error {
	t := r.temporary(name)
	if t == nil {
		return r.Blame(name, errors.New("it is not a temporary property"))
	}
	e := r.rare()
	e.temporaries = slices.DeleteFunc(slices.Clone(e.temporaries), func(other *temporary) bool { return other == t })
	r.noteIndirect()
	if host := r.Table().Host; host != nil && r.Node() != nil {
		host.Changed(r, []string{t.property.Name()})
	}
	return nil
}

// DropTemporaries removes all temporary properties.
func (r *Record) DropTemporaries() {
	if len(r.peekRare().temporaries) > 0 {
		r.rare().temporaries = nil
		r.noteIndirect()
	}
}

func (r *Record) setTemporary(t *temporary, v any) error {
	text, err := r.encode(t.property.Name(), t.property, v)
	if r.Busy() {
		err = ErrInHook
	}
	if err != nil {
		return r.Blame(t.property.Name(), err)
	}
	if text != t.cell.Load().text() {
		t.cell.Store(newText(text))
		r.Notify(t.property.Name())
	}
	return nil
}
