package datatree

import (
	"iter"
	"strings"
)

// Value is a value or a key in a [JSON] text. Reading or passing over one allocates
// nothing, unless it has escapes. The zero Value stands for an absent one, and is Null.
type Value struct {
	// Span includes the quotes or brackets.
	Span
	in    *JSON
	index int32
	plain bool
}

func (j *JSON) value(index int) Value {
	e := j.entries.at(index)
	return Value{Span{int(e.start), int(e.end)}, j, int32(index), e.marks&plainValue != 0}
}

// Exists is false of the zero Value.
func (v Value) Exists() bool { return v.in != nil }

// Kind returns the value's kind.
func (v Value) Kind() Kind {
	if v.in == nil {
		return Null
	}
	return kindAt(v.in.Text, v.Start)
}

// kindAt tells a sound value by its first byte.
func kindAt(text string, start int) Kind {
	switch text[start] {
	case '{':
		return Map
	case '[':
		return List
	case 'n', 'N':
		return Null
	}
	return Scalar
}

// Spelling returns the value's bytes.
func (v Value) Spelling() string {
	if v.in == nil {
		return ""
	}
	return v.in.Text[v.Start:v.End]
}

// Quoted reports whether the value is a string.
func (v Value) Quoted() bool { return v.in != nil && isQuote(v.in.Text[v.Start]) }

// Plain reports whether the value is a word, or a string of printable ASCII in double
// quotes without escapes.
func (v Value) Plain() bool { return v.plain }

// Text returns a string's content or a word as it is spelled, and "" for any other kind.
func (v Value) Text() string {
	switch {
	case v.Kind() != Scalar:
		return ""
	case !isQuote(v.in.Text[v.Start]):
		return v.in.Text[v.Start:v.End]
	}
	return stringAt(v.in.Text, v.Span, v.plain)
}

// stringAt returns the content of a sound string.
func stringAt(text string, quoted Span, plain bool) string {
	if plain {
		return text[quoted.Start+1 : quoted.End-1]
	}
	content, _ := unquote(text, quoted) // the checker has tried it
	return content
}

// Key returns the key of a map's value, and the zero Value for any other.
func (v Value) Key() Value {
	if v.in == nil || v.index == noEntry {
		return Value{}
	}
	e := v.in.entries.at(int(v.index))
	if e.keyEnd == 0 {
		return Value{}
	}
	return Value{Span{int(e.key), int(e.keyEnd)}, v.in, noEntry, e.marks&plainKey != 0}
}

// Members yields a map's keys and values in order, and nothing for any other kind.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if v.Kind() != Map {
			return
		}
		j := v.in
		for i, end := int(v.index)+1, int(j.entries.at(int(v.index)).after); i < end; {
			e := j.entries.at(i)
			key := stringAt(j.Text, Span{int(e.key), int(e.keyEnd)}, e.marks&plainKey != 0)
			if !yield(key, Value{Span{int(e.start), int(e.end)}, j, int32(i), e.marks&plainValue != 0}) {
				return
			}
			i = int(e.after)
		}
	}
}

// Get returns the value of a map's key. Of a repeated key the last wins.
func (v Value) Get(key string) Value {
	if v.Kind() != Map {
		return Value{}
	}
	j, found := v.in, noEntry
	for i, end := int(v.index)+1, int(j.entries.at(int(v.index)).after); i < end; {
		e := j.entries.at(i)
		if e.marks&plainKey != 0 && j.Text[e.key+1:e.keyEnd-1] == key ||
			e.marks&plainKey == 0 && stringAt(j.Text, Span{int(e.key), int(e.keyEnd)}, false) == key {
			found = i
		}
		i = int(e.after)
	}
	if found == noEntry {
		return Value{}
	}
	return j.value(found)
}

// Items yields a list's items in order, and nothing for any other kind.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.Kind() != List {
			return
		}
		j, next := v.in, int(v.index)+1
		for at := v.Start + 1; ; {
			t := nextCode(j.Text, at)
			item := Value{t.Span, j, noEntry, t.plain}
			switch t.kind {
			case ']':
				return
			case ',':
				at = t.End
				continue
			case '{', '[':
				item = j.value(next)
				next = int(j.entries.at(next).after)
			}
			if !yield(item) {
				return
			}
			if at = item.End; j.Text[at] == ',' {
				at++
			}
		}
	}
}

// Empty reports whether a value has no members and no items.
func (v Value) Empty() bool {
	if kind := v.Kind(); kind != Map && kind != List {
		return true
	}
	return nextCode(v.in.Text, v.Start+1).End == v.End
}

// Words returns what stands between a list's brackets, and false unless that is only bare
// words, commas and space. A reader of tiles can go over it in a loop of its own.
func (v Value) Words() (string, bool) {
	if v.Kind() != List || v.in.entries.at(int(v.index)).after != uint32(v.index)+1 {
		return "", false
	}
	inner := v.in.Text[v.Start+1 : v.End-1]
	for _, other := range []byte(`"'/`) {
		if strings.IndexByte(inner, other) >= 0 {
			return "", false
		}
	}
	return inner, true
}
