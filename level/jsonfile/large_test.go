package jsonfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/formattest"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/jsonfile"
)

func manyCrates(count int) string {
	var text strings.Builder
	text.WriteString(`{"class": "level", "children": [ // crates`)
	for i := range count {
		fmt.Fprintf(&text, "\n"+`  {"class": "crate", "properties": {"name": "c%d", "mass": %[1]d}},`, i)
	}
	return text.String() + "\n]}"
}

func TestALoadAllocatesNothingForEachObject(t *testing.T) {
	const count = 20_000
	text := manyCrates(count)
	if allocs := testing.AllocsPerRun(1, func() { formattest.MustLoad(t, "a.json", text) }); allocs > count/10 {
		t.Errorf("a load of %d objects allocates %v times", count, allocs)
	}
}

func TestASaveReadsOnlyWhatHasChanged(t *testing.T) {
	const count = 20_000
	text := manyCrates(count)
	for edit, change := range map[string][2]string{
		"set c70.mass 1":     {`"mass": 70}`, `"mass": 1}`},
		"set c70.size 1":     {`"mass": 70}`, `"mass": 70, "size": 1}`},
		"unset c70.mass":     {`, "mass": 70}`, `}`},
		"remove c70":         {"\n" + `  {"class": "crate", "properties": {"name": "c70", "mass": 70}},`, ""},
		"spawn /level thing": {"\n]", "\n" + `  {"class": "thing"},` + "\n]"},
	} {
		lvl := formattest.MustLoad(t, "a.json", text)
		if got, err := formattest.Edit(lvl, edit); got != strings.Replace(text, change[0], change[1], 1) {
			t.Errorf("%s: %v, or other bytes have changed", edit, err)
		}
		if allocs := testing.AllocsPerRun(1, func() { _, _ = formattest.Edit(lvl) }); allocs > count/10 {
			t.Errorf("%s: a save of %d objects allocates %v times", edit, count, allocs)
		}
	}
}

// widgets is a format of another program, whose files begin as levels do.
type widgets struct{}

func (widgets) Name() string                  { return "widgets" }
func (widgets) Extensions() []string          { return []string{".json"} }
func (widgets) Detect(src *level.Source) bool { return strings.Contains(src.Text, `"widgetTheme"`) }

func (widgets) Decode(*level.Source) (*level.Document, error) {
	return &level.Document{Root: &level.Element{Class: "widget", Pos: diag.Position{Line: 1}}}, nil
}

func init() { level.RegisterFormat(widgets{}) }

func TestKeysAfterTheChildrenMayMakeAFileAnotherFormats(t *testing.T) {
	for keys, want := range map[string]level.Format{
		`"widgetTheme": 1`:                 jsonfile.Format(),
		`"widgetTheme": 1, "w": 2, "h": 3`: widgets{},
	} {
		lvl := formattest.MustLoad(t, "a.json", `{"class": "a", "children": [], `+keys+`}`)
		if got := lvl.Format(); got != want {
			t.Errorf("with %s the format is %s, want %s", keys, got.Name(), want.Name())
		}
	}
}

func TestANewObjectLooksLikeTheLastOneThatStays(t *testing.T) {
	const (
		head = "{\"class\": \"level\", \"children\": [\n  {\"class\": \"a\"},\n"
		kept = "  {\n    \"class\": \"b\",\n    \"properties\": {\"v\": 1}\n  }"
	)
	lvl := formattest.MustLoad(t, "a.json", head+kept+",\n  {\"class\": \"c\"}\n]}")
	got, err := formattest.Edit(lvl, "remove /level/c", "spawn /level b v=1")
	if want := head + kept + ",\n" + kept + "\n]}"; got != want {
		t.Errorf("%v, and saved\n%s\nwant\n%s", err, got, want)
	}
}
