package projectmerge

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/splice"
)

// reshape gives a level the size of another version, as LDtk's resize would.
type reshape struct {
	model *object
	// offset is how far the contents move, in pixels.
	offset image.Point
	// takesCells is true if the level gets the model's cells and place, too.
	takesCells bool
}

// grid is a layer's new shape, and how many cells its contents move by.
type grid struct {
	cells, shift image.Point
	size         int
}

func gridOver(pixels image.Point, size int) grid {
	return grid{cells: pixels.Add(image.Pt(size-1, size-1)).Div(size), size: size}
}

func (g grid) keeps(cell image.Point) bool {
	return cell.Add(g.shift).In(image.Rectangle{Max: g.cells})
}

func (r reshape) gridFor(layer *object) grid {
	g, offset := gridOver(sizeOf(r.model), gridSizeOf(layer)), r.offset
	if twin := twinIn(r.model, layer); twin != nil {
		g.cells, g.size = cellsAcross(twin), gridSizeOf(twin)
	}
	if offset != (image.Point{}) { // LDtk keeps what is less than a cell in the layer's own offset
		offset = offset.Add(layer.point("pxOffsetX", "pxOffsetY"))
		if twin := twinIn(r.model, layer); twin != nil {
			offset = offset.Sub(twin.point("pxOffsetX", "pxOffsetY"))
		}
	}
	g.shift = offset.Div(g.size)
	return g
}

func (r reshape) patches(level *object) (patches []splice.Patch) {
	keys := []string{"pxWid", "pxHei"}
	if r.takesCells {
		keys = append(keys, "worldX", "worldY")
	}
	for _, key := range keys {
		patches = append(patches, level.set(key, r.model.get(key))...)
	}
	for _, layer := range level.all(kindLayer) {
		g, from := r.gridFor(layer), layer
		for _, entity := range layer.children {
			patches = append(patches, g.move(entity)...)
		}
		if twin := twinIn(r.model, layer); r.takesCells && twin != nil {
			g.shift, from = image.Point{}, twin
		}
		patches = append(patches, g.fill(layer, from)...)
	}
	return patches
}

func (g grid) move(entity *object) []splice.Patch {
	if g.shift == (image.Point{}) {
		return nil
	}
	moved := func(key string, by image.Point) []splice.Patch {
		return entity.set(key, newPoint(pointOf(entity.get(key)).Add(by)))
	}
	patches := append(moved("px", g.shift.Mul(g.size)), moved("__grid", g.shift)...)
	for _, field := range entity.children {
		stored := itemsOf(field.get("realEditorValues"))
		for i, point := range oneOrMany(field.get("__value")) {
			if get(point, "cx") == nil {
				continue
			}
			x, y := numberOf(get(point, "cx"))+g.shift.X, numberOf(get(point, "cy"))+g.shift.Y
			patches = append(patches, entity.in.replace(point, with(with(point, "cx", newInt(x)), "cy", newInt(y)))...)
			if i < len(stored) {
				patches = append(patches, entity.in.replace(get(stored[i], "params"), newList(newString(fmt.Sprintf("%d,%d", x, y))))...)
			}
		}
	}
	return patches
}

// fill gives a layer the grid, with the cells of a version of it.
func (g grid) fill(layer, from *object) []splice.Patch {
	patches := slices.Concat(layer.set("__cWid", newInt(g.cells.X)), layer.set("__cHei", newInt(g.cells.Y)), layer.set("__gridSize", newInt(g.size)))
	for _, key := range [...]string{"gridTiles", "autoLayerTiles"} {
		var tiles []*node
		for _, tile := range itemsOf(from.get(key)) {
			if cell := cellOf(tile, from); g.keeps(cell) {
				tiles = append(tiles, g.movedTile(tile, cell, gridSizeOf(from)))
			}
		}
		patches = append(patches, layer.set(key, newList(tiles...))...)
	}
	list := layer.get("intGridCsv")
	// The text of a grid beyond the limit could not be read. Without it, reading the result fails at once.
	count := int64(g.cells.X) * int64(g.cells.Y)
	if list == nil || list.Empty() || g.cells.X < 0 || count < 0 || count > layer.in.context.Bytes/int64(len("0,")) {
		return patches
	}
	values, cells := intGridOf(from), make([]string, count)
	for i := range cells {
		cells[i] = cmp.Or(values[image.Pt(i%g.cells.X, i/g.cells.X).Sub(g.shift)], "0")
	}
	return append(patches, splice.Replace(list.Start, list.End, layer.in.spellIntGrid(cells, list)))
}

func (g grid) movedTile(tile *node, from image.Point, oldSize int) *node {
	to := from.Add(g.shift)
	tile = with(tile, "px", newPoint(pointOf(get(tile, "px")).Sub(from.Mul(oldSize)).Add(to.Mul(g.size))))
	data := itemsOf(get(tile, "d"))
	if len(data) == 0 {
		return tile
	}
	data[len(data)-1] = newInt(to.Y*g.cells.X + to.X)
	return with(tile, "d", newList(data...))
}

// spellIntGrid lays cells out as LDtk does, in the place of a list.
func (v *version) spellIntGrid(cells []string, old *node) string {
	const mostOnOneLine, perLine = 49, 35
	line := v.text[old.Start-datatree.Column(v.text, old.Start) : old.Start]
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	if indent == "" || len(cells) <= mostOnOneLine {
		return "[" + strings.Join(cells, ",") + "]"
	}
	var lines []string
	for some := range slices.Chunk(cells, perLine) {
		lines = append(lines, strings.Join(some, ","))
	}
	margin := datatree.Newline(v.text) + indent
	return "[" + margin + "\t" + strings.Join(lines, ","+margin+"\t") + margin + "]"
}
