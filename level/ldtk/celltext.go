package ldtk

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/diag"
)

// A layer's cells are its element's text, so that they follow a reload and survive a
// conversion. Each line starts with one of these words.
const (
	rowWord   = "row"
	nameWord  = "name"
	tileWord  = "tile"
	notesWord = "notes"
)

// readCells returns a layer's text. The tileset may be nil.
func (r *reader) readCells(l *layer, v value, tiles *tileset) string {
	if r.cellBytes > r.limits.Bytes {
		return ""
	}
	text := appendGrid(nil, l, v, r.valueNames[v.get("layerDefUid").integer()])
	text = appendTiles(text, v, tiles)
	// Names and notes are repeated for each layer, so a small file can ask for a great deal.
	r.cellBytes += int64(len(text))
	if r.cellBytes > r.limits.Bytes {
		v.report(diag.Error, diag.Limit, "the level expands to more than the limit of %d bytes", r.limits.Bytes)
	}
	return strings.TrimPrefix(string(text), "\n")
}

func appendGrid(text []byte, l *layer, v value, names map[int]string) []byte {
	if v.get("__type").text() != "IntGrid" {
		return text
	}
	list, used, count := v.need("intGridCsv"), map[int]bool{}, 0
	for cell := range list.items() {
		if count%max(l.columns, 1) == 0 {
			text = append(text, "\n"+rowWord+" "...)
		} else {
			text = append(text, ',')
		}
		n := cell.integer()
		text = strconv.AppendInt(text, int64(n), 10)
		if names[n] != "" {
			used[n] = true
		}
		count++
	}
	if !list.absent() && int64(count) != int64(l.columns)*int64(l.rows) {
		list.fail("the layer has %d by %d cells, but this list has %d", l.columns, l.rows, count)
	}
	for _, n := range slices.Sorted(maps.Keys(used)) {
		text = fmt.Appendf(text, "\n%s %d %s", nameWord, n, listText([]string{names[n]}))
	}
	return text
}

func appendTiles(text []byte, v value, tiles *tileset) []byte {
	used := map[int]bool{}
	for _, key := range []string{"autoLayerTiles", "gridTiles"} {
		for tile := range v.get(key).objects() {
			x, y := tile.need("px").pair()
			sourceX, sourceY := tile.need("src").pair()
			id, alpha := tile.need("t").integer(), 1.0
			if a := tile.get("a"); !a.absent() {
				alpha = a.number()
			}
			text = fmt.Appendf(text, "\n%s %d %d %d %d %d %d %g", tileWord, x, y, sourceX, sourceY, id, tile.get("f").integer(), alpha)
			used[id] = true
		}
	}
	if tiles == nil {
		return text
	}
	for _, id := range slices.Sorted(maps.Keys(used)) {
		if notes, has := tiles.tiles[id]; has {
			text = fmt.Appendf(text, "\n%s %d %s", notesWord, id, listText(append([]string{notes.data}, notes.tags...)))
		}
	}
	return text
}
