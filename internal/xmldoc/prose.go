package xmldoc

import (
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// WithText returns the elements that may have a text. It takes one pass, where asking
// each element for its text would scan that once for every element above it.
func (d document) WithText() map[source.Handle]bool {
	found := map[source.Handle]bool{}
	var open []source.Handle
	s := xmlsrc.NewScanner(d.file, nil)
	s.MaxDepth = len(d.file.Text)
	for token := s.Next(); token != xmlsrc.Done; token = s.Next() {
		switch token {
		case xmlsrc.Open:
			open = append(open[:s.Depth()-1], source.Handle(s.Start))
		case xmlsrc.Text, xmlsrc.CDATA:
			found[open[s.Depth()-1]] = true
		default:
		}
	}
	return found
}
