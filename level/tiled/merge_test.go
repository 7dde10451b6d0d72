package tiled_test

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/propbag/propbag/internal/formattest"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/tiled/internal/celldata"
)

const (
	grass  = " <tileset firstgid=\"1\" source=\"grass.tsx\"/>\n"
	walls  = " <tileset firstgid=\"11\" source=\"walls.tsx\"/>\n"
	rows   = "1,2,3,\n4,0,11"
	door   = "  <object id=\"1\" name=\"door\" type=\"door\" x=\"16\" y=\"0\"/>\n"
	atEnd  = " </objectgroup>\n"
	meadow = `<?xml version="1.0" encoding="UTF-8"?>
<map version="1.8" tiledversion="1.8.2" orientation="orthogonal" width="3" height="2" tilewidth="16" tileheight="16" infinite="0" nextlayerid="3" nextobjectid="3">
` + grass + walls + ` <layer id="1" name="ground" width="3" height="2">
  <data encoding="csv">
` + rows + `
</data>
 </layer>
 <objectgroup id="2" name="things">
` + door + `  <object id="2" x="32" y="16">
   <properties>
    <property name="hp" type="int" value="3"/>
   </properties>
  </object>
` + atEnd + "</map>\n"

	meadowJSON = `{ "height":2, "width":3, "infinite":false, "orientation":"orthogonal",
 "layers":[
        { "data":[1, 2, 3,
            4, 0, 11], "height":2, "id":1, "name":"ground", "type":"tilelayer", "width":3 },
        { "id":2, "name":"things", "type":"objectgroup", "objects":[
                { "id":1, "name":"door", "properties":[{ "name":"hp", "type":"int", "value":3 }], "x":16, "y":0 }]
        }],
 "nextlayerid":3, "nextobjectid":2, "tiledversion":"1.8.2", "tileheight":16,
 "tilesets":[{ "firstgid":1, "source":"grass.tsx" }, { "firstgid":11, "source":"walls.tsx" }],
 "tilewidth":16, "type":"map"
}
`
)

// swaps is pairs of an old text, which must be there, and its replacement.
type swaps []string

func (s swaps) in(t testing.TB, text string) string {
	t.Helper()
	for i := 0; i < len(s); i += 2 {
		if !strings.Contains(text, s[i]) {
			t.Fatalf("%q is not in:\n%s", s[i], text)
		}
		text = strings.Replace(text, s[i], s[i+1], 1)
	}
	return text
}

// twoChanges is a merge. Its result is both, or else ours and then theirs. Said has its notes and
// conflicts, and under a conflict each side's choice must give that side's text.
type twoChanges struct {
	name               string
	ours, theirs, both swaps
	said               string
}

func mergeMaps(t *testing.T, file, base, ours, theirs string, choice level.Side) (text, said string, isClean bool) {
	t.Helper()
	m, err := level.Merge(file, []byte(base), []byte(ours), []byte(theirs), quiet())
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, note := range m.Notes {
		lines = append(lines, note.Message)
	}
	for i, c := range m.Conflicts {
		lines = append(lines, strings.TrimPrefix(c.String(), file+": "))
		m.Conflicts[i].Choice = choice
	}
	result, err := m.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return string(result), strings.Join(lines, "\n"), len(m.Conflicts) == 0
}

func (c twoChanges) run(t *testing.T, file, base string) {
	t.Run(c.name, func(t *testing.T) {
		ours, theirs := c.ours.in(t, base), c.theirs.in(t, base)
		got, said, isClean := mergeMaps(t, file, base, ours, theirs, level.Theirs)
		want := theirs
		switch {
		case c.both != nil:
			want = c.both.in(t, base)
		case isClean:
			want = c.theirs.in(t, ours)
		default:
			if kept, _, _ := mergeMaps(t, file, base, ours, theirs, level.Ours); kept != ours {
				t.Errorf("choosing ours has changed it:\n%s", changedLines(ours, kept))
			}
		}
		if got != want || said != c.said {
			t.Errorf("it says:\n%s\nwant:\n%s\nand differs by:\n%s", said, c.said, changedLines(want, got))
		}
	})
}

func adding(next int, lines string) swaps {
	return swaps{atEnd, lines + atEnd, `nextobjectid="3"`, fmt.Sprintf(`nextobjectid="%d"`, next)}
}

