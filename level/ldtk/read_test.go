package ldtk_test

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/ldtk"
)

const (
	keep  = "keep.ldtk"
	split = "split.ldtk"
	hall  = "split/Hall.ldtkl"
)

// reshaped returns the samples with the project as a function has changed it, minified.
func reshaped(alter func(project map[string]any)) files {
	f := samples()
	var project map[string]any
	must(0, json.Unmarshal([]byte(f[keep]), &project))
	alter(project)
	f[keep] = string(must(json.Marshal(project)))
	return f
}

// twoWorlds has the hall in one world, and the other levels in a column in a second.
func twoWorlds() files {
	f := reshaped(func(project map[string]any) {
		levels, _ := project["levels"].([]any)
		project["levels"], project["worldLayout"] = []any{}, nil
		project["worlds"] = []any{
			map[string]any{"iid": "world", "identifier": "Above", "worldLayout": "Free", "levels": levels[:1]},
			map[string]any{"iid": "deep", "identifier": "Below", "worldLayout": "LinearVertical", "levels": levels[1:]},
		}
	})
	f[keep] = strings.NewReplacer(`"levelIid":"cellar","worldIid":"world"`, `"levelIid":"cellar","worldIid":"deep"`, `"__worldX":80,"__worldY":0,`, "").Replace(f[keep])
	return f
}

func TestEveryTypeOfFieldIsRead(t *testing.T) {
	for _, name := range []string{keep, split} {
		lvl := samples().load(t, name)
		wantSound(t, lvl)
		wantValues(t, lvl, map[string]string{
			"/project/level[1]/layer[1]/Guard[1].iid": "captain", "captain.x": "24", "captain.y": "32", "captain.width": "16", "captain.height": "24",
			"captain.life": "7", "captain.speed": "1.5", "captain.asleep": "true", "captain.custom.name": "Ada", "captain.weapon": "Axe",
			"captain.tint": "#0080FF", "captain.patrol": `"0 1" "3 1"`, "captain.post": "hatch", "captain.bounty": "50",
			"captain.badge": "48 0 16 16", "captain.badge.image": "stones.png", "captain.__pivot": "0.5 1", "captain.__tags": "actor",
			"recruit.life": "3", "recruit.weapon": "", "recruit.tint": "#FF0000", "recruit.patrol": "", "recruit.bounty": "",
			"lever.opens": "gate hatch", "Hall.music": "music/hall.ogg", "Cellar.music": "", "Cellar.x": "64", "Hall.neighbours.e": "Cellar",
			"Hall/Ground.layertype": "IntGrid", "Hall/Ground.tileset": "Stones", "Hall/Ground.columns": "4",
		})
		captain := must(lvl.Find("captain"))
		if got, want := bag.Get[[][2]int](captain, "patrol"), [][2]int{{0, 1}, {3, 1}}; !slices.Equal(got, want) {
			t.Errorf("the patrol is %v, want %v", got, want)
		}
		if got := lvl.Path(level.Ref(captain, "post")); got != "/project/level[2]/layer[1]/Door[1]" {
			t.Errorf("the post is %s, want the cellar's door", got)
		}
	}
}

func TestDefinitionsBecomeClasses(t *testing.T) {
	lvl := samples().load(t, keep)
	recruit := must(lvl.Find("recruit"))
	class := recruit.Properties().Class()
	life := class.Property("life")
	if low, high := life.Range(); life.Kind() != classdef.Int || low != 1 || high != 10 || life.Default() != "3" || life.Doc() != "Hits to take" {
		t.Errorf("life is a %v from %v to %v with the default %q and the doc %q", life.Kind(), low, high, life.Default(), life.Doc())
	}
	if got, want := class.Property("weapon").Choices(), []string{"Axe", "Bow", ""}; !slices.Equal(got, want) {
		t.Errorf("the weapons are %q, want %q", got, want)
	}
	if got := class.Property("post").Kind(); got != classdef.Ref {
		t.Errorf("post is a %v, want a ref", got)
	}
	if v := must(bag.Lookup(recruit, "life")); v.Layer != bag.Default {
		t.Errorf("a value that was never given comes from the %v, want the default", v.Layer)
	}
}

