package script

import (
	"errors"
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/propbag/propbag/internal/report"
)

// vector returns a new array of numbers, whose items also go by x, y, z, w and r, g, b, a.
func (b *binding) vector(l *lua.LState, numbers []float64) *lua.LTable {
	array := l.CreateTable(len(numbers), 0)
	for _, n := range numbers {
		array.Append(lua.LNumber(n))
	}
	array.Metatable = b.vectorMeta
	return array
}

// placeOf returns the place from 1 that a key stands for, or 0.
func placeOf(key lua.LValue) int {
	switch key := key.(type) {
	case lua.LString:
		if len(key) == 1 {
			return strings.IndexByte("xyzwrgba", key[0])%4 + 1
		}
	case lua.LNumber:
		if place := int(key); lua.LNumber(place) == key && place > 0 {
			return place
		}
	}
	return 0
}

func (b *binding) newVectorMeta(l *lua.LState) *lua.LTable {
	place := func(l *lua.LState) int {
		place := placeOf(l.Get(2))
		if place == 0 {
			l.RaiseError("a vector has x, y, z, w or r, g, b, a, and no %s", report.Quote(l.Get(2).String()))
		}
		return place
	}
	return l.SetFuncs(l.NewTable(), map[string]lua.LGFunction{
		"__index": func(l *lua.LState) int {
			l.Push(l.CheckTable(1).RawGetInt(place(l)))
			return 1
		},
		"__newindex": func(l *lua.LState) int {
			l.CheckTable(1).RawSetInt(place(l), l.Get(3))
			return 0
		},
		"__tostring": func(l *lua.LState) int {
			text, err := b.write(nil, l.CheckTable(1))
			check(l, err)
			l.Push(lua.LString(text))
			return 1
		},
	})
}

// itemsOf returns the items of an array, or of a table such as {x = 1, y = 2}.
func itemsOf(table *lua.LTable) (items []any, err error) {
	count := 0
	table.ForEach(func(_, _ lua.LValue) { count++ })
	items = make([]any, count)
	table.ForEach(func(key, value lua.LValue) {
		place := placeOf(key)
		if place == 0 || place > count || items[place-1] != nil {
			err = errors.New("a table must be an array without gaps, or have the keys x, y, z, w or r, g, b, a")
			return
		}
		switch value := value.(type) {
		case lua.LNumber:
			items[place-1] = float64(value)
		case lua.LString, lua.LBool:
			items[place-1] = value.String()
		default:
			err = fmt.Errorf("a %s can't be an item of a value", value.Type())
		}
	})
	return items, err
}
