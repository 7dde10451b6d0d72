package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

// inferLevel has n crates, each with the attributes for its number, and more elements.
func inferLevel(n int, attributes func(i int) string, more string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "<crate %s/>\n", attributes(i))
	}
	return "<level>\n" + b.String() + more + "</level>"
}

func TestInferLearnsKinds(t *testing.T) {
	project(t, map[string]string{
		"templates.xml": `<templates><template name="t" bounce=".5"/><template name="idle" bounce="1" grip=".2"/></templates>`,
		"l.xml": inferLevel(40, func(i int) string {
			return fmt.Sprintf(`name="c%[1]d" template="t" count="%[1]d" mass="%[1]d.5" pos="%[1]d 0 .1" uv="0 %[1]d" color="1 0 .%[1]d" tag="%[1]d x" wait="%[1]dms"`+
				` next="c%d" shape="%s" lit="%t" hidden="%d" size="%s"`, i, (i+1)%40, []string{"box", "ball", "box"}[i%3], i%2 == 0, i%2, []string{"2", "1 2 3"}[i%2])
		}, `<crate param1="a" param2="b"/>`),
		"l.yaml":      "class: level\nchildren:\n  - class: lamp\n    properties: {glare: 0.5}\n",
		"classes.xml": "", // as a shell leaves it for "levelio infer . > classes.xml"
	})
	r := levelio(t, "infer", ".")
	for name, kind := range map[string]string{
		"count": "int", "mass": "float", "pos": "vec3", "uv": "vec2", "color": "color", "tag": "string", "wait": "duration", "next": "ref",
		"shape": "enum", "lit": "bool", "hidden": "bool", "size": "vec3", "bounce": "float", "grip": "float", "glare": "float", "param2": "string",
	} {
		checkHas(t, r.out, fmt.Sprintf(`name=%q type=%q`, name, kind))
	}
	checkHas(t, r.out, `choices="box ball"`, `uniform="true"`)
	writeFile(t, "classes.xml", r.out)
	if checked := levelio(t, "check", "--strict", "."); r.code != 0 || r.err != "" || checked.code != 0 {
		t.Errorf("%+v\ncheck: %+v", r, checked)
	}
	var report struct{ Classes []struct{ Name string } }
	if err := json.Unmarshal([]byte(levelio(t, "infer", "--json", ".").out), &report); err != nil || len(report.Classes) != 3 {
		t.Errorf("%v: %+v", err, report)
	}
}

func TestInferReportsSuspectedTyposAndDoesNotLearnThem(t *testing.T) {
	project(t, map[string]string{"l.xml": inferLevel(60, func(i int) string {
		return fmt.Sprintf(`name="c%[1]d" color="1 0 0" scale="%[1]d.5" tile="1" shape="%s"`, i, []string{"cube", "sphere"}[i%2])
	}, `<crate colr="1 0 0"/>
<crate scale=".1]"/>
<crate shape="spehre"/>
<crat/>
<crate nam="x"/>
<lamp scale=".1]"/>
<crate tileX="2" scale="big"/>
`)})
	r := levelio(t, "infer", ".")
	checkHas(t, r.err, `l.xml:62:8: warning: suspected typo: property "colr" (used once); did you mean "color" (used 60 times)?`, "!tileX")
	checkHas(t, r.out, "!colr", "!spehre", `!"crat"`, `!"nam"`, `"tileX"`, `!"scale" type="string"`)
	writeFile(t, "classes.xml", r.out)
	checkWants(t, ".", "l.xml:62 unknown-property", "l.xml:63 bad-value", "l.xml:64 bad-value", "l.xml:65 unknown-class",
		"l.xml:66 unknown-property", "l.xml:67 bad-value", "l.xml:68 bad-value")
	if strict := levelio(t, "infer", "--strict", "."); r.code != 0 || strict.code != exitFailure {
		t.Errorf("exit %d, and strictly %d", r.code, strict.code)
	}
}