func TestTheGamesClassWinsUnderItsOwnSpellings(t *testing.T) {
	f := samples()
	f["classes.xml"] = `<classes><class name="guard"><property name="hp" was="life" type="int" default="5"/><property name="Speed" type="float"/></class></classes>`
	lvl := f.load(t, keep)
	wantValues(t, lvl, map[string]string{"captain.hp": "7", "recruit.hp": "5", "recruit.tint": "#FF0000", "recruit.x": "40"})
	wantError(t, lvl.Diagnostics(), `guard.hp has the default "3" in LDtk, but the game's "5" wins`)

	set("recruit", "hp", "9").apply(t, lvl)
	set("recruit", "Speed", "2").apply(t, lvl)
	spawn("Attic/Things", "guard", level.Values{"hp": "2"}).apply(t, lvl)
	wantError(t, set("recruit", "hp", "11").try(lvl), "beyond the field's limit of 10")
	after := f.saved(t, lvl)
	delete(after, "classes.xml")
	wantValues(t, after.load(t, keep), map[string]string{"recruit.life": "9", "recruit.speed": "2", "Attic/Things/Guard[1].life": "2"})
}

func TestAnEntityNeverPassesForAContainerOrAnInstance(t *testing.T) {
	for _, identifier := range []string{"level", "Instance"} {
		f := samples()
		f[keep] = strings.ReplaceAll(f[keep], `"Lever"`, `"`+identifier+`"`)
		lvl := f.load(t, keep)
		duplicate("lever").apply(t, lvl)
		if got := must(lvl.Find("lever")).Properties().Class().Name(); got != "custom."+identifier {
			t.Errorf("the class is %s, want custom.%s", got, identifier)
		}
		wantSameObjects(t, f.saved(t, lvl).load(t, keep), lvl)
	}
}

func TestWorldsHoldTheirLevels(t *testing.T) {
	lvl := twoWorlds().load(t, keep)
	wantSound(t, lvl)
	wantValues(t, lvl, map[string]string{
		"/project/world[1]/level[1].name": "Hall", "/project/world[2].name": "Below", "Below/Cellar.y": "0", "Below/Attic.y": "80", "captain.post": "hatch",
	})
}

func TestCellsAreDecodedAndSurviveAConversion(t *testing.T) {
	lvl := samples().load(t, keep)
	xml := converted(t, lvl)
	for _, lvl := range []*level.Level{lvl, xml.load(t, "level.xml")} {
		ground := must(lvl.Find("Hall/Ground"))
		grid := must(ldtk.IntGrid(ground))
		want := ldtk.Grid{Columns: 4, Rows: 2, Values: []int{1, 0, 0, 2, 1, 1, 1, 1}, Names: map[int]string{1: "wall", 2: "deep water"}}
		if !reflect.DeepEqual(grid, want) {
			t.Errorf("the grid is %v, want %v", grid, want)
		}
		if inside, outside := grid.At(3, 0), grid.At(4, 0); inside != 2 || outside != 0 {
			t.Errorf("the row's last cell is %d and the one beyond it %d, want 2 and 0", inside, outside)
		}
		wantTiles := []ldtk.Tile{
			{SourceX: 16, SourceY: 16, ID: 5, FlipX: true, Alpha: 0.5, Data: "cracked\nand \"old\"", Tags: []string{"Axe"}},
			{Y: 16, FlipY: true, Alpha: 1},
		}
		if tiles := must(ldtk.Tiles(ground)); !reflect.DeepEqual(tiles, wantTiles) {
			t.Errorf("the tiles are %+v, want %+v", tiles, wantTiles)
		}
		_, err := ldtk.Tiles(must(lvl.Find("captain")))
		wantError(t, err, "is no layer")
	}
	damaged := xml.with("level.xml", "row 1,1,1,1", "row 1,1").load(t, "level.xml")
	_, err := ldtk.IntGrid(must(damaged.Find("Hall/Ground")))
	wantError(t, err, `the line "row 1,1" has 2 cells, and the rows above have 4`)
}

