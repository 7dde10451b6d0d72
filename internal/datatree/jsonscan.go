package datatree

import (
	"math"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/conflict"
)

// JSON is a sound text with an index of its values, which are read where they stand.
// It never changes, and is safe for concurrent use.
type JSON struct {
	Text string
	// Comments are in order, and include their markers. Those in a deferred list are left out.
	Comments []Span
	Size     Size
	root     Span
	entries  entries
}

// Size tells a reader about how much room to make.
type Size struct {
	// Objects and Properties are as the [Limits] count them.
	Objects, Properties int
	// Bytes is the length of the single values and flat lists in maps, with their keys.
	Bytes int
}

// ScanJSON reads JSON as people type it: with comments, trailing commas, single
// quotes and numbers such as .5. Its error is an [*Error].
//
// A file that it refuses costs no more memory than about the file's own size, but see [Limits.Dense].
func ScanJSON(text string, limits Limits) (*JSON, error) {
	if c, found := conflict.First(text, jsonComments(text)); found {
		return nil, Unmerged(c)
	}
	if uint64(len(text)) > math.MaxUint32 {
		return nil, &Error{0, diag.Limit, "a JSON file can't be larger than 4 GB"}
	}
	const allowance = 1 << 20
	room := len(text)
	if limits.Dense {
		room = 4 * min(room, math.MaxInt/8)
	}
	c := newChecker(text, limits, room+allowance)
	err := c.file()
	if err == nil && c.room < 0 { // a dense file, which has now proved worth its index
		c = newChecker(text, limits, math.MaxInt)
		err = c.file()
	}
	if err != nil {
		return nil, err
	}
	c.Size.Objects, c.Size.Properties = c.tally.Totals()
	return c.JSON, nil
}

// Root returns the file's one value.
func (j *JSON) Root() Value {
	if j.entries.count == 0 {
		return Value{Span: j.root, in: j, index: noEntry}
	}
	return j.value(0)
}

// entry is a map, a list or a value of a map. Single values in lists have none, so that
// a long list of numbers costs nothing.
type entry struct {
	// key and keyEnd are those of the key with its quotes, or zero.
	key, keyEnd uint32
	start, end  uint32
	// after is the index of the first entry that is not inside this one.
	after uint32
	marks marks
}

const (
	noEntry = -1
	// These are the bytes that an entry and a comment take.
	entrySize, commentSize = 24, 16
)

type marks uint8

const (
	plainKey marks = 1 << iota // see [token]
	plainValue
	foldedList
	deferredList
)

// entries are in the order of the file. They lie in chunks, so that none is ever copied.
type entries struct {
	chunks [][]entry
	count  int
}

const chunkSize = 1 << 12

func (l *entries) at(index int) *entry {
	return &l.chunks[uint(index)/chunkSize][uint(index)%chunkSize]
}

// add returns a further entry, which is valid until the next call.
func (l *entries) add() *entry {
	last := uint(l.count) / chunkSize
	switch {
	case l.count == 0:
		l.chunks = append(l.chunks, make([]entry, 0, 16)) // the first grows, since most files are small
	case l.count%chunkSize == 0:
		l.chunks = append(l.chunks, make([]entry, 0, chunkSize))
	}
	l.chunks[last] = append(l.chunks[last], entry{})
	l.count++
	return &l.chunks[last][len(l.chunks[last])-1]
}
