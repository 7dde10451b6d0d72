package merge

import (
	"slices"

	"github.com/propbag/propbag/internal/splice"
)

// ordering puts the children of a container in order. The base's children are the
// skeleton. What a side has added or moved hangs from the last child before it that the
// side has left in place.
type ordering struct {
	*rendering
	parent *entry
	// after has, for each side's children, the index of the base's child that they hang
	// from, or -1 for the start, or inPlace.
	after [3][]int
}

const inPlace = -2

// placed is a child with the side that has put it where it is, or Base.
type placed struct {
	*entry
	by Side
}

// childrenOf returns the children of a container in order, deleted ones among them.
func (r *rendering) childrenOf(parent *entry) []placed {
	o := ordering{rendering: r, parent: parent}
	for _, side := range bothSides {
		o.after[side] = o.anchors(side)
	}
	runs := map[int]*[3][]*entry{}
	for _, side := range bothSides {
		for i, child := range o.children(side) {
			at := o.after[side][i]
			if at == inPlace || !o.isHome(child.entry) {
				continue
			}
			if runs[at] == nil {
				runs[at] = new([3][]*entry)
			}
			runs[at][side] = append(runs[at][side], child.entry)
		}
	}
	old := o.children(Base)
	list := make([]placed, 0, len(old)+len(runs))
	for at := -1; at < len(old); at++ {
		if at >= 0 && o.isHome(old[at].entry) && o.placer(old[at].entry) == Base {
			list = append(list, placed{old[at].entry, Base})
		}
		if run := runs[at]; run != nil {
			list = o.appendRuns(list, run, at)
		}
	}
	return list
}

func (o *ordering) children(side Side) []*Node {
	if n := o.parent.nodes[side]; n != nil {
		return n.Children
	}
	return nil
}

// here returns a child's node in one version, if it is in this container there.
func (o *ordering) here(child *entry, side Side) *Node {
	if n := child.nodes[side]; n != nil && n.Parent == o.parent.nodes[side] {
		return n
	}
	return nil
}

// isHome is false of an object that ends up in another container.
func (o *ordering) isHome(child *entry) bool {
	if side, isMoved := o.places[child]; isMoved {
		return o.here(child, side) != nil
	}
	return o.here(child, Ours) != nil || o.here(child, Theirs) != nil
}

func (o *ordering) anchors(side Side) []int {
	children := o.children(side)
	indexes := make([]int, len(children))
	for i, child := range children {
		indexes[i] = -1
		if old := o.here(child.entry, Base); old != nil {
			indexes[i] = old.index
		}
	}
	last := -1
	for i, stays := range splice.Staying(indexes) {
		if stays {
			last, indexes[i] = indexes[i], inPlace
		} else {
			indexes[i] = last
		}
	}
	return indexes
}

// anchor returns what a child hangs from on one side, or inPlace if that side hasn't put it here.
func (o *ordering) anchor(child *entry, side Side) int {
	if n := o.here(child, side); n != nil {
		return o.after[side][n.index]
	}
	return inPlace
}

// placer returns the side that decides a child's place, or Base if neither has moved it.
func (o *ordering) placer(child *entry) Side {
	ours, theirs := o.anchor(child, Ours), o.anchor(child, Theirs)
	switch {
	case ours == inPlace && theirs == inPlace:
		return Base
	case ours == inPlace:
		return Theirs
	case theirs == inPlace, ours == theirs, child.any().Role != Object, o.here(child, Base) == nil, o.haveOneNeighbour(child):
		return Ours
	}
	return o.settle(question{about: child, kind: ofOrder}, func() Conflict {
		c := o.conflictAt(child, "moved to two places among its siblings")
		for side := range c.Values {
			c.Values[side] = new("first")
			if before := o.objectBefore(child, Side(side)); before != nil {
				c.Values[side] = new("after " + o.object(before.nodes[side]))
			}
		}
		return c
	})
}

func (o *ordering) haveOneNeighbour(child *entry) bool {
	return o.objectBefore(child, Ours) == o.objectBefore(child, Theirs)
}

// objectBefore returns the nearest object before a child that all three versions have here.
func (o *ordering) objectBefore(child *entry, side Side) *entry {
	for _, n := range slices.Backward(o.children(side)[:child.nodes[side].index]) {
		if e := n.entry; n.Role == Object && o.here(e, Base) != nil && o.here(e, Ours) != nil && o.here(e, Theirs) != nil {
			return e
		}
	}
	return nil
}

// appendRuns adds what the two sides have hung from one child.
func (o *ordering) appendRuns(list []placed, runs *[3][]*entry, at int) []placed {
	first := Ours
	if old := o.children(Base); at+1 < len(old) && o.here(old[at+1].entry, Ours) == nil && o.here(old[at+1].entry, Theirs) != nil {
		first = Theirs // ours stands in for the next child, and theirs comes before that
	}
	add := func(e *entry, side Side) {
		if o.placer(e) == side {
			list = append(list, placed{e, side})
		}
	}
	rest := runs[first.other()]
	for _, e := range runs[first] {
		if o.anchor(e, first.other()) == at { // both have it here, so what precedes it on the other side does now
			for i := slices.Index(rest, e); i >= 0; i-- {
				add(rest[0], first.other())
				rest = rest[1:]
			}
		}
		add(e, first)
	}
	for _, e := range rest {
		add(e, first.other())
	}
	return list
}
