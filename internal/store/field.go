package store

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/propbag/propbag/internal/xmlsrc"
)

// field is a Go variable that is bound to a property. It goes by name, since a
// reload numbers the slots anew.
type field struct {
	name     string
	variable reflect.Value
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
	e := r.extra()
	if r.field(slot) == nil {
		e.fields = append(e.fields, field{name: r.Table().Name(slot)})
		r.noteIndirect()
	}
	f := r.field(slot)
	f.variable = variable
	r.push(f)
	if host := r.Table().Host; host != nil {
		host.NoteHooks()
	}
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
		return r.Blame(name, err)
	}
	e, spelled := r.extra(), f.name
	e.fields = slices.DeleteFunc(e.fields, func(f field) bool { return f.name == spelled })
	r.noteIndirect()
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
	if r.flags&indirect == 0 {
		return r.decodeStored(slot, variable)
	}
	text, _ := r.Text(slot)
	return r.Table().Property(slot).Decode(text, variable.Addr().Interface())
}

func (r *Record) decodeStored(slot Slot, variable reflect.Value) error {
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

func (r *Record) drift(slot Slot, f *field) (string, bool, error) { return r.Differs(slot, f.variable) }

// drifted reports whether the game has changed a slot's bound variable.
func (r *Record) drifted(slot Slot) bool {
	f := r.field(slot)
	if f == nil {
		return false
	}
	_, differs, err := r.drift(slot, f)
	return differs || err != nil
}

// fitsField returns an error if a slot's bound variable can't hold a text.
func (r *Record) fitsField(slot Slot, text string) error {
	if f := r.field(slot); f != nil {
		return r.Table().Property(slot).Decode(text, reflect.New(f.variable.Type()).Interface())
	}
	return nil
}

func (r *Record) push(f *field) {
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
		if slices.Contains(changed, fields[i].name) {
			r.push(&fields[i])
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
// runs no hook, since no value that can be read changes.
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
		differs, err := r.sync(slot, &fields[i])
		if err != nil && t.Saved(slot) {
			failed = errors.Join(failed, fmt.Errorf("bound field of %w", r.Blame(fields[i].name, err)))
		} else if differs {
			changed = append(changed, fields[i].name)
		}
	}
	if len(changed) > 0 && t.Host != nil && r.Node() != nil {
		t.Host.Changed(r, changed)
	}
	return failed
}

func (r *Record) sync(slot Slot, f *field) (bool, error) {
	text, differs, err := r.drift(slot, f)
	if differs {
		r.journal(slot, Given(text))
	}
	return differs, err
}

// HasHooks reports whether the object has a hook, bound fields or temporary
// properties, so that a reset has more to do than restore its overrides.
func (r *Record) HasHooks() bool { return r.flags&(hooked|indirect) != 0 }

// HasFields reports whether any variable is bound to the object.
func (r *Record) HasFields() bool { return len(r.fields()) > 0 }
