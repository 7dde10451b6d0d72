package level

import (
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
	nodes  []*node
	starts []uint32 // bucket i is nodes[starts[i]:starts[i+1]]
	later  map[uint32]map[*node]struct{}
	filed  map[*node]uint32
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

// named returns the current objects below scope that a name stands for, in no
// order. The root counts as below itself.
func (s *scene) named(scope *node, name string) []*node {
	var found []*node
	consider := func(n *node) {
		if (n != scope || n == s.root) && names.Alike(nameOf(n), name) && current(n) && n.Under(scope) {
			found = append(found, n)
		}
	}
	if strings.TrimSpace(name) == "" {
		return nil
	}
	h := foldHash(name)
	loaded, later := s.names.bucket(h), s.names.later[h]
	// A name that every instance of a prefab has is sooner found by a look at the one instance.
	if budget := len(loaded) + len(later); budget > fewNamesakes && scope != s.root {
		for n := range scope.Walk(notCurrent) {
			if budget--; budget < 0 {
				break
			}
			consider(n)
		}
		if budget >= 0 {
			return preferExact(found, name, nameOf)
		}
		found = nil
	}
	for _, n := range loaded {
		if !n.Is(store.Refiled) {
			consider(n)
		}
	}
	for n := range later {
		consider(n)
	}
	return preferExact(found, name, nameOf)
}

// preferExact keeps only the nodes of exactly that name, if there are any.
func preferExact(found []*node, name string, nameOf func(*node) string) []*node {
	other := func(n *node) bool { return nameOf(n) != name }
	if slices.ContainsFunc(found, func(n *node) bool { return !other(n) }) {
		return slices.DeleteFunc(found, other)
	}
	return found
}
