package csvgrid

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/conflict"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// table splits a file into cells. It stands in for encoding/csv, which skips empty
// rows, takes no lone CR for a line end, and doesn't say where a cell ends.
type table struct {
	src       *level.Source
	separator string
	// start is the offset of the first row.
	start int
	err   error
}

// cell is a cell with its bytes. Text has no quotes and no space around it.
type cell struct {
	col, row   int
	start, end int
	text       string
}

var sepLine = regexp.MustCompile(`^"?(?i:sep)=([^\r\n"])"?[,;\t]*(?:\r\n|\r|\n|$)`)

// separators are in the order of preference. A comma is likelier part of a number
// than a semicolon is, and a tab likelier lines columns up.
const separators = ";,\t"

func newTable(src *level.Source) *table {
	if m := sepLine.FindStringSubmatch(src.Text); m != nil {
		return &table{src: src, separator: m[1], start: len(m[0])}
	}
	// The separator is the one that most rows have.
	var rows, lastRow [len(separators)]int
	row, quoted := 1, false
	for _, c := range []byte(src.Text) {
		quoted = quoted != (c == '"')
		if i := strings.IndexByte(separators, c); i >= 0 && !quoted && lastRow[i] < row {
			rows[i], lastRow[i] = rows[i]+1, row
		} else if !quoted && (c == '\r' || c == '\n') {
			row++
		}
	}
	if most := slices.Max(rows[:]); most > 0 {
		i := slices.Index(rows[:], most)
		return &table{src: src, separator: separators[i : i+1]}
	}
	return &table{src: src, separator: ","}
}

// unmerged returns an error if the file has a merge conflict outside its quoted cells.
func (t *table) unmerged() error {
	c, found := conflict.First(t.src.Text, func(yield func(conflict.Span) bool) {
		for c := range t.cells() {
			if !yield(conflict.Span{Start: c.start, End: c.end}) { // only one in quotes spans lines
				return
			}
		}
	})
	if found {
		return report.Errorf(t.src.Position(c.Start), diag.Syntax, "%s", conflict.Message)
	}
	return nil
}

// cells yields every cell, the empty ones too. An empty row has one. It stops at
// a fault, which is then in err.
func (t *table) cells() iter.Seq[cell] {
	return func(yield func(cell) bool) {
		text := t.src.Text
		for c := (cell{start: t.start}); c.start < len(text) || c.col > 0; {
			if t.err = t.scan(&c); t.err != nil || !yield(c) {
				return
			}
			switch rest := text[c.end:]; {
			case strings.HasPrefix(rest, t.separator):
				c = cell{col: c.col + 1, row: c.row, start: c.end + len(t.separator)}
			case strings.HasPrefix(rest, "\r\n"):
				c = cell{row: c.row + 1, start: c.end + 2}
			default:
				c = cell{row: c.row + 1, start: c.end + 1}
			}
		}
	}
}

func (t *table) scan(c *cell) error {
	text, ends := t.src.Text, t.separator+"\r\n"
	endFrom := func(at int) int {
		if i := strings.IndexAny(text[at:], ends); i >= 0 {
			return at + i
		}
		return len(text)
	}
	c.end = endFrom(c.start)
	if c.text = strings.TrimSpace(text[c.start:c.end]); !strings.HasPrefix(c.text, `"`) {
		return nil
	}
	open := c.start + strings.IndexByte(text[c.start:], '"')
	at := open
	for strings.HasPrefix(text[at:], `"`) {
		i := strings.IndexByte(text[at+1:], '"')
		if i < 0 {
			return report.Errorf(t.src.Position(open), diag.Syntax, "this quote is never closed")
		}
		at += i + 2
	}
	if c.end = endFrom(at); strings.TrimSpace(text[at:c.end]) != "" {
		return report.Errorf(t.src.Position(at), diag.Syntax, "expected %q after the closing quote; a quote inside a cell is written twice", t.separator)
	}
	c.text = strings.TrimSpace(strings.ReplaceAll(text[open+1:at-1], `""`, `"`))
	return nil
}

// position returns where a cell's text starts.
func (t *table) position(c cell) diag.Position {
	return t.src.Position(c.end - len(strings.TrimLeft(t.src.Text[c.start:c.end], " \t")))
}

// quote spells a text as a cell.
func (t *table) quote(text string, always bool) string {
	if always || strings.ContainsAny(text, t.separator+",;\t\"\r\n") {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}
