package tree

import (
	"iter"
	"maps"
	"slices"

	"github.com/propbag/propbag/internal/store"
)

// Record returns the record that holds a node's values in a state. An object that
// play spawned has only its current ones.
func (t *Tree) Record(n *Node, s State) *store.Record {
	if s == Blueprint {
		if saved := t.journal[n]; saved != nil {
			return saved
		}
	}
	return n.Rec
}

// BeforePlay returns a node's values before play changed any: its blueprint, or
// for a spawned object only what its prefab gives it.
func (t *Tree) BeforePlay(n *Node) *store.Record {
	if !FromPlay(n) {
		return t.Record(n, Blueprint)
	}
	return n.Rec.Unchanged()
}

// ChildrenBeforePlay yields the children that a node had before play: those of the
// blueprint, or in a spawned instance all that its prefab brought.
func ChildrenBeforePlay(parent *Node) iter.Seq[*Node] {
	if FromPlay(parent) {
		return parent.Children(store.Spawned)
	}
	return Blueprint.Children(parent)
}

// RemovedInPlay reports whether an object that was there before play is gone from
// the current state alone. Inside a spawned instance, which has no blueprint, that
// includes an object that an edit removed.
func RemovedInPlay(n *Node) bool {
	if n.Is(store.Deleted) {
		return n.Is(store.Inner) && FromPlay(n)
	}
	return n.Is(store.Removed)
}

// Storing precedes each change of an override. It keeps the blueprint.
func (t *Tree) Storing(n *Node) {
	if t.journal[n] == nil && (len(t.spawned) == 0 || !FromPlay(n)) {
		t.journal[n] = n.Rec.Snapshot()
	}
}

// Stored follows each change of an override in the current state.
func (t *Tree) Stored(n *Node, slot store.Slot) {
	if slot == store.NameSlot {
		t.names.refile(n)
		t.compareNames(n)
	}
	t.tell(Event{Kind: Stored, Node: n, Slot: slot})
}

// Edit changes an override in the blueprint alone. It does nothing to an object
// that play spawned.
func (t *Tree) Edit(n *Node, slot store.Slot, o store.Override) {
	t.Storing(n)
	saved := t.journal[n]
	if saved == nil {
		return
	}
	saved.Put(slot, o)
	t.edited[n] = true
	if slot == store.NameSlot {
		t.compareNames(n)
	}
	if n.Is(store.Instance) {
		t.derive(n, Blueprint, nil)
	}
	t.tell(Event{Kind: Edited, Node: n, Slot: slot})
}

// compareNames notes whether a node has another name in the blueprint than now.
func (t *Tree) compareNames(n *Node) {
	delete(t.renamed, n)
	if name, _ := t.Record(n, Blueprint).Stored(store.NameSlot); name != Name(n) {
		t.renamed[n] = name
	}
}

// HasPlay reports whether the current state may differ from the blueprint.
func (t *Tree) HasPlay() bool { return len(t.journal)+len(t.spawned)+len(t.removed) > 0 }

// Spawned returns the nodes that play has added, the oldest first.
func (t *Tree) Spawned() []*Node { return oldestFirst(t.spawned) }

// Removed returns the nodes that play has removed, the earliest first.
func (t *Tree) Removed() []*Node { return oldestFirst(t.removed) }

func oldestFirst(nodes map[*Node]int) []*Node {
	return slices.SortedFunc(maps.Keys(nodes), func(a, b *Node) int { return nodes[a] - nodes[b] })
}

// PlayedWith returns the nodes that may differ from what they were before play,
// spawned ones first and in order. It leaves out those below a removed one.
func (t *Tree) PlayedWith() []*Node {
	nodes := t.Spawned()
	for _, top := range nodes {
		if top.Is(store.Instance) {
			nodes = slices.AppendSeq(nodes, top.Walk(store.Spawned))
		}
	}
	nodes = append(nodes, t.Removed()...)
	nodes = slices.AppendSeq(nodes, maps.Keys(t.journal))
	return slices.DeleteFunc(Distinct(nodes), func(n *Node) bool {
		neverThere := n.Is(store.Deleted) && !RemovedInPlay(n) || n.Is(store.Spawned) && n.Is(store.Removed)
		return neverThere || n.Parent != nil && !Current.Has(n.Parent)
	})
}

// Changed yields, in no order, the nodes whose overrides in a state may differ from
// what their file says.
func (t *Tree) Changed(s State) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for n := range t.edited {
			if !yield(n) {
				return
			}
		}
		if s == Blueprint {
			return
		}
		for n := range t.journal {
			if !t.edited[n] && !yield(n) {
				return
			}
		}
	}
}

// HasChanged reports whether [Tree.Changed] yields a node.
func (t *Tree) HasChanged(n *Node, s State) bool {
	return t.edited[n] || s != Blueprint && t.journal[n] != nil
}

// Commit makes the current state the blueprint, as [Tree.ShowAsSaved] shows it. What is
// transient stays spawned, and what is streamed out stays so.
func (t *Tree) Commit() {
	for n := range t.journal {
		t.edited[n] = true
	}
	spawned, removed := map[*Node]int{}, map[*Node]int{}
	for n, revision := range t.removed {
		if t.streamedOut[n] || t.InTransient(n) {
			removed[n] = revision
			continue
		}
		n.Mark(store.Removed, false)
		n.Mark(store.Deleted, true)
		if !n.Is(store.Inner) { // an instance needs the node to write its <remove>
			t.Discard(n)
		}
	}
	for n, revision := range t.spawned {
		if t.InTransient(n) {
			spawned[n] = revision
		} else {
			n.Mark(store.Spawned, false)
		}
	}
	t.spawned, t.removed = spawned, removed
	maps.DeleteFunc(t.travellers, func(n *Node, _ *Traveller) bool { return !FromPlay(n) })
	t.dropJournal()
	t.tell(Event{Kind: Restructured})
	t.Sweep()
}

// dropJournal makes new maps, since a cleared one would keep the cost of its largest size.
func (t *Tree) dropJournal() {
	t.journal, t.renamed = map[*Node]*store.Record{}, map[*Node]string{}
}

// Rehouse gives nodes other records, through [store.Node.Hold] in a function that
// may also change their overrides, and then indexes the names anew.
func (t *Tree) Rehouse(change func()) {
	change()
	var named Names
	for n := range t.root.Walk(0) {
		n.Mark(store.Refiled, false)
		if name := Name(n); name != "" {
			named.Add(n, name)
		}
	}
	t.names = nameIndex{}
	t.names.build(named)
	for n := range t.journal {
		t.compareNames(n)
	}
	for n := range t.renamed {
		t.names.refile(n) // or a reset would leave it under the name that play gave it
	}
}
