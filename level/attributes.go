package level

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// pack is the fast way to give an object its attributes, as offsets into the
// level's text. It returns false if anything deserves a diagnostic.
func (ld *loader) pack(n *node, k *kind) bool {
	if k.escaped || ld.file.translation != nil {
		return false
	}
	src, t := ld.file.Text, k.table
	spans, shape, named, plain := ld.spans[:0], t.Plain(), false, true
	for i := range ld.scanner.Attrs {
		a := &ld.scanner.Attrs[i]
		slot, ok := t.Find(src[a.Start:a.NameEnd])
		switch {
		case !ok, !t.Open && !t.Declares(slot):
			return false
		case slot == store.TemplateSlot:
			known, ok := k.templates.Find(src[a.ValueStart:a.ValueEnd])
			if !ok || !a.Plain || shape != t.Plain() {
				return false
			}
			shape = k.shapes[known]
		default:
			spans = append(spans, store.NewSpan(slot, a.ValueStart))
			named, plain = named || slot == store.NameSlot, plain && a.Plain
		}
	}
	if ld.spans = spans; !ld.arena.Pack(n.Rec, shape, spans) {
		return false
	}
	for i := 0; !plain && i < len(ld.scanner.Attrs); i++ {
		if a := ld.scanner.Attrs[i]; !a.Plain {
			slot, _ := t.Find(src[a.Start:a.NameEnd])
			n.Rec.Put(slot, store.Given(a.Value(src)))
		}
	}
	if named {
		ld.named = append(ld.named, n)
	}
	return true
}

// assign gives an object the current tag's attributes, and reports what is amiss.
func (ld *loader) assign(n *node, k *kind) {
	src, t := ld.file.Text, k.table
	winners := make(map[store.Slot]xmlsrc.Attr, len(ld.scanner.Attrs))
	for _, a := range ld.scanner.Attrs {
		name := a.Name(src)
		slot := t.Intern(name)
		k.escaped = k.escaped || strings.Contains(name, "_x")
		ld.checkName(k, a, name, slot)
		if earlier, twice := winners[slot]; twice && !ld.beats(t, slot, a, earlier) {
			continue
		}
		winners[slot] = a
	}
	for _, slot := range slices.Sorted(maps.Keys(winners)) {
		n.Rec.Put(slot, store.Given(winners[slot].Value(src)))
	}
	if a, ok := winners[store.TemplateSlot]; ok {
		ld.checkTemplate(n, k, a)
	}
	if n.Is(store.Inner) {
		ld.renamed(n)
	} else if _, named := n.Rec.Stored(store.NameSlot); named {
		ld.named = append(ld.named, n)
	}
}

func (ld *loader) checkName(k *kind, a xmlsrc.Attr, name string, slot store.Slot) {
	t := k.table
	d := diag.Diagnostic{Severity: diag.Warning, Code: diag.UnknownProperty, Class: t.Class.Name(), Property: name}
	switch {
	case name != t.Name(slot):
		var message func() string
		d.Severity, d.Code, message = t.Misspelled(name, slot)
		ld.warn(a.Start, d, message)
	case t.Open, t.Declares(slot), ld.schema.builtinProperties[name], k.instance && name == fileProperty:
	case name == "xmlns", strings.HasPrefix(name, "xmlns:"), strings.HasPrefix(name, "xsi:"):
	default:
		ld.warn(a.Start, d, func() string { return ld.hint(d.Class, name, t.Unknown(name).Error) })
	}
}

// beats reports two attributes that stand for one property, and whether the
// later wins. It does, unless only the earlier has the property's own name.
func (ld *loader) beats(t *store.Table, slot store.Slot, later, earlier xmlsrc.Attr) bool {
	name, other := later.Name(ld.file.Text), earlier.Name(ld.file.Text)
	wins := name == t.Name(slot) || other != t.Name(slot)
	d := diag.Diagnostic{Severity: diag.Warning, Code: diag.Repeated, Class: t.Class.Name(), Property: t.Name(slot)}
	ld.warn(later.Start, d, func() string {
		if name == other {
			return fmt.Sprintf("attribute %s is repeated; the last one wins", report.Quote(name))
		}
		if !wins {
			name, other = other, name
		}
		return fmt.Sprintf("%s and %s are one property; %[1]s wins", report.Quote(name), report.Quote(other))
	})
	return wins
}

func (ld *loader) checkTemplate(n *node, k *kind, a xmlsrc.Attr) {
	shape, name := n.Rec.Shape(), a.Value(ld.file.Text)
	if ld.counted == nil {
		ld.counted = map[*store.Shape]bool{}
	}
	if !ld.counted[shape] {
		ld.counted[shape], ld.inherited = true, ld.inherited+shape.Inherited()
	}
	if d, message := ld.templateProblem(shape); message != nil {
		ld.warn(a.ValueStart, d, func() string { return ld.hint("", name, message) })
	} else if _, known := k.templates.Find(name); !known && shape.Base == nil {
		k.templates.Add(name)
		k.shapes = append(k.shapes, shape)
	}
}

// templateProblem describes a missing or misspelled template. Without one the
// function is nil.
func (s *scene) templateProblem(shape *store.Shape) (diag.Diagnostic, func() string) {
	name, _ := shape.TemplateName()
	d := diag.Diagnostic{Severity: diag.Warning, Code: diag.UnknownTemplate, Class: shape.Table.Class.Name(), Property: "template"}
	switch {
	case name == "", shape.Template != nil && shape.Template.Name() == name:
		return d, nil
	case shape.Template == nil:
		return d, func() string {
			return "unknown template " + report.Quote(name) + diag.DidYouMean(name, s.templates.Names())
		}
	}
	d.Severity, d.Code = diag.Note, diag.Spelling
	return d, func() string {
		return fmt.Sprintf("template %s is taken as %s", report.Quote(name), report.Quote(shape.Template.Name()))
	}
}

// layerKey lets elements that inherit the very same list share a layer.
type layerKey struct {
	table *store.Table
	first *Property
	count int
	below *store.Layer
}

// baseShape returns the shape that has the layers which a format resolved for
// the current element.
func (ld *loader) baseShape(k *kind) *store.Shape {
	if ld.file.translation == nil {
		return k.table.Plain()
	}
	var top *store.Layer
	for _, from := range ld.file.elements[ld.scanner.Start].Inherited {
		if len(from.Properties) == 0 {
			continue
		}
		key := layerKey{k.table, &from.Properties[0], len(from.Properties), top}
		if ld.layers[key] == nil {
			layer := &store.Layer{Source: store.Source(from.Layer), Label: from.Source, Below: top, Place: listPlace(from.Properties)}
			for _, p := range from.Properties {
				slot := k.table.Intern(p.Name)
				// A default that the class has anyway must not get above the template.
				if declared := k.table.Property(slot); layer.Source != store.FromClass || declared == nil || declared.Default() != p.Text {
					layer.Put(slot, store.Given(p.Text))
				}
			}
			if ld.inherited += len(from.Properties); ld.layers == nil {
				ld.layers = map[layerKey]*store.Layer{}
			}
			ld.layers[key] = layer
		}
		top = ld.layers[key]
	}
	return k.table.Shape(store.Override{}, top)
}
