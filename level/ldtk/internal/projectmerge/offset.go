package projectmerge

import (
	"image"
	"maps"
	"slices"
)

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

// evidence is what tells how far a level's contents have moved.
type evidence struct {
	marks []landmark
	// moves counts the entities that have moved by each offset.
	moves    map[image.Point]int
	entities int
	// size is the level's new one, and step that of its smallest cells.
	size image.Point
	step int
}

func evidenceOf(old, fresh *object) evidence {
	e := evidence{marks: landmarksOf(old, fresh), moves: map[image.Point]int{}, size: sizeOf(fresh)}
	for _, layer := range old.all(kindLayer) {
		if size := gridSizeOf(layer); e.step == 0 || size < e.step {
			e.step = size
		}
		for _, entity := range layer.children {
			if now := fresh.in.byID[entity.id]; now != nil {
				e.moves[pointOf(now.get("px")).Sub(pointOf(entity.get("px")))]++
				e.entities++
			}
		}
	}
	return e
}

// cellsAt counts the landmarks that an offset keeps in the level, and those of them that are found there.
func (e evidence) cellsAt(offset image.Point) (kept, agreeing int) {
	for _, m := range e.marks {
		if cell := m.cell.Add(offset.Div(m.gridSize)); cell.Mul(m.gridSize).In(image.Rectangle{Max: e.size}) {
			kept++
			if m.after[cell] == m.paint {
				agreeing++
			}
		}
	}
	return kept, agreeing
}

func areMost(agreeing, kept int) bool { return 4*agreeing >= 3*kept }

// commonMove returns the offset that most entities and most cells have moved by, or zero.
func (e evidence) commonMove() image.Point {
	for offset, count := range e.moves {
		if !areMost(count, e.entities) {
			continue
		}
		if kept, agreeing := e.cellsAt(offset); agreeing > 0 && areMost(agreeing, kept) {
			return offset
		}
	}
	return image.Point{}
}

// findShift is findOffset for a level that has kept its size. Most such levels have not been
// resized, so an offset must explain most of the contents, and more than staying put does.
func (e evidence) findShift(hint image.Point) (offset image.Point, isSure bool) {
	_, staying := e.cellsAt(image.Point{})
	for _, offset := range [...]image.Point{hint, e.commonMove()} {
		kept, agreeing := e.cellsAt(offset)
		support := agreeing + e.moves[offset]
		if support > staying+e.moves[image.Point{}] && 2*support > kept+e.entities {
			return offset, areMost(agreeing, kept)
		}
	}
	return image.Point{}, true
}

// findOffset returns how many pixels a resize has moved a level's contents by, and whether
// most cells agree with that. LDtk moves the level the opposite way, unless the world is linear.
func findOffset(old, fresh *object) (best image.Point, isSure bool) {
	growth, hint := sizeOf(fresh).Sub(sizeOf(old)), placeOf(old).Sub(placeOf(fresh))
	e := evidenceOf(old, fresh)
	if growth == (image.Point{}) {
		return e.findShift(hint)
	}
	var bestScore []int
	common := e.commonMove()
	for _, y := range offsetsUpTo(growth.Y, e.step, hint.Y, common.Y) {
		for _, x := range offsetsUpTo(growth.X, e.step, hint.X, common.X) {
			offset := image.Pt(x, y)
			kept, agreeing := e.cellsAt(offset)
			score := []int{2*agreeing - kept + e.moves[offset], 0, -x*x - y*y}
			if offset == hint && x*(x-growth.X) <= 0 && y*(y-growth.Y) <= 0 { // beyond the growth, the level was just moved
				score[1] = 1
			}
			if slices.Compare(score, bestScore) > 0 {
				best, bestScore, isSure = offset, score, areMost(agreeing, kept)
			}
		}
	}
	return best, isSure
}

// offsetsUpTo returns the offsets to try on one axis.
func offsetsUpTo(growth, step int, hints ...int) []int {
	const mostSteps = 64
	offsets := append([]int{0, growth}, hints...)
	for i := 1; step > 0 && i <= mostSteps && i*step < max(growth, -growth); i++ {
		offsets = append(offsets, i*step*growth/max(growth, -growth))
	}
	slices.Sort(offsets)
	return slices.Compact(offsets)
}
