package datatree

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/report"
)

// jsonChecker holds a text to JSON's grammar and to the limits, and indexes its values.
type jsonChecker struct {
	*JSON
	token token
	tally Tally
	// room is how many more bytes the index may take. Below zero, the index is given up.
	room int
	// badEscape waits for the end, since a lost quote or bracket is the likelier cause.
	badEscape error
}

func newChecker(text string, limits Limits, room int) *jsonChecker {
	return &jsonChecker{JSON: &JSON{Text: text}, tally: Tally{Limits: limits}, room: room}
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
	c.root = c.token.Span
	if _, err := c.value(token{}); err != nil {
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
	c.token = nextToken(c.Text, c.token.End)
	if c.token.kind == stringToken {
		return nil
	}
	for ; c.token.kind == commentToken; c.token = nextToken(c.Text, c.token.End) {
		c.room -= commentSize
		if c.room >= 0 {
			c.Comments = append(c.Comments, c.token.Span)
		}
	}
	at, word := c.token.Start, c.Text[c.token.Start:c.token.End]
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

// accept is a quick advance to a colon or a comma that follows without a gap.
func (c *jsonChecker) accept(kind byte) bool {
	at := c.token.End
	if at == len(c.Text) || c.Text[at] != kind {
		return false
	}
	c.token = token{kind: kind, Span: Span{at, at + 1}}
	return true
}

// expected blames the token, or at the end of the file the innermost open bracket.
func (c *jsonChecker) expected(what string) error {
	switch {
	case c.token.kind != endToken:
		found := strings.Trim(c.Text[c.token.Start:c.token.End], `"`)
		return Malformed(c.token.Start, "expected %s, found %s", what, report.Quote(found))
	case c.tally.Depth() == 0:
		return Malformed(0, "the file holds no object")
	}
	at := c.tally.open[c.tally.Depth()-1].start
	return Malformed(at, "the file ends before this %q is closed", c.Text[at:at+1])
}

// value checks the value that starts with the token, and stops at its last token.
// In a list the key is the zero token.
func (c *jsonChecker) value(key token) (extent, error) {
	kind, height := Scalar, 0
	switch c.token.kind {
	case '{':
		return c.collection(key, Map, '}')
	case '[':
		return c.collection(key, List, ']')
	case stringToken:
		c.checkEscapes()
	case wordToken:
		if kind = kindAt(c.Text, c.token.Start); kind == Null {
			height = tooHigh
		}
	case ',':
		return extent{}, Malformed(c.token.Start, "a value is missing before this comma")
	default:
		return extent{}, c.expected("a value")
	}
	if key.kind == stringToken {
		c.record(key)
		c.Size.Bytes += key.End - key.Start + c.token.End - c.token.Start
	}
	return extent{1, height}, c.tally.Value(c.keyText(key), kind, c.token.Start)
}

// record adds the entry of the value that starts with the token, if there is room.
func (c *jsonChecker) record(key token) {
	c.room -= entrySize
	if c.room < 0 {
		return
	}
	e := c.entries.add()
	e.key, e.keyEnd = uint32(key.Start), uint32(key.End)
	e.start, e.end, e.after = uint32(c.token.Start), uint32(c.token.End), uint32(c.entries.count)
	if key.plain {
		e.marks |= plainKey
	}
	if c.token.plain {
		e.marks |= plainValue
	}
}

func (c *jsonChecker) keyText(key token) string {
	if key.kind != stringToken {
		return ""
	}
	return stringAt(c.Text, key.Span, key.plain)
}

func (c *jsonChecker) checkEscapes() {
	if !c.token.plain && c.badEscape == nil {
		_, c.badEscape = unquote(c.Text, c.token.Span)
	}
}

func (c *jsonChecker) collection(key token, kind Kind, closing byte) (extent, error) {
	name, index, comments := c.keyText(key), c.entries.count, len(c.Comments)
	if err := c.tally.Value(name, kind, c.token.Start); err != nil {
		return extent{}, err
	}
	c.record(key)
	whole, err := c.items(kind, closing)
	if err != nil {
		return whole, err
	}
	c.tally.Close()
	if c.room >= 0 {
		e := c.entries.at(index)
		e.end, e.after = uint32(c.token.End), uint32(c.entries.count)
		if whole.height == 1 && key.kind == stringToken {
			c.Size.Bytes += int(e.end - e.key)
		}
		if kind == List && whole.values > 0 && slices.Contains(c.tally.Deferred, name) {
			e.marks |= foldedList | deferredList
			c.Comments = c.Comments[:comments]
		} else if whole.height < tooHigh && c.tally.Folds(whole.values) {
			e.marks |= foldedList
		}
	}
	whole.values++
	return whole, nil
}

// items checks what follows an opening bracket, and stops at the closing one.
func (c *jsonChecker) items(of Kind, closing byte) (extent, error) {
	whole := extent{height: 1}
	if of == Map {
		whole.height = tooHigh
	}
	mayHoldTiles := of == List && c.tally.isIdle()
	mayBePlain := of == Map && c.tally.ignoresSingles()
	for c.token.kind != closing {
		if mayBePlain {
			whole.values += c.plainMembers()
		}
		if mayHoldTiles {
			end, count := skipNumbers(c.Text, c.token.End)
			c.token.End, whole.values = end, whole.values+count
		}
		if err := c.advance(); err != nil || c.token.kind == closing {
			return whole, err
		}
		item, err := c.item(of)
		if err != nil {
			return whole, err
		}
		whole = extent{whole.values + item.values, max(whole.height, item.height+1)}
		if c.token.kind != ',' && c.token.kind != closing {
			return whole, c.expected(`"," or "` + string(closing) + `"`)
		}
	}
	return whole, nil
}

// item checks an item of a collection, and stops at the token after it.
func (c *jsonChecker) item(of Kind) (item extent, err error) {
	var key token
	if of == Map {
		key = c.token
		if err = c.key(); err != nil {
			return item, err
		}
	}
	if item, err = c.value(key); err != nil || c.accept(',') {
		return item, err
	}
	return item, c.advance()
}

// key checks a key and its colon, and stops at the token after them.
func (c *jsonChecker) key() error {
	if first := c.token; first.kind != stringToken {
		if _, err := c.value(token{}); err != nil {
			return err
		}
		c.token = first
		return c.expected("a key in quotes")
	}
	c.checkEscapes()
	if !c.accept(':') {
		if err := c.advance(); err != nil {
			return err
		}
		if c.token.kind != ':' {
			return c.expected(`":" after the key`)
		}
	}
	return c.advance()
}
