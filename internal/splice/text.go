// Package splice builds a file's new text from pieces of its old text and inserted text. It also
// translates offsets between the old text and the new.
package splice

import (
	"bufio"
	"io"
	"slices"
	"sort"
	"strings"
)

// Text is a file's new text. It shares the bytes that it keeps with the old one.
type Text struct{ pieces []piece }

type piece struct {
	text string
	// old is the piece's offset in the old text, or isNew.
	old int
}

const isNew = -1

// Whole returns a text that is unchanged.
func Whole(text string) Text { return Text{[]piece{{text, 0}}} }

// Builder builds a [Text] from start to end.
type Builder struct {
	// Old is the text that [Builder.Keep] takes from.
	Old    string
	pieces []piece
	added  []byte
}

// Keep appends a range of the old text.
func (b *Builder) Keep(from, to int) {
	if from == to {
		return
	}
	b.flush()
	if n := len(b.pieces); n > 0 {
		if last := &b.pieces[n-1]; last.old != isNew && last.old+len(last.text) == from {
			last.text = b.Old[last.old:to]
			return
		}
	}
	b.pieces = append(b.pieces, piece{b.Old[from:to], from})
}

// Add appends new text.
func (b *Builder) Add(text string) { b.added = append(b.added, text...) }

func (b *Builder) flush() {
	if len(b.added) > 0 {
		b.pieces = append(b.pieces, piece{string(b.added), isNew})
		b.added = b.added[:0]
	}
}

// Text returns what was built.
func (b *Builder) Text() Text {
	b.flush()
	return Text{b.pieces}
}

// String joins the pieces.
func (t Text) String() string {
	if len(t.pieces) == 1 {
		return t.pieces[0].text
	}
	size := 0
	for _, p := range t.pieces {
		size += len(p.text)
	}
	var b strings.Builder
	b.Grow(size)
	for _, p := range t.pieces {
		b.WriteString(p.text)
	}
	return b.String()
}

// Equal reports whether two texts have the same bytes, without joining either.
func (t Text) Equal(other Text) bool {
	var a, b string
	left, right := t.pieces, other.pieces
	for {
		for a == "" && len(left) > 0 {
			a, left = left[0].text, left[1:]
		}
		for b == "" && len(right) > 0 {
			b, right = right[0].text, right[1:]
		}
		n := min(len(a), len(b))
		if n == 0 || a[:n] != b[:n] {
			return a == "" && b == ""
		}
		a, b = a[n:], b[n:]
	}
}

// WriteTo streams the pieces, so that a large level is not copied whole first.
func (t Text) WriteTo(w io.Writer) (int64, error) {
	if buffer, ok := w.(bufferedWriter); ok {
		return t.writePieces(buffer)
	}
	counted := &countingWriter{w: w}
	buffered := bufio.NewWriterSize(counted, 32<<10)
	_, _ = t.writePieces(buffered) // Flush returns the first error
	err := buffered.Flush()
	return counted.n, err
}

// bufferedWriter is one for which small writes are cheap, such as a bytes.Buffer.
type bufferedWriter interface {
	io.ByteWriter
	io.StringWriter
}

func (t Text) writePieces(w bufferedWriter) (written int64, err error) {
	for _, p := range t.pieces {
		n, err := w.WriteString(p.text)
		written += int64(n)
		if err != nil {
			return written, err
		}
	}
	return written, nil
}

type countingWriter struct {
	w io.Writer
	n int64
}

func (c *countingWriter) Write(p []byte) (int, error) {
	n, err := c.w.Write(p)
	c.n += int64(n)
	return n, err
}

// Offsets leads from offsets in one text to those of the same bytes in another.
type Offsets struct{ runs []run }

type run struct{ from, to, length int }

// Find returns where an offset leads, and false if the other text lacks that byte.
func (o Offsets) Find(offset int) (int, bool) {
	i := sort.Search(len(o.runs), func(i int) bool { return o.runs[i].from > offset }) - 1
	if i < 0 || offset >= o.runs[i].from+o.runs[i].length {
		return 0, false
	}
	return o.runs[i].to + offset - o.runs[i].from, true
}

// NewToOld returns the way from this text to the old one.
func (t Text) NewToOld() Offsets {
	var o Offsets
	at := 0
	for _, p := range t.pieces {
		if p.old != isNew {
			o.runs = append(o.runs, run{at, p.old, len(p.text)})
		}
		at += len(p.text)
	}
	return o
}

// OldToNew returns the way from the old text to this one.
func (t Text) OldToNew() Offsets {
	o := t.NewToOld()
	for i, r := range o.runs {
		o.runs[i] = run{r.to, r.from, r.length}
	}
	slices.SortStableFunc(o.runs, func(a, b run) int { return a.from - b.from })
	return o
}
