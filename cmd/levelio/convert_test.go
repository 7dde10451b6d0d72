package main

import (
	"os"
	"strings"
	"testing"
)

func TestConvertLeavesDumpUnchanged(t *testing.T) {
	sampleGame(t)
	want, from := levelio(t, "dump", "yard.xml"), "yard.xml"
	for _, to := range []string{"a.json", "a.YML.gz", "a.xml.gz.mp3", "a.xml"} {
		if r := levelio(t, "convert", "--strict", from, to); r != (result{}) {
			t.Fatalf("%s: %+v", to, r)
		}
		if got := levelio(t, "dump", to); got != want {
			t.Errorf("%s: %+v", to, got)
		}
		if zipped := strings.HasPrefix(readFile(t, to), "\x1f\x8b"); zipped != strings.Contains(to, ".gz") {
			t.Errorf("%s: compressed is %v", to, zipped)
		}
		from = to
	}
	if !strings.Contains(readFile(t, from), "<!-- The first thing that the player pushes. -->") {
		t.Error("a comment is lost")
	}
}

func TestConvertTakesATemplatesFile(t *testing.T) {
	sampleGame(t)
	want := levelio(t, "dump", "yard.xml")
	if r := levelio(t, "convert", "--strict", "templates.xml", "templates.yaml"); r != (result{}) {
		t.Fatalf("%+v", r)
	}
	if err := os.Remove("templates.xml"); err != nil {
		t.Fatal(err)
	}
	if got := levelio(t, "dump", "yard.xml"); got != want {
		t.Errorf("%+v", got)
	}
	for _, args := range [][]string{{"classes.xml", "c.json"}, {"templates.yaml", "t.csv"}, {"--to", "mapjson", "templates.yaml", "t.json"}} {
		if r := levelio(t, append([]string{"convert"}, args...)...); r.code != exitFailure || !strings.Contains(r.err, "only as") {
			t.Errorf("%q: %+v", args, r)
		}
	}
}

func TestConvertReportsLossAndStrictRefusesIt(t *testing.T) {
	project(t, map[string]string{"a.xml": `<level><a col="1" row="0" speed="2"/></level>`, "a.csv": "old"})
	r := levelio(t, "convert", "--strict", "a.xml", "a.csv")
	if r.code != exitFailure || !strings.Contains(r.err, `a.xml:1:27: error: property "speed" is left out`) || readFile(t, "a.csv") != "old" {
		t.Errorf("%+v", r)
	}
	r = levelio(t, "convert", "a.xml", "a.csv")
	if r.code != 0 || !strings.Contains(r.err, `a.xml:1:27: warning: property "speed" is left out`) || readFile(t, "a.csv") != ",a\n" {
		t.Errorf("%+v", r)
	}
}

func TestConvertUsesTheLegendBesideAGrid(t *testing.T) {
	project(t, map[string]string{"a.csv": "-1,4\n", "legend.csv": "4,Goomba\n"})
	if r := levelio(t, "convert", "--to", "XML", "a.csv", "-"); r != (result{out: "<level>\n\t<Goomba col=\"1\" row=\"0\"/>\n</level>\n"}) {
		t.Errorf("%+v", r)
	}
}

func TestConvertReadsATiledMapAndNeverWritesOverIt(t *testing.T) {
	const tmx = `<map version="1.10" orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
		<objectgroup id="1" name="things"><object id="1" name="chest1" type="chest" x="4" y="8"/></objectgroup></map>`
	project(t, map[string]string{"a.tmx": tmx})
	if r := levelio(t, "convert", "a.tmx", "a.yaml"); r.code != 0 || levelio(t, "get", "a.yaml", "chest1.x").out != "4\n" {
		t.Errorf("%+v", r)
	}
	if r := levelio(t, "convert", "--to", "xml", "a.tmx", "./a.tmx"); r.code != exitFailure || readFile(t, "a.tmx") != tmx {
		t.Errorf("%+v", r)
	}
}

func TestConvertNeedsAFormatThatIsWritten(t *testing.T) {
	sampleGame(t)
	for want, args := range map[string][]string{
		`did you mean "yaml"?`: {"--to", "ymal", "yard.xml", "a"},
		"give --to":            {"yard.xml", "json"},
		"are only read":        {"yard.xml", "a.tmx"},
	} {
		if r := levelio(t, append([]string{"convert"}, args...)...); r.code != exitUsage || !strings.Contains(r.err, want) {
			t.Errorf("%q: %+v", args, r)
		}
	}
}
