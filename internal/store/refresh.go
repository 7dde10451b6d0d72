package store

import (
	"cmp"
	"slices"
)

// FormerShapes has a copy of what each shape was, before its template or its
// layers changed. Shapes change in place, so that no object need be visited.
type FormerShapes map[*Shape]*Shape

// Refresh flattens a table's shapes again, after their templates have changed.
func (t *Table) Refresh() FormerShapes { return refresh(slices.Collect(t.Shapes())) }

// Refresh flattens the shapes that have a layer again, after it has changed.
func (l *Layer) Refresh() FormerShapes { return refresh(l.shapes) }

func refresh(shapes []*Shape) FormerShapes {
	all := make(FormerShapes, len(shapes))
	for _, s := range shapes {
		copied := *s
		all[s] = &copied
	}
	for _, s := range shapes {
		s.flatten()
	}
	changed := FormerShapes{}
	for s, was := range all {
		was.bare = cmp.Or(all[was.bare], was.bare)
		if !sameValues(s, was) || (s.Template == nil) != (was.Template == nil) || !sameValues(s.bare, was.bare) {
			changed[s] = was
		}
	}
	return changed
}

// Extend adds the shapes that a later change has changed for the first time.
func (f FormerShapes) Extend(later FormerShapes) {
	for s, was := range later {
		if first := f[s]; first == nil {
			f[s] = was
		} else if first.bare == s.bare { // the earlier change left that alone, and this one may not have
			first.bare = was.bare
		}
	}
}

func sameValues(a, b *Shape) bool {
	if len(a.inherited) != len(b.inherited) {
		return false
	}
	for i := range a.inherited {
		x, y := &a.inherited[i], &b.inherited[i]
		if x.slot != y.slot || x.cell.Load().text() != y.cell.Load().text() {
			return false
		}
	}
	return true
}
