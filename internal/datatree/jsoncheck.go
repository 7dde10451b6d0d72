package datatree

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/report"
)

// jsonChecker holds a text to JSON's grammar and to the limits, and builds nothing.
type jsonChecker struct {
	text  string
	token token
	tally Tally
	// folds has each list that is to be folded, by the offset of its opening bracket.
	folds map[int]listEnd
	// badEscape waits for the end, since a lost quote or bracket is the likelier cause.
	badEscape error
}

// listEnd is the closing bracket of a list that is to be folded.
type listEnd struct {
	at       int
	deferred bool
}

// extent says whether a value can be part of a folded list.
type extent struct {
	// values counts the single values and the lists.
	values int
	// height is how deeply lists nest in it, or tooHigh if it holds a map or null.
	height int
}

const tooHigh = 3

func (c *jsonChecker) file() error {
	if err := c.advance(); err != nil {
		return err
	}
	if _, err := c.value(""); err != nil {
		return err
	}
	if err := c.advance(); err != nil {
		return err
	}
	if c.token.kind != endToken {
		return c.expected("the end of the file")
	}
	return c.badEscape
}

// advance goes to the next token that is no comment, and refuses one that is wrong anywhere.
func (c *jsonChecker) advance() error {
	c.token = nextCode(c.text, c.token.End)
	at, word := c.token.Start, c.text[c.token.Start:c.token.End]
	switch kind := c.token.kind; {
	case kind == openToken && word[0] == '/':
		return Malformed(at, `this comment is never closed with "*/"`)
	case kind == openToken:
		return Malformed(at, `this string is not closed on its line; write a line end in it as \n`)
	case kind == wordToken && !isWord(word):
		return Malformed(at, `found %s, but in JSON a key or a text goes in straight quotes (")`, report.Quote(word))
	case (kind == '{' || kind == '[') && c.tally.Depth() >= c.tally.Limits.Depth:
		return TooDeep(at, c.tally.Limits.Depth)
	}
	return nil
}

// expected blames the token, or at the end of the file the innermost open bracket.
func (c *jsonChecker) expected(what string) error {
	switch {
	case c.token.kind != endToken:
		found := strings.Trim(c.text[c.token.Start:c.token.End], `"`)
		return Malformed(c.token.Start, "expected %s, found %s", what, report.Quote(found))
	case c.tally.Depth() == 0:
		return Malformed(0, "the file holds no object")
	}
	at := c.tally.open[c.tally.Depth()-1].start
	return Malformed(at, "the file ends before this %q is closed", c.text[at:at+1])
}

// value checks the value that starts with the token, and stops at its last token.
func (c *jsonChecker) value(key string) (extent, error) {
	kind, height := Scalar, 0
	switch c.token.kind {
	case '{':
		return c.collection(key, Map, '}')
	case '[':
		return c.collection(key, List, ']')
	case stringToken:
		c.stringText()
	case wordToken:
		if strings.EqualFold(c.text[c.token.Start:c.token.End], "null") {
			kind, height = Null, tooHigh
		}
	case ',':
		return extent{}, Malformed(c.token.Start, "a value is missing before this comma")
	default:
		return extent{}, c.expected("a value")
	}
	return extent{1, height}, c.tally.Value(key, kind, c.token.Start)
}

func (c *jsonChecker) stringText() string {
	text, err := unquote(c.text, c.token.Span)
	if c.badEscape == nil {
		c.badEscape = err
	}
	return text
}

func (c *jsonChecker) collection(key string, kind Kind, closing byte) (extent, error) {
	start, whole := c.token.Start, extent{height: 1}
	if kind == Map {
		whole.height = tooHigh
	}
	if err := c.tally.Value(key, kind, start); err != nil {
		return whole, err
	}
	for c.token.kind != closing {
		if err := c.advance(); err != nil {
			return whole, err
		}
		if c.token.kind == closing {
			break
		}
		item, err := c.item(kind)
		if err != nil {
			return whole, err
		}
		whole = extent{whole.values + item.values, max(whole.height, item.height+1)}
		if c.token.kind != ',' && c.token.kind != closing {
			return whole, c.expected(`"," or "` + string(closing) + `"`)
		}
	}
	c.tally.Close()
	deferred := kind == List && whole.values > 0 && slices.Contains(c.tally.Deferred, key)
	if deferred || whole.height < tooHigh && c.tally.Folds(whole.values) {
		c.folds[start] = listEnd{c.token.Start, deferred}
	}
	whole.values++
	return whole, nil
}

// item checks an item of a collection, and stops at the token after it.
func (c *jsonChecker) item(of Kind) (item extent, err error) {
	var key string
	if of == Map {
		if key, err = c.key(); err != nil {
			return item, err
		}
	}
	if item, err = c.value(key); err != nil {
		return item, err
	}
	return item, c.advance()
}

// key checks a key and its colon, and stops at the token after them.
func (c *jsonChecker) key() (string, error) {
	if first := c.token; first.kind != stringToken {
		if _, err := c.value(""); err != nil {
			return "", err
		}
		c.token = first
		return "", c.expected("a key in quotes")
	}
	key := c.stringText()
	if err := c.advance(); err != nil {
		return "", err
	}
	if c.token.kind != ':' {
		return "", c.expected(`":" after the key`)
	}
	return key, c.advance()
}
