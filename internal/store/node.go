package store

import "iter"

// Node is an object's place in a level. One tree holds both the blueprint and
// the current state; marks say which of the two an object belongs to.
type Node struct {
	Rec                 *Record
	Parent, First, Next *Node
	prev                *Node // the first child's is the last child
}

// Mark is a fact about a node.
type Mark uint8

// The marks. Spawned, Removed and Deleted hold for a node's descendants too.
const (
	InFile   Mark = 1 << iota // it has an element in the level's file, at Start
	Inner                     // a prefab brought it
	Instance                  // it brings in a prefab
	Spawned                   // it is not in the blueprint
	Removed                   // it is not in the current state
	Deleted                   // it is in neither, but undo or a save needs it
	Undone                    // an edit added it and was taken back, so its place means nothing
	Refiled                   // its name is not the one that it was loaded with
)

// NewNode returns a node for a record.
func NewNode(r *Record) *Node {
	n := new(Node)
	n.Hold(r)
	return n
}

// Hold makes r the node's record, with the marks of the one before.
func (n *Node) Hold(r *Record) {
	if n.Rec != nil {
		r.marks, r.start = n.Rec.marks, n.Rec.start
	}
	n.Rec = r
	r.setNode(n, nil)
}

// Release makes the node's record an object of no level.
func (n *Node) Release() { n.Rec.setNode(nil, nil) }

// Released reports whether the node no longer stands for an object.
func (n *Node) Released() bool { return n.Rec.Node() != n }

// Is reports whether the node has any of the marks.
func (n *Node) Is(m Mark) bool { return n.Rec.marks&m != 0 }

// Mark sets or clears marks.
func (n *Node) Mark(m Mark, on bool) {
	n.Rec.marks &^= m
	if on {
		n.Rec.marks |= m
	}
}

// Start returns the handle of the node's element in its file.
func (n *Node) Start() int { return int(n.Rec.start) }

// Place records the handle of the node's element.
func (n *Node) Place(start int) { n.Rec.start, n.Rec.marks = uint32(start), n.Rec.marks|InFile }

// Class returns the name of the node's class.
func (n *Node) Class() string { return n.Rec.shape.Table.Class.Name() }

// Last returns the last child, or nil.
func (n *Node) Last() *Node {
	if n.First == nil {
		return nil
	}
	return n.First.prev
}

// Previous returns the sibling before n, or nil.
func (n *Node) Previous() *Node {
	if n.Parent == nil || n.Parent.First == n {
		return nil
	}
	return n.prev
}

// Insert adds a child before another, or last if that is nil.
func (n *Node) Insert(child, before *Node) {
	child.Parent, child.Next = n, before
	switch {
	case n.First == nil:
		n.First, child.prev = child, child
	case before == nil:
		child.prev, n.First.prev.Next = n.First.prev, child
		n.First.prev = child
	case before == n.First:
		n.First, child.prev, before.prev = child, before.prev, child
	default:
		child.prev, before.prev.Next = before.prev, child
		before.prev = child
	}
}

// Unlink takes the node out of its parent.
func (n *Node) Unlink() {
	p := n.Parent
	if n.Next != nil {
		n.Next.prev = n.prev
	} else {
		p.First.prev = n.prev
	}
	if p.First == n {
		p.First = n.Next
	} else {
		n.prev.Next = n.Next
	}
	n.Parent, n.Next, n.prev = nil, nil, nil
}

// Children yields the children that have none of the marks in skip. The tree
// must not change meanwhile.
func (n *Node) Children(skip Mark) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for c := n.First; c != nil; c = c.Next {
			if !c.Is(skip) && !yield(c) {
				return
			}
		}
	}
}

// Walk yields n and its descendants in document order, less those with a mark
// in skip and all below them. The tree must not change meanwhile.
func (n *Node) Walk(skip Mark) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for at := n; at != nil; {
			if at == n || !at.Is(skip) {
				if !yield(at) {
					return
				}
				if at.First != nil {
					at = at.First
					continue
				}
			}
			at = at.After(n)
		}
	}
}

// After returns the node that follows n's subtree within top's, or nil.
func (n *Node) After(top *Node) *Node {
	for ; n != nil && n != top; n = n.Parent {
		if n.Next != nil {
			return n.Next
		}
	}
	return nil
}

// Depth returns the number of ancestors.
func (n *Node) Depth() int {
	depth := 0
	for ; n.Parent != nil; n = n.Parent {
		depth++
	}
	return depth
}

// Under reports whether top is n or an ancestor of it.
func (n *Node) Under(top *Node) bool {
	for n != nil && n != top {
		n = n.Parent
	}
	return n != nil
}
