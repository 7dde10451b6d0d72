package tiled_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/tiled"
)

func mapNames(lvl *level.Level) []string {
	var names []string
	for o := range lvl.Children(lvl.Root()) {
		names = append(names, o.Properties().String("name"))
	}
	return names
}

func wantMaps(t *testing.T, lvl *level.Level, want ...string) {
	t.Helper()
	if got := mapNames(lvl); !slices.Equal(got, want) {
		t.Errorf("the maps are %q, want %q", got, want)
	}
}

func TestAWorldIsItsMapsAtTheirOffsets(t *testing.T) {
	const world = `{"type": "world", "onlyShowAdjacentMaps": true, "properties": [{"name": "sky", "type": "color", "value": "#80ff0000"}], "maps": [
		{"fileName": "maps/cave.tmx", "x": -48, "y": 32, "width": 48, "height": 32}, {"fileName": "maps\\hill.tmj", "x": 8}]}`
	game := samples(t, files{
		"w.world": world, "w.json": world,
		"maps/hill.tmj": `{"class": "Zone", "tilewidth": 4, "properties": [{"name": "music", "value": "wind"}], "layers": []}`,
	})
	for _, name := range []string{"w.world", "w.json"} {
		lvl := game.clean(t, name)
		wantMaps(t, lvl, "cave", "hill")
		wantValues(t, lvl, map[string]string{
			"/level.sky": "#ff000080", "/level.onlyshowadjacentmaps": "true",
			"cave.file": "maps/cave.tmx", "cave.x": "-48", "cave.y": "32", "cave.width": "48", "hill.x": "8", "hill.y": "0",
			"cave.map.width": "3", "cave.map.tilesets.1.name": "things", "hill.map.music": "wind", "hill.map.class": "Zone",
			"hoard.x": "16", "hoard.coins": "500", "hoard.lock": "brass key",
		})
		if got := len(cellsAt(t, lvl, "cave/ground")); got != 5 {
			t.Errorf("the ground has %d cells, want 5", got)
		}
		if got := tiled.ByID(find(t, lvl, "cave"))[1]; got != find(t, lvl, "hoard") {
			t.Errorf("object 1 is %q", lvl.Path(got))
		}
		game["w.xml"] = toXML(t, lvl)
		wantSame(t, lvl, game.load(t, "w.xml"))
	}
}

func TestAWorldNeedsNoDeclarations(t *testing.T) {
	game := files{"classes.xml": `<classes><class name="instance"/><class name="level"/></classes>`, "m.tmx": objects(""),
		"w.world": `{"gridWidth": 8, "maps": [{"fileName": "m.tmx", "x": 1}]}`}
	wantDiagnostics(t, game.strict(t, "w.world").Check())
}

const patterned = `{"maps": [{"fileName": "./m_9_9.tmx", "x": 1}], "patterns": [
	{"regexp": "m_(-?\\d+)_(-?\\d+)", "multiplierX": 100, "multiplierY": -50, "offsetX": 5, "offsetY": 7},
	{"regexp": "_(\\d)_(\\d)", "mapWidth": 3}]}`

func TestPatternsPlaceTheMapsBesideTheWorld(t *testing.T) {
	empty := objects("")
	lvl := files{
		"d/w.world": patterned, "d/m_-1_02.tmx": empty, "d/m_0_0.json": `{"tilewidth": 8, "layers": []}`, "d/m_9_9.tmx": empty, "d/a_3_4.tmx": empty,
		"d/m_1_1.tmx.bak": empty, "d/m_1_1.png": "", "d/m_2_2.json": `{"score": 1}`, "d/deep/m_3_3.tmx": empty, "m_4_4.tmx": empty,
	}.clean(t, "d/w.world")
	wantMaps(t, lvl, "m_9_9", "m_-1_02", "m_0_0", "a_3_4")
	wantValues(t, lvl, map[string]string{
		"m_9_9.x": "1", "m_-1_02.x": "-95", "m_-1_02.y": "-93", "m_-1_02.width": "100", "m_-1_02.height": "50",
		"a_3_4.x": "3", "a_3_4.y": "4", "a_3_4.width": "3", "a_3_4.height": "1",
	})
}

func TestAReloadFollowsTheMapsThatFitAPattern(t *testing.T) {
	fsys := files{"w.world": patterned, "m_9_9.tmx": objects(""), "m_1_0.tmx": objects("")}.fs()
	lvl, err := level.Load(fsys, "w.world", quiet())
	if err != nil {
		t.Fatal(err)
	}
	reload := func(want bool) {
		t.Helper()
		if changed, err := lvl.Reload(); changed != want || err != nil {
			t.Fatalf("Reload gave %v, %v; want %v", changed, err, want)
		}
	}
	fsys["other.tmx"] = &fstest.MapFile{Data: []byte(objects(""))}
	reload(false)
	fsys["m_0_0.tmx"] = fsys["other.tmx"]
	reload(true)
	wantMaps(t, lvl, "m_9_9", "m_0_0", "m_1_0")
	delete(fsys, "m_1_0.tmx")
	reload(true)
	wantMaps(t, lvl, "m_9_9", "m_0_0")
}

