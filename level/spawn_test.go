package level_test

import (
	"strings"
	"testing"

	"github.com/propbag/propbag/level"
)

func transient(t tester, lvl *level.Level, class string, props level.Props) level.Object {
	t.Helper()
	o, err := level.SpawnTransient[level.Object](lvl, nil, class, props)
	must(t, err)
	return o
}

func TestSpawnTakesTypedValues(t *testing.T) {
	lvl := game(`<level><crate name="a"/></level>`).load(t, withKnights())
	a, changes := find(t, lvl, "a"), record(lvl)
	c, err := level.SpawnAs[*crate](lvl, nil, "crate", level.Props{
		"name": "c", "density": 2.5, "pos": [3]float64{1, 2, 3}, "target": a, "template": lvl.Templates().Find("rubber"),
	})
	must(t, err)
	equal(t, changes(), "added c")
	equal(t, c.loads, 1)
	equal(t, c.density, 2.5)
	equal(t, c.Vec3("pos"), [3]float64{1, 2, 3})
	equal(t, c.Float("friction"), 0.9)
	equal(t, c.target, a)
	equal(t, c.String("target"), "a")
	must(t, a.Properties().Set("name", "b"))
	equal(t, level.Ref(c, "target"), a)

	u, err := level.SpawnAs[*unit](lvl, nil, "unit", level.Props{"items": []string{"a", "b c"}, "speed": float32(0.1), "template": "steel"})
	must(t, err)
	equal(t, strings.Join(u.Items, "|"), "a|b c")
	equal(t, u.String("speed"), "0.1")
	equal(t, u.Health, 100)
}

func TestATypedSpawnThatIsRefusedAddsNothing(t *testing.T) {
	f := game(`<level><crate name="gone"/></level>`)
	lvl, other := f.load(t, withKnights()), f.load(t, withKnights())
	gone := find(t, lvl, "gone")
	must(t, lvl.Remove(gone))
	before := saveGame(t, lvl)
	for want, props := range map[string]level.Props{
		"density":            {"density": 99},
		"did you mean":       {"densty": 1},
		"not in the level":   {"target": gone},
		"its own level":      {"target": other.Root()},
		"nil is not a value": {"density": (*crate)(nil)},
	} {
		_, err := level.SpawnAs[*crate](lvl, nil, "crate", props)
		fails(t, err, want)
	}
	_, err := level.SpawnAs[*unit](lvl, nil, "crate", nil)
	fails(t, err, "*level_test.crate", "*level_test.unit")
	equal(t, saveGame(t, lvl), before)
}

func TestATransientObjectIsNeverSaved(t *testing.T) {
	const text = `<level><crate name="a"/></level>`
	folder := game(text).onDisk(t)
	lvl := open(t, folder, withKnights())
	before := saveGame(t, lvl)
	spark := transient(t, lvl, "instance", level.Props{"name": "spark", "file": "tower.xml"})
	spawn(t, lvl, spark, "knight", level.Values{"name": "child"})
	must(t, lvl.Remove(find(t, lvl, "spark/lamp")))

	equal(t, saveGame(t, lvl), before)
	equal(t, saved(t, lvl), text)
	must(t, lvl.Save())
	equal(t, contents(t, folder, "a.xml"), text)
	must(t, lvl.Revert())
	equal(t, find(t, lvl, "spark"), spark)
	equal(t, saveGame(t, lvl), before)

	must(t, lvl.Commit())
	equal(t, saved(t, lvl.Blueprint()), text)
	find(t, lvl, "spark/child")
	lvl.Reset()
	_, err := lvl.Find("spark")
	fails(t, err, "spark")
}

func TestReferencesAreSavedAsIfTransientObjectsWereGone(t *testing.T) {
	f := game(`<level><crate name="a" target="b"/><crate name="b"/></level>`)
	lvl := f.load(t, withKnights())
	a, b := find(t, lvl, "a"), find(t, lvl, "b")
	spark := transient(t, lvl, "crate", nil)
	kept := spawn(t, lvl, nil, "crate", nil)
	must(t, a.Properties().Set("target", spark))
	must(t, b.Properties().Set("target", kept))

	const want = `<level><crate name="a" target=""/><crate name="b" target="/level/crate[3]"/><crate/></level>`
	equal(t, saved(t, lvl), want)
	later := f.load(t, withKnights())
	restoreCleanly(t, later, saveGame(t, lvl))
	equal(t, saved(t, later), want)
	must(t, lvl.Commit())
	equal(t, saved(t, lvl.Blueprint()), want)
	equal(t, level.Ref(a, "target"), spark)
	equal(t, level.Ref(b, "target"), kept)
}

func TestATransientObjectIsReplicatedAsSuch(t *testing.T) {
	const text = `<level/>`
	server, client := game(text).load(t, withKnights()), game(text).load(t, withKnights())
	transient(t, server, "crate", level.Props{"name": "spark"})
	ticker(t, server, client)()
	find(t, client, "spark")
	equal(t, saved(t, client), text)
}
