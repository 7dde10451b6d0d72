package store

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// field is a Go variable that is bound to a property. It goes by name, since a
// reload numbers the slots anew.
type field struct {
	name     string
	variable reflect.Value
	// items is set if the variable holds records, and has the names that record gives its members.
	items  Layout
	record *classdef.Record
	// refers is true if the variable, or a member of its items, holds an object.
	refers bool
}

// mirror is a conversion to a type that is known only at run time.
type mirror struct {
	result reflect.Value
	err    error
}

// Bind binds a property to an addressable variable, which takes its value.
func (r *Record) Bind(name string, variable reflect.Value) error {
	slot, err := r.Slot(name)
	if err != nil {
		return err
	}
	if slot < firstDeclared {
		return r.Blame(name, errors.New("it can't be bound, since the level must see each change of it"))
	}
	var items Layout
	if p := r.Table().part(slot); p.isWhole(slot) && p.in == nil {
		_, items, err = r.layoutFor(slot, variable.Type())
	} else if p != nil {
		err = errors.New("a list or a map of records is bound whole, and not by its parts")
	}
	if err != nil {
		return r.Blame(name, err)
	}
	e := r.extra()
	if r.field(slot) == nil {
		e.fields = append(e.fields, field{name: r.Table().Name(slot)})
		r.noteIndirect()
	}
	f := r.field(slot)
	f.variable, f.items = variable, items
	f.refers = holdsObject(variable.Type()) || items.holdsObjects()
	if items != nil {
		f.record = r.Table().Property(slot).Of()
	}
	r.push(f)
	if host := r.Table().Host; host != nil {
		host.NoteHooks()
	}
	r.tellRebound()
	return nil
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
	if _, err := r.sync(slot, f); err != nil {
		return err
	}
	e, spelled := r.extra(), f.name
	e.fields = slices.DeleteFunc(e.fields, func(f field) bool { return f.name == spelled })
	r.noteIndirect()
	r.tellRebound()
	return nil
}

func (r *Record) field(slot Slot) *field {
	fields := r.fields()
	for i := range fields {
		if fields[i].name == r.Table().Name(slot) {
			return &fields[i]
		}
	}
	return nil
}

