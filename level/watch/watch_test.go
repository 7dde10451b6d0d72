package watch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/testlink"
	"github.com/propbag/propbag/level"
)

var (
	// byEvents never sweeps, so that only the system's notices can pass a test.
	byEvents = timing{settle: 5 * time.Millisecond, patience: 20 * time.Millisecond, sweep: time.Hour}
	sweeping = timing{settle: 5 * time.Millisecond, patience: 20 * time.Millisecond, sweep: 20 * time.Millisecond}
	// patient never gives up on a save that looks unfinished.
	patient = timing{settle: 5 * time.Millisecond, patience: time.Hour, sweep: time.Hour}
)

func yard(density string) string {
	return `<level><crate name="a" template="t" density="` + density + `"/><instance file="parts/p.xml"/></level>`
}

func prefab(glare string) string { return `<level><lamp name="lamp" glare="` + glare + `"/></level>` }

func templates(color string) string {
	return `<templates><template name="t" color="` + color + `"/></templates>`
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, name, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o755))
	must(t, os.WriteFile(name, []byte(text), 0o644))
}

// rename tries again, since on Windows it fails while the watcher looks at the file.
func rename(t *testing.T, from, to string) {
	t.Helper()
	wait(t, "the rename of "+from, func() bool { return os.Rename(from, to) == nil })
}

func project(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	write(t, ".git/HEAD", "")
	write(t, "game/yard.xml", yard("1"))
	write(t, "game/parts/p.xml", prefab("1"))
	write(t, "game/templates.xml", templates("red"))
}

type game struct {
	*Watcher
	t *testing.T
}

func open(t *testing.T) *level.Level {
	t.Helper()
	lvl, err := level.Open("game/yard.xml", level.Options{Logger: zap.NewNop()})
	must(t, err)
	return lvl
}

func play(t *testing.T, timing timing) game {
	t.Helper()
	w, err := start(open(t), timing)
	must(t, err)
	t.Cleanup(func() { must(t, w.Close()) })
	g := game{w, t}
	g.until("the first look", func() bool { return !w.monitor.busy() })
	return g
}

