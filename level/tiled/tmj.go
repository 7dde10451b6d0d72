package tiled

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/level"
)

// jsonRoot returns the node of a map, a tileset or a template.
func jsonRoot(v jsonValue, wanted string) *node {
	fields := v.fields()
	tag := names.Fold(fields["type"].text())
	if tag == "" && wanted == "" {
		tag = kindOfJSON(v.in.Text, rootKeys(v.in.Text))
	}
	n := jsonNode(cmp.Or(tag, wanted, "map"), v, fields)
	n.comments = v.in.commentTexts()
	return n
}

// jsonNode brings an object into the shape that its element has in TMX.
func jsonNode(tag string, v jsonValue, fields map[string]jsonValue) *node {
	n := &node{tag: tag, pos: v.pos()}
	if tag != "object" && tag != "tile" { // elsewhere it tells the kind of node, not a class
		delete(fields, "type")
	}
	n.custom = jsonProperties(fields["properties"], fields["propertytypes"])
	if tag == "tileset" {
		n.children = jsonTiles(fields)
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		n.addField(key, fields)
	}
	return n
}

func (n *node) addField(key string, fields map[string]jsonValue) {
	v := fields[key]
	add := func(c *node) { n.children = append(n.children, c) }
	switch key {
	case "properties", "propertytypes", "tiles", "tileproperties", "tilepropertytypes", "startx", "starty", "encoding", "compression":
	case "object", "tileset", "objectgroup", "tileoffset":
		add(jsonNode(key, v, v.fields()))
	case "objects", "tilesets":
		for item := range v.items() {
			add(jsonNode(strings.TrimSuffix(key, "s"), item, item.fields()))
		}
	case "animation":
		animation := &node{tag: key, pos: v.pos()}
		for item := range v.items() {
			animation.children = append(animation.children, jsonNode("frame", item, item.fields()))
		}
		add(animation)
	case "layers":
		for item := range v.items() {
			layer := item.fields()
			tag := names.Fold(layer["type"].text())
			if tag == "tilelayer" {
				tag = "layer"
			}
			add(jsonNode(tag, item, layer))
		}
	case "data", "chunks":
		add(jsonData(key, fields))
	case "ellipse", "point", "capsule":
		if v.isTrue() {
			add(&node{tag: key, pos: v.pos()})
		}
	case "polygon", "polyline":
		var points []string
		for item := range v.items() {
			point := item.fields()
			points = append(points, cmp.Or(point["x"].text(), "0")+","+cmp.Or(point["y"].text(), "0"))
		}
		add(&node{tag: key, pos: v.pos(), attrs: []level.Property{{Name: "points", Text: strings.Join(points, " "), Pos: v.pos()}}})
	case "text":
		style := v.fields()
		words := style["text"].text()
		delete(style, "text")
		text := jsonNode(key, v, style)
		text.text = words
		add(text)
	default:
		if v.is(datatree.Map) || v.is(datatree.List) {
			add(&node{tag: key, pos: v.pos()})
		} else {
			n.attrs = append(n.attrs, level.Property{Name: key, Text: v.text(), Pos: v.pos()})
		}
	}
}

// jsonTiles reads a tileset's tiles, which before Tiled 1.2 were keyed by id and
// had their properties apart.
func jsonTiles(fields map[string]jsonValue) []*node {
	var tiles []*node
	if fields["tiles"].is(datatree.List) {
		for item := range fields["tiles"].items() {
			tiles = append(tiles, jsonNode("tile", item, item.fields()))
		}
		return tiles
	}
	described, custom, kinds := fields["tiles"].fields(), fields["tileproperties"].fields(), fields["tilepropertytypes"].fields()
	all := maps.Clone(custom)
	maps.Copy(all, described)
	for _, id := range slices.Sorted(maps.Keys(all)) {
		tile := jsonNode("tile", all[id], described[id].fields())
		tile.attrs = append(tile.attrs, level.Property{Name: "id", Text: id, Pos: tile.pos})
		tile.custom = jsonProperties(custom[id], kinds[id])
		tiles = append(tiles, tile)
	}
	return tiles
}

func jsonData(key string, layer map[string]jsonValue) *node {
	v := layer[key]
	data := &node{tag: "data", pos: v.pos(), attrs: []level.Property{
		{Name: "encoding", Text: cmp.Or(layer["encoding"].text(), "csv"), Pos: v.pos()},
		{Name: "compression", Text: layer["compression"].text(), Pos: v.pos()},
	}}
	switch {
	case key == "chunks":
		for item := range v.items() {
			chunk := jsonNode("chunk", item, item.fields())
			if cells := chunk.child("data"); cells != nil {
				chunk.text, chunk.children = cells.text, nil
			}
			data.children = append(data.children, chunk)
		}
	case v.is(datatree.Scalar):
		data.text = v.text()
	default:
		cells := func(yield func(string) bool) {
			for item := range v.items() {
				if !yield(item.text()) {
					return
				}
			}
		}
		data.text = rows(cells, layer["width"].text())
	}
	return data
}

// jsonProperties reads a list of properties, or the object that Tiled wrote
// before 1.2, with its kinds apart.
func jsonProperties(v, oldKinds jsonValue) []property {
	var list []property
	if !v.is(datatree.Map) {
		for item := range v.items() {
			list = append(list, jsonProperty(item))
		}
		return list
	}
	kinds := map[string]string{}
	for name, kind := range oldKinds.members() {
		kinds[name] = kind.text()
	}
	for name, member := range v.members() {
		p := untypedProperty(name, member)
		p.kind = cmp.Or(kinds[name], p.kind, "string")
		list = append(list, p)
	}
	return list
}

func jsonProperty(v jsonValue) property {
	fields := v.fields()
	p := untypedProperty(fields["name"].text(), fields["value"])
	if kind := names.Fold(fields["type"].text()); p.kind == "" {
		p.kind = cmp.Or(kind, "string")
	}
	p.typeName, p.folder, p.pos = fields["propertytype"].text(), v.in.folder, v.pos()
	if fields["value"].is(datatree.Null) {
		p.leaveEmpty()
	}
	return p
}

func untypedProperty(name string, v jsonValue) property {
	p := property{name: name}
	if v.value == nil {
		return p
	}
	p.folder, p.pos = v.in.folder, v.pos()
	switch v.value.Kind {
	case datatree.Map:
		p.kind = "class"
		for name, member := range v.members() {
			if !member.is(datatree.Null) {
				p.parts = append(p.parts, untypedProperty(name, member))
			}
		}
	case datatree.List:
		p.kind = "list"
		for item := range v.items() {
			if item.is(datatree.Map) && item.fields()["type"].is(datatree.Scalar) {
				p.parts = append(p.parts, jsonProperty(item))
			} else {
				p.parts = append(p.parts, untypedProperty("", item))
			}
		}
	default:
		p.text = v.text()
	}
	return p
}
