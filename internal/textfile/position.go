package textfile

import (
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/propbag/propbag/diag"
)

// stride is the distance between checkpoints. They keep a look-up short even
// in a file that is one long line.
const stride = 512

type lineIndex struct {
	once   sync.Once
	points []point
}

type point struct{ line, column int32 }

// advance moves p over text[from:to]. LF, CRLF and a lone CR each end a line.
func (p point) advance(text string, from, to int) point {
	for i := from; i < to; i++ {
		switch c := text[i]; {
		case c == '\n', c == '\r' && (i+1 == len(text) || text[i+1] != '\n'):
			p = point{p.line + 1, 1}
		case utf8.RuneStart(c):
			p.column++
		}
	}
	return p
}

func (f *File) checkpoints() []point {
	f.lines.once.Do(func() {
		p := point{1, 1}
		for at := 0; at <= len(f.Text); at += stride {
			f.lines.points = append(f.lines.points, p)
			p = p.advance(f.Text, at, min(at+stride, len(f.Text)))
		}
	})
	return f.lines.points
}

// Position returns the place of a byte offset into Text.
func (f *File) Position(offset int) diag.Position {
	offset = min(max(offset, 0), len(f.Text))
	p := f.checkpoints()[offset/stride].advance(f.Text, offset/stride*stride, offset)
	return diag.Position{File: f.Name, Line: int(p.line), Column: int(p.column)}
}

// Line returns a line's text without its line end, or "" if there is none.
func (f *File) Line(number int) string {
	if number < 1 {
		return ""
	}
	start := sort.Search(len(f.Text), func(i int) bool { return f.Position(i).Line >= number })
	line := f.Text[start:]
	if end := strings.IndexAny(line, "\r\n"); end >= 0 {
		return line[:end]
	}
	return line
}

// Offset is the reverse of [File.Position]. For a place beyond the text it returns the end.
func (f *File) Offset(pos diag.Position) int {
	at := sort.Search(len(f.Text), func(i int) bool {
		here := f.Position(i)
		return here.Line > pos.Line || here.Line == pos.Line && here.Column >= pos.Column
	})
	// The later bytes of a character have the column of the next one.
	for at < len(f.Text) && !utf8.RuneStart(f.Text[at]) {
		at++
	}
	return at
}
