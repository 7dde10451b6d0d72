package level

import (
	"sync"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/splice"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// unsaved are the flags of properties that keep whatever text the file has.
const unsaved = classdef.ReadOnly | classdef.Transient

// writer works out how one state of a level differs from its file.
type writer struct {
	*scene
	// absent is notCurrent or notBlueprint.
	absent  store.Mark
	scanner *xmlsrc.Scanner
	style   func() xmlsrc.Style
	splices []splice.Patch
	found   map[store.Slot]foundAttr
}

type foundAttr struct {
	xmlsrc.Attr
	exact bool
}

// render returns the level's file with the current state or with the blueprint.
func (s *scene) render(absent store.Mark) splice.Text {
	w := writer{
		scene: s, absent: absent, scanner: xmlsrc.NewScanner(s.main.File, nil), found: map[store.Slot]foundAttr{},
		style: sync.OnceValue(func() xmlsrc.Style { return xmlsrc.FileStyle(s.main.File) }),
	}
	instances := map[*node]bool{}
	visit := func(n *node) {
		if n.Is(store.InFile) {
			w.patchTags([]int{n.Start()}, w.record(n))
		} else if n.Is(store.Inner) {
			instances[owner(n)] = true
		}
	}
	for n := range s.edited {
		visit(n)
	}
	for n := range s.journal {
		if absent == notCurrent && !s.edited[n] {
			visit(n)
		}
	}
	// Attributes come first, since a child may be inserted right where one is added.
	for n := range s.reshaped {
		if n.Is(store.Inner | store.Instance) {
			instances[owner(n)] = true
		} else if n.Is(store.InFile) {
			e := xmlsrc.ElementAt(s.main.File, n.Start(), 1)
			w.arrange(n, []*xmlsrc.Element{e}, e.Children, nil)
		}
	}
	for n := range instances {
		if n.Is(store.InFile) {
			w.patchInstance(n)
		}
	}
	return splice.Apply(s.main.Text, w.splices)
}

// owner returns the instance in the level's own file that brought n, or n itself.
func owner(n *node) *node {
	for n.Is(store.Inner) {
		n = n.Parent
	}
	return n
}

func (w *writer) record(n *node) *store.Record {
	if w.absent == notBlueprint {
		return w.blueprintOf(n)
	}
	return n.Rec
}

func (w *writer) add(p splice.Patch) { w.splices = append(w.splices, p) }

// patchTags makes the attributes of some tags say what a record's overrides do.
// New ones go on the last tag.
func (w *writer) patchTags(tags []int, r *store.Record) {
	t, src := r.Table(), w.main.Text
	if clear(w.found); len(tags) == 0 {
		return
	}
	var tag xmlsrc.Element
	for _, start := range tags {
		tag = w.scanner.TagAt(start)
		for _, a := range tag.Attrs {
			name := a.Name(src)
			slot, _ := t.Lookup(name)
			exact := name == t.Name(slot)
			if t.Flags(slot)&unsaved == 0 && r.Own(slot).State != store.Present {
				w.add(tag.DeleteAttr(a))
			} else if exact || !w.found[slot].exact {
				w.found[slot] = foundAttr{a, exact}
			}
		}
	}
	for slot, o := range r.Overrides() {
		if o.State != store.Present || t.Flags(slot)&unsaved != 0 {
			continue
		}
		if a, ok := w.found[slot]; !ok {
			w.add(tag.AddAttr(t.Name(slot), o.Text))
		} else if a.Value(src) != o.Text {
			w.add(tag.SetValue(a.Attr, o.Text))
		}
	}
}

// written returns those of a record's overrides in a state that a file holds.
func written(r *store.Record, state store.State) []Property {
	var list []Property
	for slot, o := range r.Overrides() {
		if o.State == state && r.Table().Flags(slot)&unsaved == 0 {
			list = append(list, Property{Name: r.Table().Name(slot), Text: o.Text})
		}
	}
	return list
}
