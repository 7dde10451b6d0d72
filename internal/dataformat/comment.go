package dataformat

import (
	"strings"

	"github.com/propbag/propbag/internal/datatree"
)

// commentPlacer hands a file's comments, in order, to the elements they are about.
type commentPlacer struct {
	*datatree.File
	pending []datatree.Span
}

func (r *reader) placeComments() {
	if c := (commentPlacer{r.file, r.file.Comments}); len(c.pending) > 0 {
		c.place(r.root)
		c.take(&r.root.element.EndComments, len(c.Text))
	}
}

func (c *commentPlacer) take(into *[]string, before int) {
	for ; len(c.pending) > 0 && c.pending[0].Start < before; c.pending = c.pending[1:] {
		text := c.Text[c.pending[0].Start:c.pending[0].End]
		if body, ok := strings.CutPrefix(text, "/*"); ok {
			text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimSuffix(body, "*/"))
		} else {
			text = strings.TrimLeft(text, text[:1])
		}
		*into = append(*into, padded(text))
	}
}

// place gives an element the comments above it, among its values and at the end
// of its line.
func (c *commentPlacer) place(rec *record) {
	e, n := rec.element, rec.item.Value
	if list := rec.children.value; len(rec.records) == 0 || n.Target != nil {
		c.take(&e.Comments, c.Trailing(n))
	} else {
		if list != nil {
			n = list
		}
		c.take(&e.Comments, n.Start)
		for _, child := range rec.records {
			c.place(child)
		}
		n = rec.item.Value
		c.take(&e.EndComments, c.Trailing(n))
	}
	// Where no bracket ends an object, its comments are those indented as its keys are.
	for end := n.End; n.Style == datatree.Block && len(c.pending) > 0; {
		next := c.pending[0]
		if c.nextCode(end) < next.Start || datatree.Column(c.Text, next.Start) <= datatree.Column(c.Text, rec.item.Start) {
			break
		}
		c.take(&e.EndComments, next.End)
		end = next.End
	}
}

// nextCode returns the offset of the first thing at or after at that is neither
// space nor a comment that has been placed.
func (c *commentPlacer) nextCode(at int) int {
	for {
		at = len(c.Text) - len(strings.TrimLeft(c.Text[at:], " \t\r\n"))
		placed := c.CommentsIn(at, min(at+1, c.pending[0].Start))
		if len(placed) == 0 {
			return at
		}
		at = placed[0].End
	}
}
