package store

// A collection that is stored whole repeats the values that it has inherited. This file takes out
// again those that are borrowed: the object has them from an overlay, and its file must not.

import (
	"maps"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
)

// Lender says what a record has borrowed.
type Lender struct {
	// Gives reports whether what a layer says of a slot is borrowed.
	Gives func(Slot, Origin) bool
	// Holds reports whether a collection's items are not its file's at all, so that no change can be written.
	Holds func(list Slot) bool
}

// Refusal is a collection whose change can't be written without what is borrowed.
type Refusal struct {
	List Slot
	// Pos is the place of one of the values in the way, if that is known.
	Pos diag.Position
}

// WithoutBorrowed returns a record that says what r has changed since an earlier one, and repeats
// nothing borrowed. That may be r itself. A refused collection is as in the earlier one. It only reads.
func (r *Record) WithoutBorrowed(earlier *Record, lender Lender) (*Record, []Refusal) {
	if r == earlier || len(r.Table().collections) == 0 {
		return r, nil
	}
	before := earlier.Copy()
	before.shape = r.shape // the template may have changed too
	result := r
	var refusals []Refusal
	for _, c := range r.Table().collections {
		changed := r.changedParts(before, c)
		if len(changed) == 0 {
			continue
		}
		l := newLoan(before, r, c, lender.Gives)
		var (
			kept map[Slot]bool
			ok   bool
		)
		switch {
		case lender.Holds(c.whole):
		case len(l.borrowed) == 0:
			continue
		default:
			kept, ok = l.changesToKeep(changed)
		}
		if !ok {
			refusals = append(refusals, Refusal{c.whole, l.firstPlace()})
		}
		for _, slot := range changed {
			if kept[slot] {
				continue
			}
			if result == r {
				result = r.Copy()
			}
			result.Put(slot, before.Own(slot))
		}
	}
	return result, refusals
}

// changedParts returns the parts of an outermost collection whose overrides differ in an earlier record.
func (r *Record) changedParts(earlier *Record, c *collection) []Slot {
	var changed []Slot
	for slot, o := range r.Since(earlier) {
		if r.Table().part(slot).outermost() == c && o != earlier.Own(slot) {
			changed = append(changed, slot)
		}
	}
	return changed
}

// loan is what one outermost collection had borrowed before it was changed.
type loan struct {
	itemVersions
	list *collection
	// borrowed has the parts whose values are, and added the items that are there only through those.
	borrowed map[Slot]Origin
	added    map[*item]bool
}

func newLoan(before, after *Record, c *collection, isBorrowed func(Slot, Origin) bool) *loan {
	l := &loan{itemVersions: itemVersions{before: before, after: after}, list: c, borrowed: map[Slot]Origin{}, added: map[*item]bool{}}
	t := before.Table()
	lent, owned := map[*item]bool{}, map[*collection]extent{}
	before.visitParts(c, func(slot Slot) bool {
		p := t.part(slot)
		for _, o := range before.Origins(slot) {
			isImplied := p.isExtent(slot) && !before.isStated(slot, o)
			isLent := !isImplied && isBorrowed(slot, o)
			if isLent && o.Wins {
				l.borrowed[slot] = o
			}
			if isImplied || o.State != Present {
				continue
			}
			if p.isExtent(slot) && !isLent {
				owned[p.list] = p.list.parse(o.Text)
			}
			for it := p.in; it != nil && o.Source != FromClass; it = it.of.in {
				if isLent {
					lent[it] = true
				} else {
					owned[it.of] = owned[it.of].with(it)
				}
			}
		}
		return true
	})
	for it := range lent {
		if !owned[it.of].has(it) {
			l.added[it] = true
		}
	}
	return l
}

func (l *loan) firstPlace() diag.Position {
	for _, slot := range slices.Sorted(maps.Keys(l.borrowed)) {
		if pos := l.borrowed[slot].Pos; pos.File != "" {
			return pos
		}
	}
	return diag.Position{}
}

// isStated is false of the origin of a length or keys that only the items imply.
func (r *Record) isStated(slot Slot, o Origin) bool {
	switch o.Source {
	case FromObject:
		return r.Own(slot).State == Present
	case FromTemplate:
		for given, v := range r.Table().templateValues(r.Shape().Template, false) {
			if given == slot && v.Pos == o.Pos {
				return true
			}
		}
		return false
	default:
		return o.Source == FromClass || o.Pos.File != ""
	}
}

