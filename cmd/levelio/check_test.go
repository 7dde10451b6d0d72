package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// checkHas fails unless a text has each of the parts, or with a leading "!" lacks it.
func checkHas(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if part, unwanted := strings.CutPrefix(part, "!"); strings.Contains(text, part) == unwanted {
			t.Errorf("has %q: %v, in:\n%s", part, unwanted, text)
		}
	}
}

func checkEdit(t *testing.T, name, old, text string) {
	t.Helper()
	checkHas(t, readFile(t, name), old)
	writeFile(t, name, strings.Replace(readFile(t, name), old, text, 1))
}

func checkGzip(t *testing.T, text string) string {
	t.Helper()
	var packed bytes.Buffer
	z := gzip.NewWriter(&packed)
	if _, err := z.Write([]byte(text)); err != nil || z.Close() != nil {
		t.Fatal(err)
	}
	return packed.String()
}

type checkReport struct {
	Checked  int
	Skipped  []string
	Problems []struct {
		File, Severity, Code string
		Line, Column         int
	}
}

// checkPlaces runs check, and returns each problem as "file:line code".
func checkPlaces(t *testing.T, args ...string) ([]string, checkReport) {
	t.Helper()
	r := levelio(t, append([]string{"check", "--json"}, args...)...)
	var report checkReport
	if err := json.Unmarshal([]byte(r.out), &report); err != nil || r.err != "" {
		t.Fatalf("%v: %+v", err, r)
	}
	var places []string
	for _, p := range report.Problems {
		places = append(places, fmt.Sprintf("%s:%d %s", filepath.ToSlash(p.File), p.Line, p.Code))
	}
	return places, report
}

func checkWants(t *testing.T, args string, want ...string) {
	t.Helper()
	if got, _ := checkPlaces(t, strings.Fields(args)...); !slices.Equal(got, want) {
		t.Errorf("check %s:\n got %q\nwant %q", args, got, want)
	}
}

func TestCheckPassesTheSampleGame(t *testing.T) {
	sampleGame(t)
	for _, path := range []string{".", "yard.xml", "prefabs", "templates.xml", "classes.xml"} {
		if r := levelio(t, "check", "--strict", path); r.code != 0 || r.err != "" || !strings.HasSuffix(r.out, ": no problems\n") {
			t.Errorf("%s: %+v", path, r)
		}
	}
}

func TestCheckFindsEachKindOfProblem(t *testing.T) {
	sampleGame(t)
	writeFile(t, "bad.xml", `<level>
<crate colr="1 0 0"/>
<crate density=".1]"/>
<crate friction="7"/>
<switch target="nobody"/>
<crate template="rubbr"/>
<instance file="nowhere.xml"/>
<crate mass="2"/>
<crat/>
</level>`)
	checkEdit(t, "templates.xml", "</templates>", "<template name='x' frction='1'\nmass='2'\nbounce='9'/></templates>")
	checkWants(t, ".", "bad.xml:2 unknown-property", "bad.xml:3 bad-value", "bad.xml:4 bad-value", "bad.xml:5 unknown-object",
		"bad.xml:6 unknown-template", "bad.xml:7 missing-file", "bad.xml:8 former-name", "bad.xml:9 unknown-class",
		"templates.xml:7 unknown-property", "templates.xml:8 former-name", "templates.xml:9 bad-value")
	r := levelio(t, "check", "bad.xml")
	checkHas(t, r.err, `bad.xml:2:8: warning: crate has no property "colr"; did you mean "color"?`+"\n    <crate colr=\"1 0 0\"/>\n           ^\n",
		`no class has the template key "frction"; did you mean "friction"?`)
	if strict := levelio(t, "check", "--strict", "bad.xml"); r.code != 0 || strict.code != exitFailure || strings.Contains(strict.err, "warning:") {
		t.Errorf("%+v\nstrict: %+v", r, strict)
	}
}

