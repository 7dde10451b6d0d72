package store

// This file gives slots to the parts of lists and maps of records, here called collections.
//
// A class declares only the collection, so its table gains slots as items turn up. A read
// can't add a slot. Whatever names an item, or gives a length or keys, therefore adds
// the slots of all members of those items at once.

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/partname"
)

// collection is a list or a map of records in one table.
type collection struct {
	property *classdef.Property
	// whole is the slot of its own name, and extent that of its length or its keys.
	whole, extent Slot
	// in is the item that it is a member of, or nil.
	in    *item
	items map[string]*item
	// gapless is the first index of a list that has no slots.
	gapless int
}

// item is one record of a collection.
type item struct {
	of *collection
	// step is its index or its key, as a name spells that.
	step    string
	index   int
	members []Slot
}

// part is what a slot is to a collection.
type part struct {
	// in is the item that the slot is in, or nil.
	in *item
	// list is set for a collection's whole and its extent.
	list *collection
}

func (p *part) isExtent(slot Slot) bool { return p != nil && p.list != nil && p.list.extent == slot }
func (p *part) isWhole(slot Slot) bool  { return p != nil && p.list != nil && p.list.whole == slot }

// itemOf returns the item of a collection that the part is in, however deeply, or nil.
func (p *part) itemOf(c *collection) *item {
	if p == nil {
		return nil
	}
	it := p.in
	for it != nil && it.of != c {
		it = it.of.in
	}
	return it
}

// outermost returns the collection of the class that the part is or is in, or nil for no part.
func (p *part) outermost() *collection {
	if p == nil {
		return nil
	}
	c := p.list
	for it := p.in; it != nil; it = c.in {
		c = it.of
	}
	return c
}

func (c *collection) isList() bool { return c.property.Kind() == classdef.List }

func extentName(list *classdef.Property) string {
	if list.Kind() == classdef.List {
		return list.Name() + "." + partname.Length
	}
	return list.Name() + "." + partname.Keys
}

func (t *Table) part(slot Slot) *part { return t.keys[slot].part }

// HasLists reports whether the class has any list or map of records.
func (t *Table) HasLists() bool { return len(t.collections) > 0 }

// IsPart reports whether a slot is a collection, or a part of one.
func (t *Table) IsPart(slot Slot) bool { return t.part(slot) != nil }

// declareCollections follows the declared slots.
func (t *Table) declareCollections() {
	for slot := firstDeclared; slot < t.declared; slot++ {
		if p := t.Property(slot); p.Of() != nil && t.part(slot) == nil {
			t.collections = append(t.collections, t.addCollection(slot, nil))
		}
	}
}

// slotOf returns the slot of a part, which the class may have declared itself.
func (t *Table) slotOf(name string) Slot {
	if slot, ok := t.Find(name); ok {
		return slot
	}
	return t.declare(t.Class.Property(name))
}

func (t *Table) addCollection(whole Slot, in *item) *collection {
	c := &collection{property: t.Property(whole), whole: whole, in: in, items: map[string]*item{}}
	c.extent = t.slotOf(extentName(c.property))
	t.keys[whole].part = &part{in: in, list: c}
	t.keys[c.extent].part = t.keys[whole].part
	t.addItems(c, c.parse(t.Property(c.extent).Default()))
	return c
}

// mostImplied bounds the slots that lengths alone bring, which nesting multiplies. A
// part that is named always gets one.
const mostImplied = 1 << 18

// HasRoomForItems reports whether the table is below the bound on its slots, which it never gives back.
func (t *Table) HasRoomForItems() bool { return t.Len() < mostImplied }

func (t *Table) addItems(c *collection, e extent) {
	for step := range e.steps() {
		if !t.HasRoomForItems() {
			return
		}
		t.addItem(c, step)
	}
}

// addImplied adds the items that an override of a part brings with it.
func (t *Table) addImplied(slot Slot, p *part, text string) {
	if p.isExtent(slot) {
		t.addItems(p.list, p.list.parse(text))
	}
	for it := p.in; it != nil; it = it.of.in {
		for c := it.of; c.isList() && c.gapless < it.index && t.HasRoomForItems(); {
			t.addItem(c, strconv.Itoa(c.gapless))
		}
	}
}

