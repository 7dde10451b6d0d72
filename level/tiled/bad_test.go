package tiled_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/level"
)

func TestMistakesAreWarnedOfWithTheirPlace(t *testing.T) {
	for content, want := range map[string]string{
		`<object template="gone.tx"/><object template="gone.tx"/>`:              `m.tmx:2:22: warning: template "gone.tx" is missing`,
		`<object template="../../out.tx"/>`:                                     `m.tmx:2:22: *is not read: *leads out`,
		`<object gid="9"/>`:                                                     `m.tmx:2:22: *gid "9" is a tile of no tileset`,
		`<object x="1,5,"/>`:                                                    `m.tmx:2:22: *x: "1,5," doesn't fit its type, float`,
		`<object id="1"/><object id="1"/>`:                                      `m.tmx:2:38: *id 1 is repeated`,
		`<objcet/>`:                                                             `m.tmx:2:14: *left out; did you mean "object"?`,
		`<object><poligon/></object>`:                                           `did you mean "polygon"?`,
		`<object><polygon points="1,2,3"/></object>`:                            `the point "1,2,3" is not two numbers`,
		with("", `<property name="a" vlaue="1"/>`):                              `no attribute "vlaue"; did you mean "value"?`,
		with("", `<property name="a" type="flaot"/>`):                           `unknown type "flaot"; did you mean "float"?`,
		with("", `<property name="a" type="color" value="#12"/>`):               `a: "#12" doesn't fit its type, color`,
		with("", `<property name="a" type="object" value="8"/>`):                `a refers to the object id "8", which the map doesn't have`,
		with("", `<property name="a" propertytype="Lock" value="iron kye"/>`):   `did you mean "iron key"?`,
		with("", `<property name="a" type="class" propertytype="Gone"/>`):       `the Tiled project has no type "Gone"`,
		with("", `<property name="a" value="1"/><property name="a" value=""/>`): `"a" is repeated`,
	} {
		wantDiagnostics(t, samples(t, files{"m.tmx": objects(content)}).load(t, "m.tmx").Check(), want)
	}
}

func TestAMissingFileLosesNothingOfTheMaps(t *testing.T) {
	lvl := files{"m.tmx": mapOf(`<tileset firstgid="3" source="gone.tsx"/>
		<objectgroup><object name="o" template="gone.tx" gid="5" width="2"/></objectgroup>`)}.load(t, "m.tmx")
	wantDiagnostics(t, lvl.Check(), `tileset "gone.tsx" is missing`, `template "gone.tx" is missing`)
	wantValues(t, lvl, map[string]string{"o.templatefile": "gone.tx", "o.width": "2", "o.gid.tile": "2", "/level.tilesets.0.source": "gone.tsx"})
}

func TestMalformedFilesAreRefusedWithTheirPlace(t *testing.T) {
	user := objects(`<object template="t.tx"/>`)
	for want, game := range map[string]files{
		`t.tx:2:`:                               {"m.tmx": user, "t.tx": "<template>\n<object></template>"},
		`t.tx:1:1: *has no object`:              {"m.tmx": user, "t.tx": "<template/>"},
		`t.tx:1:1: *but holds a "tileset"`:      {"m.tmx": user, "t.tx": `{"type": "tileset"}`},
		`g.tiled-project:2:6: error`:            {"m.tmx": objects(""), "g.tiled-project": "{\n \"é\" 1}"},
		`m.tmx:2:1: *firstgid`:                  {"m.tmx": mapOf(`<tileset source="t.tsx"/>`)},
		`m.tmx:1:28: *has a list here, not "5"`: {"m.tmx": `{"tilewidth": 1, "layers": 5}`},
	} {
		wantDiagnostics(t, game.refusal(t, "m.tmx"), want)
	}
}

func holding(name, inner string, members int) string {
	list := make([]string, members)
	for i := range list {
		list[i] = fmt.Sprintf(`{"name": "m%d", "type": "class", "propertyType": %q, "value": {}}`, i, inner)
	}
	return fmt.Sprintf(`{"name": %q, "type": "class", "useAs": ["property", "object"], "members": [%s]}`, name, strings.Join(list, ","))
}

