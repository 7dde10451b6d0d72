package csvgrid_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/propbag/propbag/internal/formattest"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/csvgrid"
)

const templatesFile = `<templates><template name="red"/><template name="Koopa:blue"/></templates>`

func TestGridsAsPeopleSaveThem(t *testing.T) {
	const want = `level{Goomba col="0" row="0"; tile id="0" col="2" row="0"; Koopa template="red" col="1" row="2"}`
	for _, text := range []string{
		"Goomba,,0\n\n,Koopa:red\n",
		"Goomba,-1,0\r\n-1,-1,-1\r\n-1,Koopa:red,-1",
		"Goomba;;0\r\r;Koopa : red\r",
		"Goomba\t\t0\n\t\t\n\tKoopa:red\t\n\n\n",
		"Goomba,\t,\t0\n\n,\tKoopa:red\n",
		"\"Goomba\", \"\" , \"0\"\n\"\"\n , Koopa:red,,,\n",
		"Goomba,-1.000000e+00,0.000000e+00\n\n－１,Koopa:red\n",
		"Goomba;-1,0;0,0\n-1,0;-1,0\n-1,0;Koopa:red\n",
		"sep=|\nGoomba||0\n\n|Koopa:red\n",
		"\ufeff\"SEP=;\"\r\nGoomba;-1,0;0.0\r\n\r\n\u22121;Koopa:red\r\n",
	} {
		lvl := formattest.MustLoad(t, "a.csv", text, "templates.xml", templatesFile)
		if got := formattest.Dump(lvl); got != want || len(lvl.Diagnostics()) > 0 {
			t.Errorf("%q: got %s, %v", text, got, lvl.Diagnostics())
		}
	}
}

func TestACellMayNameATemplate(t *testing.T) {
	lvl := formattest.MustLoad(t, "a.csv", "red,Koopa:blue", "templates.xml", templatesFile)
	if got := formattest.Dump(lvl); got != `level{tile template="red" col="0" row="0"; Koopa template="Koopa:blue" col="1" row="0"}` {
		t.Error(got)
	}
}

func TestLegends(t *testing.T) {
	const grid, rest = "0,01,#,7", ` col="1" row="0"; Wall col="2" row="0"; tile id="7" col="3" row="0"}`
	files := []string{"maps/a[1].csv", grid, "legend.csv", "tile;class\n0;\n1;Goomba;walks left\n#;Wall\n"}
	if got := formattest.Dump(formattest.MustLoad(t, files...)); got != "level{Goomba"+rest {
		t.Errorf("shared: %s", got)
	}
	if got := formattest.Dump(formattest.MustLoad(t, append(files, "maps/A[1].legend.csv", "0,-1\n1,Own\n#,Wall")...)); got != "level{Own"+rest {
		t.Errorf("own: %s", got)
	}
	format := csvgrid.WithLegend(csvgrid.Legend{"0": "", "1": "Given", "#": "Wall"})
	lvl, err := formattest.LoadWith(level.Options{Format: format}, files...)
	if err != nil {
		t.Fatal(err)
	}
	if got := formattest.Dump(lvl); got != "level{Given"+rest {
		t.Errorf("given: %s", got)
	}
	if got, err := formattest.Edit(lvl, "remove /level/Wall", "spawn /level Given col=4 row=0"); got != "0,01,0,7,1" {
		t.Errorf("saved %q, %v", got, err)
	}
}

func TestProblemsNameThePlaceAndTheCause(t *testing.T) {
	for _, c := range [][3]string{
		{"1,2\n3,\"4\n", "", `a.csv:2:3: error: this quote is never closed`},
		{"1,\"2\"x", "", `a.csv:1:6: error: expected "," after the closing quote`},
		{"1 2 3\n", "", `a.csv:1:1: warning: cell "1 2 3" is neither a whole number nor a name, and is read as a class; cells here are separated by ","`},
		{"1, 2.5\n", "", `a.csv:1:4: warning: cell "2.5" is neither`},
		{"1;1.000\n", "", `a.csv:1:3: warning: cell "1.000" is neither`},
		{"1,NaN\n", "", `a.csv:1:3: warning: cell "NaN" is neither`},
		{"x,y\n1,2\n", "", `a.csv:1:1: warning: this row looks like a heading`},
		{"1", "1,a\n01,b\n", `legend.csv:2:1: warning: the legend has "1" twice`},
		{"1", "1=a\n", `legend.csv:1:1: warning: the legend gives "1=a" no meaning`},
		{"1", "1,\"a\n", `legend.csv:1:3: error: this quote is never closed`},
	} {
		if got := formattest.Problems(formattest.Load("a.csv", c[0], "legend.csv", c[1])); !strings.HasPrefix(got, c[2]) {
			t.Errorf("%q: got %s", c[0], got)
		}
	}
	classes := `<classes><class name="Goomba"/></classes>`
	if got := formattest.Problems(formattest.Load("a.csv", "Goomba,1\n,Gomba", "classes.xml", classes)); got != `a.csv:2:2: warning: unknown class "Gomba"; did you mean "Goomba"?` {
		t.Error(got)
	}
}

