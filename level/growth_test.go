package level_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/propbag/propbag/level"
)

func repeated(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

// growsLinearly fails if four times the work takes more than six times the allocations.
func growsLinearly(t *testing.T, work func(count int)) {
	t.Helper()
	const count = 150
	small, large := testing.AllocsPerRun(1, func() { work(count) }), testing.AllocsPerRun(1, func() { work(4 * count) })
	if large > 6*small {
		t.Errorf("%d operations make %.0f allocations, and four times as many make %.0f", count, small, large)
	}
}

func TestManyPushesInOneEditCostNoMoreEach(t *testing.T) {
	games := map[string]func(count int) files{
		"one instance of many objects": func(count int) files {
			return files{"a.xml": `<level><instance file="p.xml"/></level>`, "p.xml": "<p>" + repeated(`<unit name="u%d"/>`, count) + "</p>"}
		},
		"many instances of one object": func(count int) files {
			return files{"a.xml": "<level>" + repeated(`<instance name="i%d" file="p.xml"/>`, count) + "</level>", "p.xml": "<p><box/></p>"}
		},
	}
	for name, g := range games {
		t.Run(name, func(t *testing.T) {
			growsLinearly(t, func(count int) {
				lvl := g(count).load(t, typed())
				inner := slices.DeleteFunc(slices.Collect(lvl.All()), func(o level.Object) bool { return !lvl.Info(o).InPrefab })
				edit(t, lvl, func(e *level.Edit) error {
					for i, o := range inner {
						must(t, e.Set(o, "speed", i))
						must(t, e.PushToPrefab(o, "speed"))
					}
					return nil
				})
				equal(t, inner[count-1].Properties().Int("speed"), count-1)
			})
		})
	}
}

func TestSpawnsAmongManyReferencesCostNoMoreEach(t *testing.T) {
	growsLinearly(t, func(count int) {
		lvl := game(`<level><unit name="boss"/>`+repeated(`<crate name="c%d" target="/level/crate[1]"/>`, count)+`</level>`).load(t, typed())
		for i := range count {
			edit(t, lvl, func(e *level.Edit) error {
				_, err := e.Spawn(nil, "crate", level.Values{"name": fmt.Sprint("new", i), "target": "boss"})
				return err
			})
		}
		equal(t, level.Ref(find(t, lvl, "new0"), "target"), find(t, lvl, "boss"))
	})
}