func TestInferLearnsNamesThatOnlyLookLikeTypos(t *testing.T) {
	project(t, map[string]string{"l.xml": inferLevel(30, func(int) string { return `slot.1.item="a" text.color="b" angle="1"` },
		`<crate slot.12.item="a" text.bold="c" angle="1" Angle="2"/><crates><crate/></crates><Crate lid="1"/>`)})
	r := levelio(t, "infer", ".")
	checkHas(t, r.err, `class "Crate"`)
	writeFile(t, "classes.xml", r.out)
	checkWants(t, ".", "classes.xml:9 spelling", "l.xml:32 spelling")
}

func TestInferCountsAPrefabOnceAndLearnsFromOverrides(t *testing.T) {
	project(t, map[string]string{
		"p.xml": `<level><crate name="c" colr="1 1 1"/></level>`,
		"l.xml": inferLevel(8, func(int) string { return `color="1 0 0"` }, strings.Repeat(`<instance file="p.xml"/>`, 50)+
			`<instance file="p.xml"><override target="c"><properties health="3"/></override></instance>`),
	})
	r := levelio(t, "infer", ".")
	checkHas(t, r.err, `"colr" (used once)`)
	checkHas(t, r.out, `"health"`, "!override", "!properties")
}

func TestInferGoesOnPastABrokenFile(t *testing.T) {
	project(t, map[string]string{"a.xml": "<level>", "b.xml": `<level><crate a="1"/></level>`, "none/x.txt": "x"})
	if r := levelio(t, "infer", "."); r.code != exitFailure || !strings.HasPrefix(r.err, "a.xml:1:") || !strings.Contains(r.out, "crate") {
		t.Errorf("%+v", r)
	}
	if r := levelio(t, "infer", "none"); r.code != exitFailure || r.out != "" {
		t.Errorf("%+v", r)
	}
}

func TestInferThenCheckFindsTheSlipsOfRealGames(t *testing.T) {
	checkCorpus(t)
	writeFile(t, "teardown/planted.xml", "<scene>\n<light colr=\"1 1 1\"/>\n<vox scale=\".1]\"/>\n</scene>")
	writeFile(t, "classes.xml", levelio(t, "infer", ".").out)
	r := levelio(t, "check", ".")
	checkHas(t, r.err, `attribute "param3" is repeated`, `unknown template "basic"`, "game.xml.mp3:10:2: error: mismatched tag", "Jet.xml:32:4: error: mismatched tag",
		`planted.xml:2:8: warning: light has no property "colr"; did you mean "color"?`, `planted.xml:3:6: warning: vox.scale: ".1]" is not a number`)
	if lines := strings.Count(r.err, "\n"); lines > 120 {
		t.Errorf("the report has %d lines", lines)
	}
}

func TestInferLearnsFromEveryLetterCaseOfAName(t *testing.T) {
	project(t, map[string]string{
		"templates.xml": `<templates><template name="t" Range="2.5"/></templates>`,
		"l.xml": inferLevel(30, func(i int) string { return fmt.Sprintf(`delay="%d" range="%[1]d" template="t"`, i) },
			`<crate Delay="0.5"/><Crate SIZE="1 2 3"/><crate size="1 2 4"/><crate size="1 2 5"/>`),
	})
	r := levelio(t, "infer", "--strict", ".")
	checkHas(t, r.out, `name="delay" type="float"`, `name="range" type="float"`, `name="size" type="vec3"`, "!Delay", "!Range", "!SIZE", "!Crate")
	checkHas(t, r.err, `note: property "Delay" (used once) is taken as "delay"`, `note: class "Crate" (used once) is taken as "crate"`, "!typo")
	writeFile(t, "classes.xml", r.out)
	if checked := levelio(t, "check", "--strict", "."); checked.code != 0 {
		t.Errorf("check: %+v", checked)
	}
}

