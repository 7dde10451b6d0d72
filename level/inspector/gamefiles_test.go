package inspector_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// mixedGame adds a file of each kind to the sample game.
var mixedGame = map[string]string{
	"shop/classes.xml": `<classes><class name="stall"><property name="sells" type="ref" in="items.xml"/></class><class name="item"/></classes>`,
	"shop/items.xml":   `<level><item name="rope"/></level>`,
	"shop/market.json": `{"class": "level", "children": [{"class": "stall", "properties": {"sells": "rope"}}]}`,
	"props/cart.xml":   `<level><crate name="load"/></level>`,
	"props/gate.xml":   `<level><parameter name="wide" sets="door.open"/><door name="door"/></level>`,
	"road.xml":         "<level>\n<instance name='cart' file='props/cart.xml'/>\n<crate name='typo' densty='2'/>\n</level>",
	"ruin.xml":         "<level>\n<crate\n</level>",
	"tiles.tsx":        `<tileset name="ground" tilewidth="8" tileheight="8"/>`,
	"notes.txt":        "Not a level.",
	"package.json":     `{"name": "game"}`,
}

func TestTheListHasEachFileWithItsKindAndProblems(t *testing.T) {
	e := startTool(t, toolSetup{files: mixedGame})
	a := e.call("files", "")
	equal(t, "the list", a.each("files", "file", "kind", "format", "broken", "errors", "warnings", "usedBy"),
		`cellar.xml level xml, prefabs/tower.xml prefab xml ["yard.xml"], props/cart.xml prefab xml ["road.xml"], props/gate.xml prefab xml, road.xml level xml 1, `+
			`ruin.xml level broken 1, shop/items.xml catalogue xml, shop/market.json level json, tiles.tsx tileset tmx, yard.xml level xml`)
	equal(t, "the typo's line", a.at("files", 4, "problems", 0, "line"), "3")
	equal(t, "a URL", a.at("files", 1, "url"), "level/prefabs%2Ftower.xml/")
	equal(t, "canStart", a.at("canStart"), "null")
	equal(t, "a catalogue's item", e.in("shop/items.xml").value("rope", "name"), "rope")
	e.refuses("status", "", "no-level", `"files"`)
	e.in("ruin.xml").refuses("status", "", "no-level", "ruin.xml:3")
	e.in("notes.txt").refuses("status", "", "no-level", "no level or prefab")
	e.in("classes.xml").refuses("status", "", "no-level", "no level or prefab")
	start(t, setup{}).refuses("files", "", "no-game", "levelio edit")
}

func TestTheListFollowsTheDisk(t *testing.T) {
	e := startTool(t, toolSetup{})
	list := func() string {
		return e.call("files", "").each("files", "file", "broken", "errors", "unsaved", "missing")
	}
	equal(t, "at first", list(), "cellar.xml, prefabs/tower.xml, yard.xml")
	e.write("new/attic.yaml", "class: level\nchildren:\n  - class: crate\n")
	e.in("cellar.xml").set("safe", "health", "7")
	check(t, os.Remove(filepath.Join(e.dir, "cellar.xml")))
	check(t, os.Remove(filepath.Join(e.dir, "yard.xml")))
	equal(t, "after files came and went", list(), "cellar.xml unsaved missing, new/attic.yaml, prefabs/tower.xml")
	templates := e.read("templates.xml")
	e.write("templates.xml", "<templates><oops")
	equal(t, "with broken templates", list(), "cellar.xml unsaved missing, new/attic.yaml broken 1, prefabs/tower.xml broken 1, templates.xml 1")
	e.write("templates.xml", templates)
	equal(t, "mended", list(), "cellar.xml unsaved missing, new/attic.yaml, prefabs/tower.xml")
}

func TestAnInstanceLeadsToItsPrefab(t *testing.T) {
	e := startTool(t, toolSetup{args: []string{"levels/keep.xml"}, files: map[string]string{
		"levels/keep.xml":   `<level><instance name="wall" file="../Prefabs/wall.xml"/><instance name="lost" file="lost.xml"/><crate name="box"/></level>`,
		"prefabs/wall.xml":  "<level>\n<group>\n<crate name='stone'/></group><instance name='corner' file='tower.xml'/></level>",
		"prefabs/spare.xml": `<level/>`,
	}})
	for object, want := range map[string]string{
		"wall": "prefabs/wall.xml null", "stone": "prefabs/wall.xml 3", "corner": "prefabs/tower.xml null", "lamp": "prefabs/tower.xml 3",
	} {
		a := e.call("prefab", fmt.Sprintf(`{"object":%q}`, object))
		equal(t, object, a.at("file")+" "+a.at("at", "line"), want)
	}
	e.refuses("prefab", `{"object":"box"}`, "refused", "no instance")
	e.refuses("prefab", `{"object":"lost"}`, "no-level", `"levels/lost.xml" is missing`)

	offers := func(g *game) string { return g.call("prefabs", "").each("prefabs", "reference") }
	equal(t, "for the level", offers(e.game), "../prefabs/spare.xml, ../prefabs/tower.xml, ../prefabs/wall.xml")
	equal(t, "for a prefab in another", offers(e.in("prefabs/tower.xml")), "spare.xml")
	e.in("prefabs/spare.xml").call("spawn", `{"class":"instance","values":{"file":"wall.xml"}}`)
	equal(t, "after an unsaved edit", offers(e.in("prefabs/tower.xml")), "")
}

