package tree

import (
	"maps"
	"slices"

	"github.com/propbag/propbag/internal/store"
)

// Batch makes the changes of an operation of many steps, and remembers what was
// before, so that hooks and listeners need hear only of the outcome.
type Batch struct {
	tree *Tree
	// before has the values of each node whose overrides may have changed.
	before map[*Node]*store.Record
	// wasCurrent has each node of order, and whether it was current at the start.
	wasCurrent map[*Node]bool
	order      []*Node
	// scattered is true if order may not be document order.
	scattered  bool
	moved      []*Node
	unfinished []*Node
	reshaping
}

// Batch starts an operation.
func (t *Tree) Batch() *Batch {
	return &Batch{tree: t, before: map[*Node]*store.Record{}, wasCurrent: map[*Node]bool{}}
}

// Tree returns the tree that the batch changes.
func (b *Batch) Tree() *Tree { return b.tree }

func (b *Batch) note(n *Node, wasCurrent bool) {
	if _, seen := b.wasCurrent[n]; !seen {
		b.wasCurrent[n] = wasCurrent
		b.order = append(b.order, n)
	}
}

// noteSubtree precedes a change that may take a subtree into or out of the current state.
func (b *Batch) noteSubtree(top *Node, wasCurrent bool) {
	b.scattered = b.scattered || len(b.order) > 0
	for n := range Current.Walk(top) {
		b.note(n, wasCurrent)
	}
}

// Touch precedes a change of a node's values, or a look at them that must see what
// the game has assigned to bound fields.
func (b *Batch) Touch(n *Node) {
	if b.before[n] == nil {
		_ = n.Rec.Sync() // a field that has no text is about to be overwritten, or else is left alone
		b.before[n] = n.Rec.Snapshot()
		b.note(n, Current.Has(n))
	}
}

// Put changes an override in the current state, and writes the bound fields.
func (b *Batch) Put(n *Node, slot store.Slot, o store.Override) {
	b.Touch(n)
	n.Rec.Push(n.Rec.Store(slot, o))
	b.Derive(n)
}

// PutParts is [Batch.Put] for many parts of lists and maps of records. It writes their bound
// fields only once, since that takes time in proportion to their size.
func (b *Batch) PutParts(n *Node, parts []store.Change) {
	if len(parts) == 0 {
		return
	}
	b.Touch(n)
	var changed []string
	for _, c := range parts {
		changed = append(changed, n.Rec.Store(c.Slot, c.Override)...)
	}
	n.Rec.Push(changed)
	b.Derive(n)
}

// Mark is [Tree.Mark] for Removed and Deleted.
func (b *Batch) Mark(n *Node, m store.Mark, on bool) {
	b.noteSubtree(n, Current.Has(n))
	b.tree.Mark(n, m, on)
}

// Spawn is [Tree.Spawn], and writes the bound fields.
func (b *Batch) Spawn(n, parent *Node) {
	b.noteSubtree(n, false)
	b.tree.Spawn(n, parent)
	PushFields(n)
}

// PushFields writes every bound field in a subtree from its property.
func PushFields(top *Node) {
	for n := range top.Walk(0) {
		n.Rec.PushAll()
	}
}

// Move is [Tree.Relink]. Away is false if the move puts the node back where its file has it.
func (b *Batch) Move(n *Node, to Spot, away bool) {
	b.noteSubtree(n, Current.Has(n)) // play may have removed one of the two parents
	b.tree.Relink(n, to)
	b.tree.moved[n] = away
	b.moved = append(b.moved, n)
}

// Rewind returns the current state to the blueprint, and runs none of the game's
// code. Unless compare is set, [Batch.Changed] won't know of the values that it puts back.
func (b *Batch) Rewind(compare bool) {
	t := b.tree
	t.resets++
	for _, n := range t.Spawned() {
		if !n.Is(store.Removed) || t.streamedOut[n] {
			delete(t.streamedOut, n)
			b.Mark(n, store.Removed, true)
		}
	}
	for _, n := range t.Removed() {
		if !FromPlay(n) {
			b.Mark(n, store.Removed, false)
		}
	}
	if compare {
		for _, n := range t.InOrder(slices.Collect(maps.Keys(t.journal))) {
			b.before[n] = n.Rec.Snapshot()
			b.note(n, Current.Has(n))
		}
	}
	for n, saved := range t.journal {
		n.Rec.Adopt(saved)
		if n.Is(store.Refiled) {
			t.names.refile(n)
		}
	}
	t.dropJournal()
	if t.HasHooks() {
		for n := range t.root.Walk(0) {
			if n.Rec.Rewind() {
				b.unfinished = append(b.unfinished, n)
			}
		}
	}
	t.tell(Event{Kind: Rewound})
}

// Unfinished returns, in document order, the current nodes for which [Batch.Rewind] has left work:
// those with code of the game's to run, or with fields that hold objects.
func (b *Batch) Unfinished() []*Node {
	return slices.DeleteFunc(b.unfinished, func(n *Node) bool { return !Current.Has(n) })
}

// Outcome is what a batch has done to the current state.
type Outcome struct {
	Left, Came []*Node
	// Stayed has the nodes that were current all along, and may have other values.
	Stayed []*Node
	Moved  []*Node
}

// End ends the batch. If inOrder is set, the outcome's lists are in document order.
func (b *Batch) End(inOrder bool) Outcome {
	b.noteReshaped()
	if b.scattered && inOrder {
		b.order = b.tree.InOrder(b.order)
	}
	outcome := Outcome{Moved: Distinct(b.moved)}
	for _, n := range b.order {
		switch isCurrent := Current.Has(n); {
		case isCurrent && b.wasCurrent[n]:
			outcome.Stayed = append(outcome.Stayed, n)
		case isCurrent:
			outcome.Came = append(outcome.Came, n)
		case b.wasCurrent[n]:
			outcome.Left = append(outcome.Left, n)
		}
	}
	return outcome
}

// Changed returns, once the batch has ended, the names of a node's properties whose
// effective values it has changed.
func (b *Batch) Changed(n *Node) []string {
	if before := b.before[n]; before != nil {
		return store.Differences(before, n.Rec)
	}
	return nil
}

// Change is an object, and its properties whose effective values have changed.
type Change struct {
	Node       *Node
	Properties []string
}
