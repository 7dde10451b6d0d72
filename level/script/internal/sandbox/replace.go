package sandbox

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
)

func (s *Sandbox) gsub(l *lua.LState) int {
	m := newMatcher(l, textArg(l, 1), textArg(l, 2), true)
	l.CheckTypes(3, lua.LTString, lua.LTNumber, lua.LTTable, lua.LTFunction)
	template, isTemplate := asText(l.Get(3))
	most := optionalIntArg(l, 4, len(m.text)+1)
	l.Push(forCensus(m))
	out := s.newBuffer(l)
	defer out.release()
	count, copied := 0, 0
	for from := 0; count < most && (count == 0 || !m.anchored); count++ {
		start, end := m.search(from)
		if start < 0 {
			break
		}
		out.add(m.text[copied:start])
		if isTemplate {
			m.expand(out, template, start, end)
		} else {
			out.add(s.lookUpReplacement(m, l.Get(3), start, end))
		}
		m.spend(1 + len(template))
		copied, from = end, max(end, start+1)
	}
	out.add(m.text[copied:])
	return give(l, lua.LString(out.text()), lua.LNumber(count))
}

// lookUpReplacement asks a table or a function what replaces a match.
func (s *Sandbox) lookUpReplacement(m *matcher, source lua.LValue, start, end int) string {
	l := m.lua
	top := l.GetTop()
	l.Push(source)
	captures := s.giveCaptures(m, start, end)
	if source.Type() == lua.LTTable {
		l.Push(l.GetTable(source, l.Get(top+2)))
	} else {
		l.Call(captures, 1)
	}
	value := l.Get(-1)
	l.SetTop(top)
	if lua.LVIsFalse(value) {
		return m.text[start:end]
	}
	text, ok := asText(value)
	if !ok {
		l.RaiseError("a %s can't be a replacement", value.Type())
	}
	return text
}

// expand fills in %0 to %9.
func (m *matcher) expand(out *buffer, template string, start, end int) {
	for {
		before, after, _ := strings.Cut(template, "%")
		if after == "" {
			out.add(template)
			return
		}
		out.add(before)
		switch c := after[0]; {
		case c == '0':
			out.add(m.text[start:end])
		case c < '0' || c > '9':
			out.add(after[:1])
		case int(c-'1') < max(len(m.captures), 1):
			out.add(m.capture(int(c-'1'), start, end).String())
		default:
			m.lua.RaiseError("the pattern has no capture %c", c)
		}
		template = after[1:]
	}
}
