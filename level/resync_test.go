package level_test

import (
	"strings"
	"testing"

	"github.com/propbag/propbag/level"
)

// Updates carry no edits, so after the blueprint changes a client can catch up
// only by a whole update.
func TestAChangeOfTheBlueprintMakesTheNextUpdateWhole(t *testing.T) {
	changes := map[string]func(live){
		"remove": func(l live) {
			edit(t, l.Level, func(e *level.Edit) error { return e.Remove(find(t, l.Level, "spare")) })
		},
		"move": func(l live) {
			edit(t, l.Level, func(e *level.Edit) error { return e.Move(find(t, l.Level, "spare"), find(t, l.Level, "box"), nil) })
		},
		"reload": func(l live) { must(t, l.rewrite("a.xml", "<level>", "<level><crate/>")) },
		"commit": func(l live) { must(t, l.Commit()) },
	}
	for name, change := range changes {
		server := game(`<level><unit name="hero"/><unit name="spare"/><group name="box"/></level>`).live(t, typed())
		down := wire{from: server.Level, role: level.Server}
		must(t, server.Set("hero.health", 3))
		down.encode(t)
		change(server)
		if update := string(down.encode(t)); !strings.Contains(update, ` since="0"`) {
			t.Errorf("after a %s the update is %q, want a whole one", name, update)
		}
	}
}

func TestASaveGameAfterAnEditDescribesTheEditedLevel(t *testing.T) {
	lvl := game(`<level><unit speed="1"/><unit speed="2"/></level>`).load(t, typed())
	first := find(t, lvl, "/level/unit[1]")
	must(t, first.Properties().Set("health", 5))
	saveGame(t, lvl)
	edit(t, lvl, func(e *level.Edit) error {
		_, err := e.Spawn(nil, "unit", level.Values{"speed": "3"})
		return err
	})
	must(t, lvl.Set("/level/unit[3].health", 6))

	fresh := game(saved(t, lvl.Blueprint())).load(t, typed())
	equal(t, messages(restore(t, fresh, saveGame(t, lvl))), "")
	equal(t, dump(fresh), dump(lvl))
}
