package textfile

import (
	"encoding/binary"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/propbag/propbag/diag"
)

// stride is the distance between checkpoints. They keep a look-up short even
// in a file that is one long line.
const stride = 256

type lineIndex struct {
	once   sync.Once
	points []checkpoint
}

type point struct{ line, column int32 }

// checkpoint is the start of a stride.
type checkpoint struct {
	point
	// plain is true if each byte of the stride is a character, and only LF ends lines.
	plain bool
}

// advance moves c over text[from:to], in its stride. LF, CRLF and a lone CR each end a line.
func (c checkpoint) advance(text string, from, to int) point {
	p := c.point
	if c.plain {
		passed := text[from:to]
		if ends := strings.Count(passed, "\n"); ends > 0 {
			return point{p.line + int32(ends), int32(len(passed) - strings.LastIndexByte(passed, '\n'))}
		}
		return point{p.line, p.column + int32(len(passed))}
	}
	for i := from; i < to; i++ {
		switch c := text[i]; {
		case c == '\n', isLoneCR(text, i):
			p = point{p.line + 1, 1}
		case utf8.RuneStart(c):
			p.column++
		}
	}
	return p
}

func isLoneCR(text string, i int) bool {
	return text[i] == '\r' && (i+1 == len(text) || text[i+1] != '\n')
}

// isPlain reports whether text[from:to] is ASCII without a lone CR.
func isPlain(text string, from, to int) bool {
	const highBits = 0x8080808080808080
	var all uint64
	rest := text[from:to]
	for ; len(rest) >= 8; rest = rest[8:] {
		all |= binary.LittleEndian.Uint64([]byte(rest[:8]))
	}
	for i := range len(rest) {
		all |= uint64(rest[i])
	}
	for all&highBits == 0 {
		cr := strings.IndexByte(text[from:to], '\r')
		if cr < 0 {
			return true
		}
		if isLoneCR(text, from+cr) {
			break
		}
		from += cr + 1
	}
	return false
}

func (f *File) checkpoints() []checkpoint {
	f.lines.once.Do(func() {
		f.lines.points = make([]checkpoint, len(f.Text)/stride+1)
		p := point{1, 1}
		for i := range f.lines.points {
			from, to := i*stride, min((i+1)*stride, len(f.Text))
			f.lines.points[i] = checkpoint{p, isPlain(f.Text, from, to)}
			p = f.lines.points[i].advance(f.Text, from, to)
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
