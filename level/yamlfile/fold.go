package yamlfile

import (
	"strings"
	"unicode/utf8"

	"github.com/propbag/propbag/internal/datatree"
)

// fold is a long list of numbers or other simple words, or of lists of those. It is
// hidden from the parser, and read from the text; see [datatree.Node.Fold].
type fold struct {
	items  datatree.Span
	values int
	// mark is where the builder will meet the list: at its bracket, or its last dash.
	mark int
	// hidden is blanked out for the parser.
	hidden []datatree.Span
}

// foldFlow goes to the closing bracket of the list at start, if that is folded.
func (s *skimmer) foldFlow(start int) {
	end, values := wordList(s.text, start, 2)
	if end == notSimple || !s.tally.Folds(values) {
		return
	}
	items := datatree.Span{Start: start + 1, End: end - 1}
	if end == cutShort { // the parser needs none of the items to say so
		items.End = len(s.text)
	}
	s.folds = append(s.folds, fold{items: items, values: values, mark: start, hidden: []datatree.Span{items}})
	s.at = items.End
}

// foldBlock goes over the list whose first dash is at the cursor, if that starts its
// line and the list is folded. The parser is left the last item, which ends the list.
func (s *skimmer) foldBlock() bool {
	indent := s.indentOf(s.at)
	if isRoot := len(s.blocks) == 1; isRoot || indent < 0 {
		return false
	}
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
		next = nextItem(s.text, end)
	}
	if !s.tally.Folds(f.values) || !s.endsList(next, indent) {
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
	return strings.HasPrefix(s.text[at:], "-") && blankAt(s.text, at+1) && s.indentOf(at) == indent
}

// endsList reports whether what follows a list's last simple item is surely outside the list.
func (s *skimmer) endsList(at, indent int) bool {
	if at == len(s.text) {
		return true
	}
	first, _ := utf8.DecodeRuneInString(s.text[at:])
	own := s.indentOf(at)
	return own >= 0 && own <= indent && !isBlank(first)
}

// indentOf returns -1 if more than spaces stand before an offset on its line.
func (s *skimmer) indentOf(at int) int {
	column := datatree.Column(s.text, at)
	if skipAny(s.text, at-column, " ") != at {
		return -1
	}
	return column
}

// hide returns a text with the folds blanked out, and all else in its place, their comments too.
func hide(text string, folds []fold) string {
	if len(folds) == 0 {
		return text
	}
	blanked := []byte(text)
	for _, f := range folds {
		for _, span := range f.hidden {
			for i := span.Start; i < span.End; i++ {
				if text[i] == '#' {
					i = datatree.LineEnd(text, i)
				} else if !blankAt(text, i) {
					blanked[i] = ' '
				}
			}
		}
	}
	return string(blanked)
}
