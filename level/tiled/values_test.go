package tiled_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/level"
)

const unnamed = "/level/group[1]/objectgroup[1]/chest[3]"

func eachTwin(t *testing.T, test func(*testing.T, *level.Level)) {
	for _, name := range twins {
		t.Run(name, func(t *testing.T) { test(t, samples(t, nil).clean(t, name)) })
	}
}

func TestValuesResolveAsInTiled(t *testing.T) {
	eachTwin(t, func(t *testing.T, lvl *level.Level) {
		wantValues(t, lvl, map[string]string{
			"hoard.coins": "500", "loot.coins": "50", unnamed + ".coins": "5",
			"hoard.lock": "brass key", unnamed + ".lock": "none", "hoard.weight": "12.5",
			"hoard.facing": "east", "loot.facing": "south",
			"hoard.script": "../templates/open.lua", "hoard.sound": "../sounds/creak.ogg",
			"hoard.template": "", "hoard.id": "1", "hoard.x": "16", "hoard.width": "32", "hoard.rotation": "0",
			"lever.x": "4.5", "lever.custom.x": "marks the spot", "lever.point": "true", "lever.target": "3",
			"pool.ellipse": "true", "pool.visible": "false", "pool.rotation": "45",
			"sign.text.wrap": "true", "sign.text.color": "#11223340", "sign.text.pixelsize": "16", "sign.custom.text": "a note",
			"/level.backgroundcolor": "#10203080", "/level.tilesets.0.transparentcolor": "#ff00ff", "/level.tilesets.1.firstgid": "5",
			"/level.tilesets.1.image": "../tilesets/things.png", "/level.tilesets.length": "2",
			"mist.image": "mist.png", "mist.repeatx": "true", "mist.visible": "false", "inside.opacity": "0.5", "ground.encoding": "csv",
		})
		if got := lvl.Text(find(t, lvl, "ground")); got != "1,2,0,\n3,2147483652,1" {
			t.Errorf("the cells are %q", got)
		}
	})
}