func TestMergeKeepsWhatBothHaveAddedUnderOneID(t *testing.T) {
	key := func(id int) string { return fmt.Sprintf("  <object id=\"%d\" name=\"key\" x=\"1\"/>\n", id) }
	coin := func(id int) string { return fmt.Sprintf("  <object id=\"%d\" name=\"coin\" x=\"2\"/>\n", id) }
	sign := func(id, target int) string {
		return fmt.Sprintf("  <object id=\"%d\"><properties><property name=\"at\" type=\"object\" value=\"%d\"/></properties></object>\n", id, target)
	}
	layer := func(id int, name, objects string) string {
		return fmt.Sprintf(" <objectgroup id=\"%d\" name=\"%s\">\n%s </objectgroup>\n", id, name, objects)
	}
	layers := func(nextLayer, nextObject int, text string) swaps {
		return swaps{"</map>", text + "</map>", `"3" nextobjectid="3"`, fmt.Sprintf(`"%d" nextobjectid="%d"`, nextLayer, nextObject)}
	}
	for _, c := range []twoChanges{
		{
			name: "objects, and a reference", ours: adding(4, key(3)), theirs: adding(5, coin(3)+sign(4, 3)), both: adding(6, key(3)+coin(5)+sign(4, 5)),
			said: `both sides have added id 3; their object "coin" is now 5`,
		},
		{name: "the same object", ours: adding(4, key(3)), theirs: adding(5, key(3)+coin(4)), both: adding(5, key(3)+coin(4))},
		{
			name: "equal objects that mean other targets", ours: adding(5, key(3)+sign(4, 3)), theirs: adding(5, coin(3)+sign(4, 3)),
			both: adding(7, key(3)+sign(4, 3)+coin(5)+sign(6, 5)),
			said: "both sides have added id 3; their object \"coin\" is now 5\nboth sides have added id 4; their object is now 6",
		},
		{
			name: "layers with equal objects", ours: layers(4, 4, layer(3, "a", key(3))), theirs: layers(4, 4, layer(3, "b", key(3))),
			both: layers(5, 5, layer(3, "a", key(3))+layer(4, "b", key(4))),
			said: "both sides have added id 3; their objectgroup \"b\" is now 4\nboth sides have added id 3; their object \"key\" is now 4",
		},
		{
			name: "a reference to what is deleted", ours: swaps{door, ""}, theirs: swaps{`type="int" value="3"`, `type="object" value="1"`},
			said: `object "door": deleted in ours and used in theirs by hp of object 2`,
		},
	} {
		c.run(t, "a.tmx", meadow)
	}
}

func TestMergeOfAMapsValues(t *testing.T) {
	for _, c := range []twoChanges{
		{name: "one object", ours: swaps{`x="16"`, `x="17"`}, theirs: swaps{`y="0"`, `y="1"`}},
		{name: "two cells of a row", ours: swaps{"1,2", "5,2"}, theirs: swaps{"3,\n", "6,\n"}},
		{name: "editor versions", ours: swaps{"1.8.2", "1.9.0"}, theirs: swaps{"1.8.2", "1.10.1", "4,0", "4,4"}, both: swaps{"1.8.2", "1.9.0", "4,0", "4,4"}},
		{name: "type spelled as class", ours: swaps{`type="door"`, `class="door"`}, theirs: swaps{`type="door"`, `type="gate"`}, both: swaps{`type="door"`, `class="gate"`}},
		{name: "a default written out", ours: swaps{`y="0"`, `y="0" visible="1"`}, theirs: swaps{`y="0"`, `y="0" visible="0"`}, both: swaps{`y="0"`, `y="0" visible="0"`}},
		{
			name: "the last property removed, and one added", ours: swaps{">\n   <properties>\n    <property name=\"hp\" type=\"int\" value=\"3\"/>\n   </properties>\n  </object>", "/>"},
			theirs: swaps{"   </properties>", "    <property name=\"n\" value=\"x\"/>\n   </properties>"}, both: swaps{`"hp" type="int" value="3"`, `"n" value="x"`},
		},
		{
			name: "one cell", ours: swaps{"0,11", "0,12"}, theirs: swaps{"0,11", "0,2147483650"},
			said: `layer "ground": col 2, row 1: changed in two ways (base "tile 0 of walls", ours "tile 1 of walls", theirs "tile 1 of grass, flipx")`,
		},
		{
			name: "a property's type and value", ours: swaps{`type="int"`, `type="float"`}, theirs: swaps{`value="3"`, `value="4"`},
			said: `object 2: hp: changed in two ways (base "3 (int)", ours "3 (float)", theirs "4 (int)")`,
		},
	} {
		c.run(t, "a.tmx", meadow)
	}
}

