package merge

import (
	"maps"
	"slices"

	"github.com/propbag/propbag/internal/names"
)

// This file finds changes to different entries that are each sound, but not together.

// bundleAcross makes one conflict of entries that may be anywhere, unless one has a bundle already.
func bundleAcross(property, cause string, members ...*entry) {
	if slices.ContainsFunc(members, func(e *entry) bool { return e.bundle != nil }) {
		return
	}
	b := &bundle{question: question{about: members[0], kind: ofBundle}, subject: members[0], property: property, cause: cause}
	for _, e := range members {
		b.add(e)
		e.mixAbove()
		for side := range e.nodes {
			if above := e.parentIn(Side(side)); above != nil {
				above.holdsBundled = true
			}
		}
	}
}

// bundleNames finds a name that one side's rename gives to one object, and the other side to a sibling.
func bundleNames(files [3]*Node) {
	type place struct {
		parent *entry
		name   string
	}
	var given [3]map[place]*Node
	for _, side := range bothSides {
		given[side] = map[place]*Node{}
		files[side].EachObject(func(n *Node) {
			if old := n.entry.nodes[Base]; n.Has(Named) && n.Name != "" && (old == nil || old.Name != n.Name) {
				given[side][place{entryOf(n.Parent), n.Name}] = n
			}
		})
	}
	for key, ours := range given[Ours] {
		theirs := given[Theirs][key]
		if theirs != nil && theirs.entry != ours.entry && (ours.entry.nodes[Base] != nil || theirs.entry.nodes[Base] != nil) {
			bundleAcross("name", "both sides have given this name, to different objects", naming(ours), naming(theirs))
		}
	}
}

// naming returns what gives an object its name: its name's entry, or for a new object its own.
func naming(object *Node) *entry {
	e := object.entry
	object.eachValue("", func(_ string, v *Node) {
		if v.Has(IsName) && object.entry.nodes[Base] != nil {
			e = entryOf(v)
		}
	})
	return e
}

// bundleInheritance finds objects that would inherit from themselves by a change of each side.
func bundleInheritance(ours, theirs *Node) {
	// bases has, by its object's name, each value that [Inherits] as the result will have it.
	bases := map[string]*Node{}
	changer := map[*Node]Side{}
	for side, file := range [...]*Node{Ours: ours, Theirs: theirs} {
		if file == nil {
			continue
		}
		file.EachObject(func(object *Node) {
			if !object.Has(Unites) {
				return
			}
			object.eachValue("", func(_ string, v *Node) {
				if !v.Has(Inherits) {
					return
				}
				versions := entryOf(v).nodes
				if !sameValue(versions[Base], v) {
					bases[object.Name], changer[v] = v, Side(side)
				} else if sameValue(versions[Ours], versions[Theirs]) {
					bases[object.Name] = v
				}
			})
		})
	}
	for _, name := range slices.Sorted(maps.Keys(bases)) {
		var changed [3][]*entry
		for _, v := range circleFrom(name, name, bases, map[string]bool{}) {
			changed[changer[v]] = append(changed[changer[v]], v.entry)
		}
		if len(changed[Ours]) > 0 && len(changed[Theirs]) > 0 {
			bundleAcross(propertyOf(changed[Ours][0].any()), "with the changes of both sides it would extend itself", slices.Concat(changed[Ours], changed[Theirs])...)
		}
	}
}

// circleFrom returns the values that lead from a name to a goal, or nil.
func circleFrom(name, goal string, bases map[string]*Node, seen map[string]bool) []*Node {
	v := bases[name]
	if v == nil || seen[name] {
		return nil
	}
	seen[name] = true
	for _, use := range v.Rules.Uses(v, nil) {
		if use.Key == goal {
			return []*Node{v}
		}
		if rest := circleFrom(use.Key, goal, bases, seen); rest != nil {
			return append(rest, v)
		}
	}
	return nil
}

// bundleSpellings finds a property that the two sides have set in different ways of spelling it,
// or that one has set and the other has unset.
func (e *entry) bundleSpellings() {
	if !e.nodes[Ours].Has(Flat) || e.nodes[Theirs] == nil {
		return
	}
	ours, theirs := changedProperties(e.nodes[Ours]), changedProperties(e.nodes[Theirs])
	for _, property := range slices.Sorted(maps.Keys(ours)) {
		if other := theirs[property]; other != nil && other != ours[property] {
			bundleAcross(property, ChangedTwoWays, ours[property], other)
		}
	}
}

// changedProperties returns the entry that sets or unsets each property that differs from the base.
func changedProperties(object *Node) map[string]*entry {
	changed := map[string]*entry{}
	object.eachValue("", func(_ string, v *Node) {
		e := entryOf(v)
		old := e.nodes[Base]
		switch {
		case v.Role == Label, v.Has(Prose), sameValue(old, v):
		case v.Has(Unsets):
			for _, name := range v.Names() {
				if !slices.Contains(old.Names(), name) {
					changed[names.Fold(name)] = e
				}
			}
		default:
			changed[names.Fold(propertyOf(v))] = e
		}
	})
	return changed
}
