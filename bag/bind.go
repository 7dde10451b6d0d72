package bag

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/propbag/propbag/classdef"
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
	if _, ok := classdef.KindOf(v.Type().Elem()); !ok {
		return fmt.Errorf("cannot bind %q: %v has no text form", name, v.Type().Elem())
	}
	return recordOf(o).Bind(name, v.Elem())
}

// Unbind ends a binding. The property keeps the variable's last value.
func Unbind(o Object, name string) error { return recordOf(o).Unbind(name) }

// Declare is [Bag.Init] and [BindStruct] in one: it derives a class with a
// property for each field of the struct that pointer points to, and binds them.
// That may be the object itself, or a struct from another package. It panics on
// a wrong declaration.
//
// Every exported field that has a text form counts, under its name in lower
// camel case, and so does an unexported field with a tag. Untagged pointers,
// functions and the like are passed over. Fields of a nested struct get dotted
// names, and those of an embedded one count as the outer's.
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
	v, plan, err := planFor(pointer)
	if err == nil {
		r := recordOf(o)
		r.Init(class, plan.builder(r.Table().Class, class, v))
		err = BindStruct(o, pointer)
	}
	if err != nil {
		panic(fmt.Sprintf("bag: class %q: %v", class, err))
	}
}

// BindStruct binds each field that [Declare] would, to the property that the
// object already has. If it lacks one, nothing is bound.
func BindStruct(o Object, pointer any) error {
	r := recordOf(o)
	return eachField(o, pointer, func(f *plannedField, v reflect.Value) error { return r.Bind(f.name, v) })
}

// Decode copies properties into the fields that [Declare] would bind, for a
// component that moves and so can't be bound. The struct may have fewer fields
// than the class has properties. Bad values are returned, and the others copied.
func Decode(o Object, pointer any) error {
	r := recordOf(o)
	if v, plan, err := planFor(pointer); err == nil {
		for i := range plan.identity {
			plan.identity[i].in(v).SetString(o.Properties().String(plan.identity[i].name))
		}
	}
	return eachField(o, pointer, func(f *plannedField, v reflect.Value) error {
		slot, err := r.Slot(f.name)
		if err == nil {
			err = r.Decode(slot, v)
		}
		if err != nil {
			return r.Blame(f.name, err)
		}
		return nil
	})
}

// Encode is the reverse of [Decode]. In one batch it sets those properties whose
// fields differ from them as typed values, so that ".2" stays ".2". If one is
// refused, none is set.
func Encode(o Object, pointer any) error {
	r := recordOf(o)
	var changes [][2]string
	err := eachField(o, pointer, func(f *plannedField, v reflect.Value) error {
		slot, err := r.Slot(f.name)
		if err != nil {
			return err
		}
		text, differs, err := r.Differs(slot, v)
		if err != nil {
			return r.Blame(f.name, err)
		}
		if !differs { // from what is stored, but a bound variable may have left that
			live, _ := r.Text(slot)
			text, _ = r.Stored(slot)
			differs = live != text
		}
		if differs {
			changes = append(changes, [2]string{f.name, text})
			_, _, err = r.Prepare(f.name, text)
		}
		return err
	})
	if err != nil || len(changes) == 0 {
		return err
	}
	r.Batch(func() {
		for _, c := range changes {
			err = errors.Join(err, r.Set(c[0], c[1]))
		}
	})
	return err
}

// eachField visits a struct's fields if the object has a property for each.
func eachField(o Object, pointer any, visit func(*plannedField, reflect.Value) error) error {
	v, plan, err := planFor(pointer)
	if err != nil {
		return err
	}
	for i := range plan.fields {
		if _, unknown := recordOf(o).Slot(plan.fields[i].name); unknown != nil {
			err = errors.Join(err, unknown)
		}
	}
	if err != nil {
		return err
	}
	for i := range plan.fields {
		err = errors.Join(err, visit(&plan.fields[i], plan.fields[i].in(v)))
	}
	return err
}
