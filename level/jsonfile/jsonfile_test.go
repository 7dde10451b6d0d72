package jsonfile_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/propbag/propbag/internal/formattest"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/jsonfile"
)

const commented = `// c1
{
	"$schema": "level.json",
	"class": "level", /* c2 */
	"children": [ // c3
		// c4
		{
			"class": "crate",
			"properties": {
				"name": "a", // c5
				/* c6 */ "density" :  1.10,

				"pos": [0, 1, /* c7 */ 0],
				"size": {"x": 1, "y": 2},
				'words': 'é\'s',
				"fixed": true // c8
			},
			"children": [],
		},
		{"class": "lamp", "properties": {"name": "b"} /* c9 */, "children": null}
		, {"class": "group", "text": "hello", "properties": { /* c10 */ }, "children": [{"class": "c"}, {"class": "d"}]}
		// c11
	]
} // c12`

const minified = `{"class":"level","children":[{"class":"a","properties":{"v":"1"}},{"class":"b"}]}`

func TestReadsWhatPeopleType(t *testing.T) {
	const want = `level{crate name="a" density="1.10" pos="0 1 0" size.x="1" size.y="2" words="é's" fixed="true"; lamp name="b"; group "hello"{c; d}}`
	for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
		lvl := formattest.MustLoad(t, "a.json", strings.ReplaceAll(commented, "\n", lineEnd))
		if got := formattest.Dump(lvl); got != want || len(lvl.Diagnostics()) > 0 {
			t.Errorf("got %s, %v", got, lvl.Diagnostics())
		}
	}
	for typed, want := range map[string]string{
		".5": ".5", "+1": "+1", "010": "010", "1E400": "1E400", "9007199254740993": "9007199254740993", "False": "False",
		`"\ud83d\ude00\n\\n\/"`: "😀\n\\n/", `"a // b"`: "a // b", `["a b", "c"]`: `"a b" c`, "\"a\tb\"": "a\tb",
	} {
		if got, err := formattest.MustLoad(t, "a.json", `{"class": "a", "properties": {"v": `+typed+`}}`).Get("/a.v"); got != want {
			t.Errorf("%s: got %q, %v", typed, got, err)
		}
	}
}

func TestProblemsNameThePlaceAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		`{"class": "é" "text": "b"}`:                  `1:15: error: expected "," or "}", found "text"`,
		"{\r\"class\": \"a\",\r\"text\" 1}":           `3:8: error: expected ":" after the key, found "1"`,
		`{"class": "a",, "text": "b"}`:                `1:15: error: a value is missing before this comma`,
		`{"class": "a", "text": }`:                    `1:24: error: expected a value, found "}"`,
		`{class: "a"}`:                                `1:2: error: found "class", but in JSON a key or a text goes in straight quotes`,
		`{"class": “a”}`:                              `1:11: error: found "“a”", but in JSON`,
		`{"class": "a", 1: 2}`:                        `1:16: error: expected a key in quotes`,
		`{"class": "a"} {}`:                           `1:16: error: expected the end of the file`,
		`{"class": "a", "children": [`:                `1:28: error: the file ends before this "[" is closed`,
		"{\"class\": \"a\n}":                          `1:11: error: this string is not closed`,
		`{"class": "a"} /* b`:                         `1:16: error: this comment is never closed`,
		`{"class": "a", "text": "maps\yard"}`:         `1:29: error: this backslash starts no escape`,
		`{"class": "a", "text": "\ud83d"}`:            `1:25: error: an escape here stands for half a character`,
		`{"class": "a", "properties": {"v": null}}`:   `1:31: warning: property "v" is null`,
		`{"class": "a", "properties": ["v"]}`:         `1:30: error: "properties" takes a map, not a list`,
		`{"class": "a", "class": "b"}`:                `1:16: warning: key "class" is repeated`,
		`{"name": "left-pad", "version": "1.0"}`:      `1:1: error: the file is no level`,
		`{"class": "a", "properties": {"":1}}`:        `1:31: error: property "": it has no name`,
		`{"class":"a","properties":{"template":"b"}}`: `1:28: warning: unknown template "b"`,
		"": `1:1: error: the file holds no object`,
	} {
		if got := formattest.Problems(formattest.Load("a.json", text)); !strings.HasPrefix(got, "a.json:"+want) {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

func TestAnEditChangesOnlyItsBytes(t *testing.T) {
	for _, c := range []struct{ text, edit, old, new string }{
		{commented, "set a.density 2.50", "1.10", "2.50"},
		{commented, "set a.density .5", "1.10", `".5"`},
		{commented, "set a.name 7", `"a"`, `"7"`},
		{commented, "set a.words hi", `'é\'s'`, "'hi'"},
		{commented, "set a.pos 0 7 0", "0, 1,", "0, 7,"},
		{commented, "set a.size.y 3", `"y": 2`, `"y": 3`},
		{commented, "set a.mass 3", "true // c8\n", "true, // c8\n\t\t\t\t\"mass\": 3\n"},
		{commented, "set b.words a\"\n", `"b"}`, `"b", "words": "a\"\n"}`},
		{commented, "unset a.words", "\t\t\t\t'words': 'é\\'s',\n", ""},
		{commented, "unset a.size.x", `"x": 1, `, ""},
		{commented, "spawn a e", "[],", "[\n\t\t\t\t{\n\t\t\t\t\t\"class\": \"e\"\n\t\t\t\t}\n\t\t\t],"},
		{commented, "move /level/group/d /level/group /level/group/c", `"c"}, {"class": "d"`, `"d"}, {"class": "c"`},
		{minified, "set /level/b.v 2", `"b"}`, `"b","properties":{"v":"2"}}`},
		{minified, "remove /level/b", `,{"class":"b"}`, ""},
	} {
		got, err := formattest.Edit(formattest.MustLoad(t, "a.json", c.text), c.edit)
		if want := strings.Replace(c.text, c.old, c.new, 1); err != nil || got != want {
			t.Errorf("%s: %v\n%s", c.edit, err, got)
		}
	}
}

func TestRandomEditsReadBackAndKeepComments(t *testing.T) {
	for _, text := range []string{commented, minified, "{\n  \"class\": \"level\"\n}\n"} {
		formattest.MutateOften(t, jsonfile.Format(), text)
	}
}

func TestAnExportIsStandardJSONThatKeepsComments(t *testing.T) {
	text, dropped := formattest.Export(t, formattest.MustLoad(t, "a.json", commented), jsonfile.Format())
	if !json.Valid([]byte(text)) || dropped != `a.json:3:2: warning: key "$schema" is left out` {
		t.Errorf("%s\n%s", dropped, text)
	}
	xml, _ := formattest.Export(t, formattest.MustLoad(t, "a.json", text), level.XML())
	for i := 1; i <= 12; i++ {
		if comment := fmt.Sprintf("<!-- c%d -->", i); strings.Count(xml, comment) != 1 {
			t.Errorf("%s is not once in\n%s", comment, xml)
		}
	}
}

func TestTemplatesMayBeJSON(t *testing.T) {
	lvl := formattest.MustLoad(t, "a.xml", `<a template="both"/>`, "templates.json", `{"class": "templates", "children": [
		{"class": "template", "properties": {"name": "dry wood", "x": 1}},
		{"class": "template", "properties": {"name": "wet"}, "children": [{"class": "properties", "properties": {"y": 2}}]},
		{"class": "template", "properties": {"name": "both", "extends": ["dry wood", "wet"]}}]}`)
	if got := formattest.Dump(lvl); got != `a template="both" x="1" y="2"` {
		t.Error(got)
	}
}

func TestCutAtEveryByte(t *testing.T) {
	// Only what ends after the root's brace, and not between two slashes, is whole.
	if refused, want := formattest.CutAtEveryByte(t, "a.json", commented), strings.LastIndex(commented, "}")+2; refused != want {
		t.Errorf("%d cuts were refused, want %d", refused, want)
	}
}

func TestHostileFilesAreRefused(t *testing.T) {
	var keys strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&keys, `"k%d":1,`, i)
	}
	for _, c := range [][2]string{
		{strings.Repeat("[", 1_000_000), "nest deeper"},
		{strings.Repeat(`{"class":"a","children":[`, 513) + strings.Repeat("]}", 513), "limit of 512"},
		{`{"class":"a","properties":{` + keys.String() + "}}", "limit of 65535 properties"},
		{`{"class":"a","properties":{"` + strings.Repeat("k", 1<<20) + `":{` + strings.Repeat(`"k":1,`, 100) + "}}}", "expands to more"},
	} {
		lvl, err := formattest.LoadWith(level.Options{Limits: level.Limits{Bytes: 8 << 20}}, "a.json", c[0])
		if got := formattest.Problems(lvl, err); !strings.Contains(got, c[1]) || strings.Contains(got, "\n") {
			t.Errorf("%.60q: got %.200s", c[0], got)
		}
	}
	if lvl := formattest.MustLoad(t, "a.json", `{`+keys.String()+`"class":"a"}`); len(lvl.Diagnostics()) > 502 {
		t.Errorf("%d warnings", len(lvl.Diagnostics()))
	}
}

func FuzzJSON(f *testing.F) {
	formattest.Fuzz(f, jsonfile.Format(), func(t *testing.T, text string, seed uint64) {
		_, _, _ = formattest.Mutate(t, jsonfile.Format(), text, seed) // repeated keys may refuse an edit, but never spoil it
	}, commented, minified)
}
