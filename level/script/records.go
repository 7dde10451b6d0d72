package script

// This file turns a list or a map of records into Lua tables, and back.

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/partname"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

func holdsRecords(p *classdef.Property) bool { return p != nil && p.Of() != nil }

// readItems returns a copy of a list as an array of tables, or of a map as a table of them.
func (b *binding) readItems(l *lua.LState, o level.Object, list *classdef.Property) (lua.LValue, error) {
	steps, err := stepsOf(o, list)
	if err != nil {
		return nil, err
	}
	items := l.NewTable()
	for _, step := range steps {
		item := l.NewTable()
		for member := range list.Of().Members() {
			v, err := bag.Lookup(o, list.Name()+"."+step+"."+member.Name())
			if holdsRecords(member) { // which has no text, and may be in an item that is not stored yet
				v, err = bag.Value{Property: o.Properties().Class().Property(list.Name() + "." + step + "." + member.Name())}, nil
			}
			if err != nil {
				return nil, err
			}
			value, err := b.read(l, o, v)
			if err != nil {
				return nil, err
			}
			nest(l, item, member.Name(), value)
		}
		if list.Kind() == classdef.List {
			items.Append(item)
		} else {
			items.RawSetString(partname.Key(step), item)
		}
	}
	return items, nil
}

func stepsOf(o level.Object, list *classdef.Property) ([]string, error) {
	if list.Kind() == classdef.Map {
		return bag.Read[[]string](o, list.Name()+"."+partname.Keys)
	}
	length, err := bag.Read[int](o, list.Name()+"."+partname.Length)
	if err != nil {
		return nil, err
	}
	steps := make([]string, length)
	for i := range steps {
		steps[i] = strconv.Itoa(i)
	}
	return steps, nil
}

// nest puts the member "stats.speed" into a table as stats.speed, unless stats is a value itself.
func nest(l *lua.LState, table *lua.LTable, name string, value lua.LValue) {
	outer, rest, isDotted := strings.Cut(name, ".")
	if isDotted && table.RawGetString(outer) == lua.LNil {
		table.RawSetString(outer, l.NewTable())
	}
	if inner, ok := table.RawGetString(outer).(*lua.LTable); ok && isDotted && inner.Len() == 0 {
		nest(l, inner, rest, value)
	} else {
		table.RawSetString(name, value)
	}
}

// part is the text, or else the object, that a script gives one part of a list or a map.
type part struct {
	property *classdef.Property
	text     string
	target   level.Object
}

// spreader turns tables into parts, and checks them.
type spreader struct {
	*binding
	class *classdef.Class
	parts []part
}

// mostParts bounds the work for tables that hold one table many times.
const mostParts = 1 << 15

// spread returns every part of a list or a map. A member that a table lacks gets its default.
func (b *binding) spread(class *classdef.Class, list *classdef.Property, value lua.LValue) ([]part, error) {
	s := spreader{binding: b, class: class}
	err := s.items(list, value)
	return s.parts, err
}

func (s *spreader) items(list *classdef.Property, value lua.LValue) error {
	items, err := itemsByStep(list, value)
	if err != nil {
		return blame(s.class.Name(), list.Name(), err)
	}
	steps := make([]string, len(items))
	for i, item := range items {
		steps[i] = item.step
	}
	extent, text := partname.Length, strconv.Itoa(len(items))
	if list.Kind() == classdef.Map {
		extent = partname.Keys
		text, _ = classdef.Format(steps) // strings always have a text
	}
	s.parts = append(s.parts, part{property: s.class.Property(list.Name() + "." + extent), text: text})
	for _, item := range items {
		if err := s.item(list, item); err != nil {
			return err
		}
	}
	return nil
}

type luaItem struct {
	step    string
	members *lua.LTable
}

// itemsByStep returns a table's items in order. Nil has none.
func itemsByStep(list *classdef.Property, value lua.LValue) (items []luaItem, err error) {
	table, isTable := value.(*lua.LTable)
	if value == lua.LNil {
		return nil, nil
	} else if !isTable {
		return nil, fmt.Errorf("a %v of records takes a table, not a %s", list.Kind(), value.Type())
	}
	table.ForEach(func(key, item lua.LValue) {
		members, isTable := item.(*lua.LTable)
		if !isTable {
			err = fmt.Errorf("an item is a table of members, not a %s", item.Type())
		} else if key.Type() != lua.LTString && key.Type() != lua.LTNumber {
			err = fmt.Errorf("a %s is no key", key.Type())
		}
		items = append(items, luaItem{partname.Step(key.String()), members})
	})
	switch {
	case err != nil:
		return nil, err
	case len(items) > partname.MostItems:
		return nil, fmt.Errorf("it has more than the limit of %d items", partname.MostItems)
	case list.Kind() == classdef.Map:
		slices.SortFunc(items, func(a, b luaItem) int { return strings.Compare(a.step, b.step) })
		return items, nil
	}
	for i := range items {
		members, present := table.RawGetInt(i + 1).(*lua.LTable)
		if !present {
			return nil, errors.New("a list is an array from 1, without gaps")
		}
		items[i] = luaItem{strconv.Itoa(i), members}
	}
	return items, nil
}

