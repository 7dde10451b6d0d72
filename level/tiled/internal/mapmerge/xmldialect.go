package mapmerge

import (
	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/merge/outline"
	"github.com/propbag/propbag/internal/xmlsrc"
)

type xmlDialect struct{ *survey }

func (d xmlDialect) Element(n *merge.Node, _ outline.Tag) bool {
	e := d.elements[n.Offset]
	if e == nil || e == d.root { // the survey passes over cells
		return e == nil
	}
	isValue := d.markElement(n, e)
	if e.tag == "properties" {
		n.Name = ""
		n.Marks |= merge.Optional
	}
	return isValue || d.blockOf[e] != nil
}

func (d xmlDialect) Value(n *merge.Node, _ outline.Tag) {
	switch e := d.elements[n.Offset]; {
	case e == nil:
	case d.blockOf[e] != nil:
		d.markCells(n, d.blockOf[e])
	case e.tag == "property" && len(e.children) == 0:
		n.Value = propertyValue(e, e.text("value")+xmlsrc.Unescape(d.text[e.content.start:e.content.end]))
	}
}

func (d xmlDialect) Attribute(n *merge.Node, _ outline.Tag) {
	if e := d.elements[n.Parent.Offset]; e.tag == "property" && n.Key == "name" {
		n.Role = merge.Label
	} else {
		d.markAttribute(n, e)
	}
}
