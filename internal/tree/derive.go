package tree

import "github.com/propbag/propbag/internal/store"

// Deriver works out the layers that a prefab's objects have from the values of the instances
// above them.
type Deriver interface {
	// Base returns the layers that an object should have, where record gives each node's values.
	Base(n *Node, record func(*Node) *store.Record) *store.Layer
}

// DeriveWith makes the tree keep the objects in instances up to date. Until then that costs nothing.
func (t *Tree) DeriveWith(d Deriver) { t.deriver = d }

// Derive follows a change to a node's current values, and tells only the observer.
func (t *Tree) Derive(n *Node) {
	if n.Is(store.Instance) {
		t.derive(n, Current, nil)
	}
}

// Derive is like [Tree.Derive], but notes the changes and writes the bound fields. It reports
// whether there were any.
func (b *Batch) Derive(n *Node) bool { return n.Is(store.Instance) && b.tree.derive(n, Current, b) }

// derive goes in document order, since one instance may pass a value on to another inside it.
// The batch may be nil.
func (t *Tree) derive(top *Node, s State, b *Batch) (changed bool) {
	if t.deriver == nil {
		return false
	}
	record := func(n *Node) *store.Record { return t.Record(n, s) }
	for n := range top.Walk(0) {
		if !n.Is(store.Inner) || s == Blueprint && FromPlay(n) {
			continue
		}
		base := t.deriver.Base(n, record)
		if base == record(n).Shape().Base {
			continue
		}
		if b != nil {
			b.Touch(n)
		}
		t.Storing(n)
		was := n.Rec.Shape()
		record(n).Rebase(base)
		if b != nil {
			n.Rec.Push(n.Rec.Reshaped(was))
		}
		t.tell(Event{Kind: Rebased, Node: n})
		changed = true
	}
	return changed
}
