package store

// This file reads and writes a whole collection as a Go slice, array or map.

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"

	"github.com/propbag/propbag/internal/xmlsrc"
)

// layoutFor returns the collection that a slot is, and how a Go type holds it.
func (r *Record) layoutFor(slot Slot, goType reflect.Type) (*collection, Layout, error) {
	t := r.Table()
	l, err := LayoutOf(goType)
	if err != nil {
		return nil, nil, err
	}
	if l == nil {
		return nil, nil, fmt.Errorf("it holds records, and %v is no slice, array or map of structs", goType)
	}
	l, err = l.fit(t.Class, t.Property(slot), goType)
	return t.part(slot).list, l, err
}

// HoldsItems reports whether a name stands for a list or a map of records.
func (r *Record) HoldsItems(name string) bool {
	t := r.Table()
	if len(t.collections) == 0 {
		return false
	}
	p := t.partNamed(name)
	if slot, ok := t.Alias(name); ok && p == nil {
		p = t.Property(slot)
	}
	return p != nil && p.Of() != nil
}

// DecodeNamed is [Record.Decode] by name, which also takes a collection, and a part that
// only a bound variable has so far.
func (r *Record) DecodeNamed(name string, variable reflect.Value) error {
	if r.HoldsItems(name) {
		return r.decodeWhole(name, variable)
	}
	if a, ok := r.AssignedPart(name); ok {
		if a.Err == nil && holdsObject(variable.Type()) {
			return r.decodeObject(a.Property.Name(), a.Text, variable)
		}
		return cmp.Or(a.Err, a.Property.Decode(a.Text, variable.Addr().Interface()))
	}
	slot, err := r.Slot(name)
	if err != nil {
		return err
	}
	return r.Decode(slot, variable)
}

// decodeWhole stores a collection's effective value in an addressable variable. Bad values
// are returned, and the others copied.
func (r *Record) decodeWhole(name string, variable reflect.Value) error {
	r = r.Settled()
	slot, err := r.Slot(name)
	if err != nil {
		return err
	}
	c, l, err := r.layoutFor(slot, variable.Type())
	if err != nil {
		return err
	}
	r.decodeItems(c, l, variable, func(part string, bad error) { err = errors.Join(err, fmt.Errorf("%s: %w", part, bad)) })
	return err
}

func readItems[T any](r *Record, name string) (T, error) {
	var items T
	err := r.decodeWhole(name, reflect.ValueOf(&items).Elem())
	return items, err
}

// Settled returns a record that has what the game has assigned to bound collections as
// overrides. That is r itself unless the game has changed one. It only reads r.
func (r *Record) Settled() *Record {
	if p := r.plan(); !p.hasItems || !slices.ContainsFunc(p.fields, r.itemsDrifted) {
		return r
	}
	from := r.Table()
	t := NewTable(from.Class, from.Open, nil, "")
	t.settledFrom = r
	settled := &Record{shape: t.plain}
	for slot := range r.Slots() {
		if text, _ := r.Stored(slot); from.IsPart(slot) {
			settled.Put(t.Intern(from.Name(slot)), Given(text))
		}
	}
	for _, f := range r.fields() {
		if c, l := settled.bound(&f); l != nil && r.itemsDrifted(f) {
			changes, _ := settled.spread(c, l, r.variable(&f), r.traceField(&f), func(string, error) {}) // what has no text stays as it is stored
			for _, change := range changes {
				settled.Put(change.slot, change.Override)
			}
		}
	}
	return settled
}

// LiveSlots is [Record.Slots] with the items that bound collections have now. Since the
// record may have no slots for those yet, each comes with the record whose slot it is.
func (r *Record) LiveSlots() iter.Seq2[*Record, Slot] {
	return func(yield func(*Record, Slot) bool) {
		settled := r.Settled()
		r.visitSlots(func(slot Slot) bool { return yield(r, slot) }, func(c *collection) bool {
			same := settled.Table().part(c.whole).list // declared slots are numbered alike
			return settled.visitParts(same, func(slot Slot) bool { return yield(settled, slot) })
		})
	}
}

