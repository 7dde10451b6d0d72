package level

import (
	"bufio"
	"cmp"
	"io"
	"slices"
	"sort"
	"strings"

	"github.com/propbag/propbag/internal/xmlsrc"
)

// rendering is a file's new text, as pieces of the old text and of new.
type rendering []piece

type piece struct {
	text string
	from int // the offset in the old text, or -1
}

// splice is a patch that may bring an element from elsewhere in the file.
type splice struct {
	xmlsrc.Patch
	moved *movedElement
}

type movedElement struct {
	start, end int
	// from and to are the line end and indentation before it, there and here.
	from, to string
}

// spliced applies splices. Those at one place keep their order, and those inside
// a replaced span count only where that span is moved to.
func spliced(src string, splices []splice) rendering {
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Or(a.From-b.From, a.To-b.To) })
	return make(rendering, 0, 2*len(splices)+1).span(src, 0, len(src), splices)
}

func (r rendering) span(src string, start, end int, all []splice) rendering {
	at := start
	for _, s := range all[sort.Search(len(all), func(i int) bool { return all[i].From > start }):] {
		if s.From >= end {
			break
		} else if s.From < at {
			continue
		}
		if s.From > at {
			r = append(r, piece{src[at:s.From], at})
		}
		if m := s.moved; m == nil {
			r = append(r, piece{s.Text, -1})
		} else if m.from == m.to {
			r = r.span(src, m.start, m.end, all)
		} else {
			r = append(r, piece{xmlsrc.Reindent(rendering(nil).span(src, m.start, m.end, all).String(), m.from, m.to), -1})
		}
		at = s.To
	}
	return append(r, piece{src[at:end], at})
}

func (r rendering) String() string {
	if len(r) == 1 {
		return r[0].text
	}
	size := 0
	for _, p := range r {
		size += len(p.text)
	}
	var b strings.Builder
	b.Grow(size)
	for _, p := range r {
		b.WriteString(p.text)
	}
	return b.String()
}

func (r rendering) is(text string) bool {
	for _, p := range r {
		var ok bool
		if text, ok = strings.CutPrefix(text, p.text); !ok {
			return false
		}
	}
	return text == ""
}

// WriteTo streams the pieces, so that a large level is not copied whole first.
func (r rendering) WriteTo(w io.Writer) (int64, error) {
	counted := &countingWriter{w: w}
	buffered := bufio.NewWriterSize(counted, 32<<10)
	for _, p := range r {
		_, _ = buffered.WriteString(p.text) // Flush returns the first error
	}
	err := buffered.Flush()
	return counted.n, err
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

// origins returns a function from offsets in the new text to those in the old.
func (r rendering) origins() func(offset int) (int, bool) {
	ends, size := make([]int, len(r)), 0
	for i, p := range r {
		size += len(p.text)
		ends[i] = size
	}
	return func(offset int) (int, bool) {
		i := sort.SearchInts(ends, offset+1)
		return r[i].from + offset - (ends[i] - len(r[i].text)), r[i].from >= 0
	}
}
