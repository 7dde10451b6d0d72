package tiled

import (
	"cmp"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/internal/xmlsrc"
	"github.com/propbag/propbag/level"
)

// parseXML returns nil if the file is malformed. It uses the scanner, since etree
// has no positions.
func (r *reader) parseXML(f file) *node {
	text := textfile.New(f.Name, f.Text)
	if !r.admitXML(f, text) {
		return nil
	}
	root, err := xmlsrc.Parse(text, r.limits.Depth, &r.problems)
	if err != nil {
		r.problems.AddError(f.Name, err)
		return nil
	}
	return r.xmlNode(root, f.folder)
}

func (r *reader) xmlNode(x *xmlsrc.Element, folder string) *node {
	n := &node{tag: strings.ToLower(x.Name), text: x.Text, comments: x.Before, endComments: x.After, pos: x.Pos()}
	if n.tag == "text" && len(x.Children) == 0 {
		n.text = x.WholeText()
	}
	for _, s := range x.Settings(&r.problems) {
		n.attrs = append(n.attrs, level.Property{Name: strings.ToLower(s.Name), Text: s.Value, Pos: s.Pos})
	}
	for _, child := range x.Children {
		switch c := r.xmlNode(child, folder); c.tag {
		case "properties":
			n.custom = append(n.custom, c.custom...)
			n.comments = c.takeComments(n.comments)
			r.leaveOut(c.children, "property")
		case "property", "item":
			n.custom = append(n.custom, r.xmlProperty(c, folder))
			n.comments = c.takeComments(n.comments)
		default:
			n.children = append(n.children, c)
		}
	}
	return n
}

func (r *reader) xmlProperty(n *node, folder string) property {
	r.leaveOut(n.children, "properties", "item")
	for _, a := range n.attrs {
		switch a.Name {
		case "name", "type", "propertytype", "value", "default":
		default:
			r.warn(a.Pos, diag.Dropped, "a property has no attribute %s%s", report.Quote(a.Name), suggest(a.Name, "name", "type", "propertytype", "value"))
		}
	}
	return property{
		name: n.attr("name"), text: cmp.Or(n.attr("value"), n.attr("default"), n.text),
		kind: strings.ToLower(cmp.Or(n.attr("type"), "string")), typeName: n.attr("propertytype"),
		parts: n.custom, folder: folder, pos: n.pos,
	}
}
