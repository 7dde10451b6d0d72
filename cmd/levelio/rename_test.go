package main

import (
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/propbag/propbag/internal/textfile"
)

// renameSnapshot returns the bytes of every file in a folder, after gunzip.
func renameSnapshot(t *testing.T, folder string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, e fs.DirEntry, err error) error {
		if err != nil || e.IsDir() {
			return err
		}
		files[name] = readFile(t, folder+"/"+name)
		if strings.HasPrefix(files[name], "\x1f\x8b") {
			text, err := textfile.Decode(name, files[name], textfile.DefaultLimit)
			files[name] = "gzip of " + text.Text
			return err
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func renameSame(t *testing.T, got, want map[string]string) {
	t.Helper()
	for name := range maps.Keys(got) {
		if got[name] != want[name] {
			t.Errorf("%s is\n%s\nwant\n%s", name, got[name], want[name])
		}
	}
}

func renameRuns(t *testing.T, args string) result {
	t.Helper()
	r := levelio(t, strings.Fields("rename "+args)...)
	if r.code != 0 {
		t.Fatalf("rename %s: %+v", args, r)
	}
	return r
}

func renameRefused(t *testing.T, args, why string) {
	t.Helper()
	before := renameSnapshot(t, ".")
	r := levelio(t, strings.Fields("rename "+args)...)
	if checkHas(t, r.err, why); r.code == 0 {
		t.Errorf("rename %s: %+v", args, r)
	}
	renameSame(t, renameSnapshot(t, "."), before)
}

// renameExtras use names in every way and format that a rename has to follow.
var renameExtras = map[string]string{
	"paths.xml": "\ufeff<level>\r\n<!-- crate color rubber -->\r\n<lamp color = '1 0 0'\r\n template='wet'></lamp >\r\n" +
		`<switch target="/level/lamp[1]"/><sign words="/level/lamp[1]"/>
<instance file="prefabs/tower.xml">
 <override target="lamp[1]" unset="shape,  glare"><properties color="0 1 0" template="rubber"/></override>
 <override target="/level/floor" unset="color"><properties density="3"/><lamp color="1 1 0"/></override>
 <remove target="/level/lamp"/>
</instance></level>`,
	"l.json": `{"children": [ // crate
  {"properties": {"é": 1, "color": [1, 0, 0.50], "template": "rubber", "density": 2}, "class": "crate"},
  {"class": "lamp", "properties": {"color": "1 1 1", "glare": 0.10}}
], "class": "level"}`,
	"l.yaml": `class: level
children:
  - class: 'lamp' # color
    properties:
      color: [1, 0, 0] # red
      template: "rubber"
  - class: crate
    properties: &shared {"color": 0 1 0, density: 2}
  - {class: crate, properties: *shared}
`,
	"j/templates.json": `{"class": "templates", "children": [
  {"class": "template", "properties": {"name": "rubber"}, "children": [{"class": "properties", "properties": {"color": [1, 1, 0], "density": 1.10}}]},
  {"class": "template", "properties": {"name": "wet", "extends": "rubber"}}
]}`,
	"j/l.xml": `<level><crate template="wet"/><lamp template="rubber"/></level>`,
	"y/templates.yaml": `class: templates
children:
  - class: template
    properties:
      name: rubber
      color: [1, 1, 0] # yellow
      density: 1.10
`,
	"y/l.xml": `<level><crate template="rubber"/></level>`,
}

var renameCases = []struct{ there, back, diff string }{
	{"property body.density weight", "property body.weight density", "= property body.weight, renamed from density"},
	{"property body.color tint", "property body.tint color", "= property body.tint, renamed from color"},
	{"property lamp.glare flare", "property lamp.flare glare", "= property lamp.flare, renamed from glare"},
	{"property body.density Density", "property body.Density density", "= property body.Density, renamed from density"},
	{"class body solid", "class solid body", "= class solid, renamed from body"},
	{"class lamp light", "class light lamp", "= class light, renamed from lamp"},
	{"template rubber latex", "template latex rubber", "= template latex, renamed from rubber"},
}

func renameGames(t *testing.T) {
	t.Helper()
	diffGames(t)
	for name, text := range renameExtras {
		writeFile(t, "a/"+name, text)
		writeFile(t, "b/"+name, text)
	}
	for _, folder := range []string{"a/", "b/"} {
		writeFile(t, folder+"z.xml.gz", checkGzip(t, `<level><crate color="1 0 0" density="2" template="rubber"/><lamp/></level>`))
	}
}

func TestRenameThereAndBackRestoresEveryByte(t *testing.T) {
	for _, c := range renameCases {
		t.Run(c.there, func(t *testing.T) {
			renameGames(t)
			problems := levelio(t, "check", "b").out
			renameRuns(t, c.there+" b")
			if now := levelio(t, "check", "b"); now.out != problems {
				t.Errorf("check said %s and now says %+v", problems, now)
			}
			between := levelio(t, "diff", "a", "b").out
			checkHas(t, between, c.diff)
			for line := range strings.Lines(between) {
				if strings.HasPrefix(line, " ") && strings.TrimSpace(line) != c.diff {
					t.Fatalf("the diff has more than the rename:\n%s", between)
				}
			}
			renameRuns(t, c.back+" b")
			renameSame(t, renameSnapshot(t, "b"), renameSnapshot(t, "a"))
		})
	}
}

func TestARenamedPropertyKeepsItsValues(t *testing.T) {
	renameGames(t)
	renameRuns(t, "property body.density weight b")
	for _, name := range []string{"yard.xml", "paths.xml", "l.json", "l.yaml", "j/l.xml", "y/l.xml", "z.xml.gz"} {
		before, after := levelio(t, "dump", "a/"+name).out, levelio(t, "dump", "b/"+name).out
		if checkHas(t, before, `"density":`); after != strings.ReplaceAll(before, `"density":`, `"weight":`) {
			t.Errorf("%s was\n%s\nand is\n%s", name, before, after)
		}
	}
}

func TestRenameFinishesWhateverWasWritten(t *testing.T) {
	for _, c := range renameCases {
		t.Run(c.there, func(t *testing.T) {
			renameGames(t)
			renameRuns(t, c.there+" b")
			before, after := renameSnapshot(t, "a"), renameSnapshot(t, "b")
			changed := slices.DeleteFunc(slices.Sorted(maps.Keys(after)), func(name string) bool { return before[name] == after[name] })
			for _, name := range changed {
				for _, alone := range []bool{true, false} { // only this file is yet to do, or only this one is done
					for _, other := range changed {
						if (other == name) == alone {
							writeFile(t, "b/"+other, readFile(t, "a/"+other))
						}
					}
					renameRuns(t, c.there+" b")
					renameSame(t, renameSnapshot(t, "b"), after)
				}
			}
			checkHas(t, renameRuns(t, c.there+" b").out, "nothing to do")
		})
	}
}

func TestRenameKeepsATemplateKeyThatAnotherClassUses(t *testing.T) {
	renameGames(t)
	renameRuns(t, "property body.color tint b")
	checkHas(t, readFile(t, "b/templates.xml"), `density="7.8" color="0.6 0.65 0.7" tint="0.6 0.65 0.7"/>`)
	checkHas(t, readFile(t, "b/paths.xml"), `<properties color="0 1 0"`, `unset="tint"`, `<lamp color="1 1 0"/>`)
	checkHas(t, readFile(t, "b/l.json"), `"tint": [1, 0, 0.50], "template"`, `{"color": "1 1 1"`)
}

func TestRenameWithoutAClassFile(t *testing.T) {
	files := map[string]string{
		"templates.xml": `<templates><template name="both" c="1"/><template name="ours" c="2"/><template name="theirs" c="3"/><template name="idle" c="4"/></templates>`,
		"l.xml":         `<level><box template="both" c="0" c="5"/><box template="ours"/><decal template="both" c="6"/><decal template="theirs"/></level>`,
	}
	project(t, files)
	before := renameSnapshot(t, ".")
	renameRuns(t, "property box.c d .")
	checkHas(t, readFile(t, "templates.xml"), `"both" c="1" d="1"/>`, `"ours" d="2"/>`, `"theirs" c="3"/>`, `"idle" c="4" d="4"/>`)
	checkHas(t, readFile(t, "l.xml"), `d="0" d="5"`, `c="6"`)
	checkHas(t, renameRuns(t, "property box.c d .").out, "nothing to do")
	renameRuns(t, "property box.d c .")
	renameSame(t, renameSnapshot(t, "."), before)
	renameRefused(t, "class box decal .", "give --merge")
	renameRuns(t, "class --merge box decal .")
	checkHas(t, readFile(t, "l.xml"), "!box")
}

func TestRenameMendsTyposAndFormerNames(t *testing.T) {
	sampleGame(t)
	writeFile(t, "l.xml", `<level><crate mass="2" colr="1" template="rubbr"/><crat Friction="1"/><crate color="1" density="1" template="rubber"/></level>`)
	for _, args := range []string{"property body.mass density", "property crate.colr color", "template rubbr rubber", "class crat crate", "property body.friction grip"} {
		renameRuns(t, args+" .")
	}
	checkHas(t, readFile(t, "l.xml"), `<crate density="2" color="1" template="rubber"/><crate grip="1"/>`)
	checkWants(t, ".")
}

func TestRenameRefuses(t *testing.T) {
	for _, c := range []struct{ args, file, text, why string }{
		{args: "property body.density friction", why: "collision: body has a property"},
		{args: "property body.density health", why: "collision: crate has a property"},
		{args: "property body.density mass", why: "former name"},
		{args: "property body.mass weight", why: `stands for "density"`},
		{args: "property crate.density weight", why: "rename body.density"},
		{args: "property body.densty weight", why: `did you mean "body.density"?`},
		{args: "property crate.health glare", why: "collision"},
		{args: "property body.density name", why: "a meaning of its own"},
		{args: "property density weight", why: "CLASS.OLD"},
		{args: "class crate Door", why: "collision"},
		{args: "class crat box", why: `did you mean "crate"?`},
		{args: "template rubber steel", why: "collision"},
		{args: "template rubber a,b", why: "comma"},
		{"property body.density w", "z.xml", `<crate density="1" w="2"/>`, "z.xml:1:20: error: collision"},
		{"property body.density w", "z/templates.xml", `<templates><template name="t" density="1" w="2"/></templates>`, "collision"},
		{"property body.density w", "z.xml", "<level>", "z.xml:1:"},
		{"property body.density w", "z.xml", `<instance file="no.xml"><override target="a" unset="density"/></instance>`, "its prefab is missing"},
		{"property body.color w", "z.yaml", "class: level\nchildren:\n- {class: crate, properties: &p {color: 1}}\n- {class: lamp, properties: *p}\n", "can't be rewritten"},
		{"property body.density rotation", "z.tmx", `<map version="1.10" orientation="orthogonal" width="1" height="1" tilewidth="1" tileheight="1"><objectgroup id="1">
<object id="1" type="crate"><properties><property name="density" value="2"/></properties></object></objectgroup></map>`, "z.tmx:2:"},
	} {
		t.Run(c.args, func(t *testing.T) {
			sampleGame(t)
			if c.file != "" {
				writeFile(t, c.file, c.text)
			}
			renameRefused(t, c.args+" .", c.why)
		})
	}
}

func TestRenameWritesNothingIfOneFileIsReadOnly(t *testing.T) {
	sampleGame(t)
	if err := os.Chmod("yard.xml", 0o444); err != nil {
		t.Fatal(err)
	}
	renameRefused(t, "class crate box .", "yard.xml is read-only")
}

func TestRenameDryRunShowsTheDiff(t *testing.T) {
	sampleGame(t)
	before := renameSnapshot(t, ".")
	for _, args := range []string{"--dry-run template rubber latex .", "template --dry-run rubber latex ."} {
		checkHas(t, renameRuns(t, args).out, "--- a/yard.xml\n+++ b/yard.xml\n", "\n+\t<template name=\"wet\" extends=\"latex, shiny\">")
	}
	checkHas(t, renameRuns(t, "template --dry-run --json rubber latex .").out, `{"file":"templates.xml","changes":2,"diff":"--- a/`)
	renameSame(t, renameSnapshot(t, "."), before)
}

func TestRenameWarnsOfWhatKeepsTheOldName(t *testing.T) {
	sampleGame(t)
	writeFile(t, "s.lua", "mgGet('bulb.color')\nmgGet('crate1.health')")
	r := renameRuns(t, "property crate.health life yard.xml s.lua")
	checkHas(t, r.err, "cellar.xml:9:10: warning: this level is outside the paths", "s.lua:2:7: warning:", "!s.lua:1:")
	writeFile(t, "page.xml", `<html><crate health="1"/></html>`)
	checkHas(t, renameRuns(t, "property crate.health life .").err, "page.xml:1:14: warning: this file doesn't look like a level")
	checkHas(t, readFile(t, "cellar.xml"), `life="500"`)
}

func TestRenameThereAndBackInRealGames(t *testing.T) {
	checkCorpus(t)
	for _, folder := range []string{"smashhit/older-revisions", "teardown/older-revisions"} {
		if err := os.RemoveAll(folder); err != nil {
			t.Fatal(err)
		}
	}
	for _, classes := range []bool{false, true} {
		if classes {
			writeFile(t, "classes.xml", levelio(t, "infer", ".").out)
		}
		before := renameSnapshot(t, ".")
		for _, c := range [][2]string{
			{"property box.color paint", "property box.paint color"}, {"property obstacle.param3 p3", "property obstacle.p3 param3"},
			{"class vox voxels", "class voxels vox"}, {"template bee_st hive", "template hive bee_st"},
		} {
			checkHas(t, renameRuns(t, c[0]+" .").out, " changes\n")
			renameRuns(t, c[1]+" .")
			renameSame(t, renameSnapshot(t, "."), before)
		}
	}
}