func (s *spreader) item(list *classdef.Property, item luaItem) error {
	prefix := list.Name() + "." + item.step + "."
	var names []string
	for member := range list.Of().Members() {
		names = append(names, member.Name())
	}
	given := map[string]lua.LValue{}
	if err := collectMembers(given, item.members, "", names); err != nil {
		return blame(s.class.Name(), list.Name(), err)
	}
	if len(s.parts) > mostParts {
		return blame(s.class.Name(), list.Name(), fmt.Errorf("it has more than the limit of %d parts", mostParts))
	}
	for member := range list.Of().Members() {
		value, isGiven := given[member.Name()]
		if !isGiven && holdsRecords(member) {
			value = lua.LNil
		} else if !isGiven {
			value = lua.LString(member.Default())
		}
		if err := s.member(s.class.Property(prefix+member.Name()), value); err != nil {
			return err
		}
	}
	return nil
}

// collectMembers is the reverse of [nest], and refuses a key that is no member.
func collectMembers(given map[string]lua.LValue, table *lua.LTable, prefix string, names []string) (err error) {
	table.ForEach(func(key, value lua.LValue) {
		name := prefix + key.String()
		inner, isTable := value.(*lua.LTable)
		switch {
		case err != nil:
		case slices.Contains(names, name):
			given[name] = value
		case isTable && slices.ContainsFunc(names, func(member string) bool { return strings.HasPrefix(member, name+".") }):
			err = collectMembers(given, inner, name+".", names)
		default:
			err = fmt.Errorf("an item has no member %s%s", report.Quote(name), diag.DidYouMean(name, slices.Values(names)))
		}
	})
	return err
}

func (s *spreader) member(p *classdef.Property, value lua.LValue) error {
	if holdsRecords(p) {
		return s.items(p, value)
	}
	if target := asObject(value); target != nil {
		if !s.referable(p, target) {
			return blame(s.class.Name(), p.Name(), refusal(p, target))
		}
		if p.Kind() != classdef.Ref && p.Kind() != classdef.Untyped {
			return blame(s.class.Name(), p.Name(), fmt.Errorf("it is a %v, and takes no object", p.Kind()))
		}
		s.parts = append(s.parts, part{property: p, target: target})
		return nil
	}
	text, err := s.write(p, value)
	if err == nil {
		err = p.Check(text)
	}
	if err != nil {
		return blame(s.class.Name(), p.Name(), err)
	}
	s.parts = append(s.parts, part{property: p, text: text})
	return nil
}

// setItems sets a whole list or map, in one batch.
func (b *binding) setItems(o level.Object, list *classdef.Property, value lua.LValue) error {
	if value == lua.LNil {
		return blame(o.Properties().Class().Name(), list.Name(), errors.New("nil is not a value; {} is an empty one, and level.unset removes the overrides"))
	}
	parts, err := b.spread(o.Properties().Class(), list, value)
	if err != nil {
		return err
	}
	for i, p := range parts {
		now, err := bag.Lookup(o, p.property.Name())
		isSame := err == nil && p.target == nil && (now.Text == p.text || same(now, p.text))
		if isSame {
			parts[i].text = now.Text // ".2" stays ".2"
		} else if p.property.Flags()&classdef.ReadOnly != 0 && (err == nil || !p.property.Same(p.text, p.property.Default())) {
			return blame(o.Properties().Class().Name(), p.property.Name(), level.ErrReadOnly)
		}
	}
	return o.Properties().Batch(func() (err error) {
		for _, p := range parts {
			if p.target != nil {
				err = errors.Join(err, o.Properties().Set(p.property.Name(), p.target))
			} else {
				err = errors.Join(err, o.Properties().Set(p.property.Name(), p.text))
			}
		}
		return err
	})
}

// spawnItems adds a list or a map to the values of an object that is about to be spawned.
// Targets gets the references, which can be set only afterwards.
func (b *binding) spawnItems(class *classdef.Class, list *classdef.Property, value lua.LValue, values level.Values, targets map[string]level.Object) error {
	parts, err := b.spread(class, list, value)
	for _, p := range parts {
		if p.target != nil {
			targets[p.property.Name()] = p.target
		} else {
			values[p.property.Name()] = p.text
		}
	}
	return err
}
