package store

import "iter"

// Differences returns the names of the properties whose effective values differ
// between two records, which may be of different tables.
func Differences(before, after *Record) []string {
	var changed []string
	compare := func(from, to *Record, both bool) {
		for slot := range from.Slots() {
			name := from.Table().Name(slot)
			text, _ := from.Stored(slot)
			other, has := "", false
			if there, ok := to.Table().Find(name); ok {
				other, has = to.Stored(there)
			}
			if !has || both && text != other {
				changed = append(changed, name)
			}
		}
	}
	compare(after, before, true)
	compare(before, after, false)
	return changed
}

// Reshaped returns the names of the properties whose effective values differ
// from what the record's overrides give over another shape of its table.
func (r *Record) Reshaped(was *Shape) []string {
	before := Record{shape: was}
	before.useOverridesOf(r)
	var changed []string
	for _, s := range [...]*Shape{r.shape, was} {
		for i := range s.inherited {
			slot := s.inherited[i].slot
			if _, seen := search(r.shape.inherited, slot); seen && s == was {
				continue
			}
			old, had := before.Stored(slot)
			if text, has := r.Stored(slot); has != had || text != old {
				changed = append(changed, s.Table.Name(slot))
			}
		}
	}
	return changed
}

// Named is an override by its property's name, which means the same in any table.
type Named struct {
	Name string
	Override
}

// Since yields the overrides in which the record differs from an earlier one of its
// table, or with nil all that it has. A collection whose length or keys the record gives
// differs as a whole, or a patch to the earlier one would mix its items with these.
func (r *Record) Since(earlier *Record) iter.Seq2[Slot, Override] {
	return func(yield func(Slot, Override) bool) {
		if r == earlier {
			return
		}
		if earlier == nil {
			earlier = new(Record)
		}
		whole := r.changedWhole(earlier)
		for slot, o := range r.Overrides() {
			differs := earlier.Own(slot) != o || whole != nil && whole[r.Table().part(slot).outermost()]
			if differs && !yield(slot, o) {
				return
			}
		}
		for slot := range earlier.Overrides() {
			if r.Own(slot).State == Absent && !yield(slot, Override{}) {
				return
			}
		}
	}
}

// changedWhole returns the outermost collections whose length or keys the record gives, and
// in which it differs from an earlier one.
func (r *Record) changedWhole(earlier *Record) map[*collection]bool {
	t := r.Table()
	if len(t.collections) == 0 {
		return nil
	}
	changed := map[*collection]bool{}
	for _, either := range []*Record{r, earlier} {
		for slot := range either.Overrides() {
			c := t.part(slot).outermost()
			if c != nil && r.Own(slot) != earlier.Own(slot) && r.Own(c.extent).State == Present {
				changed[c] = true
			}
		}
	}
	return changed
}

// Authored yields the values that stand on an object's own element, in the level
// or in its prefab.
func (r *Record) Authored() iter.Seq2[Slot, string] {
	return func(yield func(Slot, string) bool) {
		if r.Shape().Base == nil {
			for slot, o := range r.Overrides() {
				if o.State == Present && !yield(slot, o.Text) {
					return
				}
			}
			return
		}
		for slot := range r.Slots() {
			o := r.Own(slot)
			for l := r.Shape().Base; l != nil && o.State == Absent; l = l.Below {
				if !l.Incidental {
					o = l.Get(slot)
				}
			}
			if o.State == Present && !yield(slot, o.Text) {
				return
			}
		}
	}
}
