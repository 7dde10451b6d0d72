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
	tag := names.Fold(fields.get("type").text())
	if tag == "" && wanted == "" {
		tag = kindOfJSON(v.in.Text, rootKeys(v.in.Text))
	}
	n := jsonNode(cmp.Or(tag, wanted, "map"), v, fields)
	n.comments = v.in.commentTexts()
	return n
}

// jsonNode brings an object into the shape that its element has in TMX.
func jsonNode(tag string, v jsonValue, fields jsonFields) *node {
	n := v.in.nodes.New()
	n.tag, n.pos = tag, v.pos()
	if tag != "object" && tag != "tile" { // elsewhere it tells the kind of node, not a class
		fields = fields.without("type")
	}
	n.custom = jsonProperties(fields.get("properties"), fields.get("propertytypes"))
	if tag == "tileset" {
		allowed := v.in.later.allowed
		v.in.later.allowed = false // since few tiles' objects are ever read
		n.children = jsonTiles(fields)
		v.in.later.allowed = allowed
	}
	n.attrs = v.in.nodes.attrs.Make(len(fields))[:0]
	for _, f := range fields {
		n.addField(f.key, f.jsonValue, fields)
	}
	n.attrs = slices.Clip(n.attrs)
	return n
}

func (n *node) addField(key string, v jsonValue, fields jsonFields) {
	add := func(c *node) { n.children = append(n.children, c) }
	switch key {
	case "properties", "propertytypes", "tiles", "tileproperties", "tilepropertytypes", "startx", "starty", "encoding", "compression":
	case "object", "tileset", "objectgroup", "tileoffset":
		add(jsonNode(key, v, v.fields()))
	case "objects", "tilesets":
		if key == "objects" && n.postpone(v) {
			return
		}
		room := make(jsonFields, 0, usualFields)
		for item := range v.items() {
			add(jsonNode(strings.TrimSuffix(key, "s"), item, item.fieldsIn(room)))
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
			tag := names.Fold(layer.get("type").text())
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
		add(&node{tag: key, pos: v.pos(), attrs: []level.Property{{Name: "points", Text: pointsText(v), Pos: v.pos()}}})
	case "text":
		style := v.fields()
		words := style.get("text").text()
		text := jsonNode(key, v, style.without("text"))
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

// pointsText spells a list of points as TMX does.
func pointsText(list jsonValue) string {
	var points strings.Builder
	var room [2]jsonField
	for item := range list.items() {
		if points.Len() > 0 {
			points.WriteByte(' ')
		}
		point := item.fieldsIn(room[:0])
		points.WriteString(cmp.Or(point.get("x").text(), "0") + "," + cmp.Or(point.get("y").text(), "0"))
	}
	return points.String()
}

// jsonTiles reads a tileset's tiles, which before Tiled 1.2 were keyed by id and
// had their properties apart.
func jsonTiles(fields jsonFields) []*node {
	var tiles []*node
	if fields.get("tiles").is(datatree.List) {
		for item := range fields.get("tiles").items() {
			tiles = append(tiles, jsonNode("tile", item, item.fields()))
		}
		return tiles
	}
	described, custom, kinds := fields.get("tiles").fields(), fields.get("tileproperties").fields(), fields.get("tilepropertytypes").fields()
	all := map[string]jsonValue{}
	for _, f := range slices.Concat(custom, described) {
		all[f.key] = f.jsonValue
	}
	for _, id := range slices.Sorted(maps.Keys(all)) {
		tile := jsonNode("tile", all[id], described.get(id).fields())
		tile.attrs = append(tile.attrs, level.Property{Name: "id", Text: id, Pos: tile.pos})
		tile.custom = jsonProperties(custom.get(id), kinds.get(id))
		tiles = append(tiles, tile)
	}
	return tiles
}

func jsonData(key string, layer jsonFields) *node {
	v := layer.get(key)
	data := &node{tag: "data", pos: v.pos(), attrs: []level.Property{
		{Name: "encoding", Text: cmp.Or(layer.get("encoding").text(), "csv"), Pos: v.pos()},
		{Name: "compression", Text: layer.get("compression").text(), Pos: v.pos()},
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
		data.text = rows(cells, layer.get("width").text(), v.End-v.Start)
	}
	return data
}
