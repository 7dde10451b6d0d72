package xmlsrc

import (
	"cmp"
	"slices"
	"strings"
)

// Patch replaces the bytes from From up to To.
type Patch struct {
	From, To int
	Text     string
}

// Apply returns src with patches that don't overlap applied. Patches at one
// place keep their order.
func Apply(src string, patches []Patch) string {
	patches = slices.Clone(patches)
	slices.SortStableFunc(patches, func(a, b Patch) int { return cmp.Or(a.From-b.From, a.To-b.To) })
	var b strings.Builder
	size, at := len(src), 0
	for _, p := range patches {
		size += len(p.Text) - (p.To - p.From)
	}
	b.Grow(size)
	for _, p := range patches {
		b.WriteString(src[at:p.From])
		b.WriteString(p.Text)
		at = p.To
	}
	b.WriteString(src[at:])
	return b.String()
}

// SetValue returns the patch that gives an attribute another value.
func (e *Element) SetValue(a Attr, text string) Patch {
	return Patch{a.ValueStart, a.ValueEnd, Escape(text, e.File.Text[a.ValueEnd], e.File.Form)}
}

// DeleteAttr returns the patch that removes an attribute and the space before it.
func (e *Element) DeleteAttr(a Attr) Patch {
	return Patch{From: spaceBefore(e.File.Text, a.Start), To: a.ValueEnd + 1}
}

// AddAttr returns the patch that appends an attribute, laid out like the last.
func (e *Element) AddAttr(name, text string) Patch {
	src := e.File.Text
	at, gap, equals, quote := skipName(src, e.Start+1), " ", "=", byte('"')
	if len(e.Attrs) > 0 {
		last := e.Attrs[len(e.Attrs)-1]
		at, equals, quote = last.ValueEnd+1, src[last.NameEnd:last.ValueStart-1], src[last.ValueEnd]
		if before := src[spaceBefore(src, last.Start):last.Start]; strings.ContainsAny(before, "\r\n") {
			gap = before
		}
	}
	q := string(quote)
	return Patch{at, at, gap + EncodeName(name, e.File.Form) + equals + q + Escape(text, quote, e.File.Form) + q}
}

func spaceBefore(src string, i int) int {
	for i > 0 && classes[src[i-1]]&space != 0 {
		i--
	}
	return i
}
