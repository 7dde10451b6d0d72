package projectmerge

import (
	"image"
	"slices"

	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/splice"
)

// atlas is how a tileset's image is cut into tiles, which are numbered row by row.
type atlas struct{ columns, stride, padding int }

func atlasOf(tileset *object) atlas {
	return atlas{tileset.number("__cWid"), tileset.number("tileGridSize") + tileset.number("spacing"), tileset.number("padding")}
}

// alignTilesets repeats, in the versions that lack it, the renumbering of tiles that one side's change to a tileset has caused.
func (a *alignment) alignTilesets() (patches sidePatches) {
	for _, tileset := range a.sides[merge.Base].all(kindTileset) {
		versions := a.versionsOf(tileset.id)
		if slices.ContainsFunc(versions[:], func(o *object) bool { return atlasOf(o).columns <= 0 }) {
			continue
		}
		model, sure := merge.Pick(atlasOf(tileset), atlasOf(versions[merge.Ours]), atlasOf(versions[merge.Theirs]))
		if !sure {
			a.note("the sides have cut %s into tiles in two ways, and each side's tiles keep their numbers", tileset.title())
			continue
		}
		for side, own := range versions {
			if to := atlasOf(versions[model]); atlasOf(own) != to {
				var isCut bool
				patches[side], isCut = appendRetiling(patches[side], own, to)
				if isCut && merge.Side(side) != merge.Base {
					a.note("%v has narrowed %s, and %v uses tiles that it no longer has", model, tileset.title(), merge.Side(side))
				}
			}
		}
	}
	return patches
}

// appendRetiling keeps each use of a tileset at its column and row. It reports whether any has no place.
func appendRetiling(patches []splice.Patch, tileset *object, to atlas) (_ []splice.Patch, isCut bool) {
	v, columns, uid := tileset.in, atlasOf(tileset).columns, tileset.text("uid")
	cellOf := func(id *node) image.Point { return image.Pt(numberOf(id)%columns, numberOf(id)/columns) }
	var renumber func(ids *node)
	renumber = func(ids *node) {
		for _, id := range itemsOf(ids) {
			renumber(id)
		}
		if cell := cellOf(ids); cell.X >= to.columns {
			isCut = true
		} else if cell.Y > 0 {
			patches = append(patches, v.replace(ids, newInt(cell.Y*to.columns+cell.X))...)
		}
	}
	for _, selection := range itemsOf(tileset.get("savedSelections")) {
		renumber(get(selection, "ids"))
	}
	for _, o := range v.objects {
		switch {
		case o.parent == tileset, o.kind == kindRule && textOf(firstValue(o.parent.parent.get("autoTilesetDefUid"), o.parent.parent.get("tilesetDefUid"))) == uid:
			for _, key := range [...]string{"tileId", "tileIds", "tileRectsIds"} {
				renumber(o.get(key))
			}
		case o.kind == kindLayer && textOf(tilesetOf(o)) == uid:
			for _, tile := range slices.Concat(itemsOf(o.get("gridTiles")), itemsOf(o.get("autoLayerTiles"))) {
				if id := get(tile, "t"); id != nil {
					renumber(id)
					patches = append(patches, v.replace(get(tile, "src"), newPoint(cellOf(id).Mul(to.stride).Add(image.Pt(to.padding, to.padding))))...)
				}
			}
		}
	}
	return patches, isCut
}
