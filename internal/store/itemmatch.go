package store

// This file says which item of a Go value is which stored one. Items have no identity, so it
// pairs them only where moves alone, or edits alone, explain what the game has done.

import (
	"reflect"
	"slices"
)

// portrait is what an item can be known by.
type portrait struct {
	name, step string
	item       reflect.Value
	// objects spells what its own members hold, and values spells all members, nested ones too.
	objects, values string
	// dangles is true of a stored item that has a dangling reference.
	dangles bool
	// firstNil is the name of its first member that could hold an object, and holds none.
	firstNil string
	partner  *portrait
}

func pair(was, is *portrait) { was.partner, is.partner = is, was }

func objectsOf(p *portrait) string { return p.objects }
func valuesOf(p *portrait) string  { return p.values }
func stepOf(p *portrait) string    { return p.step }

// unpairedBy groups the items that have no partner yet, and keeps their order.
func unpairedBy(items []*portrait, key func(*portrait) string) map[string][]*portrait {
	groups := map[string][]*portrait{}
	for _, p := range items {
		if p.partner == nil {
			groups[key(p)] = append(groups[key(p)], p)
		}
	}
	return groups
}

// matchItems gives partners to the items that are certain. Partners hold the same objects.
func matchItems(old, now []*portrait, isMap bool) {
	if isMap {
		pairUnchanged(old, now)
	}
	oldKin, newKin := unpairedBy(old, objectsOf), unpairedBy(now, objectsOf)
	oldTwins, newTwins := unpairedBy(old, valuesOf), unpairedBy(now, valuesOf)
	isEdited := slices.ContainsFunc(now, func(p *portrait) bool {
		return p.partner == nil && oldKin[p.objects] != nil && len(newTwins[p.values]) > len(oldTwins[p.values])
	})
	for objects, was := range oldKin {
		is := newKin[objects]
		switch {
		case allSurvive(was, is) || !isEdited:
			pairTwins(was, is)
		case isMap:
			pairByKey(was, is)
		default:
			pairInPlace(was, is)
		}
	}
}

// allSurvive reports whether each stored item's values occur at least as often as they did.
func allSurvive(old, now []*portrait) bool {
	twins := unpairedBy(now, valuesOf)
	for values, was := range unpairedBy(old, valuesOf) {
		if len(twins[values]) < len(was) {
			return false
		}
	}
	return true
}

// pairTwins pairs items with equal values, wherever they are. If the game has deleted some of
// several such, there is no telling which.
func pairTwins(old, now []*portrait) {
	twins := unpairedBy(now, valuesOf)
	for values, was := range unpairedBy(old, valuesOf) {
		is := twins[values]
		anyDangles := slices.ContainsFunc(was, func(p *portrait) bool { return p.dangles })
		if len(is) > len(was) {
			pairUnchanged(was, is)
		} else if len(is) == len(was) || !anyDangles {
			for i := range is {
				pair(was[i], is[i])
			}
		}
	}
}

// pairUnchanged pairs items that have equal values at the same index or key.
func pairUnchanged(old, now []*portrait) {
	at := unpairedBy(now, stepOf)
	for _, was := range old {
		if is := at[was.step]; is != nil && is[0].values == was.values {
			pair(was, is[0])
		}
	}
}

// pairInPlace pairs items that fill the places which they did. Of several edited ones, any may
// have moved as well. One that has become zero is a place that the game has cleared.
func pairInPlace(old, now []*portrait) {
	if !slices.EqualFunc(old, now, func(was, is *portrait) bool { return was.step == is.step }) {
		return
	}
	pairUnchanged(old, now)
	var edited []int
	for i := range old {
		if old[i].partner == nil {
			edited = append(edited, i)
		}
	}
	if len(edited) == 1 && !now[edited[0]].item.IsZero() {
		pair(old[edited[0]], now[edited[0]])
	}
}

// pairByKey pairs a map's edited items, less those that look as if they came from another key.
func pairByKey(old, now []*portrait) {
	at, twins := unpairedBy(now, stepOf), unpairedBy(old, valuesOf)
	for _, was := range old {
		if is := at[was.step]; is != nil && twins[is[0].values] == nil && !is[0].item.IsZero() {
			pair(was, is[0])
		}
	}
}