func only(name string) level.Options {
	options := quiet()
	options.Format, options.Strict = ldtk.Only(name), true
	return options
}

func TestOneLevelLoadsAlone(t *testing.T) {
	f := samples().with(keep, `"px": [16,0]`, `"px": "not looked at"`)
	f["split/Cellar.ldtkl"] = "not opened"
	strict := quiet()
	strict.Strict = true
	for name, options := range map[string]level.Options{keep: only("Hall"), split: only("hall"), hall: strict} {
		lvl, err := f.tryLoad(name, options)
		if err != nil {
			t.Fatal(err)
		}
		wantValues(t, lvl, map[string]string{
			"/level.name": "Hall", "/level/layer[1]/Guard[2].life": "3", "lever.opens": "gate hatch",
			"captain.post": "", "captain.post.iid": "hatch", "captain.post.level": "Cellar",
		})
	}
	wantValues(t, must(twoWorlds().tryLoad(keep, only("Below/Attic"))), map[string]string{"/level.y": "80"})

	_, err := f.tryLoad(keep, only("Hal"))
	wantError(t, err, `the project has no level "Hal"; did you mean "Hall"?`)
	_, err = f.with(keep, `"Attic"`, `"Hall"`).tryLoad(keep, only("Hall"))
	wantError(t, err, `2 levels are called "Hall"`)
}

func TestAProjectIsToldByItsContent(t *testing.T) {
	if got := level.DetectFormat("keep.json", []byte(samples()[keep])); got == nil || got.Name() != "ldtk" {
		t.Errorf("the format is %v, want ldtk", got)
	}
}

func TestFaultsAreErrorsWithPlaces(t *testing.T) {
	for _, c := range []struct{ file, old, text, want string }{
		{keep, `"1.5.3"`, `"0.8.1"`, "keep.ldtk:3:17: error: the project is of LDtk 0.8"},
		{keep, `"1.5.3"`, `"new"`, "a version such as 1.5.3"},
		{keep, `"defs"`, `"Defs"`, `no value for "defs"`},
		{keep, `"levels"`, `"Levels"`, `no value for "levels"`},
		{keep, `"px": [24,32]`, `"px": [24]`, "a list of two numbers"},
		{keep, `"px": [24,32]`, `"px": [24.5,32]`, `a whole number here, not "24.5"`},
		{keep, `"entityInstances": []`, `"entityInstances": [7]`, `an object here, not "7"`},
		{keep, `{ "cx": 0, "cy": 1 }`, `{ "cx": 0 }`, `is no value for a field of type "Array<Point>"`},
		{keep, `[1,0,0,2,1,1,1,1]`, `[1,0,0]`, "has 4 by 2 cells, but this list has 3"},
		{keep, `"uid": 12`, `"uid": 11`, "the identifier or the uid of an earlier one"},
		{keep, `"defUid": 12`, `"defUid": 11`, `the field "life" is given twice`},
		{split, `split/Cellar.ldtkl`, `split/Hall.ldtkl`, "is the project's, or another level's"},
		{hall, `"iid": "hall"`, `"iid": "other"`, `split/Hall.ldtkl:1:1: error: this is not the level "Hall"`},
		{hall, `"uid": 0,`, `"uid": 0`, "split/Hall.ldtkl:5:2: error: expected"},
	} {
		project := c.file
		if c.file == hall {
			project = split
		}
		_, err := samples().with(c.file, c.old, c.text).tryLoad(project, quiet())
		wantError(t, err, c.want)
	}
}

