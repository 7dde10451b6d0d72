package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// diffGames changes into a folder with the sample game in both a/ and b/.
func diffGames(t *testing.T) {
	t.Helper()
	sampleGame(t)
	sample, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	project(t, nil)
	for _, folder := range []string{"a", "b"} {
		if err := os.CopyFS(folder, os.DirFS(sample)); err != nil {
			t.Fatal(err)
		}
	}
}

func diffWants(t *testing.T, want string, args ...string) {
	t.Helper()
	r := levelio(t, append([]string{"diff"}, args...)...)
	if r.out = strings.ReplaceAll(r.out, `b\`, "b/"); r != (result{min(len(want), diffDiffers), want, ""}) {
		t.Errorf("diff %q: exit %d\n%s%s\nwant:\n%s", args, r.code, r.out, r.err, want)
	}
}

func TestDiffOfObjects(t *testing.T) {
	for name, c := range map[string]struct{ before, after, want string }{
		"spelling":  {`<x a="1.0" b=".5 0 -0" c="w"/>`, "<!-- hi -->\n<x c='w' b='0.50  0 0' a='1'></x>", ""},
		"long ids":  {`<x id="9007199254740993"/>`, `<x id="9007199254740992"/>`, "  ~ /level/x[1]\n      id: \"9007199254740993\" -> \"9007199254740992\"\n"},
		"insertion": {`<x a="1"/><x a="2"/><x a="3"/>`, `<x a="1"/><x a="9"/><x a="2"/><x a="3"/>`, "  + /level/x[2]\n      a: \"9\"\n"},
		"twins":     {`<x/><x/><y/><x/>`, `<x/><x/><x/><y/><x/>`, "  + /level/x[3]\n"},
		"subtree":   {`<g name="g"><x/><x/></g><y/>`, `<y/>`, "  - /level/g[1] \"g\", with 2 below it\n"},
		"value":     {`<x a="1" b="2"/><x a="5" b="6"/>`, `<x a="1" b="3" c=""/><x a="5" b="6"/>`, "  ~ /level/x[1]\n      b: \"2\" -> \"3\"\n      c: none -> \"\"\n"},
		"text":      {`<x>a</x>`, `<x>b</x>`, "  ~ /level/x[1]\n      (text): \"a\" -> \"b\"\n"},
		"order":     {`<x a="1"/><x a="2"/><x a="3"/>`, `<x a="2"/><x a="3"/><x a="1"/>`, "  > /level/x[3], moved from /level/x[1]\n"},
		"new group": {`<x a="1"/>`, `<g><x a="1"/></g>`, "  + /level/g[1]\n  > /level/g[1]/x[1], moved from /level/x[1]\n"},
		"parent": {
			`<g/><x name="n" a="1"/>`, `<g><x name="n" a="2"/></g>`,
			"  > /level/g[1]/x[1] \"n\", moved from /level/x[1]\n      a: \"1\" -> \"2\"\n",
		},
		"escapes": {`<x/>`, "<x a='\u009b2J'/>", "  ~ /level/x[1]\n      a: none -> \"\\u009b2J\"\n"},
	} {
		t.Run(name, func(t *testing.T) {
			project(t, map[string]string{"a.xml": "<level>" + c.before + "</level>", "b.xml": "<level>" + c.after + "</level>"})
			if c.want != "" {
				c.want = "b.xml\n" + c.want
			}
			diffWants(t, c.want, "a.xml", "b.xml")
		})
	}
}

func TestDiffGoesByEffectiveValueAndKind(t *testing.T) {
	diffGames(t)
	checkEdit(t, "b/yard.xml", `friction=".2"`, `friction="0.20" density="1.1" fixed="no"`)
	checkEdit(t, "b/templates.xml", `density="7.8"`, `density="7.80"`)
	diffWants(t, "", "a", "b")
	for _, format := range []string{"b/yard.json", "b/yard.yaml"} {
		levelio(t, "convert", "b/yard.xml", format)
		diffWants(t, "", "a/yard.xml", format)
	}
	writeFile(t, "a/s.xml", `<sign words="1.0"/>`)
	writeFile(t, "b/s.xml", `<sign words="1"/>`)
	diffWants(t, "b/s.xml\n  ~ /sign\n      words: \"1.0\" -> \"1\"\n", "a/s.xml", "b")
}

func TestDiffShowsWhatATemplateOrClassEditReaches(t *testing.T) {
	diffGames(t)
	checkEdit(t, "b/templates.xml", `bounce="0.8"`, `bounce="0.7"`)
	template := `b/templates.xml
  ~ template rubber
      bounce: "0.8" -> "0.7"
        reaches b/cellar.xml /level/floor[1]
        reaches b/yard.xml /level/crate[1] "crate1"
        reaches b/yard.xml /level/group[1]/crate[3]
`
	diffWants(t, template, "a", "b")
	diffWants(t, template, "a/templates.xml", "b/templates.xml")
	checkEdit(t, "b/classes.xml", `type="duration" default="0.5"`, `type="duration" default="2s" max="9"`)
	diffWants(t, `b/classes.xml
  ~ class door
      delay: "0.5" -> "2s"
        reaches b/yard.xml /level/door[1] "gate"
      delay (max): none -> "9"
`+template, "a", "b")
	var report struct {
		Changes []struct {
			Of     string
			Values []struct{ Reaches []struct{ Path string } }
		}
	}
	if err := json.Unmarshal([]byte(levelio(t, "diff", "--json", "a", "b").out), &report); err != nil || len(report.Changes[1].Values[0].Reaches) != 3 {
		t.Errorf("%v: %+v", err, report)
	}
}

func TestDiffReportsTroubleAndComparesTheRest(t *testing.T) {
	diffGames(t)
	writeFile(t, "b/cellar.xml", "<level>")
	writeFile(t, "b/new.xml", "<level/>")
	checkEdit(t, "b/prefabs/tower.xml", `shape="spot"`, `shape="area"`)
	r := levelio(t, "diff", "a", "b")
	checkHas(t, r.err, "cellar.xml:1:")
	checkHas(t, r.out, "new.xml\n", `shape: "spot" -> "area" (prefab `)
	for _, r := range []result{r, levelio(t, "diff", "a", "absent"), levelio(t, "diff", "a")} {
		if r.code != diffTrouble || r.err == "" {
			t.Errorf("%+v", r)
		}
	}
}

func TestDiffAsADriverOfGit(t *testing.T) {
	sampleGame(t)
	old := filepath.Join(t.TempDir(), "yard.xml")
	writeFile(t, old, readFile(t, "yard.xml"))
	checkEdit(t, "yard.xml", ` friction=".2"`, "")
	want := result{out: "yard.xml\n  ~ /level/crate[1] \"crate1\"\n      friction: \".2\" -> \"0.9\" (template rubber)\n"}
	if r := levelio(t, "diff", "--git", "yard.xml", old, "0", "100644", "yard.xml", "0", "100644"); r != want {
		t.Errorf("%+v", r)
	}
	if r := levelio(t, "diff", "--git", "yard.xml", "/dev/null", ".", ".", old, "0", "100644"); r != (result{out: "+ yard.xml\n"}) {
		t.Errorf("%+v", r)
	}
}
