package main

import (
	"strings"
	"testing"
)

func ldtkSamples(t *testing.T) {
	t.Helper()
	files := map[string]string{}
	for _, name := range []string{"split.ldtk", "split/Hall.ldtkl", "split/Cellar.ldtkl", "split/Attic.ldtkl"} {
		files["new/"+name] = readFile(t, "../../level/ldtk/testdata/"+name)
		files["old/"+name] = files["new/"+name]
	}
	project(t, files)
}

func TestCommandsTakeAnLDtkProjectAndItsLevels(t *testing.T) {
	ldtkSamples(t)
	for _, c := range []struct{ command, want string }{
		{"check --strict new", "4 files checked: no problems"},
		{"set new/split.ldtk captain.life 9", ""},
		{"unset new/split/Hall.ldtkl captain.speed", ""},
		{"get new/split/Hall.ldtkl captain.life", "9\n"},
		{"explain new/split.ldtk captain.life", "Hall.ldtkl:50:"},
		{"tree new/split.ldtk", `Door "hatch"`},
		{"dump new/split.ldtk", `"speed":"0"`},
		{"diff old/split.ldtk new/split.ldtk", `speed: "1.5" -> "0" (default)`},
		{"convert --strict new/split.ldtk keep.yaml", ""},
		{"get keep.yaml recruit.life", "3\n"},
		{"infer new", "<classes/>"},
	} {
		if r := levelio(t, strings.Fields(c.command)...); !strings.Contains(r.out+r.err, c.want) || r.code != 0 && !strings.HasPrefix(c.command, "diff") {
			t.Errorf("%s gives %+v, want %q", c.command, r, c.want)
		}
	}
	if r := levelioReading(t, "spawn Door Attic/Things x=16\nsave\n", "console", "new/split.ldtk"); r.code != 0 {
		t.Errorf("the console gives %+v", r)
	}
	if r := levelio(t, "get", "new/split/Attic.ldtkl", "Things/Door[1].x"); r != (result{out: "16\n"}) {
		t.Errorf("the door that the console spawned gives %+v", r)
	}
}

func TestRenameRefusesANameThatAnLDtkProjectDefines(t *testing.T) {
	ldtkSamples(t)
	// No object is left to use the names, but the editor still offers them.
	if r := levelioReading(t, "remove lever\nremove captain\nsave\n", "console", "new/split.ldtk"); r.code != 0 {
		t.Fatalf("%+v", r)
	}
	const classes = `<classes><class name="Guard"><property name="life" default="3"/></class><class name="Lever"/><class name="crate"/></classes>`
	writeFile(t, "new/classes.xml", classes)
	for _, request := range []string{"property Guard.life hp", "class Lever Switch"} {
		r := levelio(t, strings.Fields("rename "+request+" new")...)
		if r.code != exitFailure || !strings.Contains(r.err, "change it in its own editor") || readFile(t, "new/classes.xml") != classes {
			t.Errorf("rename %s gives %+v, want a refusal", request, r)
		}
	}
	if r := levelio(t, "rename", "class", "crate", "box", "new"); r.code != 0 {
		t.Errorf("a name that the project lacks gives %+v", r)
	}
}

func TestDiffListsAChangeToALevelsFileOnce(t *testing.T) {
	ldtkSamples(t)
	levelio(t, "set", "new/split.ldtk", "captain.speed", "2")
	for _, folders := range [][2]string{{"old", "new"}, {"old/split", "new/split"}} {
		if r := levelio(t, "diff", folders[0], folders[1]); strings.Count(r.out, "speed") != 1 {
			t.Errorf("the diff of %v gives %+v, want the speed once", folders, r)
		}
	}
}
