package tiled

import "github.com/propbag/propbag/internal/datatree"

// A load builds the node of a JSON object only when it reads that object, in the memory of
// the one before. That would report the faults of its keys late and out of order, so a file
// that has any is read again with all nodes built first.

// postponement counts what a reader has put off.
type postponement struct {
	allowed bool
	// lists is how many lists of objects have not been gone through.
	lists int
	// faults is how many problems have been reported in those that were.
	faults int
}

func (p postponement) hasFailed() bool { return p.lists+p.faults > 0 }

// postpone reports whether a node's list of objects is left to [node.eachChild].
func (n *node) postpone(objects jsonValue) bool {
	later := &objects.in.later
	if !later.allowed || n.tag != "objectgroup" || objects.in.Source != objects.in.main.Source || !objects.is(datatree.List) {
		return false
	}
	n.children = append(n.children, &node{tag: "object", postponed: &objects})
	later.lists++
	return true
}

// eachChild yields a node's children. One that was postponed is valid until the next.
func (n *node) eachChild(yield func(*node) bool) {
	for _, child := range n.children {
		if child.postponed == nil && !yield(child) || child.postponed != nil && !child.postponed.eachObject(yield) {
			return
		}
	}
}

func (v *jsonValue) eachObject(yield func(*node) bool) bool {
	in, fields := *v.in, make(jsonFields, 0, usualFields)
	in.nodes = new(nodeMemory)
	for item := range v.Items() {
		object, before := jsonValue{item, &in}, in.reported
		n := jsonNode("object", object, object.fieldsIn(fields))
		in.later.faults += in.reported - before
		if !yield(n) {
			return false
		}
		in.nodes.reuse()
	}
	in.later.lists--
	return true
}
