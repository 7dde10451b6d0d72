package delta

import (
	"slices"

	"github.com/propbag/propbag/internal/tree"
)

// OrderSpawns puts the spawns below each object in the order that they have in the tree, which is
// the one in which a receiver adds them. A delta may have been added before its turn, for the sake
// of a child or a link.
func (b *Builder) OrderSpawns() {
	var counts map[*tree.Node]int
	for n, d := range b.deltas {
		if d.Spawn {
			if counts == nil {
				counts = map[*tree.Node]int{}
			}
			counts[n.Parent]++
		}
	}
	for parent, count := range counts {
		if count > 1 {
			b.orderSpawnsBelow(parent, count)
		}
	}
}

// orderSpawnsBelow goes from the last child, since that is where the latest spawns are.
func (b *Builder) orderSpawnsBelow(parent *tree.Node, count int) {
	spawns := make([]*Delta, 0, count)
	for n := parent.Last(); len(spawns) < count && n != nil; n = n.Previous() {
		if d := b.deltas[n]; d != nil && d.Spawn {
			spawns = append(spawns, d)
		}
	}
	children := b.deltas[parent].Children
	for i, d := range slices.Backward(children) {
		if d.Spawn {
			children[i], spawns = spawns[0], spawns[1:]
		}
	}
}
