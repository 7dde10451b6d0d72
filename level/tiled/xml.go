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
	n := r.room.nodes.New()
	n.tag, n.text, n.comments, n.endComments, n.pos = strings.ToLower(x.Name), x.Text, x.Before, x.After, x.Pos()
	if n.tag == "text" && len(x.Children) == 0 {
		n.text = x.WholeText()
	}
	n.attrs = r.room.nodes.attrs.Make(len(x.Attrs))[:0]
	for _, s := range x.Settings(&r.problems) {
		n.attrs = append(n.attrs, level.Property{Name: strings.ToLower(s.Name), Text: s.Value, Pos: s.Pos})
	}
	for _, child := range x.Children {
		if plain, isPlain := r.plainProperties(child, folder); isPlain && n.custom == nil {
			n.custom = plain
			continue
		}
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

// plainProperties reads a <properties> without building nodes, if it holds only single values as
// Tiled writes them: with no comment, and nothing to warn of.
func (r *reader) plainProperties(x *xmlsrc.Element, folder string) ([]property, bool) {
	if x.Name != "properties" || len(x.Attrs)+len(x.Before)+len(x.After) > 0 || len(x.Children) == 0 {
		return nil, false
	}
	list := r.room.nodes.custom.Make(len(x.Children))
	for i, child := range x.Children {
		if child.Name != "property" || len(child.Children)+len(child.Before)+len(child.After) > 0 {
			return nil, false
		}
		p, rest := &list[i], child.Attrs
		take := func(name string) (text string) {
			if len(rest) > 0 && x.File.Text[rest[0].Start:rest[0].NameEnd] == name {
				text, rest = rest[0].Value(x.File.Text), rest[1:]
			}
			return text
		}
		p.name, p.kind, p.typeName = take("name"), strings.ToLower(cmp.Or(take("type"), "string")), take("propertytype")
		p.text, p.folder, p.pos = cmp.Or(take("value"), child.Text), folder, child.Pos()
		if len(rest) > 0 {
			return nil, false
		}
	}
	return list, true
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
