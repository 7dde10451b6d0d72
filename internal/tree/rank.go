package tree

import (
	"math/bits"
	"sync"

	"github.com/propbag/propbag/internal/store"
)

// fewSiblings is how many siblings are sooner counted than indexed.
const fewSiblings = 48

// rankIndex answers "the nth crate under this parent" and its reverse in
// logarithmic time, while children come and go. A parent is indexed when it is
// first asked about, which may be by concurrent readers.
type rankIndex struct {
	mu      sync.Mutex
	parents map[*Node]*siblingIndex
}

// siblingIndex ranks the children of one parent.
type siblingIndex struct {
	classes map[*store.Table]*counter
	places  map[*Node]int // in the counter of the node's class, from 1
	dropped int
}

// counter is a Fenwick tree over siblings of one class, each 1 if it is current.
type counter struct {
	nodes []*Node
	sums  []int
}

func (c *counter) prefix(place int) (sum int) {
	for ; place > 0; place &= place - 1 {
		sum += c.sums[place-1]
	}
	return sum
}

func (c *counter) set(place int, present bool) {
	delta := c.prefix(place-1) - c.prefix(place)
	if present {
		delta++
	}
	for ; place <= len(c.sums); place += place & -place {
		c.sums[place-1] += delta
	}
}

func (c *counter) nth(rank int) *Node {
	place := 0
	for step := 1 << bits.Len(uint(len(c.sums))); step > 0; step /= 2 {
		if next := place + step; next <= len(c.sums) && c.sums[next-1] < rank {
			place, rank = next, rank-c.sums[next-1]
		}
	}
	if place == len(c.nodes) {
		return nil
	}
	return c.nodes[place]
}

func (b *siblingIndex) add(n *Node) {
	c := b.classes[n.Rec.Table()]
	if c == nil {
		c = new(counter)
		b.classes[n.Rec.Table()] = c
	}
	place := len(c.nodes) + 1
	sum := c.prefix(place-1) - c.prefix(place&(place-1))
	if !Current.Skips(n) {
		sum++
	}
	c.nodes, c.sums, b.places[n] = append(c.nodes, n), append(c.sums, sum), place
}

func (x *rankIndex) index(parent *Node) *siblingIndex {
	x.mu.Lock()
	defer x.mu.Unlock()
	b := x.parents[parent]
	if b == nil {
		b = &siblingIndex{classes: map[*store.Table]*counter{}, places: map[*Node]int{}}
		for n := range parent.Children(0) {
			b.add(n)
		}
		x.parents[parent] = b
	}
	return b
}

// rank returns a node's place among the current siblings of its class, from 1.
func (x *rankIndex) rank(n *Node) int {
	rank, steps := 1, 0
	for p := n.Previous(); p != nil; p = p.Previous() {
		steps++
		if steps > fewSiblings {
			b := x.index(n.Parent)
			return b.classes[n.Rec.Table()].prefix(b.places[n]-1) + 1
		}
		if p.Rec.Table() == n.Rec.Table() && !Current.Skips(p) {
			rank++
		}
	}
	return rank
}

// nth is the reverse of rank. It returns nil if there are too few.
func (x *rankIndex) nth(parent *Node, class *store.Table, rank int) *Node {
	left, steps := rank, 0
	for n := parent.First; n != nil; n = n.Next {
		steps++
		if steps > fewSiblings {
			if c := x.index(parent).classes[class]; c != nil {
				return c.nth(rank)
			}
			break
		}
		if n.Rec.Table() == class && !Current.Skips(n) {
			left--
			if left == 0 {
				return n
			}
		}
	}
	return nil
}

// linked follows an insertion.
func (x *rankIndex) linked(n *Node) {
	if b := x.parents[n.Parent]; b != nil && n.Next == nil {
		b.add(n)
	} else {
		delete(x.parents, n.Parent)
	}
}

// marked follows a change of whether a node is current.
func (x *rankIndex) marked(n *Node) {
	if b := x.parents[n.Parent]; b != nil {
		b.classes[n.Rec.Table()].set(b.places[n], !Current.Skips(n))
	}
}

// unlinking precedes a removal from the tree.
func (x *rankIndex) unlinking(n *Node) {
	b := x.parents[n.Parent]
	if b == nil {
		return
	}
	c, place := b.classes[n.Rec.Table()], b.places[n]
	c.set(place, false)
	c.nodes[place-1] = nil
	delete(b.places, n)
	b.dropped++
	if b.dropped > len(b.places) {
		delete(x.parents, n.Parent)
	}
}
