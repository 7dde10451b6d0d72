package merge_test

import (
	"testing"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/level"
)

const yard = `<?xml version="1.0"?>
<level name="yard">
  <!-- by the gate -->
  <crate name="a" hp="1" mass="2"/>
  <crate name="b" hp="3" mass="4"/>

  <group name="shed">
    <lamp x="1" y="5" color="red"/>
    <lamp x="2" y="6" color="blue"/>
  </group>
  <group name="barn"/>
  <switch name="s" target="a"/>
  <note>one
two
three</note>
  <instance name="camp" file="camp.xml">
    <override target="tent" size="1"/>
  </instance>
</level>
`

const (
	crateA   = "  <crate name=\"a\" hp=\"1\" mass=\"2\"/>\n"
	crateB   = "  <crate name=\"b\" hp=\"3\" mass=\"4\"/>\n"
	redLamp  = "    <lamp x=\"1\" y=\"5\" color=\"red\"/>\n"
	blueLamp = "    <lamp x=\"2\" y=\"6\" color=\"blue\"/>\n"
	shed     = "  <group name=\"shed\">\n" + redLamp + blueLamp + "  </group>\n"
	barn     = "  <group name=\"barn\"/>\n"
	override = "    <override target=\"tent\" size=\"1\"/>\n"
)

func inBarn(lines string) string { return "  <group name=\"barn\">\n" + lines + "  </group>\n" }

