package store

// This file binds a collection to a Go slice, array or map.

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/partname"
)

// bound returns the collection that a field is bound to and its layout, or nils. A
// class that was derived after the binding may have declared the name anew.
func (r *Record) bound(f *field) (*collection, Layout) {
	t := r.Table()
	slot, ok := t.Find(f.name)
	if f.items == nil || !ok || !t.part(slot).isWhole(slot) {
		return nil, nil
	}
	if t.Property(slot).Of() == f.record {
		return t.part(slot).list, f.items
	}
	l, _ := f.items.fit(t.Class, t.Property(slot), f.goType) // nil if it no longer does
	return t.part(slot).list, l
}

// pushItems writes a bound collection. One member alone is written in place, which keeps
// a restore of many linear.
func (r *Record) pushItems(f *field, changed []string) {
	c, l := r.bound(f)
	if l == nil {
		return
	}
	if len(changed) == 1 && r.pushMember(f, l, changed[0]) {
		return
	}
	r.decodeItems(c, l, r.variable(f), r.badItemWarner(f))
	r.holdAll(f)
}

func (r *Record) pushMember(f *field, l Layout, name string) bool {
	slot, known := r.Table().Find(name)
	if !known || r.Table().part(slot) == nil || r.Table().part(slot).list != nil || !r.has(slot) {
		return false
	}
	rest, _ := partname.Below(name, f.name)
	return l.at(r.variable(f), rest, true, func(member reflect.Value) {
		if err := r.decodeStored(slot, member); err != nil {
			r.badItemWarner(f)(name, err)
		}
		if holdsObject(member.Type()) {
			r.hold(name, targetIn(member))
		}
	}) == reached
}

func (r *Record) badItemWarner(f *field) func(string, error) {
	binding := *f
	return func(name string, err error) {
		r.WarnBadValue(name, err, func() (still error) {
			if c, l := r.bound(&binding); l != nil {
				r.decodeItems(c, l, reflect.New(binding.goType).Elem(), func(part string, err error) {
					if part == name {
						still = err
					}
				})
			}
			return still
		})
	}
}

// partsAmong returns those of some names that are a collection's, or those of its parts.
func partsAmong(changed []string, whole string) []string {
	var parts []string
	for _, name := range changed {
		if _, isPart := partname.Below(name, whole); isPart || name == whole {
			parts = append(parts, name)
		}
	}
	return parts
}

func (r *Record) itemsDrifted(f field) bool {
	c, l := r.bound(&f)
	return l != nil && r.itemsDiffer(c, l, r.variable(&f), func(string, error) {})
}

// SyncItems is [Record.Sync] for bound collections alone. It precedes a change to a part,
// after which the whole variable may be written.
func (r *Record) SyncItems() {
	if !r.plan().hasItems {
		return
	}
	var changed []string
	fields := r.fields()
	for i := range fields {
		names, _ := r.syncCollection(&fields[i]) // a save reports what has no text
		changed = append(changed, names...)
	}
	r.tellSynced(changed)
}

// syncCollection stores a bound collection whole if the game has changed anything in it.
// It returns the parts whose values that changes, and an error for those that have no text.
func (r *Record) syncCollection(f *field) (changed []string, failed error) {
	c, l := r.bound(f)
	if l == nil {
		return nil, nil
	}
	fail := func(name string, err error) {
		err = r.unstorable(f, name, err)
		if slot, _ := r.Table().Lookup(name); r.Table().Saved(slot) {
			failed = errors.Join(failed, err)
		}
	}
	if !r.itemsDiffer(c, l, r.variable(f), fail) {
		return nil, failed
	}
	failed = nil
	r.ownTable()
	c, l = r.bound(f)
	traced := r.traceField(f)
	changes, err := r.spread(c, l, r.variable(f), traced, fail)
	if err != nil {
		fail(f.name, err)
	}
	for _, change := range changes {
		changed = append(changed, r.storeWithConsequences(change.slot, change.Override)...)
	}
	r.pinAssigned(f)
	if err == nil {
		r.settleDangling(traced)
	}
	return distinct(changed), failed
}

// livePart visits what a bound collection holds for a part of exactly that name.
func (r *Record) livePart(name string, visit func(reflect.Value)) reach {
	fields := r.fields()
	for i := range fields {
		if rest, ok := partname.Below(name, fields[i].name); ok && fields[i].items != nil {
			if _, l := r.bound(&fields[i]); l != nil {
				return l.at(r.variable(&fields[i]), rest, false, visit)
			}
		}
	}
	return notBound
}

// Assigned is a part of a bound collection that the game has changed, added or taken away.
type Assigned struct {
	Property *classdef.Property
	Text     string
	// Err is why it has no text, and an [ErrUnknown] if its item is gone.
	Err error
}

// AssignedPart returns the part that a name stands for, if a bound collection has it otherwise
// than it is stored. Such a part may have no slot yet.
func (r *Record) AssignedPart(name string) (Assigned, bool) {
	t := r.Table()
	if r.flags&indirect == 0 || len(t.collections) == 0 {
		return Assigned{}, false
	}
	slot, known := t.Find(name)
	var a Assigned
	if known && t.IsPart(slot) {
		a.Property = t.Property(slot)
	} else if !known {
		a.Property = t.partNamed(name)
	}
	if a.Property == nil {
		return a, false
	}
	slot, known = t.Find(a.Property.Name())
	isStored, differs := known && r.has(slot), true
	switch r.livePart(a.Property.Name(), func(v reflect.Value) {
		if text, ok := r.tracedText(a.Property.Name(), v); ok {
			a.Text = text
			differs = !isStored || held{text: text} != r.unassigned(a.Property.Name(), v.Type())
		} else if isStored {
			a.Text, differs, a.Err = r.partDiffers(slot, v)
		} else {
			a.Text, a.Err = r.encodeVariable(a.Property.Name(), a.Property, v)
		}
		if a.Err != nil {
			a.Text = fmt.Sprint(v)
		}
	}) {
	case reached:
		return a, differs || a.Err != nil
	case noItem:
		a.Err = &missingItemError{t.Class.Name(), name}
		return a, isStored
	default:
		return a, false
	}
}

// partDiffers is [Record.Differs], for which keys in another order are the same.
func (r *Record) partDiffers(slot Slot, v reflect.Value) (string, bool, error) {
	text, differs, err := r.Differs(slot, v)
	if p := r.Table().part(slot); differs && p.isExtent(slot) {
		differs = text != p.list.format(r.extent(p.list))
	}
	return text, differs, err
}
