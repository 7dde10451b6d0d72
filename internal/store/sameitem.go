package store

// This file tells whether an index or a key means the same item in two records of one table.
// A list's items have no ids, so a list that was stored whole is judged by its content.

import (
	"fmt"
	"slices"
	"time"

	"github.com/propbag/propbag/classdef"
)

// ListOf returns the outermost collection that a slot is or is in. It returns false for any other slot.
func (t *Table) ListOf(slot Slot) (Slot, bool) {
	c := t.part(slot).outermost()
	if c == nil {
		return 0, false
	}
	return c.whole, true
}

// PartSlot returns the slot of the part that a name stands for, which may be of a new item.
func (t *Table) PartSlot(name string) (Slot, bool) {
	p := t.partNamed(name)
	if p == nil {
		return 0, false
	}
	return t.addPart(p), true
}

// Displaces reports whether a part may be of another item here than in an earlier record. For a
// length or keys it asks that of every item.
func (r *Record) Displaces(earlier *Record, slot Slot) bool {
	p := r.Table().part(slot)
	if p == nil || r == earlier {
		return false
	}
	versions := itemVersions{before: earlier, after: r, ignored: slot}
	for it := p.in; it != nil; it = it.of.in {
		if !versions.isSame(it) {
			return true
		}
	}
	return p.isExtent(slot) && !versions.areAllSame(p.list)
}

// Restates reports whether the record gives a length or keys around a part that an earlier one doesn't.
func (r *Record) Restates(earlier *Record, slot Slot) bool {
	for it := r.Table().part(slot).in; it != nil; it = it.of.in {
		if r.Own(it.of.extent) != earlier.Own(it.of.extent) {
			return true
		}
	}
	return false
}

type itemVersions struct {
	before, after *Record
	// ignored is a member that is about to be replaced, and so doesn't say what its item is.
	ignored Slot
}

func (v itemVersions) haveSameExtent(c *collection) bool {
	return c.format(v.before.extent(c)) == c.format(v.after.extent(c))
}

func (v itemVersions) areAllSame(c *collection) bool {
	if !v.haveSameExtent(c) {
		return false
	}
	for step := range v.before.extent(c).steps() {
		if it := c.items[step]; it != nil && !v.isSame(it) {
			return false
		}
	}
	return true
}

func (v itemVersions) isSame(it *item) bool {
	c := it.of
	had, has := v.before.hasItem(it, false), v.after.hasItem(it, false)
	switch {
	case had != has:
		return false
	case !c.isList():
		return true
	case !has: // it would be added, after the same number of others
		return v.haveSameExtent(c)
	case v.after.Own(c.extent).State != Present: // only single parts were set, which moves nothing
		return true
	case !slices.ContainsFunc(it.members, v.differs):
		return true
	}
	return v.areAlike(it, it) && !v.tookAnothersValue(it)
}

func (v itemVersions) differs(slot Slot) bool { return !v.agree(slot, slot) }

// agree reports whether one slot had the value that another has now.
func (v itemVersions) agree(was, is Slot) bool {
	before, had := v.before.Stored(was)
	after, has := v.after.Stored(is)
	t := v.after.Table()
	return had == has && (before == after || t.canonical(was, before) == t.canonical(is, after))
}

// canonical spells equal values alike, since one that moves to another item is written anew.
func (t *Table) canonical(slot Slot, text string) string {
	var (
		parsed any
		err    error
	)
	switch t.Property(slot).Kind() {
	case classdef.Bool:
		parsed, err = classdef.Parse[bool](text)
	case classdef.Float, classdef.Vec2, classdef.Vec3, classdef.Vec4:
		parsed, err = classdef.Parse[[]float64](text)
	case classdef.Int:
		parsed, err = classdef.Parse[int64](text)
	case classdef.Uint:
		parsed, err = classdef.Parse[uint64](text)
	case classdef.Color:
		parsed, err = classdef.Parse[classdef.RGBA](text)
	case classdef.Duration:
		parsed, err = classdef.Parse[time.Duration](text)
	default:
		return text
	}
	if err != nil {
		return text
	}
	return fmt.Sprint(parsed)
}

// areAlike reports whether one item had the names that another has now. Numbers and flags are
// the state of an item, and all else says what it is.
func (v itemVersions) areAlike(was, is *item) bool {
	for i, slot := range is.members {
		if slot != v.ignored && !v.agree(was.members[i], slot) && !v.isState(slot) {
			return false
		}
	}
	return true
}

func (v itemVersions) isState(slot Slot) bool {
	switch v.after.Table().Property(slot).Kind() {
	case classdef.String, classdef.Enum, classdef.Ref:
		return false
	case classdef.Untyped:
		text, _ := v.after.Stored(slot)
		_, err := classdef.Parse[float64](text)
		return err == nil
	default:
		return true
	}
}

// tookAnothersValue reports whether an item has gained a value that a like one has lost, as
// happens when items shift or are sorted.
func (v itemVersions) tookAnothersValue(it *item) bool {
	for i, slot := range it.members {
		if !v.differs(slot) {
			continue
		}
		for _, other := range it.of.items {
			if from := other.members[i]; v.agree(from, slot) && v.differs(from) && v.areAlike(other, it) {
				return true
			}
		}
	}
	return false
}
