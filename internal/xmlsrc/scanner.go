// Package xmlsrc reads XML without losing its spelling: every token is a span
// of the source, so that a diagnostic has a position and an edit replaces only
// its own bytes.
//
// It accepts well-formed XML and, beyond that, a repeated attribute, a bare
// ampersand and white space before the declaration. It expands no entities but
// XML's own.
package xmlsrc

import (
	"fmt"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/conflict"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/textfile"
)

// Limits that hold unless a caller sets others.
const (
	DefaultDepth = 512
	// MaxAttrs is the most attributes on one element.
	MaxAttrs = 1<<16 - 1
)

// Token is what [Scanner.Next] found.
type Token uint8

// The tokens. White space between tags yields none.
const (
	Done    Token = iota // the end, or an error: see Err
	Open                 // a start tag or an empty-element tag
	Close                // an end tag; also follows an empty-element tag, with an empty span
	Text                 // character data
	CDATA                // a CDATA section, with its brackets
	Comment              // a comment, with its brackets
	Other                // a processing instruction or DOCTYPE
)

// Attr is the place of an attribute. The value's span excludes its quotes.
type Attr struct {
	Start, NameEnd       int
	ValueStart, ValueEnd int
	// Plain is true if the value's bytes are its text.
	Plain bool
}

// Scanner yields a file's tokens and checks that they nest.
type Scanner struct {
	// Start and End are the current token's span.
	Start, End int
	// Name and Attrs describe the last Open. Attrs is reused by the next one.
	Name  string
	Attrs []Attr
	// Underscored is true if some name in the last Open has an underscore, and so
	// may need [DecodeName].
	Underscored bool
	// MaxDepth is the deepest nesting allowed.
	MaxDepth int

	file     *textfile.File
	src      string
	warnings *report.Collector
	open     []span // the names of the open elements
	empty    bool   // the last Open closed itself
	rooted   bool
	fragment bool
	err      error
}

type span struct{ start, end int }

// NewScanner scans a whole file. Warnings may be nil.
func NewScanner(f *textfile.File, warnings *report.Collector) *Scanner {
	return &Scanner{file: f, src: f.Text, warnings: warnings, MaxDepth: DefaultDepth}
}

// Seek restarts the scanner at an element of a file that is known to be
// well-formed. It is done when that element closes.
func (s *Scanner) Seek(start int) {
	s.End, s.open, s.empty, s.rooted, s.fragment = start, s.open[:0], false, false, true
	s.MaxDepth, s.warnings = len(s.src), nil
}

// Err returns the error that ended the scan, as a [diag.List].
func (s *Scanner) Err() error { return s.err }

// Depth returns the number of open elements.
func (s *Scanner) Depth() int { return len(s.open) }

// fail blames a merge conflict if the file has one. Its markers are never well-formed,
// so a sound file is not searched for them.
func (s *Scanner) fail(at int, format string, args ...any) Token {
	if c, found := conflict.First(s.src, verbatimSpans(s.src)); found {
		return s.failAs(diag.Syntax, c.Start, conflict.Message)
	}
	return s.failAs(diag.Syntax, at, fmt.Sprintf(format, args...))
}

func (s *Scanner) failAs(code diag.Code, at int, message string) Token {
	if s.err == nil {
		s.err = report.Errorf(s.file.Position(at), code, "%s", message)
	}
	return Done
}

// Next advances to the next token.
func (s *Scanner) Next() Token {
	if s.empty {
		s.empty, s.Start, s.open = false, s.End, s.open[:len(s.open)-1]
		return Close
	}
	if s.err != nil || s.fragment && s.rooted && len(s.open) == 0 {
		return Done
	}
	src := s.src
	i := skipSpace(src, s.End)
	if i >= len(src) {
		return s.finish()
	}
	if src[i] != '<' {
		return s.text(i)
	}
	s.Start = i
	if i+1 < len(src) {
		switch src[i+1] {
		case '/':
			return s.endTag(i)
		case '!', '?':
			return s.markup(i)
		}
	}
	return s.startTag(i)
}

func (s *Scanner) finish() Token {
	switch {
	case len(s.open) > 0:
		last := s.open[len(s.open)-1]
		return s.fail(last.start-1, "%s is never closed", tag(s.src[last.start:last.end]))
	case s.rooted:
		return Done
	case skipSpace(s.src, 0) == len(s.src):
		return s.fail(0, "the file is empty")
	}
	return s.fail(len(s.src), "the file has no root element")
}

