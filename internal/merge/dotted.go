package merge

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// The last parts of the names that give a list's length and a map's keys.
const (
	lengthSuffix = ".length"
	KeysSuffix   = ".keys"
)

// dottedList is a list that is spelled as dotted names, such as loot.0.item and loot.length.
// Its items are known only by their places.
type dottedList struct {
	length  *entry
	members []listMember
}

type listMember struct {
	*entry
	index int
	// name is what follows the index.
	name string
}

func (e *entry) isChangedBy(side Side) bool {
	return e != nil && !sameValue(e.nodes[Base], e.nodes[side])
}

// bundleLists finds the dotted lists and maps among an entry's values that can't be merged name by name.
func (e *entry) bundleLists() {
	lists := map[string]*dottedList{}
	listOf := func(name string) *dottedList {
		if lists[name] == nil {
			lists[name] = new(dottedList)
		}
		return lists[name]
	}
	e.eachKeyed(func(child *entry) {
		key := child.any().Key
		if name, isLength := strings.CutSuffix(key, lengthSuffix); isLength {
			listOf(name).length = child
		} else if strings.HasSuffix(key, KeysSuffix) {
			e.bundleMap(child)
		}
		for at, r := range key {
			if r != '.' {
				continue
			}
			place, name, _ := strings.Cut(key[at+1:], ".")
			if index, err := strconv.Atoi(place); err == nil {
				list := listOf(key[:at])
				list.members = append(list.members, listMember{child, index, name})
			}
		}
	})
	for _, name := range slices.Sorted(maps.Keys(lists)) { // a list comes before those in its items
		if list := lists[name]; list.isUnsure() {
			bundleAcross(name, "both sides have changed this list, and its items may have other places", list.entries()...)
		}
	}
}

func (l *dottedList) entries() (all []*entry) {
	for _, m := range l.members {
		all = append(all, m.entry)
	}
	if l.length != nil {
		all = append(all, l.length)
	}
	return all
}

// isUnsure reports whether an index may mean other items on the two sides.
func (l *dottedList) isUnsure() bool {
	differs := func(e *entry) bool { return !sameValue(e.nodes[Ours], e.nodes[Theirs]) }
	if len(l.members) == 0 || !slices.ContainsFunc(l.entries(), differs) {
		return false
	}
	for _, side := range bothSides {
		touched := l.touchedBy(side.other())
		isTouched := len(touched) > 0 || l.length.isChangedBy(side.other())
		if isTouched && l.mayHaveShifted(side) || slices.ContainsFunc(touched, l.lostOrNewIn(side)) {
			return true
		}
	}
	return l.length.isChangedBy(Ours) && l.length.isChangedBy(Theirs)
}

// touchedBy returns the index of each member that a side has set.
func (l *dottedList) touchedBy(side Side) (indexes []int) {
	for _, m := range l.members {
		if m.nodes[side] != nil && m.isChangedBy(side) {
			indexes = append(indexes, m.index)
		}
	}
	return indexes
}

func (l *dottedList) itemsIn(side Side) map[int]bool {
	items := map[int]bool{}
	for _, m := range l.members {
		if m.nodes[side] != nil {
			items[m.index] = true
		}
	}
	return items
}

// lostOrNewIn returns a test of whether a side has removed, cut off or appended the item of an index.
func (l *dottedList) lostOrNewIn(side Side) func(index int) bool {
	old, now := l.itemsIn(Base), l.itemsIn(side)
	length := -1
	if l.length.isChangedBy(side) && l.length.nodes[side] != nil {
		length, _ = strconv.Atoi(strings.TrimSpace(l.length.nodes[side].Value))
	}
	return func(index int) bool {
		return len(old) > 0 && old[index] != now[index] || length >= 0 && index >= length
	}
}

// mayHaveShifted reports whether a side has rewritten members and changed the number of
// items, or has given one item a value that it took from another.
func (l *dottedList) mayHaveShifted(side Side) bool {
	type value struct{ name, text string }
	taken, isRewritten := map[value]bool{}, false
	for _, m := range l.members {
		if old := m.nodes[Base]; old != nil && m.isChangedBy(side) {
			taken[value{m.name, old.Value}] = true
			isRewritten = isRewritten || m.nodes[side] != nil
		}
	}
	isResized := l.length.isChangedBy(side) || len(l.itemsIn(side)) != len(l.itemsIn(Base))
	return isResized && isRewritten || slices.ContainsFunc(l.members, func(m listMember) bool {
		return m.nodes[side] != nil && m.isChangedBy(side) && taken[value{m.name, m.nodes[side].Value}]
	})
}

// bundleMap sets one side's list of a map's keys against the other's values under a key that it leaves out.
func (e *entry) bundleMap(keys *entry) {
	name := strings.TrimSuffix(keys.any().Key, KeysSuffix)
	for _, side := range bothSides {
		if keys.nodes[side] == nil || !keys.isChangedBy(side) {
			continue
		}
		other, members, isLeftOut := side.other(), []*entry{keys}, false
		has := func(n *Node, key string) bool {
			return slices.ContainsFunc(n.Names(), func(listed string) bool { return strings.EqualFold(listed, key) })
		}
		e.eachKeyed(func(child *entry) {
			rest, isMember := strings.CutPrefix(child.any().Key, name+".")
			if !isMember || child == keys {
				return
			}
			members = append(members, child)
			key, _, _ := strings.Cut(rest, ".")
			isKept := has(keys.nodes[side], key) || has(keys.nodes[other], key) && !has(keys.nodes[Base], key)
			isLeftOut = isLeftOut || !isKept && child.nodes[other] != nil && child.isChangedBy(other)
		})
		if isLeftOut {
			bundleAcross(name, "the keys of this map in "+side.String()+" leave out one that "+other.String()+" has changed", members...)
		}
	}
}
