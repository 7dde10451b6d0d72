package xmlsrc

import (
	"strings"

	"github.com/propbag/propbag/internal/splice"
)

// WithComments returns the span of the element and of the comments that are about it:
// those directly above it, with no blank line between, and one that ends its line.
func (e *Element) WithComments() (start, end int) {
	src := e.File.Text
	start, end = e.Start, e.End
	for at, found := commentBefore(src, e.Start); found; at, found = commentBefore(src, at) {
		if _, startsLine := breakBefore(src, at); startsLine {
			start = at
		}
	}
	if _, startsLine := breakBefore(src, start); startsLine {
		past := PastComment(src, e.End)
		if rest := strings.TrimLeft(src[past:], " \t"); rest == "" || rest[0] == '\r' || rest[0] == '\n' {
			end = past
		}
	}
	return start, end
}

// Cut is [Element.Delete] for an element that goes elsewhere, with its comments.
func (e *Element) Cut() splice.Patch {
	whole := Element{File: e.File}
	whole.Start, whole.End = e.WithComments()
	return whole.Delete()
}

// commentBefore returns the start of a comment that ends on i's line or the one above,
// with only space between.
func commentBefore(src string, i int) (start int, found bool) {
	end := spaceBefore(src, i)
	gap := src[end:i]
	lineEnds := strings.Count(gap, "\n") + strings.Count(gap, "\r") - strings.Count(gap, "\r\n")
	if lineEnds > 1 || !strings.HasSuffix(src[:end], "-->") {
		return 0, false
	}
	start = strings.LastIndex(src[:end-len("-->")], "<!--")
	if start < 0 || strings.Contains(src[start:end-1], "-->") {
		return 0, false // the arrow is text
	}
	if outer := strings.LastIndex(src[:start], "<!--"); outer >= 0 && !strings.Contains(src[outer:start], "-->") {
		return 0, false // the comment may have begun there
	}
	return start, true
}
