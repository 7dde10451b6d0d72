package allformats_test

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/propbag/propbag/internal/formattest"
	"github.com/propbag/propbag/level"
)

// crowds spell a level as what comes before a run of objects, one of those, and what comes after.
var crowds = map[string][3]string{
	"a.json":    {`{"class": "level", "children": [`, `{"class": "a"},`, `]}`},
	"map.json":  {`[`, `{"class_id": "a"},`, `]`},
	"a.yaml":    {"class: level\nchildren:\n", "- class: a\n", ""},
	"flow.yaml": {"{class: level, children: [", "{class: a},", "]}"},
	"a.csv":     {"", "1,", "\n"},
	"a.tmx":     {`<map><tileset firstgid="1"><tile id="0"><objectgroup><object/></objectgroup></tile></tileset>`, "<objectgroup/>", "</map>"},
	"a.tmj":     {`{"type": "map", "tilesets": [{"firstgid": 1, "tiles": [{"id": 0}]}], "layers": [`, `{"type": "objectgroup"},`, `]}`},
}

func crowd(name string, objects int) string {
	parts := crowds[name]
	return parts[0] + strings.Repeat(parts[1], objects-1) + parts[2]
}

func loadWithin(objects int, name, text string) string {
	return formattest.Problems(formattest.LoadWith(level.Options{Limits: level.Limits{Objects: objects}}, name, text))
}

func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// isRaceBuild is true where a sync.Pool drops what it is given, so that each regexp match may allocate.
func isRaceBuild() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

func TestTheLimitOnObjectsIsExact(t *testing.T) {
	for name := range crowds {
		if got := loadWithin(10, name, crowd(name, 10)); got != "" {
			t.Errorf("%s at the limit: %s", name, got)
		}
		if got := loadWithin(10, name, crowd(name, 11)); !strings.Contains(got, "limit of 10 objects") {
			t.Errorf("%s beyond the limit: %s", name, got)
		}
	}
}

func TestTooManyObjectsAreRefusedBeforeTheyAreBuilt(t *testing.T) {
	const limit = 300_000
	for name := range crowds {
		text := crowd(name, limit+1)
		var got string
		used := allocatedBy(func() { got = loadWithin(limit, name, text) })
		if !strings.Contains(got, "limit of 300000 objects") {
			t.Errorf("%s: got %q", name, got)
		}
		if most := uint64(4*len(text) + 16<<20); used > most && !isRaceBuild() {
			t.Errorf("%s: the refusal took %d bytes, want at most %d", name, used, most)
		}
	}
}

func TestObjectsBehindAliasesAreCountedBeforeTheyAreBuilt(t *testing.T) {
	head := "class: level\nx-group: &g {class: g, children: [" + strings.Repeat("{class: a},", 500) + "]}\nchildren:\n"
	for _, item := range []string{"- *g\n", "- <<: *g\n", "- <<: [*g]\n"} {
		var got string
		used := allocatedBy(func() { got = loadWithin(100_000, "a.yaml", head+strings.Repeat(item, 201)) })
		if !strings.Contains(got, "limit of 100000 objects") {
			t.Errorf("%q: got %q", item, got)
		}
		if used > 8<<20 {
			t.Errorf("%q: the refusal took %d bytes", item, used)
		}
	}
}

// longLists spell a list as what comes before its items, an item, and what comes after.
var longLists = map[string][3]string{
	"a.json":     {`{"class": "a", "properties": {"w": 1, "v": [`, "%d, ", `]}}`},
	"a.yaml":     {"class: a\nproperties:\n  w: 1\n  v: &v [", "%d,\n    ", "]\nx-again: *v\n"},
	"block.yaml": {"class: a\nproperties:\n  w: 1\n  v:\n", "  - %d\n", "# end\n"},
}

func TestALongListIsReadAndSavedLikeAShortOne(t *testing.T) {
	for name, parts := range longLists {
		var items, want strings.Builder
		for i := range 10_000 {
			fmt.Fprintf(&items, parts[1], i)
			fmt.Fprintf(&want, " %d", i)
		}
		text, value := parts[0]+items.String()+parts[2], want.String()[1:]
		lvl := formattest.MustLoad(t, name, text)
		if got, _ := lvl.Get("/a.v"); got != value {
			t.Errorf("%s: got %.60q", name, got)
		}
		if strings.Contains(text, "*v") {
			continue // a change would have the alias written out
		}
		change := strings.NewReplacer("5000", "7").Replace
		if got, err := formattest.Edit(lvl, "set /a.v "+change(value)); got != change(text) {
			t.Errorf("%s: %v, and saved %.80q", name, err, got)
		}
	}
}

func TestAnEditLeavesAFoldedListAsItIs(t *testing.T) {
	for name, parts := range longLists {
		text := parts[0] + strings.Repeat(fmt.Sprintf(parts[1], 5), 1<<20+1) + parts[2]
		got, err := formattest.Edit(formattest.MustLoad(t, name, text), "set /a.w 2")
		if want := strings.Replace(text, ": 1", ": 2", 1); got != want {
			t.Errorf("%s: %v, and saved %.80q", name, err, got)
		}
	}
}

func TestALongListOfNonObjectsIsNoEmptyLevel(t *testing.T) {
	for _, name := range []string{"a.json", "a.yaml"} {
		got := formattest.Problems(formattest.Load(name, `{"class": "a", "children": [`+strings.Repeat("1,", 10_000)+"]}"))
		if !strings.Contains(got, ":1:29: error: expected an object") {
			t.Errorf("%s: got %.100q", name, got)
		}
	}
}

func TestTooManyPropertiesAndALongListCutShortTakeLittleMemory(t *testing.T) {
	const many, tooMany = 300_000, "limit of 65535 properties"
	for _, c := range []struct{ name, before, item, after, want string }{
		{"a.json", `{"class": "a", "properties": {`, `"k": [1],`, "}}", tooMany},
		{"a.json", `{"class": "a", "properties": {"v": [`, `1,`, "null]}}", tooMany},
		{"a.json", `[{"class_id": "a", "parameters_data": {`, `"k": {"value": 1},`, "}}]", tooMany},
		{"a.yaml", "class: a\nproperties:\n", "  k:\n", "", tooMany},
		{"a.yaml", "class: a\nproperties:\n  v:\n", "  - x: 1\n", "", tooMany},
		{"a.json", `{"class": "a", "properties": {"v": [`, "1,", "", "1:36: error: the file ends before"},
		{"a.yaml", "class: a\nproperties:\n  v: [", "[1],", "[1]", "error: the file ends before"},
	} {
		text := c.before + strings.Repeat(c.item, many) + c.after
		var got string
		used := allocatedBy(func() { got = formattest.Problems(formattest.Load(c.name, text)) })
		if !strings.Contains(got, c.want) {
			t.Errorf("%.50q: got %.100q", text, got)
		}
		if most := uint64(4*len(text) + 16<<20); used > most && !isRaceBuild() {
			t.Errorf("%.50q: the refusal took %d bytes, want at most %d", text, used, most)
		}
	}
}
