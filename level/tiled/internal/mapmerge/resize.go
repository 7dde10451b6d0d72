package mapmerge

import (
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"

	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/splice"
)

// resize is a map's new size, and how far its contents have moved, in cells.
type resize struct{ size, offset image.Point }

func (s *survey) size() image.Point {
	return image.Pt(s.root.attr("width").number(), s.root.attr("height").number())
}

// alignSizes repeats one side's resize in the versions that lack it. With an error it can't,
// and the other side has changed something that depends on the size.
func (a *alignment) alignSizes() error {
	base, ours, theirs := a.sides[merge.Base], a.sides[merge.Ours], a.sides[merge.Theirs]
	if base.root.tag != "map" || isInfinite(ours.root) || isInfinite(theirs.root) || ours.size() == base.size() && theirs.size() == base.size() {
		return nil
	}
	resizer, other := merge.Ours, merge.Theirs
	if ours.size() == base.size() {
		resizer, other = other, resizer
	}
	r, isFound := findResize(base, a.sides[resizer])
	if a.sides[other].size() != base.size() {
		if own, ok := findResize(base, a.sides[other]); !ok || own != r {
			return errors.New("the two sides have resized the map in different ways")
		}
		return a.patch(merge.Base, r.patches(base))
	}
	switch {
	case isFound && !r.cutsOffChange(base, a.sides[other]):
		return errors.Join(a.patch(merge.Base, r.patches(base)), a.patch(other, r.patches(a.sides[other])))
	case isFound:
		return fmt.Errorf("%v has changed cells that %v has cut off", other, resizer)
	case !haveSameCells(base, a.sides[other]):
		return fmt.Errorf("%v has resized the map, and its cells can't be lined up with those of %v", resizer, other)
	}
	return nil
}

func haveSameCells(a, b *survey) bool {
	return slices.EqualFunc(a.blocks, b.blocks, func(x, y *block) bool { return slices.Equal(x.cells, y.cells) })
}

// counterpart returns the block of the same layer and place in another version, or nil.
func (s *survey) counterpart(b *block) *block {
	var byName *block
	for _, own := range s.blocks {
		if own.x != b.x || own.y != b.y {
			continue
		}
		if id := idOf(b.layer); id.number != 0 && id == idOf(own.layer) {
			return own
		}
		if byName == nil && own.layer.text("name") == b.layer.text("name") {
			byName = own
		}
	}
	return byName
}

// at returns 0 for a cell outside the block, which may be nil.
func (b *block) at(p image.Point) uint32 {
	if b == nil || !p.In(image.Rect(0, 0, b.width, b.height())) {
		return 0
	}
	return b.cells[p.Y*b.width+p.X]
}

func (b *block) placeOf(index int) image.Point { return image.Pt(index%b.width, index/b.width) }

// sample is a filled cell of the base, with the block that should have it after the resize.
type sample struct {
	image.Point
	gid uint32
	in  *block
}

func samplesOf(old, fresh *survey) []sample {
	const mostSamples = 2000
	var all []sample
	for _, b := range old.blocks {
		counterpart := fresh.counterpart(b)
		for i, gid := range b.cells {
			if gid != 0 && counterpart != nil {
				all = append(all, sample{b.placeOf(i), gid, counterpart})
			}
		}
	}
	var some []sample
	for i := 0; i < len(all); i += len(all)/mostSamples + 1 {
		some = append(some, all[i])
	}
	return some
}

// findResize looks for the offset at which the most cells agree. Of equal ones it takes that
// by which the most objects have moved, and then the least.
func findResize(old, fresh *survey) (best resize, isFound bool) {
	const mostOffsets = 1 << 16
	growth := fresh.size().Sub(old.size())
	offsets := image.Rectangle{Max: growth}.Canon()
	if old.unreadCells() != nil || fresh.unreadCells() != nil || (offsets.Dx()+1)*(offsets.Dy()+1) > mostOffsets {
		return best, false
	}
	samples, moves := samplesOf(old, fresh), objectMoves(old, fresh)
	var bestScore []int
	for y := offsets.Min.Y; y <= offsets.Max.Y; y++ {
		for x := offsets.Min.X; x <= offsets.Max.X; x++ {
			r := resize{fresh.size(), image.Pt(x, y)}
			agreeing, kept := r.agreement(samples)
			score := []int{2*agreeing - kept, moves[r.offset], -x*x - y*y}
			if slices.Compare(score, bestScore) > 0 {
				best, bestScore, isFound = r, score, 4*agreeing >= 3*kept
			}
		}
	}
	_, canMoveObjects := old.cellSize()
	return best, isFound && (canMoveObjects || best.offset == image.Point{})
}

