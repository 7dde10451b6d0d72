package level

import (
	"iter"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/store"
)

// nameIndex finds objects by name in any letter case. What was loaded is packed
// into buckets and never changes; what is named later is kept beside that.
type nameIndex struct {
	nodes  []*node
	starts []uint32 // bucket i is nodes[starts[i]:starts[i+1]]
	later  map[uint32]map[*node]struct{}
	filed  map[*node]uint32
	// revision counts changes.
	revision int
}

// fewNamesakes is how many objects of one name are cheap to look through.
const fewNamesakes = 16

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

func nameOf(n *node) string {
	name, _ := n.Rec.Stored(store.NameSlot)
	return name
}

// build indexes nodes, which are in document order.
func (x *nameIndex) build(named []*node) {
	count := 1 << bits.Len(uint(len(named)/2))
	x.nodes, x.starts = make([]*node, len(named)), make([]uint32, count+1)
	buckets := make([]uint32, len(named))
	for i, n := range named {
		buckets[i] = foldHash(nameOf(n)) & uint32(count-1)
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
func (x *nameIndex) refile(n *node) {
	x.unfile(n)
	name := nameOf(n)
	if name == "" {
		return
	}
	if x.later == nil {
		x.later, x.filed = map[uint32]map[*node]struct{}{}, map[*node]uint32{}
	}
	h := foldHash(name)
	if x.later[h] == nil {
		x.later[h] = map[*node]struct{}{}
	}
	x.later[h][n], x.filed[n] = struct{}{}, h
}

func (x *nameIndex) unfile(n *node) {
	n.Mark(store.Refiled, true)
	x.revision++
	if h, ok := x.filed[n]; ok {
		delete(x.filed, n)
		if delete(x.later[h], n); len(x.later[h]) == 0 {
			delete(x.later, h)
		}
	}
}

func (x *nameIndex) bucket(h uint32) []*node {
	i := h & uint32(len(x.starts)-2)
	return x.nodes[x.starts[i]:x.starts[i+1]]
}

// count returns at least the number of objects with a name.
func (x *nameIndex) count(name string) int {
	h := foldHash(name)
	return len(x.bucket(h)) + len(x.later[h])
}

// candidates yields, among others, each node that has a name.
func (x *nameIndex) candidates(name string) iter.Seq[*node] {
	return func(yield func(*node) bool) {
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

// nameList is the names that a suggestion picks from. A large level renews it
// only now and then, so that a miss costs no more than a hit.
type nameList struct {
	mu       sync.Mutex
	revision int
	names    []string
}

func (s *scene) knownNames() []string {
	x, revision := &s.suggestions, s.serial+s.names.revision
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.names == nil || revision-x.revision > s.count/64 {
		x.names, x.revision = []string{}, revision
		for n := range s.root.Walk(notCurrent) {
			if name := nameOf(n); name != "" {
				x.names = append(x.names, name)
			}
		}
	}
	return x.names
}
