package store

// This file binds references to Go variables that hold objects.
//
// What a reference's text gives changes as objects come and go, so a variable that
// disagrees with the text need not have been assigned to. A record therefore remembers
// what it last put into each such variable.

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/report"
)

// Linker follows and spells references for the variables that hold objects.
type Linker interface {
	// Follow returns the object that a property gives with a text, or nil. It only reads.
	Follow(from *Record, property, text string) (*Record, error)
	// Spell is [Host.Refer] that only reads. An object that has been removed has the empty text.
	Spell(from *Record, property string, to *Record) (string, error)
	// Pin keeps a property on an object for as long as it has a text. A nil object ends that.
	Pin(from *Record, property, text string, to *Record)
	// Pinned returns the object that a property is pinned to, though that be gone, or nil.
	Pinned(from *Record, property string) *Record
	// IsGone reports whether a dangling text meant an object that play has removed for good.
	IsGone(from *Record, property, text string) bool
	// ReferenceSetBy returns the reference that an instance's parameter sets, or nil.
	ReferenceSetBy(instance *Record, parameter string) *classdef.Property
	// NoteLinks says that a record's variables hold objects, and so need [Record.Relink].
	NoteLinks(r *Record)
	// InCatalogue reports whether a reference names the objects of another file.
	InCatalogue(p *classdef.Property) bool
}

// Objects is what this package must know of bag.Object. Package bag fills it in.
var Objects struct {
	// IsType reports whether a pointer or an interface type holds objects.
	IsType   func(reflect.Type) bool
	RecordOf func(object any) *Record
	ObjectOf func(*Record) any
}

// errNoLevel refuses a reference from an object that is in no level.
var errNoLevel = errors.New("only an object in a level can refer to another")

// held is what a variable was last given, and the text that its property had then.
type held struct {
	text   string
	target *Record
}

func (h held) dangles() bool { return h.text != "" && h.target == nil }

func holdsObject(t reflect.Type) bool {
	return (t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface) && Objects.IsType(t)
}

func (l Layout) holdsObjects() bool {
	return slices.ContainsFunc(l, func(m Member) bool { return holdsObject(m.Type) || m.Items.holdsObjects() })
}

// targetIn returns the object that a variable holds, or nil.
func targetIn(variable reflect.Value) *Record {
	if variable.Kind() == reflect.Interface {
		variable = variable.Elem()
	}
	if !variable.IsValid() || variable.Kind() == reflect.Pointer && variable.IsNil() {
		return nil
	}
	return Objects.RecordOf(variable.Interface())
}

// Declaration returns the declaration that a name stands for, or nil. A part needs no slot.
func (t *Table) Declaration(name string) *classdef.Property {
	if slot, ok := t.Lookup(name); ok {
		return t.Property(slot)
	}
	if slot, ok := t.Alias(name); ok {
		return t.Property(slot)
	}
	return t.partNamed(name)
}

// InCatalogue reports whether a slot is a reference to the objects of another file.
func (t *Table) InCatalogue(slot Slot) bool {
	p := t.Property(slot)
	return p != nil && p.In() != "" && t.Host != nil && t.Host.InCatalogue(p)
}

// referrer returns the record whose references r's are, and its level if it has one.
func (r *Record) referrer() (*Record, Linker) {
	if origin := r.Table().settledFrom; origin != nil {
		r = origin
	}
	if r.Table().Host == nil {
		return r, nil
	}
	return r, r.Table().Host
}

// follow returns the object that a text gives, if a variable of a type can hold it.
func (r *Record) follow(name, text string, t reflect.Type) (*Record, error) {
	from, linker := r.referrer()
	if linker == nil || text == "" {
		return nil, nil
	}
	target, err := linker.Follow(from, name, text)
	if target != nil && !reflect.TypeOf(Objects.ObjectOf(target)).AssignableTo(t) {
		return nil, wrongTypeError{text, target.Table().Class.Name(), t}
	}
	return target, err
}

type wrongTypeError struct {
	text, class string
	want        reflect.Type
}

func (e wrongTypeError) Error() string {
	return fmt.Sprintf("%s is of class %s, and the game needs a %v here", report.Quote(e.text), report.Quote(e.class), e.want)
}

// decodeObject stores the object that a text gives in a variable, or else nil.
func (r *Record) decodeObject(name, text string, variable reflect.Value) error {
	target, err := r.follow(name, text, variable.Type())
	if target == nil {
		variable.SetZero()
	} else {
		variable.Set(reflect.ValueOf(Objects.ObjectOf(target)))
	}
	return err
}

// encodeVariable returns the text of a variable's value.
func (r *Record) encodeVariable(name string, p *classdef.Property, variable reflect.Value) (string, error) {
	if !holdsObject(variable.Type()) {
		return p.Encode(variable.Interface())
	}
	target := targetIn(variable)
	if target == nil {
		return "", nil
	}
	from, linker := r.referrer()
	if linker == nil {
		return "", errNoLevel
	}
	return linker.Spell(from, name, target)
}

func (r *Record) heldFor(name string) held { return r.peekRare().held[name] }

// objectDiffers is [Record.Differs] for a variable that holds an object.
func (r *Record) objectDiffers(slot Slot, variable reflect.Value) (text string, differs bool, err error) {
	name := r.Table().Name(slot)
	if targetIn(variable) == r.unassigned(name, variable.Type()).target {
		return "", false, nil
	}
	text, err = r.encodeVariable(name, nil, variable)
	return text, err == nil, err
}

// unassigned returns a property's stored text, and what a variable of a type holds for that unless
// the game has assigned to it.
func (r *Record) unassigned(name string, t reflect.Type) held {
	var stored string
	if slot, known := r.Table().Lookup(name); known {
		stored, _ = r.Stored(slot)
	}
	from, _ := r.referrer()
	if last := from.heldFor(name); last.text == stored {
		return last
	}
	target, _ := r.follow(name, stored, t) // a dangling text gives nil
	return held{stored, target}
}
