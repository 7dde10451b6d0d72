package store

import (
	"reflect"
	"slices"
)

// Arena allocates a load's nodes, records and overrides in a few large blocks.
// The zero value is ready for use.
type Arena struct {
	nodes   block[Node]
	records block[Record]
	words   block[uint32]
	links   block[link]
}

type block[T any] struct {
	free []T
	size int
	// taken counts the items that were handed out, and spare has blocks that wait.
	taken int
	spare [][]T
}

// largest returns how many items a block has at most. Small items get longer blocks.
func (*block[T]) largest() int {
	const items, bytes = 2048, 32 << 10
	return max(items, bytes/int(reflect.TypeFor[T]().Size()))
}

func (b *block[T]) take(n int) []T {
	if len(b.free) < n {
		b.free = b.fresh(n)
	}
	b.taken += n
	taken := b.free[:n]
	b.free = b.free[n:]
	return taken
}

func (b *block[T]) fresh(n int) []T {
	if len(b.spare) > 0 && n <= b.largest() {
		first := b.spare[0]
		b.spare = b.spare[1:]
		return first
	}
	b.size = min(max(2*b.size, 16), b.largest())
	return make([]T, max(b.size, n))
}

func (b *block[T]) reserve(times int) {
	for range b.taken * times / b.largest() {
		b.spare = append(b.spare, make([]T, b.largest()))
	}
}

func (b *block[T]) bytesTaken() int { return b.taken * int(reflect.TypeFor[T]().Size()) }

// Reserve allocates so many times as much as has been taken, up to a number of bytes. A
// garbage collection that the load sets off then comes now, while there is little to mark.
func (a *Arena) Reserve(times, mostBytes int) {
	taken := a.nodes.bytesTaken() + a.records.bytesTaken() + a.words.bytesTaken() + a.links.bytesTaken()
	times = min(times, mostBytes/max(taken, 1))
	a.nodes.reserve(times)
	a.records.reserve(times)
	a.words.reserve(times)
	a.links.reserve(times)
}

// Node returns a node for a record, or for a new one if that is nil.
func (a *Arena) Node(r *Record) *Node {
	if r == nil {
		r = &a.records.take(1)[0]
	}
	n := &a.nodes.take(1)[0]
	n.Rec = r
	r.setNode(n, &a.links)
	return n
}

// Span is an override as it stands in a table's source: the slot, and in the
// low half the offset of its text.
type Span uint64

// NewSpan returns a span.
func NewSpan(slot Slot, offset int) Span { return Span(slot)<<32 | Span(uint32(offset)) }

// Pack gives a record its shape and overrides. It sorts spans, and does nothing
// but return false if two have one slot, or if one is a part, for which
// [Record.Put] must add slots.
func (a *Arena) Pack(r *Record, shape *Shape, spans []Span) bool {
	if len(spans) > 12 {
		slices.Sort(spans)
	}
	for i := 1; i < len(spans); i++ {
		s, j := spans[i], i
		for ; j > 0 && spans[j-1] > s; j-- {
			spans[j] = spans[j-1]
		}
		spans[j] = s
		if j > 0 && spans[j-1]>>32 == s>>32 || j < i && spans[j+1]>>32 == s>>32 {
			return false
		}
	}
	if t := shape.Table; len(t.collections) > 0 && slices.ContainsFunc(spans, func(s Span) bool { return t.IsPart(Slot(s >> 32)) }) {
		return false
	}
	r.Reshape(shape)
	if len(spans) > 0 {
		for _, s := range spans {
			r.present |= 1 << (s >> 32)
		}
		r.count = uint16(len(spans))
		words := a.words.take(r.wordCount())
		for i, s := range spans {
			words[i] = uint32(s)
		}
		for i, s := range spans[r.lowCount():] {
			words[len(spans)+i] = uint32(s >> 32)
		}
		r.firstWord = &words[0]
	}
	return true
}
