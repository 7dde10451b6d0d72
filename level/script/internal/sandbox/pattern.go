package sandbox

import (
	"strings"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// A sandbox matches Lua's patterns itself, because gopher-lua's matcher can't be
// interrupted, and a short pattern can backtrack for years.

// byteSet is a set of bytes, a bit for each.
type byteSet [4]uint64

func (s *byteSet) has(c byte) bool { return s[c/64]>>(c%64)&1 != 0 }

func (s *byteSet) addRange(low, high byte) {
	for c := int(low); c <= int(high); c++ {
		s[c/64] |= 1 << (c % 64)
	}
}

func (s *byteSet) addSet(other byteSet) {
	for i := range s {
		s[i] |= other[i]
	}
}

func (s byteSet) inverse() byteSet { return byteSet{^s[0], ^s[1], ^s[2], ^s[3]} }

// classRanges has the first and last byte of each range in a class such as %a.
var classRanges = map[byte]string{
	'a': "azAZ", 'c': "\x00\x1f\x7f\x7f", 'd': "09", 'l': "az", 'p': "!/:@[`{~",
	's': "\t\r  ", 'u': "AZ", 'w': "azAZ09", 'x': "09afAF", 'z': "\x00\x00",
}

// escaped returns the set that % and c stand for.
func escaped(c byte) (set byteSet) {
	if ranges, ok := classRanges[c]; ok {
		for i := 0; i < len(ranges); i += 2 {
			set.addRange(ranges[i], ranges[i+1])
		}
		return set
	}
	if lower := c + 'a' - 'A'; 'A' <= c && c <= 'Z' && classRanges[lower] != "" {
		return escaped(lower).inverse()
	}
	set.addRange(c, c)
	return set
}

// An item's op is a quantifier, or one of these.
const (
	once     = iota
	opening  // of the capture n
	closing  // of the capture n
	earlier  // the text of the capture n
	balanced // %b
	frontier // %f
	atEnd
)

type item struct {
	op   byte
	set  byteSet
	n    int
	pair string
}

type capture struct {
	start, end int
	position   bool
}

// matcher matches one pattern against one text.
type matcher struct {
	lua      *lua.LState
	text     string
	items    []item
	anchored bool
	captures []capture
	work     int
}

func newMatcher(l *lua.LState, text, pattern string, mayAnchor bool) *matcher {
	const longest = 1 << 16 // a match recurses once for each item
	if len(pattern) > longest {
		l.RaiseError("the pattern is longer than %d bytes", longest)
	}
	m := &matcher{lua: l, text: text}
	if mayAnchor {
		pattern, m.anchored = strings.CutPrefix(pattern, "^")
	}
	var open []int
	for pattern != "" {
		var it item
		switch c := pattern[0]; {
		case c == '(':
			it, pattern = item{op: opening, n: len(m.captures)}, pattern[1:]
			open, m.captures = append(open, it.n), append(m.captures, capture{position: strings.HasPrefix(pattern, ")")})
		case c == ')':
			m.require(len(open) > 0, "a ) closes nothing")
			it, open, pattern = item{op: closing, n: open[len(open)-1]}, open[:len(open)-1], pattern[1:]
		case pattern == "$":
			it, pattern = item{op: atEnd}, ""
		case strings.HasPrefix(pattern, "%b"):
			m.require(len(pattern) >= 4, "two characters must follow %b")
			it, pattern = item{op: balanced, pair: pattern[2:4]}, pattern[4:]
		case strings.HasPrefix(pattern, "%f"):
			m.require(strings.HasPrefix(pattern, "%f["), "a set must follow %f")
			it.op = frontier
			it.set, pattern = m.cutSet(pattern[2:])
		case c == '%' && len(pattern) > 1 && '0' <= pattern[1] && pattern[1] <= '9':
			it, pattern = item{op: earlier, n: int(pattern[1]) - '1'}, pattern[2:]
			closed := it.n >= 0 && it.n < len(m.captures)
			for _, n := range open {
				closed = closed && n != it.n
			}
			m.require(closed, "it refers to a capture that has not ended")
		default:
			it.set, pattern = m.cutSet(pattern)
			if pattern != "" && strings.IndexByte("*+-?", pattern[0]) >= 0 {
				it.op, pattern = pattern[0], pattern[1:]
			}
		}
		m.items = append(m.items, it)
	}
	m.require(len(open) == 0, "a ( is never closed")
	return m
}

// bytes returns the memory that a matcher takes, less its text.
func (m *matcher) bytes() int64 {
	return int64(unsafe.Sizeof(*m)) + int64(cap(m.items))*int64(unsafe.Sizeof(item{})) + int64(cap(m.captures))*int64(unsafe.Sizeof(capture{}))
}

func (m *matcher) require(ok bool, fault string) {
	if !ok {
		m.lua.RaiseError("malformed pattern: %s", fault)
	}
}

// cutSet reads what matches one byte.
func (m *matcher) cutSet(pattern string) (set byteSet, rest string) {
	switch pattern[0] {
	case '.':
		return set.inverse(), pattern[1:]
	case '%':
		m.require(len(pattern) > 1, "it ends in %")
		return escaped(pattern[1]), pattern[2:]
	case '[':
	default:
		set.addRange(pattern[0], pattern[0])
		return set, pattern[1:]
	}
	rest, negated := strings.CutPrefix(pattern[1:], "^")
	for first := true; first || rest[0] != ']'; first = false {
		m.require(len(rest) > 1, "a [ is never closed")
		used := 1
		switch {
		case rest[0] == '%':
			set.addSet(escaped(rest[1]))
			used = 2
		case len(rest) > 2 && rest[1] == '-' && rest[2] != ']':
			set.addRange(rest[0], rest[2])
			used = 3
		default:
			set.addRange(rest[0], rest[0])
		}
		rest = rest[used:]
		m.require(rest != "", "a [ is never closed")
	}
	if negated {
		set = set.inverse()
	}
	return set, rest[1:]
}
