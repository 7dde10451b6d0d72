package tree

import (
	"iter"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/store"
)

// nameIndex finds objects by name in any letter case. What was loaded is packed
// into buckets and never changes; what is named later is kept beside that.
type nameIndex struct {
	nodes  []*Node
	starts []uint32 // bucket i is nodes[starts[i]:starts[i+1]]
	later  map[uint32]map[*Node]struct{}
	filed  map[*Node]uint32
	// revision counts changes.
	revision int
}

// FewNamesakes is how many objects of one name are cheap to look through.
const FewNamesakes = 16

var nameSeed = rand.Uint64()

// foldHash is equal for names that are alike.
func foldHash(name string) uint32 {
	folded := strings.TrimSpace(name)
	if strings.ContainsFunc(folded, func(r rune) bool { return r >= utf8.RuneSelf }) {
		folded = names.Fold(folded)
	}
	h := nameSeed
	for i := range len(folded) {
		h = (h ^ uint64(folded[i]|0x20)) * 0x9E3779B97F4A7C15
		h ^= h >> 32
	}
	return uint32(h)
}

// Names lists the named nodes of a load. It hashes each name when it is added, while
// that is in the processor's cache.
type Names struct {
	nodes  []*Node
	hashes []uint32
}

// Add lists a node under the name that it has.
func (list *Names) Add(n *Node, name string) {
	if len(list.nodes) == cap(list.nodes) { // append would grow a long list by only a quarter
		list.nodes = slices.Grow(list.nodes, len(list.nodes))
		list.hashes = slices.Grow(list.hashes, len(list.nodes))
	}
	list.nodes = append(list.nodes, n)
	list.hashes = append(list.hashes, foldHash(name))
}

// Join adds another list's nodes.
func (list *Names) Join(other Names) {
	list.nodes = append(list.nodes, other.nodes...)
	list.hashes = append(list.hashes, other.hashes...)
}

// Refresh lists each node once, under the name that it has now.
func (list *Names) Refresh() {
	nodes := Distinct(list.nodes)
	*list = Names{}
	for _, n := range nodes {
		list.Add(n, Name(n))
	}
}

// build indexes the nodes of a load, and uses up their list.
func (x *nameIndex) build(list Names) {
	named, buckets := list.nodes, list.hashes
	count := 1 << bits.Len(uint(len(named)/4))
	x.nodes, x.starts = make([]*Node, len(named)), make([]uint32, count+1)
	for i := range buckets {
		buckets[i] &= uint32(count - 1)
		x.starts[buckets[i]]++
	}
	for i := range count {
		x.starts[i+1] += x.starts[i]
	}
	for i, n := range slices.Backward(named) {
		x.starts[buckets[i]]--
		x.nodes[x.starts[buckets[i]]] = n
	}
}

// refile indexes a node under the name that it has now.
func (x *nameIndex) refile(n *Node) {
	x.unfile(n)
	name := Name(n)
	if name == "" {
		return
	}
	if x.later == nil {
		x.later, x.filed = map[uint32]map[*Node]struct{}{}, map[*Node]uint32{}
	}
	h := foldHash(name)
	if x.later[h] == nil {
		x.later[h] = map[*Node]struct{}{}
	}
	x.later[h][n], x.filed[n] = struct{}{}, h
}

func (x *nameIndex) unfile(n *Node) {
	n.Mark(store.Refiled, true)
	x.revision++
	if h, ok := x.filed[n]; ok {
		delete(x.filed, n)
		delete(x.later[h], n)
		if len(x.later[h]) == 0 {
			delete(x.later, h)
		}
	}
}

func (x *nameIndex) bucket(h uint32) []*Node {
	i := h & uint32(len(x.starts)-2)
	return x.nodes[x.starts[i]:x.starts[i+1]]
}

// count returns at least the number of objects with a name.
func (x *nameIndex) count(name string) int {
	h := foldHash(name)
	return len(x.bucket(h)) + len(x.later[h])
}

// candidates yields, among others, each node that has a name.
func (x *nameIndex) candidates(name string) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		h := foldHash(name)
		for _, n := range x.bucket(h) {
			if !n.Is(store.Refiled) && !yield(n) {
				return
			}
		}
		for n := range x.later[h] {
			if !yield(n) {
				return
			}
		}
	}
}
