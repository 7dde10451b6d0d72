package yamlfile

import (
	"strings"

	"github.com/propbag/propbag/internal/datatree"
)

// The parser builds a whole document before it returns, and takes a hundred times
// the file's size for that. A skimmer goes over the text first, by its indentation
// and brackets, to count the objects and to find the lists that are to be folded.
// It refuses nothing but what is beyond the limits, and leaves faults to the parser.
type skimmer struct {
	text  string
	at    int
	tally datatree.Tally
	// blocks are the indented collections that are open.
	blocks []block
	// awaiting is true where a value is due, and key is then that value's key.
	awaiting bool
	key      string
	// onQuoted, if not nil, is told of each value in quotes.
	onQuoted func(start, end int)
	folds    []fold
	err      error
}

type block struct {
	kind   datatree.Kind
	indent int
}

func newSkimmer(text string, limits datatree.Limits) *skimmer {
	return &skimmer{text: text, tally: datatree.Tally{Limits: limits}, awaiting: true}
}

func (s *skimmer) run() {
	for s.going() {
		s.line()
		s.nextLine()
	}
}

// going is also false where the parser is sure to find the nesting too deep. It counts
// brackets and indents apart, and a list at its key's indent not at all.
func (s *skimmer) going() bool {
	return s.err == nil && s.at < len(s.text) && s.tally.Depth() <= 3*s.tally.Limits.Depth
}

func (s *skimmer) nextLine() { s.at = min(datatree.LineEnd(s.text, s.at)+1, len(s.text)) }

func (s *skimmer) line() {
	start := s.at
	if s.text[start] == '%' {
		return
	}
	if s.indicates("---") {
		s.at += len("---")
	}
	for s.going() && s.findCode() {
		first := s.at
		if s.indicates("-") {
			if s.enter(datatree.List, first-start, first) && s.foldBlock() {
				return
			}
			s.at++
			continue
		}
		if !s.passAnchorAndTag() {
			return
		}
		key, isKey := s.blockKey()
		if isKey {
			s.enter(datatree.Map, first-start, first)
			s.key = key
		}
		if !isKey || s.findCode() && s.passAnchorAndTag() {
			s.blockValue()
		}
		return
	}
}

// indicates reports whether an indicator stands at the cursor, with a blank after it.
func (s *skimmer) indicates(indicator string) bool {
	return strings.HasPrefix(s.text[s.at:], indicator) && blankAt(s.text, s.at+len(indicator))
}

// findCode goes over space, and reports whether more than a comment is left on the line.
func (s *skimmer) findCode() bool {
	s.at = skipAny(s.text, s.at, " \t")
	return !blankAt(s.text, s.at) && s.text[s.at] != '#'
}

// passAnchorAndTag reports whether code follows them on the line.
func (s *skimmer) passAnchorAndTag() bool {
	for s.text[s.at] == '&' || s.text[s.at] == '!' {
		for !blankAt(s.text, s.at) {
			s.at++
		}
		if !s.findCode() {
			return false
		}
	}
	return true
}

// blockKey goes over a key and its colon, if they stand at the cursor.
func (s *skimmer) blockKey() (string, bool) {
	start := s.at
	if isIn("[{|>", s.text[start]) {
		return "", false
	}
	if isQuote(s.text[start]) {
		s.at = skipAny(s.text, quotedEnd(s.text, start), " \t")
	} else {
		s.at = plainEnd(s.text, start, "\r\n")
	}
	if !s.indicates(":") {
		s.at = start
		return "", false
	}
	s.at++
	return keyText(s.text[start : s.at-1]), true
}

// enter starts an item of the collection at an indent, and reports whether it is the first.
func (s *skimmer) enter(kind datatree.Kind, indent, start int) (first bool) {
	first = true
	for len(s.blocks) > 0 {
		top := s.blocks[len(s.blocks)-1]
		if top.indent < indent || top.indent == indent && top.kind == datatree.Map && kind == datatree.List {
			break
		}
		s.single(datatree.Scalar, start) // the item before has no value
		if top == (block{kind, indent}) {
			first = false
			break
		}
		s.blocks = s.blocks[:len(s.blocks)-1]
		s.tally.Close()
	}
	if first {
		s.count(kind, start)
		s.blocks = append(s.blocks, block{kind, indent})
	}
	s.awaiting, s.key = true, ""
	return first
}

func (s *skimmer) count(kind datatree.Kind, start int) {
	if err := s.tally.Value(s.key, kind, start); s.err == nil {
		s.err = err
	}
	s.awaiting, s.key = false, ""
}

// single counts a value that is no collection, if one is due.
func (s *skimmer) single(kind datatree.Kind, start int) {
	if s.awaiting {
		s.count(kind, start)
	}
}

// blockValue goes over a value in brackets or a scalar, to a place on its last line.
func (s *skimmer) blockValue() {
	start := s.at
	switch c := s.text[start]; {
	case c == '[' || c == '{':
		s.flow()
	case isQuote(c):
		s.single(datatree.Scalar, start)
		s.passQuoted(start)
	default:
		s.at = plainEnd(s.text, start, "\r\n")
		s.single(plainKind(s.text[start:s.at]), start)
		s.passDeeperLines()
	}
}

func (s *skimmer) passQuoted(start int) {
	s.at = quotedEnd(s.text, start)
	if s.onQuoted != nil {
		s.onQuoted(start, s.at)
	}
}

// passDeeperLines goes over the lines that continue a scalar.
func (s *skimmer) passDeeperLines() {
	margin := -1
	if len(s.blocks) > 0 {
		margin = s.blocks[len(s.blocks)-1].indent
	}
	for {
		s.at = datatree.LineEnd(s.text, s.at)
		next := skipAny(s.text, s.at, " \t\r\n")
		if next == len(s.text) || datatree.Column(s.text, next) <= margin {
			return
		}
		s.at = next
	}
}
