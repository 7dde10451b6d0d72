package diff

import (
	"sort"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/internal/match"
	"github.com/propbag/propbag/level"
)

// node is an object of either version.
type node struct {
	*match.Object
	object   level.Object
	parent   *node
	children []*node
	// place is its index among its parent's children.
	place int

	// twin is the same object in the other version.
	twin  *node
	moved bool
}

// tree describes objects by what their files say of them, so that an edit of a
// template or a class makes none of them look like another.
func (c *levelComparer) tree(lvl *level.Level, o level.Object, parent *node) *node {
	n := &node{Object: &match.Object{Class: o.Properties().Class().Name()}, object: o, parent: parent}
	if lvl == c.earlier {
		n.Class = c.classes.later(n.Class)
	} else {
		c.nodes[o] = n
	}
	c.described[n.Object] = n
	for _, v := range c.values(lvl, o) {
		if v.Layer >= bag.Prefab || v.Name == "name" {
			n.Put(match.Value{Name: v.Name, Text: v.Text, Property: v.Property})
		}
	}
	if text := lvl.Text(o); text != "" {
		n.Put(match.Value{Text: text})
	}
	info := lvl.Info(o)
	n.ID = info.ID
	if parent != nil {
		prefab := ""
		if info.InPrefab {
			prefab = info.Pos.File
		}
		parent.Add(n.Object, prefab)
	}
	for child := range lvl.Children(o) {
		below := c.tree(lvl, child, n)
		below.place = len(n.children)
		n.children = append(n.children, below)
	}
	return n
}

// findTwins follows [match.Pair] for a later object and all below it, and notes which
// have moved. One of another class counts as another object, unless it is the root.
func (c *levelComparer) findTwins(n *node) {
	if old := c.described[n.Partner]; old != nil && (old.Class == n.Class || n.parent == nil) {
		old.twin, n.twin = n, old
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
