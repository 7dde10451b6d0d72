package load

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// pack is the fast way to give an object its attributes, as offsets into the level's
// text. It returns false if anything may deserve a diagnostic.
func (b *builder) pack(n *tree.Node, k *kind) bool {
	if !b.isLevel || k.hasOtherName {
		return false
	}
	t, attrs := k.table, b.tag.Attrs
	spans, shape, verbatim := b.spans[:0], t.Plain(), true
	inherits := len(b.tag.Inherited) > 0
	if inherits {
		shape = b.inheritedShape(k)
	}
	var name *source.Attr
	for i := range attrs {
		a := &attrs[i]
		slot, ok := t.Find(a.Name)
		switch {
		case !ok, !t.Takes(slot) && !b.classes.builtinProperties[a.Name]:
			return false
		case slot == store.TemplateSlot:
			known, ok := k.templates.Find(a.Text)
			if !ok || inherits || shape != t.Plain() {
				return false
			}
			shape = k.shapes[known]
		default:
			spans = append(spans, store.NewSpan(slot, int(a.TextAt)))
			verbatim = verbatim && a.Verbatim
			if slot == store.NameSlot {
				name = a
			}
		}
	}
	b.spans = spans
	if !b.arena.Pack(n.Rec, shape, spans) {
		return false
	}
	for i := 0; !verbatim && i < len(attrs); i++ {
		if slot, _ := t.Find(attrs[i].Name); !attrs[i].Verbatim && slot != store.TemplateSlot {
			n.Rec.Put(slot, store.Given(attrs[i].Text))
		}
	}
	if verbatim && len(attrs) > 0 { // only then is a handle known to be an offset
		b.reserve(int(attrs[0].TextAt))
	}
	if name != nil {
		b.named.Add(n, name.Text)
	} else if inherits {
		b.indexName(n)
	}
	return true
}

// assign gives an object the current tag's attributes, and reports what is amiss.
func (b *builder) assign(n *tree.Node, k *kind) {
	winners := make(map[store.Slot]source.Attr, len(b.tag.Attrs))
	for _, a := range b.tag.Attrs {
		slot, known := k.table.LookupOn(b.tag.Attrs, a.Name)
		if !known {
			slot = k.table.Add(a.Name)
			k.hasOtherName = k.hasOtherName || strings.EqualFold(a.Name, "name")
		}
		b.checkName(n, a, slot)
		if earlier, twice := winners[slot]; !twice || b.beats(n, slot, a, earlier) {
			winners[slot] = a
		}
	}
	for _, slot := range slices.Sorted(maps.Keys(winners)) {
		n.Rec.Put(slot, store.Given(winners[slot].Text))
	}
	b.indexName(n)
	if a, ok := winners[store.TemplateSlot]; ok {
		b.checkTemplate(n, k, a)
	}
}

func (b *builder) indexName(n *tree.Node) {
	if name, named := n.Rec.Stored(store.NameSlot); named {
		b.named.Add(n, name)
	}
}

func (b *builder) checkName(n *tree.Node, a source.Attr, slot store.Slot) {
	t, name := n.Rec.Table(), a.Name
	d := diag.Diagnostic{Severity: diag.Warning, Code: diag.UnknownProperty, Class: t.Class.Name(), Property: name}
	switch {
	case slot == store.NameSlot && t.Literal: // where nobody has said how to spell it
	case name != t.Name(slot):
		var message func() string
		d.Severity, d.Code, message = t.Misspelled(name, slot)
		b.warn(a.At, theValue(n, slot), d, message)
	case n.Is(store.Inner) && t.Open:
		b.checkOverride(n, a, slot)
	case t.Takes(slot), b.classes.builtinProperties[name], name == prefab.FileAttr && prefab.IsInstance(d.Class):
	case name == "xmlns", strings.HasPrefix(name, "xmlns:"), strings.HasPrefix(name, "xsi:"):
	default:
		b.warn(a.At, theValue(n, slot), d, func() string { return b.hint(d.Class, name, t.Unknown(name).Error) })
	}
}

