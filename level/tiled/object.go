package tiled

import (
	"cmp"
	"slices"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// shapes are what an object can be other than a rectangle or a tile.
var shapes = []string{"ellipse", "point", "capsule", "polygon", "polyline", "text"}

// shapeRoot makes an object's shape replace its template's. No file can hold the name.
const shapeRoot = "\x00shape"

// template is what an object takes from a template file.
type template struct {
	class, name string
	cell        cell
	// sheets has the template's values, after those of any that it is based on.
	sheets  []*sheet
	loading bool
}

var noTemplate = new(template)

// object reads an object. Only a map's have ids that references can name.
func (r *reader) object(n *node, ofMap bool) *level.Element {
	t := thing{node: n, kind: objectKind, own: r.ownSheet()}
	from := r.template(n, r.main, nil)
	c := r.describe(t.own, n, r.main, r.ranges, from)
	if a, _ := n.find("template"); from.sheets == nil && a.Text != "" {
		t.own.add(builtin("templatefile", slashed(a.Text), a.Pos))
	}
	t.class, t.name, t.below = cmp.Or(n.class(), from.class), from.name, from.sheets
	if c.set != nil {
		tile := r.tile(c)
		t.class, t.below = cmp.Or(t.class, tile.class), append([]*sheet{tile.sheet}, from.sheets...)
	}
	e := r.element(t)
	if ofMap {
		r.identify(n, e)
	}
	return e
}

// describe adds the attributes and shape of an object or of a template's, and
// returns its tile.
func (r *reader) describe(s *sheet, n *node, in file, ranges []tileRange, from *template) cell {
	c := from.cell
	var gid []value
	if a, _ := n.find("gid"); a.Text != "" && a.Text != "0" {
		c = r.cell(a, ranges)
		if gid = append(gid, builtin("gid", a.Text, a.Pos)); s.layer == bag.Template && c.set != nil {
			gid[0].Text = r.gidInMap(c)
		}
	}
	// Tiled takes a size from the template unless both its sides are given, and a
	// side that is still zero from the tile.
	unsized := from.sheets != nil && (n.number("width") <= 0 || n.number("height") <= 0)
	values := r.attributes(n, objectKind, "", in.folder)
	for i := range values {
		name := values[i].Name
		placing := name == "id" || name == "x" || name == "y"
		side := name == "width" || name == "height"
		if placing && (s.layer == bag.Template || r.rootTag == "template") || side && (unsized || c.set != nil && n.number(name) == 0) {
			continue
		}
		s.add(values[i : i+1]...)
	}
	s.add(gid...)
	for _, shape := range n.children {
		if !slices.Contains(shapes, shape.tag) {
			r.leaveOut([]*node{shape}, append(shapes, "properties")...)
			continue
		}
		s.markCompound(shapeRoot)
		for _, v := range r.shape(shape) {
			v.root = shapeRoot
			s.add(v)
		}
	}
	return c
}

func (r *reader) shape(n *node) []value {
	switch n.tag {
	case "text":
		return append([]value{builtin("text", n.text, n.pos)}, r.attributes(n, textStyle, "text.", ".")...)
	case "polygon", "polyline":
		a, _ := n.find("points")
		return []value{builtin(n.tag, r.points(a), a.Pos)}
	}
	return []value{builtin(n.tag, "true", n.pos)}
}

// points respells "0,0 8,4" as a list of vectors: "0 0, 8 4".
func (r *reader) points(a level.Property) string {
	points := strings.Fields(a.Text)
	for i, point := range points {
		x, y, _ := strings.Cut(point, ",")
		if strings.Contains(y, ",") || !isFloat(x) || !isFloat(y) {
			r.warn(a.Pos, diag.BadValue, "the point %s is not two numbers apart by a comma", report.Quote(point))
			return a.Text
		}
		points[i] = x + " " + y
	}
	if len(points) == 1 {
		return points[0] + "," // or it would be a list of two numbers
	}
	return strings.Join(points, ", ")
}

// template returns what an object inherits from its template, which is nothing
// if it has none. Chain is the templates that led here.
func (r *reader) template(object *node, in file, chain []string) *template {
	a, _ := object.find("template")
	if strings.TrimSpace(a.Text) == "" || r.halted {
		return noTemplate
	}
	f := r.open(in, a, "template")
	t := r.templates[f.key()]
	switch {
	case t != nil && t.loading:
		r.halt(a.Pos, diag.Cycle, "templates are based on each other: %s", cycle(chain, f.Name))
		return noTemplate
	case t != nil:
		return t
	case len(chain) > r.limits.Depth:
		r.halt(a.Pos, diag.Limit, "templates nest deeper than the limit of %d", r.limits.Depth)
		return noTemplate
	}
	t = new(template)
	r.templates[f.key()] = t
	root := r.parseAs(f, "template")
	if n := r.objectOf(root); n != nil {
		t.loading = true
		base, s := r.template(n, f, append(chain, f.Name)), &sheet{layer: bag.Template, source: f.path, template: f.Source}
		c := r.describe(s, n, f, r.readRanges(root, f), base)
		r.flatten(s, n.custom)
		r.spend(n.pos, overhead*len(base.sheets))
		*t = template{
			class: cmp.Or(n.class(), base.class), name: cmp.Or(n.attr("name"), base.name),
			cell: c, sheets: append(slices.Clip(base.sheets), s),
		}
	}
	return t
}

// objectOf returns the object of a template file, or nil.
func (r *reader) objectOf(root *node) *node {
	if root == nil {
		return nil
	}
	n := root.child("object")
	if n == nil {
		r.fail(root.pos, diag.Syntax, "the template has no object")
	}
	return n
}
