package tiled_test

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/tiled"
)

var templateOf = map[string]string{twins[0]: "templates/rich.tx", twins[1]: "templates/rich.tj"}

func TestPushIntoATiledTemplate(t *testing.T) {
	game := samples(t, nil)
	for name, template := range templateOf {
		folder := game.onDisk(t)
		lvl := openIn(t, folder, name)
		edit(t, lvl, func(e *editor) {
			e.push("hoard.coins")
			e.push("hoard.facing")
			e.set("hoard.sound", "sounds/thud.ogg")
			e.push("hoard.sound")
			e.set("loot.glow.radius", "4")
			e.push("loot.glow.radius")
			e.set("hoard.width", "7")
			e.push("hoard.width")
		})
		wantValues(t, lvl, map[string]string{"loot.coins": "500", "loot.facing": "east", "loot.sound": "sounds/thud.ogg", "loot.width": "7", "hoard.glow.radius": "2"})
		save(t, lvl)
		samePath := func(a, b string) bool { return path.Join("maps", a) == path.Join("maps", b) }
		for _, d := range differences(lvl, openIn(t, folder, name), samePath) {
			t.Errorf("%s: %s", name, d)
		}
		if name == twins[0] {
			wantLines(t, game[template], readIn(t, folder, template), `
- <object name="loot" gid="3" width="32" height="48">
+ <object name="loot" gid="3" width="7" height="48">
-   <property name="coins" type="int" value="50"/>
+   <property name="coins" type="int" value="500"/>
+   <property name="facing" type="int" propertytype="Facing" value="1"/>
-     <property name="radius" type="float" value="9"/>
+     <property name="radius" type="float" value="4"/>
+   <property name="sound" type="file" value="../maps/sounds/thud.ogg"/>`)
		}

		lvl.Blueprint().Undo()
		wantValues(t, lvl, map[string]string{"loot.coins": "50", "loot.facing": "south"})
		save(t, lvl)
		wantLines(t, game[template], readIn(t, folder, template), "")
		wantLines(t, game[name], readIn(t, folder, name), "")
	}
}

func TestPushGoesToTheTemplateThatAnswers(t *testing.T) {
	game := files{
		"templates.xml": `<templates><template name="goblin" hp="3"/></templates>`,
		"empty.tx":      `<template><object/></template>`,
		"fast.tx":       `<template><object><properties><property name="speed" type="int" value="1"/></properties></object></template>`,
		"m.tmx":         objects(`<object name="a" template="fast.tx"><properties>` + picking("goblin") + `</properties></object><object name="b" template="empty.tx"/>`),
	}
	folder := game.onDisk(t)
	lvl := openIn(t, folder, "m.tmx")
	edit(t, lvl, func(e *editor) {
		for _, at := range []string{"a.hp", "a.speed", "b.age"} {
			e.set(at, "8")
			e.push(at)
		}
	})
	save(t, lvl)
	wantSame(t, lvl, openIn(t, folder, "m.tmx"))
	for name, want := range map[string]string{"templates.xml": `hp="8"`, "fast.tx": `"speed" type="int" value="8"`, "empty.tx": `"age" type="int" value="8"`, "m.tmx": game["m.tmx"]} {
		if got := readIn(t, folder, name); !strings.Contains(got, want) {
			t.Errorf("%s is %s, want it to have %s", name, got, want)
		}
	}
}

func TestPushIntoAMapThatIsAPrefab(t *testing.T) {
	folder := samples(t, files{"world.xml": `<level><instance file="maps/cave.tmx"/></level>`}).onDisk(t)
	lvl := openIn(t, folder, "world.xml")
	edit(t, lvl, func(e *editor) {
		e.set("hoard.coins", "6")
		e.note(e.PushToPrefab(e.property("hoard.coins")))
	})
	save(t, lvl)
	wantValues(t, openIn(t, folder, twins[0]), map[string]string{"hoard.coins": "6"})
}

func TestUnsavedEditsLastThroughAReload(t *testing.T) {
	game := samples(t, nil)
	for name, template := range templateOf {
		folder := game.onDisk(t)
		lvl := openIn(t, folder, name)
		edit(t, lvl, func(e *editor) {
			e.push("hoard.coins")
			e.duplicate("loot")
			e.spawn("things", "chest", level.Values{"name": "box"})
		})
		copied := find(t, lvl, "loot2")
		writeIn(t, folder, "cave.tiled-project", strings.Replace(game["cave.tiled-project"], "creak", "groan", 1))
		if reloaded, err := lvl.Reload(); !reloaded || err != nil {
			t.Fatalf("Reload gives %v, %v", reloaded, err)
		}
		if find(t, lvl, "loot2") != copied {
			t.Error("the duplicate is another object after the reload")
		}
		wantValues(t, lvl, map[string]string{"loot2.coins": "500", "loot2.id": "8", "box.sound": "../sounds/groan.ogg"})
		if readIn(t, folder, template) != game[template] || !lvl.Blueprint().Unsaved() {
			t.Error("the reload has saved the edits")
		}
		save(t, lvl)
		wantSame(t, lvl, openIn(t, folder, name))
	}
}

func TestCopiesKeepWhatTheyInherit(t *testing.T) {
	eachTwin(t, func(t *testing.T, lvl *level.Level) {
		edit(t, lvl, func(e *editor) { e.duplicate("loot"); e.duplicate("ground") })
		clone, err := lvl.Spawn(find(t, lvl, "things"), "chest", nil)
		if err == nil {
			err = bag.Clone(clone, find(t, lvl, "loot"))
		}
		if err == nil {
			err = clone.Properties().Set("name", "clone")
		}
		if err != nil {
			t.Fatal(err)
		}
		want := map[string]string{"loot2.coins": "50", "loot2.weight": "12.5", "clone.coins": "50", "clone.glow.radius": "9", "clone.gid.tile": "2"}
		wantValues(t, lvl, want)
		wantValues(t, files{"m.xml": toXML(t, lvl)}.load(t, "m.xml"), want)
		var played strings.Builder
		if _, err := lvl.WriteTo(&played); err != nil {
			t.Fatal(err)
		}
		want["clone.id"] = "9"
		wantValues(t, samples(t, files{lvl.Name(): played.String()}).clean(t, lvl.Name()), want)

		cells, err := tiled.Cells(find(t, lvl, "ground2"))
		if err != nil {
			t.Fatal(err)
		}
		if got := slices.Collect(cells); len(got) != 5 {
			t.Errorf("the duplicated layer has %d cells, want 5", len(got))
		}
	})
}

func TestAFullPathIsWrittenFromTheMapsFolder(t *testing.T) {
	folder := samples(t, nil).onDisk(t)
	lvl := openIn(t, folder, twins[0])
	edit(t, lvl, setting("hoard.sound", filepath.Join(folder, "sounds", "a.ogg")))
	save(t, lvl)
	wantValues(t, openIn(t, folder, twins[0]), map[string]string{"hoard.sound": "../sounds/a.ogg"})
}