// mirror returns a slot's stored text as a value of type t, which is shared.
func (r *Record) mirror(slot Slot, t reflect.Type) *mirror {
	c, text := r.resolve(slot)
	if c == nil {
		return &mirror{result: reflect.Zero(t)}
	}
	head := c.Load()
	for v := head; v != nil; v = v.next {
		if m, ok := v.parsed.(*mirror); ok && m.result.Type() == t {
			return m
		}
	}
	fresh, pointer := &converted[mirror]{value: value{text: text}}, reflect.New(t)
	fresh.result = mirror{pointer.Elem(), r.Table().Property(slot).Decode(text, pointer.Interface())}
	fresh.parsed = &fresh.result
	fresh.publish(c, head)
	return &fresh.result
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
	if holdsObject(variable.Type()) {
		text, _ := r.Stored(slot)
		_ = r.decodeObject(r.Table().Name(slot), text, variable) // its object may be yet to come; see WarnOfLinks
		return nil
	}
	m := r.mirror(slot, variable.Type())
	if text, has := r.Stored(slot); has && !flat(variable.Type()) {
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
	p := r.Table().Property(slot)
	if text, err = p.Encode(variable.Interface()); err == nil {
		err = xmlsrc.Storable(text)
	}
	if err != nil {
		return "", false, err
	}
	canonical, _ := p.Encode(stored.Interface()) // what has no text differs from all that has one
	return text, text != canonical, nil
}

func (r *Record) drift(slot Slot, f *field) (string, bool, error) {
	if f.items != nil { // which drifts in its parts
		return "", false, nil
	}
	return r.Differs(slot, f.variable)
}

// drifted reports whether the game has changed a slot's bound variable.
func (r *Record) drifted(slot Slot) bool {
	if _, assigned := r.AssignedPart(r.Table().Name(slot)); assigned {
		return true
	}
	f := r.field(slot)
	if f == nil {
		return false
	}
	_, differs, err := r.drift(slot, f)
	return differs || err != nil
}

// fitsField returns an error if a slot's bound variable can't hold a text.
func (r *Record) fitsField(slot Slot, text string) error {
	if f := r.field(slot); f != nil && f.items == nil && !f.refers {
		return r.Table().Property(slot).Decode(text, reflect.New(f.variable.Type()).Interface())
	}
	return r.VetLink(slot, text)
}

func (r *Record) push(f *field) {
	if f.items != nil {
		r.pushItems(f, nil)
		return
	}
	slot, ok := r.Table().Lookup(f.name)
	if !ok {
		return
	}
	if err := r.decodeStored(slot, f.variable); err != nil {
		name, goType := f.name, f.variable.Type()
		r.WarnBadValue(name, err, func() error {
			if slot, ok := r.Table().Lookup(name); ok {
				return r.mirror(slot, goType).err
			}
			return nil
		})
	}
	r.holdAll(f)
}

// PushAll writes every bound variable from its property.
func (r *Record) PushAll() {
	fields := r.fields()
	for i := range fields {
		r.push(&fields[i])
	}
}

// Push writes the variables that are bound to those properties.
func (r *Record) Push(changed []string) {
	fields := r.fields()
	for i := range fields {
		if f := &fields[i]; f.items == nil && slices.Contains(changed, f.name) {
			r.push(f)
		} else if f.items != nil {
			if parts := partsAmong(changed, f.name); len(parts) > 0 {
				r.pushItems(f, parts)
			}
		}
	}
}

func (r *Record) fields() []field {
	if r.flags&indirect == 0 {
		return nil
	}
	return r.extra().fields
}

// Sync turns what the game has written into bound variables into overrides. It
// runs no hook, since no value that can be read changes. A value that has no text is
// left as it was stored, with a warning, and is the error.
func (r *Record) Sync() error {
	if r.flags&indirect == 0 {
		return nil
	}
	var (
		changed []string
		failed  error
	)
	t, fields := r.Table(), r.extra().fields
	for i := range fields {
		slot, ok := t.Lookup(fields[i].name)
		if !ok {
			continue
		}
		names, err := r.sync(slot, &fields[i])
		changed = append(changed, names...)
		if err != nil && t.Saved(slot) {
			failed = errors.Join(failed, fmt.Errorf("bound field of %w", err))
		}
	}
	r.tellSynced(changed)
	return failed
}

func (r *Record) tellSynced(changed []string) {
	if host := r.Table().Host; len(changed) > 0 && host != nil && r.Node() != nil {
		host.Changed(r, changed)
	}
}

// sync returns the names of the properties that it changes.
func (r *Record) sync(slot Slot, f *field) ([]string, error) {
	if f.items != nil {
		return r.syncCollection(f)
	}
	text, differs, err := r.drift(slot, f)
	if err != nil {
		return nil, r.unstorable(f, f.name, err)
	}
	if !differs {
		return nil, nil
	}
	r.journal(slot, Given(text))
	r.pinAssigned(f)
	return []string{f.name}, nil
}

// unstorable returns the error for a value in a bound variable that has no text. It also
// warns of one that would be saved or sent.
func (r *Record) unstorable(f *field, name string, err error) error {
	const replicated = classdef.ServerAuthority | classdef.ClientAuthority
	blamed, binding := r.Blame(name, err), *f
	if slot, _ := r.Table().Lookup(name); !r.Table().Saved(slot) && r.Table().Flags(slot)&replicated == 0 {
		return blamed
	}
	warning := fmt.Errorf("%w; save games and updates leave out what the game has assigned to it", blamed)
	r.Warn(Warning{Property: name, Cause: "unstorable", Severity: diag.Warning, Code: diag.BadValue, Err: warning, Recheck: func() error {
		if r.isUnstorable(&binding, name) {
			return warning
		}
		return nil
	}})
	return blamed
}

func (r *Record) isUnstorable(f *field, name string) bool {
	if f.items == nil {
		slot, known := r.Table().Lookup(name)
		_, _, err := r.drift(slot, f)
		return known && err != nil
	}
	c, l := r.bound(f)
	if a, _ := r.AssignedPart(name); l == nil || a.Err != nil {
		return l != nil && !errors.Is(a.Err, ErrUnknown)
	}
	failed := false
	r.itemsDiffer(c, l, f.variable, func(part string, _ error) { failed = failed || part == name })
	return failed
}

// HasHooks reports whether the object has a hook, bound fields or temporary
// properties, so that a reset has more to do than restore its overrides.
func (r *Record) HasHooks() bool { return r.flags&(hooked|indirect) != 0 }

// HasFields reports whether any variable is bound to the object.
func (r *Record) HasFields() bool { return len(r.fields()) > 0 }
