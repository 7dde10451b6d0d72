package merge

import "slices"

// entry is one thing with its node in each version that has it.
type entry struct {
	nodes [3]*Node
	// mixed is true if no version's text can be taken whole, since something moves in
	// or out of it, or depends on a conflict elsewhere.
	mixed bool
	// doubtful is true if it is only a guess that the nodes are one object.
	doubtful                   bool
	keyedLinked, commentLinked bool

	// carried is true of a comment that has gone to another parent with its object. That
	// object has the comments of the side in commentsFrom, unless that is Base.
	carried      bool
	commentsFrom Side

	// bundle, unless it is nil, decides which version is taken, whole.
	bundle *bundle
	// needs has the objects that a changed value uses, and the other side has deleted or renamed.
	needs []need
	// usedBy is a value that needs this deleted object, or one in it.
	usedBy *entry
}

// join makes a node one version of an entry.
func (e *entry) join(side Side, n *Node) { e.nodes[side], n.entry = n, e }

func newEntry(side Side, n *Node) *entry {
	e := new(entry)
	e.join(side, n)
	return e
}

// any returns ours, or else theirs, or else the base's.
func (e *entry) any() *Node {
	for _, side := range [...]Side{Ours, Theirs, Base} {
		if e.nodes[side] != nil {
			return e.nodes[side]
		}
	}
	return nil
}

// deleter returns the one side that has deleted the entry, or Base.
func (e *entry) deleter() Side {
	for _, side := range bothSides {
		if e.nodes[Base] != nil && e.nodes[side] == nil && e.nodes[side.other()] != nil {
			return side
		}
	}
	return Base
}

// isContainer is true if the versions can be merged child by child.
func (e *entry) isContainer() bool {
	isLeaf := func(n *Node) bool { return n != nil && !n.isContainer() && !n.Has(Implied) }
	holds := func(n *Node) bool { return n != nil && n.isContainer() }
	return !slices.ContainsFunc(e.nodes[:], isLeaf) && slices.ContainsFunc(e.nodes[Ours:], holds)
}

// entryOf returns the entry of an object or a keyed node. Objects have theirs from the start.
func entryOf(n *Node) *entry {
	if n.entry == nil {
		entryOf(n.Parent).linkKeyed()
	}
	return n.entry
}

// parentIn returns the entry of what holds the entry in one version, or nil.
func (e *entry) parentIn(side Side) *entry {
	if n := e.nodes[side]; n != nil && n.Parent != nil {
		return entryOf(n.Parent)
	}
	return nil
}

// mixAbove marks all that holds the entry in any version.
func (e *entry) mixAbove() {
	for side := range e.nodes {
		if above := e.parentIn(Side(side)); above != nil && !above.mixed {
			above.mixed = true
			above.mixAbove()
		}
	}
}

// link gives an entry to each child of each version.
func (e *entry) link() {
	e.linkKeyed()
	if !e.commentLinked {
		e.commentLinked = true
		e.linkComments()
		e.bundleDoubt()
		e.bundleLists()
	}
}

// linkKeyed pairs keyed children. Those with one key are paired in order.
func (e *entry) linkKeyed() {
	if e.keyedLinked {
		return
	}
	e.keyedLinked = true
	byKey := map[string][]*entry{}
	for side, n := range e.nodes {
		if n == nil {
			continue
		}
		seen := map[string]int{}
		for i, child := range n.Expanded().Children {
			child.index = i
			if !child.isKeyed() {
				continue
			}
			rank := seen[child.Key]
			seen[child.Key]++
			if rank == len(byKey[child.Key]) {
				byKey[child.Key] = append(byKey[child.Key], new(entry))
			}
			byKey[child.Key][rank].join(Side(side), child)
		}
	}
}

// eachKeyed visits the entry of each keyed child once. They must be linked.
func (e *entry) eachKeyed(visit func(*entry)) {
	for _, side := range [...]Side{Ours, Theirs, Base} {
		if e.nodes[side] == nil {
			continue
		}
		for _, child := range e.nodes[side].Children {
			if child.isKeyed() && child.entry.any() == child {
				visit(child.entry)
			}
		}
	}
}

// pick returns the side to take of three things that can be compared: the one that has
// changed, or ours. It is not sure if both have changed, and differ.
func pick[T comparable](base, ours, theirs T) (side Side, sure bool) {
	return pickBy(base, ours, theirs, func(a, b T) bool { return a == b })
}

// Pick is pick for formats.
func Pick[T comparable](base, ours, theirs T) (side Side, sure bool) { return pick(base, ours, theirs) }

func pickBy[T any](base, ours, theirs T, same func(a, b T) bool) (side Side, sure bool) {
	switch {
	case same(theirs, base), same(theirs, ours):
		return Ours, true
	case same(ours, base):
		return Theirs, true
	}
	return Ours, false
}

// pickAmong is [pick] for layout, which never conflicts. Only the versions that fit count.
// It returns nil if none does.
func pickAmong[T comparable](nodes [3]*Node, fits func(*Node) bool, of func(*Node) T) *Node {
	for side, n := range nodes {
		if n != nil && !fits(n) {
			nodes[side] = nil
		}
	}
	if base, ours, theirs := nodes[Base], nodes[Ours], nodes[Theirs]; base != nil && ours != nil && theirs != nil {
		side, _ := pick(of(base), of(ours), of(theirs))
		return nodes[side]
	}
	return (&entry{nodes: nodes}).any()
}