func TestIndependentChangesToXMLGiveTheBytesOfBoth(t *testing.T) {
	for _, s := range []scenario{
		{name: "two values of one object", ours: change{`hp="1"`, `hp="9"`}, theirs: change{`mass="2"`, `mass='.5'`}},
		{name: "an unnamed object", ours: change{`x="1"`, `x="8"`}, theirs: change{`"red"`, `"green"`}},
		{name: "neighbours", ours: change{`x="1"`, `x="8"`}, theirs: change{`x="2"`, `x="9"`}},
		{name: "a value added and one removed", ours: change{` hp="1"`, ``}, theirs: change{`mass="2"`, `mass="2" tag="t"`}},
		{name: "a removal beside a change", ours: change{redLamp, ""}, theirs: change{`x="2"`, `x="9"`}},
		{name: "an insertion beside a change", ours: change{blueLamp, "    <lamp x=\"7\"/>\n" + blueLamp}, theirs: change{`x="2"`, `x="9"`}},
		{name: "a rename and a change", ours: change{`name="b"`, `name="c"`}, theirs: change{`hp="3"`, `hp="5"`}},
		{name: "another class and a change", ours: change{`<crate name="b"`, `<box name="b"`}, theirs: change{`hp="3"`, `hp="5"`}},
		{name: "another order and a change", ours: change{redLamp + blueLamp, blueLamp + redLamp}, theirs: change{`y="5"`, `y="0"`}},
		{name: "a move and a change", ours: change{crateB, "", barn, inBarn("  " + crateB)}, theirs: change{`hp="3"`, `hp="5"`}},
		{name: "a comment and a value", ours: change{"the gate", "the well"}, theirs: change{`hp="1"`, `hp="9"`}},
		{name: "a comment on a changed line", ours: change{`mass="4"/>`, `mass="4"/> <!-- heavy -->`}, theirs: change{`hp="3"`, `hp="5"`}},
		{name: "lines of a text", ours: change{"one", "One"}, theirs: change{"three", "Three"}},
		{name: "the root", ours: change{`"yard"`, `"court"`}, theirs: change{`<level`, `<level fog="1"`}},
		{name: "two values of an override", ours: change{`size="1"`, `size="2"`}, theirs: change{`"tent"`, `"tent" color="red"`}},
		{
			name: "insertions at one place", ours: change{crateB, crateB + "  <c n=\"1\"/>\n"}, theirs: change{crateB, crateB + "  <d n=\"2\"/>\n"},
			both: change{crateB, crateB + "  <c n=\"1\"/>\n  <d n=\"2\"/>\n"},
		},
		{
			name: "the first children of one group", ours: change{barn, inBarn("    <cow/>\n")}, theirs: change{barn, inBarn("    <pig/>\n")},
			both: change{barn, inBarn("    <cow/>\n    <pig/>\n")},
		},
		{
			name: "the same addition", ours: change{crateB, crateB + "  <c n=\"1\"/>\n"}, theirs: change{crateB, crateB + "  <c n='1' />\n", `hp="1"`, `hp="9"`},
			both: change{crateB, crateB + "  <c n=\"1\"/>\n", `hp="1"`, `hp="9"`},
		},
		{
			name: "new overrides of one object", ours: change{override, override + "    <override target=\"fire\" a=\"1\"/>\n"},
			theirs: change{override, override + "    <override target=\"fire\" b=\"2\"/>\n"},
			both:   change{override, override + "    <override target=\"fire\" a=\"1\" b=\"2\"/>\n"},
		},
		{name: "equal objects at two places", ours: change{crateA, crateA + "  <c/>\n"}, theirs: change{barn, barn + "  <c/>\n"}},
		{
			name: "an override that gives way to a like one", ours: change{`"tent"`, `"fire"`}, theirs: change{`size="1"`, `size="1" n="9"`},
			both: change{override, "    <override target=\"fire\" size=\"1\"/>\n    <override target=\"tent\" n=\"9\"/>\n"},
		},
		{
			name: "overrides of one place that mean two objects", ours: change{override, override + "    <override target=\"c[1]\" like=\"k=1\" a=\"1\"/>\n"},
			theirs: change{override, override + "    <override target=\"c[1]\" like=\"k=2\" b=\"1\"/>\n"},
			both:   change{override, override + "    <override target=\"c[1]\" like=\"k=1\" a=\"1\"/>\n    <override target=\"c[1]\" like=\"k=2\" b=\"1\"/>\n"},
		},
		{name: "an override that learns what it is like", ours: change{`"tent"`, `"tent" like="k=1"`}, theirs: change{`size="1"`, `size="2"`}},
		{
			name: "two properties unset", ours: change{`size="1"`, `size="1" unset="a"`}, theirs: change{`size="1"`, `size="1" unset="b c"`},
			both: change{`size="1"`, `size="1" unset="a b c"`},
		},
		{
			name: "both have stamped", ours: change{`x="1"`, `uid="k1" x="1"`}, theirs: change{`x="1"`, `uid="z9" x="1"`, `target="a"`, `target="@z9"`},
			both: change{`x="1"`, `uid="k1" x="1"`, `target="a"`, `target="@k1"`},
		},
		{
			name: "a move out of what is deleted", ours: change{shed, ""}, theirs: change{`hp="1"`, `hp="9"`, redLamp, ""},
			both: change{shed, "", `hp="1"`, `hp="9"`},
		},
		{
			name: "a new comment on what is deleted", ours: change{crateB, ""}, theirs: change{crateB, "  <!-- keep? -->\n" + crateB},
			both: change{crateB, "  <!-- keep? -->\n"},
		},
	} {
		s.run(t, "yard.xml", yard)
	}
}