func TestInferLetsNoSpellingCrowdOutATypo(t *testing.T) {
	var more strings.Builder
	for i := range 600 {
		fmt.Fprintf(&more, `<crate key%[1]d="1"/><crate key%[1]d="1"/><crate Key%[1]d="1"/>`+"\n", i)
	}
	project(t, map[string]string{"l.xml": inferLevel(9, func(int) string { return `weight="1"` }, more.String()+`<crate wieght="1"/>`)})
	r := levelio(t, "infer", ".")
	if typo := strings.Index(r.err, `"wieght"`); typo < strings.LastIndex(r.err, "note:") {
		t.Errorf("the typo is at %d, and not after the notes", typo)
	}
}

func TestInferCountsEachRepeatOnce(t *testing.T) {
	project(t, map[string]string{
		"templates.xml": `<templates><template name="t" colr="1 0 0"/></templates>`,
		"l.xml": inferLevel(2000, func(i int) string { return fmt.Sprintf(`mass="%d.5" color="1 1 1"`, i) },
			strings.Repeat(`<crate mass="heavy"/>`, 35)+`<crate template="t"/><lamp template="t" color="1 1 1"/><sign template="t" color="1 1 1"/>`),
	})
	r := levelio(t, "infer", ".")
	checkHas(t, r.err, "and 34 more", `"colr" (used once)`, "!and 2 more")
}

func TestInferTellsNamesInRegularUseFromCopiedSlips(t *testing.T) {
	for _, c := range []struct {
		rare, common string
		uses         int
		slip         bool
	}{
		{"minrotation", "maxrotation", 12, false}, {"minrotation", "maxrotation", 1, false}, {"Fire", "Wire", 5, false},
		{"rack", "rock", 5, false}, {"lock", "block", 5, false}, {"hspeed", "vspeed", 5, false},
		{"colr", "color", 12, true}, {"wieght", "weight", 5, true}, {"hiddenn", "hidden", 5, true}, {"dansity", "density", 5, true},
	} {
		for _, element := range []string{`<%s/>`, `<a %s="1"/>`, `<a kind="%s"/><a kind="other"/>`} {
			uses := func(name string, n int) string { return strings.Repeat(fmt.Sprintf(element, name), n) }
			project(t, map[string]string{"l.xml": "<level>" + uses(c.common, 400) + uses(c.rare, c.uses) + "</level>"})
			r := levelio(t, "infer", ".")
			if suspected := strings.Contains(r.err, "suspected typo"); suspected != c.slip {
				t.Errorf("%s beside %s in %s: suspected is %v", c.rare, c.common, element, suspected)
			}
			if learned := strings.Contains(r.out, c.rare+`"`); learned == c.slip {
				t.Errorf("%s beside %s in %s: learned is %v", c.rare, c.common, element, learned)
			}
		}
	}
}

func TestInferNotesATwinOfABuiltInNameWhateverTheCounts(t *testing.T) {
	project(t, map[string]string{"l.xml": `<level><a temlpate="x"/><a template="x"/><b naem="1"/><b naem="2"/><b name2="x"/></level>`})
	r := levelio(t, "infer", ".")
	checkHas(t, r.err, `note: property "temlpate" (used once) is declared; did you mean the built-in "template"?`,
		`note: property "naem" (used 2 times) is declared; did you mean the built-in "name"?`, `!property "name2"`)
	checkHas(t, r.out, `"temlpate"`, `"naem"`)
}

func TestInferDoesNotLearnAThirdSpellingOfTwoProperties(t *testing.T) {
	for _, objects := range []string{`<a hp="1" HP="x"/><a Hp="2"/>`, `<a Hp="2"/><a hp="1" HP="x"/>`} {
		project(t, map[string]string{"l.xml": "<level>" + objects + "</level>"})
		r := levelio(t, "infer", ".")
		checkHas(t, r.err, `warning: suspected typo: property "Hp" (used once); did you mean "hp" or "HP"?`)
		checkHas(t, r.out, `"hp"`, `"HP"`, `!"Hp"`)
		writeFile(t, "classes.xml", r.out)
		checkHas(t, levelio(t, "check", ".").err, `no property "Hp"`)
		checkEdit(t, "classes.xml", `<property name="hp"`, `<property name="Hp" type="int"/><property name="hp"`)
		checkHas(t, levelio(t, "check", ".").err, "!l.xml")
	}
}
