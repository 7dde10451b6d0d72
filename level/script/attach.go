package script

import (
	"fmt"
	"maps"
	"weak"

	lua "github.com/yuin/gopher-lua"
	"go.uber.org/zap"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/level"
)

// Attach gives a Lua state the globals mgGet, mgSet and level, and changes nothing
// else about it; where it has require, that finds level too. Attaching another
// level replaces them. An object is a *lua.LUserData whose Value is the
// [level.Object].
//
// Logger receives the warnings about a script's reads; with nil they go to
// standard error.
func Attach(state *lua.LState, lvl *level.Level, logger *zap.Logger) { attach(state, lvl, logger) }

// binding is one level as one Lua state sees it.
type binding struct {
	level    *level.Level
	reporter *diag.Reporter
	// objectMeta and vectorMeta are metatables.
	objectMeta, vectorMeta *lua.LTable
	// handles gives an object the same value for as long as Lua holds that, so
	// that it can be compared and be a table's key.
	handles map[*bag.Bag]weak.Pointer[lua.LUserData]
	pruneAt int
	exact   exactNumbers
	// charge is told by how many bytes a script has grown the level. It is nil in a
	// state of the game's own, which has no memory limit.
	charge func(l *lua.LState, bytes int64)
}

func attach(l *lua.LState, lvl *level.Level, logger *zap.Logger) *binding {
	b := &binding{level: lvl, reporter: diag.NewReporter(logger), handles: map[*bag.Bag]weak.Pointer[lua.LUserData]{}, exact: exactNumbers{}}
	b.objectMeta = l.SetFuncs(l.NewTable(), map[string]lua.LGFunction{"__index": b.index, "__newindex": b.assign, "__tostring": b.describe})
	b.objectMeta.RawSetString("__metatable", lua.LString("object"))
	b.vectorMeta = b.newVectorMeta(l)
	module := b.module(l)
	l.SetGlobal("level", module)
	if loaded, ok := l.GetField(l.Get(lua.RegistryIndex), "_LOADED").(*lua.LTable); ok {
		loaded.RawSetString("level", module)
	}
	l.SetGlobal("mgGet", l.NewFunction(b.mgGet))
	l.SetGlobal("mgSet", l.NewFunction(b.mgSet))
	return b
}

// check raises an error in Lua, at the script's line.
func check(l *lua.LState, err error) {
	if err != nil {
		l.RaiseError("%s", err)
	}
}

// warn logs a warning once for the script's line.
func (b *binding) warn(l *lua.LState, code diag.Code, message string) {
	pos := here(l)
	b.reporter.Once("", "", pos.String()+string(code), func() diag.Diagnostic {
		return diag.Diagnostic{Pos: pos, Severity: diag.Warning, Code: code, Message: message}
	})
}

// here returns the line of Lua that is running.
func here(l *lua.LState) diag.Position {
	for depth := 0; ; depth++ {
		frame, ok := l.GetStack(depth)
		if !ok {
			return diag.Position{}
		}
		if _, err := l.GetInfo("Sl", frame, lua.LNil); err == nil && frame.CurrentLine > 0 {
			return diag.Position{File: frame.Source, Line: frame.CurrentLine}
		}
	}
}

func (b *binding) handle(l *lua.LState, o level.Object) lua.LValue {
	if o == nil {
		return lua.LNil
	}
	if handle := b.handles[o.Properties()].Value(); handle != nil {
		return handle
	}
	if len(b.handles) >= b.pruneAt {
		maps.DeleteFunc(b.handles, func(_ *bag.Bag, p weak.Pointer[lua.LUserData]) bool { return p.Value() == nil })
		b.pruneAt = 2*len(b.handles) + 64
	}
	handle := l.NewUserData()
	handle.Value, handle.Metatable = o, b.objectMeta
	b.handles[o.Properties()] = weak.Make(handle)
	return handle
}

func asObject(value lua.LValue) level.Object {
	if handle, ok := value.(*lua.LUserData); ok {
		o, _ := handle.Value.(level.Object)
		return o
	}
	return nil
}

// object returns the argument that is an object or an object's address.
func (b *binding) object(l *lua.LState, n int) level.Object {
	if at, ok := l.Get(n).(lua.LString); ok {
		o, err := b.level.Find(string(at))
		check(l, err)
		return o
	}
	o := asObject(l.Get(n))
	if o == nil {
		l.ArgError(n, "object or address expected, got "+l.Get(n).Type().String())
	}
	return o
}

