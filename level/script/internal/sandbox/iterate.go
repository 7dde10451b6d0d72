package sandbox

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/propbag/propbag/level/script/internal/peek"
)

// iteration returns a function such as pairs.
func iteration(step *lua.LFunction, start lua.LValue) lua.LGFunction {
	return func(l *lua.LState) int { return give(l, step, l.CheckTable(1), start) }
}

func nextItem(l *lua.LState) int {
	index := intArg(l, 2) + 1
	if value := itemAt(l.CheckTable(1), index); value != lua.LNil {
		return give(l, lua.LNumber(index), value)
	}
	return 0
}

func nextField(l *lua.LState) int {
	if key, value := fieldAfter(l.CheckTable(1), l.Get(2)); key != lua.LNil {
		return give(l, key, value)
	}
	return give(l, lua.LNil)
}

// fieldAfter is lua.LTable.Next, which skips a field if table.remove has
// shortened the array to below the key.
func fieldAfter(table *lua.LTable, key lua.LValue) (next, value lua.LValue) {
	length := len(peek.Array(table))
	switch {
	case arrayIndex(key) <= length:
		return table.Next(key)
	case length == 0:
		return table.Next(lua.LNil)
	}
	return table.Next(lua.LNumber(length))
}