func TestAWorldsSlipsAreWarnings(t *testing.T) {
	for world, want := range map[string]string{
		`{"maps": [{"fileName": "gone.tmx"}]}`:                                                    `w.world:1:24: warning: *"gone.tmx" is missing`,
		`{"maps": [{"fileName": "../m.tmx"}]}`:                                                    `leads out of the game's files`,
		`{"maps": [{"fileName": "m.tmx", "x": 1.5}]}`:                                             `w.world:1:38: warning: x: "1.5" is no whole number`,
		`{"maps": [{"fileName": "m.tmx", "widht": 1}]}`:                                           `"widht"*did you mean "width"?`,
		`{"maps": [{"fileName": "m.tmx"}], "patterns": [{}]}`:                                     `w.world:1:48: warning: *two groups`,
		`{"patterns": [{"regexp": "(m)_(\\d)"}]}`:                                                 `finds "m" in "m_1.tmx", which is no whole number`,
		`{"maps": [{"fileName": "m.tmx"}], "patterns": [{"regexp": "(?=a)(.)(.)"}]}`:              `finds no maps: *(?=`,
		`{"maps": [{"fileName": "m.tmx"}], "patterns": [{"regexp": "(.)(.)", "multiplierY": 0}]}`: `must not be 0`,
	} {
		wantDiagnostics(t, files{"w.world": world, "m.tmx": objects(""), "m_1.tmx": objects("")}.load(t, "w.world").Check(), want)
	}
}

func TestABrokenWorldIsRefusedWithAPlace(t *testing.T) {
	for world, want := range map[string]string{
		`{"maps": [{"x": 1}]}`:                `w.world:1:11: *needs a fileName`,
		`{"maps": {}}`:                        `w.world:1:10: *a list`,
		`{"maps": [{"fileName": "w.world"}]}`: `w.world:1:*include each other`,
		`{"maps": [{"fileName": "bad.tmx"}]}`: `bad.tmx:1:`,
		`{"patterns": [` + strings.Repeat(`{"regexp": "(.)(.)"},`, 300) + `]}`: `limit of 256 patterns`,
	} {
		list := files{"w.world": world, "bad.tmx": `<map orientation="orthogonal"><layer>`}.refusal(t, "w.world")
		wantDiagnostics(t, slices.DeleteFunc(list, func(d diag.Diagnostic) bool { return d.Severity != diag.Error }), want)
	}
	for size := range len(patterned) {
		if list := (files{"w.world": patterned[:size]}).refusal(t, "w.world"); list[0].Pos.Line == 0 {
			t.Fatalf("cut at %d: %v has no place", size, list)
		}
	}
}

func TestAWorldsMapsCountTogetherAgainstTheLimit(t *testing.T) {
	game := files{"w.world": `{"maps": [{"fileName": "m.tmx"}, {"fileName": "m.tmx"}]}`, "m.tmx": objects("<object/>")}
	for limit, fits := range map[int]bool{7: true, 6: false} {
		options := quiet()
		options.Limits.Objects = limit
		if _, err := level.Load(game.fs(), "w.world", options); (err == nil) != fits {
			t.Errorf("with a limit of %d: %v", limit, err)
		}
	}
}

func TestAWorldTakesPlayAndRefusesEdits(t *testing.T) {
	lvl := samples(t, files{"w.world": `{"maps": [{"fileName": "maps/cave.tmx"}]}`}).clean(t, "w.world")
	err := lvl.Blueprint().Edit("", func(e *level.Edit) error { return e.Set(find(t, lvl, "hoard"), "coins", 1) })
	if err == nil || !strings.Contains(err.Error(), "open a map's own file") {
		t.Errorf("an edit gave %v", err)
	}
	wantValues(t, lvl, map[string]string{"hoard.coins": "500"})
	if err := lvl.Set("hoard.coins", 2); err != nil {
		t.Errorf("play gave %v", err)
	}
}

func FuzzWorld(f *testing.F) {
	f.Add(patterned)
	f.Fuzz(func(t *testing.T, text string) {
		_, err := files{"w.world": text, "m_1_2.tmx": objects("")}.try("w.world")
		if _, placed := errors.AsType[diag.List](err); err != nil && !placed {
			t.Fatalf("%v has no place", err)
		}
	})
}

func TestALevelNamedAsAWorldStaysWhatItIs(t *testing.T) {
	wantValues(t, files{"w.world": `<level a="1"/>`}.clean(t, "w.world"), map[string]string{"/level.a": "1"})
}
