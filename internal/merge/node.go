package merge

import (
	"slices"

	"github.com/propbag/propbag/classdef"
)

// Role says how a node is found again in another version of its file.
type Role uint8

// The roles.
const (
	// Keyed is known by its Key among its siblings, as an attribute is.
	Keyed Role = iota
	// Label is keyed too, but only says which its parent is, as a tag's name does.
	// It stays for as long as the parent does.
	Label
	// Object is found by the matcher, wherever it has moved. Its Key is its class.
	Object
	// Comment is found by its text and its neighbours.
	Comment
	// Blank is an empty line, or the space that ends a line. It never conflicts.
	Blank
)

// Marks say more of a node.
type Marks uint32

// The marks.
const (
	// Optional is a container whose absence means the same as its being empty.
	Optional Marks = 1 << iota
	// Implied is a value that means the same as its absence.
	Implied
	// Bookkeeping is a value that never conflicts: ours wins.
	Bookkeeping
	// Counter is a whole number that never conflicts: the higher wins.
	Counter
	// Numeric is a value whose spellings, such as 1 and 1.0, are the same.
	Numeric
	// Prose is merged line by line.
	Prose
	// IsName, IsUID and IsID are the values that tell the matcher which their object is.
	IsName
	IsUID
	IsID
	// Named is an object that values may refer to by its Name.
	Named
	// Unites is an object that is one with any sibling of its class and Name that the
	// other side has added.
	Unites
	// Aimed is an object that is known by its parent, its Name and its Value alone. The Value
	// tells more of what the Name means, and a side may have added it.
	Aimed
	// Flat is an object or a root in which values with one dotted name are one property.
	Flat
	// Unsets is a value that lists properties which its object is to be without.
	Unsets
	// Inherits is a value whose uses must not lead back to its object.
	Inherits
	// Removes is an object that takes away what its siblings of the same Name change.
	Removes
	// Essential is a value without which its object can't be.
	Essential
	// InTag is a node that stands in its parent's start tag.
	InTag
)

// Node is a piece of a file. The Gap and Text of a container's children, with its Frame
// around them, spell the container's Text exactly.
type Node struct {
	Role  Role
	Marks Marks
	Key   string
	// Name is an object's name, or the spelling of a Key for messages.
	Name string
	// Value is what a node without children means, apart from its spelling.
	Value string
	// Gap is the space before the node. It has at most one line end, at its start.
	Gap  string
	Text string
	// Indent is what the node's further lines are indented from.
	Indent string

	Parent   *Node
	Children []*Node
	// Frame is nil unless the node is a container.
	Frame *Frame
	// Unread, unless it is nil, makes the node a container that is read only if a merge
	// has to look into it. Until then its Children lack the keyed ones, and it has no Frame.
	Unread Expander
	// Offset is where Text starts in the file.
	Offset int

	// Punctuation and Rules may be nil, and may be shared.
	Punctuation *Punctuation
	Rules       *Rules

	entry *entry
	index int
}

// Expander finishes the reading of nodes.
type Expander interface{ Expand(*Node) }

// Frame is the text around a container's children.
type Frame struct {
	// Open precedes the children, and Middle follows those that are [InTag].
	Open, Middle  string
	EndGap, Close string
	// Block is true if the children are held together by their indentation alone.
	Block, List, TrailingComma bool
}

// Punctuation stands between a node's Gap and its Text, and after its Text.
type Punctuation struct{ Dash, Comma string }

// Rules is what a format knows of a node beyond its marks.
type Rules struct {
	// Declared tells which spellings of a value are the same.
	Declared *classdef.Property
	// Provides has the keys by which values use an object, besides a [Named] one's name.
	Provides []string
	// Uses returns what a value uses, and its version before, which may be nil, did not.
	Uses func(n, before *Node) []Use
	// Join merges a value that has parts, such as cells. It returns the node's new Text,
	// or false if the value must be taken as a whole.
	Join func(Joining) (string, bool)

	tiles *Tiles
}

// Use is a value's need of an object.
type Use struct {
	Key string
	// Guess is true if the value may only happen to equal the key.
	Guess bool
}

// Joining is what [Rules.Join] is given.
type Joining struct {
	// Nodes has the versions by [Side]. Only the base's may be nil.
	Nodes [3]*Node
	// Settle reports a conflict, of which it fills in the Object, and returns the side to
	// take. The Property must tell it from the value's other conflicts.
	Settle func(Conflict) Side
	// Lacks reports whether the result is without the object of a [Use]'s key, because
	// one side has deleted it. What uses it must then be taken from that side.
	Lacks func(key string) bool
}

// Has reports whether the node has any of some marks. It is false of nil.
func (n *Node) Has(marks Marks) bool { return n != nil && n.Marks&marks != 0 }

// Child returns the first keyed child with a key, or nil.
func (n *Node) Child(key string) *Node {
	for _, child := range n.Expanded().Children {
		if child.isKeyed() && child.Key == key {
			return child
		}
	}
	return nil
}

// Names reads the value as a list of names. Nil, and what is no list, has none.
func (n *Node) Names() []string {
	if n == nil {
		return nil
	}
	list, _ := classdef.Parse[[]string](n.Value)
	return list
}

// Expanded returns the node with all of its children.
func (n *Node) Expanded() *Node {
	if unread := n.Unread; unread != nil {
		n.Unread = nil
		unread.Expand(n)
	}
	return n
}

func (n *Node) isKeyed() bool     { return n.Role == Keyed || n.Role == Label }
func (n *Node) isSolid() bool     { return n.Role != Comment && n.Role != Blank }
func (n *Node) isContainer() bool { return n.Frame != nil || n.Unread != nil }

func (n *Node) rules() Rules {
	if n == nil || n.Rules == nil {
		return Rules{}
	}
	return *n.Rules
}

// EachObject visits the objects below a node, at any depth, in the file's order.
func (n *Node) EachObject(visit func(*Node)) {
	for _, child := range n.Children {
		if child.Role == Object {
			visit(child)
		}
		if len(child.Children) > 0 {
			child.EachObject(visit)
		}
	}
}

// eachOwnObject visits the objects that no other object parts from the node.
func (n *Node) eachOwnObject(visit func(*Node)) {
	for _, child := range n.Children {
		if child.Role == Object {
			visit(child)
		} else if len(child.Children) > 0 {
			child.eachOwnObject(visit)
		}
	}
}

func (n *Node) holdsObjects() bool {
	return slices.ContainsFunc(n.Children, func(child *Node) bool { return child.Role == Object || child.holdsObjects() })
}

// eachValue visits the values of an object, with their dotted keys.
func (n *Node) eachValue(prefix string, visit func(key string, value *Node)) {
	for _, child := range n.Expanded().Children {
		switch {
		case !child.isKeyed():
		case child.isContainer():
			child.eachValue(prefix+child.Key+".", visit)
		default:
			visit(prefix+child.Key, child)
		}
	}
}