func (r resize) agreement(samples []sample) (agreeing, kept int) {
	for _, s := range samples {
		if place := s.Add(r.offset); r.keeps(s.Point) {
			kept++
			if s.in.at(place) == s.gid {
				agreeing++
			}
		}
	}
	return agreeing, kept
}

func (r resize) keeps(cell image.Point) bool {
	return cell.Add(r.offset).In(image.Rectangle{Max: r.size})
}

// cellSize returns how far an object moves with each cell, or false if that is no one distance.
func (s *survey) cellSize() (image.Point, bool) {
	size := image.Pt(s.root.attr("tilewidth").number(), s.root.attr("tileheight").number())
	if s.root.text("orientation") == "isometric" {
		size.X = size.Y
	}
	return size, size.X > 0 && size.Y > 0 && !s.root.attr("staggeraxis").isPresent()
}

func coordinate(object *element, name string) float64 {
	value, _ := strconv.ParseFloat(object.text(name), 64) // Tiled too takes what is no number for 0
	return value
}

// objectMoves counts the objects by how many cells they have moved.
func objectMoves(old, fresh *survey) map[image.Point]int {
	moves := map[image.Point]int{}
	size, ok := old.cellSize()
	after := fresh.byID()
	for _, thing := range old.things {
		if now := after[idOf(thing)]; ok && thing.tag == "object" && len(now) == 1 {
			cells := func(axis string, size int) int {
				return int(math.Round((coordinate(now[0], axis) - coordinate(thing, axis)) / float64(size)))
			}
			moves[image.Pt(cells("x", size.X), cells("y", size.Y))]++
		}
	}
	return moves
}

// cutsOffChange reports whether a version has painted a cell that the resize doesn't keep.
func (r resize) cutsOffChange(base, changed *survey) bool {
	for _, b := range changed.blocks {
		old := base.counterpart(b)
		for i, gid := range b.cells {
			if place := b.placeOf(i); gid != 0 && !r.keeps(place) && gid != old.at(place) {
				return true
			}
		}
	}
	return changed.unreadCells() != nil
}

// patches resizes a version as Tiled does.
func (r resize) patches(s *survey) []splice.Patch {
	var patches []splice.Patch
	setSize := func(e *element) {
		patches = slices.Concat(patches, e.attr("width").set(r.size.X), e.attr("height").set(r.size.Y))
	}
	setSize(s.root)
	for _, b := range s.blocks {
		cells := make([]uint32, r.size.X*r.size.Y)
		for i := range cells {
			cells[i] = b.at(image.Pt(i%r.size.X, i/r.size.X).Sub(r.offset))
		}
		setSize(b.layer)
		patches = append(patches, b.replace(b.spell(cells, r.size.X)))
	}
	size, _ := s.cellSize()
	for _, thing := range s.things {
		for axis, distance := range map[string]int{"x": r.offset.X * size.X, "y": r.offset.Y * size.Y} {
			if a := thing.attr(axis); thing.tag == "object" && a.isPresent() && distance != 0 {
				patches = append(patches, a.replace(spellCoordinate(coordinate(thing, axis)+float64(distance), s.text[s.root.start] == '<')))
			}
		}
	}
	return patches
}

// spellCoordinate rounds as Tiled does: to 6 digits in XML, and to 15 in JSON.
func spellCoordinate(value float64, isXML bool) string {
	digits := 15
	if isXML && math.Abs(value) < 1e6 {
		digits = 6
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', digits, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// boundChunks returns the patches that make the bounds of each infinite layer in JSON take in all its chunks.
func boundChunks(s *survey) []splice.Patch {
	bounds := map[*element]image.Rectangle{}
	for _, b := range s.blocks {
		bounds[b.layer] = bounds[b.layer].Union(image.Rect(b.x, b.y, b.x+b.width, b.y+b.height()))
	}
	var patches []splice.Patch
	for layer, chunks := range bounds {
		x, y, width, height := layer.attr("startx"), layer.attr("starty"), layer.attr("width"), layer.attr("height")
		if x.isPresent() {
			all := chunks.Union(image.Rect(x.number(), y.number(), x.number()+width.number(), y.number()+height.number()))
			patches = slices.Concat(patches, x.set(all.Min.X), y.set(all.Min.Y), width.set(all.Dx()), height.set(all.Dy()))
		}
	}
	return patches
}
