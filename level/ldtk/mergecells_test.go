package ldtk_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/propbag/propbag/level"
)

// tile is a painted one in a layer of some columns, or with a rule an automatic one.
func tile(columns, col, row, id int, rule ...int) string {
	data := strings.Trim(strings.ReplaceAll(fmt.Sprint(append(rule, row*columns+col)), " ", ","), "[]")
	return fmt.Sprintf(`{"px": [%d,%d], "src": [%d,0], "f": 0, "t": %d, "d": [%s]}`, 16*col, 16*row, 16*id, id, data)
}

func cells(intGrid string, tiles ...string) func(doc) {
	return func(d doc) {
		var painted, automatic []string
		for _, text := range tiles {
			if data, _ := parsed[doc](text)["d"].([]any); len(data) == 1 {
				painted = append(painted, text)
			} else {
				automatic = append(automatic, text)
			}
		}
		d.find("hall-ground").put(fmt.Sprintf(`"intGridCsv": [%s], "gridTiles": [%s], "autoLayerTiles": [%s]`, intGrid, strings.Join(painted, ","), strings.Join(automatic, ",")))
	}
}

// withCells is the project with a stack of tiles in the hall, and without a toc.
func withCells() string {
	return redone(samples()[keep], func(d doc) { d.put(`"toc": [], "nextUid": 50`) }, cells("1,0,0,2, 1,1,1,1", tile(4, 1, 0, 5), tile(4, 1, 0, 6), tile(4, 0, 0, 1, 7)))
}

var paintHall = cells("1,0,2,2, 1,1,1,1", tile(4, 1, 0, 5), tile(4, 1, 0, 6), tile(4, 3, 1, 9), tile(4, 0, 0, 1, 7), tile(4, 2, 0, 2, 7))

func resizeHall(columns int) func(doc) {
	return func(d doc) {
		d.find("hall")["pxWid"] = 16 * columns
		for _, layer := range d.find("hall").list("layerInstances") {
			layer["__cWid"] = columns
		}
	}
}

// growHall adds a column at the left, as LDtk does.
func growHall(d doc) {
	resizeHall(5)(d)
	d.find("hall").put(`"worldX": -16`)
	cells("0,1,0,0,2, 0,1,1,1,1", tile(5, 2, 0, 5), tile(5, 2, 0, 6), tile(5, 1, 0, 1, 7))(d)
	for _, entity := range d.find("hall-things").list("entityInstances") {
		for key, step := range map[string]float64{"px": 16, "__grid": 1} {
			pair, _ := entity[key].([]any)
			x, _ := pair[0].(float64)
			pair[0] = x + step
		}
		if patrol := entity.list("fieldInstances"); len(patrol) > 6 && len(patrol[6].list("__value")) > 0 {
			patrol[6].put(`"__value": [{"cx":1,"cy":1},{"cx":4,"cy":1}], "realEditorValues": [{"id":"V_String","params":["1,1"]},{"id":"V_String","params":["4,1"]}]`)
		}
	}
}

// wantBoth merges two edits either way round.
func wantBoth(t *testing.T, base string, a, b func(doc), both ...func(doc)) {
	t.Helper()
	want := redone(base, both...)
	wantText(t, cleanMerge(t, keep, base, redone(base, a), redone(base, b)), want)
	wantText(t, cleanMerge(t, keep, base, redone(base, b), redone(base, a)), want)
}

// wantEither wants a conflict whose answers give the two sides.
func wantEither(t *testing.T, base string, a, b func(doc), conflict string) {
	t.Helper()
	m := mergeOf(keep, base, redone(base, a), redone(base, b))
	wantConflict(t, m, conflict)
	wantText(t, settled(m, level.Ours), redone(base, a))
	wantText(t, settled(m, level.Theirs), redone(base, b))
}

func inTurn(edits ...func(doc)) func(doc) {
	return func(d doc) {
		for _, edit := range edits {
			edit(d)
		}
	}
}

func TestCellsMergeOneByOne(t *testing.T) {
	wantBoth(t, withCells(), paintHall, cells("0,0,0,2, 2,1,1,1", tile(4, 1, 0, 5), tile(4, 0, 1, 3), tile(4, 3, 0, 4, 8), tile(4, 0, 1, 4, 7)),
		cells("0,0,2,2, 2,1,1,1", tile(4, 1, 0, 5), tile(4, 0, 1, 3), tile(4, 3, 1, 9), tile(4, 3, 0, 4, 8), tile(4, 2, 0, 2, 7), tile(4, 0, 1, 4, 7)))
}

