package main

import (
	"maps"
	"strings"
	"testing"
)

// tiledGame spells with a capital X each name that no rename in these tests may touch.
var tiledGame = map[string]string{
	"templates.xml": `<templates><template name="goblin" size="1"/></templates>`,
	"game.tiled-project": `{"propertyTypes": [
{"name": "template", "type": "enum", "values": ["", "goblin"]},
{"name": "Lamp", "type": "class", "useAs": ["property"], "members": [{"name": "glow", "type": "class", "propertyType": "Glow", "value": {"radius": 3}}]},
{"name": "Glow", "type": "class", "useAs": ["property"], "members": [{"name": "radius", "type": "float", "value": 2}]},
{"name": "chest", "type": "class", "useAs": ["object", "tile"], "members": [{"name": "coins", "type": "int", "value": 1},
 {"name": "template", "type": "string", "propertyType": "template", "value": "goblin"}]}]}`,
	"objecttypes.xml": `<objecttypes><objecttype name="chest"><property name="coins" type="int" default="1"/></objecttype></objecttypes>`,
	"art/plain.tx":    `<template><object><properties><property name="coins" type="int" value="2"/></properties></object></template>`,
	"art/things.tsj": `{"type": "tileset", "name": "t", "tilecount": 2, "tiles": [
{"id": 0, "type": "chest", "properties": [{"name": "coins", "type": "int", "value": 3}]}]}`,
	"maps/a.tmx": `<map><tileset firstgid="1" source="../art/things.tsj"/>
<tileset firstgid="3" name="own"><tile id="0" class="chest"><properties><property name="coins" type="int" value="4"/></properties></tile></tileset>
<objectgroup>
<object id="1" name="a" type="chest" template="../art/plain.tx" x="1"/>
<object id="2" name="b" gid="1"><properties><property name="coins" type="int" value="5"/><property name="template" value="goblin"/>
<property name="glow" type="class" propertytype="Glow"><properties><property name="radius" type="float" value="6"/></properties></property></properties></object>
<object id="3" type="purse"><properties><property name="Xcoins" value="Xchest"/><property name="Xradius" value="Xgoblin"/></properties></object>
</objectgroup></map>`,
	"maps/b.tmj": `{"layers": [{"type": "objectgroup", "objects": [
{"id": 1, "type": "chest", "properties": [{"name": "lamp", "type": "class", "propertytype": "Lamp", "value": {"glow": {"radius": 7}}}]},
{"id": 2, "class": "chest", "properties": {"coins": 8}, "propertytypes": {"coins": "int"}}]}]}`,
	"maps/all.world": `{"type": "world", "maps": [{"fileName": "a.tmx", "x": 0, "y": 0}]}`,
}

// tiledGameWith returns the game with a name replaced.
func tiledGameWith(old, name string) map[string]string {
	files := map[string]string{}
	for path, text := range tiledGame {
		files[path] = strings.ReplaceAll(strings.ReplaceAll(text, `"`+old+`"`, `"`+name+`"`), `"X`, `"`)
	}
	return files
}

func TestRenameInTiledFiles(t *testing.T) {
	for _, c := range []struct{ of, class, old string }{
		{"property", "chest.", "coins"}, {"property", "Glow.", "radius"}, {"class", "", "chest"}, {"class", "", "Glow"}, {"template", "", "goblin"},
	} {
		for _, paths := range []string{".", "maps"} {
			t.Run(c.of+" "+c.old+" in "+paths, func(t *testing.T) {
				project(t, tiledGameWith("", ""))
				renameRuns(t, c.of+" "+c.class+c.old+" fresh "+paths)
				renameSame(t, renameSnapshot(t, "."), tiledGameWith(c.old, "fresh"))
				renameRuns(t, c.of+" "+c.class+"fresh "+c.old+" "+paths)
				renameSame(t, renameSnapshot(t, "."), tiledGameWith("", ""))
			})
		}
	}
}

func TestAnInterruptedRenameInTiledFilesIsFinished(t *testing.T) {
	for args, old := range map[string]string{"property chest.coins fresh .": "coins", "class chest fresh .": "chest"} {
		for done := range maps.Keys(tiledGame) {
			t.Run(args+" after "+done, func(t *testing.T) {
				files, renamed := tiledGameWith("", ""), tiledGameWith(old, "fresh")
				files[done] = renamed[done]
				project(t, files)
				renameRuns(t, args)
				renameSame(t, renameSnapshot(t, "."), renamed)
			})
		}
	}
}

func TestRenameRefusesWhatTiledWouldReadOtherwise(t *testing.T) {
	shared := `<map><objectgroup><object type="purse" template="../art/plain.tx"/></objectgroup></map>`
	dotted := `<map><objectgroup><object type="chest"><properties><property name="light.radius" value="1"/></properties></object></objectgroup></map>`
	for _, c := range []struct{ args, extraMap, why string }{
		{"property chest.x left", "", "one of Tiled's own values"},
		{"property chest.glow.radius reach", "", "a member is renamed in its own class"},
		{"property chest.coins width", "", "would be read as custom.width"},
		{"property chest.coins glow", "", "collision"},
		{"property chest.coins glow.radius", "", `"glow.radius" would be read as a part of "glow"`},
		{"property chest.coins lamp.glow.radius", "", `would be read as a part of "lamp"`},
		{"property chest.glow light", dotted, `"light.radius" would be read as a part of "light"`},
		{"property chest.coins gold", shared, "objects of class purse take"},
		{"class objectgroup things", "", "Tiled's own name"},
	} {
		t.Run(c.args, func(t *testing.T) {
			project(t, tiledGameWith("", ""))
			if c.extraMap != "" {
				writeFile(t, "maps/c.tmx", c.extraMap)
			}
			renameRefused(t, c.args+" .", c.why)
		})
	}
}