func TestDoubtsAreWarningsAndLoseNoValue(t *testing.T) {
	for _, c := range []struct{ old, text, want, at, value string }{
		{`"__value": 7`, `"__value": 8`, `life is "8" here, but LDtk will show and save "7"`, "captain.life", "8"},
		{`"__value": 3`, `"__value": 4`, `life is "4" here, but LDtk will show and save "3"`, "recruit.life", "4"},
		{`"defUid": 11`, `"defUid": 99`, `no definition for this field "life"`, "captain.life", "7"},
		{`"defUid": 30`, `"defUid": 99`, `no definition for this "Lever"`, "lever.opens", "gate hatch"},
		{`"__type": "Float"`, `"__type": "Curve"`, `the type "Curve" is unknown`, "captain.speed", "1.5"},
		{`"iid": "gate"`, `"iid": "portal"`, `opens refers to "gate", which no entity has`, "lever.opens", "gate hatch"},
		{`"iid": "recruit"`, `"iid": "lever"`, "has this iid too", "Hall/Things/Guard[2].x", "40"},
	} {
		lvl := samples().with(keep, c.old, c.text).load(t, keep)
		wantError(t, lvl.Diagnostics(), c.want)
		wantValues(t, lvl, map[string]string{c.at: c.value})
	}
}

func TestSomeProjectsAreOnlyRead(t *testing.T) {
	withoutCellar, withoutProject := samples(), files{hall: samples()[hall]}
	delete(withoutCellar, "split/Cellar.ldtkl")
	for _, c := range []struct {
		files      files
		name, want string
	}{
		{samples().with(keep, "1.5.3", "0.9.3"), keep, "a project of LDtk 0.9 is only read"},
		{samples().with(keep, "1.5.3", "1.6.0"), keep, "the project is of LDtk 1.6, and is only read"},
		{withoutCellar, split, `while the level's file "split/Cellar.ldtkl" is missing`},
		{withoutProject, hall, "no project beside or above"},
	} {
		lvl := c.files.load(t, c.name)
		wantValues(t, lvl, map[string]string{"captain.life": "7", "recruit.life": "3"})
		wantError(t, set("captain", "life", "2").try(lvl), c.want)
		wantError(t, duplicate("captain").try(lvl), c.want)
	}
}

func TestLimitsHold(t *testing.T) {
	notes := samples().with(keep, `cracked`, strings.Repeat("long", 10_000))
	notes[keep] = strings.ReplaceAll(notes[keep], `"gridTiles": []`, `"gridTiles": [{"px": [0,0], "src": [0,0], "t": 5}]`)
	for _, c := range []struct {
		files  files
		name   string
		limits level.Limits
		want   string
	}{
		{samples(), split, level.Limits{Objects: 14}, "limit of 14 objects"},
		{samples(), keep, level.Limits{Objects: 14}, "limit of 14 objects"},
		{samples(), keep, level.Limits{Depth: 3}, "deeper than the limit of 3"},
		{samples(), split, level.Limits{Bytes: int64(len(samples()[split]))}, "Hall.ldtkl"},
		{notes, keep, level.Limits{Bytes: 60_000}, "expands to more than the limit of 60000 bytes"},
		{samples().with(keep, `"gridTiles": []`, `"gridTiles": `+strings.Repeat("[", 1<<20)), keep, level.Limits{}, "nest deeper"},
	} {
		options := quiet()
		options.Limits = c.limits
		_, err := c.files.tryLoad(c.name, options)
		wantError(t, err, c.want)
		if list, _ := errors.AsType[diag.List](err); len(list) == 0 || list[0].Code != diag.Limit {
			t.Errorf("the error is no limit's: %v", err)
		}
	}
	options := only("Cellar")
	options.Limits.Objects = 4
	wantError(t, duplicate("hatch").try(must(samples().tryLoad(keep, options))), "limit of 4 objects")
}