func TestMergedTilesFollowTheirTileset(t *testing.T) {
	set := func(first int, name string) string {
		return fmt.Sprintf(" <tileset firstgid=\"%d\" source=\"%s.tsx\"/>\n", first, name)
	}
	for _, c := range []twoChanges{
		{
			name: "ours has grown one", ours: swaps{walls, set(21, "walls"), "0,11", "0,21"}, theirs: swaps{"4,0", "4,2147483660", `name="door"`, `name="door" gid="13"`},
			both: swaps{walls, set(21, "walls"), "0,11", "2147483670,21", `name="door"`, `name="door" gid="23"`},
		},
		{
			name: "theirs has put one first", ours: swaps{"4,0", "4,12"}, theirs: swaps{grass + walls, set(1, "sky") + set(101, "grass") + set(111, "walls"), rows, "101,102,1,\n104,0,111"},
			both: swaps{grass + walls, set(1, "sky") + set(101, "grass") + set(111, "walls"), rows, "101,102,1,\n104,112,111"},
		},
		{
			name: "both have appended one", ours: swaps{walls, walls + set(31, "sky"), "1,2", "35,2"}, theirs: swaps{walls, walls + set(31, "sea"), "4,0", "4,32"},
			both: swaps{walls, walls + set(31, "sky") + set(10031, "sea"), rows, "35,2,3,\n4,10032,11"},
		},
		{
			name: "both have appended the same", ours: swaps{walls, walls + set(31, "sky"), "1,2", "35,2"}, theirs: swaps{walls, walls + set(31, "sky"), "4,0", "4,32"},
			both: swaps{walls, walls + set(31, "sky"), rows, "35,2,3,\n4,32,11"},
		},
		{
			name: "both have appended namesakes", ours: swaps{walls, walls + set(31, "a/sky")}, theirs: swaps{walls, walls + set(31, "b/sky"), "4,0", "4,32"},
			both: swaps{walls, walls + set(31, "a/sky") + set(10031, "b/sky"), "4,0", "4,10032"},
		},
		{name: "a file is renamed", ours: swaps{"walls.tsx", "art/stone.tsx"}, theirs: swaps{"4,0", "4,12"}},
		{
			name: "one is deleted and used", ours: swaps{walls, "", "0,11", "0,0"}, theirs: swaps{"4,0", "4,12"}, both: swaps{"0,11", "12,0"},
			said: `tileset "walls.tsx": deleted in ours and used in theirs by (cells) of layer "ground"`,
		},
	} {
		c.run(t, "a.tmx", meadow)
	}
}

func TestChoosingToDeleteATilesetTakesItsNewTilesToo(t *testing.T) {
	ours := swaps{walls, "", "0,11", "0,0"}.in(t, meadow)
	got, _, _ := mergeMaps(t, "a.tmx", meadow, ours, swaps{"4,0", "5,12"}.in(t, meadow), level.Ours)
	wantLines(t, swaps{"4,0", "5,0"}.in(t, ours), got, "")
}

func TestRenumberingBackKeepsTiledsCompressedBytes(t *testing.T) {
	stored := func(cells ...uint32) swaps {
		var packed bytes.Buffer
		w, _ := zlib.NewWriterLevel(&packed, zlib.NoCompression) // which our own writer doesn't choose
		if err := errors.Join(binary.Write(w, binary.LittleEndian, cells), w.Close()); err != nil {
			t.Fatal(err)
		}
		return swaps{`"csv"`, `"base64" compression="zlib"`, rows, base64.StdEncoding.EncodeToString(packed.Bytes())}
	}
	const sky = " <tileset firstgid=\"31\" source=\"sky.tsx\"/>\n"
	base := stored(1, 2, 3, 4, 0, 11).in(t, meadow)
	theirs := append(stored(1, 2, 3, 4, 0, 16), `firstgid="11"`, `firstgid="16"`).in(t, meadow)
	got, _, _ := mergeMaps(t, "a.tmx", base, swaps{walls, walls + sky}.in(t, base), theirs, level.Unsettled)
	wantLines(t, theirs, got, "+"+` <tileset firstgid="36" source="sky.tsx"/>`)
}

