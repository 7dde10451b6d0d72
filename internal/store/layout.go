package store

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/partname"
)

// Layout has the fields that hold a record's members, in the items of a Go slice, array or map.
type Layout []Member

// Member is one such field.
type Member struct {
	Name   string
	Offset uintptr
	Type   reflect.Type
	// Items is set if the field holds records itself.
	Items Layout
}

// LayoutOf returns the layout of a slice, array or map of structs, or nil for any other
// type. Package bag sets it, since that reads struct tags.
var LayoutOf = func(reflect.Type) (Layout, error) { return nil, nil }

func addressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

// goItems returns a Go value's extent, and what gives its item at a step.
func goItems(list reflect.Value) (extent, func(step string) reflect.Value, error) {
	if list.Len() > partname.MostItems {
		return extent{}, nil, fmt.Errorf("it has more than the limit of %d items", partname.MostItems)
	}
	if list.Kind() != reflect.Map {
		return extent{length: list.Len()}, func(step string) reflect.Value {
			index, _ := strconv.Atoi(step)
			return addressable(list.Index(index))
		}, nil
	}
	items := make(map[string]reflect.Value, list.Len())
	for key, item := range list.Seq2() {
		text, err := classdef.Format(key.Interface())
		if err != nil {
			return extent{}, nil, fmt.Errorf("one of its keys has no text: %w", err)
		}
		items[partname.Step(text)] = item
	}
	if len(items) < list.Len() {
		return extent{}, nil, errors.New("two of its keys have the same text")
	}
	return extent{keys: slices.Sorted(maps.Keys(items))}, func(step string) reflect.Value { return addressable(items[step]) }, nil
}

// goKey returns the key of a Go map that a step stands for. Each key has one spelling,
// or it would get a second item when it is stored.
func goKey(t reflect.Type, step string) (reflect.Value, error) {
	key := reflect.New(t.Key())
	if err := (*classdef.Property)(nil).Decode(partname.Key(step), key.Interface()); err != nil {
		return key, fmt.Errorf("its key %w", err)
	}
	if text, _ := classdef.Format(key.Elem().Interface()); partname.Step(text) != step {
		return key, fmt.Errorf("its key %q must be spelled %q", step, partname.Step(text))
	}
	return key.Elem(), nil
}

// Walk visits each part of a Go value under its dotted name: the length as an int or
// the keys as a []string, and then the members of each item.
func (l Layout) Walk(name string, list reflect.Value, visit func(name string, v reflect.Value)) error {
	e, itemAt, err := goItems(list)
	if err != nil {
		return err
	}
	visit(goExtent(name, list, e))
	for step := range e.steps() {
		item := itemAt(step)
		for i := range l {
			m, inner := &l[i], name+"."+step+"."+l[i].Name
			if m.Items == nil {
				visit(inner, m.in(item))
			} else if err := m.Items.Walk(inner, m.in(item), visit); err != nil {
				return err
			}
		}
	}
	return nil
}

func goExtent(name string, list reflect.Value, e extent) (string, reflect.Value) {
	if list.Kind() == reflect.Map {
		return name + "." + partname.Keys, reflect.ValueOf(e.keys)
	}
	return name + "." + partname.Length, reflect.ValueOf(e.length)
}

// reach says whether a Go value has a part.
type reach uint8

const (
	notBound reach = iota // the struct has no field for it
	noItem
	reached
)

// at visits the part of a Go value that the rest of a name gives, as [Layout.Walk] would.
// If writes is set, visit may change a member.
func (l Layout) at(list reflect.Value, rest string, writes bool, visit func(reflect.Value)) reach {
	step, name, isMember := strings.Cut(rest, ".")
	if !isMember {
		e, _, err := goItems(list)
		if err != nil || writes {
			return notBound
		}
		_, v := goExtent("", list, e)
		visit(v)
		return reached
	}
	var item, key reflect.Value
	if list.Kind() == reflect.Map {
		var err error
		if key, err = goKey(list.Type(), step); err != nil {
			return notBound
		}
		item = list.MapIndex(key)
	} else if index, _ := partname.Index(step); index < list.Len() {
		item = list.Index(index)
	}
	if !item.IsValid() {
		return noItem
	}
	item = addressable(item)
	result := l.member(item, name, writes, visit)
	if writes && key.IsValid() {
		list.SetMapIndex(key, item)
	}
	return result
}

func (l Layout) member(item reflect.Value, name string, writes bool, visit func(reflect.Value)) reach {
	for i := range l {
		m := &l[i]
		if m.Items == nil && m.Name == name {
			visit(m.in(item))
			return reached
		}
		if rest, ok := partname.Below(name, m.Name); ok && m.Items != nil {
			return m.Items.at(m.in(item), rest, writes, visit)
		}
	}
	return notBound
}

