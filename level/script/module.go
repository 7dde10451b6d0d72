package script

import (
	"errors"
	"iter"
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// module returns the table that Lua knows as level.
func (b *binding) module(l *lua.LState) *lua.LTable {
	functions := map[string]func(*lua.LState) lua.LValue{
		"find":       func(l *lua.LState) lua.LValue { return b.handle(l, b.object(l, 1)) },
		"findAll":    b.findAll,
		"exists":     b.exists,
		"list":       b.list,
		"root":       func(l *lua.LState) lua.LValue { return b.handle(l, b.level.Root()) },
		"parent":     func(l *lua.LState) lua.LValue { return b.handle(l, b.level.Parent(b.object(l, 1))) },
		"children":   func(l *lua.LState) lua.LValue { return b.array(l, b.level.Children(b.object(l, 1))) },
		"path":       func(l *lua.LState) lua.LValue { return lua.LString(b.level.Path(b.object(l, 1))) },
		"class":      func(l *lua.LState) lua.LValue { return lua.LString(b.object(l, 1).Properties().Class().Name()) },
		"properties": func(l *lua.LState) lua.LValue { return stringArray(l, propertyNames(b.object(l, 1))) },
		"has":        b.has,
		"text":       b.text,
		"unset":      b.unset,
		"spawn":      b.spawn,
		"remove":     b.remove,
	}
	module := l.NewTable()
	for name, f := range functions {
		module.RawSetString(name, l.NewFunction(func(l *lua.LState) int {
			l.Push(f(l))
			return 1
		}))
	}
	module.Metatable = l.SetFuncs(l.NewTable(), map[string]lua.LGFunction{"__index": func(l *lua.LState) int {
		name := l.Get(2).String()
		l.RaiseError("level has no function %s%s", report.Quote(name), diag.DidYouMean(name, maps.Keys(functions)))
		return 0
	}})
	return module
}

func (b *binding) array(l *lua.LState, objects iter.Seq[level.Object]) *lua.LTable {
	array := l.CreateTable(0, 0)
	for o := range objects {
		array.Append(b.handle(l, o))
	}
	return array
}

func propertyNames(o level.Object) iter.Seq[string] {
	return func(yield func(string) bool) {
		for v := range bag.List(o) {
			if !yield(v.Name) {
				return
			}
		}
	}
}

func (b *binding) search(l *lua.LState) []level.Object {
	objects, err := b.level.FindAll(l.CheckString(1))
	if !errors.Is(err, level.ErrNotFound) {
		check(l, err)
	}
	return objects
}

func (b *binding) findAll(l *lua.LState) lua.LValue { return b.array(l, slices.Values(b.search(l))) }

func (b *binding) exists(l *lua.LState) lua.LValue {
	if o := asObject(l.Get(1)); o != nil {
		return lua.LBool(b.present(o))
	}
	return lua.LBool(l.CheckAny(1) != lua.LNil && len(b.search(l)) > 0)
}

func (b *binding) list(l *lua.LState) lua.LValue {
	if l.GetTop() == 0 {
		return b.array(l, b.level.All())
	}
	name := l.CheckString(1)
	objects := b.ofClass(name)
	if len(objects) == 0 {
		if spelled, ok := names.Match(name, b.classNames()); ok {
			objects = b.ofClass(spelled)
		} else if hint := diag.DidYouMean(name, b.classNames()); hint != "" {
			b.warn(l, diag.UnknownClass, "unknown class "+report.Quote(name)+hint)
		}
	}
	return b.array(l, slices.Values(objects))
}

func (b *binding) ofClass(name string) (objects []level.Object) {
	for o := range b.level.All() {
		if o.Properties().Class().Is(name) {
			objects = append(objects, o)
		}
	}
	return objects
}

// classNames yields the classes that are declared or in use.
func (b *binding) classNames() iter.Seq[string] {
	known := map[string]bool{}
	for _, class := range b.level.Classes() {
		for ; class != nil; class = class.Parent() {
			known[class.Name()] = true
		}
	}
	for o := range b.level.All() {
		known[o.Properties().Class().Name()] = true
	}
	return maps.Keys(known)
}

func (b *binding) has(l *lua.LState) lua.LValue {
	_, err := bag.Lookup(b.object(l, 1), l.CheckString(2))
	return lua.LBool(err == nil)
}

func (b *binding) text(l *lua.LState) lua.LValue {
	v, err := bag.Lookup(b.object(l, 1), l.CheckString(2))
	check(l, err)
	b.exact.note(v.Text)
	return lua.LString(v.Text)
}

func (b *binding) unset(l *lua.LState) lua.LValue {
	o, name := b.object(l, 1), l.CheckString(2)
	_, err := b.changeable(o, name)
	check(l, err)
	b.changeProperty(l, o, name, func() error { return o.Properties().Unset(name) })
	return lua.LNil
}

func (b *binding) remove(l *lua.LState) lua.LValue {
	o := b.object(l, 1)
	freed := b.treeBytes(o)
	check(l, b.level.Remove(o))
	b.grow(l, -freed)
	return lua.LNil
}

func (b *binding) spawn(l *lua.LState) lua.LValue {
	class, given := l.CheckString(1), l.OptTable(2, l.NewTable())
	var parent level.Object
	if l.Get(3) != lua.LNil {
		parent = b.object(l, 3)
	}
	known := b.classNamed(class)
	declared, values, targets := declarations(known), level.Values{}, map[string]level.Object{}
	given.ForEach(func(key, value lua.LValue) {
		if key.Type() != lua.LTString {
			l.ArgError(2, "properties go by name, as in {density = 2}")
		}
		var err error
		name := key.String()
		p, _ := declared.Get(name)
		if p == nil && known != nil {
			p = known.Property(name) // a part of a list of records
		}
		switch target := asObject(value); {
		case p != nil && p.Flags()&classdef.ReadOnly != 0:
			err = level.ErrReadOnly
		case holdsRecords(p):
			check(l, b.spawnItems(known, p, value, values, targets))
		case target == nil:
			values[name], err = b.write(p, value)
		case b.referable(p, target):
			values[name], targets[name] = level.Of(target).Path(target), target
		default:
			err = refusal(p, target)
		}
		if err != nil {
			check(l, blame(class, name, err))
		}
	})
	o, err := b.level.Spawn(parent, class, values)
	check(l, err)
	for name, target := range targets { // only now can a name stand for the path
		check(l, o.Properties().Set(name, target))
	}
	b.grow(l, b.treeBytes(o))
	return b.handle(l, o)
}

// classNamed returns the declared class that a name stands for, or nil.
func (b *binding) classNamed(name string) *classdef.Class {
	var classes names.Index[*classdef.Class]
	for _, class := range b.level.Classes() {
		classes.Put(class.Name(), class)
	}
	class, _ := classes.Get(name)
	return class
}

// declarations returns a class's properties under their present and former names.
func declarations(class *classdef.Class) (properties names.Index[*classdef.Property]) {
	if class != nil {
		for p := range class.Properties() {
			properties.Put(p.Name(), p)
			for _, former := range p.FormerNames() {
				properties.Put(former, p)
			}
		}
	}
	return properties
}
