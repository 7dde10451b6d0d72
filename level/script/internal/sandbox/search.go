package sandbox

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// capture returns a capture from 0, as a slice of the text. With no captures, the
// first is the whole match.
func (m *matcher) capture(n, start, end int) lua.LValue {
	if len(m.captures) == 0 {
		return lua.LString(m.text[start:end])
	}
	c := m.captures[n]
	if c.position {
		return lua.LNumber(c.start + 1)
	}
	return lua.LString(m.text[c.start:c.end])
}

// giveCaptures pushes the captures of a match, as copies that do not keep the text alive.
func (s *Sandbox) giveCaptures(m *matcher, start, end int) int {
	count := max(len(m.captures), 1)
	for n := range count {
		value := m.capture(n, start, end)
		if text, ok := value.(lua.LString); ok {
			s.reserve(m.lua, int64(len(text)))
			value = lua.LString(strings.Clone(string(text)))
		}
		m.lua.Push(value)
	}
	return count
}

// startOf returns the offset that the third argument names.
func startOf(l *lua.LState, text string) int {
	return min(max(fromStart(optionalIntArg(l, 3, 1), text), 1)-1, len(text))
}

func (s *Sandbox) find(l *lua.LState) int {
	text, pattern := textArg(l, 1), textArg(l, 2)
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
	results := give(l, lua.LNumber(start+1), lua.LNumber(end))
	if len(m.captures) > 0 {
		results += s.giveCaptures(m, start, end)
	}
	return results
}

func (s *Sandbox) match(l *lua.LState) int {
	m := newMatcher(l, textArg(l, 1), textArg(l, 2), true)
	if start, end := m.search(startOf(l, m.text)); start >= 0 {
		return s.giveCaptures(m, start, end)
	}
	return give(l, lua.LNil)
}

func (s *Sandbox) gmatch(l *lua.LState) int {
	m, from := newMatcher(l, textArg(l, 1), textArg(l, 2), false), 0
	m.lua = nil // The iterator may run in another coroutine, and must not keep this one alive.
	step := func(l *lua.LState) int {
		m.lua = l
		defer func() { m.lua = nil }()
		start, end := m.search(from)
		if start < 0 {
			return 0
		}
		from = max(end, start+1)
		return s.giveCaptures(m, start, end)
	}
	return give(l, l.NewClosure(step, forCensus(m)))
}

// forCensus wraps a matcher so that a census finds it.
func forCensus(m *matcher) lua.LValue { return &lua.LUserData{Value: m, Metatable: lua.LNil} }
