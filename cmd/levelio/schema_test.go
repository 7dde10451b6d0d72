package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/propbag/propbag/classdef"
)

// markedLines returns the lines of a file that xmllint refuses under game.xsd.
func markedLines(t *testing.T, path string) map[int]bool {
	t.Helper()
	if _, err := exec.LookPath("xmllint"); err != nil && os.Getenv("PROPBAG_REQUIRE_XMLLINT") == "" {
		t.Skip("xmllint is not installed")
	}
	out, err := exec.CommandContext(t.Context(), "xmllint", "--noout", "--schema", "game.xsd", path).CombinedOutput()
	if !strings.Contains(string(out), " validates") && !strings.Contains(string(out), " fails to validate") {
		t.Fatalf("xmllint: %v\n%s", err, out)
	}
	lines := map[int]bool{}
	for _, m := range regexp.MustCompile(`(?m)^[^:]+:(\d+): `).FindAllStringSubmatch(string(out), -1) {
		line, _ := strconv.Atoi(m[1])
		lines[line] = true
	}
	return lines
}

func writeSchema(t *testing.T) {
	t.Helper()
	if r := levelio(t, "schema", "--out", "game.xsd"); r != (result{}) {
		t.Fatalf("%+v", r)
	}
}

func TestTheSampleGameFitsItsSchema(t *testing.T) {
	sampleGame(t)
	writeSchema(t)
	prefabs, _ := filepath.Glob("prefabs/*.xml")
	for _, path := range append(prefabs, "yard.xml", "templates.xml") {
		if marked := markedLines(t, path); len(marked) > 0 {
			t.Errorf("%s is marked at %v", path, marked)
		}
	}
}

const schemaClasses = `<classes>
<record name="drop"><property name="chance" type="float" min="0" max="1"/></record>
<class name="crate">
  <property name="density" type="float" min="0" max="20" was="mass" doc="kg per litre &amp; &lt;more&gt;"/>
  <property name="hit points" type="uint"/>
  <property name="shape" type="enum" choices="box, a.b (c), $1"/>
  <property name="loot" type="list" of="drop"/>
</class>
<class name="remove"><property name="ui:size"/></class>
</classes>`

func TestASchemaMarksTyposAndNothingElse(t *testing.T) {
	project(t, map[string]string{"classes.xml": schemaClasses, "caves/templates.xml": `<templates><template name="rubber" density="2"/></templates>`})
	writeSchema(t)
	for text, isTypo := range map[string]bool{
		`<crate name="a" uid="u" template="Rubber" mass="2" hit_x0020_points="3" shape="A.b (c)">text</crate>`: false,
		`<crate template="" shape="$1" loot.length="2" loot.31.chance=".5"><group any="thing"/></crate>`:       false,
		`<parameter name="key" sets="a.density"/><remove other="1"/>`:                                          false,
		`<instance file="a.xml" key="1"><remove target="a"/><crate/></instance>`:                               false,
		`<instance><override target="a" unset="mass"><properties name="b" density="1"/></override></instance>`: false,

		`<crat/>`: true, `<crate densty="1"/>`: true, `<crate density="21"/>`: true, `<crate density="heavy"/>`: true,
		`<crate template="ruber"/>`: true, `<crate shape="axb (c)"/>`: true, `<crate hit_x0020_points="-1"/>`: true,
		`<crate hit_x0020_points="1.5"/>`: true, `<crate loot.0.chanse="1"/>`: true, `<crate loot.0.chance="2"/>`: true,
		`<instance><remove tagret="a"/></instance>`:                          true,
		`<instance><override><properties densty="1"/></override></instance>`: false, // the class "remove" takes any name
	} {
		writeFile(t, "a.xml", "<level>"+text+"</level>")
		if marked := len(markedLines(t, "a.xml")) > 0; marked != isTypo {
			t.Errorf("%s: marked is %v", text, marked)
		}
	}
	if want := `kg per litre &amp; &lt;more&gt; (float, at least 0, at most 20, default &quot;0&quot;)`; !strings.Contains(readFile(t, "game.xsd"), want) {
		t.Errorf("the schema lacks the doc %s", want)
	}
}