func (s *Scanner) startTag(start int) Token {
	src := s.src
	i, seen := scanName(src, start+1)
	s.Underscored = seen&underscore != 0
	switch {
	case i == start+1:
		return s.fail(i, "expected an element's name after \"<\", found %s", s.found(i))
	case len(s.open) == 0 && s.rooted:
		return s.fail(start, "%s is a second root element; a file has one", tag(src[start+1:i]))
	case len(s.open) >= s.MaxDepth:
		return s.failAs(diag.Limit, start, fmt.Sprintf("elements nest deeper than the limit of %d", s.MaxDepth))
	}
	s.Name, s.rooted = src[start+1:i], true
	s.open = append(s.open, span{start + 1, i})
	s.Attrs = s.Attrs[:0]
	for {
		at := skipSpace(src, i)
		switch {
		case at >= len(src):
			return s.fail(start, "the file ends inside the tag %s", tag(s.Name))
		case src[at] == '>':
			s.End = at + 1
			return Open
		case src[at] == '/' && at+1 < len(src) && src[at+1] == '>':
			s.End, s.empty = at+2, true
			return Open
		case at == i:
			return s.fail(at, "expected a space, \">\" or \"/>\" in %s, found %s", tag(s.Name), s.found(at))
		}
		if i = s.attribute(at); i < 0 {
			return Done
		}
	}
}

// attribute scans one attribute, and returns its end or -1.
func (s *Scanner) attribute(start int) int {
	src := s.src
	nameEnd, seen := scanName(src, start)
	if seen&underscore != 0 {
		s.Underscored = true
	}
	i := nameEnd + 1
	if nameEnd == start || i >= len(src) || src[nameEnd] != '=' || src[i] != '"' {
		if i = s.findQuote(start, nameEnd); i < 0 {
			return -1
		}
	}
	quote := src[i]
	valueStart := i + 1
	end, plain := skipOrdinary(src, valueStart), true
	if end >= len(src) || src[end] != quote {
		end, plain = s.restOfValue(src[start:nameEnd], valueStart, end)
	}
	if end < 0 {
		return -1
	}
	if len(s.Attrs) == MaxAttrs {
		s.failAs(diag.Limit, start, fmt.Sprintf("%s has more than the limit of %d attributes", tag(s.Name), MaxAttrs))
		return -1
	}
	s.Attrs = append(s.Attrs, Attr{start, nameEnd, valueStart, end, plain})
	return end + 1
}

// restOfValue scans a value from its first special character, and returns the place of
// its closing quote or -1.
func (s *Scanner) restOfValue(name string, valueStart, i int) (end int, plain bool) {
	src, plain := s.src, true
	for ; i < len(src) && src[i] != '<'; i = skipOrdinary(src, i+1) {
		if src[i] == src[valueStart-1] {
			return i, plain
		}
		if !s.character(i) {
			return -1, false
		}
		plain = plain && src[i] != '&' && src[i] != '\r'
	}
	s.fail(valueStart-1, "the value of %s lacks its closing quote, or holds a \"<\" that should be \"&lt;\"", report.Quote(name))
	return -1, false
}

// findQuote returns the place of a value's opening quote, or -1.
func (s *Scanner) findQuote(start, nameEnd int) int {
	src, name := s.src, s.src[start:nameEnd]
	if name == "" {
		s.fail(start, "expected an attribute, \">\" or \"/>\" in %s, found %s", tag(s.Name), s.found(start))
		return -1
	}
	i := skipSpace(src, nameEnd)
	if i >= len(src) || src[i] != '=' {
		s.fail(i, "expected \"=\" after %s, found %s", report.Quote(name), s.found(i))
		return -1
	}
	if i = skipSpace(src, i+1); i >= len(src) || src[i] != '"' && src[i] != '\'' {
		s.fail(i, "the value of %s must be in straight quotes, found %s", report.Quote(name), s.found(i))
		return -1
	}
	return i
}

func (s *Scanner) endTag(start int) Token {
	src := s.src
	nameEnd := skipName(src, start+2)
	name, i := src[start+2:nameEnd], skipSpace(src, nameEnd)
	if i >= len(src) || src[i] != '>' {
		return s.fail(i, "expected \">\" to end %s, found %s", tag("/"+name), s.found(i))
	}
	if len(s.open) == 0 {
		return s.fail(start, "%s closes nothing", tag("/"+name))
	}
	last := s.open[len(s.open)-1]
	if want := src[last.start:last.end]; name != want {
		return s.fail(start, "mismatched tag: %s does not close %s of line %d", tag("/"+name), tag(want), s.file.Position(last.start).Line)
	}
	s.End, s.open = i+1, s.open[:len(s.open)-1]
	return Close
}

func tag(name string) string { return "<" + strings.Trim(report.Quote(name), `"`) + ">" }

func (s *Scanner) found(i int) string {
	for _, r := range s.src[min(i, len(s.src)):] {
		return fmt.Sprintf("%q", r)
	}
	return "the end of the file"
}
