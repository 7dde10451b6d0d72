// Package match tells which objects of two versions of a level are the same,
// though files hold no ids and most objects have no name.
package match

import (
	"hash/maphash"
	"slices"
)

// Item describes one of a parent's children.
type Item struct {
	Class, Name string
	// Values has a [Hash] of each property and its text, in any order.
	Values []uint64
	// Content returns a digest of the item's descendants. It may be nil, and is
	// called only for items that nothing else tells apart.
	Content func() uint64
}

var seed = maphash.MakeSeed()

// Hash returns a digest of two texts that is good for the life of the process.
func Hash(a, b string) uint64 { return maphash.Comparable(seed, [2]string{a, b}) }

// Digest returns a digest of the item's class and values.
func (it *Item) Digest() uint64 {
	sum := Hash(it.Class, it.Name)
	for _, v := range it.Values {
		sum += v
	}
	return sum
}

// Siblings returns for each item of after its index in before, or -1 if it is new.
//
// It pairs items of one class: first by a name that is unique on both sides,
// then by equal values, then by most values in common, and last by standing in
// the same place between neighbours that are paired. Identical twins are told
// apart by their descendants, then by their places, and last by their order.
func Siblings(before, after []Item) []int {
	a := aligner{before: before, after: after, match: make([]int, len(after)), taken: make([]bool, len(before))}
	for j := range a.match {
		a.match[j] = -1
	}
	a.byKey(true, func(it *Item) uint64 {
		if it.Name == "" {
			return 0
		}
		return Hash(it.Class, it.Name)
	})
	a.byKey(true, (*Item).Digest)
	whole := withContent()
	a.byKey(true, whole)
	for _, key := range []func(*Item) uint64{whole, (*Item).Digest} {
		a.byRun(key)
		a.byKey(false, key)
	}
	a.byLikeness()
	a.byPlace()
	return a.match
}

type aligner struct {
	before, after []Item
	match         []int
	taken         []bool
	paired        int
}

func (a *aligner) pair(i, j int) {
	a.match[j], a.taken[i] = i, true
	a.paired++
}

func (a *aligner) done() bool { return a.paired == min(len(a.before), len(a.after)) }

func (a *aligner) unpaired() (before, after []int) {
	for i, taken := range a.taken {
		if !taken {
			before = append(before, i)
		}
	}
	for j, i := range a.match {
		if i < 0 {
			after = append(after, j)
		}
	}
	return before, after
}

// byKey pairs items with equal keys other than 0: in order, or with unique set
// only where each side has one.
func (a *aligner) byKey(unique bool, key func(*Item) uint64) {
	if a.done() {
		return
	}
	before, after := a.unpaired()
	groups := make(map[uint64][2][]int, len(before))
	for side, indices := range [2][]int{before, after} {
		for _, i := range indices {
			k := key(&[2][]Item{a.before, a.after}[side][i])
			group := groups[k]
			group[side] = append(group[side], i)
			groups[k] = group
		}
	}
	delete(groups, 0)
	for _, g := range groups {
		if !unique || len(g[0]) == 1 && len(g[1]) == 1 {
			for k := range min(len(g[0]), len(g[1])) {
				a.pair(g[0][k], g[1][k])
			}
		}
	}
}

// mostComparisons bounds the quadratic step; byPlace covers what is beyond it.
const mostComparisons = 250_000

func (a *aligner) byLikeness() {
	before, after := a.unpaired()
	if len(before)*len(after) > mostComparisons {
		return
	}
	type candidate struct{ i, j, score int }
	var candidates []candidate
	for _, j := range after {
		has := map[uint64]bool{}
		for _, v := range a.after[j].Values {
			has[v] = true
		}
		for _, i := range before {
			if score := likeness(&a.before[i], &a.after[j], has); score > 0 {
				candidates = append(candidates, candidate{i, j, score})
			}
		}
	}
	slices.SortStableFunc(candidates, func(x, y candidate) int { return y.score - x.score })
	for _, c := range candidates {
		if !a.taken[c.i] && a.match[c.j] < 0 {
			a.pair(c.i, c.j)
		}
	}
}

// likeness is 0 unless x and y have at least half their values in common, or if
// their names differ all the others.
func likeness(x, y *Item, inY map[uint64]bool) int {
	if x.Class != y.Class {
		return 0
	}
	common, most := 0, max(len(x.Values), len(y.Values))
	for _, v := range x.Values {
		if inY[v] {
			common++
		}
	}
	if common == 0 || 2*common < most || x.Name != y.Name && common < most-1 {
		return 0
	}
	return 1000 * common / most
}

// byPlace pairs items of one class and name that follow the same paired neighbour.
func (a *aligner) byPlace() {
	if a.done() {
		return
	}
	type place struct {
		after       int
		class, name string
	}
	waiting, neighbour := map[place][]int{}, -1
	for i, it := range a.before {
		if a.taken[i] {
			neighbour = i
		} else {
			p := place{neighbour, it.Class, it.Name}
			waiting[p] = append(waiting[p], i)
		}
	}
	neighbour = -1
	for j, it := range a.after {
		if p := (place{neighbour, it.Class, it.Name}); a.match[j] >= 0 {
			neighbour = a.match[j]
		} else if list := waiting[p]; len(list) > 0 {
			a.pair(list[0], j)
			waiting[p] = list[1:]
		}
	}
}
