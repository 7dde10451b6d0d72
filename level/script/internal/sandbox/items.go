package sandbox

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/propbag/propbag/level/script/internal/peek"
)

// arrayIndex returns the slot from 1 that gopher-lua keeps a key in, or 0 if it hashes the key.
func arrayIndex(key lua.LValue) int {
	n, ok := key.(lua.LNumber)
	if ok && n >= 1 && n < lua.LNumber(lua.MaxArrayIndex) && n == lua.LNumber(int(n)) {
		return int(n)
	}
	return 0
}

// itemAt is lua.LTable.RawGetInt, which misses the indexes that are hashed.
func itemAt(table *lua.LTable, index int) lua.LValue {
	if index < 1 || index >= lua.MaxArrayIndex {
		return table.RawGetH(lua.LNumber(index))
	}
	return table.RawGetInt(index)
}

// put is a raw store that asks for the memory first. gopher-lua fills an array up
// to the key, so that one store can take a gigabyte.
func (s *Sandbox) put(l *lua.LState, table *lua.LTable, key, value lua.LValue) {
	if added := arrayIndex(key) - len(peek.Array(table)); added > 0 {
		if value == lua.LNil {
			return
		}
		s.reserveSlots(l, added, key)
	}
	if n, ok := value.(lua.LNumber); ok {
		value = n // A computed number keeps a block of 32 alive, and this copy does not.
	}
	l.RawSet(table, key, value)
}

// reserveSlots names a far key in its error, since in other Luas that costs nothing.
func (s *Sandbox) reserveSlots(l *lua.LState, slots int, key lua.LValue) {
	const far = 1 << 16
	bytes := int64(slots) * slotBytes
	if slots < far {
		s.reserve(l, bytes)
	} else if err := s.memory.check(bytes); err != nil {
		halt(l, fmt.Errorf("%w; a table has a slot for every whole number up to its key %v, so use a string", err, key))
	}
}

// store is t[k] = v.
func (s *Sandbox) store(l *lua.LState) int {
	target, key, value := l.Get(1), l.Get(2), l.Get(3)
	for range lua.MaxTableGetLoop {
		table, isTable := target.(*lua.LTable)
		handler := l.GetMetaField(target, "__newindex")
		switch {
		case isTable && (handler == lua.LNil || table.RawGet(key) != lua.LNil):
			s.put(l, table, key, value)
			return 0
		case handler == lua.LNil || handler.Type() == lua.LTFunction:
			l.SetTable(target, key, value)
			return 0
		}
		target = handler
	}
	l.RaiseError("loop in settable")
	return 0
}

// constructorKey asks for the memory that a key takes in a new table.
func (s *Sandbox) constructorKey(l *lua.LState) int {
	s.reserveSlots(l, arrayIndex(l.Get(1)), l.Get(1))
	return 1
}

// appendItems finishes a constructor that ends in a list of values.
func (s *Sandbox) appendItems(l *lua.LState) int {
	table, length := l.CheckTable(1), intArg(l, 2)
	for i, value := range valuesFrom(l, 3) {
		s.put(l, table, lua.LNumber(length+1+i), value)
	}
	return give(l, table)
}
