package xmlsrc

import (
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
)

// text scans character data whose first character other than space is at first.
func (s *Scanner) text(first int) Token {
	src := s.src
	if len(s.open) == 0 {
		if s.rooted {
			return s.fail(first, "found %s after the root element has closed", s.found(first))
		}
		return s.fail(first, "expected \"<\" to start the root element, found %s", s.found(first))
	}
	i := first
	for ; i < len(src) && src[i] != '<'; i++ {
		if classes[src[i]]&special != 0 && !s.character(i) {
			return Done
		}
	}
	if at := strings.Index(src[first:i], "]]>"); at >= 0 {
		return s.fail(first+at, "\"]]>\" ends no CDATA section; write \"]]&gt;\"")
	}
	s.Start, s.End = s.End, i
	return Text
}

// character checks a special byte in a value or in text.
func (s *Scanner) character(i int) bool {
	switch c := s.src[i]; {
	case c == '&':
		return s.reference(i)
	case c < ' ' && classes[c]&space == 0,
		strings.HasPrefix(s.src[i:], "\ufffe"), strings.HasPrefix(s.src[i:], "\uffff"):
		s.fail(i, "XML does not allow the character %s", s.found(i))
		return false
	}
	return true
}

func (s *Scanner) reference(i int) bool {
	r, size := entity(s.src[i:])
	if size > 0 && !legal(r) {
		s.fail(i, "%s stands for a character that XML does not allow", s.src[i:i+size])
		return false
	}
	if size > 0 || s.warnings == nil || !s.warnings.Admit(diag.Warning, diag.Syntax) {
		return true
	}
	message := `a bare "&" is read as itself; XML wants "&amp;"`
	if end := skipName(s.src, i+1); end > i+1 && strings.HasPrefix(s.src[end:], ";") {
		message = "the entity " + report.Quote(s.src[i:end+1]) + " is not expanded, and is read as it stands"
	}
	s.warnings.Append(diag.Diagnostic{Pos: s.file.Position(i), Severity: diag.Warning, Code: diag.Syntax, Message: message})
	return true
}

// markup scans what starts with "<!" or "<?".
func (s *Scanner) markup(start int) Token {
	rest := s.src[start:]
	switch {
	case strings.HasPrefix(rest, "<!--"):
		if s.until(start, "<!--", "-->", "comment", Comment) == Done {
			return Done
		}
		if at := strings.Index(s.src[start+4:s.End-2], "--"); at >= 0 {
			return s.fail(start+4+at, "XML does not allow \"--\" inside a comment")
		}
		return Comment
	case strings.HasPrefix(rest, "<![CDATA[") && len(s.open) > 0:
		return s.until(start, "<![CDATA[", "]]>", "CDATA section", CDATA)
	case strings.HasPrefix(rest, "<?") && skipName(rest, 2) > 2:
		return s.until(start, "<?", "?>", "processing instruction", Other)
	case len(rest) > 9 && strings.EqualFold(rest[:9], "<!DOCTYPE") && !s.rooted:
		return s.doctype(start)
	}
	return s.fail(start, "expected a comment, an element or, inside one, CDATA after %q", rest[:2])
}

func (s *Scanner) until(start int, opening, closing, what string, token Token) Token {
	from := start + len(opening)
	length := strings.Index(s.src[from:], closing)
	if length < 0 {
		return s.fail(start, "this %s is never closed with %q", what, closing)
	}
	for i := from; i < from+length; i++ {
		if c := s.src[i]; classes[c]&special != 0 && c != '&' && !s.character(i) {
			return Done
		}
	}
	s.End = from + length + len(closing)
	return token
}

// doctype skips a DOCTYPE with its internal subset, and acts on none of it.
func (s *Scanner) doctype(start int) Token {
	src, depth := s.src, 0
	for i := start; i < len(src); i++ {
		closing := ""
		switch c := src[i]; {
		case c == '"' || c == '\'':
			closing = src[i : i+1]
		case strings.HasPrefix(src[i:], "<!--"):
			closing, i = "-->", i+3
		case strings.HasPrefix(src[i:], "<?"):
			closing, i = "?>", i+1
		case c == '<':
			depth++
		case c == '>':
			if depth--; depth == 0 {
				s.End = i + 1
				return Other
			}
		}
		if closing != "" {
			length := strings.Index(src[i+1:], closing)
			if length < 0 {
				break
			}
			i += length + len(closing)
		}
	}
	return s.fail(start, "this DOCTYPE is never closed")
}