func TestCheckGroupsRepeatsAndReportsAPrefabOnce(t *testing.T) {
	sampleGame(t)
	checkEdit(t, "prefabs/tower.xml", `glare="0.4"`, `glar="0.4" color="x"`)
	checkEdit(t, "yard.xml", ` unset="glare"`, "")
	for i := range 30 {
		writeFile(t, fmt.Sprintf("l%02d.xml", i), `<level><instance file="prefabs/tower.xml"/><crate colr="1"/></level>`)
	}
	r := levelio(t, "check", ".")
	if strings.Count(r.err, "warning:") != 3 || !strings.Contains(r.out, " 32 warnings") {
		t.Errorf("%+v", r)
	}
	checkHas(t, r.err, "and 29 more in 29 files: l01.xml:1:51, l02.xml:1:51, ...")
	if all := levelio(t, "check", "--all", "."); strings.Count(all.err, "warning:") != 32 {
		t.Errorf("--all: %+v", all)
	}
	if again := levelio(t, "check", ".", "prefabs", "l01.xml"); again != r {
		t.Errorf("with files given twice: %+v", again)
	}
}

func TestCheckJudgesAPrefabInItsLevel(t *testing.T) {
	project(t, map[string]string{
		"classes.xml":          `<classes><class name="switch"><property name="target" type="ref"/></class></classes>`,
		"levels/templates.xml": `<templates><template name="t"/></templates>`,
		"levels/a.xml":         `<level><group name="gate"/><instance file="../parts/p.xml"/></level>`,
		"parts/p.xml":          `<level><switch target="gate" template="t"/></level>`,
	})
	checkWants(t, ".")
	checkWants(t, "parts", "parts/p.xml:1 unknown-object", "parts/p.xml:1 unknown-template")
}

