package store

import (
	"iter"
	"slices"
)

// Node is an object's place in a level. One tree holds both the blueprint and
// the current state; marks say which of the two an object belongs to.
type Node struct {
	Rec                 *Record
	Parent, First, Next *Node
	prev                *Node // the first child's is the last child
}

// Mark is a fact about a node.
type Mark uint8

// The marks. Spawned, Removed and Deleted hold for a node's descendants too.
const (
	InFile   Mark = 1 << iota // it has an element in the level's file, at Start
	Inner                     // a prefab brought it
	Instance                  // it brings in a prefab
	Spawned                   // it is not in the blueprint
	Removed                   // it is not in the current state
	Deleted                   // it is in neither, but undo or a save needs it
	Undone                    // an edit added it and was taken back, so its place means nothing
	Refiled                   // its name is not the one that it was loaded with
)

// NewNode returns a node for a record.
func NewNode(r *Record) *Node {
	n := new(Node)
	n.Hold(r)
	return n
}

// Hold makes r the node's record, with the marks of the one before.
func (n *Node) Hold(r *Record) {
	if n.Rec != nil {
		r.marks, r.start = n.Rec.marks, n.Rec.start
	}
	n.Rec, r.node = r, n
}

// Release makes the node's record an object of no level.
func (n *Node) Release() { n.Rec.node = nil }

// Released reports whether the node no longer stands for an object.
func (n *Node) Released() bool { return n.Rec.node != n }

// Is reports whether the node has any of the marks.
func (n *Node) Is(m Mark) bool { return n.Rec.marks&m != 0 }

// Mark sets or clears marks.
func (n *Node) Mark(m Mark, on bool) {
	if n.Rec.marks &^= m; on {
		n.Rec.marks |= m
	}
}

// Start returns the offset of the node's element.
func (n *Node) Start() int { return int(n.Rec.start) }

// Place records the offset of the node's element.
func (n *Node) Place(start int) { n.Rec.start, n.Rec.marks = uint32(start), n.Rec.marks|InFile }

// Class returns the name of the node's class.
func (n *Node) Class() string { return n.Rec.shape.Table.Class.Name() }

// Last returns the last child, or nil.
func (n *Node) Last() *Node {
	if n.First == nil {
		return nil
	}
	return n.First.prev
}

// Previous returns the sibling before n, or nil.
func (n *Node) Previous() *Node {
	if n.Parent == nil || n.Parent.First == n {
		return nil
	}
	return n.prev
}

// Insert adds a child before another, or last if that is nil.
func (n *Node) Insert(child, before *Node) {
	child.Parent, child.Next = n, before
	switch {
	case n.First == nil:
		n.First, child.prev = child, child
	case before == nil:
		child.prev, n.First.prev.Next = n.First.prev, child
		n.First.prev = child
	case before == n.First:
		n.First, child.prev, before.prev = child, before.prev, child
	default:
		child.prev, before.prev.Next = before.prev, child
		before.prev = child
	}
}

// Unlink takes the node out of its parent.
func (n *Node) Unlink() {
	p := n.Parent
	if n.Next != nil {
		n.Next.prev = n.prev
	} else {
		p.First.prev = n.prev
	}
	if p.First == n {
		p.First = n.Next
	} else {
		n.prev.Next = n.Next
	}
	n.Parent, n.Next, n.prev = nil, nil, nil
}

// Children yields the children that have none of the marks in skip. The tree
// must not change meanwhile.
func (n *Node) Children(skip Mark) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for c := n.First; c != nil; c = c.Next {
			if !c.Is(skip) && !yield(c) {
				return
			}
		}
	}
}

// Walk yields n and its descendants in document order, less those with a mark
// in skip and all below them. The tree must not change meanwhile.
func (n *Node) Walk(skip Mark) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for at := n; at != nil; {
			if at == n || !at.Is(skip) {
				if !yield(at) {
					return
				}
				if at.First != nil {
					at = at.First
					continue
				}
			}
			at = at.After(n)
		}
	}
}

// After returns the node that follows n's subtree within top's, or nil.
func (n *Node) After(top *Node) *Node {
	for ; n != nil && n != top; n = n.Parent {
		if n.Next != nil {
			return n.Next
		}
	}
	return nil
}

// Depth returns the number of ancestors.
func (n *Node) Depth() int {
	depth := 0
	for ; n.Parent != nil; n = n.Parent {
		depth++
	}
	return depth
}

// Under reports whether top is n or an ancestor of it.
func (n *Node) Under(top *Node) bool {
	for n != nil && n != top {
		n = n.Parent
	}
	return n != nil
}

// Arena allocates a load's nodes, records and entries in a few large blocks.
// The zero value is ready for use.
type Arena struct {
	nodes   block[Node]
	records block[Record]
	entries block[entry]
}

type block[T any] struct {
	free []T
	size int
}

func (b *block[T]) take(n int) []T {
	if len(b.free) < n {
		b.size = min(max(2*b.size, 16), 4096)
		b.free = make([]T, max(b.size, n))
	}
	taken := b.free[:n]
	b.free = b.free[n:]
	return taken
}

// Node returns a node for a record, or for a new one if that is nil.
func (a *Arena) Node(r *Record) *Node {
	if r == nil {
		r = &a.records.take(1)[0]
	}
	n := &a.nodes.take(1)[0]
	n.Rec, r.node = r, n
	return n
}

// Span is an override as it stands in a table's source: the slot, and in the
// low half the offset of its text.
type Span uint64

// NewSpan returns a span.
func NewSpan(slot Slot, offset int) Span { return Span(slot)<<32 | Span(uint32(offset)) }

// Pack gives a record its shape and overrides. It sorts spans, and does nothing
// but return false if two have one slot.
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
	r.Reshape(shape)
	if len(spans) > 0 {
		entries := a.entries.take(len(spans))
		for i, s := range spans {
			entries[i].slot, entries[i].offset = Slot(s>>32), uint32(s)
		}
		r.first, r.count, r.flags = &entries[0], uint16(len(spans)), r.flags&^(shared|roomy)
	}
	return true
}
