package yamlfile

import (
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/propbag/propbag/internal/datatree"
)

// The parser says where a node starts, in lines and characters, but not where it
// ends, and it attaches comments by guesswork. A cursor finds both by going through
// the text in step with the nodes.
type cursor struct {
	*datatree.File
	// at is the end of what has been accounted for.
	at int
	// mark is the last place that was turned into an offset.
	mark struct{ line, column, offset int }
}

// lineEnds are what the parser counts as such.
const lineEnds = "\r\n\u0085\u2028\u2029"

func isLineEnd(r rune) bool { return (r < ' ' || r > '~') && strings.ContainsRune(lineEnds, r) }
func isBlank(r rune) bool   { return r == ' ' || r == '\t' || isLineEnd(r) }
func isVisible(r rune) bool { return !isBlank(r) }

// offset is quick for places in ascending order.
func (c *cursor) offset(line, column int) int {
	m := &c.mark
	if m.line == 0 || line < m.line || line == m.line && column < m.column {
		m.line, m.column, m.offset = 1, 1, 0
	}
	for m.offset < len(c.Text) && (m.line < line || m.line == line && m.column < column) {
		r, size := utf8.DecodeRuneInString(c.Text[m.offset:])
		if m.offset, m.column = m.offset+size, m.column+1; isLineEnd(r) && (r != '\r' || c.peek(m.offset) != '\n') {
			m.line, m.column = m.line+1, 1
		}
	}
	return m.offset
}

func (c *cursor) peek(at int) byte {
	if at < len(c.Text) {
		return c.Text[at]
	}
	return 0
}

// next returns the offset of the first such character from the cursor on, or the end.
func (c *cursor) next(such func(rune) bool) int {
	if i := strings.IndexFunc(c.Text[c.at:], such); i >= 0 {
		return c.at + i
	}
	return len(c.Text)
}

// nextVisible is next(isVisible), but quick over ASCII.
func (c *cursor) nextVisible() int {
	at := c.at
	for at < len(c.Text) && blankAt(c.Text, at) {
		at++
	}
	if c.peek(at) < utf8.RuneSelf {
		return at
	}
	return c.next(isVisible)
}

// skip goes over space and comments, and returns the next character.
func (c *cursor) skip() byte {
	for {
		if c.at = c.nextVisible(); c.peek(c.at) != '#' {
			return c.peek(c.at)
		}
		c.comment()
	}
}

// comment records the comment at the cursor, unless a look ahead has done so.
func (c *cursor) comment() {
	span := datatree.Span{Start: c.at, End: c.next(isLineEnd)}
	if n := len(c.Comments); n == 0 || c.Comments[n-1].Start < span.Start {
		c.Comments = append(c.Comments, span)
	}
	c.at = span.End
}

// advance goes to an offset over what holds no scalar.
func (c *cursor) advance(to int) {
	for c.at < to {
		if c.Text[c.at] == '#' {
			c.comment()
		} else {
			c.at++
		}
	}
}

// accept goes over an indicator if that is next, and returns where it was.
func (c *cursor) accept(indicator byte) (int, bool) {
	from := c.at
	if c.skip() != indicator {
		c.at = from
		return from, false
	}
	c.at++
	return c.at - 1, true
}

// finishLine goes to the end of the line if at most a comment lies before it.
func (c *cursor) finishLine() int {
	switch at := c.next(func(r rune) bool { return r != ' ' && r != '\t' }); c.peek(at) {
	case '#':
		c.at = at
		c.comment()
	case '\r', '\n', 0:
		c.at = at
	}
	return c.at
}

// anchorAndTag goes over those that a node has.
func (c *cursor) anchorAndTag(n *yaml.Node) {
	anchored := n.Anchor != ""
	// The parser doesn't record the tag "!", and one ahead of a block map or of an
	// empty value may be the next key's.
	tagged := n.Style&(yaml.FlowStyle|yaml.TaggedStyle) != 0 || n.Kind == yaml.ScalarNode && !isEmpty(n)
	for anchored || tagged {
		from := c.at
		switch next := c.skip(); {
		case next == '&' && anchored:
			anchored, c.at = false, min(c.at+1+len(n.Anchor), len(c.Text))
		case next == '!' && tagged:
			tagged, c.at = false, c.next(isBlank)
		default:
			c.at = from
			return
		}
	}
}

// quoted goes over a scalar in quotes.
func (c *cursor) quoted() {
	if c.at < len(c.Text) {
		c.at = quotedEnd(c.Text, c.at)
	}
}

// unquoted goes over a value that differs from its source only in space.
func (c *cursor) unquoted(value string) {
	last, size := utf8.DecodeLastRuneInString(value)
	if size > 0 && isVisible(last) && strings.HasPrefix(c.Text[c.at:], value) {
		c.at += len(value) // as it stands on one line
		return
	}
	for word := range strings.FieldsFuncSeq(value, isBlank) {
		c.at = min(c.nextVisible()+len(word), len(c.Text))
	}
}

// block goes over a | or > scalar, with the blank lines that it keeps.
func (c *cursor) block(value string) {
	c.at = c.next(func(r rune) bool { return isBlank(r) || r == '#' })
	c.finishLine()
	c.unquoted(value)
	c.at = c.next(isLineEnd)
	body := strings.TrimRightFunc(value, isBlank)
	kept := strings.Count(value[len(body):], "\n")
	if body != "" {
		kept--
	}
	for ; kept > 0 && c.at < len(c.Text); kept-- {
		if strings.HasPrefix(c.Text[c.at:], "\r\n") {
			c.at++
		}
		c.at = datatree.LineEnd(c.Text, c.at+1)
	}
}
