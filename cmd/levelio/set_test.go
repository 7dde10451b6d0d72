package main

import (
	"strings"
	"testing"
)

func TestSetChangesOneValueAndUnsetRestoresTheFile(t *testing.T) {
	sampleGame(t)
	before := readFile(t, "yard.xml")
	for _, at := range []string{"ground.color", "right/lamp.color", "/level/group[1]/crate[2].color"} {
		if r := levelio(t, "set", "yard.xml", at, "-1 0 0"); r != (result{}) {
			t.Errorf("set %s: %+v", at, r)
		}
		if r := levelio(t, "get", "yard.xml", at); r != (result{out: "-1 0 0\n"}) {
			t.Errorf("get %s: %+v", at, r)
		}
		if r := levelio(t, "unset", "yard.xml", at); r != (result{}) || readFile(t, "yard.xml") != before {
			t.Errorf("unset %s: %+v\n%s", at, r, readFile(t, "yard.xml"))
		}
	}
}

func TestRefusedSetLeavesTheFileAsItWas(t *testing.T) {
	sampleGame(t)
	before := readFile(t, "yard.xml")
	for want, args := range map[string][]string{
		`levelio: crate has no property "densty"; did you mean "density"?`: {"yard.xml", "crate1.densty", "1"},
		`levelio: crate.density: "21" is above the maximum of 20`:          {"yard.xml", "crate1.density", "21"},
		`levelio: sign.words: XML cannot hold the character U+001B`:        {"yard.xml", "flag.words", "\x1b[2J"},
		`levelio: ambiguous address: "lamp" fits 2 objects`:                {"yard.xml", "lamp.glare", "1"},
		`yard.xml: error: yard.xml can't be a prefab of itself`:            {"yard.xml", "right.file", "yard.xml"},
		`yard.xml:13:2: warning: switch.target: no such object: "gaet"`:    {"--strict", "yard.xml", "/level/switch.target", "gaet"},
		`yard.xml:6:2: warning: no other group has a property "poss"`:      {"--strict", "yard.xml", "stack.poss", "1"},
	} {
		r := levelio(t, append([]string{"set"}, args...)...)
		if r.code != exitFailure || !strings.HasPrefix(r.err, want) || readFile(t, "yard.xml") != before {
			t.Errorf("%q: %+v", args, r)
		}
	}
}

func TestATemplatesKeyIsChangedWhereItStands(t *testing.T) {
	const before = `<templates><template name="a" x="1"><properties y="2" z="3"/></template></templates>`
	project(t, map[string]string{"templates.xml": before, "yard.xml": `<level><crate name="c" template="a"/></level>`})
	for _, command := range []string{"set templates.xml a.x 4", "set templates.xml a.y 5", "unset templates.xml a.z"} {
		if r := levelio(t, strings.Fields(command)...); r.code != 0 {
			t.Fatalf("%s: %+v", command, r)
		}
	}
	if got := readFile(t, "templates.xml"); got != `<templates><template name="a" x="4"><properties y="5"/></template></templates>` {
		t.Error(got)
	}
	for _, command := range []string{"get templates.xml a.y", "get yard.xml c.y"} {
		if r := levelio(t, strings.Fields(command)...); r.out != "5\n" {
			t.Errorf("%s: %+v", command, r)
		}
	}
}

func TestSetAllChangesEveryMatch(t *testing.T) {
	project(t, map[string]string{"a.xml": `<a><b name="x"/><b name="x" v="1"/><b/></a>`})
	for _, c := range [][2]string{
		{"unset --all a.xml x.v", `<a><b name="x"/><b name="x"/><b/></a>`},
		{"set --all a.xml /a/b.v 2", `<a><b name="x" v="2"/><b name="x" v="2"/><b v="2"/></a>`},
	} {
		if r := levelio(t, strings.Fields(c[0])...); r.code != 0 || readFile(t, "a.xml") != c[1] {
			t.Errorf("%s: %+v\n%s", c[0], r, readFile(t, "a.xml"))
		}
	}
}

func TestMalformedFileShowsItsLineWithACaretAndNoColour(t *testing.T) {
	project(t, map[string]string{"a.xml": "<a>\n\t<b x=1/>\n</a>"})
	want := result{code: exitFailure, err: "a.xml:2:7: error: the value of \"x\" must be in straight quotes, found '1'\n    <b x=1/>\n         ^\n"}
	if r := levelio(t, "set", "a.xml", "/a.x", "1"); r != want {
		t.Errorf("%+v", r)
	}
}

func TestDumpIsJSONAndNothingReachesTheTerminalRaw(t *testing.T) {
	project(t, map[string]string{"a.xml": "<a name='\u009b2J\u202e' x='&lt;\"\n'><b/></a>"})
	want := `{"path":"/a","class":"a","properties":{"name":"\u009b2J\u202e","x":"<\"\n"}}
{"path":"/a/b[1]","class":"b","properties":{}}
`
	if r := levelio(t, "dump", "a.xml"); r != (result{out: want}) {
		t.Errorf("%+v", r)
	}
	for _, args := range [][]string{{"tree", "a.xml"}, {"explain", "a.xml", "/a.name"}, {"get", "a.xml", "2J\u202e.x"}} {
		if r := levelio(t, args...); strings.ContainsAny(r.out+r.err, "\u009b\u202e") || r.out+r.err == "" {
			t.Errorf("%q: %+v", args, r)
		}
	}
}

func TestCompletionOffersNamesPropertiesAndChoices(t *testing.T) {
	sampleGame(t)
	for want, args := range map[string][]string{
		"crate1.\n:": {"get", "yard.xml", "cr"}, "crate1.density\n:": {"explain", "yard.xml", "crate1.de"}, "spot\n:": {"set", "cellar.xml", "bulb.shape", "s"},
	} {
		if r := levelio(t, append([]string{"__complete"}, args...)...); !strings.HasPrefix(r.out, want) {
			t.Errorf("%q: %+v", args, r)
		}
	}
}