func TestAConflictNamesTheCell(t *testing.T) {
	stack, wall := []string{tile(4, 1, 0, 5), tile(4, 1, 0, 6)}, tile(4, 0, 0, 1, 7)
	wantEither(t, withCells(), cells("1,0,1,2, 1,1,1,1", stack[0], stack[1], wall, tile(4, 2, 0, 1, 7)), cells("1,0,2,2, 1,1,1,1", stack[0], stack[1], tile(4, 2, 0, 2, 8)),
		`level "Hall": Ground, col 2, row 0: changed in two ways (base none, ours "1", theirs "2")`)
	wantEither(t, withCells(), cells("1,0,0,2, 1,1,1,1", stack[1], stack[0], wall), cells("1,0,0,2, 1,1,1,1", wall),
		`Ground, col 1, row 0: changed in two ways (base "tile 5 under tile 6", ours "tile 6 under tile 5", theirs none)`)
}

func TestTheOtherSidesChangesFollowAResize(t *testing.T) {
	wantBoth(t, withCells(), growHall, paintHall, growHall,
		cells("0,1,0,2,2, 0,1,1,1,1", tile(5, 2, 0, 5), tile(5, 2, 0, 6), tile(5, 4, 1, 9), tile(5, 1, 0, 1, 7), tile(5, 3, 0, 2, 7)))
	moveLever := putIn("lever", `"px": [40,8], "__grid": [2,0], "__worldX": 40`)
	wantBoth(t, withCells(), growHall, moveLever, moveLever, growHall)
}

func TestANewLayerTakesTheOtherSidesSize(t *testing.T) {
	addLayer := func(columns int, values string) func(doc) {
		return func(d doc) {
			d.defs().add("layers", `{"identifier": "Water", "uid": 9}`)
			d.find("hall").add("layerInstances", fmt.Sprintf(
				`{"__identifier": "Water", "__type": "IntGrid", "__cWid": %d, "__cHei": 2, "__gridSize": 16, "iid": "water", "layerDefUid": 9, "intGridCsv": [%s]}`, columns, values))
		}
	}
	wantBoth(t, withCells(), growHall, addLayer(4, "1,0,0,0, 0,0,0,1"), growHall, addLayer(5, "0,1,0,0,0, 0,0,0,0,1"))
}

func TestResizesThatCannotBeMergedAreOneConflict(t *testing.T) {
	shrink := inTurn(resizeHall(3), cells("1,0,0, 1,1,1", tile(3, 1, 0, 5), tile(3, 1, 0, 6), tile(3, 0, 0, 1, 7)))
	wantEither(t, withCells(), growHall, shrink, `level "Hall": (size, place and cells): resized in two ways (base "64 by 32 pixels", ours "80 by 32 pixels"`)
	wantEither(t, withCells(), shrink, growHall, "resized in two ways")
	wantEither(t, withCells(), paintHall, shrink, "resized in theirs, which has no place for what ours has put in")
}

func TestANewLevelTakesTheOtherSidesGridSize(t *testing.T) {
	gridSize := func(size int, layers ...string) func(doc) {
		return func(d doc) {
			d.find("Ground")["gridSize"] = size
			for _, layer := range layers {
				d.find(layer).put(`"__gridSize": 32, "__cWid": 2, "__cHei": 1, "intGridCsv": [0,0]`)
			}
		}
	}
	base := redone(withCells(), gridSize(16), func(d doc) { d.drop("iid", "hall"); d.drop("iid", "cellar") })
	wantBoth(t, base, gridSize(32, "attic-ground"), addLevel("Loft", 7), addLevel("Loft", 7), gridSize(32, "attic-ground", "Loft-ground"))
}

func TestAResizedGridHasLDtksLayout(t *testing.T) {
	const empty = `"intGridCsv": [0,0,0,0,0,0,0,0]`
	base := samples()[keep]
	before, attic, _ := strings.Cut(base, `"iid": "attic",`)
	taller := func(first string) string {
		grid := `"intGridCsv": [` + "\n\t\t\t\t\t\t" + first + strings.Repeat("0,", 34) + "\n\t\t\t\t\t\t" + strings.Repeat("0,", 20) + "0\n\t\t\t\t\t]"
		return before + `"iid": "attic",` + strings.NewReplacer(`"pxHei": 32`, `"pxHei": 224`, `"__cHei": 2`, `"__cHei": 14`, empty, grid).Replace(attic)
	}
	painted := strings.Replace(base, empty, `"intGridCsv": [2,0,0,0,0,0,0,0]`, 1)
	wantText(t, cleanMerge(t, keep, base, painted, taller("0,")), taller("2,"))
}

func TestTilesOfAChangedRuleStandBesideTheOtherSidesPainting(t *testing.T) {
	stack := []string{tile(4, 1, 0, 5), tile(4, 1, 0, 6)}
	wantBoth(t, withCells(), paintHall, cells("1,0,0,2, 1,1,1,1", stack[0], stack[1], tile(4, 0, 0, 3, 7)),
		cells("1,0,2,2, 1,1,1,1", stack[0], stack[1], tile(4, 3, 1, 9), tile(4, 0, 0, 3, 7), tile(4, 2, 0, 2, 7)))
}