func TestExplainShowsEachLayer(t *testing.T) {
	origins, err := bag.Explain(find(t, samples(t, nil).load(t, twins[0]), "hoard"), "coins")
	var got []string
	for _, o := range origins {
		got = append(got, fmt.Sprintf("%s %s %s:%d %v", o.Source, o.Text, o.Pos.File, o.Pos.Line, o.Wins))
	}
	want := []string{
		"chest 1 cave.tiled-project:11 false",
		"tile 2 of ../tilesets/things.tsx 5 tilesets/things.tsx:6 false",
		"../templates/rich.tx 50 templates/rich.tx:6 false",
		" 500 maps/cave.tmx:20 true",
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestANestedClassIsReplacedAsAWhole(t *testing.T) {
	eachTwin(t, func(t *testing.T, lvl *level.Level) {
		wantValues(t, lvl, map[string]string{
			unnamed + ".glow.radius": "3", "loot.glow.radius": "9", "hoard.glow.radius": "2", "loot.glow.tint": "#ffffffff",
		})
		if got := find(t, lvl, "hoard").Properties().Color("glow.tint"); got != (classdef.RGBA{1, 0, 0, 128.0 / 255}) {
			t.Errorf("the tint is %v", got)
		}
	})
	game := samples(t, nil)
	delete(game, "cave.tiled-project")
	wantValues(t, game.clean(t, twins[0]), map[string]string{"hoard.glow.radius": absent, "loot.glow.radius": "9", "hoard.facing": "1"})
	wantDiagnostics(t, game.load(t, twins[1]).Check(), `cave.tmj:19:*glow.tint: "#80ff0000" is kept as it is*.tiled-project`)
}

func TestTileObjectsKnowTheirTileAndFlips(t *testing.T) {
	eachTwin(t, func(t *testing.T, lvl *level.Level) {
		wantValues(t, lvl, map[string]string{
			"loot.gid": "7", "loot.gid.flipx": "false", unnamed + ".gid": "2147483655", unnamed + ".gid.flipx": "true",
			unnamed + ".gid.tile": "2", unnamed + ".gid.tileset": "things", unnamed + ".gid.image": "../tilesets/things.png",
			unnamed + ".width": "16", unnamed + ".height": "24",
		})
	})
	flips := []string{"flipx", "flipy", "flipdiagonal", "rotate120"}
	for bit, set := range flips {
		lvl := samples(t, files{"m.tmx": mapOf(fmt.Sprintf(`<tileset firstgid="1" source="tilesets/things.tsj"/>
			<objectgroup><object name="o" gid="%d"/></objectgroup>`, uint32(1)<<(31-bit)|3))}).clean(t, "m.tmx")
		for _, flip := range flips {
			wantValues(t, lvl, map[string]string{"o.gid." + flip: fmt.Sprint(flip == set), "o.coins": "5"})
		}
	}
}

func TestATemplatesTilesetIsAddedToTheMap(t *testing.T) {
	lvl := samples(t, files{"m.tmx": mapOf(`<tileset firstgid="1" name="a" tilecount="10"/>
		<objectgroup><object template="templates/rich.tx"/></objectgroup>`)}).clean(t, "m.tmx")
	wantValues(t, lvl, map[string]string{"loot.gid": "13", "/level.tilesets.1.firstgid": "11", "/level.tilesets.1.source": "tilesets/things.tsx"})
}

func TestAnObjectOverridesItsTemplatesAttributes(t *testing.T) {
	lvl := files{
		"t.tx": `<template><object id="8" x="9" type="a" width="10" height="20" rotation="5" visible="0"><polygon points="1,2"/></object></template>`,
		"m.tmx": objects(`<object name="a" template="t.tx" width="3"/>
			<object name="b" template="t.tx" type="b" width="3" height="4" rotation="0" visible="1"><capsule/></object>`),
	}.clean(t, "m.tmx")
	wantValues(t, lvl, map[string]string{
		"/level/objectgroup/a.width": "10", "a.visible": "false", "a.x": "0", "a.id": absent,
		"/level/objectgroup/b.width": "3", "b.visible": "true", "b.rotation": "0", "b.polygon": absent, "b.capsule": "true",
	})
	if got := bag.Get[[][2]float64](find(t, lvl, "a"), "polygon"); !slices.Equal(got, [][2]float64{{1, 2}}) {
		t.Errorf("a polygon of one point is %v", got)
	}
}

func TestListsAndPolygonsReadAsSlices(t *testing.T) {
	eachTwin(t, func(t *testing.T, lvl *level.Level) {
		pit := find(t, lvl, "pit")
		if got := bag.Get[[]string](pit, "tags"); !slices.Equal(got, []string{"deep", "wet, cold", "3"}) {
			t.Errorf("the tags are %q", got)
		}
		if got := bag.Get[[][2]float64](pit, "polygon"); !slices.Equal(got, [][2]float64{{0, 0}, {8.5, -4}, {3, 6}}) {
			t.Errorf("the polygon is %v", got)
		}
		wantValues(t, lvl, map[string]string{"pit.drops.length": "1", "pit.drops.0.radius": "7", "pit.drops.0.tint": "#ffffffff"})
	})
}

func TestMultiLineTextSurvives(t *testing.T) {
	want := map[string]string{"pit.verse": "Down & down,\n  past the café\n\nto the end.", "sign.text": "Keep\nout"}
	eachTwin(t, func(t *testing.T, lvl *level.Level) {
		wantValues(t, lvl, want)
		wantValues(t, files{"m.xml": toXML(t, lvl)}.clean(t, "m.xml"), want)
	})
}

func TestFilesThatReferToEachOtherLoadFromAnEmbedFS(t *testing.T) {
	for _, name := range twins {
		lvl, err := level.Load(embedded, "testdata/"+name, quiet())
		if err != nil {
			t.Fatal(err)
		}
		wantDiagnostics(t, lvl.Check())
		wantValues(t, lvl, map[string]string{"loot.coins": "50", "loot.weight": "12.5", "loot.sound": "../sounds/creak.ogg"})
	}
}

func TestTwinsAgree(t *testing.T) {
	game := samples(t, nil)
	for _, name := range []string{"maps/cave.tm", "tilesets/things.ts", "templates/rich.t"} {
		wantSame(t, game.clean(t, name+"x"), game.clean(t, name+"j"))
	}
}

func TestATilesetLoadsByItself(t *testing.T) {
	wantValues(t, samples(t, nil).clean(t, "tilesets/things.tsx"), map[string]string{
		"/tileset.image": "things.png", "/tileset/chest.id": "2", "/tileset/chest.coins": "5", "/tileset/chest.lock": "none",
		"/tileset/chest/frame[2].duration": "100", "/tileset/chest/objectgroup/object.width": "14",
	})
}

func TestAConvertedMapHasTheSameValues(t *testing.T) {
	eachTwin(t, func(t *testing.T, lvl *level.Level) {
		wantSame(t, lvl, files{"m.xml": toXML(t, lvl)}.clean(t, "m.xml"))
	})
	lvl := files{"m.tmx": `<map class="map" orientation="orthogonal" tilewidth="8"><objectgroup><object id="1"/></objectgroup></map>`}.clean(t, "m.tmx")
	converted := files{"m.xml": toXML(t, lvl)}.clean(t, "m.xml")
	if wantSame(t, lvl, converted); converted.Format() != level.XML() {
		t.Errorf("it is read as %s", converted.Format().Name())
	}
}

func TestCommentsSurviveAConversion(t *testing.T) {
	game := files{
		"m.tmx": "<!--c1-->" + mapOf(`<tileset firstgid="1"><!--c2--></tileset><objectgroup><!--c3-->`+
			with("", `<!--c4--><property name="a" value=""><!--c5--></property><!--c6-->`)+`<!--c7--></objectgroup>`),
		"m.tmj": "//c1\n" + `{"type": /*c2*/ "map"}`,
	}
	for name, count := range map[string]int{"m.tmx": 7, "m.tmj": 2} {
		text := toXML(t, game.clean(t, name))
		for i := range count {
			if strings.Count(text, fmt.Sprintf("<!--c%d-->", i+1)) != 1 {
				t.Errorf("comment %d is not there once: %s", i+1, text)
			}
		}
	}
}

func TestOnlyRealCollisionsArePrefixed(t *testing.T) {
	var properties string
	for _, name := range []string{"Name", "template", "gid.tile", "layertype", "text", "type", "opacity", "image", "ID"} {
		properties += `<property name="` + name + `" value="v"/>`
	}
	lvl := files{"m.tmx": mapOf(`<objectgroup name="l"><properties><property name="opacity" value="v"/></properties>` +
		with("", properties) + `</objectgroup>`)}.clean(t, "m.tmx")
	for _, at := range []string{"o.custom.Name", "o.custom.template", "o.custom.gid.tile", "o.custom.layertype", "o.text", "o.type", "o.opacity", "o.image", "o.ID", "l.custom.opacity"} {
		wantValues(t, lvl, map[string]string{at: "v"})
	}
}

func TestEveryFormOfTileDataIsText(t *testing.T) {
	game := files{
		"m.tmx": mapOf(`<layer name="old" width="2"><data><tile gid="1"/><tile/><tile gid="3"/><tile gid="4"/></data></layer>
			<layer name="packed"><data encoding="base64" compression="zstd">
				KLUv/Q==
			</data></layer>
			<layer name="endless"><data encoding="csv"><chunk x="-16" y="0" width="1" height="2">
				5,
				6
			</chunk></data></layer>`),
		"m.json": `{"orientation": "orthogonal", "tilewidth": 16, "tileheight": 16, "layers": [
			{"type": "tilelayer", "name": "old", "width": 2, "data": [1, 0, 3, 4]},
			{"type": "tilelayer", "name": "packed", "encoding": "base64", "compression": "zstd", "data": "KLUv\/Q=="},
			{"type": "tilelayer", "name": "endless", "chunks": [{"x": -16, "y": 0, "width": 1, "height": 2, "data": [5, 6]}]}]}`,
	}
	lvl := game.clean(t, "m.tmx")
	wantSame(t, lvl, game.clean(t, "m.json"))
	for at, want := range map[string]string{"old": "1,0,\n3,4", "packed": "KLUv/Q==", "endless/chunk[1]": "5,\n6"} {
		if got := lvl.Text(find(t, lvl, at)); got != want {
			t.Errorf("%s is %q", at, got)
		}
	}
	wantValues(t, lvl, map[string]string{"packed.compression": "zstd", "endless/chunk[1].x": "-16"})
}

func TestJSONOfOldVersions(t *testing.T) {
	wantValues(t, files{"m.json": `{"orientation": "orthogonal", "properties": {"sky": "#80000000"}, "propertytypes": {"sky": "color"},
		"tilesets": [{"firstgid": 1, "tiles": {"0": {"type": "bat"}}, "tileproperties": {"0": {"Speed": 4}}}],
		"layers": [{"type": "objectgroup", "objects": [{"gid": 1}]}]}`}.clean(t, "m.json"),
		map[string]string{"/level.sky": "#00000080", "/level/objectgroup/bat.Speed": "4"})
}

func TestAnInstanceBringsInAPrefab(t *testing.T) {
	wantValues(t, files{
		"p/tower.xml": `<level><lamp name="lamp" glare="2"/></level>`,
		"p/t.tx":      `<template><object type="instance"><properties><property name="file" type="file" value="tower.xml"/></properties></object></template>`,
		"m.tmx":       objects(with("instance", `<property name="file" type="file" value="p/tower.xml"/>`) + `<object name="b" template="p/t.tx"/>`),
	}.clean(t, "m.tmx"), map[string]string{"o/lamp.glare": "2", "b/lamp.glare": "2"})
}

func TestAReloadNoticesATemplate(t *testing.T) {
	fsys := samples(t, nil).fs()
	lvl, err := level.Load(fsys, twins[0], quiet())
	if err != nil {
		t.Fatal(err)
	}
	for name, change := range map[string][2]string{"templates/rich.tx": {`"50"`, `"60"`}, "cave.tiled-project": {"creak", "slam"}} {
		fsys[name].Data = []byte(strings.Replace(string(fsys[name].Data), change[0], change[1], 1))
	}
	if changed, err := lvl.Reload(); !changed || err != nil {
		t.Fatal(changed, err)
	}
	wantValues(t, lvl, map[string]string{"loot.coins": "60", "loot.sound": "../sounds/slam.ogg"})
}

func TestObjectsShareWhatTheyInherit(t *testing.T) {
	doc, err := level.FormatFor("tmx").Decode(&level.Source{Name: "m.tmx", Text: mapOf(
		`<tileset firstgid="1"><tile id="0"><properties><property name="a" value="1"/></properties></tile></tileset>
		<objectgroup><object gid="1"/><object gid="1" name="b" x="3"/></objectgroup>`)})
	if err != nil {
		t.Fatal(err)
	}
	pair := doc.Root.Children[0].Children
	for i, layer := range pair[0].Inherited {
		if &layer.Properties[0] != &pair[1].Inherited[i].Properties[0] {
			t.Errorf("%s is copied", layer.Source)
		}
	}
	if len(pair[0].Inherited) != 2 {
		t.Errorf("got %v", pair[0].Inherited)
	}
}
