package datatree

// Slab allocates the nodes and items of a file many at a time. The zero value is ready for use.
type Slab struct {
	nodes []Node
	items []Item
	// made counts the nodes so far.
	made int
}

// blockSize grows with the file, so that a small one wastes little.
func (s *Slab) blockSize() int { return min(max(s.made/4, 4), 256) }

// NewNode returns a zero node.
func (s *Slab) NewNode() *Node {
	if len(s.nodes) == 0 {
		s.nodes = make([]Node, s.blockSize())
	}
	n := &s.nodes[0]
	s.nodes = s.nodes[1:]
	s.made++
	return n
}

// Reserve makes room for a collection's items, ahead of [Node.Add].
func (s *Slab) Reserve(n *Node, count int) {
	if count > len(s.items) {
		s.items = make([]Item, max(count, s.blockSize()))
	}
	if count > 0 {
		n.Items, s.items = s.items[:0:count], s.items[count:]
	}
}
