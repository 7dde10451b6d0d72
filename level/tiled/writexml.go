package tiled

import (
	"cmp"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/internal/xmlsrc"
)

const layerOrder = "color draworder id name class x y width height visible locked opacity tintcolor offsetx offsety parallaxx parallaxy mode repeatx repeaty"

// attributeOrder is the order in which Tiled writes each element's attributes.
var attributeOrder = fieldsByKey(map[string]string{
	"map": "version tiledversion class orientation renderorder compressionlevel width height tilewidth tileheight infinite " +
		"hexsidelength staggeraxis staggerindex skewx skewy parallaxoriginx parallaxoriginy backgroundcolor nextlayerid nextobjectid",
	"layer": layerOrder, "objectgroup": layerOrder, "imagelayer": layerOrder, "group": layerOrder,
	"object":   "id template name type class gid x y width height rotation opacity visible",
	"text":     "fontfamily pixelsize wrap color bold italic underline strikeout kerning halign valign",
	"image":    "format source trans width height",
	"tileset":  "version tiledversion name class tilewidth tileheight spacing margin tilecount columns backgroundcolor objectalignment tilerendersize fillmode",
	"tile":     "id type class probability x y width height",
	"frame":    "tileid duration",
	"property": "name type propertytype value",
})

func fieldsByKey(texts map[string]string) map[string][]string {
	lists := map[string][]string{}
	for key, text := range texts {
		lists[key] = strings.Fields(text)
	}
	return lists
}

// xmlWriter writes changed nodes into the TMX that they were read from.
type xmlWriter struct {
	nodes map[diag.Position]*node
	root  *xmlsrc.Element
}

func (s *survey) writeXML(top *node) (string, error) {
	f := textfile.New(s.main.Name, s.main.Text)
	f.Form = declaredForm(f.Text)
	root, err := xmlsrc.Parse(f, s.limits.Depth, nil)
	if err != nil {
		return "", err
	}
	w := xmlWriter{nodes: s.nodes, root: root}
	return xmlsrc.Redraft(w.draft(top, root)), nil
}

// declaredForm returns the encoding that XML declares, so that what that lacks is escaped.
func declaredForm(text string) textfile.Form {
	declaration, _, _ := strings.Cut(text, ">")
	declared, err := textfile.Decode("", declaration+">", textfile.DefaultLimit)
	if err != nil {
		return textfile.Form{}
	}
	return declared.Form
}

// origin returns the element at a position, or nil for what is new.
func (w xmlWriter) origin(pos diag.Position) *xmlsrc.Element {
	if pos == (diag.Position{}) {
		return nil
	}
	return w.root.Descendant(w.root.File.Offset(pos))
}

func (w xmlWriter) draft(n *node, origin *xmlsrc.Element) *xmlsrc.Draft {
	d := xmlsrc.NewDraft(origin, n.tag, attributeOrder[n.tag])
	old := w.nodes[n.pos]
	if old == n {
		return d
	}
	old = cmp.Or(old, new(node))
	for name, text := range changedAttrs(old, n) {
		if text == nil {
			d.Remove(name)
		} else {
			d.Set(name, *text)
		}
	}
	if n.text != old.text {
		d.SetText(n.text)
	}
	if !slices.Equal(n.children, old.children) || !sameProperties(n.custom, old.custom) {
		d.SetChildren(w.content(n, old, origin))
	}
	return d
}

// content returns the children of a node's element, with its properties in their place.
func (w xmlWriter) content(n, old *node, origin *xmlsrc.Element) []*xmlsrc.Draft {
	holders := w.holders(n.custom, old.custom, origin)
	precedes := func(child *node) bool {
		switch child.tag {
		case "editorsettings", "tileoffset", "grid", "transformations":
			return true
		}
		return n.tag == "imagelayer"
	}
	if len(holders) > 0 && holders[0].Origin != nil {
		first := holders[0].Origin.Pos()
		precedes = func(child *node) bool {
			return isBefore(child.pos, first) && slices.ContainsFunc(old.children, func(c *node) bool { return c.pos == child.pos })
		}
	}
	var drafts []*xmlsrc.Draft
	at := 0
	for i, child := range n.children {
		drafts = append(drafts, w.draft(child, w.origin(child.pos)))
		if at == i && precedes(child) {
			at++
		}
	}
	return slices.Insert(drafts, at, holders...)
}

func isBefore(a, b diag.Position) bool {
	return a.Line < b.Line || a.Line == b.Line && a.Column < b.Column
}

// holders returns the children of an element that have its custom properties. That is one
// <properties>, unless the file has more, or has properties outside any.
func (w xmlWriter) holders(list, old []property, origin *xmlsrc.Element) []*xmlsrc.Draft {
	var holders []*xmlsrc.Draft
	unchanged, pending := sameProperties(list, old), w.properties("property", list, old)
	for _, child := range childrenOf(origin) {
		d := xmlsrc.NewDraft(child, "", nil)
		switch {
		case !child.Is("properties") && !isProperty(child):
		case unchanged:
			holders = append(holders, d)
		case child.Is("properties"):
			for _, stray := range slices.DeleteFunc(slices.Clone(child.Children), isProperty) {
				pending = append(pending, xmlsrc.NewDraft(stray, "", nil))
			}
			d.SetChildren(pending)
			if len(pending) > 0 || child.HasComments() {
				holders = append(holders, d)
			}
			pending = nil
		}
	}
	if len(pending) > 0 && !unchanged {
		d := xmlsrc.NewDraft(nil, "properties", nil)
		d.SetChildren(pending)
		holders = append(holders, d)
	}
	return holders
}

func childrenOf(e *xmlsrc.Element) []*xmlsrc.Element {
	if e == nil {
		return nil
	}
	return e.Children
}

func isProperty(e *xmlsrc.Element) bool { return e.Is("property") || e.Is("item") }

func (w xmlWriter) properties(tag string, list, old []property) []*xmlsrc.Draft {
	var drafts []*xmlsrc.Draft
	for p, was := range withOriginals(list, old) {
		drafts = append(drafts, w.property(tag, p, was))
	}
	return drafts
}

func (w xmlWriter) property(tag string, p, old property) *xmlsrc.Draft {
	origin := w.origin(p.pos)
	d := xmlsrc.NewDraft(origin, tag, attributeOrder["property"])
	if origin != nil && sameProperty(p, old) {
		return d
	}
	if origin == nil && tag == "property" {
		d.Set("name", p.name)
	}
	if p.kind != old.kind && p.kind == "string" {
		d.Remove("type")
	} else if p.kind != old.kind {
		d.Set("type", p.kind)
	}
	if p.typeName == "" {
		d.Remove("propertytype")
	} else {
		d.Set("propertytype", p.typeName)
	}
	switch {
	case p.kind == "class":
		d.SetChildren(w.holders(p.parts, old.parts, origin))
	case p.kind == "list":
		d.Remove("value")
		d.SetChildren(w.properties("item", p.parts, old.parts))
	case strings.Contains(p.text, "\n") && strings.TrimSpace(p.text) != "":
		d.Remove("value")
		d.SetText(p.text)
	default:
		d.Set("value", p.text)
		if origin != nil && (origin.Text != "" || len(origin.Children) > 0) {
			d.SetText("")
		}
	}
	return d
}
