// Package conflict finds the markers that git leaves in a file that it could not merge. It knows no
// file format, so the caller tells it which parts of the file are quoted text, where a marker
// doesn't count.
package conflict

import (
	"iter"
	"strings"
)

// Message is the error for a file with a conflict.
const Message = `an unresolved merge conflict starts here; keep what is right, and remove the lines of "<<<<<<<", "=======" and ">>>>>>>"`

// shortestMarker is git's default. Its conflict-marker-size attribute, and a
// conflict inside a conflict, make longer ones.
const shortestMarker = 7

// Span is a range of bytes.
type Span struct{ Start, End int }

// Conflict is a full set of markers. Its span runs from the start of the first
// marker's line to the start of the line after the last.
type Conflict struct {
	Span
	// Ours and Theirs are the lines of each side, without those of the common ancestor.
	Ours, Theirs Span
}

// All yields the conflicts of a text in order, quoted or not.
func All(text string) iter.Seq[Conflict] {
	return func(yield func(Conflict) bool) {
		first := strings.Index(text, strings.Repeat("<", shortestMarker))
		if first < 0 {
			return
		}
		var c Conflict
		size := 0 // of the markers of the conflict that is open
		for m := range markers(text, strings.LastIndexAny(text[:first], "\r\n")+1) {
			divided := c.Theirs.Start > 0
			switch {
			case m.sign == '<' && (size == 0 || m.size <= size):
				c = Conflict{Span: Span{Start: m.Start}, Ours: Span{Start: m.End}}
				size = m.size
			case m.size != size:
			case m.sign == '>' && divided:
				c.Theirs.End, c.End = m.Start, m.End
				if !yield(c) {
					return
				}
				size = 0
			case m.sign != '>' && !divided:
				if c.Ours.End == 0 {
					c.Ours.End = m.Start
				}
				if m.sign == '=' {
					c.Theirs.Start = m.End
				}
			}
		}
	}
}

// First returns the first conflict that does not lie wholly inside one of the
// quoted spans. Those come in order, and are asked for only if there are markers.
func First(text string, quoted iter.Seq[Span]) (Conflict, bool) {
	var (
		next  func() (Span, bool)
		stop  func()
		quote Span
	)
	for c := range All(text) {
		if next == nil {
			next, stop = iter.Pull(quoted)
			defer stop()
		}
		for more := true; more && quote.End <= c.Start; {
			quote, more = next()
		}
		if quote.Start > c.Start || quote.End <= c.Theirs.End {
			return c, true
		}
	}
	return Conflict{}, false
}

// Sides returns a text as each side of its conflicts has it. Without a conflict
// both are the text itself.
func Sides(text string) (ours, theirs string) {
	var left, right strings.Builder
	end := 0
	for c := range All(text) {
		left.WriteString(text[end:c.Start] + text[c.Ours.Start:c.Ours.End])
		right.WriteString(text[end:c.Start] + text[c.Theirs.Start:c.Theirs.End])
		end = c.End
	}
	return left.String() + text[end:], right.String() + text[end:]
}
