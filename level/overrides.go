package level

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/splice"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// patchInstance brings the content of an instance's element up to date.
func (w *writer) patchInstance(n *node) {
	e := xmlsrc.ElementAt(w.main.File, n.Start(), 2)
	elements := map[int]*xmlsrc.Element{}
	var objects []*xmlsrc.Element
	for _, child := range e.Children {
		if isDirective(n, child.Name) {
			elements[child.Start] = child
		} else {
			objects = append(objects, child)
		}
	}
	added, emptied := w.directives(n, elements)
	for _, gone := range emptied {
		w.add(gone.Delete())
	}
	occupied := w.arrange(n, []*xmlsrc.Element{e}, objects, added)
	if !occupied && len(emptied) > 0 && len(emptied) == len(elements) && bare(e) {
		// Taking back the only override leaves the element as it was before that.
		tag := strings.TrimRight(w.main.Text[:e.OpenEnd-1], " \t\r\n")
		w.add(splice.Patch{From: len(tag), To: e.End, Text: w.style().Closer})
	}
}

// bare reports whether an element has no text or comment, at any depth.
func bare(e *xmlsrc.Element) bool {
	return e.Text == "" && !strings.Contains(e.File.Text[e.OpenEnd:e.End], "<!--")
}

// directives patches the elements that an instance has for its prefab's objects.
// It returns those that must be added, and those that have nothing left to say.
func (w *writer) directives(instance *node, elements map[int]*xmlsrc.Element) (added []draft, emptied []*xmlsrc.Element) {
	prefab := pristine{root: instance}
	var visit func(*node)
	visit = func(parent *node) {
		for n := parent.First; n != nil && n.Is(store.Inner); n = n.Next {
			d := w.main.directives[n]
			switch {
			case n.Is(w.absent) && (d == nil || !d.removed):
				added = append(added, draft{name: removeTag, attrs: []Property{{Name: targetAttr, Text: prefab.target(n)}}})
			case n.Is(w.absent):
			case d != nil && len(d.overrides) > 0:
				emptied = append(emptied, w.patchOverrides(n, d, elements)...)
			default:
				if o, needed := w.override(n); needed {
					o.attrs = slices.Insert(o.attrs, 0, Property{Name: targetAttr, Text: prefab.target(n)})
					added = append(added, o)
				}
			}
			if !n.Is(w.absent) {
				visit(n)
			}
		}
	}
	visit(instance)
	return added, emptied
}

// override returns a new <override>, but for its target.
func (w *writer) override(n *node) (draft, bool) {
	o := draft{name: overrideTag}
	if masked := maskedNames(w.record(n)); len(masked) > 0 {
		o.attrs = []Property{{Name: unsetAttr, Text: listText(masked)}}
	}
	if values := append(written(w.record(n), store.Present), w.copies[n].fixed...); len(values) > 0 {
		o.children = []draft{{name: propertiesTag, attrs: values}}
	}
	o.children = append(o.children, w.drafts(w.ownChildren(n))...)
	return o, len(o.attrs)+len(o.children) > 0
}

func maskedNames(r *store.Record) []string {
	var list []string
	for _, p := range written(r, store.Masked) {
		list = append(list, p.Name)
	}
	return list
}

func listText(items []string) string {
	text, _ := classdef.Format(items) // strings always have a text
	return text
}

// patchOverrides returns the object's <override> elements if they should go.
func (w *writer) patchOverrides(n *node, d *directives, elements map[int]*xmlsrc.Element) []*xmlsrc.Element {
	var containers, objects []*xmlsrc.Element
	for _, start := range d.overrides {
		containers = append(containers, elements[start])
		for _, child := range elements[start].Children {
			if !isDirective(n, child.Name) {
				objects = append(objects, child)
			}
		}
	}
	r, before, kept := w.record(n), len(w.splices), false
	var extra []draft
	if w.edited[n] || w.absent == notCurrent && w.journal[n] != nil {
		w.patchTags(d.properties, r)
		if kept = len(w.found) > 0; !kept && len(w.splices) > before && len(written(r, store.Present)) == 0 {
			w.dropProperties(n, containers)
		}
		kept = w.patchUnset(containers, r) || kept
		if values := written(r, store.Present); len(d.properties) == 0 && len(values) > 0 {
			extra = []draft{{name: propertiesTag, attrs: values}}
		}
	}
	for range r.Overrides() {
		kept = true
	}
	kept = w.arrange(n, containers, objects, extra) || kept
	if kept || len(w.splices) == before || slices.ContainsFunc(containers, func(e *xmlsrc.Element) bool { return !bare(e) }) {
		return nil
	}
	return containers
}

// dropProperties removes <properties> elements that have lost their last attribute.
func (w *writer) dropProperties(n *node, containers []*xmlsrc.Element) {
	for _, e := range containers {
		for _, child := range e.Children {
			if isDirective(n, child.Name) && child.SelfClosing() {
				w.add(child.Delete())
			}
		}
	}
}

// patchUnset makes the unset attributes list the masked properties, and reports
// whether they list anything. It follows patchTags, and uses what that found.
func (w *writer) patchUnset(containers []*xmlsrc.Element, r *store.Record) (lists bool) {
	t, missing := r.Table(), maskedNames(r)
	for i, e := range containers {
		a, has := xmlsrc.FindAttr(w.main.Text, e.Attrs, unsetAttr)
		before, err := classdef.Parse[[]string](a.Value(w.main.Text))
		after := slices.DeleteFunc(slices.Clone(before), func(name string) bool {
			slot, known := t.Lookup(name)
			if _, inherited := r.Shape().BaseText(slot); !known || t.Flags(slot)&unsaved != 0 || !inherited && !t.Declares(slot) && r.Own(slot).State == store.Absent {
				return false
			}
			missing = slices.DeleteFunc(missing, func(m string) bool { return m == t.Name(slot) })
			// A value further on in the file wins over the listing anyway.
			return r.Own(slot).State != store.Masked && w.found[slot].Start < a.Start
		})
		if i == len(containers)-1 {
			after = append(after, missing...)
		}
		switch lists = lists || len(after) > 0 || err != nil; {
		case slices.Equal(before, after):
		case len(after) == 0:
			w.add(e.DeleteAttr(a))
		case has:
			w.add(e.SetValue(a, listText(after)))
		default:
			w.add(e.AddAttr(unsetAttr, listText(after)))
		}
	}
	return lists
}
