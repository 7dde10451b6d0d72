package store

import (
	"sync"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
)

// Unbound is an exported field of a game's struct that no property holds.
type Unbound struct{ Property, Message string }

var unbound sync.Map // *classdef.Class to []Unbound

// NoteUnbound reports a field that is not bound.
func (r *Record) NoteUnbound(property string, message Later) {
	r.Warn(Warning{Property: property, Cause: "unbound", Severity: diag.Note, Code: diag.BadDeclaration, Err: message})
}

// DeclaredWithout reports the fields that the record's class was declared without, and
// keeps them for each level that has the class. It does so once for a class.
func (r *Record) DeclaredWithout(fields []Unbound) {
	if len(fields) == 0 {
		return
	}
	if _, known := unbound.LoadOrStore(r.Table().Class, fields); !known {
		for _, u := range fields {
			r.NoteUnbound(u.Property, func() string { return u.Message })
		}
	}
}

// UnboundFields returns the fields that a class, but not its parent, was declared without.
func UnboundFields(class *classdef.Class) []Unbound {
	stored, _ := unbound.Load(class)
	fields, _ := stored.([]Unbound)
	return fields
}
