package xmlsrc

import (
	"strings"

	"github.com/propbag/propbag/internal/splice"
)

// SetValue returns the patch that gives an attribute another value.
func (e *Element) SetValue(a Attr, text string) splice.Patch {
	return splice.Replace(a.ValueStart, a.ValueEnd, Escape(text, e.File.Text[a.ValueEnd], e.File.Form))
}

// DeleteAttr returns the patch that removes an attribute and the space before it.
func (e *Element) DeleteAttr(a Attr) splice.Patch {
	return splice.Patch{From: spaceBefore(e.File.Text, a.Start), To: a.ValueEnd + 1}
}

// AddAttr returns the patch that appends an attribute, laid out like the last.
func (e *Element) AddAttr(name, text string) splice.Patch {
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
	return splice.Insert(at, gap+EncodeNameIn(e.File, name)+equals+q+Escape(text, quote, e.File.Form)+q)
}

func spaceBefore(src string, i int) int {
	for i > 0 && classes[src[i-1]]&space != 0 {
		i--
	}
	return i
}
