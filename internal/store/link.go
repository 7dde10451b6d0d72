package store

// This file binds references to Go variables that hold objects.
//
// What a reference's text gives changes as objects come and go, so a variable that
// disagrees with the text need not have been assigned to. A record therefore remembers
// what it last put into each such variable.

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/partname"
	"github.com/propbag/propbag/internal/report"
)

// Linker follows and spells references for the variables that hold objects.
type Linker interface {
	// Follow returns the object that a property gives with a text, or nil. It only reads.
	Follow(from *Record, property, text string) (*Record, error)
	// Spell is [Host.Refer] that only reads. An object that has been removed has the empty text.
	Spell(from *Record, property string, to *Record) (string, error)
	// Pin keeps a property on an object for as long as it has a text.
	Pin(from *Record, property, text string, to *Record)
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
	return p != nil && p.In != "" && t.Host != nil && t.Host.InCatalogue(p)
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

func (r *Record) heldFor(name string) held {
	if e, ok := r.owner.(*extra); ok {
		return e.held[name]
	}
	return held{}
}

// objectDiffers is [Record.Differs] for a variable that holds an object.
func (r *Record) objectDiffers(slot Slot, variable reflect.Value) (text string, differs bool, err error) {
	name := r.Table().Name(slot)
	from, _ := r.referrer()
	stored, _ := r.Stored(slot)
	last := from.heldFor(name)
	if last.text != stored {
		last.target, _ = r.follow(name, stored, variable.Type()) // a dangling text gives nil
	}
	if targetIn(variable) == last.target {
		return "", false, nil
	}
	text, err = r.encodeVariable(name, nil, variable)
	return text, err == nil, err
}

// visitObjects visits each variable of a field that holds an object. It can't change one.
func (r *Record) visitObjects(f *field, visit func(name string, variable reflect.Value)) {
	if !f.refers {
		return
	}
	if f.items == nil {
		visit(f.name, f.variable)
	} else if _, l := r.bound(f); l != nil {
		l.visitObjects(f.name, f.variable, visit)
	}
}

func (l Layout) visitObjects(name string, list reflect.Value, visit func(string, reflect.Value)) {
	_ = l.Walk(name, list, func(part string, v reflect.Value) { // a sync reports a list that can't be walked
		if holdsObject(v.Type()) {
			visit(part, v)
		}
	})
}

// hold remembers what a variable holds now.
func (r *Record) hold(name string, target *Record) {
	now := held{target: target}
	if slot, ok := r.Table().Lookup(name); ok {
		now.text, _ = r.Stored(slot)
	}
	e := r.extra()
	if now == (held{}) {
		delete(e.held, name)
		return
	}
	if e.held == nil {
		e.held = map[string]held{}
	}
	e.held[name] = now
}

// holdAll follows the writing of a whole field.
func (r *Record) holdAll(f *field) {
	if !f.refers {
		return
	}
	maps.DeleteFunc(r.extra().held, func(name string, _ held) bool {
		_, isPart := partname.Below(name, f.name)
		return isPart
	})
	r.visitObjects(f, func(name string, v reflect.Value) { r.hold(name, targetIn(v)) })
	if _, linker := r.referrer(); linker != nil {
		linker.NoteLinks(r)
	}
}

// pinAssigned follows the storing of a field, and keeps each reference on the object that the
// game has assigned.
func (r *Record) pinAssigned(f *field) {
	_, linker := r.referrer()
	if linker == nil {
		return
	}
	r.visitObjects(f, func(name string, v reflect.Value) {
		target := targetIn(v)
		slot, known := r.Table().Lookup(name)
		if !known {
			return
		}
		stored, _ := r.Stored(slot)
		if r.heldFor(name) == (held{stored, target}) {
			return
		}
		if _, err := r.encodeVariable(name, nil, v); err != nil {
			return // it was not stored, and stays an assignment
		}
		if target != nil && stored != "" {
			linker.Pin(r, name, stored, target)
		}
		r.hold(name, target)
	})
}

// ValueToSet returns what [Record.Set] takes for a variable, given its text.
func ValueToSet(variable reflect.Value, text string) any {
	if holdsObject(variable.Type()) && text != "" {
		return targetIn(variable)
	}
	return text
}

// pinItems is what [Host.Refer] does for one object, for those in a list or a map of records.
func (r *Record) pinItems(c *collection, l Layout, list reflect.Value, changes []Change) {
	_, linker := r.referrer()
	if linker == nil || !l.holdsObjects() {
		return
	}
	texts := make(map[string]string, len(changes))
	for _, change := range changes {
		texts[r.Table().Name(change.Slot)] = change.Text
	}
	l.visitObjects(c.property.Name(), list, func(name string, v reflect.Value) {
		if target := targetIn(v); target != nil && texts[name] != "" {
			linker.Pin(r, name, texts[name], target)
		}
	})
}

// AssignedObject returns the object, or nil, that the game has put into a property's bound variable.
func (r *Record) AssignedObject(name string) (target *Record, assigned bool) {
	look := func(v reflect.Value) {
		if holdsObject(v.Type()) {
			target = targetIn(v)
			assigned = target != r.heldFor(name).target
		}
	}
	for _, f := range r.fields() {
		if f.refers && f.name == name {
			look(f.variable)
		} else if f.refers && f.items != nil {
			r.livePart(name, look)
		}
	}
	return target, assigned
}

// Relink gives each bound variable the object that its reference gives now, after it has stored
// what the game has assigned. It skips the references of which isCertain says that they
// still give what they did.
func (r *Record) Relink(isCertain func(text string, target *Record) bool) {
	fields := r.fields()
	for i := range fields {
		f := &fields[i]
		assigned, doubtful := false, false
		r.visitObjects(f, func(name string, v reflect.Value) {
			last := r.heldFor(name)
			assigned = assigned || targetIn(v) != last.target
			doubtful = doubtful || last.text != "" && !isCertain(last.text, last.target)
		})
		if slot, ok := r.Table().Lookup(f.name); assigned && ok {
			changed, _ := r.sync(slot, f) // what has no text has been warned of, and stays
			r.tellSynced(changed)
		}
		if assigned || doubtful {
			r.followAgain(f)
		}
	}
}

// followPins follows a Set of objects, which may have given a reference another under the same text.
func (r *Record) followPins() {
	fields := r.fields()
	for i := range fields {
		r.followAgain(&fields[i])
	}
}

// followAgain writes only the variables that hold objects, so that all else of an item stays.
func (r *Record) followAgain(f *field) {
	r.visitObjects(f, func(name string, v reflect.Value) {
		last := r.heldFor(name)
		target, _ := r.follow(name, last.text, v.Type()) // see WarnOfLinks
		if targetIn(v) != last.target || target == last.target {
			return
		}
		write := func(variable reflect.Value) { _ = r.decodeObject(name, last.text, variable) }
		if f.items == nil {
			write(f.variable)
		} else {
			rest, _ := partname.Below(name, f.name)
			_, l := r.bound(f)
			l.at(f.variable, rest, true, write)
		}
		r.hold(name, target)
	})
}

// WarnOfLinks warns of each bound reference that names something, and has left its variable nil.
// IsExcused is asked about a text that names no object.
func (r *Record) WarnOfLinks(isExcused func(property, text string) bool) {
	fields := r.fields()
	for i := range fields {
		r.visitObjects(&fields[i], func(name string, v reflect.Value) {
			if last := r.heldFor(name); last.text == "" || last.target != nil {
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

// MisfitLink returns an error if a slot's bound variable can't hold the object that a text gives.
func (r *Record) MisfitLink(slot Slot, text string) error {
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
		return f.variable.Type()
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
