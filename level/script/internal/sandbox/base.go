package sandbox

import (
	"io"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/propbag/propbag/level/script/internal/numeral"
)

// baseLibrary leaves out what reads files, loads code or steers the collector.
func (s *Sandbox) baseLibrary() library {
	return library{
		"assert":       s.assert,
		"error":        s.raiseValue,
		"getfenv":      s.getfenv,
		"getmetatable": func(l *lua.LState) int { return give(l, l.GetMetatable(l.CheckAny(1))) },
		"ipairs":       iteration(s.main.NewFunction(nextItem), lua.LNumber(0)),
		"next":         nextField,
		"pairs":        iteration(s.main.NewFunction(nextField), lua.LNil),
		"pcall":        s.pcall,
		"print":        s.printValues,
		"rawequal":     func(l *lua.LState) int { return give(l, lua.LBool(l.RawEqual(l.CheckAny(1), l.CheckAny(2)))) },
		"rawget":       func(l *lua.LState) int { return give(l, l.CheckTable(1).RawGet(l.CheckAny(2))) },
		"rawset":       s.rawset,
		"select":       selectValues,
		"setfenv":      s.setfenv,
		"setmetatable": setMetatable,
		"tonumber":     toNumber,
		"tostring":     toString,
		"type":         func(l *lua.LState) int { return give(l, lua.LString(l.CheckAny(1).Type().String())) },
		"unpack":       unpack,
		"xpcall":       s.xpcall,
	}
}

func (s *Sandbox) printValues(l *lua.LState) int {
	convert := l.GetGlobal("tostring")
	line := s.newBuffer(l)
	defer line.release()
	for n := 1; n <= l.GetTop(); n++ {
		word, ok := asText(callForOne(l, convert, l.Get(n)))
		if !ok {
			l.RaiseError("'tostring' must return a string to 'print'")
		}
		if n > 1 {
			line.add("\t")
		}
		line.add(word)
	}
	line.add("\n")
	_, err := io.WriteString(s.output, line.text())
	check(l, err)
	return 0
}

func (s *Sandbox) rawset(l *lua.LState) int {
	table := l.CheckTable(1)
	s.put(l, table, l.CheckAny(2), l.CheckAny(3))
	return give(l, table)
}

func selectValues(l *lua.LState) int {
	count := l.GetTop() - 1
	if selector, ok := l.Get(1).(lua.LString); ok && strings.HasPrefix(string(selector), "#") {
		return give(l, lua.LNumber(count))
	}
	first := intArg(l, 1)
	if first < 0 {
		first += count + 1
	}
	if first < 1 {
		l.ArgError(1, "index out of range")
	}
	return max(count-first+1, 0)
}

func setMetatable(l *lua.LState) int {
	if l.GetMetaField(l.Get(1), "__metatable") != lua.LNil {
		l.RaiseError("cannot change a protected metatable")
	}
	table, metatable := l.CheckTable(1), l.CheckAny(2)
	l.CheckTypes(2, lua.LTNil, lua.LTTable)
	table.Metatable = metatable
	return give(l, table)
}

func toNumber(l *lua.LState) int {
	var n float64
	var ok bool
	switch base := optionalIntArg(l, 2, 10); {
	case base == 10:
		n, ok = asNumber(l.CheckAny(1))
	case base < 2 || base > 36:
		l.ArgError(2, "base out of range")
	default:
		n, ok = numeral.ParseInBase(textArg(l, 1), base)
	}
	if !ok {
		return give(l, lua.LNil)
	}
	return give(l, lua.LNumber(n))
}

func toString(l *lua.LState) int {
	value := l.CheckAny(1)
	if convert := l.GetMetaField(value, "__tostring"); convert != lua.LNil {
		return give(l, callForOne(l, convert, value))
	}
	if text, ok := asText(value); ok {
		return give(l, lua.LString(text))
	}
	return give(l, lua.LString(value.String()))
}

func unpack(l *lua.LState) int {
	table := l.CheckTable(1)
	first, last := optionalIntArg(l, 2, 1), optionalIntArg(l, 3, table.Len())
	return giveEach(l, last-first+1, func(i int) lua.LValue { return itemAt(table, first+i) })
}
