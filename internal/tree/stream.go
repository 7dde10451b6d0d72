package tree

import (
	"maps"
	"slices"

	"github.com/propbag/propbag/internal/store"
)

// A subtree that is streamed out is marked Removed like any other that has left the current
// state. But it is not discarded if play spawned it, and saves keep what play did in it.

// StreamOut takes a subtree out of the current state, until its mark Removed is cleared.
func (b *Batch) StreamOut(n *Node) {
	b.tree.streamedOut[n] = true
	b.Mark(n, store.Removed, true)
}

// IsStreamedOut reports whether a node is the top of a subtree that is streamed out.
func (t *Tree) IsStreamedOut(n *Node) bool { return t.streamedOut[n] }

// StreamedOut returns the tops of such subtrees, in document order.
func (t *Tree) StreamedOut() []*Node { return t.InOrder(slices.Collect(maps.Keys(t.streamedOut))) }

// ShowStreamedOut is like [Tree.ShowAsSaved], but hides nothing.
func (t *Tree) ShowStreamedOut() (undo func()) { return t.flip(t.StreamedOut()) }

// Keeps reports whether a node is current, or would be if all were streamed in.
func (t *Tree) Keeps(n *Node) bool {
	if n.Released() {
		return false
	}
	for ; n != nil; n = n.Parent {
		if n.Is(store.Deleted) || n.Is(store.Removed) && !t.streamedOut[n] {
			return false
		}
	}
	return true
}
