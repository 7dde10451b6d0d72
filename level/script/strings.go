package script

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// results returns the captures of a match, or with none the whole of it.
func (m *matcher) results(start, end int) []lua.LValue {
	if len(m.captures) == 0 {
		return []lua.LValue{lua.LString(m.text[start:end])}
	}
	values := make([]lua.LValue, len(m.captures))
	for i, c := range m.captures {
		if values[i] = lua.LString(m.text[c.start:c.end]); c.position {
			values[i] = lua.LNumber(c.start + 1)
		}
	}
	return values
}

func give(l *lua.LState, values ...lua.LValue) int {
	for _, value := range values {
		l.Push(value)
	}
	return len(values)
}

// startOf returns the offset that the third argument names, from either end.
func startOf(l *lua.LState, text string) int {
	start := l.OptInt(3, 1)
	if start < 0 {
		start += len(text) + 1
	}
	return min(max(start, 1)-1, len(text))
}

func stringFind(l *lua.LState) int {
	text, pattern := l.CheckString(1), l.CheckString(2)
	from := startOf(l, text)
	if l.ToBool(4) || !strings.ContainsAny(pattern, "^$*+?.([%-") {
		if i := strings.Index(text[from:], pattern); i >= 0 {
			return give(l, lua.LNumber(from+i+1), lua.LNumber(from+i+len(pattern)))
		}
		return give(l, lua.LNil)
	}
	m := newMatcher(l, text, pattern, true)
	start, end := m.search(from)
	if start < 0 {
		return give(l, lua.LNil)
	}
	return give(l, lua.LNumber(start+1), lua.LNumber(end)) + give(l, m.results(start, end)[:len(m.captures)]...)
}

func stringMatch(l *lua.LState) int {
	m := newMatcher(l, l.CheckString(1), l.CheckString(2), true)
	if start, end := m.search(startOf(l, m.text)); start >= 0 {
		return give(l, m.results(start, end)...)
	}
	return give(l, lua.LNil)
}

func stringGmatch(l *lua.LState) int {
	m, from := newMatcher(l, l.CheckString(1), l.CheckString(2), false), 0
	return give(l, l.NewFunction(func(l *lua.LState) int {
		m.lua = l // which may be another coroutine
		start, end := m.search(from)
		if start < 0 {
			return 0
		}
		from = max(end, start+1)
		return give(l, m.results(start, end)...)
	}))
}

func stringGsub(l *lua.LState) int {
	m := newMatcher(l, l.CheckString(1), l.CheckString(2), true)
	l.CheckTypes(3, lua.LTString, lua.LTNumber, lua.LTTable, lua.LTFunction)
	most := l.OptInt(4, len(m.text)+1)
	var out strings.Builder
	count, copied := 0, 0
	for from := 0; count < most && (count == 0 || !m.anchored); count++ {
		start, end := m.search(from)
		if start < 0 {
			break
		}
		replacement := m.replacement(l.Get(3), start, end)
		m.spend(1 + len(replacement))
		out.WriteString(m.text[copied:start] + replacement)
		copied, from = end, max(end, start+1)
	}
	return give(l, lua.LString(out.String()+m.text[copied:]), lua.LNumber(count))
}

func (m *matcher) replacement(with lua.LValue, start, end int) string {
	l, results := m.lua, m.results(start, end)
	var value lua.LValue
	switch with := with.(type) {
	case *lua.LTable:
		value = l.GetTable(with, results[0])
	case *lua.LFunction:
		l.Push(with)
		l.Call(give(l, results...), 1)
		value = l.Get(-1)
		l.Pop(1)
	default:
		return m.expand(with.String(), m.text[start:end], results)
	}
	if lua.LVIsFalse(value) {
		return m.text[start:end]
	}
	if !lua.LVCanConvToString(value) {
		l.RaiseError("a %s can't be a replacement", value.Type())
	}
	return value.String()
}

// expand fills in %0 to %9.
func (m *matcher) expand(template, whole string, results []lua.LValue) string {
	var out strings.Builder
	m.spend(len(template))
	for {
		before, after, _ := strings.Cut(template, "%")
		if after == "" {
			return out.String() + template
		}
		out.WriteString(before)
		switch c := after[0]; {
		case c == '0':
			out.WriteString(whole)
		case c < '0' || c > '9':
			out.WriteByte(c)
		case int(c-'1') < len(results):
			out.WriteString(results[c-'1'].String())
		default:
			m.lua.RaiseError("the pattern has no capture %c", c)
		}
		template = after[1:]
	}
}
