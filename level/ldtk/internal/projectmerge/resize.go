package projectmerge

import (
	"fmt"
	"image"
	"maps"
	"slices"

	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/splice"
)

func sizeOf(level *object) image.Point  { return level.point("pxWid", "pxHei") }
func placeOf(level *object) image.Point { return level.point("worldX", "worldY") }

// twinIn returns the layer of the same definition in another version of a level, or nil.
func twinIn(level, layer *object) *object { return level.in.byID[layer.id] }

// haveOneShape reports whether the cells of two versions of a level lie in the same grids.
func haveOneShape(a, b *object) bool {
	return sizeOf(a) == sizeOf(b) && !slices.ContainsFunc(a.all(kindLayer), func(layer *object) bool {
		twin := twinIn(b, layer)
		return twin != nil && (cellsAcross(twin) != cellsAcross(layer) || gridSizeOf(twin) != gridSizeOf(layer))
	})
}

// sizeClash is a level whose cells can't be merged. All versions have been given ours.
type sizeClash struct {
	merge.Conflict
	// toTheirs leads from our shape to theirs.
	toTheirs reshape
}

// alignSizes repeats one side's resize of a level in the versions that lack it.
func (a *alignment) alignSizes() (patches sidePatches) {
	for _, level := range a.sides[merge.Ours].all(kindLevel) {
		versions := a.versionsOf(level.id)
		if versions[merge.Ours] == nil || versions[merge.Theirs] == nil {
			continue
		}
		for side, change := range a.alignSize(versions) {
			if change != nil && versions[side] != nil {
				patches[side] = append(patches[side], change.patches(versions[side])...)
			}
		}
	}
	return patches
}

// alignSize returns what must be done to each version of a level, or nil.
func (a *alignment) alignSize(versions [3]*object) (changes [3]*reshape) {
	base, ours, theirs := versions[merge.Base], versions[merge.Ours], versions[merge.Theirs]
	var (
		own       [3]reshape
		isLinedUp = true
	)
	contents := base.source("layerInstances")
	areBothEdited := contents != ours.source("layerInstances") && contents != theirs.source("layerInstances")
	for _, side := range bothSides {
		own[side] = reshape{model: versions[side]}
		if base != nil && (sizeOf(base) != sizeOf(versions[side]) || areBothEdited) {
			offset, ok := findOffset(base, versions[side])
			own[side].offset, isLinedUp = offset, isLinedUp && ok
		}
	}
	isResized := func(side merge.Side) bool {
		return !haveOneShape(base, versions[side]) || own[side].offset != image.Point{}
	}
	cause := "resized in two ways"
	if haveOneShape(ours, theirs) && own[merge.Ours].offset == own[merge.Theirs].offset {
		if base != nil && isResized(merge.Ours) {
			changes[merge.Base] = &own[merge.Ours]
		}
		return changes
	}
	for _, resizer := range bothSides {
		other, change := otherThan(resizer), &own[resizer]
		if base == nil || isResized(other) {
			continue
		}
		isPainted, isCut := change.meets(base, versions[other])
		if !isCut && (isLinedUp || !isPainted) {
			changes[merge.Base], changes[other] = change, change
			return changes
		}
		cause = fmt.Sprintf("resized in %v, which has no place for what %v has put in", resizer, other)
	}
	c := merge.Conflict{Object: ours.title(), Property: "(size, place and cells)", Cause: cause}
	for side, level := range versions {
		if level != nil {
			c.Values[side] = new(fmt.Sprintf("%d by %d pixels", sizeOf(level).X, sizeOf(level).Y))
		}
		if offset := own[side].offset; offset != (image.Point{}) && sizeOf(level) == sizeOf(base) {
			*c.Values[side] += fmt.Sprintf(", with the contents moved by %v", offset)
		}
	}
	between := own[merge.Theirs].offset.Sub(own[merge.Ours].offset)
	a.resizes = append(a.resizes, sizeClash{c, reshape{theirs, between, true}})
	return [3]*reshape{{ours, own[merge.Ours].offset, true}, nil, {ours, between.Mul(-1), true}}
}

func (r *review) settleSizes() (patches []splice.Patch) {
	for _, clash := range r.resizes {
		if level := r.merged.byID[clash.toTheirs.model.id]; level != nil && r.settle(clash.Conflict) == merge.Theirs {
			patches = append(patches, clash.toTheirs.patches(level)...)
		}
	}
	return patches
}

// followGridSizes fits a layer to its definition, whose grid the other side has changed.
func (r *review) followGridSizes() (patches []splice.Patch) {
	for _, layer := range r.merged.all(kindLayer) {
		size, defined := layer.definition().number("gridSize"), r.versionsOf(layer.definitionID())
		if size > 0 && size != gridSizeOf(layer) && defined[merge.Ours].number("gridSize") != defined[merge.Theirs].number("gridSize") {
			patches = append(patches, gridOver(sizeOf(layer.parent), size).fill(layer, layer)...)
		}
	}
	return patches
}

// paintOf describes each cell that a designer has filled. The layer may be nil.
func paintOf(layer *object) map[image.Point]string {
	paint := intGridOf(layer)
	for cell, stack := range stacksOf(layer.get("gridTiles"), gridSizeOf(layer)) {
		paint[cell] += wordStack(stack)
	}
	return paint
}

// meets reports whether a version of a level has changed any cell, and whether it has put
// a cell or an entity where the new shape has no room.
func (r reshape) meets(base, changed *object) (isPainted, isCut bool) {
	for _, layer := range changed.all(kindLayer) {
		g, old, now := r.gridFor(layer), paintOf(twinIn(base, layer)), paintOf(layer)
		isPainted = isPainted || !maps.Equal(old, now)
		for cell, paint := range now {
			isCut = isCut || paint != old[cell] && !g.keeps(cell)
		}
		for _, entity := range layer.children {
			at := pointOf(entity.get("px"))
			before := base.in.byID[entity.id]
			isInside := func(at image.Point, level *object) bool {
				return at.In(image.Rectangle{Max: sizeOf(level).Add(image.Pt(1, 1))})
			}
			isPlaced := before == nil || pointOf(before.get("px")) != at
			isCut = isCut || isPlaced && isInside(at, changed) && !isInside(at.Add(r.offset), r.model)
		}
	}
	return isPainted, isCut
}
