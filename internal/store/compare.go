package store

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
	before := Record{shape: was, first: r.first, count: r.count}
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
