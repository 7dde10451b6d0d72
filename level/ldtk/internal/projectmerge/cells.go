package projectmerge

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/splice"
)

func cellsAcross(layer *object) image.Point { return layer.point("__cWid", "__cHei") }

func gridSizeOf(layer *object) int { return max(layer.number("__gridSize"), 1) }

func cellAt(index int, layer *object) image.Point {
	width := max(layer.number("__cWid"), 1)
	return image.Pt(index%width, index/width)
}

func byRows(a, b image.Point) int { return cmp.Or(cmp.Compare(a.Y, b.Y), cmp.Compare(a.X, b.X)) }

// intGridOf returns the values that are not 0. The layer may be nil.
func intGridOf(layer *object) map[image.Point]string {
	values, width := map[image.Point]string{}, max(layer.number("__cWid"), 1)
	for i, cell := range itemsOf(layer.get("intGridCsv")) {
		if cell.Text != "0" {
			values[image.Pt(i%width, i/width)] = cell.Text
		}
	}
	return values
}

// stacksOf returns painted tiles by their cells, each stack from the bottom up.
func stacksOf(tiles *node, gridSize int) map[image.Point][]*node {
	stacks := map[image.Point][]*node{}
	for _, tile := range itemsOf(tiles) {
		cell := pointOf(get(tile, "px")).Div(gridSize)
		stacks[cell] = append(stacks[cell], tile)
	}
	return stacks
}

// wordStack says all that a designer has chosen of a cell's tiles.
func wordStack(stack []*node) string {
	words := make([]string, len(stack))
	for i, tile := range stack {
		words[i] = "tile " + cmp.Or(textOf(get(tile, "t")), pointOf(get(tile, "src")).String())
		words[i] += [...]string{"", ", flipx", ", flipy", ", flipx, flipy"}[numberOf(get(tile, "f"))&3]
		if alpha := textOf(get(tile, "a")); alpha != "" && alpha != "1" {
			words[i] += ", alpha " + alpha
		}
	}
	return strings.Join(words, " under ")
}

// inLayer makes a join's conflicts name the layer before the cell.
func inLayer(layer *object, join func(merge.Joining) (string, bool)) func(merge.Joining) (string, bool) {
	return func(j merge.Joining) (string, bool) {
		settle := j.Settle
		j.Settle = func(c merge.Conflict) merge.Side {
			c.Property = layer.name() + ", " + c.Property
			return settle(c)
		}
		return join(j)
	}
}

// respelled returns the text of a key whose value is replaced.
func (v *version) respelled(n *merge.Node, old *node, items []*node) string {
	return splice.Within(v.text, n.Offset, n.Offset+len(n.Text), v.replace(old, newList(items...)))
}

// valuesIn reads the versions of a key's value that are to be joined.
func (v *version) valuesIn(j merge.Joining) (values [3]*node, ok bool) {
	for side, version := range j.Nodes {
		if version == nil {
			continue
		}
		file, err := parse("{"+version.Text+"\n}", v.context)
		if err != nil {
			return values, false
		}
		values[side] = get(file.Root, version.Name)
	}
	return values, true
}

func markIntGrid(n *merge.Node, list *node, layer *object) {
	items := itemsOf(list)
	cells := make([]uint32, len(items))
	for i, item := range items {
		value, err := strconv.ParseUint(textOf(item), 10, 32)
		if err != nil {
			return
		}
		cells[i] = uint32(value)
	}
	word, definition := func(cell uint32) string { return fmt.Sprint(cell) }, layer.definitionID()
	n.SetTiles(&merge.Tiles{
		Width: max(layer.number("__cWid"), 1), Cells: cells, Encoding: "numbers", Word: word,
		Uses: func(cell uint32) string { return localID(definition, kindCellValue, word(cell)) },
		Spell: func(cells []uint32) string {
			items := make([]*node, len(cells))
			for i, cell := range cells {
				items[i] = &node{Text: word(cell)}
			}
			return layer.in.respelled(n, list, items)
		},
	})
	n.Rules.Join = inLayer(layer, n.Rules.Join)
	valuesUsed := n.Rules.Uses
	n.Rules.Uses = func(n, before *merge.Node) []merge.Use {
		return append(valuesUsed(n, before), needsOfCells(layer, before)...)
	}
}

// needsOfCells returns none for the empty layer of a new level.
func needsOfCells(layer *object, before *merge.Node) []merge.Use {
	if before == nil && isEmptyLayer(layer) {
		return nil
	}
	return definitionsAround(layer)
}

func markTiles(n *merge.Node, list *node, layer *object) {
	n.Rules = &merge.Rules{Join: inLayer(layer, func(j merge.Joining) (string, bool) {
		lists, ok := layer.in.valuesIn(j)
		if !ok {
			return "", false
		}
		var stacks [3]map[image.Point][]*node
		for side, tiles := range lists {
			stacks[side] = stacksOf(tiles, gridSizeOf(layer))
		}
		return layer.in.respelled(n, list, joinStacks(stacks, j.Settle)), true
	})}
	n.Rules.Uses = func(_, before *merge.Node) []merge.Use { return needsOfCells(layer, before) }
}

// cellsOf returns the cells that ours or theirs has something in, row by row.
func cellsOf(stacks [3]map[image.Point][]*node) []image.Point {
	cells := slices.AppendSeq(slices.Collect(maps.Keys(stacks[merge.Ours])), maps.Keys(stacks[merge.Theirs]))
	slices.SortFunc(cells, byRows)
	return slices.Compact(cells)
}

func joinStacks(stacks [3]map[image.Point][]*node, settle settler) (tiles []*node) {
	for _, cell := range cellsOf(stacks) {
		var words [3]string
		for side := range stacks {
			words[side] = wordStack(stacks[side][cell])
		}
		side, sure := merge.Pick(words[merge.Base], words[merge.Ours], words[merge.Theirs])
		if !sure {
			c := merge.Conflict{Property: fmt.Sprintf("col %d, row %d", cell.X, cell.Y), Cause: merge.ChangedTwoWays}
			for version, word := range words {
				if word != "" {
					c.Values[version] = &word
				}
			}
			side = settle(c)
		}
		tiles = append(tiles, stacks[side][cell]...)
	}
	return tiles
}
