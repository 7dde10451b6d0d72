package mapmerge

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/internal/merge"
)

// markElement says what an element is in either syntax, and whether it is one value.
func (s *survey) markElement(n *merge.Node, e *element) (isValue bool) {
	n.Role, n.Key, n.Name = merge.Keyed, e.tag, e.tag
	switch {
	case e.tag == "tileset":
		n.Role, n.Name = merge.Object, tilesetName(e)
		n.Marks |= merge.Unites
		n.Rules = &merge.Rules{Provides: []string{tilesetKey(e.attr("firstgid").number())}}
	case e.tag == "wangset":
		n.Role, n.Name = merge.Object, e.text("name")
		n.Marks |= merge.Unites
	case e.parent.tag == "tile" && (e.tag == "objectgroup" || e.tag == "animation"):
		return true
	case e.tag == "object" && e.parent.tag == "template":
		n.Name = ""
	case e.tag == "object":
		n.Role, n.Name = merge.Object, e.text("name")
		n.Rules = &merge.Rules{Provides: []string{objectKey(idOf(e).number)}}
	case isLayer(e.tag):
		n.Role, n.Name = merge.Object, e.text("name")
		if idOf(e).number == 0 {
			n.Marks |= merge.Unites
		}
	case e.tag == "property":
		n.Key, n.Name = "property "+e.text("name"), e.text("name")
		n.Rules = &merge.Rules{Uses: func(*merge.Node, *merge.Node) []merge.Use { return objectsUsedBy(e) }}
		return e.text("type") != "class"
	case e.tag == "tile", e.tag == "wangtile":
		n.Name = e.tag + " " + e.text("id") + e.text("tileid")
		n.Key = n.Name
	case e.tag == "chunk":
		n.Key, n.Name = "chunk "+e.text("x")+","+e.text("y"), ""
	case slices.Contains(shapes, e.tag):
		n.Key, n.Name = "#shape", "(shape)"
		return true
	}
	return false
}

var shapes = []string{"ellipse", "point", "capsule", "polygon", "polyline"}

func tilesetKey(first int) string { return "tileset " + strconv.Itoa(first) }
func objectKey(id int) string     { return "object " + strconv.Itoa(id) }

func objectsUsedBy(property *element) []merge.Use {
	var uses []merge.Use
	if number := property.attr("value").number(); isReference(property) && number != 0 {
		uses = append(uses, merge.Use{Key: objectKey(number)})
	}
	for _, part := range property.children {
		uses = append(uses, objectsUsedBy(part)...)
	}
	return uses
}

// tilesetUsedBy returns the key of a gid's tileset, or "".
func (s *survey) tilesetUsedBy(gid uint32) string {
	if t, _ := s.tileOf(gid); t != nil {
		return tilesetKey(t.first)
	}
	return ""
}

// propertyValue joins a property's text and its type, which change together.
func propertyValue(e *element, text string) string {
	if kind := cmp.Or(e.text("propertytype"), e.text("type"), "string"); kind != "string" {
		return text + " (" + kind + ")"
	}
	return text
}

// defaults has the values that mean the same as their absence, in XML's and in JSON's spelling.
var defaults = map[string][]string{
	"visible": {"1", "true"}, "opacity": {"1"}, "rotation": {"0"}, "locked": {"0", "false"},
	"infinite": {"0", "false"}, "renderorder": {"right-down"}, "offsetx": {"0"}, "offsety": {"0"},
}

// markAttribute says what a single value of an element is.
func (s *survey) markAttribute(n *merge.Node, e *element) {
	isThing := e.tag == "object" || isLayer(e.tag)
	if slices.Contains(defaults[n.Key], e.text(n.Key)) && e.text("template") == "" {
		n.Marks |= merge.Implied
	}
	switch n.Key {
	case "class":
		if e.tag == "object" || e.tag == "tile" { // Tiled 1.9 alone calls their type so
			n.Key = "type"
		}
	case "name":
		if isThing {
			n.Marks |= merge.IsName
		}
	case "id":
		if isThing && idOf(e).number != 0 {
			n.Marks |= merge.IsID | merge.Bookkeeping
			n.Value = idValue(idOf(e))
		}
	case "firstgid":
		n.Marks |= merge.IsID | merge.Bookkeeping
		n.Value = "@" + e.text(n.Key)
	case "gid":
		n.Marks |= merge.Essential
		n.Rules = &merge.Rules{Uses: func(*merge.Node, *merge.Node) []merge.Use { return []merge.Use{{Key: s.tilesetUsedBy(gidOf(e))}} }}
	case objectCounter, layerCounter:
		n.Marks |= merge.Counter
	case "version", "tiledversion", "compressionlevel", "startx", "starty":
		n.Marks |= merge.Bookkeeping
	case "width", "height":
		n.Marks |= merge.Numeric
		if e.attr("startx").isPresent() { // the bounds of its chunks, which are worked out afresh
			n.Marks |= merge.Bookkeeping
		}
	case "x", "y", "rotation", "opacity", "offsetx", "offsety", "parallaxx", "parallaxy", "probability":
		n.Marks |= merge.Numeric
	}
}

// idValue keeps a layer's id from being taken for an object's.
func idValue(own id) string {
	if own.counter == layerCounter {
		return "#" + strconv.Itoa(own.number)
	}
	return strconv.Itoa(own.number)
}

// markCells makes a node that holds a block merge cell by cell.
func (s *survey) markCells(n *merge.Node, b *block) {
	n.Name = "(cells)"
	if b.err != nil {
		return
	}
	before, after := s.text[n.Offset:b.start], s.text[b.end:n.Offset+len(n.Text)]
	n.SetTiles(&merge.Tiles{
		X: b.x, Y: b.y, Width: b.width, Cells: b.cells,
		Encoding: strings.TrimSpace(b.encoding + " " + b.compression),
		Spell:    func(cells []uint32) string { return before + b.spell(cells, b.width) + after },
		Word:     s.describeTile, Uses: s.tilesetUsedBy,
	})
}
