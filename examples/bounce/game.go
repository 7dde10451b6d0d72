package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/console"
	"github.com/propbag/propbag/level/inspector"
	"github.com/propbag/propbag/level/script"
	"github.com/propbag/propbag/level/watch"
)

const frameTime = time.Second / 60

// game belongs to one goroutine, and so needs no locks.
type game struct {
	level     *level.Level
	watcher   *watch.Watcher
	inspector *inspector.Inspector
	console   *console.Console
	lua       *script.State

	out                 io.Writer
	rulesPath, savePath string
	// rulesTime is the time of the script's file when it was last run.
	rulesTime time.Time
	// runErr is from that run. CallErr is from a function of the script, and stops the rules until the
	// designer changes something, which may have mended it.
	runErr, callErr error
	edits           [2]int
	paused          bool
}

func newGame(data, savePath string, out io.Writer) (*game, error) {
	lvl, err := level.Open(filepath.Join(data, "arena.xml"), level.Options{})
	if err != nil {
		return nil, err
	}
	watcher, err := watch.New(lvl)
	if err != nil {
		return nil, err
	}
	g := &game{
		level: lvl, watcher: watcher, console: console.New(lvl), lua: script.New(lvl, script.Options{Output: out}),
		out: out, rulesPath: filepath.Join(data, "rules.lua"), savePath: savePath,
	}
	g.inspector = inspector.New(lvl, inspector.Options{
		ReloadError: watcher.Err, Problems: g.problems, Notify: func(message string) { g.say(message) },
	})
	return g, nil
}

// problems returns the script's errors and warnings, for the inspector to list.
func (g *game) problems() diag.List {
	var all diag.List
	for _, err := range []error{g.runErr, g.callErr} {
		if list, ok := errors.AsType[diag.List](err); ok {
			all = append(all, list...)
		} else if err != nil {
			all = append(all, diag.Diagnostic{Severity: diag.Error, Message: err.Error()})
		}
	}
	return append(all, g.lua.Diagnostics()...)
}

func (g *game) close() error { return errors.Join(g.inspector.Close(), g.watcher.Close()) }

func (g *game) say(message any) { _, _ = fmt.Fprintln(g.out, message) }

// run plays until the context ends or "quit" is typed.
func (g *game) run(ctx context.Context, lines <-chan string) {
	frames := time.NewTicker(frameTime)
	defer frames.Stop()
	for warned := false; ; {
		select {
		case <-frames.C:
			g.frame(ctx)
		case line := <-lines:
			quit := strings.TrimSpace(line) == "quit"
			switch {
			case !quit:
				g.command(line)
			case warned || !g.level.Blueprint().Unsaved() || g.inspector.WriteJournal() == nil:
				return
			default:
				g.say(`there are unsaved edits: "save" writes them, and "quit" again drops them`)
			}
			warned = quit
		case <-ctx.Done():
			return
		}
	}
}

func (g *game) frame(ctx context.Context) {
	if reloaded, err := g.watcher.Poll(); err != nil {
		g.say(err)
	} else if reloaded {
		g.say("reloaded")
		g.callErr = nil
	}
	g.inspector.Poll()
	if undo, redo := g.level.Blueprint().History(); g.edits != [2]int{undo, redo} {
		g.edits, g.callErr = [2]int{undo, redo}, nil
	}
	g.readRules(ctx)
	if arena, ok := g.level.Root().(*Arena); ok && !g.paused {
		for _, h := range simulate(gather(nil, g.level, arena, vec{}), arena.Gravity, float32(frameTime.Seconds())) {
			g.call(ctx, "hit", h.crate, h.speed)
		}
		g.call(ctx, "tick", frameTime)
	}
}

// readRules runs the script if its file has changed. It is no file of the level's,
// so the watcher doesn't know it.
func (g *game) readRules(ctx context.Context) {
	modified := time.Unix(0, 0)
	if info, err := os.Stat(g.rulesPath); err == nil {
		modified = info.ModTime()
	}
	if modified.Equal(g.rulesTime) {
		return
	}
	source, err := os.ReadFile(g.rulesPath)
	if err == nil {
		err = g.lua.Run(ctx, g.rulesPath, source)
	}
	g.rulesTime, g.runErr, g.callErr = modified, err, nil
	if err != nil {
		g.say(err)
	}
}

func (g *game) call(ctx context.Context, function string, args ...any) {
	if g.runErr != nil || g.callErr != nil {
		return
	}
	if _, err := g.lua.Call(ctx, function, args...); err != nil && ctx.Err() == nil {
		g.callErr = err
		g.say(err)
	}
}

// command runs the game's own commands, and leaves the rest to the console.
func (g *game) command(line string) {
	var (
		text string
		err  error
	)
	switch strings.TrimSpace(line) {
	case "pause":
		g.paused = !g.paused
	case "savegame":
		text, err = "saved "+diag.Printable(g.savePath)+"\n", g.level.SaveGameTo(g.savePath)
	case "loadgame":
		text, err = "restored "+diag.Printable(g.savePath)+"\n", g.restore()
	case "help":
		text, _, err = g.console.Exec(line)
		text += "\nThe game adds: pause, savegame, loadgame and quit.\n"
	default:
		text, _, err = g.console.Exec(line) // the level has logged the warnings
		g.callErr = nil
	}
	if err != nil {
		text = err.Error() + "\n"
	}
	_, _ = io.WriteString(g.out, text)
}

func (g *game) restore() error {
	f, err := os.Open(g.savePath)
	if err != nil {
		return err
	}
	_, err = g.level.Restore(f) // it logs what no longer fits the level
	return errors.Join(err, f.Close())
}
