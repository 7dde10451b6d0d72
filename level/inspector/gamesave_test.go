package inspector_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// tuneSteel pushes a value of a steel object into that template.
func (g *game) tuneSteel(object, property, value string) {
	g.t.Helper()
	g.set(object, property, value)
	g.call("push", fmt.Sprintf(`{"object":%q,"property":%q,"to":"template"}`, object, property))
}

func (e tool) unsaved() string { return e.call("game", "").each("unsaved", "file") }

func TestLevelsThatEditOneFileLoseNothingAndSeeEachOther(t *testing.T) {
	e := startTool(t, toolSetup{})
	yard, cellar, tower := e.in("yard.xml"), e.in("cellar.xml"), e.in("prefabs/tower.xml")
	templates, prefab := e.read("templates.xml"), e.read("prefabs/tower.xml")
	yard.tuneSteel("gate", "density", "9")
	cellar.tuneSteel("safe", "color", "1 0 0")
	yard.set("right/lamp", "glare", "0.9")
	yard.call("push", `{"object":"right/lamp","property":"glare","to":"prefab"}`)
	tower.set("lamp", "shape", "area")
	equal(t, "the changes", e.call("changes", "").each("levels", "file"), "cellar.xml, prefabs/tower.xml, yard.xml")

	equal(t, "saved", e.call("saveall", "").at("saved"), `["cellar.xml","prefabs/tower.xml","yard.xml"]`)
	equal(t, "the templates", e.read("templates.xml"), strings.Replace(templates, `"7.8" color="0.6 0.65 0.7"`, `"9" color="1 0 0"`, 1))
	equal(t, "the prefab", e.read("prefabs/tower.xml"), strings.Replace(prefab, `"spot" glare="0.4"`, `"area" glare="0.9"`, 1))
	equal(t, "unsaved", e.unsaved(), "")
	equal(t, "the cellar's colour in the yard", yard.value("gate", "color"), "1 0 0")
	equal(t, "the yard's density in the cellar", cellar.value("safe", "density"), "9")
	equal(t, "the prefab's shape in the yard", yard.value("right/lamp", "shape"), "area")
	equal(t, "the yard's glare in the prefab", tower.value("lamp", "glare"), "0.9")

	tower.call("undo", "")
	e.call("saveall", "")
	equal(t, "the prefab after an undo", e.read("prefabs/tower.xml"), strings.Replace(prefab, `"0.4"`, `"0.9"`, 1))
}

func TestLevelsThatChangeOneValueInTwoWaysAreSettledOneByOne(t *testing.T) {
	e := startTool(t, toolSetup{})
	yard, cellar, templates := e.in("yard.xml"), e.in("cellar.xml"), e.read("templates.xml")
	yard.tuneSteel("gate", "density", "9")
	cellar.tuneSteel("safe", "density", "3")
	e.refuses("saveall", "", "conflict", "cellar.xml and yard.xml change the same thing in templates.xml")
	equal(t, "the templates", e.read("templates.xml"), templates)
	equal(t, "the clash", e.call("changes", "").each("clashes", "file", "levels"), `templates.xml ["cellar.xml","yard.xml"]`)

	cellar.call("save", "")
	e.refuses("saveall", "", "conflict", "templates.xml")
	conflict := e.call("changes", "").at("levels", 0, "diff", "conflicts", 0, "id")
	yard.call("settle", fmt.Sprintf(`{"conflict":%q,"side":"mine"}`, conflict))
	e.call("saveall", "")
	equal(t, "the density in the cellar", cellar.value("safe", "density"), "9")
}

func TestOneLevelThatCannotBeSavedStopsAll(t *testing.T) {
	for name, c := range map[string]struct {
		spoil      func(e tool)
		code, part string
	}{
		"conflict":  {func(e tool) { e.change("yard.xml", `".2"`, `".3"`) }, "conflict", "yard.xml"},
		"broken":    {func(e tool) { e.write("yard.xml", "<level") }, "conflict", "yard.xml"},
		"gone":      {func(e tool) { check(e.t, os.Remove(filepath.Join(e.dir, "yard.xml"))) }, "conflict", "yard.xml"},
		"read-only": {func(e tool) { check(e.t, os.Chmod(filepath.Join(e.dir, "yard.xml"), 0o444)) }, "refused", "read-only"},
	} {
		t.Run(name, func(t *testing.T) {
			e := startTool(t, toolSetup{})
			cellar := e.read("cellar.xml")
			e.in("cellar.xml").set("safe", "health", "7")
			e.in("yard.xml").set("crate1", "friction", ".4")
			c.spoil(e)
			e.refuses("saveall", "", c.code, c.part)
			equal(t, "the other level's file", e.read("cellar.xml"), cellar)
			equal(t, "unsaved", e.unsaved(), "cellar.xml, yard.xml")
		})
	}
}

func TestEveryLevelsEditsOutlastTheTool(t *testing.T) {
	journal := t.TempDir()
	e := startTool(t, toolSetup{journal: journal})
	e.in("cellar.xml").set("safe", "health", "7")
	e.in("prefabs/tower.xml").set("lamp", "shape", "area")
	await(t, "the journals", func() string { return e.call("game", "").each("unsaved", "journal") }, "kept, kept")
	equal(t, "a second tool's edits", startTool(t, toolSetup{dir: e.dir, journal: journal}).unsaved(), "")
	e.kill()

	equal(t, "another game's", startTool(t, toolSetup{journal: journal}).unsaved(), "")
	e = startTool(t, toolSetup{dir: e.dir, journal: journal, args: []string{"yard.xml"}})
	equal(t, "those that one level uses", e.unsaved(), "prefabs/tower.xml")
	e.kill()
	e = startTool(t, toolSetup{dir: e.dir, journal: journal})
	equal(t, "the whole game's", e.unsaved(), "cellar.xml, prefabs/tower.xml")
	e.call("saveall", "")
	e.holds("cellar.xml", `health="7"`)
	e.holds("prefabs/tower.xml", `shape="area"`)
}

