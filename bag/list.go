package bag

import (
	"errors"
	"fmt"
	"iter"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/store"
)

// Layer is a source of values.
type Layer uint8

// The layers, in rising precedence.
const (
	Default   = Layer(store.FromClass)     // the class
	Template  = Layer(store.FromTemplate)  // the object's template
	Prefab    = Layer(store.FromPrefab)    // the prefab that brought the object
	Override  = Layer(store.FromObject)    // the object itself
	Temporary = Layer(store.FromTemporary) // see AddTemporary
)

// String returns the layer's name in lower case.
func (l Layer) String() string {
	if l > Temporary {
		return fmt.Sprintf("Layer(%d)", l)
	}
	return [...]string{"default", "template", "prefab", "override", "temporary"}[l]
}

// Value is one property of one object.
type Value struct {
	Name  string
	Text  string
	Layer Layer
	Kind  classdef.Kind
	Flags classdef.Flags
	// Property is the declaration. It is nil for name, template, and a property
	// that nobody declared.
	Property *classdef.Property
}

func describe(name, text string, layer Layer, p *classdef.Property) Value {
	v := Value{Name: name, Text: text, Layer: layer, Property: p}
	if p != nil {
		v.Kind, v.Flags = p.Kind(), p.Flags()
	}
	return v
}

func valueAt(r *store.Record, slot store.Slot) Value {
	text, has := r.Text(slot)
	layer := Default
	if has {
		layer = Layer(r.Source(slot))
	}
	return describe(r.Table().Name(slot), text, layer, r.Table().Property(slot))
}

// List yields every property that has a value: name and template where the
// object has them, the declared ones with the base class's first, undeclared
// ones, and last the temporary ones, which hide any other of their name. In the
// place of a list or a map of records it yields the parts of that.
func List(o Object) iter.Seq[Value] {
	r := recordOf(o)
	return func(yield func(Value) bool) {
		for from, slot := range r.LiveSlots() {
			name := from.Table().Name(slot)
			if r.Temporary(name) != nil {
				continue
			}
			v := valueAt(from, slot)
			if from != r { // which knows the text, but not the layer
				v, _ = Lookup(o, name)
			}
			if !yield(v) {
				return
			}
		}
		for p, text := range r.Temporaries() {
			if !yield(describe(p.Name(), text, Temporary, p)) {
				return
			}
		}
	}
}

// Lookup returns one property, or [ErrUnknown] without a warning.
func Lookup(o Object, name string) (Value, error) {
	r := recordOf(o)
	if p := r.Temporary(name); p != nil {
		text, err := r.TextOf(name)
		return describe(p.Name(), text, Temporary, p), err
	}
	if a, assigned := r.AssignedPart(name); assigned && errors.Is(a.Err, ErrUnknown) {
		return Value{}, a.Err
	} else if assigned {
		return describe(a.Property.Name(), a.Text, Override, a.Property), nil
	}
	slot, err := r.Slot(name)
	if err != nil {
		return Value{}, err
	}
	return valueAt(r, slot), nil
}

// Origin is what one layer says about a property.
type Origin struct {
	Layer Layer
	// Source names the class, the template or the prefab's file.
	Source string
	Text   string
	// Unset is true if the layer has no text, and hides the prefab values below it.
	Unset bool
	// Wins is true of the layer that gives the effective value.
	Wins bool
	// Pos is empty for a value that was set after the load.
	Pos diag.Position
}

// Explain returns each layer that speaks of a property, the lowest first.
func Explain(o Object, name string) ([]Origin, error) {
	v, err := Lookup(o, name)
	if err != nil {
		return nil, err
	}
	if v.Layer == Temporary {
		return []Origin{{Layer: Temporary, Text: v.Text, Wins: true}}, nil
	}
	r := recordOf(o)
	slot, known := r.Table().Find(v.Name)
	if !known { // an item that the game has just added to a bound field
		return []Origin{{Layer: Override, Text: v.Text, Wins: true}}, nil
	}
	var list []Origin
	for _, from := range r.Origins(slot) {
		list = append(list, Origin{
			Layer: Layer(from.Source), Source: from.Label, Text: from.Text,
			Unset: from.State == store.Masked, Wins: from.Wins, Pos: from.Pos,
		})
	}
	return list, nil
}
