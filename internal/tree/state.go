package tree

import (
	"iter"

	"github.com/propbag/propbag/internal/store"
)

// State is one of a tree's states. Its value is the marks that keep a node out of it.
type State store.Mark

// The states.
const (
	Current   = State(store.Removed | store.Deleted)
	Blueprint = State(store.Spawned | store.Deleted)
	// Either has each node that one of the two has.
	Either = State(store.Deleted)
)

// Has reports whether a node is in the state.
func (s State) Has(n *Node) bool { return !n.Released() && !markedFromAbove(n, store.Mark(s)) }

// Skips reports whether a node's own marks keep it out of the state.
func (s State) Skips(n *Node) bool { return n.Is(store.Mark(s)) }

// Children yields those of a node's children that the state doesn't skip.
func (s State) Children(n *Node) iter.Seq[*Node] { return n.Children(store.Mark(s)) }

// Walk yields a node, and in document order those below it that the state doesn't skip.
func (s State) Walk(n *Node) iter.Seq[*Node] { return n.Walk(store.Mark(s)) }

// markedFromAbove reports whether n or one of its ancestors has any of the marks.
func markedFromAbove(n *Node, marks store.Mark) bool {
	for ; n != nil; n = n.Parent {
		if n.Is(marks) {
			return true
		}
	}
	return false
}

// FromPlay reports whether play spawned a node or one of its ancestors.
func FromPlay(n *Node) bool { return markedFromAbove(n, store.Spawned) }

// Home returns the nearest instance above n, or else the root.
func Home(n *Node) *Node {
	for n.Parent != nil {
		n = n.Parent
		if n.Is(store.Instance) {
			break
		}
	}
	return n
}

// All yields the current nodes in document order. The loop may spawn and remove
// objects; it meets those that are spawned ahead of it.
func (t *Tree) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		t.walkers.Add(1)
		defer t.walkers.Add(-1)
		for n := t.root; n != nil; {
			if !Current.Skips(n) {
				revision := t.revision
				if !yield(n) {
					return
				}
				if t.revision != revision {
					n = topmostRemoved(n)
				}
			}
			if n.First != nil && !Current.Skips(n) {
				n = n.First
			} else {
				n = n.After(t.root)
			}
		}
	}
}

// topmostRemoved returns the highest ancestor of n that has left the current state, or else n.
func topmostRemoved(n *Node) *Node {
	for above := n; above != nil; above = above.Parent {
		if Current.Skips(above) {
			n = above
		}
	}
	return n
}

// Children yields a node's current children. The loop may spawn and remove objects,
// and move the child that it is given to another parent.
func (t *Tree) Children(parent *Node) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		t.walkers.Add(1)
		defer t.walkers.Add(-1)
		for n := parent.First; n != nil; {
			next := n.Next
			if !Current.Skips(n) && !yield(n) {
				return
			}
			if n.Parent == parent { // it was not moved away
				next = n.Next
			}
			n = next
		}
	}
}
