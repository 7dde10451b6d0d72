package ldtk

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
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
	r.cellText = r.appendGrid(r.cellText[:0], l, v)
	r.cellText = r.appendTiles(r.cellText, v, tiles)
	return strings.TrimPrefix(string(r.cellText), "\n")
}

func (r *reader) appendGrid(text []byte, l *layer, v value) []byte {
	if v.get("__type").text() != "IntGrid" {
		return text
	}
	names := r.valueNames[v.get("layerDefUid").integer()]
	list, used, count := v.need("intGridCsv"), map[int]bool{}, 0
	column, last := 0, 0
	text = slices.Grow(text, len(list.Spelling()))
	for cell := range list.items() {
		if column == 0 {
			text, column = append(text, "\n"+rowWord+" "...), max(l.columns, 1)
		} else {
			text = append(text, ',')
		}
		n := cell.integer()
		text = strconv.AppendInt(text, int64(n), 10)
		if (count == 0 || n != last) && names[n] != "" {
			used[n] = true
		}
		count, column, last = count+1, column-1, n
	}
	if !list.absent() && int64(count) != int64(l.columns)*int64(l.rows) {
		list.fail("the layer has %d by %d cells, but this list has %d", l.columns, l.rows, count)
	}
	for _, n := range slices.Sorted(maps.Keys(used)) {
		text = r.appendNumbered(text, v, nameWord, n, []string{names[n]})
	}
	return text
}

func (r *reader) appendTiles(text []byte, v value, tiles *tileset) []byte {
	used := map[int]bool{}
	for _, list := range [...]value{v.get("autoLayerTiles"), v.get("gridTiles")} {
		text = slices.Grow(text, len(list.Spelling())/2)
		for tile := range list.objects() {
			text = append(text, "\n"+tileWord+" "...)
			for _, key := range [...]string{"px", "src"} {
				x, y := tile.need(key).pair()
				text = appendInteger(appendInteger(text, x.integer()), y.integer())
			}
			id, alpha := tile.need("t").integer(), 1.0
			if a := tile.get("a"); !a.absent() {
				alpha = a.number()
			}
			text = appendInteger(appendInteger(text, id), tile.get("f").integer())
			if alpha == 1 {
				text = append(text, '1')
			} else {
				text = strconv.AppendFloat(text, alpha, 'g', -1, 64)
			}
			if tiles != nil && len(tiles.tiles) > 0 {
				used[id] = true
			}
		}
	}
	if tiles == nil {
		return text
	}
	for _, id := range slices.Sorted(maps.Keys(used)) {
		if notes, has := tiles.tiles[id]; has && !r.overLimit() {
			text = r.appendNumbered(text, v, notesWord, id, append([]string{notes.data}, notes.tags...))
		}
	}
	return text
}

func appendInteger(text []byte, n int) []byte {
	return append(strconv.AppendInt(text, int64(n), 10), ' ')
}

// appendNumbered adds a line that [numbered] reads.
func (r *reader) appendNumbered(text []byte, layer value, word string, number int, texts []string) []byte {
	if !r.expand(layer, sizeOf(texts)) {
		return text
	}
	return fmt.Appendf(text, "\n%s %d %s", word, number, listText(texts))
}
