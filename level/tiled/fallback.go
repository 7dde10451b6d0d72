package tiled

import (
	"slices"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

// addFallbacks puts below each member that a thing sets the value that unsetting it gives.
// While the class value has other members, that is the member's default. With the only
// one, the value goes, and the inherited one answers again.
func (r *reader) addFallbacks(e *level.Element, to subject, sheets []*sheet) {
	own, below := sheets[len(sheets)-1], sheets[:len(sheets)-1]
	if len(own.compound) == 0 {
		return
	}
	r.addTextFallback(e, own, below)
	given := map[string][]value{}
	for _, v := range own.values {
		if !v.builtin && !v.filled && !v.item && own.roots[v.root] {
			given[v.root] = append(given[v.root], v)
		}
	}
	for _, p := range own.custom {
		members := given[p.name]
		if p.kind != "class" || len(members) == 0 {
			continue
		}
		from := r.lastWith(below, p.name)
		if from == nil || len(members) > 1 {
			from, p.parts = &sheet{layer: bag.Default, source: "of the member"}, nil
			r.flatten(from, []property{p})
		}
		if values := r.namesakes(from, members, to); len(values) > 0 {
			e.Inherited = append(e.Inherited, level.Inherited{Layer: from.layer, Source: from.source, Properties: values})
		}
	}
}

// addTextFallback puts the template's text and style below those parts that an object's own
// text states. The parts that it leaves out have Tiled's defaults.
func (r *reader) addTextFallback(e *level.Element, own *sheet, below []*sheet) {
	if !own.roots[shapeRoot] {
		return
	}
	from := r.lastWith(below, shapeRoot)
	if from == nil {
		return
	}
	stated := map[string]bool{}
	for _, v := range own.values {
		stated[v.Name] = stated[v.Name] || v.root == shapeRoot && family(v.Name) == "text"
	}
	var values []level.Property
	for _, v := range from.values {
		if v.root == shapeRoot && stated[v.Name] {
			values = append(values, v.Property)
		}
	}
	if len(values) > 0 {
		e.Inherited = append(e.Inherited, level.Inherited{Layer: from.layer, Source: from.source, Properties: values})
	}
}

// lastWith returns the highest sheet that has a custom property, or nil.
func (r *reader) lastWith(sheets []*sheet, root string) *sheet {
	for _, s := range slices.Backward(sheets) {
		if _, has := s.roots[root]; has && r.spend(r.main.Position(0), len(s.values)) {
			return s
		}
	}
	return nil
}

// namesakes returns a sheet's values that have the names of some members. It leaves out
// those that the game declares, and defaults of a class that lie below already.
func (r *reader) namesakes(s *sheet, members []value, to subject) []level.Property {
	wanted := map[string]bool{}
	for _, m := range members {
		wanted[m.Name] = true
	}
	var list []level.Property
	for _, v := range s.values {
		if !wanted[v.Name] || v.kind == "object" || s.layer == bag.Default && s.views != nil {
			continue
		}
		v.Name = to.kind.nameOf(&v, to.further)
		if r.declaration(to.game, v.Name) == nil || s.layer != bag.Default && !v.filled {
			list = append(list, v.Property)
		}
	}
	return list
}