func wait(t *testing.T, what string, done func() bool) {
	t.Helper()
	for limit := time.Now().Add(30 * time.Second); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// until polls, allowing no error, until done.
func (g game) until(what string, done func() bool) {
	g.t.Helper()
	wait(g.t, what, func() bool {
		_, err := g.Poll()
		must(g.t, err)
		return done()
	})
}

func (g game) has(at, want string) bool {
	got, _ := g.level.Get(at)
	return got == want
}

func (g game) sees(at, want string) {
	g.t.Helper()
	g.until(at+" = "+want, func() bool { return g.has(at, want) })
}

func (g game) fails() (err error) {
	g.t.Helper()
	wait(g.t, "an error", func() bool {
		_, err = g.Poll()
		return err != nil
	})
	return err
}

// idles polls for a while, and allows neither a reload nor an error.
func (g game) idles() {
	g.t.Helper()
	for range 80 {
		if reloaded, err := g.Poll(); reloaded || err != nil {
			g.t.Fatalf("Poll = %v, %v", reloaded, err)
		}
		time.Sleep(time.Millisecond)
	}
}

func TestEachWayOfSavingReloadsEachKindOfFile(t *testing.T) {
	for name, save := range map[string]func(t *testing.T, name, text string){
		"in place": write,
		"by rename": func(t *testing.T, name, text string) {
			write(t, name+".tmp", text)
			rename(t, name+".tmp", name)
		},
		"with a backup": func(t *testing.T, name, text string) {
			rename(t, name, name+"~")
			write(t, name, text)
		},
	} {
		t.Run(name, func(t *testing.T) {
			project(t)
			g := play(t, patient)
			for _, value := range []string{"2", "3"} {
				save(t, "game/yard.xml", yard(value))
				g.sees("a.density", value)
				save(t, "game/parts/p.xml", prefab(value))
				g.sees("lamp.glare", value)
				save(t, "game/templates.xml", templates(value))
				g.sees("a.color", value)
			}
		})
	}
}

func TestAnUnfinishedSaveIsWaitedFor(t *testing.T) {
	for name, begin := range map[string]func(*testing.T){
		"half written": func(t *testing.T) { write(t, "game/parts/p.xml", prefab("2")[:20]) },
		"emptied":      func(t *testing.T) { write(t, "game/parts/p.xml", "") },
		"moved away":   func(t *testing.T) { rename(t, "game/parts/p.xml", "p.bak") },
	} {
		t.Run(name, func(t *testing.T) {
			project(t)
			g := play(t, patient)
			lamp, err := g.level.Find("lamp")
			must(t, err)
			begin(t)
			g.idles()
			write(t, "game/parts/p.xml", prefab("2"))
			g.sees("lamp.glare", "2")
			if again, _ := g.level.Find("lamp"); again != lamp {
				t.Error("the lamp is another object")
			}
		})
	}
}

func TestOnlyPollTouchesTheLevel(t *testing.T) {
	project(t)
	g := play(t, byEvents)
	write(t, "game/yard.xml", yard("2"))
	wait(t, "the news", func() bool { return g.monitor.state.Load() == ready })
	if !g.has("a.density", "1") {
		t.Error("reloaded behind the game's back")
	}
	g.sees("a.density", "2")
}

func TestABadFileLeavesTheLastGoodDataAndIsReportedOnce(t *testing.T) {
	project(t)
	g := play(t, sweeping)
	write(t, "game/yard.xml", "<level>\n<crate a=></level>")
	if list, _ := errors.AsType[diag.List](g.fails()); len(list) == 0 || list[0].Pos.Line != 2 {
		t.Errorf("error = %v", list)
	}
	g.idles()
	if g.Err() == nil || !g.has("a.density", "1") {
		t.Errorf("Err = %v", g.Err())
	}
	write(t, "game/yard.xml", yard("1"))
	g.until("the error to clear", func() bool { return g.Err() == nil })
}

func TestTheFilesOfAFailedReloadAreWatched(t *testing.T) {
	project(t)
	write(t, "other/q.xml", "<level")
	g := play(t, byEvents)
	write(t, "game/yard.xml", `<level><instance file="../other/q.xml"/></level>`)
	if err := g.fails(); !strings.Contains(err.Error(), "q.xml:1") {
		t.Errorf("error = %v", err)
	}
	write(t, "other/q.xml", prefab("9"))
	g.sees("lamp.glare", "9")
}

func TestOurOwnSaveIsNoReload(t *testing.T) {
	project(t)
	g := play(t, byEvents)
	a, _ := g.level.Find("a")
	must(t, g.level.Blueprint().Edit("", func(e *level.Edit) error { return e.Set(a, "density", "5") }))
	must(t, g.level.Blueprint().Save())
	wait(t, "the news", func() bool { return g.monitor.state.Load() == ready })
	g.idles()
	if !g.level.Blueprint().Undo() {
		t.Error("the history is gone")
	}
}

func TestUnsavedEditsHoldAReloadBack(t *testing.T) {
	project(t)
	g := play(t, sweeping)
	a, _ := g.level.Find("a")
	must(t, g.level.Blueprint().Edit("", func(e *level.Edit) error { return e.Set(a, "density", "5") }))
	write(t, "game/yard.xml", yard("2"))
	if err := g.fails(); !errors.Is(err, level.ErrUnsaved) {
		t.Errorf("error = %v", err)
	}
	g.idles()
	g.level.Blueprint().Undo()
	g.sees("a.density", "2")
	must(t, g.Err())
}

func TestASecondNoticeOfOneChangeRepeatsNoError(t *testing.T) {
	for name, text := range map[string]string{"broken": "<level", "unsaved": yard("2")} {
		t.Run(name, func(t *testing.T) {
			project(t)
			g := play(t, byEvents)
			if name == "unsaved" {
				a, _ := g.level.Find("a")
				must(t, g.level.Blueprint().Edit("", func(e *level.Edit) error { return e.Set(a, "density", "5") }))
			}
			write(t, "game/yard.xml", text)
			first := g.fails()

			g.monitor.state.Store(ready) // as when the sweep saw the change before the system told of it
			g.until("the second try", func() bool { return !g.monitor.busy() && g.held == nil })
			if g.Err() == nil || g.Err().Error() != first.Error() {
				t.Errorf("Err = %v, want %v", g.Err(), first)
			}
		})
	}
}

func TestAnotherErrorIsReportedWhileOneStands(t *testing.T) {
	project(t)
	g := play(t, byEvents)
	write(t, "game/yard.xml", "<level")
	first := g.fails()
	write(t, "game/yard.xml", "<level>\n<crate a=></level>")
	second := g.fails()
	if second.Error() == first.Error() {
		t.Errorf("got %v twice", second)
	}
}

func TestAFolderGoesAndReturns(t *testing.T) {
	project(t)
	g := play(t, byEvents)
	wait(t, "the folder to go", func() bool { return os.RemoveAll("game/parts") == nil })
	g.sees("lamp.glare", "")
	write(t, "game/parts/P.XML", prefab("2"))
	g.sees("lamp.glare", "2")
	write(t, "game/parts/P.XML", prefab("3"))
	g.sees("lamp.glare", "3")
}

func TestTemplatesThatAppearLaterAreFound(t *testing.T) {
	for name, timing := range map[string]timing{"game/templates.xml": byEvents, "templates.xml": sweeping} {
		project(t)
		must(t, os.Remove("game/templates.xml"))
		g := play(t, timing)
		write(t, name, templates("blue"))
		g.sees("a.color", "blue")
	}
}

func TestLinksAreFollowedAndMayChange(t *testing.T) {
	project(t)
	write(t, "one/p.xml", prefab("1"))
	write(t, "two/p.xml", prefab("3"))
	must(t, os.Remove("game/parts/p.xml"))
	testlink.Make(t, "../../one/p.xml", "game/parts/p.xml")
	g := play(t, byEvents)
	write(t, "one/p.xml", prefab("2"))
	g.sees("lamp.glare", "2")
	must(t, os.Remove("game/parts/p.xml"))
	testlink.Make(t, "../../two/p.xml", "game/parts/p.xml")
	g.sees("lamp.glare", "3")
	write(t, "two/p.xml", prefab("4"))
	g.sees("lamp.glare", "4")
}

func TestASwappedFolderIsFound(t *testing.T) {
	project(t)
	g := play(t, sweeping)
	must(t, os.CopyFS("next", os.DirFS("game")))
	write(t, "next/parts/p.xml", prefab("2"))
	var err error
	wait(t, "the rename", func() bool {
		err = os.Rename("game", "old")
		return err == nil || errors.Is(err, fs.ErrPermission)
	})
	if runtime.GOOS == "windows" && errors.Is(err, fs.ErrPermission) {
		t.Skip("Windows doesn't rename a folder while one inside it is watched")
	}
	must(t, err)
	rename(t, "next", "game")
	g.sees("lamp.glare", "2")
}

func TestAPrefabSpawnedInPlayIsWatched(t *testing.T) {
	project(t)
	write(t, "game/late/q.xml", `<level><bird name="bird" song="1"/></level>`)
	g := play(t, sweeping)
	_, err := g.level.Spawn(nil, "instance", level.Values{"file": "late/q.xml"})
	must(t, err)
	write(t, "game/late/q.xml", `<level><bird name="bird" song="2"/></level>`)
	g.sees("bird.song", "2")
}

func TestAChangeBeforeTheWatchIsNotMissed(t *testing.T) {
	project(t)
	lvl := open(t)
	write(t, "game/yard.xml", yard("2"))
	w, err := New(lvl)
	must(t, err)
	game{w, t}.sees("a.density", "2")
	must(t, errors.Join(w.Close(), w.Close()))
	if _, err := w.Poll(); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("Poll after Close: %v", err)
	}
}

func TestALevelThatIsNotOnDiskIsRefused(t *testing.T) {
	project(t)
	loaded, err := level.Load(os.DirFS("game"), "yard.xml", level.Options{})
	must(t, err)
	made, err := level.New(level.Options{})
	must(t, err)
	for _, lvl := range []*level.Level{loaded, made} {
		if _, err := New(lvl); err == nil || !strings.Contains(err.Error(), "level.Open") {
			t.Errorf("error = %v", err)
		}
	}
}
