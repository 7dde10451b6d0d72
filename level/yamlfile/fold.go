package yamlfile

import (
	"strings"

	"github.com/propbag/propbag/internal/datatree"
)

// fold is a long list of numbers or other bare words, or of lists of those. It is
// hidden from the parser, and read from the text; see [datatree.Node.Fold].
type fold struct {
	items  datatree.Span
	values int
	// mark is where the builder will meet the list: at its bracket, or its last dash.
	mark int
	// hidden is blanked out for the parser.
	hidden []datatree.Span
}

const flowSpace = " \r\n"

// foldFlow goes to the closing bracket of the list at start, if that is folded.
func (s *skimmer) foldFlow(start int) {
	end, values := wordList(s.text, start, 2)
	if end < 0 || !s.tally.Folds(values) {
		return
	}
	items := datatree.Span{Start: start + 1, End: end - 1}
	s.folds = append(s.folds, fold{items: items, values: values, mark: start, hidden: []datatree.Span{items}})
	s.at = items.End
}

// foldBlock goes over the list whose first dash is at the cursor, if that starts its
// line and the list is folded. The parser is left the last item, which ends the list.
func (s *skimmer) foldBlock(lineStart int) bool {
	if isRoot := len(s.blocks) == 1; isRoot || skipAny(s.text, lineStart, " ") != s.at {
		return false
	}
	indent := s.at - lineStart
	f := fold{items: datatree.Span{Start: s.at}}
	var last int // the start of the last item's value
	next := s.at
	for s.isItemAt(next, indent) {
		last = skipAny(s.text, next+1, " ")
		end, values := wordOrList(s.text, last, 1)
		if end < 0 {
			return false
		}
		f.mark, f.items.End, f.values = next, end, f.values+values
		next = skipAny(s.text, end, flowSpace)
	}
	for next < len(s.text) && s.text[next] == '#' && blankAt(s.text, next-1) {
		next = skipAny(s.text, datatree.LineEnd(s.text, next), flowSpace)
	}
	goesOn := next < len(s.text) && (datatree.Column(s.text, next) > indent || s.isItemAt(next, indent))
	if goesOn || !s.tally.Folds(f.values) {
		return false
	}
	f.hidden = []datatree.Span{{Start: f.items.Start, End: f.mark}}
	if s.text[last] == '[' {
		f.hidden = append(f.hidden, datatree.Span{Start: last + 1, End: f.items.End - 1})
	}
	s.folds = append(s.folds, f)
	s.at, s.awaiting = f.items.End, false
	return true
}

func (s *skimmer) isItemAt(at, indent int) bool {
	return strings.HasPrefix(s.text[at:], "-") && blankAt(s.text, at+1) && datatree.Column(s.text, at) == indent
}

// wordOrList returns the end of a bare word, or of lists of such words that nest to
// a height, and the number of values. The end is -1 if anything else stands there.
func wordOrList(text string, start, height int) (end, values int) {
	if height > 0 && strings.HasPrefix(text[start:], "[") {
		end, values = wordList(text, start, height)
		return end, values + 1
	}
	end = start
	for end < len(text) && isWordByte(text[end]) {
		end++
	}
	if word := text[start:end]; strings.Trim(word, "-.") == "" || strings.EqualFold(word, "null") {
		return -1, 0
	}
	return end, 1
}

func wordList(text string, start, height int) (end, values int) {
	at := skipAny(text, start+1, flowSpace)
	for !strings.HasPrefix(text[at:], "]") {
		itemEnd, inner := wordOrList(text, at, height-1)
		if itemEnd < 0 {
			return -1, 0
		}
		values += inner
		at = skipAny(text, itemEnd, flowSpace)
		if strings.HasPrefix(text[at:], ",") {
			at = skipAny(text, at+1, flowSpace)
		} else if !strings.HasPrefix(text[at:], "]") {
			return -1, 0
		}
	}
	return at + 1, values
}

func isWordByte(c byte) bool {
	return c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c == '.' || c == '-' || c == '+' || c == '_'
}

// hide returns a text with the folds blanked out, and all else in its place.
func hide(text string, folds []fold) string {
	if len(folds) == 0 {
		return text
	}
	blanked := []byte(text)
	for _, f := range folds {
		for _, span := range f.hidden {
			for i := span.Start; i < span.End; i++ {
				if !blankAt(text, i) {
					blanked[i] = ' '
				}
			}
		}
	}
	return string(blanked)
}
