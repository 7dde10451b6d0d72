package sandbox

import (
	"sort"

	lua "github.com/yuin/gopher-lua"
)

func (s *Sandbox) tableLibrary() library {
	return library{
		"concat":   s.tableConcat,
		"foreach":  tableForEach,
		"foreachi": tableForEachItem,
		"getn":     func(l *lua.LState) int { return give(l, lua.LNumber(l.CheckTable(1).Len())) },
		"insert":   s.tableInsert,
		"maxn":     tableMaxN,
		"remove":   tableRemove,
		"sort":     tableSort,
	}
}

// stopInterval is how many steps a built-in's loop takes between looks at the deadline.
const stopInterval = 1 << 10

func (s *Sandbox) tableConcat(l *lua.LState) int {
	table, separator := l.CheckTable(1), optionalTextArg(l, 2, "")
	first, last := optionalIntArg(l, 3, 1), optionalIntArg(l, 4, table.Len())
	out := s.newBuffer(l)
	defer out.release()
	for i := first; i <= last; i++ {
		value := itemAt(table, i)
		text, ok := asText(value)
		if !ok {
			l.RaiseError("invalid value (%s) at index %d in table for 'concat'", value.Type(), i)
		}
		if i > first {
			out.add(separator)
		}
		out.add(text)
		if i%stopInterval == 0 {
			checkStop(l)
		}
	}
	return give(l, lua.LString(out.text()))
}

func tableForEach(l *lua.LState) int {
	table, visit := l.CheckTable(1), l.CheckFunction(2)
	for key, value := table.Next(lua.LNil); key != lua.LNil; key, value = fieldAfter(table, key) {
		if result := callForOne(l, visit, key, value); result != lua.LNil {
			return give(l, result)
		}
		checkStop(l)
	}
	return 0
}

func tableForEachItem(l *lua.LState) int {
	table, visit := l.CheckTable(1), l.CheckFunction(2)
	for i := range table.Len() {
		if result := callForOne(l, visit, lua.LNumber(i+1), itemAt(table, i+1)); result != lua.LNil {
			return give(l, result)
		}
		checkStop(l)
	}
	return 0
}

func (s *Sandbox) tableInsert(l *lua.LState) int {
	table := l.CheckTable(1)
	end := table.Len() + 1
	position := end
	switch l.GetTop() {
	case 2:
	case 3:
		position = intArg(l, 2)
	default:
		l.RaiseError("wrong number of arguments to 'insert'")
	}
	for i := end; i > position; i-- {
		table.RawSetInt(i, itemAt(table, i-1))
		if i%stopInterval == 0 {
			checkStop(l)
		}
	}
	s.put(l, table, lua.LNumber(position), l.Get(-1))
	return 0
}

func tableMaxN(l *lua.LState) int {
	var largest lua.LNumber
	l.CheckTable(1).ForEach(func(key, _ lua.LValue) {
		if n, ok := key.(lua.LNumber); ok {
			largest = max(largest, n)
		}
	})
	return give(l, largest)
}

func tableRemove(l *lua.LState) int {
	table := l.CheckTable(1)
	length := table.Len()
	position := optionalIntArg(l, 2, length)
	if position < 1 || position > length {
		return 0
	}
	removed := itemAt(table, position)
	table.RawSetInt(position, lua.LNil) // Remove leaves the last item in the array's spare room.
	table.Remove(position)
	return give(l, removed)
}

// tableSort is stable, so that equal items come out the same with every version of Go.
func tableSort(l *lua.LState) int {
	items := &sorter{lua: l, table: l.CheckTable(1), less: l.OptFunction(2, nil)}
	sort.Stable(items)
	return 0
}

// sorter sorts a table in place, where a census can see the items.
type sorter struct {
	lua   *lua.LState
	table *lua.LTable
	less  *lua.LFunction
}

func (s *sorter) Len() int { return s.table.Len() }

func (s *sorter) Less(i, j int) bool {
	checkStop(s.lua)
	a, b := itemAt(s.table, i+1), itemAt(s.table, j+1)
	if s.less == nil {
		return s.lua.LessThan(a, b)
	}
	return lua.LVAsBool(callForOne(s.lua, s.less, a, b))
}

func (s *sorter) Swap(i, j int) {
	a, b := itemAt(s.table, i+1), itemAt(s.table, j+1)
	s.table.RawSetInt(i+1, b)
	s.table.RawSetInt(j+1, a)
}