func TestConflictsInXMLAreNamedAndEitherSideCanWin(t *testing.T) {
	for _, s := range []scenario{
		{
			name: "one value", ours: change{`hp="1"`, `hp="7"`}, theirs: change{`hp="1"`, `hp="8"`},
			conflict: `crate "a": hp: changed in two ways (base "1", ours "7", theirs "8")`,
		},
		{
			name: "an unnamed object", ours: change{`x="2"`, `x="7"`}, theirs: change{` x="2"`, ``},
			conflict: `group "shed"/lamp[2]: x: deleted in theirs and changed in ours (base "2", ours "7", theirs none)`,
		},
		{
			name: "changed and deleted", ours: change{crateB, ""}, theirs: change{`hp="3"`, `hp="8"`},
			conflict: `crate "b": hp: the object is deleted in ours and changed in theirs (base "3", ours none, theirs "8")`,
		},
		{
			name: "changed in two places and deleted", ours: change{`x="1"`, `x="8"`, `x="2"`, `x="9"`}, theirs: change{shed, ""},
			conflict: `group "shed": x: the object is deleted in theirs and changed in ours, at group "shed"/lamp[1]; ` +
				`also at stake: x of group "shed"/lamp[2] (base "1", ours "8", theirs none)`,
		},
		{
			name: "moved into what is deleted", ours: change{crateB, "", barn, inBarn("  " + crateB)}, theirs: change{barn, ""},
			conflict: `group "barn": deleted in theirs and given crate "b" in ours`,
		},
		{
			name: "added to and deleted", ours: change{barn, inBarn("    <cow/>\n")}, theirs: change{barn, ""},
			conflict: `group "barn": deleted in theirs and given group "barn"/cow[1] in ours`,
		},
		{
			name: "used and deleted", ours: change{crateB, ""}, theirs: change{`target="a"`, `target="b"`},
			conflict: `crate "b": deleted in ours and used in theirs by target of switch "s"`,
		},
		{
			name: "renamed twice", ours: change{`name="b"`, `name="c"`}, theirs: change{`name="b"`, `name="d"`},
			conflict: `crate "c": name: changed in two ways (base "b", ours "c", theirs "d")`,
		},
		{
			name: "one name added twice", ours: change{crateB, crateB + "  <c name=\"n\" v=\"1\"/>\n"}, theirs: change{crateB, crateB + "  <c name=\"n\" w=\"2\"/>\n"},
			conflict: `c "n": added by both sides under one name, with other values (base none, ours "v=\"1\"", theirs "w=\"2\"")`,
		},
		{
			name: "a rename to a name that is added", ours: change{`name="b"`, `name="n"`}, theirs: change{barn, barn + "  <c name=\"n\"/>\n"},
			conflict: `crate "n": name: both sides have given this name, to different objects (base "name=\"b\"", ours "name=\"n\"", theirs "name=\"b\" <c name=\"n\"/>")`,
		},
		{
			name: "a parameter for what is deleted", ours: change{crateB, ""}, theirs: change{barn, barn + "  <parameter name=\"p\" sets=\"a.hp b.hp\"/>\n"},
			conflict: `crate "b": deleted in ours and used in theirs by sets of parameter "p"`,
		},
		{
			name: "an override in what is removed", ours: change{override, override + "    <remove target=\"g\"/>\n"}, theirs: change{override, override + "    <override target=\"g/door\" a=\"1\"/>\n"},
			conflict: `instance "camp"/override "g/door": removed in ours and changed in theirs (base none, ours "<remove target=\"g\"/>", theirs "<override target=\"g/door\" a=\"1\"/>")`,
		},
		{
			name: "set and unset", ours: change{`size="1"`, `size="1" unset="hue"`}, theirs: change{`size="1"`, `size="1" Hue="2"`},
			conflict: `instance "camp"/override "tent": hue: changed in two ways (base none, ours "unset=\"hue\"", theirs "Hue=\"2\"")`,
		},
		{
			name: "moved twice", ours: change{crateB, "", barn, inBarn("  " + crateB)}, theirs: change{crateB, "", blueLamp, blueLamp + "  " + crateB},
			conflict: `crate "b": moved to two places (base "in the root", ours "in group \"barn\"", theirs "in group \"shed\"")`,
		},
		{
			name: "a comment", ours: change{"gate", "well"}, theirs: change{"gate", "wall"},
			conflict: `(comment): changed in two ways (base "<!-- by the gate -->", ours "<!-- by the well -->", theirs "<!-- by the wall -->")`,
		},
		{
			name: "beyond recognition", ours: change{`x="1" y="5" color="red"`, `x="8" y="9" color="tan"`}, theirs: change{`"red"`, `"red" on="1"`},
			conflict: `group "shed"/lamp[1]: changed so much that it may not be the same object in ours and theirs ` +
				`(base "x=\"1\" y=\"5\" color=\"red\"", ours "x=\"8\" y=\"9\" color=\"tan\"", theirs "x=\"1\" y=\"5\" color=\"red\" on=\"1\"")`,
		},
	} {
		s.run(t, "yard.xml", yard)
	}
}

