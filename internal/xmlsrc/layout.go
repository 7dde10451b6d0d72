package xmlsrc

import (
	"strings"

	"github.com/propbag/propbag/internal/splice"
	"github.com/propbag/propbag/internal/textfile"
)

// Style is how new elements are laid out so that they look like their neighbours.
type Style struct {
	// Break precedes an element: a line end and indentation, or whatever else
	// stands between siblings that share a line.
	Break string
	// Indent is one step of indentation.
	Indent string
	Quote  byte
	// Closer ends an empty element: "/>" or " />".
	Closer string
	Form   textfile.Form
}

// Deeper returns the style of an element's children.
func (s Style) Deeper() Style {
	if strings.ContainsAny(s.Break, "\r\n") {
		s.Break += s.Indent
	}
	return s
}

// LineBreak returns the line end and indentation, or "" if elements share a line.
func (s Style) LineBreak() string {
	if strings.ContainsAny(s.Break, "\r\n") {
		return s.Break
	}
	return ""
}

// Attr spells an attribute for a file, with the space before it.
func (s Style) Attr(f *textfile.File, name, text string) string {
	q := string(s.Quote)
	return " " + EncodeNameIn(f, name) + "=" + q + Escape(text, s.Quote, s.Form) + q
}

// FileStyle returns the style of a file's root, judged by its first elements.
func FileStyle(f *textfile.File) Style {
	style := Style{Break: "\n", Indent: "\t", Quote: '"', Closer: "/>", Form: f.Form}
	if i := strings.IndexAny(f.Text, "\r\n"); i >= 0 && f.Text[i] == '\r' {
		style.Break = "\r"
		if strings.HasPrefix(f.Text[i:], "\r\n") {
			style.Break = "\r\n"
		}
	}
	s, seen := NewScanner(f, nil), 0
	for token := s.Next(); token != Done && seen < 8; token = s.Next() {
		if token != Open {
			continue
		}
		style = style.like(&Element{File: f, Attrs: s.Attrs, OpenEnd: s.End})
		if gap, own := breakBefore(f.Text, s.Start); seen == 1 && own {
			style.Indent = strings.TrimLeft(gap, "\r\n")
		}
		seen++
	}
	return style
}

func (s Style) like(e *Element) Style {
	src := e.File.Text
	if len(e.Attrs) > 0 {
		s.Quote = src[e.Attrs[0].ValueEnd]
	}
	if strings.HasSuffix(src[:e.OpenEnd], " />") {
		s.Closer = " />"
	} else if strings.HasSuffix(src[:e.OpenEnd], "/>") {
		s.Closer = "/>"
	}
	return s
}

// Beside returns the style for a sibling of e, given its file's style.
func (s Style) Beside(e *Element) Style {
	gap, own := breakBefore(e.File.Text, e.Start)
	if own || !atTop(e) {
		s.Break = gap
	}
	return s.like(e)
}

// atTop reports whether only the prolog precedes e, which then is the root.
func atTop(e *Element) bool {
	s := NewScanner(e.File, nil)
	for token := s.Next(); token != Open && token != Done; {
		token = s.Next()
	}
	return s.Start == e.Start
}

// breakBefore returns the white space before i, from its last line end on, and
// whether it has one.
func breakBefore(src string, i int) (gap string, own bool) {
	gap = src[spaceBefore(src, i):i]
	at := strings.LastIndexAny(gap, "\r\n")
	if at > 0 && gap[at-1:at+1] == "\r\n" {
		at--
	}
	return gap[max(at, 0):], at >= 0
}

// Delete returns the patch that removes the element and the line end or space
// before it. Comments outside the element stay, each on its line.
func (e *Element) Delete() splice.Patch {
	src := e.File.Text
	gap, own := breakBefore(src, e.Start)
	if rest := strings.TrimLeft(src[e.End:], " \t"); own && strings.HasPrefix(rest, "<!--") {
		return splice.Patch{From: e.Start, To: len(src) - len(rest)}
	}
	return splice.Patch{From: e.Start - len(gap), To: e.End}
}

// PastComment returns the offset after a comment that follows i on its line,
// or else i. A new sibling goes there, so that the comment keeps its subject.
func PastComment(src string, i int) int {
	rest := strings.TrimLeft(src[i:], " \t")
	if strings.HasPrefix(rest, "<!--") {
		return len(src) - len(rest) + 4 + strings.Index(rest[4:], "-->") + 3
	}
	return i
}

// SelfClosing reports whether the element is written <like/> this.
func (e *Element) SelfClosing() bool { return e.CloseStart == e.End }

// ContentEnd returns the offset after the last thing inside the element, or
// for one that closes itself after its last attribute.
func (e *Element) ContentEnd() int {
	if e.SelfClosing() {
		return spaceBefore(e.File.Text, e.OpenEnd-2)
	}
	return spaceBefore(e.File.Text, e.CloseStart)
}

// Reindent shifts the lines of an element's source whose first line moves from
// one indentation to another, each given with the line end before it. It leaves values, text and
// comments' insides alone.
func Reindent(element, from, to string) string {
	f := textfile.New("", element)
	s := NewScanner(f, nil)
	s.Seek(0)
	var patches []splice.Patch
	for last, token := Open, s.Next(); token != Done; last, token = token, s.Next() {
		gap, own := breakBefore(element, s.Start)
		if own && last != Text && token != Text && strings.HasPrefix(gap, from) {
			patches = append(patches, splice.Replace(s.Start-len(gap), s.Start-len(gap)+len(from), to))
		}
	}
	return splice.Apply(element, patches).String()
}
