package level

import (
	"fmt"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// The elements and attributes with which an instance changes its prefab's objects.
const (
	fileProperty  = "file"
	overrideTag   = "override"
	removeTag     = "remove"
	propertiesTag = "properties"
	targetAttr    = "target"
	unsetAttr     = "unset"
)

// directives are the offsets of the elements that a file aims at one object of
// a prefab. For an instance, only dangling is set.
type directives struct {
	overrides, properties []int
	removed               bool
	dangling              []int
}

func (f *file) directivesOf(n *node) *directives {
	if f.directives[n] == nil {
		if f.directives == nil {
			f.directives = map[*node]*directives{}
		}
		f.directives[n] = new(directives)
	}
	return f.directives[n]
}

// isDirective reports whether an element of that name under n would not be an object.
func isDirective(n *node, name string) bool {
	if n.Is(store.Inner) {
		return strings.EqualFold(name, propertiesTag)
	}
	return n.Is(store.Instance) && (strings.EqualFold(name, overrideTag) || strings.EqualFold(name, removeTag))
}

// directive reads the current element unless it is an object.
func (ld *loader) directive(top *frame) (frame, bool) {
	ignored := frame{role: inIgnored}
	switch {
	case top.role == inIgnored:
		return ignored, true
	case !isDirective(top.node, ld.scanner.Name):
		return frame{}, false
	case top.role == inOverride:
		d := ld.file.directivesOf(top.node)
		d.properties = append(d.properties, ld.scanner.Start)
		ld.assign(top.node, ld.kindOf(top.node))
		return ignored, true
	}
	target := ld.target(top)
	if target == nil {
		d := ld.file.directivesOf(top.node)
		d.dangling = append(d.dangling, ld.scanner.Start)
		return ignored, true
	}
	d := ld.file.directivesOf(target)
	if strings.EqualFold(ld.scanner.Name, removeTag) {
		d.removed = true
		target.Mark(store.Deleted, true)
		return ignored, true
	}
	d.overrides = append(d.overrides, ld.scanner.Start)
	ld.unset(target)
	return frame{node: target, role: inOverride}, true
}

func (ld *loader) target(top *frame) *node {
	src, d := ld.file.Text, diag.Diagnostic{Severity: diag.Warning, Code: diag.UnknownObject}
	for _, a := range ld.scanner.Attrs {
		if name := a.Name(src); !strings.EqualFold(name, targetAttr) && !strings.EqualFold(name, unsetAttr) {
			ld.warn(a.Start, diag.Diagnostic{Severity: diag.Warning, Code: diag.Unused}, func() string {
				return fmt.Sprintf("attribute %s is ignored here; values go on <properties> inside an <override>", report.Quote(name))
			})
		}
	}
	a, ok := xmlsrc.FindAttr(src, ld.scanner.Attrs, targetAttr)
	switch {
	case !ok:
		ld.warn(ld.scanner.Start, d, func() string { return "this " + strings.ToLower(ld.scanner.Name) + " has no target" })
		return nil
	case top.prefab == nil: // the prefab is missing, which was reported
		return nil
	}
	found := top.prefab.find(a.Value(src))
	if len(found) == 1 {
		return found[0]
	}
	ld.warn(a.ValueStart, d, func() string { return top.prefab.explain(a.Value(src), found) })
	return nil
}

func (ld *loader) unset(target *node) {
	a, ok := xmlsrc.FindAttr(ld.file.Text, ld.scanner.Attrs, unsetAttr)
	if !ok {
		return
	}
	list, err := classdef.Parse[[]string](a.Value(ld.file.Text))
	if err != nil {
		ld.warn(a.ValueStart, diag.Diagnostic{Severity: diag.Warning, Code: diag.BadValue}, err.Error)
	}
	t := target.Rec.Table()
	for _, name := range list[:min(len(list), xmlsrc.MaxAttrs/2)] {
		slot, known := t.Lookup(name)
		if _, has := target.Rec.Stored(slot); !known || !has && !t.Declares(slot) {
			d := diag.Diagnostic{Severity: diag.Warning, Code: diag.UnknownProperty, Class: t.Class.Name(), Property: name}
			ld.warn(a.ValueStart, d, t.Unknown(name).Error)
			continue
		}
		target.Rec.Put(slot, store.Override{State: store.Masked})
	}
	ld.renamed(target)
}

// renamed indexes an object of a prefab anew if the level overrides its name.
func (ld *loader) renamed(n *node) {
	if ld.file == ld.main && n.Rec.Own(store.NameSlot).State != store.Absent {
		ld.names.refile(n)
	}
}

// instance brings in the prefab of the current element.
func (ld *loader) instance(n *node) (frame, error) {
	n.Mark(store.Instance, true)
	f := frame{node: n, role: inInstance}
	a, ok := xmlsrc.FindAttr(ld.file.Text, ld.scanner.Attrs, fileProperty)
	if !ok {
		return f, nil
	}
	if ld.file == ld.main && !ld.measured {
		ld.measured = true
		if _, err := ld.measure(ld.main); err != nil {
			return f, err
		}
	}
	p := ld.prefab(ld.file, a.Value(ld.file.Text))
	if err := ld.build(p); err != nil || p.broken {
		return f, err
	}
	if p.absent != "" {
		ld.warn(a.ValueStart, diag.Diagnostic{Severity: diag.Warning, Code: diag.MissingFile, Class: n.Class(), Property: fileProperty}, func() string { return p.absent })
		return f, nil
	}
	if ld.file == ld.main {
		ld.count += p.size
	}
	ld.instantiate(n, p.parts, func(part *part) *node {
		var r *store.Record
		if ld.embodied {
			r = ld.construct(part.kind)
		}
		inner := ld.arena.Node(r)
		inner.Rec.Reshape(part.shape)
		if part.named {
			ld.named = append(ld.named, inner)
		}
		return inner
	})
	f.prefab = &pristine{root: n}
	return f, nil
}
