package bag

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/propbag/propbag/internal/store"
)

// Bind maps a property to the variable that pointer points to, which takes the
// property's value now. From then on a read gives the variable's live value,
// Set and a reset write the variable, and saves, save games and replication
// store what the game has assigned to it. The variable must not move.
func Bind(o Object, name string, pointer any) error {
	v := reflect.ValueOf(pointer)
	if v.Kind() != reflect.Pointer || v.IsNil() {
		return fmt.Errorf("cannot bind %q to %T, which points to nothing", name, pointer)
	}
	if !hasText(v.Type().Elem()) && !holdsObject(v.Type().Elem()) && !recordOf(o).HoldsItems(name) {
		return fmt.Errorf("cannot bind %q: %v has no text form", name, v.Type().Elem())
	}
	return recordOf(o).Bind(name, store.Locate(o, v), v.Type().Elem())
}

// Unbind ends a binding. The property keeps the variable's last value.
func Unbind(o Object, name string) error { return recordOf(o).Unbind(name) }

// Declare is [Bag.Init] and [BindStruct] in one: it derives a class with a
// property for each field of the struct that pointer points to, and binds them.
// That may be the object itself, or a struct from another package. It panics on
// a wrong declaration.
//
// Every exported field that has a text form counts, under its name in lower
// camel case, and so does an unexported field with a tag. Fields of a nested
// struct get dotted names, and those of an embedded one count as the outer's. A
// slice, array or map of other structs holds records; see [classdef.Of].
//
// A tagged field that holds an object, such as an [Object] or an *Enemy, is a
// [classdef.Ref]. The level keeps it on the object that the reference gives, or nil.
//
// Untagged pointers, interfaces, functions and channels are passed over. Any other
// exported field that can't be bound is reported with a note, unless it is tagged "-".
//
// A tag holds the name and then a class file's settings and flags; single quotes
// protect a comma:
//
//	Density float32 `prop:"density,default=1.0,min=0,max=20,doc='kg, per litre'"`
//	Health  int     `prop:",server"`
//	cache   []int   `prop:"-"`
//
// Without a default in its tag, a property's default is the value that its field
// has the first time that the class is declared. If that is zero, an inherited
// property keeps its default, and an enum of strings takes its first choice.
// Untagged fields called Name or Template are not bound; only [Decode] fills them.
func Declare(o Object, class string, pointer any) {
	v, plan, err := planFor(pointer, false)
	if err == nil {
		plan.declare(recordOf(o), class, v)
		err = plan.bind(o, v)
	}
	if err != nil {
		panic(fmt.Sprintf("bag: class %q: %v", class, err))
	}
}

// BindStruct binds each field that [Declare] would, to the property that the
// object already has. If it lacks one, nothing is bound.
func BindStruct(o Object, pointer any) error {
	v, plan, err := planFor(pointer, false)
	if err != nil {
		return err
	}
	for _, u := range plan.unbound {
		recordOf(o).NoteUnbound(u.Property, func() string { return u.Message })
	}
	return plan.bind(o, v)
}

// bind binds the fields of the struct that a pointer points to.
func (p *plan) bind(o Object, pointer reflect.Value) error {
	r := recordOf(o)
	if r.BindStruct(&p.members, store.Locate(o, pointer)) {
		return nil
	}
	return eachField(o, "", pointer.Interface(), func(name string, v reflect.Value) error {
		return r.Bind(name, store.Locate(o, v.Addr()), v.Type())
	})
}

// Decode copies properties into the fields that [Declare] would bind, for a
// component that moves and so can't be bound. The struct may have fewer fields
// than the class has properties. Bad values are returned, and the others copied.
func Decode(o Object, pointer any) error { return DecodeUnder(o, "", pointer) }

