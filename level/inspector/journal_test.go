package inspector_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	_ "github.com/propbag/propbag/level/allformats"
	"github.com/propbag/propbag/level/inspector"
)

// again ends a game, and starts the next on its files and its journal.
func (g *game) again(s setup, journal string) *game {
	g.t.Helper()
	g.end()
	return start(g.t, setup{dir: g.dir, level: s.level, overlay: s.overlay, options: journalled(journal)})
}

func TestEditsComeBackAsASaveWouldHaveWrittenThem(t *testing.T) {
	const health = `{"object":"a","property":"health","value":5}`
	for name, c := range map[string]struct {
		setup
		requests [][2]string
		written  []string
	}{
		"XML": {setup{}, [][2]string{
			{"push", `{"object":"crate1","property":"friction","to":"template"}`},
			{"push", `{"object":"left/lamp","property":"color","to":"prefab"}`},
			{"set", `{"object":"gate","property":"name","value":"portal"}`},
			{"duplicate", `{"object":"left"}`}, {"remove", `{"object":"right/flag"}`}, {"move", `{"object":"crate1","parent":"stack"}`},
		}, []string{"yard.xml", "templates.xml", "prefabs/tower.xml"}},
		"YAML": {setup{level: "a.yaml", files: map[string]string{"a.yaml": "class: level\nchildren:\n  # Mind it.\n  - class: crate\n    properties: {name: a}\n"}},
			[][2]string{{"set", health}}, []string{"a.yaml"}},
		"Tiled": {setup{level: "cave.tmx", files: map[string]string{"cave.tmx": tiledMap, "bat.tx": tiledTemplate}},
			[][2]string{{"push", `{"object":"bat","property":"hp","to":"template"}`}, {"duplicate", `{"object":"bat"}`}}, []string{"cave.tmx", "bat.tx"}},
	} {
		t.Run(name, func(t *testing.T) {
			journal := t.TempDir()
			direct := start(t, c.setup)
			c.options = journalled(journal)
			g := start(t, c.setup)
			for _, r := range c.requests {
				direct.call(r[0], r[1])
				g.call(r[0], r[1])
			}
			g = g.again(c.setup, journal)
			equal(t, "unsaved", g.call("status", "").at("unsaved"), "true")
			g = g.again(c.setup, journal)
			direct.call("save", "")
			g.call("save", "")
			for _, file := range c.written {
				equal(t, file, g.read(file), direct.read(file))
			}
			equal(t, "the notice after a save", g.again(c.setup, journal).call("status", "").at("recovered"), "null")
		})
	}
}

func startWithAnEdit(t *testing.T) (g *game, journal string) {
	journal = t.TempDir()
	g = start(t, setup{options: journalled(journal)})
	g.set("crate1", "friction", ".4")
	return g, journal
}

func TestEditsThatWereTakenBackStayAway(t *testing.T) {
	for _, verb := range []string{"undo", "revert"} {
		g, journal := startWithAnEdit(t)
		g.between(func() { check(t, g.inspector.WriteJournal()) })
		g.call(verb, "")
		next := start(t, setup{dir: g.dir, options: journalled(g.killed(journal))})
		equal(t, "unsaved after "+verb, next.call("status", "").at("unsaved"), "false")
	}
}

func TestPlayIsNotJournalled(t *testing.T) {
	g, journal := startWithAnEdit(t)
	g.between(func() { check(t, g.level.Set("crate1.health", 1)) })
	g = g.again(setup{}, journal)
	g.await("crate1.friction", ".4")
	equal(t, "health", g.get("crate1.health"), "100")
}

func TestEditsThatComeBackCanConflictWithTheFile(t *testing.T) {
	g, journal := startWithAnEdit(t)
	g.end()
	g.change("yard.xml", `".2"`, `".3"`)
	theirs := g.read("yard.xml")
	for range 2 {
		g = g.again(setup{}, journal)
		equal(t, "stale", g.call("status", "").at("stale"), "conflict")
		equal(t, "save", g.post("save", "").at("code"), "conflict")
	}
	g.call("settle", `{"side":"mine","conflict":"`+g.call("diff", "").at("conflicts", 0, "id")+`"}`)
	g.call("save", "")
	equal(t, "the file", g.read("yard.xml"), strings.Replace(theirs, `".3"`, `".4"`, 1))
}

func TestARunningGameKeepsItsJournalToItself(t *testing.T) {
	g, journal := startWithAnEdit(t)
	g.between(func() { check(t, g.inspector.WriteJournal()) })
	other := start(t, setup{dir: g.dir, options: journalled(journal)})
	equal(t, "unsaved in the other", other.call("status", "").at("unsaved"), "false")
	other.end()
	g.again(setup{}, journal).await("crate1.friction", ".4")
}

func TestEditsOfAnOverlaysFileComeBackOnlyWithThatOverlay(t *testing.T) {
	const modded = `<level><crate name="crate1" health="1"/></level>`
	journal := t.TempDir()
	mod := setup{overlay: "mod", files: map[string]string{"mod/yard.xml": modded}, options: journalled(journal)}
	g := start(t, mod)
	original := g.read("yard.xml")
	g.set("crate1", "health", "2")
	g = g.again(setup{}, journal)
	equal(t, "unsaved without the overlay", g.call("status", "").at("unsaved"), "false")
	g = g.again(mod, journal)
	g.call("save", "")
	equal(t, "the overlay's file", g.read("mod/yard.xml"), strings.Replace(modded, `"1"`, `"2"`, 1))
	equal(t, "the game's file", g.read("yard.xml"), original)
}

