package tiled

import (
	"cmp"
	"slices"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/level"
)

// thing is a map, a layer, an object or a tile on its way to an element.
type thing struct {
	node  *node
	kind  *kind
	class string
	// name is its template's.
	name string
	own  *sheet
	// below is what it inherits beyond its class, the lowest first.
	below []*sheet
}

// plain returns a thing of the main file that inherits only from its class.
func (r *reader) plain(n *node, k *kind) thing {
	t := thing{node: n, kind: k, class: n.class(), own: &sheet{layer: bag.Override}}
	t.own.add(r.attributes(n, k, "", ".")...)
	return t
}

// element resolves a thing's values, its custom properties included.
func (r *reader) element(t thing) *level.Element {
	e := r.room.elements.New()
	e.Class, e.Comments, e.EndComments, e.Pos = cmp.Or(t.class, t.kind.class), t.node.comments, t.node.endComments, t.node.pos
	t.node.comments, t.node.endComments = nil, nil
	if name := cmp.Or(t.node.attr("name"), t.name); name != "" {
		r.names = append(r.names, namedElement{e, name})
	}
	if r.halted {
		return e
	}
	r.flatten(t.own, t.node.custom)
	sheets := r.room.sheets[:0]
	sheets = append(sheets, r.classDefaults(t))
	sheets = append(append(sheets, t.below...), t.own)
	r.room.sheets = sheets
	sheets = slices.DeleteFunc(sheets, func(s *sheet) bool { return s == nil })
	if names.Alike(e.Class, "instance") {
		r.adoptFile(t.own, sheets)
	}
	to := subject{kind: t.kind, game: r.main.Class(e.Class), template: pickedTemplate(sheets)}
	if to.game == nil { // or the load compares the names with the game's
		r.noteTypos(t, sheets)
	}
	e.Inherited = r.room.layers[:0]
	e.Inherited = append(e.Inherited, t.kind.defaults)
	if t.kind == objectKind && r.impliesOpacity(t, to, sheets) {
		e.Inherited = append(e.Inherited, opaque.defaults)
	}
	to.further = r.further(t, sheets)
	if _, isText := slices.BinarySearch(to.further, "text"); isText && t.kind == objectKind {
		e.Inherited = append(e.Inherited, textStyle.defaults)
	}
	addChoices(e, t.own, sheets)
	for i, s := range sheets {
		var w view
		if s == t.own {
			w = r.view(s, to, nil)
			e.Properties, w.given = w.given, nil
		} else {
			w = r.sharedView(s, to, r.replaced(s, sheets[i+1:], e.Pos))
		}
		if len(w.filled) > 0 {
			e.Inherited = append(e.Inherited, level.Inherited{Layer: bag.Default, Source: "of the member", Properties: w.filled})
		}
		if len(w.given) > 0 || s.template != nil {
			layer := level.Inherited{Layer: s.layer, Source: s.source, Properties: w.given}
			e.Inherited = append(e.Inherited, private.WithTemplate(layer, s.template))
		}
	}
	r.addFallbacks(e, to, sheets)
	r.room.layers, e.Inherited = e.Inherited, r.room.inherited.Clone(e.Inherited)
	if r.observe != nil {
		r.observe(reading{Element: e, subject: to, sheets: slices.Clone(sheets)})
	}
	return e
}

// further returns the attributes that a thing has beyond the reserved, and notes
// those that the format supplies.
func (r *reader) further(t thing, sheets []*sheet) []string {
	var further []string
	shaped := false
	for _, s := range slices.Backward(sheets) {
		if !r.spend(t.node.pos, overhead/8*len(s.attributes)) {
			return nil
		}
		for _, name := range s.attributes {
			if name != "name" && !slices.Contains(t.kind.reserved, name) && (!shaped || !slices.Contains(shapes, name)) {
				further = append(further, name)
			}
		}
		shaped = shaped || s.roots[shapeRoot]
	}
	for _, s := range sheets {
		if s.views != nil { // an earlier thing has inherited it
			continue
		}
		for i := range s.values {
			if v := &s.values[i]; v.builtin && !r.builtin[v.Name] && supplied(t.kind, v.Name) {
				r.builtin[v.Name] = true
			}
		}
	}
	slices.Sort(further)
	return slices.Compact(further)
}

// adoptFile makes an inherited file an instance's own, since only that brings in a prefab.
func (r *reader) adoptFile(own *sheet, sheets []*sheet) {
	for _, s := range slices.Backward(sheets) {
		r.spend(r.main.Position(0), len(s.values))
		if i := slices.IndexFunc(s.values, func(v value) bool { return v.Name == "file" }); i >= 0 {
			if s != own && s.values[i].Text != "" {
				own.add(s.values[i])
			}
			return
		}
	}
}
