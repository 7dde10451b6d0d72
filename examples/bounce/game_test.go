package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/level"
)

var update = flag.Bool("update", false, "write data/classes.xml from the Go types")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// start opens a copy of the data, in the working directory.
func start(t *testing.T) (*game, *strings.Builder) {
	t.Helper()
	folder := t.TempDir()
	must(t, os.CopyFS(folder, os.DirFS("data")))
	t.Chdir(folder)
	t.Setenv("PROPBAG_JOURNAL", t.TempDir())
	out := new(strings.Builder)
	g, err := newGame(".", "bounce.save", out)
	must(t, err)
	t.Cleanup(func() { must(t, g.close()) })
	return g, out
}

func frames(t *testing.T, g *game, count int) {
	t.Helper()
	for range count {
		g.frame(t.Context())
	}
}

func find[T level.Object](t *testing.T, g *game, at string) T {
	t.Helper()
	o, err := g.level.Find(at)
	must(t, err)
	found, ok := o.(T)
	if !ok {
		t.Fatalf("%s is a %T", at, o)
	}
	return found
}

func snapshot(g *game) string {
	var out strings.Builder
	for o := range g.level.All() {
		for v := range bag.List(o) {
			fmt.Fprintf(&out, "%s.%s=%s\n", g.level.Path(o), v.Name, v.Text)
		}
	}
	return out.String()
}

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	must(t, err)
	return string(data)
}

func replace(t *testing.T, name, old, with string) {
	t.Helper()
	must(t, os.WriteFile(name, []byte(strings.Replace(read(t, name), old, with, 1)), 0o644))
}