func TestACycleIsAnErrorThatPrintsTheChain(t *testing.T) {
	for want, game := range map[string]files{
		`g.tiled-project:2:1: *"b" -> "c" -> "b"`: {"g.tiled-project": project(holding("a", "b", 1), holding("b", "c", 1), holding("c", "b", 1))},
		`"a" -> "a"`: {"g.tiled-project": project(
			`{"name": "a", "members": [{"name": "l", "type": "list", "value": [{"type": "class", "propertytype": "a", "value": {}}]}]}`)},
		`d/u.tx:1:19: *"t.tx" -> "d/u.tx" -> "t.tx"`: {
			"t.tx": `<template><object template="d/u.tx"/></template>`, "d/u.tx": `<template><object template="../t.tx"/></template>`,
		},
	} {
		if game["m.tmx"] = objects(""); game["t.tx"] != "" {
			game["m.tmx"] = objects(`<object template="t.tx"/>`)
		}
		list := game.refusal(t, "m.tmx")
		if wantDiagnostics(t, list, want); list[0].Code != diag.Cycle {
			t.Errorf("the code is %s", list[0].Code)
		}
	}
}

func TestBombsAreRefused(t *testing.T) {
	var wide, deep []string
	for i := range 2000 {
		deep = append(deep, holding(fmt.Sprint("c", i), fmt.Sprint("c", i+1), 1))
	}
	for i := range 30 {
		wide = append(wide, holding(fmt.Sprint("c", i), fmt.Sprint("c", i+1), 10))
	}
	long := project(`{"name": "c0", "members": [{"name": "a", "value": "` + strings.Repeat("x", 1<<20) + `"}]}`)
	for name, game := range map[string]files{
		"wide classes": {"m.tmx": objects(with("c0", "")), "g.tiled-project": project(append(wide, `{"name": "c30"}`)...)},
		"deep classes": {"m.tmx": objects(with("c0", "")), "g.tiled-project": project(deep...)},
		"long default": {"m.tmx": objects(strings.Repeat(`<object><properties><property name="p" type="class" propertytype="c0"/></properties></object>`, 1000)), "g.tiled-project": long},
		"deep XML":     {"m.tmx": mapOf(strings.Repeat("<group>", 1e6))},
		"deep JSON":    {"m.tmx": `{"tilewidth": 1, "layers": ` + strings.Repeat("[", 1e6)},
	} {
		t.Run(name, func(t *testing.T) {
			if list := game.refusal(t, "m.tmx"); len(list) != 1 || list[0].Code != diag.Limit || list[0].Pos.Line == 0 {
				t.Error(list)
			}
		})
	}
}

func TestAMapsOwnValuesAreNoBomb(t *testing.T) {
	text := objects(strings.Repeat(`<object id="0" x="1" y="2" width="3" height="4" rotation="5"/>`, 50_000))
	options := quiet()
	options.Limits.Bytes = 2 * int64(len(text))
	if _, err := level.Load(files{"m.tmx": text}.fs(), "m.tmx", options); err != nil {
		t.Error(err)
	}
}

