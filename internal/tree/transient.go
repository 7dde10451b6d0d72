package tree

import (
	"github.com/propbag/propbag/internal/store"
)

// MakeTransient says that a spawned subtree is never saved.
func (t *Tree) MakeTransient(n *Node) { t.transient[n] = true }

// Transient reports whether [Tree.MakeTransient] was called for a node.
func (t *Tree) Transient(n *Node) bool { return t.transient[n] }

// InTransient reports whether a node or one of its ancestors is transient.
func (t *Tree) InTransient(n *Node) bool {
	for ; n != nil && len(t.transient) > 0; n = n.Parent {
		if t.transient[n] {
			return true
		}
	}
	return false
}

// ShowAsSaved makes the current state what a save has, until undo is called: it has what
// is streamed out, and lacks what is transient. Nobody is told, so none of the game's code
// may run meanwhile. In a tree that has neither it only reads.
func (t *Tree) ShowAsSaved() (undo func()) {
	var flipped []*Node
	for n := range t.streamedOut {
		if !t.transient[n] {
			flipped = append(flipped, n)
		}
	}
	for n := range t.transient {
		if !n.Is(store.Removed) {
			flipped = append(flipped, n)
		}
	}
	return t.flip(flipped)
}

// flip takes nodes into or out of the current state until undo is called, and tells nobody.
func (t *Tree) flip(nodes []*Node) (undo func()) {
	toggle := func() {
		for _, n := range nodes {
			n.Mark(store.Removed, !n.Is(store.Removed))
			t.ranks.marked(n)
			t.revision++
		}
	}
	toggle()
	return toggle
}
