package xmlsrc

import (
	"strings"

	"github.com/propbag/propbag/internal/textfile"
)

// Beyond returns the offset of the first element that is one too many, among those
// that count. It builds nothing, so a limit can come before a tree's memory. The
// root's depth is 1.
func Beyond(f *textfile.File, limit, maxDepth int, counts func(name string, depth int) bool) (offset int, found bool) {
	if strings.Count(f.Text, "<") <= limit {
		return 0, false
	}
	s := NewScanner(f, nil)
	s.MaxDepth = maxDepth
	for token := s.Next(); token != Done; token = s.Next() {
		if token != Open || !counts(s.Name, s.Depth()) {
			continue
		}
		if limit == 0 {
			return s.Start, true
		}
		limit--
	}
	return 0, false
}
