package diff

import (
	"sort"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/cmd/levelio/internal/game"
	"github.com/propbag/propbag/internal/match"
	"github.com/propbag/propbag/level"
)

// node is an object of either version.
type node struct {
	match.Item
	object   level.Object
	parent   *node
	children []*node
	// content is a digest of the text and the descendants.
	content  uint64
	inPrefab bool
	// twin is the same object in the other version.
	twin  *node
	moved bool
}

// tree describes objects by what their files say of them, so that an edit of a
// template or a class makes none of them look like another.
func (c *levelComparer) tree(lvl *level.Level, o level.Object, parent *node) *node {
	n := &node{object: o, parent: parent, inPrefab: lvl.Info(o).InPrefab, content: match.Hash("", lvl.Text(o))}
	n.Class, n.Name, n.Content = o.Properties().Class().Name(), o.Properties().String("name"), func() uint64 { return n.content }
	if lvl == c.earlier {
		n.Class = c.classes.later(n.Class)
	} else {
		c.nodes[o] = n
	}
	for _, v := range c.values(lvl, o) {
		if v.Layer >= bag.Prefab {
			n.Values = append(n.Values, match.Hash(v.Name, game.Canonical(v.Text)))
		}
	}
	for child := range lvl.Children(o) {
		below := c.tree(lvl, child, n)
		n.children, n.content = append(n.children, below), n.content*31+below.digest()
	}
	return n
}

func (n *node) digest() uint64 { return n.Digest()*31 + n.content }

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

func unmatched(nodes []*node) (free []*node, items []match.Item) {
	for _, n := range nodes {
		if n.twin == nil {
			free, items = append(free, n), append(items, n.Item)
		}
	}
	return free, items
}

// makeTwins makes twins of two objects, and of those below them that match.
func makeTwins(a, b *node) {
	a.twin, b.twin = b, a
	before, beforeItems := unmatched(a.children)
	after, afterItems := unmatched(b.children)
	if len(before) == 0 || len(after) == 0 {
		return
	}
	places := match.Siblings(beforeItems, afterItems)
	stays := longestRise(places)
	for j, i := range places {
		if i >= 0 {
			after[j].moved = !stays[j]
			makeTwins(before[i], after[j])
		}
	}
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

// matchMoves makes twins of objects that went from one parent and came to
// another: those with a name that no other such has, and those that are equal.
func matchMoves(a, b *node) {
	type identity struct{ class, name string }
	var (
		loose    [2][]*node
		byName   = map[identity][2][]*node{}
		byDigest = map[uint64][]*node{}
	)
	for side, root := range []*node{a, b} {
		var visit func(*node)
		visit = func(n *node) {
			if n.twin == nil && !n.inPrefab && len(n.Values)+len(n.children) > 0 {
				namesakes := byName[identity{n.Class, n.Name}]
				namesakes[side] = append(namesakes[side], n)
				byName[identity{n.Class, n.Name}], loose[side] = namesakes, append(loose[side], n)
			}
			for _, child := range n.children {
				visit(child)
			}
		}
		visit(root)
	}
	for _, n := range loose[0] {
		byDigest[n.digest()] = append(byDigest[n.digest()], n)
	}
	for _, n := range loose[1] {
		candidates := byDigest[n.digest()]
		for len(candidates) > 0 && candidates[0].twin != nil {
			candidates = candidates[1:]
		}
		byDigest[n.digest()] = candidates
		if namesakes := byName[identity{n.Class, n.Name}]; n.Name != "" && len(namesakes[0]) == 1 && len(namesakes[1]) == 1 {
			candidates = namesakes[0]
		}
		if n.twin == nil && len(candidates) > 0 && candidates[0].twin == nil {
			n.moved = true
			makeTwins(candidates[0], n)
		}
	}
}
