package store

import "slices"

// Admit lets objects be given a name that their class doesn't declare, as an instance is its
// prefab's parameters.
func (t *Table) Admit(name string) {
	slot := t.Intern(name)
	t.keys[slot].admitted, t.admitsAny = true, true
}

// AdmitsAny reports whether [Table.Admit] has been called.
func (t *Table) AdmitsAny() bool { return t.admitsAny }

func (t *Table) admits(name string) bool {
	slot, known := t.Find(name)
	return known && t.keys[slot].admitted
}

// Rebase puts other layers below the record's overrides, and tells nobody.
func (r *Record) Rebase(base *Layer) { r.shape = r.Table().Shape(r.Shape().own, base) }

// Retire lets go of the shapes over a layer that no record has any more.
func (l *Layer) Retire() {
	for _, s := range l.shapes {
		delete(s.Table.shapes, s.shapeKey)
	}
	retired := func(s *Shape) bool { return s.Table.shapes[s.shapeKey] != s }
	for ; l != nil; l = l.Below {
		l.shapes = slices.DeleteFunc(l.shapes, retired)
	}
}
