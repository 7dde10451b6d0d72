package allformats_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"go.uber.org/zap"
	"golang.org/x/text/encoding/charmap"

	"github.com/propbag/propbag/internal/formattest"
	"github.com/propbag/propbag/level"
)

func TestDetectionIsByContentAndSpecific(t *testing.T) {
	for _, c := range [][3]string{
		{"a.dat", `// note` + "\n" + `{"children": [], "class": "level"}`, "json"},
		{"a.json", `{"class": "level", "children": [{`, "json"},
		{"a.json", `[{"class_id": "a", "parameters_data": {`, "mapjson"},
		{"a.txt", "# note\n---\nclass: level\nname: x\nchildren:\n- class: [", "yaml"},
		{"a.yaml", `{"class": "level", children: []}`, "yaml"},
		{"a.txt", "1,2\n-1,3\n", "csv"},
		{"a.csv", "Goomba,,Koopa:red\n", "csv"},
		{"a.csv", "#,#,#\n#,G,#\n", "csv"},
		{"a.json", "<level/>", "xml"},
		{"package.json", `{"name": "a", "version": "1", "config": {"class": "b"}}`, ""},
		{"hero.json", `{"name": "Ann", "class": "wizard"}`, ""},
		{"schema.json", `{"type": "object", "properties": {"class": {}}}`, ""},
		{"labels.json", `[{"class_id": 3, "score": 0.9}]`, ""},
		{"grid.json", "[[1,2],\n[3,4]]", ""},
		{"ci.yaml", "on: push\njobs:\n  test:\n    class: large\n", ""},
		{"hero.yaml", "name: Ann\nclass: wizard\n", ""},
		{"notes.md", "Some words.\nclass: level\n", ""},
		{"words.csv", "key,english\nhello,Hello\n", ""},
		{"prices.csv", "1,Iron sword,2.50\n", ""},
		{"legend.csv", "1,Goomba\n2,Koopa\n", ""},
		{"a.legend.csv", "1,Goomba\n2,Koopa\n", ""},
		{"VERSION", "12\n", ""},
	} {
		got := ""
		if f := level.DetectFormat(c[0], []byte(c[1])); f != nil {
			got = f.Name()
		}
		if got != c[2] {
			t.Errorf("%s %q: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
	tmj := &level.Source{Name: "a.json", Text: `{"class": "forest", "properties": [], "type": "map", "layers": []}`}
	for _, name := range []string{"json", "mapjson", "yaml", "csv"} {
		if level.FormatFor(name).Detect(tmj) {
			t.Errorf("%s claims a Tiled map", name)
		}
	}
}

func TestMultiLineAndAwkwardTextSurvivesEveryFormat(t *testing.T) {
	for _, name := range []string{"json", "yaml", "mapjson"} {
		for _, text := range formattest.Awkward {
			lvl := formattest.MustLoad(t, "a.xml", `<level><a v="old"/></level>`)
			before, _ := formattest.Export(t, lvl, level.FormatFor(name))
			if err := lvl.Set("/level/a.v", text); err != nil {
				t.Fatal(err)
			}
			exported, _ := formattest.Export(t, lvl, level.FormatFor(name))
			edited, err := formattest.Edit(formattest.MustLoad(t, "a", before), "set /level/a.v "+text)
			if err != nil {
				t.Fatal(err)
			}
			for _, saved := range []string{exported, edited} {
				if got, _ := formattest.MustLoad(t, "a", saved).Get("/level/a.v"); got != text {
					t.Errorf("%s: %q came back as %q", name, text, got)
				}
			}
		}
	}
}

func TestFilesAsPeopleSaveThemReadAndSaveAlike(t *testing.T) {
	savers := map[string]func(string) string{
		"BOM":  func(s string) string { return "\ufeff" + s },
		"CRLF": func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"CR":   func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"Windows-1252": func(s string) string {
			raw, _ := charmap.Windows1252.NewEncoder().String(s)
			return raw
		},
		"UTF-16": func(s string) string {
			raw := []byte{0xFF, 0xFE}
			for _, unit := range utf16.Encode([]rune(s)) {
				raw = append(raw, byte(unit), byte(unit>>8))
			}
			return string(raw)
		},
	}
	for name, clean := range map[string]string{
		"a.json":   "{\"class\": \"level\", // é\n\"children\": [{\"class\": \"café\", \"properties\": {\"col\": 1}}]}\n",
		"map.json": "[{\"class_id\": \"café\",\n\"parameters_data\": {\"col\": {\"value\": 1}}}]\n",
		"a.yaml":   "class: level # é\nchildren:\n- class: café\n  properties:\n    col: 1\n    words: |\n      a\n      €\n",
		"a.csv":    "\n,café\n",
	} {
		const edit = "set /level/café.col 0"
		want := formattest.MustLoad(t, name, clean)
		values := formattest.Dump(want)
		edited, _ := formattest.Edit(want, edit)
		for how, save := range savers {
			lvl := formattest.MustLoad(t, name, save(clean))
			if got := formattest.Dump(lvl); got != values {
				t.Errorf("%s, %s: got %s", name, how, got)
			}
			if got, err := formattest.Edit(lvl, edit); got != save(edited) || got == save(clean) {
				t.Errorf("%s, %s: saved %q, %v", name, how, got, err)
			}
		}
	}
}

// roundTrip takes a file through JSON and YAML and back to XML. It returns false
// if the file doesn't load.
func roundTrip(t *testing.T, fsys fs.FS, name string) bool {
	t.Helper()
	options := level.Options{Logger: zap.NewNop(), Registry: new(level.Registry), FS: fsys}
	if mod := strings.SplitN(name, "/", 3); mod[0] == "teardown" {
		options.Mounts = map[string]string{"MOD": mod[0] + "/" + mod[1]}
	}
	lvl, err := level.Load(fsys, name, options)
	if err != nil {
		t.Log(err)
		return false
	}
	want := formattest.Dump(lvl)
	for _, format := range []string{"json", "yaml", "xml"} {
		text, _ := formattest.Export(t, lvl, level.FormatFor(format))
		if lvl, err = level.Read(name+"."+format, strings.NewReader(text), options); err != nil {
			t.Fatal(err)
		}
		if formattest.Dump(lvl) != want {
			t.Errorf("%s differs as %s", name, format)
		}
	}
	return true
}

func TestXMLToJSONToYAMLToXMLChangesNothing(t *testing.T) {
	for _, name := range []string{"yard.xml", "cellar.xml", "prefabs/tower.xml", "templates.xml"} {
		if !roundTrip(t, os.DirFS("../../testdata"), name) {
			t.Errorf("%s doesn't load", name)
		}
	}
}

func TestCorpus(t *testing.T) {
	root := os.Getenv("PROPBAG_CORPUS")
	if root == "" {
		t.Skip("PROPBAG_CORPUS names no folder of real files")
	}
	fsys, count := os.DirFS(root), map[string]int{}
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		switch game, _, _ := strings.Cut(name, "/"); {
		case err != nil || entry.IsDir():
		case game == "csv":
			lvl, err := level.Open(filepath.Join(root, name), level.Options{Strict: true})
			if err != nil {
				return err
			}
			text, dropped := formattest.Export(t, lvl, lvl.Format())
			if count[game]++; dropped != "" || formattest.Dump(formattest.MustLoad(t, "a.csv", text)) != formattest.Dump(lvl) {
				t.Errorf("%s differs when written back: %s", name, dropped)
			}
		case game != "smashhit" && game != "teardown":
		case roundTrip(t, fsys, name):
			count[game]++
		case !strings.Contains(name, "older-revisions/"):
			t.Errorf("%s doesn't load", name)
		}
		return err
	})
	if t.Log(count); err != nil || len(count) != 3 {
		t.Errorf("%v, %v", count, err)
	}
}
