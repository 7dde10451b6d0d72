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
func (a *alignment) alignSizes() (err error) {
	var patches [3][]splice.Patch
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
	for side := range a.sides {
		if a.sides[side], err = a.sides[side].patched(patches[side]); err != nil {
			return err
		}
	}
	return nil
}

// alignSize returns what must be done to each version of a level, or nil.
func (a *alignment) alignSize(versions [3]*object) (changes [3]*reshape) {
	base, ours, theirs := versions[merge.Base], versions[merge.Ours], versions[merge.Theirs]
	var (
		own       [3]reshape
		isLinedUp = true
	)
	for _, side := range bothSides {
		own[side] = reshape{model: versions[side]}
		if base != nil && sizeOf(base) != sizeOf(versions[side]) {
			offset, ok := findOffset(base, versions[side])
			own[side].offset, isLinedUp = offset, isLinedUp && ok
		}
	}
	cause := "resized in two ways"
	if haveOneShape(ours, theirs) && own[merge.Ours].offset == own[merge.Theirs].offset {
		if base != nil && !haveOneShape(base, ours) {
			changes[merge.Base] = &own[merge.Ours]
		}
		return changes
	}
	for _, resizer := range bothSides {
		other, change := otherThan(resizer), &own[resizer]
		if base == nil || !haveOneShape(base, versions[other]) {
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

// landmark is a filled cell of a level before a resize, with its layer's cells after it.
type landmark struct {
	cell     image.Point
	paint    string
	gridSize int
	after    map[image.Point]string
}

func landmarksOf(old, fresh *object) (marks []landmark) {
	const mostPerLayer = 256
	for _, layer := range old.all(kindLayer) {
		twin := twinIn(fresh, layer)
		if twin == nil {
			continue
		}
		before, after := paintOf(layer), paintOf(twin)
		cells := slices.SortedFunc(maps.Keys(before), byRows)
		for i := 0; i < len(cells); i += len(cells)/mostPerLayer + 1 {
			marks = append(marks, landmark{cells[i], before[cells[i]], gridSizeOf(layer), after})
		}
	}
	return marks
}

// findOffset returns how many pixels a resize has moved a level's contents by, and whether
// most cells agree with that. LDtk moves the level the opposite way, unless the world is linear.
func findOffset(old, fresh *object) (best image.Point, isSure bool) {
	growth, hint := sizeOf(fresh).Sub(sizeOf(old)), placeOf(old).Sub(placeOf(fresh))
	marks, moves, step := landmarksOf(old, fresh), map[image.Point]int{}, 0
	for _, layer := range old.all(kindLayer) {
		if size := gridSizeOf(layer); step == 0 || size < step {
			step = size
		}
		for _, entity := range layer.children {
			if now := fresh.in.byID[entity.id]; now != nil {
				moves[pointOf(now.get("px")).Sub(pointOf(entity.get("px")))]++
			}
		}
	}
	var bestScore []int
	for _, y := range offsetsUpTo(growth.Y, step, hint.Y) {
		for _, x := range offsetsUpTo(growth.X, step, hint.X) {
			offset, agreeing, kept := image.Pt(x, y), 0, 0
			for _, m := range marks {
				if cell := m.cell.Add(offset.Div(m.gridSize)); cell.Mul(m.gridSize).In(image.Rectangle{Max: sizeOf(fresh)}) {
					kept++
					if m.after[cell] == m.paint {
						agreeing++
					}
				}
			}
			score := []int{2*agreeing - kept + moves[offset], 0, -x*x - y*y}
			if offset == hint && x*(x-growth.X) <= 0 && y*(y-growth.Y) <= 0 { // beyond the growth, the level was just moved
				score[1] = 1
			}
			if slices.Compare(score, bestScore) > 0 {
				best, bestScore, isSure = offset, score, 4*agreeing >= 3*kept
			}
		}
	}
	return best, isSure
}

// offsetsUpTo returns the offsets to try on one axis.
func offsetsUpTo(growth, step, hint int) []int {
	const mostSteps = 64
	offsets := []int{0, growth, hint}
	for i := 1; step > 0 && i <= mostSteps && i*step < max(growth, -growth); i++ {
		offsets = append(offsets, i*step*growth/max(growth, -growth))
	}
	slices.Sort(offsets)
	return slices.Compact(offsets)
}