func TestASaveChangesOnlyItsCells(t *testing.T) {
	for _, c := range [][3]string{
		{"sep=;\r\n -1; 05;\"2\"\r\n", "set /level/tile[2].id 9", "sep=;\r\n -1; 05;\"9\"\r\n"},
		{"-1,5\n-1,-1\n", "set /level/tile.row 1", "-1,-1\n-1,5\n"},
		{"@,+a\n", "set /level/@.col 2", ",+a,@\n"},
		{"1,2\n", "remove /level/tile[1]", "-1,2\n"},
		{"a\t\tb\r\rc", "set /level/a.template red", "a:red\t\tb\r\rc"},
		{"a,\n\nb\n", "spawn /level c col=2 row=1", "a,\n,,c\nb\n"},
		{"-1,1\r\n", "spawn /level tile id=3 col=0 row=2", "-1,1\r\n-1,-1\r\n3,-1\r\n"},
		{"", "spawn /level a col=1 row=1", ",\n,a\n"},
	} {
		if got, err := formattest.Edit(formattest.MustLoad(t, "a.csv", c[0], "templates.xml", templatesFile), c[1]); got != c[2] || err != nil {
			t.Errorf("%q, %s: got %q, %v", c[0], c[1], got, err)
		}
	}
}

func TestASaveThatWouldLoseSomethingIsRefused(t *testing.T) {
	for edit, want := range map[string]string{
		"set /level/a.speed 2":                `a.csv:1:1: error: property "speed" is left out`,
		"set /level/a.col 1":                  "another object has col 1 and row 0",
		"set /level/a.col 1.5":                "whole numbers from 0",
		"set /level/a.row 2000000000":         "would have more than",
		"set /level.name x":                   `the root's property "name"`,
		"move /level/a /level/b":              "cells don't nest",
		"spawn /level =A1 col=3 row=0":        "no cell would read back",
		"spawn /level tile col=3 row=0 id=-1": "no cell would read back",
	} {
		if _, err := formattest.Edit(formattest.MustLoad(t, "a.csv", "a,b"), edit); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", edit, err)
		}
	}
}

func TestExport(t *testing.T) {
	lvl := formattest.MustLoad(t, "a.xml", `<level><tile id="3" col="1" row="1"/><!-- note --><a col="0" row="0"/></level>`)
	text, dropped := formattest.Export(t, lvl, csvgrid.Format())
	if text != "a,\n,3\n" || !strings.Contains(dropped, `comment "note"`) || !strings.Contains(dropped, "changes its place") {
		t.Errorf("got %q\n%s", text, dropped)
	}
	if text, _ = formattest.Export(t, lvl, csvgrid.WithLegend(csvgrid.Legend{"8": "a"})); text != "8,-1\n-1,3\n" {
		t.Errorf("got %q", text)
	}
}

const sample = "sep=;\r\nGoomba;\"Koopa:\"\"red\"\"\";é\r\n\r\n-1; 12\r\n"

func TestCutAtEveryByte(t *testing.T) {
	if formattest.CutAtEveryByte(t, "a.csv", sample) == 0 {
		t.Error("no cut was refused")
	}
}

func TestTheLimitOfObjectsHolds(t *testing.T) {
	got := formattest.Problems(formattest.LoadWith(level.Options{Limits: level.Limits{Objects: 10}}, "a.csv", strings.Repeat("1,", 100_000)))
	if !strings.Contains(got, "limit of 10 objects") {
		t.Error(got)
	}
}

func FuzzCSV(f *testing.F) {
	format := csvgrid.Format()
	encoder, _ := format.(level.Encoder)
	cells := func(root *level.Element) (list []string) {
		for _, e := range root.Children {
			text := e.Class
			for _, p := range e.Properties {
				text += fmt.Sprintf(" %s=%q", p.Name, p.Text)
			}
			list = append(list, text)
		}
		slices.Sort(list)
		return list
	}
	formattest.Fuzz(f, format, func(t *testing.T, text string, seed uint64) {
		src := &level.Source{Text: text}
		doc, _ := format.Decode(src)
		if same, dropped, err := encoder.Encode(doc.Root, src); same != text || len(dropped) > 0 || err != nil {
			t.Fatalf("no change gives %q, %v, %v", same, dropped, err)
		}
		if objects := doc.Root.Children; len(objects) > 0 {
			p := objects[seed%uint64(len(objects))].Properties
			p[len(p)-2].Text, p[len(p)-1].Text = strconv.FormatUint(seed/3%7, 10), strconv.FormatUint(seed/21%7, 10)
		}
		for _, previous := range []*level.Source{src, nil} {
			saved, dropped, err := encoder.Encode(doc.Root, previous)
			if err != nil || len(dropped) > 0 {
				continue
			}
			if again, err := format.Decode(&level.Source{Text: saved}); err != nil || !slices.Equal(cells(again.Root), cells(doc.Root)) {
				t.Fatalf("%q doesn't read back as %q: %v", saved, cells(doc.Root), err)
			}
		}
	}, sample, "1,2\n\n-1,a:b", "a\t\"b\"\r")
}