func TestMergeRepeatsAResizeInTheOtherSide(t *testing.T) {
	const size = `width="3" height="2"`
	grown := swaps{size, `width="4" height="3"`, size, `width="4" height="3"`, rows, "0,0,0,0,\n0,1,2,3,\n0,4,0,11", `x="16" y="0"`, `x="32" y="16"`, `"2" x="32" y="16"`, `"2" x="48" y="32"`}
	twoChanges{
		name: "grown to the left and up", ours: grown, theirs: slices.Concat(swaps{"4,0", "4,7"}, adding(4, "  <object id=\"3\" x=\"0.5\" y=\"1\"/>\n")),
		both: slices.Concat(grown, swaps{"4,0", "4,7"}, adding(4, "  <object id=\"3\" x=\"16.5\" y=\"17\"/>\n")),
	}.run(t, "a.tmx", meadow)

	cut := swaps{size, `width="2" height="2"`, size, `width="2" height="2"`, rows, "1,2,\n4,0"}.in(t, meadow)
	_, said, isClean := mergeMaps(t, "a.tmx", meadow, cut, swaps{"0,11", "0,12"}.in(t, meadow), level.Unsettled)
	if isClean || !strings.HasPrefix(said, "merged by lines, since theirs has changed cells that ours has cut off") {
		t.Errorf("a change that is cut off: %s", said)
	}
}

func TestMergeOfCellsInEachEncoding(t *testing.T) {
	data := func(encoding string, cells ...uint32) string {
		element := `<data encoding="base64" compression="` + encoding + `">` + celldata.Base64(cells, encoding) + "</data>"
		if encoding == "tags" {
			element = "<data>"
			for _, gid := range cells {
				element += strings.Replace(fmt.Sprintf("\n   <tile gid=\"%d\"/>", gid), ` gid="0"`, "", 1)
			}
			element += "\n  </data>"
		}
		return regexp.MustCompile(`(?s)<data.*</data>`).ReplaceAllLiteralString(meadow, element)
	}
	for _, encoding := range []string{"", "zlib", "gzip", "zstd", "tags"} {
		want := data(encoding, 9, 2, 3, 0, 8, 11)
		got, said, _ := mergeMaps(t, "a.tmx", data(encoding, 1, 2, 3, 4, 0, 11), data(encoding, 9, 2, 3, 4, 0, 11), data(encoding, 1, 2, 3, 0, 8, 11), level.Unsettled)
		if got != want || said != "" {
			t.Errorf("%q: %s\n%s", encoding, said, changedLines(want, got))
		}
		got, said, _ = mergeMaps(t, "a.tmx", meadow, swaps{"1,2", "9,2"}.in(t, meadow), data(encoding, 1, 2, 3, 0, 8, 11), level.Unsettled)
		if got != want || said != "" {
			t.Errorf("theirs has turned to %q: %s\n%s", encoding, said, changedLines(want, got))
		}
	}
}

func TestMergeOfAnInfiniteMap(t *testing.T) {
	chunk := func(x int, cells string) string {
		return fmt.Sprintf("   <chunk x=\"%d\" y=\"0\" width=\"2\" height=\"1\">%s</chunk>\n", x, cells)
	}
	base := swaps{`infinite="0"`, `infinite="1"`, rows + "\n", chunk(0, "1,2")}.in(t, meadow)
	for _, c := range []twoChanges{
		{name: "one chunk", ours: swaps{">1,", ">5,"}, theirs: swaps{",2<", ",6<"}},
		{name: "one new chunk", ours: swaps{"</data>", chunk(-2, "7,0") + "</data>"}, theirs: swaps{"</data>", chunk(-2, "0,8") + "</data>"}, both: swaps{"</data>", chunk(-2, "7,8") + "</data>"}},
	} {
		c.run(t, "a.tmx", base)
	}
	chunkJSON := func(x int) string { return fmt.Sprintf(`{ "data":[1, 2], "height":1, "width":2, "x":%d, "y":0 }`, x) }
	layer := func(start, width int, chunks ...string) swaps {
		return swaps{"\"data\":[1, 2, 3,\n            4, 0, 11], \"height\":2", fmt.Sprintf(`"chunks":[%s], "startx":%d, "starty":0, "height":1`, strings.Join(chunks, ", "), start),
			`"tilelayer", "width":3`, fmt.Sprintf(`"tilelayer", "width":%d`, width), `"infinite":false`, `"infinite":true`}
	}
	got, said, _ := mergeMaps(t, "a.tmj", layer(0, 2, chunkJSON(0)).in(t, meadowJSON), layer(-2, 4, chunkJSON(-2), chunkJSON(0)).in(t, meadowJSON),
		layer(0, 4, chunkJSON(0), chunkJSON(2)).in(t, meadowJSON), level.Unsettled)
	if want := layer(-2, 6, chunkJSON(-2), chunkJSON(0), chunkJSON(2)).in(t, meadowJSON); got != want || said != "" {
		t.Errorf("%s\n%s", said, changedLines(want, got))
	}
}

