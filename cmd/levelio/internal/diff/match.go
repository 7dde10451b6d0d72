package diff

import (
	"sort"

	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/match"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/level"
)

// node is an object of either version.
type node struct {
	match.Object
	object   level.Object
	text     string
	parent   *node
	children []*node
	// place is its index among its parent's children.
	place int

	// twin is the same object in the other version.
	twin  *node
	moved bool
	// untouched is true if its values are plainly those of its twin.
	untouched bool
}

func (n *node) record() *store.Record { return game.RecordOf(n.object) }

// findTwins follows [match.Pair] for a later object and all below it, and notes which
// have moved. One of another class counts as another object, unless it is the root.
func (c *levelComparer) findTwins(n *node) {
	if n.Partner != nil {
		if old := &c.earlier.nodes[n.Partner.Number]; old.Class == n.Class || n.parent == nil {
			old.twin, n.twin = n, old
		}
	}
	if len(n.children) == 0 {
		return
	}
	places := make([]int, len(n.children))
	for i, child := range n.children {
		c.findTwins(child)
		places[i] = -1
		if child.twin != nil && child.twin.parent == n.twin {
			places[i] = child.twin.place
		}
	}
	for i, stays := range longestRise(places) {
		n.children[i].moved = !stays && n.children[i].twin != nil
	}
}

// loneBelow counts the descendants that came or went with n.
func (n *node) loneBelow() int {
	count := 0
	for _, child := range n.children {
		if child.twin == nil {
			count += 1 + child.loneBelow()
		}
	}
	return count
}

// longestRise marks the most places that are in rising order, passing over
// negative ones. The others are the fewest objects whose moves explain a new order.
func longestRise(places []int) []bool {
	var ends []int // ends[n] is the index of the least place that ends a rise of n+1
	previous := make([]int, len(places))
	for j, place := range places {
		if place < 0 {
			continue
		}
		n := sort.Search(len(ends), func(n int) bool { return places[ends[n]] > place })
		if previous[j] = -1; n > 0 {
			previous[j] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, j)
		}
		ends[n] = j
	}
	marks := make([]bool, len(places))
	if len(ends) > 0 {
		for j := ends[len(ends)-1]; j >= 0; j = previous[j] {
			marks[j] = true
		}
	}
	return marks
}