func (b *binding) present(o level.Object) bool {
	return b.level.Parent(o) != nil || o.Properties() == b.level.Root().Properties()
}

// referable reports whether an object is in the level, or else in the property's catalogue.
func (b *binding) referable(p *classdef.Property, o level.Object) bool {
	if p == nil || p.In() == "" {
		return b.present(o)
	}
	catalogue, err := b.level.Catalogue(p.In())
	return err == nil && catalogue.Path(o) != ""
}

// refusal says why an object is not [binding.referable].
func refusal(p *classdef.Property, o level.Object) error {
	if p != nil && p.In() != "" {
		return fmt.Errorf("that %s is not in the catalogue %q", o.Properties().Class().Name(), p.In())
	}
	return fmt.Errorf("that %s is no longer in the level", o.Properties().Class().Name())
}

func (b *binding) locate(at string) (level.Object, string, error) {
	object, property, err := level.SplitAddress(at)
	if err != nil {
		return nil, "", err
	}
	o, err := b.level.Find(object)
	return o, property, err
}

// mgGet reads as a getter does: what is not there is empty, with a warning.
func (b *binding) mgGet(l *lua.LState) int {
	var v bag.Value
	o, property, err := b.locate(l.CheckString(1))
	if err != nil {
		b.warn(l, diag.UnknownObject, err.Error())
	} else if v, err = bag.Lookup(o, property); err != nil {
		b.warn(l, diag.UnknownProperty, err.Error())
	}
	b.exact.note(v.Text)
	l.Push(lua.LString(v.Text))
	return 1
}

func (b *binding) mgSet(l *lua.LState) int {
	o, property, err := b.locate(l.CheckString(1))
	check(l, err)
	b.changeProperty(l, o, property, func() error { return b.set(o, property, l.CheckAny(2)) })
	return 0
}

func (b *binding) index(l *lua.LState) int {
	o, name := b.object(l, 1), l.CheckString(2)
	v, err := bag.Lookup(o, name)
	if err != nil && b.level.Info(o).Open { // where a property may well be absent
		if diag.Suggest(name, propertyNames(o)) != "" {
			b.warn(l, diag.UnknownProperty, err.Error())
		}
		l.Push(lua.LNil)
		return 1
	}
	check(l, err)
	value, err := b.read(l, o, v)
	check(l, err)
	l.Push(value)
	return 1
}

func (b *binding) assign(l *lua.LState) int {
	o, name := b.object(l, 1), l.CheckString(2)
	b.changeProperty(l, o, name, func() error { return b.set(o, name, l.Get(3)) })
	return 0
}

func (b *binding) describe(l *lua.LState) int {
	o := b.object(l, 1)
	text := b.level.Path(o)
	if text == "" {
		text = "removed " + o.Properties().Class().Name()
	}
	l.Push(lua.LString(text))
	return 1
}

// changeable returns a property as it is now, unless a script may not change it.
// It is zero for one that an open object doesn't have yet.
func (b *binding) changeable(o level.Object, name string) (bag.Value, error) {
	v, err := bag.Lookup(o, name)
	class := o.Properties().Class().Name()
	if p := o.Properties().Class().Property(name); err != nil && p != nil { // a member of a new item
		v, err = bag.Value{Name: p.Name(), Text: p.Default(), Kind: p.Kind(), Flags: p.Flags(), Property: p}, nil
	}
	switch {
	case level.Of(o) != nil && level.Of(o) != b.level:
		return v, fmt.Errorf("this %s is of a catalogue or another level, and can only be read", class)
	case !b.present(o):
		return v, fmt.Errorf("this %s is no longer in the level", class)
	case err != nil && !b.level.Info(o).Open:
		return v, err
	case v.Flags&classdef.ReadOnly != 0:
		return v, blame(class, name, level.ErrReadOnly)
	}
	return v, nil
}

func blame(class, property string, err error) error {
	return fmt.Errorf("%s.%s: %w", class, property, err)
}

func (b *binding) set(o level.Object, name string, value lua.LValue) error {
	v, err := b.changeable(o, name)
	if err != nil {
		return err
	}
	if holdsRecords(v.Property) {
		return b.setItems(o, v.Property, value)
	}
	if target := asObject(value); target != nil {
		return o.Properties().Set(name, target)
	}
	b.exact.note(v.Text)
	text, err := b.write(v.Property, value)
	if err != nil {
		return blame(o.Properties().Class().Name(), name, err)
	}
	if value.Type() != lua.LTString && same(v, text) {
		text = v.Text // ".2" stays ".2"
	}
	return o.Properties().Set(name, text)
}
