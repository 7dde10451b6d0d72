// Package wire encodes and decodes the pieces of a binary update: numbers, texts, property values
// in their binary form, and rows of such values. docs/updates.md describes the format.
package wire

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/propbag/propbag/internal/xmlsrc"
)

// LongestName is the most bytes of a name that is written once and used many times. A longer
// one would let a short update stand for much work.
const LongestName = 64

// Writer appends to a slice of bytes. The zero value is empty.
type Writer struct {
	Bytes []byte
	names map[string]int
}

// Byte writes one byte.
func (w *Writer) Byte(b byte) { w.Bytes = append(w.Bytes, b) }

// Number writes seven bits a byte, the lowest first.
func (w *Writer) Number(n uint64) { w.Bytes = binary.AppendUvarint(w.Bytes, n) }

// Count is [Writer.Number] for an int that is not negative.
func (w *Writer) Count(n int) { w.Number(uint64(n)) }

// Digest writes eight bytes.
func (w *Writer) Digest(n uint64) { w.Bytes = binary.LittleEndian.AppendUint64(w.Bytes, n) }

// Text writes a length and that many bytes.
func (w *Writer) Text(text string) {
	w.Count(len(text))
	w.Bytes = append(w.Bytes, text...)
}

// Name writes zero and a text, or the number of an earlier name that is the same.
func (w *Writer) Name(name string) {
	w.Count(w.names[name])
	if w.names[name] != 0 {
		return
	}
	w.Text(name)
	if w.names == nil {
		w.names = map[string]int{}
	}
	if len(name) <= LongestName {
		w.names[name] = len(w.names) + 1
	}
}

// Reader reads what a [Writer] has written. After the first fault it yields only zeros, so that
// the caller need ask for the error just once.
type Reader struct {
	rest  []byte
	size  int
	names []string
	err   error
}

// NewReader returns a reader that starts at an offset. Nothing that it returns refers to data.
func NewReader(data []byte, offset int) *Reader {
	return &Reader{rest: data[offset:], size: len(data)}
}

// Err returns the first fault, with its offset.
func (r *Reader) Err() error { return r.err }

// More reports whether bytes are left, and there has been no fault.
func (r *Reader) More() bool { return len(r.rest) > 0 }

// Failf notes a fault.
func (r *Reader) Failf(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("at byte %d, %s", r.size-len(r.rest), fmt.Sprintf(format, args...))
	}
	r.rest = nil
}

// fixed returns the next bytes, of which there are at most eight, as a number.
func (r *Reader) fixed(size int) uint64 {
	if len(r.rest) < size {
		r.Failf("it ends too soon")
		return 0
	}
	var padded [8]byte
	copy(padded[:], r.rest[:size])
	r.rest = r.rest[size:]
	return binary.LittleEndian.Uint64(padded[:])
}

// Byte reads one byte.
func (r *Reader) Byte() byte { return byte(r.fixed(1)) }

// Digest reads eight bytes.
func (r *Reader) Digest() uint64 { return r.fixed(8) }

// Number reads what [Writer.Number] has written.
func (r *Reader) Number() uint64 {
	n, size := binary.Uvarint(r.rest)
	if size <= 0 {
		r.Failf("a number is cut short or too long")
		return 0
	}
	r.rest = r.rest[size:]
	return n
}

// Count reads a number that fits an int on any system.
func (r *Reader) Count() int { return r.atMost(math.MaxInt32) }

// Length reads the length of a list. Each item takes a byte at least, so the result is never
// more than the bytes that are left.
func (r *Reader) Length() int { return r.atMost(max(len(r.rest)-1, 0)) }

func (r *Reader) atMost(limit int) int {
	n := r.Number()
	if n > uint64(limit) {
		r.Failf("%d is too large a count", n)
		return 0
	}
	return int(n)
}

// Text reads a text. It refuses one that a level's file could not hold.
func (r *Reader) Text() string {
	size := r.Length()
	if size > len(r.rest) {
		r.Failf("it ends too soon")
		return ""
	}
	text := string(r.rest[:size])
	if err := xmlsrc.Storable(text); err != nil {
		r.Failf("%v", err)
		return ""
	}
	r.rest = r.rest[size:]
	return text
}

// Name reads what [Writer.Name] has written.
func (r *Reader) Name() string {
	if earlier := r.atMost(len(r.names)); earlier > 0 {
		return r.names[earlier-1]
	}
	name := r.Text()
	if len(name) <= LongestName {
		r.names = append(r.names, name)
	}
	return name
}