func TestEveryFileCutAtEveryByteIsRefusedWithAPlace(t *testing.T) {
	game := samples(t, nil)
	for name, whole := range samples(t, nil) {
		main := twins[0]
		if strings.HasSuffix(name, "j") {
			main = twins[1]
		}
		for size := range len(strings.TrimSpace(whole)) {
			game[name] = whole[:size]
			_, err := game.try(main)
			list, _ := errors.AsType[diag.List](err)
			if len(list) == 0 || list[len(list)-1].Pos.File != name || list[len(list)-1].Pos.Line == 0 {
				t.Fatalf("%s cut at %d: %v", name, size, err)
			}
		}
		game[name] = whole
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	replace := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	for form, resave := range map[string]func(string) string{
		"BOM":           func(s string) string { return "\ufeff" + s },
		"blank lines":   func(s string) string { return "\n\n" + s },
		"CRLF":          replace("\n", "\r\n"),
		"CR":            replace("\n", "\r"),
		"Latin-1":       replace("é", "\xe9", "UTF-8", "ISO-8859-1"),
		"single quotes": replace(`"`, "'"),
		"DOCTYPE":       replace("?>\n", "?>\n<!DOCTYPE map>\n"),
		"CDATA":         replace("Keep\nout", "<![CDATA[Keep\nout]]>"),
		"backslashes":   replace(`="../tilesets/`, `="..\tilesets\`, `: "../templates/`, `: "..\\templates\\`),
		"letter case":   replace("objectgroup", "ObjectGroup", "gid", "GID", "properties", "Properties", "rich.t", "RICH.T", `"color"`, `"Color"`),
		"UTF-16": func(s string) string {
			out := []byte{0xff, 0xfe}
			for _, unit := range utf16.Encode([]rune(strings.Replace(s, "UTF-8", "UTF-16", 1))) {
				out = append(out, byte(unit), byte(unit>>8))
			}
			return string(out)
		},
	} {
		t.Run(form, func(t *testing.T) {
			game := samples(t, nil)
			for name, text := range game {
				game[name] = resave(text)
			}
			for _, name := range twins {
				wantSame(t, samples(t, nil).load(t, name), game.load(t, name))
			}
		})
	}
}

func TestJSONAsScriptsWriteIt(t *testing.T) {
	wantValues(t, samples(t, files{"m.tmj": `{"tilesets": [{"firstgid": 1.0, "source": "tilesets/things.tsj"}],
		"layers": [{"type": "objectgroup ", "objects": [{"name": "o", "gid": 3.0, "rotation": null, "properties": [
			{"name": "n", "type": "int", "value": null},
			{"name": "glow", "type": "class", "propertytype": "Glow", "value": {"radius": null}}]}]}]}`,
	}).clean(t, "m.tmj"), map[string]string{"o.coins": "5", "o.rotation": "0", "o.n": "", "o.glow.radius": "2"})
}

func TestAnExportHasTheLastOfATemplatesRepeatedProperties(t *testing.T) {
	lvl := files{
		"m.tmx": `<map><objectgroup><object id="1" name="o" template="a.tx"/></objectgroup></map>`,
		"a.tx":  `<template><object><properties><property name="hp" value="1"/><property name="hp" value="2"/></properties></object></template>`,
	}.load(t, "m.tmx")
	wantDiagnostics(t, lvl.Check(), `a.tx:1:*property "hp" is repeated`)
	wantValues(t, lvl, map[string]string{"o.hp": "2"})
	wantValues(t, files{"m.xml": toXML(t, lvl)}.load(t, "m.xml"), map[string]string{"o.hp": "2"})
}

func TestAnExportRefusesATemplatesValueThatNoLevelCanHave(t *testing.T) {
	for member, want := range map[string]string{
		`"": 3`: `property "": it has no name`,
		`"properties": [{"name": "hp", "value": "\u0003"}]`: `property "hp": XML cannot hold the character U+0003`,
	} {
		lvl := files{
			"m.tmx": `<map><objectgroup><object id="1" template="a.tj"/></objectgroup></map>`,
			"a.tj":  `{"type": "template", "object": {` + member + `}}`,
		}.load(t, "m.tmx")
		_, err := lvl.Export(io.Discard, level.XML())
		list, _ := errors.AsType[diag.List](err)
		wantDiagnostics(t, list, "a.tj:1:*"+want)
	}
}

func FuzzLoad(f *testing.F) {
	names := []string{"maps/cave.tmx", "maps/cave.tmj", "templates/rich.tx", "templates/rich.tj", "tilesets/things.tsx", "tilesets/things.tsj", "cave.tiled-project"}
	for i, name := range names {
		f.Add(uint8(i), samples(f, nil)[name])
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		i := int(which) % len(names)
		lvl, err := samples(t, files{names[i]: text}).try(twins[i%2])
		if err != nil {
			if _, ok := errors.AsType[diag.List](err); !ok {
				t.Fatalf("%v has no place", err)
			}
			return
		}
		if format := lvl.Format().Name(); format == "tmx" || format == "tmj" {
			_ = lvl.Check() // must not panic
			_, err := lvl.Export(io.Discard, level.XML())
			if list, _ := errors.AsType[diag.List](err); len(list) > 0 && list[0].Code == diag.BadValue {
				return // a template has what no level can
			}
			wantSame(t, lvl, files{"m.xml": toXML(t, lvl)}.load(t, "m.xml"))
		}
	})
}
