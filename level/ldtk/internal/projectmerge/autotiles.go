package projectmerge

import (
	"image"
	"slices"

	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/splice"
)

// ruleOf returns the uid of the rule that has made a tile, or nil.
func ruleOf(tile *node) *node {
	if data := itemsOf(get(tile, "d")); len(data) == 2 {
		return data[0]
	}
	return nil
}

// cellOf returns the cell that a tile belongs to. A rule may draw it somewhere else.
func cellOf(tile *node, layer *object) image.Point {
	if ruleOf(tile) != nil {
		return cellAt(pointOf(get(tile, "d")).Y, layer)
	}
	return pointOf(get(tile, "px")).Div(gridSizeOf(layer))
}

// blendAutoTiles takes each cell's tiles from the side whose rules would most likely make them again.
func (r *review) blendAutoTiles() (patches []splice.Patch) {
	for _, layer := range r.merged.all(kindLayer) {
		versions := r.versionsOf(layer.id)
		ours, theirs := versions[merge.Ours], versions[merge.Theirs]
		var tiles []*node
		switch {
		case ours == nil || theirs == nil:
			tiles = itemsOf(layer.get("autoLayerTiles"))
		case ours.source("autoLayerTiles") == theirs.source("autoLayerTiles"):
			continue
		default:
			tiles = blendCells(layer, versions)
		}
		tiles = slices.DeleteFunc(tiles, func(tile *node) bool { return r.isDeleted(idOf(kindRule, textOf(ruleOf(tile)))) })
		patches = append(patches, layer.set("autoLayerTiles", newList(tiles...))...)
	}
	return patches
}

func blendCells(layer *object, versions [3]*object) (tiles []*node) {
	var (
		lists   [3][]*node
		stacks  [3]map[image.Point][]*node
		sources [3]source
	)
	for side, version := range versions {
		if version == nil {
			continue
		}
		lists[side], stacks[side], sources[side] = itemsOf(version.get("autoLayerTiles")), map[image.Point][]*node{}, sourceOf(version)
		for _, tile := range lists[side] {
			cell := cellOf(tile, version)
			stacks[side][cell] = append(stacks[side][cell], tile)
		}
	}
	merged := sourceOf(layer)
	isTaken := map[*node]bool{}
	for _, cell := range cellsOf(stacks) {
		ours, theirs := meaningOf(stacks[merge.Ours][cell]...), meaningOf(stacks[merge.Theirs][cell]...)
		side, sure := merge.Pick(meaningOf(stacks[merge.Base][cell]...), ours, theirs)
		if other := otherThan(side); ours != theirs {
			// A change that only one side has made stands, unless its cause has lost a conflict.
			distance := merged.distance(sources[other], cell)
			hasLost := distance == 0 && sources[side].distance(sources[merge.Base], cell) > 0
			if distance < merged.distance(sources[side], cell) && (!sure || hasLost) {
				side = other
			}
		}
		for _, tile := range stacks[side][cell] {
			tiles, isTaken[tile] = append(tiles, tile), true
		}
	}
	return inDrawingOrder(tiles, isTaken, lists)
}

// inDrawingOrder sorts tiles by their rules. If they are all of one side's, they keep its order.
func inDrawingOrder(tiles []*node, isTaken map[*node]bool, lists [3][]*node) []*node {
	var rules []string
	for _, side := range bothSides {
		own, at := lists[side], 0
		if len(own) == len(tiles) && !slices.ContainsFunc(own, func(tile *node) bool { return !isTaken[tile] }) {
			return own
		}
		for _, tile := range own {
			rule := textOf(ruleOf(tile))
			if !slices.Contains(rules, rule) {
				rules = slices.Insert(rules, at, rule)
			}
			at = slices.Index(rules, rule) + 1
		}
	}
	ranks := map[*node]int{}
	for _, tile := range tiles {
		ranks[tile] = slices.Index(rules, textOf(ruleOf(tile)))
	}
	slices.SortStableFunc(tiles, func(a, b *node) int { return ranks[a] - ranks[b] })
	return tiles
}

// source is the IntGrid values that a layer's rules may look at.
type source map[image.Point]string

func sourceOf(layer *object) source {
	if own := layer.get("intGridCsv"); own != nil && !own.Empty() {
		return intGridOf(layer)
	}
	values, named := source{}, layer.definition().text("autoSourceLayerDefUid")
	for _, sibling := range layer.parent.all(kindLayer) {
		if named == sibling.text("layerDefUid") || named == "" && cellsAcross(sibling) == cellsAcross(layer) {
			for cell, value := range intGridOf(sibling) {
				values[cell] += value + " "
			}
		}
	}
	return values
}

// distance is how much two sources differ around a cell. Nearer cells count for more.
func (s source) distance(other source, cell image.Point) (sum int) {
	const reach = 4 // of LDtk's largest pattern
	for y := -reach; y <= reach; y++ {
		for x := -reach; x <= reach; x++ {
			if at := cell.Add(image.Pt(x, y)); s[at] != other[at] {
				sum += 1 << (5 * (reach - max(x, -x, y, -y)))
			}
		}
	}
	return sum
}
