package store

// This file finds the references that their bound variables can't follow.

import (
	"errors"
	"reflect"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/partname"
)

// WarnOfLinks warns of each bound reference that names something, and has left its variable nil.
// IsExcused is asked about a text that names no object.
func (r *Record) WarnOfLinks(isExcused func(property, text string) bool) {
	fields := r.fields()
	for i := range fields {
		r.visitObjects(&fields[i], func(name string, v reflect.Value) {
			if !r.heldFor(name).dangles() {
				return
			}
			goType := v.Type()
			recheck := func() error {
				text, _ := r.TextOf(name)
				_, err := r.follow(name, text, goType)
				if _, isWrongType := errors.AsType[wrongTypeError](err); err == nil || !isWrongType && isExcused(name, text) {
					return nil
				}
				return Later(func() string { return r.Blame(name, err).Error() })
			}
			if err := recheck(); err != nil {
				r.Warn(Warning{Property: name, Cause: "dangling", Severity: diag.Warning, Code: diag.UnknownObject, Err: err, Recheck: recheck})
			}
		})
	}
}

// VetLink returns an error if a slot's bound variable can't hold the object that a text gives.
func (r *Record) VetLink(slot Slot, text string) error {
	name := r.Table().Name(slot)
	for _, f := range r.fields() {
		if goType := r.objectTypeIn(&f, name); goType != nil {
			_, err := r.follow(name, text, goType)
			if _, isWrongType := errors.AsType[wrongTypeError](err); isWrongType {
				return err
			}
		}
	}
	return nil
}

// objectTypeIn returns the type of the variable in which a field holds a property's object, or nil.
func (r *Record) objectTypeIn(f *field, name string) reflect.Type {
	if !f.refers || f.items == nil && f.name != name {
		return nil
	}
	if f.items == nil {
		return f.goType
	}
	rest, isPart := partname.Below(name, f.name)
	if _, l := r.bound(f); isPart {
		return l.objectType(rest)
	}
	return nil
}

// objectType goes by the rest of a part's name, such as "0.item".
func (l Layout) objectType(rest string) reflect.Type {
	_, name, _ := strings.Cut(rest, ".")
	for _, m := range l {
		if m.Name == name && holdsObject(m.Type) {
			return m.Type
		}
		if inner, ok := partname.Below(name, m.Name); ok && m.Items != nil {
			return m.Items.objectType(inner)
		}
	}
	return nil
}
