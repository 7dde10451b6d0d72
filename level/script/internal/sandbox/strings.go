package sandbox

import (
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

func (s *Sandbox) stringLibrary() library {
	return library{
		"byte":    stringBytesOf,
		"char":    stringChar,
		"find":    s.find,
		"format":  s.format,
		"gfind":   s.gmatch,
		"gmatch":  s.gmatch,
		"gsub":    s.gsub,
		"len":     func(l *lua.LState) int { return give(l, lua.LNumber(len(textArg(l, 1)))) },
		"lower":   s.edit(shiftLetters('A', 'a')),
		"match":   s.match,
		"rep":     s.rep,
		"reverse": s.edit(slices.Reverse[[]byte]),
		"sub":     s.sub,
		"upper":   s.edit(shiftLetters('a', 'A')),
	}
}

// fromStart turns a position that may count from the end into one that does not.
func fromStart(position int, text string) int {
	if position < 0 {
		return max(position+len(text)+1, 0)
	}
	return position
}

// between returns the bytes from one position to another, as far as they exist.
func between(text string, first, last int) string {
	first, last = max(fromStart(first, text), 1), min(fromStart(last, text), len(text))
	if first > last {
		return ""
	}
	return text[first-1 : last]
}

// sub copies, because a slice would keep the whole string alive where a census can't see it.
func (s *Sandbox) sub(l *lua.LState) int {
	part := between(textArg(l, 1), intArg(l, 2), optionalIntArg(l, 3, -1))
	s.reserve(l, int64(len(part)))
	return give(l, lua.LString(strings.Clone(part)))
}

func stringBytesOf(l *lua.LState) int {
	first := optionalIntArg(l, 2, 1)
	part := between(textArg(l, 1), first, optionalIntArg(l, 3, first))
	return giveEach(l, len(part), func(i int) lua.LValue { return lua.LNumber(part[i]) })
}

func stringChar(l *lua.LState) int {
	text := make([]byte, l.GetTop())
	for i := range text {
		code := intArg(l, i+1)
		if code < 0 || code > math.MaxUint8 {
			l.ArgError(i+1, "invalid value")
		}
		text[i] = byte(code)
	}
	return give(l, lua.LString(text))
}

// edit returns a function that changes a copy of its argument.
func (s *Sandbox) edit(change func([]byte)) lua.LGFunction {
	return func(l *lua.LState) int {
		text := textArg(l, 1)
		s.reserve(l, int64(len(text)))
		copied := []byte(text)
		change(copied)
		return give(l, lua.LString(copied))
	}
}

// shiftLetters changes the case of ASCII letters, and leaves other bytes whole.
func shiftLetters(from, to byte) func([]byte) {
	return func(text []byte) {
		for i, c := range text {
			if from <= c && c < from+26 {
				text[i] = c - from + to
			}
		}
	}
}

func (s *Sandbox) rep(l *lua.LState) int {
	text, count := textArg(l, 1), max(intArg(l, 2), 0)
	length := float64(len(text)) * float64(count)
	if length > math.MaxInt32 { // Even with no limit, one slip of a count must not end the process.
		l.RaiseError("string.rep would make more than 2 GiB")
	}
	s.reserve(l, int64(length))
	return give(l, lua.LString(strings.Repeat(text, count)))
}
