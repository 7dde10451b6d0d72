package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// soundLevels has a small level in each format. Few have a root that would give them away.
var soundLevels = map[string]string{
	"a.xml":    "<room>\n<title>Hall</title>\n<crate size=\"1\"/>\n<crate size=\"2\"/>\n</room>\n",
	"a.dat":    "<level>\n<crate size=\"1\"/>\n</level>\n",
	"a.json":   `{"class": "room", "children": [{"class": "crate", "properties": {"size": 1}}]}`,
	"map.json": `[{"class_id": "crate", "parameters_data": {"size": {"value": 1}}, "children": null}]`,
	"a.yaml":   "class: room\nchildren:\n  - class: crate\n    properties: {size: 1}\n",
	"a.csv":    "1,2,1\n3,4,1\n1,1,1\n",
	"b.csv":    "Wall,Wall,Wall\nWall,,Door\nWall,Wall,Wall\n",
	"a.tmx":    `<map orientation="orthogonal" tilewidth="8"><objectgroup><object id="1"/></objectgroup></map>`,
	"a.tmj":    `{"type": "map", "tilewidth": 8, "layers": []}`,
}

func TestNoDamagedByteGetsALevelPassedOver(t *testing.T) {
	files := map[string]string{}
	for name, text := range soundLevels {
		for at := range len(text) {
			for i, junk := range []string{"", "?", "\x00", "<", "\""} {
				// A zero among the first two bytes makes a binary, or UTF-16.
				if junk != "\x00" || at > 1 {
					files[fmt.Sprintf("%d-%d-%s", at, i, name)] = text[:at] + junk + text[at+1:]
				}
			}
		}
	}
	project(t, files)
	_, report := checkPlaces(t, ".")
	for _, name := range report.Skipped {
		t.Errorf("%s is passed over: %q", name, files[name])
	}
}

func TestALevelThatIsCutShortIsKnownByItsNeighbours(t *testing.T) {
	files := map[string]string{}
	for _, name := range []string{"a.xml", "a.json", "map.json", "a.yaml", "a.csv", "a.tmx", "a.tmj"} {
		text := soundLevels[name]
		for at := range len(text) + 1 {
			files[fmt.Sprintf("%d-%s", at, name)] = text[:at]
		}
		files[name+".gz"] = checkGzip(t, text)[:20]
	}
	project(t, files)
	_, report := checkPlaces(t, ".")
	for _, name := range report.Skipped {
		t.Errorf("%s is passed over: %q", name, files[name])
	}
}

func TestOtherProgramsFilesAreNoDamagedLevels(t *testing.T) {
	others := map[string]string{
		"prices.csv": "item id,cost (gold)\n1,20\n2,30\n", "curve.csv": "0,0.5\n1,0.7\n2,1\n", "legend.csv": "1,Wall,solid; blocks shots\n",
		"schema.json":   `{"properties": {"class": {"type": "string"}, "children": {"type": "array"}}}`,
		"tsconfig.json": "{ // options\n\"strict\": true,}", "chart.yaml": "name: {{ .Name }}\n", "View.tsx": "export const a = <b/>;\n",
		"docs/empty.yaml": "", "docs/empty.csv": "", "docs/lines.json": "{}\n{}\n", "guide.md": "A level:\n\n<level></level>\n\nand so on.\n",
		"notes.txt": "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n",
	}
	project(t, soundLevels)
	for name, text := range others {
		writeFile(t, name, text)
	}
	_, report := checkPlaces(t, ".")
	for name := range others {
		if !slices.ContainsFunc(report.Skipped, func(path string) bool { return strings.ReplaceAll(path, `\`, "/") == name }) {
			t.Errorf("%s is taken for a level", name)
		}
	}
}

func TestCheckNamesAMergeConflictInEveryKindOfFile(t *testing.T) {
	torn := func(before, ours, theirs, after string) string {
		return before + "<<<<<<< HEAD\n" + ours + "\n=======\n" + theirs + "\n>>>>>>> other\n" + after
	}
	files := map[string]string{
		"grid.csv":         torn("1,2\n", "3,4", "3,5", "1,1\n"),
		"grid.txt":         torn("1,2\n", "3,4", "3,5", "1,1\n"),
		"a.xml":            torn("<level>\n", "<a/>", "<b/>", "</level>"),
		"a.yaml":           torn("class: level\nproperties:\n", "  hp: 1", "  hp: 2", ""),
		"a.json":           torn("{\"class\": \"level\", \"properties\": {\n", `"hp": 1`, `"hp": 2`, "}}"),
		"c/classes.xml":    torn("<classes>\n", "<class name='a'/>", "<class name='b'/>", "</classes>"),
		"t/templates.xml":  torn("<templates>\n", "<template name='a'/>", "", "</templates>"),
		"y/templates.yaml": torn("", "class: templates", "class: templates\nchildren: []", ""),
		"s.lua":            torn("local a\n", "a = 1", "a = 2", ""),
		"l/legend.csv":     torn("1,Wall\n", "2,Door", "2,Gate", ""),
	}
	for name, text := range soundLevels { // both branches added the file
		files["both-"+name] = torn("", text, text, "")
	}
	for name, text := range files {
		project(t, map[string]string{name: text, "l/grid.csv": "1,2\n"})
		before, _, _ := strings.Cut(text, "<<<<<<<")
		line := 1 + strings.Count(before, "\n")
		r := levelio(t, "check", ".")
		checkHas(t, strings.ReplaceAll(r.err, `\`, "/"), fmt.Sprintf("%s:%d:1: error: an unresolved merge conflict", name, line))
		if r.code != exitFailure {
			t.Errorf("%s: exit %d", name, r.code)
		}
	}
}

func TestMarkersInAScriptsCommentAreText(t *testing.T) {
	project(t, map[string]string{"s.lua": "--[[\n<<<<<<< HEAD\n=======\n>>>>>>> other\n]] return 1 < 2"})
	checkWants(t, ".")
}

func TestCheckingNothingFails(t *testing.T) {
	project(t, map[string]string{"docs/notes.txt": "hello", "l.xml": "<level/>"})
	r := levelio(t, "check", "docs")
	checkHas(t, r.err, "docs: error: found no level")
	checkHas(t, r.out, "!no problems")
	if r.code != exitFailure {
		t.Errorf("exit %d", r.code)
	}
	checkWants(t, "docs", "docs:0 missing-file")
	checkWants(t, "docs l.xml")
}

func TestDiffNamesTheChangedFilesThatItCannotRead(t *testing.T) {
	const things = "<Defs><Thing><label>hat</label><mass>1</mass></Thing></Defs>"
	project(t, map[string]string{
		"old/things.xml": things, "new/things.xml": things, "old/wall.png": "\x00a", "new/wall.png": "\x00b",
		"old/gone.txt": "a", "new/ai.lua": "print(1)",
	})
	r := levelio(t, "diff", "old", "new")
	checkHas(t, r.err, "wall.png: note: changed, but not compared", "gone.txt: note: removed", "ai.lua: note: added", "!things.xml")
	if r.code != 0 {
		t.Errorf("with no data changed the exit code is %d", r.code)
	}
	checkEdit(t, "new/things.xml", "hat", "cap")
	r = levelio(t, "diff", "--json", "old", "new")
	checkHas(t, r.out, `things.xml","change":"changed"}`)
	if r.code != diffDiffers {
		t.Errorf("with XML changed the exit code is %d", r.code)
	}
}
