package mapjson_test

import (
	"strings"
	"testing"

	"github.com/propbag/propbag/internal/formattest"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/mapjson"
)

const sample = `[
    {
        "class_id": "MapObject",
        "locked": true,
        "parameters_data": {
            "uid": {"value": 1, "type": "int"},
            "pos": {
                "value": null,
                "children": {
                    "x": {"value": 3.0},
                    "y": {"value": 4}
                }
            },
            "size": {"value": "big", "children": null}
        },
        "children": [
            {"class_id": "Light", "parameters_data": {}, "children": null} // c1
        ]
    },
    {"class_id": "Marker"}
]
`

func TestParametersBecomeDottedProperties(t *testing.T) {
	lvl := formattest.MustLoad(t, "a.json", sample, "classes.xml", `<classes><class name="Light"/><class name="Marker"/><class name="MapObject">
		<property name="uid"/><property name="pos.x"/><property name="pos.y"/><property name="pos.z" default="9"/><property name="size"/></class></classes>`)
	const want = `level{MapObject uid="1" pos.x="3.0" pos.y="4" pos.z="9" size="big"{Light}; Marker}`
	if got := formattest.Dump(lvl); got != want || len(lvl.Diagnostics()) > 0 {
		t.Errorf("got %s, %v", got, lvl.Diagnostics())
	}
	const left = `a.json:4:9: warning: key "locked" is left out` + "\n" + `a.json:6:33: warning: key "type" is left out`
	if _, dropped := formattest.Export(t, lvl, level.XML()); dropped != left {
		t.Error(dropped)
	}
}

func TestProblemsNameThePlaceAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		`[{"class_id": "a"}, {"parameters_data": {}}]`:                `1:21: error: this object has no "class_id"`,
		`[{"class_id": "a", "parameters_data": {"v": {"vaule": 1}}}]`: `1:46: warning: key "vaule" is ignored; did you mean "value"?`,
		`[{"class_id": "a", "parameters_data": {}, "chilrden": []}]`:  `1:43: warning: key "chilrden" is ignored; did you mean "children"?`,
		`[{"class_id": "a", "parameters_data": {"v": {"x": 1}}}]`:     `1:40: warning: parameter "v" is ignored`,
		`[{"class_id": "a"} {"class_id": "b"}]`:                       `1:20: error: expected "," or "]"`,
	} {
		if got := formattest.Problems(formattest.Load("a.json", text)); !strings.HasPrefix(got, "a.json:"+want) {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

func TestAnEditChangesOnlyItsBytes(t *testing.T) {
	for _, c := range [][3]string{
		{"set /level/MapObject.uid 2", `"value": 1`, `"value": 2`},
		{"set /level/MapObject.pos.z 5", `4}`, "4},\n                    \"z\": {\"value\": 5}"},
		{"unset /level/MapObject.pos.x", "\"x\": {\"value\": 3.0},\n                    ", ""},
		{"set /level/Marker.a.b c", `"Marker"`, `"Marker", "parameters_data": {"a": {"children": {"b": {"value": "c"}}}}`},
		{"unset /level/MapObject.uid", "\"uid\": {\"value\": 1, \"type\": \"int\"},\n            ", ""},
		{"remove /level/Marker", ",\n    {\"class_id\": \"Marker\"}", ""},
	} {
		got, err := formattest.Edit(formattest.MustLoad(t, "a.json", sample), c[0])
		if want := strings.Replace(sample, c[1], c[2], 1); err != nil || got != want {
			t.Errorf("%s: %v\n%s", c[0], err, got)
		}
	}
}

func TestWhatItCannotHoldIsReportedOrRefused(t *testing.T) {
	text, dropped := formattest.Export(t, formattest.MustLoad(t, "a.xml", `<scene v="1"><!-- note --><a>words</a></scene>`), mapjson.Format())
	for _, want := range []string{`class "scene" is left out`, `1:8: warning: the root's property "v"`, `text "words"`, `comment "note"`} {
		if !strings.Contains(dropped, want) {
			t.Errorf("%s is not in\n%s", want, dropped)
		}
	}
	if _, err := formattest.Edit(formattest.MustLoad(t, "a.json", text), "set /level.v 1"); err == nil || !strings.Contains(err.Error(), `property "v"`) {
		t.Errorf("got %v", err)
	}
}

func TestAnEmptyLevelReadsBack(t *testing.T) {
	text, _ := formattest.Export(t, formattest.MustLoad(t, "a.xml", `<level/>`), mapjson.Format())
	if got := formattest.Dump(formattest.MustLoad(t, "a.json", text, "templates.json", "[]")); got != "level" {
		t.Error(got)
	}
}

func TestRandomEditsReadBackAndKeepComments(t *testing.T) {
	formattest.MutateOften(t, mapjson.Format(), sample)
	formattest.MutateOften(t, mapjson.Format(), "[]\n")
}

func TestCutAtEveryByte(t *testing.T) {
	if refused := formattest.CutAtEveryByte(t, "a.json", sample); refused != len(sample)-1 {
		t.Errorf("%d of %d cuts were refused", refused, len(sample))
	}
}

func FuzzMapJSON(f *testing.F) {
	formattest.Fuzz(f, mapjson.Format(), func(t *testing.T, text string, seed uint64) {
		_, _, _ = formattest.Mutate(t, mapjson.Format(), text, seed) // repeated keys may refuse an edit, but never spoil it
	}, sample, "[]")
}