// spread returns the overrides that make a collection a Go value: its length or keys, and
// every member. Sparser ones would let a later change to a template mix its items with these.
//
// A member that has no text is told to failed, and keeps the value that it has.
func (r *Record) spread(c *collection, l Layout, list reflect.Value, traced dangling, failed func(name string, err error)) ([]setting, error) {
	t := r.Table()
	var changes []setting
	err := l.Walk(c.property.Name(), list, func(name string, v reflect.Value) {
		slot := t.Intern(name)
		if isNilObject(v) {
			changes = append(changes, setting{slot, Given(traced.kept[name].text)})
			return
		}
		text, err := r.textFor(slot, v)
		if err != nil {
			failed(name, err)
			return
		}
		changes = append(changes, setting{slot, Given(text)})
	})
	added := 0
	for _, change := range changes {
		if r.Own(change.slot).State == Absent {
			added++
		}
	}
	if err == nil && int(r.count)+added >= xmlsrc.MaxAttrs {
		err = fmt.Errorf("the object would have more than the limit of %d values", xmlsrc.MaxAttrs)
	}
	if err != nil {
		return nil, err
	}
	return changes, nil
}

// textFor returns a variable's text, in the stored spelling if that is of the same value.
func (r *Record) textFor(slot Slot, variable reflect.Value) (string, error) {
	text, differs, err := r.Differs(slot, variable)
	if differs || err != nil {
		return text, err
	}
	if stored, has := r.Stored(slot); has && (holdsObject(variable.Type()) || r.mirror(slot, variable.Type()).err == nil) {
		return stored, nil
	}
	return r.encodeVariable(r.Table().Name(slot), r.Table().Property(slot), variable)
}

// Change is an override for a slot.
type Change struct {
	Slot Slot
	Override
}

// PrepareItems is [Record.Prepare] for a slice, array or map of structs. It returns nil,
// without an error, for any other value or property.
func (r *Record) PrepareItems(name string, v any) ([]Change, error) {
	if v == nil || !r.HoldsItems(name) {
		return nil, nil
	}
	if l, err := LayoutOf(reflect.TypeOf(v)); l == nil && err == nil {
		return nil, nil
	}
	whole, _, err := r.Prepare(name, "")
	if err != nil {
		return nil, err
	}
	c, l, err := r.layoutFor(whole, reflect.TypeOf(v))
	if err != nil {
		return nil, r.Blame(name, err)
	}
	var refused error
	if l.holdsObjects() {
		r.SyncItems() // or its pins would replace those of v
		c = r.Table().part(whole).list
	}
	traced := r.trace(c, l, reflect.ValueOf(v))
	settings, err := r.spread(c, l, reflect.ValueOf(v), traced, func(part string, err error) { refused = errors.Join(refused, r.Blame(part, err)) })
	if err != nil {
		return nil, r.Blame(name, err)
	}
	changes := make([]Change, len(settings))
	for i, s := range settings {
		_, text, err := r.Prepare(r.Table().Name(s.slot), s.Text)
		changes[i], refused = Change{s.slot, Given(text)}, errors.Join(refused, err)
	}
	if refused != nil {
		return nil, refused
	}
	r.pinItems(c, l, reflect.ValueOf(v), changes)
	r.settleDangling(traced)
	return changes, nil
}

// DiffersFromItems reports whether a Go value is not the collection's effective value.
func (r *Record) DiffersFromItems(name string, list reflect.Value) (bool, error) {
	r = r.Settled()
	slot, err := r.Slot(name)
	if err != nil {
		return false, err
	}
	c, l, err := r.layoutFor(slot, list.Type())
	if err != nil {
		return false, err
	}
	differs := r.itemsDiffer(c, l, list, func(part string, bad error) { err = errors.Join(err, fmt.Errorf("%s: %w", part, bad)) })
	return differs, err
}

// storeWithConsequences stores a part and its [Record.Consequences].
func (r *Record) storeWithConsequences(slot Slot, o Override) []string {
	var changed []string
	for other, with := range r.Consequences(slot, o) {
		changed = append(changed, r.storePart(other, with)...)
	}
	return append(changed, r.storePart(slot, o)...)
}

// storePart is [Record.Store] for a part. It ignores bound fields, which lag behind while
// several parts change, and so must be synced first.
func (r *Record) storePart(slot Slot, o Override) []string {
	if r.Own(slot) == o {
		return nil
	}
	before, had := r.Stored(slot)
	extents := r.extentsAround(slot)
	r.journal(slot, o)
	var changed []string
	if text, has := r.Stored(slot); has != had || text != before {
		changed = append(changed, r.Table().Name(slot))
	}
	for i, after := range r.extentsAround(slot) {
		if after != extents[i] {
			changed = append(changed, after.Name)
		}
	}
	return changed
}

// assignParts is [Record.assign] for parts.
func (r *Record) assignParts(changes ...Change) {
	r.SyncItems()
	var changed []string
	for _, c := range changes {
		changed = append(changed, r.storeWithConsequences(c.Slot, c.Override)...)
	}
	r.Notify(distinct(changed)...)
}