func TestMergeOfTiledsJSON(t *testing.T) {
	const end = `"y":0 }]`
	objects := func(next int, list ...string) swaps {
		const gap = ",\n                "
		return swaps{end, `"y":0 }` + gap + strings.Join(list, gap) + "]", `"nextobjectid":2`, fmt.Sprint(`"nextobjectid":`, next)}
	}
	self := func(id int) string {
		return fmt.Sprintf(`{ "id":%d, "properties":[{ "name":"at", "type":"object", "value":%[1]d }] }`, id)
	}
	for _, c := range []twoChanges{
		{name: "cells", ours: swaps{"[1,", "[5,"}, theirs: swaps{"2, 3", "2, 6"}},
		{name: "a property and an attribute", ours: swaps{`"value":3`, `"value":4`}, theirs: swaps{`"x":16`, `"x":16.5`}},
		{
			name: "ids", ours: objects(3, `{ "id":2, "x":1 }`), theirs: objects(3, self(2)), both: objects(4, `{ "id":2, "x":1 }`, self(3)),
			said: "both sides have added id 2; their object is now 3",
		},
		{
			name: "a tileset has grown", ours: swaps{`"firstgid":11`, `"firstgid":21`, "11]", "21]"}, theirs: swaps{"4, 0", "4, 12"},
			both: swaps{`"firstgid":11`, `"firstgid":21`, "0, 11]", "22, 21]"},
		},
		{
			name: "one property", ours: swaps{`"value":3`, `"value":4`}, theirs: swaps{`"value":3`, `"value":5`},
			said: `object "door": hp: changed in two ways (base "3 (int)", ours "4 (int)", theirs "5 (int)")`,
		},
	} {
		c.run(t, "a.tmj", meadowJSON)
	}
}

func TestMergeOfTilesetsTemplatesAndWorlds(t *testing.T) {
	tile := func(properties string) swaps {
		return swaps{"</tileset>", `<tile id="4"><properties>` + properties + "</properties></tile></tileset>"}
	}
	const solid, wet = `<property name="solid" value="1"/>`, `<property name="wet" value="1"/>`
	twoChanges{name: "one tile", ours: tile(solid), theirs: tile(wet), both: tile(solid + wet)}.
		run(t, "a.tsx", `<tileset name="a" tilewidth="8" tileheight="8"><image source="a.png"/></tileset>`)
	twoChanges{name: "a template", ours: swaps{`width="1"`, `width="5"`}, theirs: swaps{`"bat"`, `"rat"`}}.
		run(t, "a.tx", `<template><object name="bat" width="1"/></template>`)
	twoChanges{name: "a world", ours: swaps{`"x": 0`, `"x": 5`}, theirs: swaps{`"y": 0`, `"y": 6`}}.
		run(t, "a.world", `{"maps": [{"fileName": "a.tmx", "x": 0, "y": 0}], "type": "world"}`)
}

func FuzzMerge(f *testing.F) {
	f.Add(false, meadow, swaps{walls, "", "0,11", "0,0", door, ""}.in(f, meadow), adding(4, `<object id="3" gid="12"/>`).in(f, meadow))
	f.Add(false, meadow, swaps{`width="3"`, `width="6"`, `height="2"`, `height="1"`}.in(f, meadow), swaps{"4,0", "4,4"}.in(f, meadow))
	f.Add(true, meadowJSON, swaps{`"firstgid":11`, `"firstgid":21`}.in(f, meadowJSON), swaps{"4, 0", "4, 12"}.in(f, meadowJSON))
	f.Fuzz(func(t *testing.T, isJSON bool, base, ours, theirs string) {
		options := quiet()
		options.Limits.Bytes = 1 << 20
		m, err := level.Merge(map[bool]string{false: "a.tmx", true: "a.tmj"}[isJSON], []byte(base), []byte(ours), []byte(theirs), options)
		if err != nil {
			return
		}
		if text, err := m.Bytes(); err == nil && theirs == base && len(m.Conflicts) == 0 && string(text) != ours {
			t.Errorf("an unchanged side has changed ours to %q", text)
		}
	})
}

func FuzzMergeOfMisshapenTMX(f *testing.F) {
	base := samples(f, nil)["maps/cave.tmx"]
	formattest.FuzzMisshapenMerge(f, "a.tmx", base, swaps{`firstgid="1"`, `firstgid="2"`, ` x="`, ` x="1`}.in(f, base))
}

func FuzzMergeOfMisshapenTMJ(f *testing.F) {
	base := samples(f, nil)["maps/cave.tmj"]
	formattest.FuzzMisshapenMerge(f, "a.tmj", base, swaps{`"firstgid": 1`, `"firstgid": 2`, `"x": `, `"x": 1`}.in(f, base))
}
