package datatree

import "github.com/propbag/propbag/internal/slab"

// Slab allocates the nodes and items of a file many at a time. The zero value is ready for use.
type Slab struct {
	nodes slab.Of[Node]
	items slab.Of[Item]
}

// NewNode returns a zero node.
func (s *Slab) NewNode() *Node { return s.nodes.New() }

// Reserve makes room for a collection's items, ahead of [Node.Add].
func (s *Slab) Reserve(n *Node, count int) {
	if count > 0 {
		n.Items = s.items.Make(count)[:0]
	}
}