// DecodeUnder is [Decode] for the properties under a prefix: with "health", the
// field Max is "health.max", and with "loot.0" the fields are one item's members.
// Fields called Name or Template are then like any other.
func DecodeUnder(o Object, prefix string, pointer any) error {
	r := recordOf(o)
	if v, plan, err := planFor(pointer, prefix != ""); err == nil {
		for i := range plan.identity {
			plan.identity[i].in(v).SetString(o.Properties().String(plan.identity[i].name))
		}
		if r.DecodeStruct(&plan.members, prefix, v) {
			return nil
		}
	}
	return eachField(o, prefix, pointer, func(name string, v reflect.Value) error {
		if err := r.DecodeNamed(name, v); err != nil {
			return r.Blame(name, err)
		}
		return nil
	})
}

// Encode is the reverse of [Decode]. In one batch it sets those properties whose
// fields differ from them as typed values, so that ".2" stays ".2". If one is
// refused, none is set.
func Encode(o Object, pointer any) error { return EncodeUnder(o, "", pointer) }

// EncodeUnder is like [Encode] for the properties under a prefix, and so the reverse of
// [DecodeUnder].
func EncodeUnder(o Object, prefix string, pointer any) error {
	type change struct {
		name  string
		value any
	}
	r := recordOf(o)
	r.SyncItems()
	if v, plan, err := planFor(pointer, prefix != ""); err == nil && r.EncodeStruct(&plan.members, prefix, v) {
		return nil
	}
	var changes []change
	err := eachField(o, prefix, pointer, func(name string, v reflect.Value) error {
		value, err := valueToSet(r, name, v)
		if value != nil {
			changes = append(changes, change{name, value})
		}
		return err
	})
	if err != nil || len(changes) == 0 {
		return err
	}
	r.Batch(func() {
		for _, c := range changes {
			err = errors.Join(err, r.Set(c.name, c.value))
		}
	})
	return err
}

// valueToSet returns what makes a property a field's value, or nil if it is that already.
func valueToSet(r *store.Record, name string, v reflect.Value) (any, error) {
	if r.HoldsItems(name) {
		differs, err := r.DiffersFromItems(name, v)
		if err != nil {
			return nil, r.Blame(name, err)
		}
		if !differs {
			return nil, nil
		}
		_, err = r.PrepareItems(name, v.Interface())
		return v.Interface(), err
	}
	slot, err := r.Slot(name)
	if err != nil {
		return nil, err
	}
	text, differs, err := r.Differs(slot, v)
	if err != nil {
		return nil, r.Blame(name, err)
	}
	if !differs { // from what is stored, but a bound variable may have left that
		live, _ := r.Text(slot)
		text, _ = r.Stored(slot)
		differs = live != text
	}
	if !differs {
		return nil, nil
	}
	_, _, err = r.Prepare(name, text)
	return store.ValueToSet(v, text), err
}

// eachField visits a struct's fields, by their names under a prefix, if the object has a
// property for each.
func eachField(o Object, prefix string, pointer any, visit func(name string, v reflect.Value) error) error {
	v, plan, err := planFor(pointer, prefix != "")
	if err != nil {
		return err
	}
	if prefix != "" && !strings.HasSuffix(prefix, ".") {
		prefix += "."
	}
	r := recordOf(o)
	for i := range plan.fields {
		f := &plan.fields[i]
		if missing := f.missingIn(r, prefix); missing != nil && f.isOptional() {
			r.NoteUnbound(prefix+f.name, func() string { return f.unbound(v.Type().Elem(), missing).Message })
		} else if missing != nil {
			err = errors.Join(err, missing)
		}
	}
	if err != nil {
		return err
	}
	for i := range plan.fields {
		if f := &plan.fields[i]; f.items == nil || r.HoldsItems(prefix+f.name) {
			err = errors.Join(err, visit(prefix+f.name, f.in(v)))
		}
	}
	return err
}

// missingIn returns an error unless an object has a property for the field.
func (f *plannedField) missingIn(r *store.Record, prefix string) error {
	name := prefix + f.name
	if f.items != nil && r.HoldsItems(name) {
		return nil
	}
	if a, assigned := r.AssignedPart(name); assigned && errors.Is(a.Err, ErrUnknown) {
		return a.Err
	} else if assigned {
		return nil
	}
	if _, err := r.Slot(name); err != nil || f.items == nil {
		return err
	}
	return r.Blame(name, errors.New("it holds no records"))
}
