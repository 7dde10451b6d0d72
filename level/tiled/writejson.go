package tiled

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/textfile"
)

// jsonWriter writes changed nodes into the JSON that they were read from.
type jsonWriter struct {
	nodes map[diag.Position]*node
	lines *textfile.File
	root  *datatree.Node
}

func (s *survey) writeJSON(top *node) (string, error) {
	parsed, err := datatree.ParseJSON(s.main.Text, s.jsonLimits(s.main))
	if err != nil {
		return "", err
	}
	w := jsonWriter{nodes: s.nodes, lines: textfile.New(s.main.Name, s.main.Text), root: parsed.Root}
	return patchJSON(parsed, w.draft(top)), nil
}

// origin returns the value at a position, or nil for what is new.
func (w jsonWriter) origin(pos diag.Position) *datatree.Node {
	if pos == (diag.Position{}) {
		return nil
	}
	offset, n := w.lines.Offset(pos), w.root
	for n.Start != offset {
		i := itemAround(n, offset)
		if i < 0 {
			return nil
		}
		n = n.Items[i].Value
	}
	return n
}

func (w jsonWriter) draft(n *node) *jsonDraft {
	old, origin := w.nodes[n.pos], w.origin(n.pos)
	if old == n {
		return keptJSON(origin)
	}
	d := jsonObject(origin)
	if old == nil {
		old = new(node)
		startJSON(d, n)
	}
	for name, text := range changedAttrs(old, n) {
		switch {
		case text == nil:
			d.remove(name)
		case isBare(attributeType(name)):
			d.put(name, jsonLiteral(*text))
		default:
			d.put(name, jsonString(*text))
		}
	}
	if n.tag == "text" && (n.text != old.text || origin == nil) {
		d.put("text", jsonString(n.text))
	}
	if !sameProperties(n.custom, old.custom) {
		w.putProperties(d, n.custom, old.custom)
	}
	if !slices.Equal(n.children, old.children) {
		w.putChildren(d, n, old)
	}
	return d
}

// startJSON gives a new layer what JSON has in place of TMX's elements.
func startJSON(d *jsonDraft, n *node) {
	if layerKinds[n.tag] == nil {
		return
	}
	d.put("type", jsonString(n.tag))
	if key := listKeys[n.tag]; key != "" {
		d.put(key, jsonList(nil, nil))
	}
	if n.tag != "layer" {
		return
	}
	d.put("type", jsonString("tilelayer"))
	cells := jsonList(nil, slices.Repeat([]*jsonDraft{jsonLiteral("0")}, int(n.number("width")*n.number("height"))))
	cells.rowLength = int(n.number("width"))
	if n.child("data").text == "" {
		d.put("chunks", cells)
	} else {
		d.put("data", cells)
	}
}

// listKeys has the key under which a node lists the things in it.
var listKeys = map[string]string{"map": "layers", "group": "layers", "objectgroup": "objects", "tileset": "tiles"}

// memberTags are the nodes that are a member of their parent, under their tag.
var memberTags = map[string][]string{"object": shapes, "template": {"object"}, "tile": {"objectgroup", "animation"}, "tileset": {"tileoffset"}}

func (w jsonWriter) putChildren(d *jsonDraft, n, old *node) {
	if key := listKeys[n.tag]; key != "" {
		listed := jsonList(d.member(key), nil)
		others := func(c *node) bool { return !holds(n.tag, c.tag) && listed.indexOf(w.origin(c.pos)) < 0 }
		children := slices.DeleteFunc(slices.Clone(n.children), others)
		d.put(key, w.list(d.member(key), children))
		if len(children) == 0 && n.tag == "tileset" {
			d.remove(key)
		}
	}
	for _, tag := range memberTags[n.tag] {
		switch child := n.child(tag); child {
		case old.child(tag):
		case nil:
			d.remove(tag)
		default:
			d.put(tag, w.member(child))
		}
	}
}

func (w jsonWriter) list(origin *datatree.Node, nodes []*node) *jsonDraft {
	values := make([]*jsonDraft, len(nodes))
	for i, n := range nodes {
		values[i] = w.draft(n)
	}
	return jsonList(origin, values)
}