func TestASchemaTakesEveryValueThatTheLibraryDoes(t *testing.T) {
	texts := []string{
		"", "0", "1", "-1", "+2", "2", "010", "08", " 1 ", "1.", "1.0", "1.9", ".5", "-.5", "1e3", "1E-05", "1.5e3", "0.25f", "1f", "0x10", "0b11", "0o7",
		"1_000", "inf", "-Inf", "Infinity", "NaN", "true", "False", "YES", "off", "t", "y", "maybe", "1,5", "1 2", "1 2 3", "1 2 3 4", "1 2 3 4 5",
		"1,0,1", "1;0;1", "(1, 0.5, 1)", "[1 2]", "{1,2}", "1, 2,", "1\t2", "1f 2f", "1 x 1", "#f0f", "#f0f8", "#FF00ff", "#ff00ff80", "#ff00f",
		"250ms", "1m30s", "-1.5h", "1 s", "5µs", "soon",
	}
	for kind := classdef.Bool; kind <= classdef.Duration; kind++ {
		t.Run(kind.String(), func(t *testing.T) {
			classes := fmt.Sprintf(`<classes><class name="a"><property name="v" type="%v"/></class></classes>`, kind)
			project(t, map[string]string{"classes.xml": classes, "a.xml": `<level><a v="` + strings.Join(texts, "\"/>\n<a v=\"") + `"/></level>`})
			writeSchema(t)
			declared, _, err := classdef.Read("classes.xml", []byte(classes))
			if err != nil {
				t.Fatal(err)
			}
			marked := markedLines(t, "a.xml")
			for i, text := range texts {
				if isSound := declared[0].Property("v").Check(text) == nil; isSound && marked[i+1] {
					t.Errorf("%q is marked", text)
				} else if isNonsense := text == "maybe" || text == "1 x 1" || text == "#ff00f" || text == "1 2 3 4 5"; isNonsense && !marked[i+1] {
					t.Errorf("%q is not marked", text)
				}
			}
		})
	}
}

func TestFilesThatNameTheirSchemaLoadWithoutAWarning(t *testing.T) {
	const named = ` xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="game.xsd"`
	project(t, map[string]string{
		"classes.xml":   `<classes><class name="level"/><class name="crate"><property name="mass"/></class></classes>`,
		"templates.xml": `<templates` + named + `><template name="heavy" mass="9"/></templates>`,
		"a.xml":         `<level` + named + `><instance file="b.xml"/></level>`,
		"b.xml":         `<?xml-model href="game.xsd"?><level` + named + `><crate name="c" template="heavy"/></level>`,
	})
	writeSchema(t)
	if r := levelio(t, "check", "--strict", "."); r.code != 0 || strings.Contains(r.out+r.err, "xsi") {
		t.Errorf("check: %+v", r)
	}
	if r := levelio(t, "infer", "."); r.code != 0 || strings.Contains(r.out+r.err, "xsi") {
		t.Errorf("infer: %+v", r)
	}
	if r := levelio(t, "get", "--strict", "a.xml", "c.mass"); r != (result{out: "9\n"}) {
		t.Errorf("get: %+v", r)
	}
	for _, path := range []string{"a.xml", "b.xml", "templates.xml"} {
		if marked := markedLines(t, path); len(marked) > 0 {
			t.Errorf("%s is marked at %v", path, marked)
		}
	}
}

func TestSchemaRefusals(t *testing.T) {
	project(t, map[string]string{"one/classes.xml": schemaClasses, "two/classes.xml": schemaClasses, "none/a.xml": "<level/>", "bad/classes.xml": "<classes>", "mine.xsd": "<mine/>"})
	for command, want := range map[string]string{
		"schema none":                      "has no classes.xml",
		"schema bad":                       "is never closed",
		"schema nowhere":                   "nowhere",
		"schema --out mine.xsd one":        "was not written by levelio schema",
		"schema --check --out new.xsd one": "is missing",
	} {
		if r := levelio(t, strings.Fields(command)...); r.code != exitFailure || !strings.Contains(r.err, want) {
			t.Errorf("%s: %+v", command, r)
		}
	}
	if err := os.RemoveAll("bad"); err != nil {
		t.Fatal(err)
	}
	if r := levelio(t, "schema"); r.code != exitFailure || !strings.Contains(r.err, "one class file") {
		t.Errorf("two games: %+v", r)
	}
}

func TestSchemaSaysWhatToDoAboutAClassThatOnlyGoDeclares(t *testing.T) {
	project(t, map[string]string{"classes.xml": `<classes><class name="ogre" extends="enemy"/></classes>`})
	if r := levelio(t, "schema"); r.code != exitFailure || !strings.Contains(r.err, `unknown class "enemy"`) || !strings.Contains(r.err, "leveltest.CheckClasses") {
		t.Errorf("%+v", r)
	}
}
