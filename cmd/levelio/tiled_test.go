package main

import (
	"strings"
	"testing"
)

const tiledYard = `<map orientation="orthogonal" tilewidth="16"><objectgroup><object id="1" name="box" type="crate" x="3"/></objectgroup></map>`

func TestTiledTypesFitTheSampleGame(t *testing.T) {
	sampleGame(t)
	printed := levelio(t, "tiled-types", "classes.xml")
	if r := levelio(t, "tiled-types", "classes.xml", "propertytypes.json"); r != (result{}) || readFile(t, "propertytypes.json") != printed.out {
		t.Fatalf("%+v, %+v", r, printed)
	}
	writeFile(t, "yard.tmx", tiledYard)
	if r := levelio(t, "get", "--strict", "yard.tmx", "box.color"); r != (result{out: "0.8 0.6 0.3\n"}) {
		t.Errorf("with the game's classes: %+v", r)
	}
	writeFile(t, "classes.xml", "<classes/>")
	if r := levelio(t, "get", "--strict", "yard.tmx", "box.color"); r != (result{out: "#cc994dff\n"}) {
		t.Errorf("with Tiled's alone: %+v", r)
	}
}

func TestTiledTypesOverwritesNothingElse(t *testing.T) {
	project(t, map[string]string{"classes.xml": "<classes/>", "bad.xml": "<classes>", "g.tiled-project": "{}", "types.json": "[1]"})
	if r := levelio(t, "tiled-types", "classes.xml", "g.tiled-project"); r.code != exitUsage || readFile(t, "g.tiled-project") != "{}" {
		t.Errorf("a project: %+v", r)
	}
	if r := levelio(t, "tiled-types", "bad.xml", "types.json"); r.code != exitFailure || !strings.Contains(r.err, "bad.xml:1:") || readFile(t, "types.json") != "[1]" {
		t.Errorf("a malformed class file: %+v", r)
	}
}

func TestSetAndUnsetOnATiledMap(t *testing.T) {
	project(t, map[string]string{"yard.tmx": tiledYard})
	if r := levelio(t, "set", "yard.tmx", "box.hp", "4"); r != (result{}) || !strings.Contains(readFile(t, "yard.tmx"), `<property name="hp" type="int" value="4"/>`) {
		t.Errorf("set gives %+v, and %s", r, readFile(t, "yard.tmx"))
	}
	if r := levelio(t, "unset", "yard.tmx", "box.hp"); r != (result{}) || readFile(t, "yard.tmx") != tiledYard {
		t.Errorf("unset gives %+v, and %s", r, readFile(t, "yard.tmx"))
	}
	if r := levelio(t, "set", "yard.tmx", "box.x", "left"); r.code != exitFailure || !strings.Contains(r.err, "yard.tmx:1:") || readFile(t, "yard.tmx") != tiledYard {
		t.Errorf("a word for a number gives %+v", r)
	}
}