func wait(t *testing.T, what string, done func() bool) {
	t.Helper()
	for limit := time.Now().Add(time.Minute); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// The class file lets levelio check and edit the data without the game.
func TestTheClassFileIsFreshAndTheDataClean(t *testing.T) {
	var classes strings.Builder
	must(t, classdef.Write(&classes, level.DefaultRegistry().Classes()...))
	path := filepath.Join("data", "classes.xml")
	if *update {
		must(t, os.WriteFile(path, []byte(classes.String()), 0o644))
	}
	if read(t, path) != classes.String() {
		t.Error("the class file is stale; run go test -update")
	}
	_, err := level.Open(filepath.Join("data", "arena.xml"), level.Options{Strict: true})
	must(t, err)
}

func TestCratesFallBounceAndSlideByTheirProperties(t *testing.T) {
	g, out := start(t)
	for _, line := range []string{"remove thrower", "remove lobber", "spawn crate name=grippy pos='6 0.5 2' velocity='3 0 0'", "spawn crate name=slick template=ice pos='6 0.5 -2' velocity='2 0 0'"} {
		g.command(line)
	}
	frames(t, g, 150)
	height := func(name string) float32 { return find[*Crate](t, g, name).Pos[1] }
	speed := func(name string) float32 { return find[*Crate](t, g, name).Velocity[0] }
	if height("ball") < 5 || height("anvil") > 1 || speed("grippy") != 0 || speed("slick") != 2 {
		t.Errorf("ball at %v, anvil at %v, speeds %v and %v; %s", height("ball"), height("anvil"), speed("grippy"), speed("slick"), out)
	}
}

func TestResetAndASaveGameBringPlayBack(t *testing.T) {
	g, out := start(t)
	fresh := snapshot(g)
	frames(t, g, 900)
	if find[*Arena](t, g, "/arena").Score == 0 || out.Len() > 0 {
		t.Fatalf("the script broke no crate, or said %q", out)
	}
	g.command("savegame")
	frames(t, g, 120)
	later := snapshot(g)
	if g.command("reset"); snapshot(g) != fresh {
		t.Errorf("after a reset:\n%s", snapshot(g))
	}
	g.command("loadgame")
	if frames(t, g, 120); snapshot(g) != later {
		t.Errorf("play went another way after the save game:\n%s\nwant\n%s", snapshot(g), later)
	}
	if list := append(g.level.Diagnostics(), g.lua.Diagnostics()...); len(list) > 0 {
		t.Errorf("warnings: %q", list[0])
	}
}

func TestAReloadKeepsIdentityAndLiveState(t *testing.T) {
	g, out := start(t)
	frames(t, g, 30)
	g.command("pause")
	ball := find[*Crate](t, g, "ball")
	pos := ball.Pos
	replace(t, "templates.xml", `density="1.1"`, `density="5"`)
	replace(t, "prefabs/shelf.xml", `5 0.4 3`, `8 0.4 3`)
	wait(t, "the reload", func() bool {
		frames(t, g, 1)
		return ball.Mass == 5 && find[*Wall](t, g, "low/board").Size[0] == 8
	})
	if find[*Crate](t, g, "ball") != ball || ball.Pos != pos {
		t.Errorf("the ball is at %v, and was at %v", ball.Pos, pos)
	}
	replace(t, "rules.lua", "= 12", "= = 12")
	frames(t, g, 3)
	if strings.Count(out.String(), "rules.lua:2:") != 1 {
		t.Errorf("a broken script gives %q", out)
	}
}

func TestAScriptsErrorIsAProblemAndTheRulesReturnWithTheMend(t *testing.T) {
	g, _ := start(t)
	cannon := find[*bag.Bag](t, g, "thrower")
	rulesRun := func() bool {
		before := cannon.String("wait")
		frames(t, g, 2)
		return cannon.String("wait") != before
	}
	edit := func(ammo string) func() {
		return func() {
			must(t, g.level.Blueprint().Edit("", func(e *level.Edit) error { return e.Set(cannon, "ammo", ammo) }))
			must(t, cannon.Set("wait", 0))
		}
	}
	rewrite := func(old, with string) func() {
		return func() {
			replace(t, "rules.lua", old, with)
			later := g.rulesTime.Add(time.Second) // a file system's clock may be coarse
			must(t, os.Chtimes("rules.lua", later, later))
		}
	}
	frames(t, g, 1)
	for _, c := range []struct {
		name        string
		fault, mend func()
	}{
		{"syntax", rewrite("= 12", "= = 12"), rewrite("= = 12", "= 12")},
		{"a typo", rewrite("cannon.wait - ", "cannon.wiat - "), rewrite("wiat", "wait")},
		{"the level", edit("rubbr"), edit("rubber")},
	} {
		c.fault()
		frames(t, g, 1)
		if list := g.problems(); rulesRun() || len(list) == 0 || list[0].Pos.File != "rules.lua" {
			t.Errorf("%s: the rules still run, or the problems are %v", c.name, list)
		}
		c.mend()
		if !rulesRun() || len(g.problems()) > 0 {
			t.Errorf("%s: the rules stay dead, or the problems are %v", c.name, g.problems())
		}
	}
}

// Run this with -race: the game, the watcher and the inspector's clients all work at once.
func TestPlayUnderTheInspector(t *testing.T) {
	g, out := start(t)
	before := read(t, "arena.xml")
	url, err := g.inspector.Listen("127.0.0.1:0")
	must(t, err)
	ctx, stop := context.WithCancel(t.Context())
	lines := make(chan string)
	var all sync.WaitGroup
	defer all.Wait()
	defer stop()
	all.Go(func() { g.run(ctx, lines) })

	client := &http.Client{Transport: new(http.Transport)} // no proxy
	defer client.CloseIdleConnections()
	ask := func(verb, request string) string {
		response, err := client.Post(url+"api/"+verb, "application/json", strings.NewReader(request))
		if err != nil {
			t.Error(err)
			return ""
		}
		defer func() { _ = response.Body.Close() }()
		answer, err := io.ReadAll(response.Body)
		if ctx.Err() == nil && (err != nil || response.StatusCode != http.StatusOK || !json.Valid(answer)) {
			t.Errorf("%s %s: %s %s %v", verb, request, response.Status, answer, err)
		}
		return string(answer)
	}
	get := func(object, property string) string {
		return ask("get", fmt.Sprintf(`{"object": %q, "property": %q}`, object, property))
	}
	for verb, request := range map[string]string{"sync": "{}", "properties": `{"object": "anvil"}`, "diff": "{}"} {
		all.Go(func() {
			for ctx.Err() == nil && !t.Failed() {
				ask(verb, request)
			}
		})
	}

	first := get("anvil", "pos")
	wait(t, "the anvil to fall", func() bool { return t.Failed() || get("anvil", "pos") != first })
	for i := range 10 {
		ask("set", fmt.Sprintf(`{"object": "anvil", "property": "bounce", "value": "0.%d", "gesture": "drag"}`, i))
	}
	lines <- "savegame"
	for _, verb := range []string{"undo", "redo", "reset"} {
		ask(verb, "{}")
	}
	lines <- "loadgame"
	replace(t, "templates.xml", "7.8", "9.5")
	wait(t, "the reload", func() bool { return t.Failed() || strings.Contains(get("anvil", "mass"), "9.5") })
	ask("save", "{}")
	stop()
	all.Wait()

	if got := read(t, "arena.xml"); got != strings.Replace(before, `pos="0 12 0"`, `pos="0 12 0" bounce="0.9"`, 1) {
		t.Errorf("saved:\n%s", got)
	}
	if want := "saved bounce.save\nrestored bounce.save\nreloaded\n"; out.String() != want {
		t.Errorf("the game said %q", out)
	}
}