func (t *Table) addItem(c *collection, step string) *item {
	if it := c.items[step]; it != nil {
		return it
	}
	it := &item{of: c, step: strings.Clone(step)}
	it.index, _ = partname.Index(step)
	c.items[it.step] = it
	for c.isList() && c.items[strconv.Itoa(c.gapless)] != nil {
		c.gapless++
	}
	for member := range c.property.Of().Members() {
		slot := t.slotOf(c.property.Name() + "." + step + "." + member.Name())
		it.members = append(it.members, slot)
		t.keys[slot].part = &part{in: it}
		if t.Property(slot).Of() != nil {
			t.addCollection(slot, it)
		}
	}
	return it
}

// partNamed returns the declaration of the part that a name stands for, or nil.
func (t *Table) partNamed(name string) *classdef.Property {
	if len(t.collections) == 0 {
		return nil
	}
	p := t.Class.Property(name)
	if p == nil || t.collectionAbove(p.Name()) == nil {
		return nil
	}
	return p
}

// collectionAbove returns the outermost collection that has a part of exactly that name, or nil.
func (t *Table) collectionAbove(name string) *collection {
	for _, c := range t.collections {
		if _, ok := partname.Below(name, c.property.Name()); ok {
			return c
		}
	}
	return nil
}

// addPart returns the slot of a part, and adds the items that it is in.
func (t *Table) addPart(p *classdef.Property) Slot {
	name := p.Name()
	for end := range len(name) {
		if name[end] != '.' {
			continue
		}
		slot, known := t.Find(name[:end])
		step, _, isMember := strings.Cut(name[end+1:], ".")
		if known && isMember && t.part(slot).isWhole(slot) {
			t.addItem(t.part(slot).list, step)
		}
	}
	return t.slotOf(name)
}

// ownTable precedes what may add parts. Objects outside any level share a table across
// goroutines, and that must not change.
func (r *Record) ownTable() {
	if t := r.Table(); t.isShared && len(t.collections) > 0 {
		r.shape = NewTable(t.Class, false, nil, "").shape(r.shape.shapeKey)
	}
}

// extent says which items a collection has: those of a list by their number, and those
// of a map by their steps, which are sorted.
type extent struct {
	length int
	keys   []string
}

// parse reads a length or keys. What can't be read gives no items.
func (c *collection) parse(text string) extent {
	if c.isList() {
		length, _ := classdef.Parse[int](text) // a check or a read reports it
		return extent{length: min(max(length, 0), partname.MostItems)}
	}
	keys, _ := classdef.Parse[[]string](text)
	for i, key := range keys {
		keys[i] = partname.Step(partname.Key(key))
	}
	slices.Sort(keys)
	return extent{keys: slices.Compact(keys)}
}

func (c *collection) format(e extent) string {
	if c.isList() {
		return strconv.Itoa(e.length)
	}
	text, _ := classdef.Format(e.keys) // strings always have a text
	return text
}

func (e extent) has(it *item) bool {
	if it.of.isList() {
		return it.index < e.length
	}
	_, found := slices.BinarySearch(e.keys, it.step)
	return found
}

// with returns an extent that has an item too, and in a list all before that.
func (e extent) with(it *item) extent {
	if it.of.isList() {
		return extent{length: max(e.length, it.index+1)}
	}
	if i, found := slices.BinarySearch(e.keys, it.step); !found {
		return extent{keys: slices.Insert(slices.Clip(e.keys), i, it.step)}
	}
	return e
}

func (e extent) steps() iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range e.length {
			if !yield(strconv.Itoa(i)) {
				return
			}
		}
		slices.Values(e.keys)(yield)
	}
}

// PartNames yields the names of the parts of a class's collections that a typo may have
// meant. They have the indexes and keys of the typed name.
func PartNames(properties iter.Seq[*classdef.Property], typed string) iter.Seq[string] {
	steps := strings.Split(typed, ".")
	var found []string
	var visit func(prefix string, properties iter.Seq[*classdef.Property])
	visit = func(prefix string, properties iter.Seq[*classdef.Property]) {
		for p := range properties {
			if prefix != "" {
				found = append(found, prefix+p.Name())
			}
			if p.Of() == nil {
				continue
			}
			name, step := prefix+p.Name()+".", "0"
			if at := strings.Count(name, "."); at < len(steps)-1 {
				if _, isIndex := partname.Index(steps[at]); isIndex || p.Kind() == classdef.Map {
					step = steps[at]
				}
			}
			found = append(found, prefix+extentName(p))
			visit(name+step+".", p.Of().Members())
		}
	}
	visit("", properties)
	return slices.Values(found)
}
