package level_test

import (
	"errors"
	"io"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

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

func TestWritingALevelWithAnOutdatedReferenceOnlyReads(t *testing.T) {
	lvl := game(`<level><crate name="h"/><unit/><box/><box/></level>`).load(t, quiet())
	must(t, lvl.Set("h.target", find(t, lvl, "/level/box[2]")))
	must(t, lvl.Remove(find(t, lvl, "/level/box[1]")))
	heard := record(lvl)
	var (
		writers sync.WaitGroup
		texts   [4]strings.Builder
		errs    [4]error
	)
	for i := range texts {
		writers.Go(func() { _, errs[i] = lvl.WriteTo(&texts[i]) })
	}
	writers.Wait()
	for i := range texts {
		must(t, errs[i])
		equal(t, texts[i].String(), `<level><crate name="h" target="/level/box[1]"/><unit/><box/></level>`)
	}
	equal(t, heard(), "")
}

func TestAnEditLeavesAPinnedReferenceOnItsObject(t *testing.T) {
	lvl := game(`<level><crate name="h"/><unit/><unit/><unit/><unit/></level>`).load(t, typed())
	h, prey := find(t, lvl, "h"), find(t, lvl, "/level/unit[3]")
	must(t, h.Properties().Set("target", prey))
	must(t, lvl.Remove(find(t, lvl, "/level/unit[1]")))
	edit(t, lvl, func(e *level.Edit) error { return e.Remove(find(t, lvl, "/level/unit[1]")) })
	equal(t, level.Ref(h, "target"), prey)
}

// The edit finds the references that it could affect through an index, which play,
// undo and pushes must keep right.
func TestPropertyAnEditKeepsEveryReferenceOnItsObject(t *testing.T) {
	const text = `<level><crate name="a" target="b"/><crate name="b" target="/level/group[1]/crate[2]"/>
<group><crate target="g/crate[1]"/><crate target="left/lamp"/></group><group name="g"><crate target="/level/crate[2]"/></group>
<instance name="left" file="tower.xml"/><instance file="tower.xml"/></level>`
	rapid.Check(t, func(t *rapid.T) {
		lvl := game(text).load(t, typed())
		repeat(t, 10, func() {
			pick(t, "step", func() { playAtRandom(t, lvl) }, func() { editAtRandom(t, lvl) }, func() { lvl.Blueprint().Undo() }, lvl.Reset)()
			targets := map[level.Object]level.Object{}
			for o := range lvl.All() {
				if _, isCrate := o.(*crate); isCrate {
					targets[o], _ = level.ReadRef(o, "target")
				}
			}
			o, other := pickObject(t, lvl), pickObject(t, lvl)
			_ = lvl.Blueprint().Edit("", pick(t, "edit", // a refused edit must keep them too
				func(e *level.Edit) error { return e.Set(o, "name", pickText(t, "name")) },
				func(e *level.Edit) error { return e.Unset(o, "name") },
				func(e *level.Edit) error { return e.Remove(o) },
				func(e *level.Edit) error { return e.Move(o, lvl.Parent(other), other) },
				func(e *level.Edit) error { _, err := e.Duplicate(o); return err },
				func(e *level.Edit) error { _, err := e.Spawn(o, "crate", level.Values{"name": "b"}); return err }))
			for from, target := range targets {
				if target != nil && lvl.Path(from) != "" && lvl.Path(target) != "" {
					now, _ := level.ReadRef(from, "target")
					if now != target {
						t.Fatalf("%s was aimed at %s, and is now in:\n%s", lvl.Path(from), lvl.Path(target), saved(t, lvl))
					}
				}
			}
		})
	})
}
