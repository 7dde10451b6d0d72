package main

import (
	"strings"
	"testing"
)

func TestRunWritesOnlyWhenAsked(t *testing.T) {
	sampleGame(t)
	before := readFile(t, "yard.xml")
	writeFile(t, "s.lua", `local c = level.find "crate1"; c.friction = c.friction * 2; print(mgGet "crate1.friction")`)
	if r := levelio(t, "run", "yard.xml", "s.lua"); r.code != 0 || r.out != "0.4\n" || !strings.Contains(r.err, "--write") || readFile(t, "yard.xml") != before {
		t.Errorf("%+v", r)
	}
	if r := levelio(t, "run", "--write", "yard.xml", "s.lua"); r != (result{0, "0.4\n", ""}) {
		t.Errorf("%+v", r)
	}
	if got := readFile(t, "yard.xml"); got != strings.Replace(before, `".2"`, `"0.4"`, 1) {
		t.Errorf("saved %s", got)
	}
	if r := levelioReading(t, `print(#level.list "crate")`, "run", "yard.xml", "-"); r != (result{0, "4\n", ""}) {
		t.Errorf("%+v", r)
	}
}

func TestRunGivesTheLineOfAnErrorAndWritesNothing(t *testing.T) {
	sampleGame(t)
	before := readFile(t, "yard.xml")
	for source, want := range map[string]string{
		`mgSet("crate1.densty", 2)`: `s.lua:2: error: crate has no property "densty"; did you mean "density"?`,
		`x = = 1`:                   "s.lua:2:5: error: syntax error",
		`while true do end`:         "s.lua:2: error: the script was stopped: it ran for longer than 300ms",
		`dofile "other.lua"`:        "s.lua:2: error: ",
		`mgGet "crat1.density"`:     "s.lua:2: warning: no such object",
		`level.remove "gate"`:       `no such object: "gate"`,
	} {
		writeFile(t, "s.lua", "mgSet('crate1.density', 2)\n"+source)
		r := levelio(t, "run", "--write", "--strict", "--timeout", "300ms", "yard.xml", "s.lua")
		if r.code != exitFailure || strings.Count(r.err, want) != 1 || readFile(t, "yard.xml") != before {
			t.Errorf("%s: %+v", source, r)
		}
	}
	if r := levelio(t, "run", "yard.xml", "absent.lua"); r.code != exitFailure || !strings.Contains(r.err, "absent.lua") {
		t.Errorf("%+v", r)
	}
}