// A user may have 128 watchers on Linux.
func TestMoreLevelsThanWatchersFollowTheirFiles(t *testing.T) {
	const count = 140
	files := map[string]string{}
	for i := range count {
		files[fmt.Sprintf("room%d.xml", i)] = `<level><crate name="box" template="steel"/></level>`
	}
	e := startTool(t, toolSetup{files: files})
	for i := range count {
		e.in(fmt.Sprintf("room%d.xml", i)).set("box", "health", "1")
	}
	e.change("templates.xml", "7.8", "2")
	equal(t, "the level that was used first", e.in("room0.xml").value("box", "density"), "2")
	await(t, "the last", func() string { return e.in(fmt.Sprintf("room%d.xml", count-1)).value("box", "density") }, "2")
	e.call("saveall", "")
	equal(t, "unsaved", e.unsaved(), "")
	e.holds("room70.xml", `health="1"`)
}

func TestEditsThatLoadOnlyApartAreNotSavedTogether(t *testing.T) {
	e := startTool(t, toolSetup{files: map[string]string{"prefabs/a.xml": "<level/>", "prefabs/b.xml": "<level/>"}})
	e.in("prefabs/a.xml").call("spawn", `{"class":"instance","values":{"file":"b.xml"}}`)
	e.in("prefabs/b.xml").call("spawn", `{"class":"instance","values":{"file":"a.xml"}}`)
	e.refuses("saveall", "", "refused", "prefabs/a.xml would not load")
	equal(t, "the files", e.read("prefabs/a.xml")+e.read("prefabs/b.xml"), "<level/><level/>")
}

func TestASharedFileKeepsItsEncoding(t *testing.T) {
	wide := func(text string) string {
		return "\xff\xfe" + strings.Join(strings.Split(`<?xml version="1.0" encoding="UTF-16"?>`+"\r\n"+text, ""), "\x00") + "\x00"
	}
	e := startTool(t, toolSetup{files: map[string]string{"prefabs/tower.xml": wide(`<level><lamp name="lamp" glare="0.4" shape="spot"/></level>`)}})
	e.in("prefabs/tower.xml").set("lamp", "shape", "area")
	e.in("yard.xml").set("right/lamp", "glare", "0.9")
	e.in("yard.xml").call("push", `{"object":"right/lamp","property":"glare","to":"prefab"}`)
	e.call("saveall", "")
	equal(t, "the prefab", e.read("prefabs/tower.xml"), wide(`<level><lamp name="lamp" glare="0.9" shape="area"/></level>`))
}

func TestRenamingAnObjectOfAPrefabKeepsWhatOtherFilesAimAtIt(t *testing.T) {
	const road = `<level><instance name="post" file="prefabs/tower.xml"/><switch target="post/lamp"/></level>`
	e := startTool(t, toolSetup{files: map[string]string{"road.xml": road}})
	tower, yard, prefab := e.in("prefabs/tower.xml"), e.read("yard.xml"), e.read("prefabs/tower.xml")
	id := tower.call("find", `{"address":"lamp"}`).at("objects", 0, "id")
	e.in("yard.xml").set("left/lamp", "shape", "area")
	tower.set("lamp", "name", "beacon")
	equal(t, "its id", tower.call("find", `{"address":"beacon"}`).at("objects", 0, "id"), id)
	e.call("saveall", "")
	equal(t, "the list", e.call("files", "").each("files", "problems"), ", , , ")
	equal(t, "an override", e.in("yard.xml").value("left/beacon", "color"), "1 0 0")
	equal(t, "one that was unsaved", e.in("yard.xml").value("left/beacon", "shape"), "area")
	e.holds("road.xml", `target="post/beacon"`)

	tower.call("undo", "")
	e.call("saveall", "")
	equal(t, "the yard", e.read("yard.xml"), strings.Replace(yard, `"1 0 0"`, `"1 0 0" shape="area"`, 1))
	equal(t, "the others", e.read("road.xml")+e.read("prefabs/tower.xml"), road+prefab)

	tower.set("base", "name", "foot")
	e.call("saveall", "")
	equal(t, "a rename that no file need follow", e.read("prefabs/tower.xml"), strings.Replace(prefab, "base", "foot", 1))
}

func TestRenamingAnItemOfACatalogueKeepsItsReferences(t *testing.T) {
	files := maps.Clone(mixedGame)
	delete(files, "ruin.xml")
	e := startTool(t, toolSetup{files: files})
	e.call("files", "")
	e.in("shop/items.xml").set("rope", "name", "cord")
	e.call("saveall", "")
	e.holds("shop/market.json", `"sells": "cord"`)
}

func TestOverridesOutlastARenameThatCannotReachOtherFiles(t *testing.T) {
	e := startTool(t, toolSetup{files: map[string]string{"ruin.xml": "<level><crate"}})
	tower := e.in("prefabs/tower.xml")
	tower.set("lamp", "name", "bacon")
	tower.set("bacon", "name", "lamp")
	tower.set("lamp", "name", "beacon")
	e.call("saveall", "")
	equal(t, "former names", tower.value("beacon", "formerNames"), "lamp")
	equal(t, "an override", e.in("yard.xml").value("left/beacon", "color"), "1 0 0")
}
