package tiled

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/templates"
)

// sheet is the values of one class, tile, template or object.
type sheet struct {
	layer  bag.Layer
	source string
	// template is the file of a template's sheet.
	template *level.Source
	// custom has the custom properties as the file has them, and values all that it says, flattened.
	custom []property
	values []value
	// roots has the custom properties, and is true of those in compound.
	roots map[string]bool
	// compound are the properties of several values, which a higher sheet replaces as a whole.
	compound []string
	// attributes are the names of Tiled's own values, up to the first dot.
	attributes []string
	// zeroLengths are the lengths of its empty lists.
	zeroLengths []value
	// choice is its custom property "template", or nil.
	choice *templateChoice
	views  map[viewKey]view
	// checkedFor is the class that its names were last compared with.
	checkedFor *class
}

func (s *sheet) add(values ...value) {
	s.values = append(s.values, values...)
	for i := range values {
		if v := &values[i]; v.builtin {
			s.attributes = append(s.attributes, beforeDot(v.Name))
		} else if !s.roots[v.root] {
			s.setRoot(v.root, false)
		}
	}
}

func (s *sheet) has(root string) bool {
	_, has := s.roots[root]
	return has
}

func (s *sheet) setRoot(root string, compound bool) {
	if s.roots == nil {
		s.roots = map[string]bool{}
	}
	s.roots[root] = compound
}

func (s *sheet) markCompound(root string) {
	if !s.roots[root] {
		s.setRoot(root, true)
		s.compound = append(s.compound, root)
	}
}

// subject is what a thing's values are named and spelled for.
type subject struct {
	kind *kind
	// game is the game's class of the thing, or nil.
	game *classdef.Class
	// further are the thing's attributes beyond the reserved, sorted.
	further []string
	// template is the game's template that the thing has picked, or nil.
	template *templates.Template
}

// view is a sheet as a subject inherits it. Equal subjects get the very same
// slices, so that their objects share memory.
type view struct{ filled, given []level.Property }

type viewKey struct {
	kind              *kind
	game              *classdef.Class
	template          *templates.Template
	further, replaced string
}

// replaced returns, sorted, the properties of several values that higher sheets have too,
// and the lengths of empty lists that they have.
func (r *reader) replaced(s *sheet, higher []*sheet, pos diag.Position) []string {
	var roots []string
	for _, h := range higher {
		for _, pair := range [...][2]*sheet{{s, h}, {h, s}} {
			if !r.spend(pos, 1+len(pair[0].compound)) {
				return nil
			}
			for _, root := range pair[0].compound {
				if pair[1].has(root) {
					roots = append(roots, root)
				}
			}
		}
		if !r.spend(pos, len(s.zeroLengths)) {
			return nil
		}
		for _, length := range s.zeroLengths {
			if h.has(length.root) {
				roots = append(roots, length.Name)
			}
		}
	}
	slices.Sort(roots)
	return slices.Compact(roots)
}

func (r *reader) sharedView(s *sheet, to subject, replaced []string) view {
	key := viewKey{to.kind, to.game, to.template, strings.Join(to.further, "\x00"), strings.Join(replaced, "\x00")}
	w, known := s.views[key]
	if !known {
		if s.views == nil {
			s.views = map[viewKey]view{}
		}
		w = r.view(s, to, replaced)
		s.views[key] = w
	}
	return w
}

func (r *reader) view(s *sheet, to subject, replaced []string) view {
	w := view{given: r.room.view[:0]}
	var references []int
	for i := range s.values {
		if !r.spend(s.values[i].Pos, overhead/2) {
			break
		}
		if v := &s.values[i]; len(replaced) == 0 && v.isPlain() && s.layer != bag.Default {
			w.given = append(w.given, v.Property)
			if !v.builtin {
				w.given[len(w.given)-1].Name = to.kind.nameOf(v, to.further)
			}
			continue
		}
		v := s.values[i]
		// A class's members are declared, and so stay whatever replaces them.
		if _, gone := slices.BinarySearch(replaced, v.root); gone && v.root != "" && (s.layer != bag.Default || v.item) {
			continue
		}
		if v.builtin {
			w.given = append(w.given, v.Property)
			continue
		}
		if _, gone := slices.BinarySearch(replaced, v.Name); gone && v.zeroLength {
			continue
		}
		v.Name = to.kind.nameOf(&v, to.further)
		declared := r.declaration(to.game, v.Name)
		isDefault := v.filled || s.layer == bag.Default
		switch v = r.adapt(v, declared); {
		case v.zeroLength && declared != nil && isDefault:
		case v.zeroLength && declared == nil && r.declaration(to.game, strings.TrimSuffix(v.Name, lengthSuffix)) != nil:
		case declared != nil && isDefault:
			r.compareDefaults(v, to.game, declared)
		case isDefault && r.gives(to, v.Name): // or it would lie above the template
		case (v.filled || v.zeroLength && declared == nil) && s.layer != bag.Default:
			w.filled = append(w.filled, v.Property)
		default:
			if v.kind == "object" {
				references = append(references, len(w.given))
			}
			w.given = append(w.given, v.Property)
		}
	}
	r.room.view, w.given = w.given, r.room.properties.Clone(w.given)
	for _, i := range references {
		declared := r.declaration(to.game, w.given[i].Name)
		r.references = append(r.references, reference{&w.given[i], declared != nil && declared.Kind() == classdef.Ref})
	}
	return w
}

// adapt spells a value for the game's declaration, if any, and reports its doubt
// unless a declaration will.
func (r *reader) adapt(v value, declared *classdef.Property) value {
	kind := classdef.Untyped
	if declared != nil {
		kind = declared.Kind()
	}
	switch untyped := v.kind == ""; {
	case v.index != "" && (kind == classdef.Int || kind == classdef.Uint || kind == classdef.Float):
		v.Text = v.index
	case untyped && kind == classdef.Color:
		v.Text, _ = colorFromTiled(v.Text)
	case untyped && kind == classdef.Ref && declared.In() == "":
		v.kind = "object"
	case untyped && kind == classdef.Untyped && len(v.Text) == len("#AARRGGBB") && v.Text[0] == '#' && parses[classdef.RGBA](v.Text):
		r.warn(v.Pos, diag.BadValue, "%s: %s is kept as it is, since without the .tiled-project JSON doesn't tell a colour, whose alpha comes first, from a string",
			diag.Printable(v.Name), report.Quote(v.Text))
	}
	if v.doubt != "" && kind == classdef.Untyped {
		r.warn(v.Pos, diag.BadValue, "%s: %s %s", diag.Printable(v.Name), report.Quote(v.Text), v.doubt)
	}
	return v
}
