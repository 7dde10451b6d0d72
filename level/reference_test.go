package level_test

import (
	"errors"
	"io"
	"testing"

	"github.com/propbag/propbag/level"
)

func TestReferenceSetToAnObjectStaysOnIt(t *testing.T) {
	const text = `<level><crate name="h"/><unit health="1"/></level>`
	lvl := game(text).load(t, typed())
	h, prey := find(t, lvl, "h"), spawn(t, lvl, nil, "unit", level.Values{"health": "2"})
	spawn(t, lvl, nil, "unit", level.Values{"health": "3"})
	must(t, errors.Join(h.Properties().Set("target", prey), lvl.Remove(find(t, lvl, "/level/unit[1]"))))
	equal(t, level.Ref(h, "target"), prey)

	patched := game(`<level><crate name="h"/><unit health="9"/><unit health="1"/></level>`).load(t, typed())
	equal(t, messages(restore(t, patched, saveGame(t, lvl))), "")
	equal(t, get(t, lvl, "h.target"), "/level/unit[1]")
	equal(t, findAs[*crate](t, patched, "h").target.Properties().Int("health"), 2)

	must(t, lvl.Remove(prey))
	equal(t, level.Ref(h, "target"), nil)
	equal(t, saved(t, lvl), `<level><crate name="h" target=""/><unit health="3"/></level>`)
}

func TestEditsResolveReferencesWithoutThePlay(t *testing.T) {
	lvl := game(`<level><crate name="a"/><crate name="b" target="door"/><crate name="c" target="player"/><unit/><unit/><unit name="door"/></level>`).load(t, typed())
	a, second, door := find(t, lvl, "a"), find(t, lvl, "/level/unit[2]"), find(t, lvl, "door")
	must(t, lvl.Remove(find(t, lvl, "/level/unit[1]")))
	spawn(t, lvl, nil, "unit", level.Values{"name": "door"})
	player := spawn(t, lvl, nil, "unit", level.Values{"name": "player"})
	edit(t, lvl, func(e *level.Edit) error {
		return errors.Join(e.Set(a, "target", second), e.Set(door, "name", "gate"), e.Set(player, "name", "bob"))
	})
	equal(t, saved(t, lvl.Blueprint()),
		`<level><crate name="a" target="/level/unit[2]"/><crate name="b" target="gate"/><crate name="c" target="player"/><unit/><unit/><unit name="gate"/></level>`)
	equal(t, level.Ref(a, "target"), second)
	equal(t, level.Ref(find(t, lvl, "c"), "target"), player)
	fails(t, lvl.Blueprint().Edit("", func(e *level.Edit) error { return e.Set(a, "target", player) }), "play spawned")
}

func TestRemovingATargetNeverPassesItsReferenceToASibling(t *testing.T) {
	lvl := game(`<level><crate target="/level/unit[1]"/><crate target="/level/unit[2]"/><unit/><unit/></level>`).load(t, typed())
	edit(t, lvl, func(e *level.Edit) error { return e.Remove(find(t, lvl, "/level/unit[1]")) })
	equal(t, saved(t, lvl), `<level><crate target=""/><crate target="/level/unit[1]"/><unit/></level>`)
}

func TestNilObjectsAreRefusedWithoutAPanic(t *testing.T) {
	lvl := game(`<crate/>`).load(t, typed())
	var none *crate
	equal(t, level.Ref(level.Ref(lvl.Root(), "target"), "target"), nil)
	equal(t, lvl.Path(none), "")
	fails(t, lvl.Remove(none), "nil")
	fails(t, lvl.Remove(new(crate)), "not in the level")
	fails(t, lvl.Blueprint().Edit("", func(e *level.Edit) error { return e.Set(lvl.Root(), "target", none) }), "nil")
	_, err := lvl.Export(io.Discard, level.FormatFor("nope"))
	fails(t, err, "nil")
}