// changesToKeep returns those of the changed overrides that are to be written, or false if
// no choice of them is right.
func (l *loan) changesToKeep(changed []Slot) (map[Slot]bool, bool) {
	kept := map[Slot]bool{}
	isWhole := slices.ContainsFunc(changed, l.isUnderOwnExtent)
	if isWhole && l.keepDifferences(changed, kept) {
		return kept, true
	}
	if isWhole && l.repeatsBorrowed() || !isWhole && slices.ContainsFunc(changed, l.needsAddedItem) {
		return nil, false
	}
	for _, slot := range changed {
		kept[slot] = true
	}
	return kept, true
}

func (l *loan) isUnderOwnExtent(slot Slot) bool {
	p := l.after.Table().part(slot)
	if p.isExtent(slot) && l.after.Own(slot).State == Present {
		return true
	}
	return p.in != nil && l.after.Own(p.in.of.extent).State == Present
}

// needsAddedItem reports whether an override would bring an added item into the file, or leave a gap for one.
func (l *loan) needsAddedItem(slot Slot) bool {
	if l.after.Own(slot).State != Present {
		return false
	}
	for it := l.after.Table().part(slot).in; it != nil; it = it.of.in {
		for added := range l.added {
			if added == it || added.of == it.of && it.of.isList() && added.index < it.index {
				return true
			}
		}
	}
	return false
}

// keepDifferences keeps only the overrides that change a value. That is right, and it returns
// true, if each item that stays has kept its place.
func (l *loan) keepDifferences(changed []Slot, kept map[Slot]bool) bool {
	for _, slot := range changed {
		p := l.after.Table().part(slot)
		if _, isThere := l.after.Stored(slot); isThere && !l.differs(slot) {
			continue
		}
		if p.isExtent(slot) && l.onlyGainsKeys(p.list) {
			continue // the new members imply them
		}
		_, isBorrowed := l.borrowed[slot]
		if p.isExtent(slot) && (isBorrowed || l.keepsAddedItem(p.list)) || l.needsAddedItem(slot) || l.isDisplaced(p.in) {
			return false
		}
		kept[slot] = true
	}
	return true
}

func (l *loan) onlyGainsKeys(c *collection) bool {
	if c.isList() || l.before.Own(c.extent).State == Present || !l.keepsAddedItem(c) {
		return false
	}
	now := l.after.extent(c).keys
	return !slices.ContainsFunc(l.before.extent(c).keys, func(key string) bool { return !slices.Contains(now, key) })
}

func (l *loan) keepsAddedItem(c *collection) bool {
	for added := range l.added {
		if added.of == c && l.after.hasItem(added, false) {
			return true
		}
	}
	return false
}

// isDisplaced reports whether another item has taken the place of one, or of one that it is in.
// A new item counts if it has come from another place.
func (l *loan) isDisplaced(it *item) bool {
	for ; it != nil; it = it.of.in {
		switch {
		case !l.after.hasItem(it, false):
		case l.before.hasItem(it, false) && !l.isSame(it):
			return true
		case !l.before.hasItem(it, false) && l.tookAnothersValue(it):
			return true
		}
	}
	return false
}

// repeatsBorrowed reports whether a collection that is stored whole may have anything borrowed, in any place.
func (l *loan) repeatsBorrowed() bool {
	t := l.after.Table()
	type memberValue struct{ member, text string }
	valueOf := func(slot Slot, text string) memberValue {
		name := t.Name(slot)
		return memberValue{name[strings.LastIndexByte(name, '.'):], t.canonical(slot, text)}
	}
	values := map[memberValue]bool{}
	for slot, o := range l.borrowed {
		if p := t.part(slot); p.isExtent(slot) && l.keepsAnyItem(p.list) {
			return true // the items that it hides would be lost
		} else if p.list == nil {
			values[valueOf(slot, o.Text)] = true
		}
	}
	for added := range l.added {
		isInherited := func(slot Slot) bool { return t.part(slot).list == nil && l.after.Own(slot).State != Present }
		if l.after.hasItem(added, false) && slices.ContainsFunc(added.members, isInherited) {
			return true
		}
	}
	for slot, own := range l.after.Overrides() {
		if p := t.part(slot); p.outermost() == l.list && p.list == nil && own.State == Present && values[valueOf(slot, own.Text)] {
			return true
		}
	}
	return false
}

func (l *loan) keepsAnyItem(c *collection) bool {
	now := l.after.extent(c)
	return now.length+len(now.keys) > 0
}
