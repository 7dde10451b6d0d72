package tree

import (
	"slices"

	"github.com/propbag/propbag/internal/store"
)

// reshaping is the part of a [Batch] that follows changes to templates and prefabs.
// Those reach many objects, which are visited once, when the batch ends.
type reshaping struct {
	former store.FormerShapes
	// firstAt is the length that the batch's order had at the first such change.
	firstAt int
	// bound has the nodes with bound fields by each of their layers, and all of them
	// under nil. It was made at the tree's hookRevision boundAt.
	bound   map[*store.Layer][]*Node
	boundAt int
}

// Reshape calls change, which changes one layer or with nil any template, and returns
// what the shapes were. Bound fields take their new values at once.
func (b *Batch) Reshape(layer *store.Layer, change func() store.FormerShapes) {
	bound := b.boundOver(layer)
	for _, n := range bound {
		if Current.Has(n) {
			_ = n.Rec.Sync() // or the field's old value would be taken for the game's doing
		}
	}
	former := change()
	for _, n := range bound {
		if was := former[n.Rec.Shape()]; was != nil {
			n.Rec.Push(n.Rec.Reshaped(was))
		}
	}
	if b.former == nil {
		b.former, b.firstAt = store.FormerShapes{}, len(b.order)
	}
	b.former.Extend(former)
	b.tree.derive(b.tree.root, Current, b)
	b.tree.derive(b.tree.root, Blueprint, nil)
	b.tree.tell(Event{Kind: Reshaped})
}

func (b *Batch) boundOver(layer *store.Layer) []*Node {
	if b.boundAt != b.tree.hookRevision {
		b.bound, b.boundAt = map[*store.Layer][]*Node{}, b.tree.hookRevision
		for n := range b.tree.root.Walk(0) {
			if !n.Rec.HasFields() {
				continue
			}
			b.bound[nil] = append(b.bound[nil], n)
			for l := n.Rec.Shape().Base; l != nil; l = l.Below {
				b.bound[l] = append(b.bound[l], n)
			}
		}
	}
	return b.bound[layer]
}

// noteReshaped makes the batch remember the objects whose shapes it has changed.
func (b *Batch) noteReshaped() {
	if len(b.former) == 0 {
		return
	}
	for n, before := range b.before {
		if was := b.former[before.Shape()]; was != nil {
			b.before[n] = before.Over(was)
		}
	}
	later := slices.Clone(b.order[b.firstAt:])
	b.order = b.order[:b.firstAt]
	for n := range b.tree.root.Walk(0) {
		was := b.former[n.Rec.Shape()]
		if was == nil {
			continue
		}
		if b.before[n] == nil {
			b.before[n] = n.Rec.Over(was)
		}
		if _, seen := b.wasCurrent[n]; !seen {
			b.wasCurrent[n] = Current.Has(n)
		}
		b.order = append(b.order, n)
	}
	b.order = Distinct(append(b.order, later...))
}