func TestASecondInspectorOfALevelDoesNotRepeatItsEdits(t *testing.T) {
	g, journal := startWithAnEdit(t)
	g.end()
	g.between(func() {
		g.level.Blueprint().Undo()
		second := inspector.New(g.level, journalled(journal))
		second.Poll()
		check(t, second.Close())
	})
	equal(t, "friction", g.get("crate1.friction"), ".2")
	equal(t, "unsaved in the next run", g.again(setup{}, journal).call("status", "").at("unsaved"), "false")
}

func TestADamagedJournalIsSetAsideAndNamed(t *testing.T) {
	g, journal := startWithAnEdit(t)
	g.end()
	archives, err := filepath.Glob(filepath.Join(journal, "*.zip"))
	check(t, err)
	check(t, os.Truncate(archives[0], 100))
	g = g.again(setup{}, journal)
	aside := filepath.Join(journal, "unused-"+filepath.Base(archives[0]))
	if notice := g.call("status", "").at("recovered"); !strings.Contains(notice, "can't be brought back, and are in "+aside) {
		t.Errorf("the notice is %q", notice)
	}
	_, err = os.Stat(aside)
	check(t, err)
	equal(t, "friction", g.get("crate1.friction"), ".2")
}

func pushLamp(g *game) {
	g.set("crate1", "friction", ".4")
	g.set("right/lamp", "glare", "0.9")
	g.call("push", `{"object":"right/lamp","property":"glare","to":"prefab"}`)
}

func (g *game) wantIn(name, part string) {
	g.t.Helper()
	if text := g.read(name); !strings.Contains(text, part) {
		g.t.Errorf("%s lacks %q:\n%s", name, part, text)
	}
}

func TestEditsOfAPrefabWithoutInstancesComeBack(t *testing.T) {
	for name, later := range map[string]func(g *game){
		"and are saved": func(*game) {},
		"and are merged": func(g *game) {
			g.write("prefabs/tower.xml", g.read("prefabs/tower.xml")+"<!-- theirs -->\n")
			g.call("save", "")
			g.wantIn("prefabs/tower.xml", "theirs")
		},
		"and are in a new instance": func(g *game) {
			g.call("spawn", `{"class":"instance","values":{"name":"third","file":"prefabs/tower.xml"}}`)
			equal(g.t, "glare", g.get("third/lamp.glare"), "0.9")
		},
	} {
		t.Run(name, func(t *testing.T) {
			journal := t.TempDir()
			g := start(t, setup{options: journalled(journal)})
			pushLamp(g)
			g.call("remove", `{"object":["left","right"]}`)
			g = g.again(setup{}, journal).again(setup{}, journal)
			g.await("crate1.friction", ".4")
			later(g)
			equal(t, "unsaved after a save", g.call("save", "").at("unsaved"), "false")
			g.wantIn("yard.xml", `friction=".4"`)
			g.wantIn("prefabs/tower.xml", `glare="0.9"`)
		})
	}
}

func TestEditsOfAPrefabAreSavedThoughSomeoneHasDeletedItsInstances(t *testing.T) {
	g := start(t, setup{})
	pushLamp(g)
	rest, _, _ := strings.Cut(g.read("yard.xml"), `<instance name="left"`)
	g.write("yard.xml", rest+"</level>")
	g.call("save", "")
	equal(t, "the level", g.read("yard.xml"), strings.Replace(rest, `".2"`, `".4"`, 1)+"</level>")
	g.wantIn("prefabs/tower.xml", `glare="0.9"`)
	for g.post("undo", "").at("error") == "null" {
		g.reload()
	}
	equal(t, "friction after undo", g.get("crate1.friction"), ".2")
}

func TestEditsOutlastAStartWithoutOneOfTheirFiles(t *testing.T) {
	g, journal := startWithAnEdit(t)
	g.call("push", `{"object":"crate1","property":"friction","to":"template"}`)
	g.set("gate", "density", "4")
	g.end()
	templates := g.read("templates.xml")
	check(t, os.Remove(filepath.Join(g.dir, "templates.xml")))
	g = g.again(setup{}, journal)
	equal(t, "missing", g.call("status", "").at("missing"), "true")
	equal(t, "density", g.get("gate.density"), "4")
	g.end()
	g.write("templates.xml", templates)
	g = g.again(setup{}, journal)
	g.call("save", "")
	g.wantIn("templates.xml", `friction=".4"`)
	g.wantIn("yard.xml", `density="4"`)
}

func (g *game) wantNotice(part string) {
	g.t.Helper()
	if notice := g.call("status", "").at("recovered"); !strings.Contains(notice, part) {
		g.t.Errorf("the notice lacks %q: %s", part, notice)
	}
}

func TestEditsThatCanNotComeBackNowAreTriedAgain(t *testing.T) {
	journal := t.TempDir()
	g := start(t, setup{options: journalled(journal)})
	pushLamp(g)
	g.write("mod/prefabs/tower.xml", g.read("prefabs/tower.xml"))
	g = g.again(setup{overlay: "mod"}, journal)
	g.wantNotice("can't be brought back now: an overlay now replaces")
	g.again(setup{}, journal).await("right/lamp.glare", "0.9")
}

func TestAJournalThatWaitsItsTurnIsNamed(t *testing.T) {
	first, journal := startWithAnEdit(t)
	g := start(t, setup{dir: first.dir, options: journalled(journal)})
	g.set("gate", "density", "4")
	first.end()
	g = g.again(setup{}, journal)
	g.wantNotice("are back")
	g.wantNotice("wait in " + journal)
	g.call("save", "")
	g.wantNotice("wait in " + journal)
	g = g.again(setup{}, journal)
	g.call("save", "")
	g.wantIn("yard.xml", `friction=".4"`)
	g.wantIn("yard.xml", `density="4"`)
}
