package mapmerge

import (
	"slices"

	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/merge/outline"
)

type jsonDialect struct {
	*survey
	// elementOf has the nodes whose members are Tiled's own, and not a user's.
	elementOf map[*merge.Node]*element
}

func newJSONDialect(s *survey) jsonDialect { return jsonDialect{s, map[*merge.Node]*element{}} }

func (d jsonDialect) describe(n *merge.Node, v *datatree.Node) bool {
	switch owner := d.elementOf[n.Parent]; {
	case n.Key == outline.RootKey && n.Parent.Parent == nil:
		d.elementOf[n] = d.root
	case owner != nil && n.Role == merge.Keyed:
		return d.member(n, v, owner)
	case n.Role == merge.Object && v.Kind == datatree.Map && d.elementOf[n.Parent.Parent] != nil:
		return d.element(n, v)
	case v.Kind == datatree.List:
		return true
	}
	return false
}

func (d jsonDialect) element(n *merge.Node, v *datatree.Node) bool {
	e := d.elements[v.Start]
	if e == nil { // the survey passes over what stands in "data"
		return true
	}
	isValue := d.markElement(n, e)
	if isValue && e.tag == "property" && e.attr("value").isPresent() {
		n.Value = propertyValue(e, e.text("value"))
	}
	d.elementOf[n] = e
	return isValue
}

func (d jsonDialect) member(n *merge.Node, v *datatree.Node, owner *element) bool {
	switch {
	case owner.tag == "property":
		n.Name = ""
		if n.Key == "name" {
			n.Role = merge.Label
		}
	case n.Key == "data" && d.blockOf[owner] != nil:
		d.markCells(n, d.blockOf[owner])
		return true
	case slices.Contains(shapes, n.Key):
		n.Key, n.Name, n.Value = "#shape", "(shape)", n.Key+" "+outline.ValueOf(v)
		return true
	case n.Key == "animation":
		return true
	case n.Key == "type" && isLayer(owner.tag):
		n.Role = merge.Label
	case v.Kind == datatree.Scalar:
		d.markAttribute(n, owner)
	case v.Kind == datatree.List, n.Key == "properties", n.Key == "propertytypes":
		n.Name = ""
	case v.Kind == datatree.Map:
		return d.element(n, v)
	}
	return false
}