func TestAPrefabIsOfferedThroughItsMount(t *testing.T) {
	e := startTool(t, toolSetup{args: []string{"--mount", "MOD=."}})
	equal(t, "the offer", e.in("cellar.xml").call("prefabs", "").each("prefabs", "reference"), "MOD/prefabs/tower.xml")
}

func TestNewFilesAreListedAsWhatTheyWereMadeFor(t *testing.T) {
	e := startTool(t, toolSetup{})
	for _, c := range [][3]string{
		{"attic", "level", "attic.xml"}, {`maps\cave 2.json`, "level", "maps/cave 2.json"}, {"höhle #1%.yaml", "level", "höhle #1%.yaml"},
		{"prefabs/well", "prefab", "prefabs/well.xml"}, {"props/tree", "prefab", "props/prefabs/tree.xml"}, {"bush.json", "prefab", "prefabs/bush.json"},
	} {
		equal(t, "the name", e.call("create", fmt.Sprintf(`{"file":%q,"kind":%q}`, c[0], c[1])).at("file"), c[2])
		if list := e.call("files", "").each("files", "file", "kind", "problems") + ","; !strings.Contains(list, c[2]+" "+c[1]+",") {
			t.Errorf("no sound %s %s in %s", c[1], c[2], list)
		}
		e.in(c[2]).call("spawn", `{"class":"crate"}`)
	}
	e.call("saveall", "")
	equal(t, "a level's text", e.read("attic.xml"), "<level>\n\t<crate/>\n</level>\n")
	for name, part := range map[string]string{
		"": "needs a name", "maps/": "needs a name", "Yard": `"yard.xml" is already there`, "maps/templates": "holds the game's templates",
		"prefabs/x": "count as a prefab", ".git/x": "hidden", "a:b": "can't have ':'", "map.tmx": "ends in .xml", "x.xml.gz": "ends in .xml", "yard.xml/x": "not a directory",
	} {
		e.refuses("create", fmt.Sprintf(`{"file":%q,"kind":"level"}`, name), "refused", part)
	}
	e.refuses("create", `{"file":"x"}`, "bad-request", `"kind"`)
}

func TestNoFileOutsideTheRootIsOpenedOrMade(t *testing.T) {
	e := startTool(t, toolSetup{files: map[string]string{
		"../other/secret.xml": `<level><crate name="secret"/></level>`,
		"reach.xml":           `<level><instance name="far" file="../other/secret.xml"/></level>`,
	}})
	other := filepath.Join(e.dir, "..", "other")
	if err := os.Symlink(other, filepath.Join(e.dir, "door")); err != nil {
		t.Skip("no symbolic links:", err)
	}
	check(t, os.Symlink(filepath.Join(other, "secret.xml"), filepath.Join(e.dir, "link.xml")))
	check(t, os.Symlink(filepath.Join(other, "unmade"), filepath.Join(e.dir, "nowhere")))
	for _, file := range []string{"../other/secret.xml", filepath.Join(other, "secret.xml"), "link.xml", "door/secret.xml"} {
		e.in(file).refuses("find", "", "outside", "outside the game's root")
	}
	e.in("reach.xml").refuses("prefab", `{"object":"far"}`, "outside", "outside the game's root")
	for _, file := range []string{"../made", filepath.Join(other, "made"), "door/made", "door/deep/made", "nowhere/made", "a/../../made"} {
		e.refuses("create", fmt.Sprintf(`{"file":%q,"kind":"level"}`, file), "outside", "outside the game's root")
	}
	entries, err := os.ReadDir(other)
	check(t, err)
	equal(t, "files outside", len(entries), 1)
	equal(t, "the list", e.call("files", "").each("files", "file"), "cellar.xml, nowhere, prefabs/tower.xml, reach.xml, yard.xml")
}

func TestStartMakesASoundGameOrNothing(t *testing.T) {
	e := startTool(t, toolSetup{empty: true, files: map[string]string{"README.md": "My game"}})
	equal(t, "the list", e.call("files", "").at(), `{"canStart":true,"files":[]}`)
	e.refuses("start", `{"class":"my crate"}`, "refused", `"my crate" can't be a name`)
	e.refuses("start", `{"class":"Instance"}`, "refused", "something of its own")
	e.refuses("start", `{"level":"../start"}`, "outside", "outside")
	e.refuses("start", `{"level":"README.md/start"}`, "refused", "README.md")
	equal(t, "after refusals", e.call("files", "").at("canStart"), "true")

	equal(t, "the level", e.call("start", `{"class":"tür","template":"stark","level":"levels/one.json"}`).at("file"), "levels/one.json")
	equal(t, "the list", e.call("files", "").each("files", "file", "kind", "problems"), "levels/one.json level")
	equal(t, "the class's value", e.in("levels/one.json").value("tür1", "health"), "100")
	equal(t, "the template's", e.in("levels/one.json").value("tür2", "health"), "500")
	e.refuses("start", "", "refused", "a game here already")
}