func (w jsonWriter) member(n *node) *jsonDraft {
	switch n.tag {
	case "ellipse", "point", "capsule":
		return jsonLiteral("true")
	case "polygon", "polyline":
		return jsonPoints(w.origin(n.pos), n.attr("points"))
	case "animation":
		return w.list(w.origin(n.pos), n.children)
	}
	return w.draft(n)
}

// jsonPoints changes the points of origin, which may be nil, one for one.
func jsonPoints(origin *datatree.Node, points string) *jsonDraft {
	var values []*jsonDraft
	for i, point := range strings.Fields(points) {
		d := jsonObject(nil)
		if origin != nil && i < len(origin.Items) {
			d = jsonObject(origin.Items[i].Value)
		}
		x, y, _ := strings.Cut(point, ",")
		d.put("x", jsonLiteral(x))
		d.put("y", jsonLiteral(y))
		values = append(values, d)
	}
	return jsonList(origin, values)
}

func isBare(kind string) bool {
	return kind == "int" || kind == "float" || kind == "bool" || kind == "object"
}

func (w jsonWriter) putProperties(d *jsonDraft, list, old []property) {
	origin := d.member("properties")
	switch {
	case len(list) == 0:
		d.remove("properties")
		d.remove("propertytypes")
	case origin != nil && origin.Kind == datatree.Map: // as Tiled wrote them before 1.2
		d.put("properties", w.members(origin, list, old))
		d.put("propertytypes", oldKinds(d.member("propertytypes"), list, old))
	default:
		d.put("properties", w.typedList(origin, list, old))
	}
}

func oldKinds(origin *datatree.Node, list, old []property) *jsonDraft {
	d := jsonObject(origin)
	d.items = slices.DeleteFunc(d.items, func(it jsonItem) bool { return lastNamed(list, it.key) < 0 })
	for p, was := range withOriginals(list, old) {
		if p.kind != was.kind {
			d.putExactly(p.name, jsonString(p.kind))
		}
	}
	return d
}

// typedList returns properties or the items of a list, which each state their type.
func (w jsonWriter) typedList(origin *datatree.Node, list, old []property) *jsonDraft {
	var values []*jsonDraft
	for p, was := range withOriginals(list, old) {
		item := w.origin(p.pos)
		if item != nil && sameProperty(p, was) {
			values = append(values, keptJSON(item))
		} else {
			values = append(values, w.typed(item, p, was))
		}
	}
	return jsonList(origin, values)
}

func (w jsonWriter) typed(origin *datatree.Node, p, old property) *jsonDraft {
	d := jsonObject(origin)
	if origin != nil && d.member("type") == nil && d.member("name") == nil { // an item that is only a value
		return w.value(origin, p, old)
	}
	if p.name != old.name {
		d.put("name", jsonString(p.name))
	}
	if p.kind != old.kind {
		d.put("type", jsonString(p.kind))
	}
	if p.typeName != old.typeName && p.typeName == "" {
		d.remove("propertytype")
	} else if p.typeName != old.typeName {
		d.put("propertytype", jsonString(p.typeName))
	}
	d.put("value", w.value(d.member("value"), p, old))
	return d
}

func (w jsonWriter) value(origin *datatree.Node, p, old property) *jsonDraft {
	switch {
	case p.kind == "class":
		return w.members(origin, p.parts, old.parts)
	case p.kind == "list":
		return w.typedList(origin, p.parts, old.parts)
	case isBare(p.kind), p.kind == "" && (origin == nil || origin.Style == datatree.Bare):
		return jsonLiteral(p.text)
	}
	return jsonString(p.text)
}

// members returns the value of a class, whose members don't state their types.
func (w jsonWriter) members(origin *datatree.Node, list, old []property) *jsonDraft {
	d := jsonObject(origin)
	d.items = slices.DeleteFunc(d.items, func(it jsonItem) bool { return lastNamed(old, it.key) >= 0 && lastNamed(list, it.key) < 0 })
	for p, was := range withOriginals(list, old) {
		if member := w.origin(p.pos); member == nil || !sameProperty(p, was) {
			d.putExactly(p.name, w.value(member, p, was))
		}
	}
	return d
}
