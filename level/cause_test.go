package level_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

// knight fills its health as the manual says to, and notes why its hook has run.
type knight struct {
	bag.Bag
	Max    int `prop:",default=10,server"`
	HP     int `prop:"hp,server"`
	Aim    int `prop:",client"`
	Serial int `prop:",readonly"`
	causes []string
	inHook func()
}

func newKnight() *knight {
	k := new(knight)
	bag.Declare(k, "knight", k)
	return k
}

func (k *knight) LoadProperties() {
	if k.inHook != nil {
		k.inHook()
	}
	k.causes = append(k.causes, bag.Why(k).String())
	if k.Changed("max") && bag.Why(k) != bag.ByRestore {
		k.HP = k.Max
	}
}

// heard returns, and forgets, the causes so far.
func (k *knight) heard() string {
	defer func() { k.causes = nil }()
	return strings.Join(k.causes, " ")
}

func withKnights() level.Options {
	options := typed()
	level.RegisterIn(options.Registry, newKnight)
	return options
}

// patchable loads a.xml, and returns a function that changes a file and reloads.
func patchable(t *testing.T, f files) (*level.Level, func(name, text string)) {
	t.Helper()
	fsys := f.fs()
	lvl, err := level.Load(fsys, "a.xml", withKnights())
	must(t, err)
	return lvl, func(name, text string) {
		t.Helper()
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
		_, err := lvl.Reload()
		must(t, err)
	}
}

func restoreCleanly(t tester, lvl *level.Level, text string) {
	t.Helper()
	skipped, err := lvl.Restore(strings.NewReader(text))
	must(t, err)
	equal(t, messages(skipped), "")
}

// ticker returns a function that brings a client up to date.
func ticker(t tester, server, client *level.Level) func() {
	var sent level.Version
	return func() {
		t.Helper()
		update, next, err := server.Update(level.Server, sent)
		must(t, err)
		sent = next
		skipped, err := client.Apply(update, level.Server)
		must(t, err)
		equal(t, messages(skipped), "")
	}
}

func TestTheHookKnowsWhyItRuns(t *testing.T) {
	lvl, patch := patchable(t, game(`<level><knight name="k" template="steel"/></level>`))
	k := findAs[*knight](t, lvl, "k")
	equal(t, k.heard(), "load")
	equal(t, bag.Why(k), 0)

	must(t, k.Set("max", 20))
	equal(t, k.heard(), "change")
	restoreCleanly(t, lvl, saveGame(t, lvl))
	equal(t, k.heard(), "restore")
	lvl.Reset()
	equal(t, k.heard(), "reset")

	var added level.Object
	edit(t, lvl, func(e *level.Edit) (err error) {
		must(t, e.Set(k, "max", 30))
		added, err = e.Spawn(nil, "knight", level.Values{"name": "added"})
		return err
	})
	lvl.Blueprint().Undo()
	lvl.Blueprint().Redo()
	equal(t, k.heard(), "change change change")
	equal(t, findAs[*knight](t, lvl, "added").heard(), "spawn spawn")
	equal(t, find(t, lvl, "added"), added)
	lvl.Blueprint().Undo()
	k.heard()

	patch("templates.xml", `<templates><template name="steel"><properties max="40"/></template></templates>`)
	equal(t, k.heard(), "reload")
	patch("a.xml", `<level><knight name="k" max="50"/><knight name="new"/></level>`)
	equal(t, k.heard(), "reload")
	equal(t, findAs[*knight](t, lvl, "new").heard(), "load")

	spawned, err := level.SpawnAs[*knight](lvl, nil, "knight", level.Props{"max": 7})
	must(t, err)
	equal(t, spawned.heard(), "spawn")
}

func TestAPlainBagKnowsWhyItsHookRuns(t *testing.T) {
	k := newKnight()
	bag.Attach(k)
	must(t, k.Set("max", 3))
	must(t, k.Batch(func() error { return k.Set("max", 4) }))
	equal(t, k.heard(), "load change change")
}

func TestEachOfNestedHooksHasItsOwnCause(t *testing.T) {
	lvl := game(`<level><knight name="a"/><knight name="b"/></level>`).load(t, withKnights())
	a, b := findAs[*knight](t, lvl, "a"), findAs[*knight](t, lvl, "b")
	a.heard()
	b.heard()
	b.inHook = func() {
		a.inHook = func() { equal(t, bag.Why(b), bag.ByReset) }
		must(t, a.Set("max", 5))
	}
	lvl.Reset()
	equal(t, a.heard(), "reset change")
	equal(t, b.heard(), "reset")

	b.inHook = nil
	a.inHook = func() {
		a.inHook = nil
		lvl.Reset()
	}
	must(t, a.Set("max", 6))
	equal(t, a.heard(), "change reset")
}

func TestARestoreFillsOnlyWhatAPatchHasAdded(t *testing.T) {
	lvl := game(`<level><knight name="hurt"/><knight name="dead"/></level>`).load(t, withKnights())
	findAs[*knight](t, lvl, "hurt").HP = 3
	findAs[*knight](t, lvl, "dead").HP = 0 // the default, and so no change to save

	later := game(`<level><knight name="new"/><knight name="hurt"/><knight name="dead"/></level>`).load(t, withKnights())
	restoreCleanly(t, later, saveGame(t, lvl))
	equal(t, findAs[*knight](t, later, "hurt").HP, 3)
	equal(t, findAs[*knight](t, later, "dead").HP, 0)
	equal(t, findAs[*knight](t, later, "new").HP, 10)
	equal(t, findAs[*knight](t, later, "new").heard(), "load reset")
}

func TestAServersUpdateIsARestoreAndAClientsAChange(t *testing.T) {
	f := game(`<level><knight name="k"/></level>`)
	server, client := f.load(t, withKnights()), f.load(t, withKnights())
	here, there := findAs[*knight](t, server, "k"), findAs[*knight](t, client, "k")
	must(t, here.Set("max", 50))
	here.HP = 20
	spawned, err := level.SpawnAs[*knight](server, nil, "knight", level.Props{"name": "spawned"})
	must(t, err)
	spawned.HP = 2
	ticker(t, server, client)()
	equal(t, there.heard(), "load restore")
	equal(t, there.HP, 20)
	equal(t, findAs[*knight](t, client, "spawned").HP, 2)

	here.heard()
	there.Aim = 1
	update, _, err := client.Update(level.Client, 0)
	must(t, err)
	_, err = server.Apply(update, level.Client)
	must(t, err)
	equal(t, here.heard(), "change")
}

func TestAHookThatReadsATextRunsOnceAfterEachReload(t *testing.T) {
	lvl, patch := patchable(t, files{"a.xml": `<level><knight name="a">old</knight><knight name="b">old</knight></level>`})
	reader, other := findAs[*knight](t, lvl, "a"), findAs[*knight](t, lvl, "b")
	var motto string
	reader.inHook = func() { motto = lvl.Text(reader) }
	lvl.Reset()
	reader.heard()
	other.heard()
	reader.HP = 3
	equal(t, lvl.Text(other), "old")

	for _, text := range []string{"new", "newer"} {
		patch("a.xml", `<level><knight name="a">`+text+`</knight><knight name="b">new</knight></level>`)
		equal(t, motto, text)
		equal(t, reader.heard(), "reload")
	}
	patch("a.xml", `<level><knight name="a" aim="1">newest</knight><knight name="b">new</knight></level>`)
	equal(t, motto, "newest")
	equal(t, reader.heard(), "reload")
	equal(t, reader.HP, 3)
	equal(t, other.heard(), "")
}
