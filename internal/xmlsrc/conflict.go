package xmlsrc

import (
	"iter"
	"strings"

	"github.com/propbag/propbag/internal/conflict"
)

// verbatim are the openings and closings between which a line may start with "<".
var verbatim = [][2]string{{"<!--", "-->"}, {"<![CDATA[", "]]>"}, {"<?", "?>"}}

// verbatimSpans yields the comments, CDATA sections and processing instructions of
// a text that may be malformed.
func verbatimSpans(src string) iter.Seq[conflict.Span] {
	return func(yield func(conflict.Span) bool) {
		for at := 0; at < len(src); at++ {
			if src[at] != '<' {
				continue
			}
			for _, pair := range verbatim {
				inside, opens := strings.CutPrefix(src[at:], pair[0])
				if !opens {
					continue
				}
				_, after, closes := strings.Cut(inside, pair[1])
				end := len(src) - len(after)
				if !closes || !yield(conflict.Span{Start: at, End: end}) {
					return
				}
				at = end - 1
				break
			}
		}
	}
}
