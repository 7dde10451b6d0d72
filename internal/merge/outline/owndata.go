package outline

import (
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/merge"
)

// Shape has the keys of an object in one of our JSON or YAML formats.
type Shape struct {
	Class, Properties string
	// Value, unless it is empty, is the key of a property's value in a map that wraps it.
	Value string
}

// OwnData returns the dialect for one level or templates file of a shape.
func OwnData(c merge.Context, shape Shape) DataDialect {
	d := &ownData{ownFile: newOwnFile(c), shape: shape, classes: map[*merge.Node]string{}}
	return d.describe
}

type ownData struct {
	*ownFile
	shape Shape
	// classes has the class of each node that is an element.
	classes map[*merge.Node]string
}

func (d *ownData) describe(n *merge.Node, v *datatree.Node) bool {
	parent := n.Parent
	_, inElement := d.classes[parent]
	_, inElementsList := d.classes[parent.Parent]
	isChild := n.Role == merge.Object && (inElementsList && parent.Key == "children" || parent.Key == RootKey)
	switch {
	case v.Kind == datatree.Map && (n.Key == RootKey && parent.Parent == nil || isChild):
		d.object(n, v, isChild)
	case inElement && n.Key == d.shape.Class:
		n.Role, n.Name = merge.Label, "(class)"
	case inElement && (n.Key == d.shape.Properties || n.Key == "children"):
		n.Name = ""
	case inElement:
		n.Marks |= merge.Prose
	case n.Role == merge.Keyed && d.shape.Value != "" && (n.Key == d.shape.Value || n.Key == "children"):
		n.Name = ""
		if n.Key == d.shape.Value {
			d.value(n, parent)
		}
	case n.Role == merge.Keyed && v.Kind != datatree.Map:
		d.value(n, n)
	}
	return false
}

func (d *ownData) object(n *merge.Node, v *datatree.Node, isChild bool) {
	class, properties := MemberText(v, d.shape.Class), Member(v, d.shape.Properties)
	d.classes[n] = class
	if isChild {
		n.Key = class
	}
	d.element(n, class, func(name string) string {
		if wrapper := Member(properties, name); d.shape.Value != "" && wrapper != nil && wrapper.Kind == datatree.Map {
			return MemberText(wrapper, d.shape.Value)
		}
		return MemberText(properties, name)
	})
}

// value marks a value, if the entry that names it is directly among an element's properties.
func (d *ownData) value(n, entry *merge.Node) {
	properties := entry.Parent
	if class, isElement := d.classes[properties.Parent]; isElement && properties.Key == d.shape.Properties {
		d.property(n, properties.Parent, class, entry.Name)
	}
}