func TestMarkersGoRoundTheConflictAloneAndTheRestIsMerged(t *testing.T) {
	ours := change{`hp="1"`, `hp="7"`, `x="1"`, `x="0"`}.of(t, yard)
	theirs := change{`hp="1"`, `hp="8"`, `mass="2"`, `mass="6"`, `hp="3"`, `hp="5"`}.of(t, yard)
	want := change{crateA, "<<<<<<< ours\n" + `  <crate name="a" hp="7" mass="6"/>` + "\n=======\n" + `  <crate name="a" hp="8" mass="6"/>` + "\n>>>>>>> theirs\n",
		`x="1"`, `x="0"`, `hp="3"`, `hp="5"`}.of(t, yard)
	wantOutcome(t, merged(t, "yard.xml", yard, ours, theirs, level.Unsettled),
		outcome{text: want, conflicts: `crate "a": hp: changed in two ways (base "1", ours "7", theirs "8")`})
}

func TestClassesTellEqualValuesAndReferences(t *testing.T) {
	classes, _, err := classdef.Read("classes.xml", []byte(`<classes>
		<class name="crate"><property name="hp" type="float"/><property name="weight" was="mass"/></class>
		<class name="switch"><property name="target" type="ref"/></class></classes>`))
	if err != nil {
		t.Fatal(err)
	}
	typed := options()
	typed.Classes = classes
	ours := change{`hp="1"`, `hp="2.0"`, `name="b"`, `name="c"`, `mass="2"`, `weight="2"`}.of(t, yard)
	theirs := change{`hp="1"`, `hp="2"`, `mass="2"`, `mass="7"`, `target="a"`, `target="b"`}.of(t, yard)
	wantOutcome(t, mergedWith(t, typed, "yard.xml", [3]string{yard, ours, theirs}, level.Unsettled),
		outcome{text: change{`target="a"`, `target="c"`, `weight="2"`, `weight="7"`}.of(t, ours)})
}

func TestTemplatesAndClassesAreKnownByName(t *testing.T) {
	const templates = "<templates>\n  <template name=\"a\"><properties x=\"1\" y=\"2\"/></template>\n  <template name=\"b\"><properties x=\"1\"/></template>\n</templates>\n"
	const b = "  <template name=\"b\"><properties x=\"1\"/></template>\n"
	for _, s := range []scenario{
		{name: "two keys", ours: change{`x="1"`, `x="5"`}, theirs: change{`y="2"`, `y="6"`}},
		{
			name: "a circle", ours: change{`name="b"`, `name="b" extends="a"`}, theirs: change{`name="a"`, `name="a" extends="b"`},
			conflict: `template "b": extends: with the changes of both sides it would extend itself (base none, ours "extends=\"a\"", theirs "extends=\"b\"")`,
		},
		{
			name: "one key in two places", ours: change{`name="a"`, `name="a" h="1"`}, theirs: change{`y="2"`, `y="2" h="2"`},
			conflict: `template "a": h: changed in two ways (base none, ours "h=\"1\"", theirs "h=\"2\"")`,
		},
		{
			name: "a base that is deleted", ours: change{b, ""}, theirs: change{`name="a"`, `name="a" extends="b"`},
			conflict: `template "b": deleted in ours and used in theirs by extends of template "a"`,
		},
	} {
		s.run(t, "templates.xml", templates)
	}
	const classes = "<classes>\n  <class name=\"a\">\n    <property name=\"hp\" type=\"int\" default=\"1\"/>\n  </class>\n</classes>\n"
	add := func(line string) change { return change{"  </class>", "    " + line + "\n  </class>"} }
	for _, s := range []scenario{
		{name: "one declaration", ours: change{`"int"`, `"float"`}, theirs: change{`"1"`, `"2"`}},
		{
			name: "one property declared twice", ours: add(`<property name="n" default="1"/>`), theirs: add(`<property name="n" default="2"/>`),
			conflict: `property "n": default: added in two ways (base none, ours "1", theirs "2")`,
		},
	} {
		s.run(t, "classes.xml", classes)
	}
}
