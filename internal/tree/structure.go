package tree

import (
	"iter"
	"maps"

	"github.com/propbag/propbag/internal/store"
)

// Link puts a new subtree before a child of parent, or with nil last.
func (t *Tree) Link(n, parent, before *Node) {
	t.insert(n, parent, before)
	for below := range n.Walk(0) {
		t.count++
		t.names.refile(below)
		t.tell(Event{Kind: Linked, Node: below})
	}
}

// Spawn adds a new subtree to the current state alone, as the last child of parent.
func (t *Tree) Spawn(n, parent *Node) {
	t.Link(n, parent, nil)
	t.Mark(n, store.Spawned, true)
}

// Relink gives a linked subtree another place.
func (t *Tree) Relink(n *Node, to Spot) {
	t.unlink(n)
	t.insert(n, to.Parent, to.Next())
	t.tell(Event{Kind: Restructured})
}

func (t *Tree) insert(n, parent, before *Node) {
	parent.Insert(n, before)
	t.ranks.linked(n)
	t.rearranged[parent] = true
	t.revision++
}

func (t *Tree) unlink(n *Node) {
	t.ranks.unlinking(n)
	t.rearranged[n.Parent] = true
	n.Unlink()
}

// Mark sets or clears one of Spawned, Removed and Deleted, and so takes a subtree
// out of a state or puts it back.
func (t *Tree) Mark(n *Node, m store.Mark, on bool) {
	n.Mark(m, on)
	t.ranks.marked(n)
	t.rearranged[n.Parent] = true
	t.revision++
	if m == store.Deleted {
		t.tell(Event{Kind: Restructured})
		return
	}
	marked, kind := t.spawned, Spawned
	if m == store.Removed {
		marked, kind = t.removed, RemovedOrReturned
	}
	delete(marked, n)
	if on {
		marked[n] = t.revision
	} else {
		delete(t.streamedOut, n)
	}
	if on && n.Is(store.Spawned) && n.Is(store.Removed) && !t.streamedOut[n] {
		t.Discard(n)
	}
	t.tell(Event{Kind: kind, Node: n})
}

// Rearranged yields, in no order, the nodes whose children in some state may differ
// from what their file says.
func (t *Tree) Rearranged() iter.Seq[*Node] { return maps.Keys(t.rearranged) }

// Moved reports whether an edit has taken a node from its place in the file.
func (t *Tree) Moved(n *Node) bool { return t.moved[n] }

// Discard says that a subtree can never return, so that [Tree.Sweep] may free it.
func (t *Tree) Discard(n *Node) { t.trash = append(t.trash, n) }

// Sweep lets go of what was discarded, unless an iterator might be on it.
func (t *Tree) Sweep() {
	if len(t.trash) == 0 || t.walkers.Load() > 0 {
		return
	}
	for _, top := range t.trash {
		if top.Released() {
			continue
		}
		t.unlink(top)
		for n := range top.Walk(0) {
			t.Release(n)
		}
	}
	clear(t.trash)
	t.trash = t.trash[:0]
}

// Release makes a node's object one of no level. Only a reload, which is done with
// the whole tree, may release a node that is still linked.
func (t *Tree) Release(n *Node) {
	t.count--
	t.names.unfile(n)
	for _, forget := range t.tracked {
		forget(n)
	}
	t.tell(Event{Kind: Released, Node: n})
	n.Release()
}

// Spot is a place in the tree. It goes by the blueprint's sibling before it, since
// spawned ones don't last.
type Spot struct{ Parent, after *Node }

// SpotBefore returns the place before a child, or with nil at the end, as if the
// node moving were not there.
func SpotBefore(parent, child, moving *Node) Spot {
	after := parent.Last()
	if child != nil {
		after = child.Previous()
	}
	for after != nil && (after == moving || after.Is(store.Spawned|store.Undone)) {
		after = after.Previous()
	}
	return Spot{parent, after}
}

// Next returns the node that follows the spot, or nil. That is none of a prefab's objects,
// which come first. If a reload has taken away what the spot goes by, the spot is the end.
func (s Spot) Next() *Node {
	next := s.Parent.First
	if s.after != nil {
		if s.after.Parent != s.Parent {
			return nil
		}
		next = s.after.Next
	}
	for next != nil && next.Is(store.Inner) {
		next = next.Next
	}
	return next
}

// Among returns the spot in another tree, and false if its parent has no partner there. It
// goes by the nearest earlier sibling that has one under the same parent as before.
func (s Spot) Among(partners map[*Node]*Node) (Spot, bool) {
	after := s.after
	for after != nil && (partners[after] == nil || partners[after].Parent != partners[after.Parent]) {
		after = after.Previous()
	}
	return Spot{partners[s.Parent], partners[after]}, partners[s.Parent] != nil
}