// fit returns the layout with the names that a declaration has, or why a Go type can't hold that.
func (l Layout) fit(class *classdef.Class, p *classdef.Property, t reflect.Type) (Layout, error) {
	switch {
	case p == nil || p.Of() == nil:
		return nil, fmt.Errorf("it holds no records, which is what %v is for", t)
	case (p.Kind() == classdef.Map) != (t.Kind() == reflect.Map):
		return nil, fmt.Errorf("it is a %v, and %v is not", p.Kind(), t)
	}
	fitted, prefix := slices.Clone(l), p.Name()+".0."
	for i := range fitted {
		m := &fitted[i]
		declared := class.Property(prefix + m.Name)
		if declared == nil {
			return nil, &unknownError{"record " + p.Of().Name(), m.Name, memberNames(p.Of())}
		}
		m.Name = strings.TrimPrefix(declared.Name(), prefix)
		if m.Items == nil && declared.Of() == nil {
			continue
		}
		var err error
		if m.Items == nil {
			err = fmt.Errorf("it holds records, and %v does not", m.Type)
		} else {
			m.Items, err = m.Items.fit(class, declared, m.Type)
		}
		if err != nil {
			return nil, fmt.Errorf("member %s: %w", m.Name, err)
		}
	}
	return fitted, nil
}

func memberNames(record *classdef.Record) func(func(string) bool) {
	return func(yield func(string) bool) {
		for m := range record.Members() {
			if !yield(m.Name()) {
				return
			}
		}
	}
}

// decodeItems stores a collection's stored value in a variable, as a new slice or map. The
// other fields of an item stay as they were at its index or key. Failed is told of each bad value.
func (r *Record) decodeItems(c *collection, l Layout, variable reflect.Value, failed func(name string, err error)) {
	t, e := r.Table(), r.extent(c)
	for _, slot := range []Slot{c.whole, c.extent} {
		if text, _ := r.Stored(slot); text != "" {
			if err := t.Property(slot).Check(text); err != nil {
				failed(t.Name(slot), err)
			}
		}
	}
	fresh := reflect.New(variable.Type()).Elem()
	switch kind := variable.Kind(); {
	case kind == reflect.Map:
		fresh.Set(reflect.MakeMapWithSize(variable.Type(), len(e.keys))) // never nil, so that the game can add to it
	case kind == reflect.Slice && e.length > 0:
		fresh.Set(reflect.MakeSlice(variable.Type(), e.length, e.length))
	case kind == reflect.Array && e.length > fresh.Len():
		failed(t.Name(c.extent), fmt.Errorf("%v has no room for %d items", variable.Type(), e.length))
	}
	for step := range e.steps() {
		it := c.items[step]
		switch {
		case it == nil:
			failed(c.property.Name(), fmt.Errorf("the class has more than the limit of %d parts", mostImplied))
		case !c.isList():
			key, err := goKey(variable.Type(), step)
			if err != nil {
				failed(c.property.Name(), err)
				continue
			}
			item := addressable(cmp.Or(variable.MapIndex(key), reflect.Zero(variable.Type().Elem())))
			r.decodeItem(it, l, item, failed)
			fresh.SetMapIndex(key, item)
		case it.index < fresh.Len():
			if it.index < variable.Len() {
				fresh.Index(it.index).Set(variable.Index(it.index))
			}
			r.decodeItem(it, l, fresh.Index(it.index), failed)
		}
	}
	variable.Set(fresh)
}

func (r *Record) decodeItem(it *item, l Layout, into reflect.Value, failed func(string, error)) {
	for i := range l {
		slot := r.Table().memberSlot(it, l[i].Name)
		if l[i].Items != nil {
			r.decodeItems(r.Table().part(slot).list, l[i].Items, l[i].in(into), failed)
		} else if err := r.decodeStored(slot, l[i].in(into)); err != nil {
			failed(r.Table().Name(slot), err)
		}
	}
}

// memberSlot returns the slot of a member that [Layout.fit] has named.
func (t *Table) memberSlot(it *item, name string) Slot {
	slot, _ := t.Find(it.of.property.Name() + "." + it.step + "." + name)
	return slot
}

// itemsDiffer reports whether a variable differs, as typed values, from what is stored for a
// collection. Failed is told of each member that has no text, and that counts as no difference.
func (r *Record) itemsDiffer(c *collection, l Layout, variable reflect.Value, failed func(name string, err error)) bool {
	has, itemAt, err := goItems(variable)
	if err != nil {
		failed(c.property.Name(), err)
		return false
	}
	stored := r.extent(c)
	if variable.Kind() == reflect.Array { // whose items beyond the length were left zero
		for has.length > stored.length && variable.Index(has.length-1).IsZero() {
			has.length--
		}
		stored.length = min(stored.length, variable.Len())
	} else if variable.Kind() == reflect.Map && !slices.Equal(has.keys, stored.keys) {
		stored.keys = slices.DeleteFunc(slices.Clone(stored.keys), func(step string) bool {
			_, err := goKey(variable.Type(), step)
			return err != nil // it never got into the variable
		})
	}
	if has.length != stored.length || !slices.Equal(has.keys, stored.keys) {
		return true
	}
	differs := false
	for step := range has.steps() {
		if c.items[step] == nil { // beyond mostImplied
			continue
		}
		item := itemAt(step)
		for i := range l {
			slot := r.Table().memberSlot(c.items[step], l[i].Name)
			if l[i].Items != nil {
				differs = r.itemsDiffer(r.Table().part(slot).list, l[i].Items, l[i].in(item), failed) || differs
			} else if _, changed, err := r.Differs(slot, l[i].in(item)); err != nil {
				failed(r.Table().Name(slot), err)
			} else {
				differs = differs || changed
			}
		}
	}
	return differs
}