// checkOverride reports an instance's override of a name that neither a format's class nor
// the prefab's object has.
func (b *builder) checkOverride(n *tree.Node, a source.Attr, slot store.Slot) {
	t := n.Rec.Table()
	class, _ := b.classes.declared.Exact(t.Class.Name())
	has := func(slot store.Slot) bool {
		_, inherited := n.Rec.Shape().BaseText(slot)
		return inherited || t.Declares(slot)
	}
	if !class.open || has(slot) || store.IsIdentity(a.Name) || !class.complete && b.classes.builtinProperties[a.Name] {
		return
	}
	d := diag.Diagnostic{Severity: diag.Note, Code: diag.UnknownProperty, Class: t.Class.Name(), Property: a.Name}
	if class.complete {
		d.Severity = diag.Warning
	}
	b.warn(a.At, theValue(n, slot), d, func() string {
		return b.hint(d.Class, a.Name, func() string {
			known := slices.DeleteFunc(slices.Collect(t.Names()), func(name string) bool {
				other, _ := t.Find(name)
				return !has(other)
			})
			return fmt.Sprintf("the prefab's %s has no property %s%s", diag.Printable(d.Class), report.Quote(a.Name), diag.DidYouMean(a.Name, slices.Values(known)))
		})
	})
}

// beats reports two attributes that stand for one property, and whether the later
// wins. It does, unless only the earlier has the property's own name.
func (b *builder) beats(n *tree.Node, slot store.Slot, later, earlier source.Attr) bool {
	property := n.Rec.Table().Name(slot)
	wins := later.Name == property || earlier.Name != property
	winner, loser := later.Name, earlier.Name
	if !wins {
		winner, loser = loser, winner
	}
	d := diag.Diagnostic{Severity: diag.Warning, Code: diag.Repeated, Class: n.Class(), Property: property}
	b.warn(later.At, theValue(n, slot), d, func() string {
		if winner == loser {
			return fmt.Sprintf("attribute %s is repeated; the last one wins", report.Quote(winner))
		}
		return fmt.Sprintf("%s and %s are one property; %[1]s wins", report.Quote(winner), report.Quote(loser))
	})
	return wins
}

// checkTemplate reports a missing template, and remembers a sound one for [builder.pack].
func (b *builder) checkTemplate(n *tree.Node, k *kind, a source.Attr) {
	shape := n.Rec.Shape()
	if !b.counted[shape] {
		b.counted[shape] = true
		b.classes.inherited += shape.Inherited()
	}
	if d, message := b.loader.templateProblem(shape); message != nil {
		b.warn(a.TextAt, theText(n, store.TemplateSlot, a.Text), d, func() string { return b.hint("", a.Text, message) })
	} else if _, known := k.templates.Find(a.Text); !known && shape.Base == nil {
		k.templates.Add(a.Text)
		k.shapes = append(k.shapes, shape)
	}
}

// layerKey lets elements that inherit the very same values share a layer.
type layerKey struct {
	table *store.Table
	from  *source.Layer
	below *store.Layer
}

// inheritedShape returns the shape with the layers that the format has resolved for
// the current tag.
func (b *builder) inheritedShape(k *kind) *store.Shape {
	var top *store.Layer
	for _, from := range b.tag.Inherited {
		key := layerKey{k.table, from, top}
		if b.layers[key] == nil {
			b.layers[key] = newLayer(k.table, from, top)
			b.classes.inherited += len(from.Values)
		}
		top = b.layers[key]
	}
	return k.table.Shape(store.Override{}, top)
}

func newLayer(t *store.Table, from *source.Layer, below *store.Layer) *store.Layer {
	layer := &store.Layer{Source: store.Source(from.Kind), Label: from.Label, Below: below, Place: resolvedPlace{from}}
	for _, v := range from.Values {
		slot := t.Intern(v.Name)
		// A default that the class has anyway must not get above the template.
		if declared := t.Property(slot); layer.Source != store.FromClass || declared == nil || declared.Default() != v.Text {
			layer.Put(slot, store.Given(v.Text))
		}
	}
	return layer
}

// resolvedPlace is the place of a layer that a format has resolved.
type resolvedPlace struct{ *source.Layer }

// TemplateOf returns the path of the format's own template that a layer comes from, or "".
func TemplateOf(layer *store.Layer) string {
	if p, ok := layer.Place.(resolvedPlace); ok {
		return p.Template
	}
	return ""
}

func (p resolvedPlace) Locate(t *store.Table, slot store.Slot) diag.Position {
	for _, v := range slices.Backward(p.Values) {
		if s, ok := t.Lookup(v.Name); ok && s == slot {
			return v.Pos
		}
	}
	return diag.Position{}
}