func TestCheckGoesOnPastBrokenFiles(t *testing.T) {
	project(t, map[string]string{
		"a/classes.xml": "<classes>", "a/l.xml": `<level><x a="1" a="2"/></level>`,
		"b/templates.xml": "", "b/l.xml": `<level><x template="t" a="1" a="2"/></level>`,
		"cut.xml.gz": checkGzip(t, "<level/>")[:14], "empty.xml": "", "junk.xml": "words", "zeros.xml": "\x00\x00\x00",
		"level.dat": "<level><a></level>", "l.json": `{"class": "level", "children": [`, "l.yaml": "class: level\nchildren: [\n",
	})
	_, report := checkPlaces(t, ".", "absent.xml")
	var got []string
	for _, p := range report.Problems {
		got = append(got, filepath.ToSlash(p.File)+" "+p.Severity)
	}
	want := []string{
		"a/classes.xml error", "a/l.xml warning", "absent.xml error", "b/l.xml warning", "b/templates.xml error", "cut.xml.gz error",
		"empty.xml error", "junk.xml error", "l.json error", "l.yaml error", "level.dat error", "zeros.xml error",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if r := levelio(t, "check", "empty.xml"); r.code != exitFailure || r.err != "empty.xml:1:1: error: the file is empty\n" {
		t.Errorf("%+v", r)
	}
}

func TestCheckTellsFilesByTheirContent(t *testing.T) {
	unrelated := map[string]string{
		"README.md": "<p align=center>Hi<br></p>", "build.yml": "jobs:\n  test: {class: big}\n", "game.csproj": `<Project Sdk="x"/>`,
		"icon.svg": `<svg xmlns="http://www.w3.org/2000/svg"/>`, "music.mp3": "ID3\x00\x00", "package.json": `{"name": "x"}`,
		"people.csv": "name,age\nAda,36\n", "settings.xml": "<settings><volume>3</volume></settings>", "strings.xml": `<strings><string id="a"/></strings>`,
	}
	files := map[string]string{
		"classes.xml": `<classes><class name="crate"/></classes>`, "extra.txt": `<templates><template name="t" a="1"/></templates>`,
		"one.bin": checkGzip(t, `<room><crate a="1"/></room>`), "two": `{"class": "crate", "properties": {"a": 1}}`,
		"utf16.xml": "\xff\xfe<\x00c\x00r\x00a\x00t\x00/\x00>\x00", ".git/x.xml": "<", ".idea/x.xml": "<",
	}
	maps.Copy(files, unrelated)
	project(t, files)
	got, report := checkPlaces(t, ".")
	want := []string{"extra.txt:1 unknown-property", "one.bin:1 unknown-class", "one.bin:1 unknown-property", "two:1 unknown-property", "utf16.xml:1 unknown-class"}
	if !slices.Equal(got, want) || !slices.Equal(report.Skipped, slices.Sorted(maps.Keys(unrelated))) {
		t.Errorf("got %q, skipped %q", got, report.Skipped)
	}
	if r := levelio(t, "check", "package.json"); r.code != exitFailure {
		t.Errorf("a file that is named is never passed over: %+v", r)
	}
}

func TestCheckOnRequestFindsWhatHasNoEffect(t *testing.T) {
	sampleGame(t)
	checkEdit(t, "templates.xml", "</templates>", "<template name='idle'/>\n<template name='scripted'/></templates>")
	writeFile(t, "s.lua", `mgSet("crate1.template", "scripted")`)
	writeFile(t, "same.xml", `<level>
<crate density="1"/>
<crate template="steel" density="7.80"/>
<crate template="steel" density="1.0"/>
<instance file="prefabs/tower.xml"><override target="lamp"><properties
 shape="spot" glare="0"/></override></instance>
</level>`)
	checkWants(t, ".")
	checkWants(t, "--unused .", "templates.xml:7 unused")
	checkWants(t, "--unused cellar.xml")
	checkWants(t, "--redundant same.xml", "same.xml:2 unused", "same.xml:3 unused", "same.xml:6 unused")
}

func TestCheckReadsAddressesInLua(t *testing.T) {
	sampleGame(t)
	writeFile(t, "s.lua", `local a = mgGet("crate1.density") & 3 // 2
mgGet("crate1.densty")
mgSet('crat1.density', 2)
-- mgGet("no.no")
--[[ mgGet("no.no")
]] print("mgGet('no.no')") mgGet("no" .. a) mgGet(a) mgGet("safe.health")
mgSet("crate1.friction", 7)
mgGet "crate1.mass"
mgGet("lamp.color")
mgGet("crate1")
level.spawn("crate", {name = "made"}) mgGet("made.density") mgGet("left/lamp.color") mgSet("stack.anything", "1")
`)
	checkWants(t, ".", "s.lua:2 unknown-property", "s.lua:3 unknown-object", "s.lua:7 bad-value", "s.lua:8 former-name", "s.lua:10 unknown-object")
	checkHas(t, levelio(t, "check", ".").err, `s.lua:2:7: warning: `, `did you mean "density"?`, `no level has an object "crat1"; did you mean "crate1"?`)
	checkHas(t, levelio(t, "check", "s.lua", "yard.xml").err, `"lamp" fits 2 objects`)
}

func TestCheckShowsProgressOnlyWhenItRunsLong(t *testing.T) {
	var shown strings.Builder
	now := time.Unix(0, 0)
	progress := checkProgress(&shown, func() time.Time { return now })
	progress(1, 3)
	now = now.Add(time.Second)
	progress(2, 3)
	progress(3, 3)
	if want := "\r2 of 3 files\r             \r"; shown.String() != want {
		t.Errorf("got %q", shown.String())
	}
}

// checkCorpus changes into a copy of the real games' files.
func checkCorpus(t *testing.T) {
	t.Helper()
	corpus := os.Getenv("PROPBAG_CORPUS")
	if corpus == "" {
		t.Skip("PROPBAG_CORPUS names no folder")
	}
	project(t, nil)
	for _, game := range []string{"smashhit", "teardown"} {
		if err := os.CopyFS(game, os.DirFS(filepath.Join(corpus, game))); err != nil {
			t.Fatal(err)
		}
	}
}

func TestCheckFindsAnInstanceThatNamesNoPrefab(t *testing.T) {
	const classes = `<classes><class name="crate"/></classes>`
	for _, c := range []struct{ classes, instance, want string }{
		{classes, `<instance fiel="a.xml"/>`, `1:18: warning: this instance has "fiel", and so no prefab; did you mean "file"?`},
		{"", `<instance fiel="a.xml"/>`, `1:18: warning: this instance has "fiel", and so no prefab; did you mean "file"?`},
		{classes, `<instance src="a.xml"/>`, `1:8: note: this instance has no "file", and so no prefab`},
		{"", `<instance src="a.xml"/>`, "no problems"},
		{`<classes><class name="instance"/></classes>`, `<instance/>`, "no problems"},
	} {
		files := map[string]string{"yard.xml": "<level>" + c.instance + "</level>"}
		if c.classes != "" {
			files["classes.xml"] = c.classes
		}
		project(t, files)
		if r := levelio(t, "check", "yard.xml"); !strings.Contains(r.out+r.err, c.want) {
			t.Errorf("%s with %q: %+v", c.instance, c.classes, r)
		}
		if r := levelio(t, "get", "yard.xml", "/level/instance.name"); strings.Contains(r.err, "warning") {
			t.Errorf("a load warns of %s: %+v", c.instance, r)
		}
	}
}
