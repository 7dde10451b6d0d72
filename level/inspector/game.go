package inspector

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/define"
	"github.com/propbag/propbag/internal/gamefs"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/workshop"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/inspector/internal/journal"
)

// mostWatched bounds the sessions whose files are followed, since the system has few watchers to give.
const mostWatched = 16

// game has a session for each of a game's files that has been opened. A session stays until the
// inspector is closed, and with it the edits and their history. Only the goroutine that polls uses it.
type game struct {
	tool    *workshop.Tool
	options Options
	wake    func()

	// opened is sorted by file. It is replaced and never changed, so a loop over it may open more.
	opened []*session
	// prefabs has the files that instances have led to. They are prefabs, whatever they look like.
	prefabs map[string]bool
	begun   bool
	shared  sharedFiles
	// renames has each that was made, undone or redone. Their count is the era of a new step.
	renames []define.Rename
}

func newGame(tool *workshop.Tool, options Options, wake func()) *game {
	g := &game{tool: tool, options: options, wake: wake, prefabs: map[string]bool{}}
	tool.Unsaved = func() bool { return len(g.unsaved()) > 0 }
	return g
}

// sessions returns those of the open files, by name.
func (g *game) sessions() []*session { return g.opened }

// unsaved returns the sessions that have unsaved edits.
func (g *game) unsaved() []*session {
	return slices.DeleteFunc(slices.Clone(g.opened), func(s *session) bool { return !s.level.Blueprint().Unsaved() })
}

// edited is [game.unsaved] for people. It leaves out the levels that only hold copies of shared files.
func (g *game) edited() []*session {
	leader := g.shared.leader
	return slices.DeleteFunc(g.unsaved(), func(s *session) bool {
		isOwn := func(path string) bool {
			return path == workshop.PathOf(s.level) || !slices.Contains(g.shared.paths, path)
		}
		return leader != nil && s != leader && s.caughtUp > 0 && s.keeper.encodeErr == nil && !slices.ContainsFunc(s.keeper.edited, isOwn)
	})
}

// find returns the session of a file if it is open, or else nil.
func (g *game) find(file string) *session {
	if i := slices.IndexFunc(g.opened, func(s *session) bool { return s.file == file }); i >= 0 {
		return g.opened[i]
	}
	return nil
}

// open returns the session of a file, and loads that if need be.
func (g *game) open(file string) (*session, error) {
	path := g.tool.Path(file)
	s := g.find(g.tool.Name(path))
	if s == nil {
		lvl, err := g.load(path)
		if err != nil {
			return nil, err
		}
		s = g.add(lvl)
		s.begin()
	} else if s.watcher == nil {
		s.reloads.try()
	}
	if err := g.watch(s); err != nil && s.used.IsZero() {
		g.tool.Report(err)
	}
	s.used = time.Now()
	return s, nil
}

func (g *game) load(path string) (*level.Level, error) {
	if err := g.tool.Admit(path); err != nil {
		return nil, err
	}
	if !g.prefabs[path] && !g.tool.IsLevel(path) {
		return nil, noLevel(fmt.Errorf("%s is no level or prefab", report.Quote(g.tool.Name(path))))
	}
	lvl, err := g.tool.Open(path)
	if err != nil {
		return nil, noLevel(err)
	}
	return lvl, nil
}

func (g *game) add(lvl *level.Level) *session {
	s := newSession(lvl, g.options, g.wake)
	s.game, s.file, s.reloads.ofGame = g, g.tool.Name(workshop.PathOf(lvl)), s.watcherErr
	s.host().BeginEra(len(g.renames))
	g.opened = append(slices.Clone(g.opened), s)
	slices.SortFunc(g.opened, func(a, b *session) int { return strings.Compare(a.file, b.file) })
	return s
}

// watch follows a session's files, if need be in place of those of the one that was used longest ago.
func (g *game) watch(s *session) error {
	if s.watcher != nil {
		return nil
	}
	watched := slices.DeleteFunc(slices.Clone(g.opened), func(s *session) bool { return s.watcher == nil })
	if len(watched) >= mostWatched {
		idlest := slices.MinFunc(watched, func(a, b *session) int { return a.used.Compare(b.used) })
		_ = idlest.unwatch() // it is given up in any case
	}
	watcher, err := g.tool.Watch(s.level)
	if err == nil {
		s.watcher = watcher
	}
	return err
}

func (s *session) watcherErr() error {
	if s.watcher == nil {
		return nil
	}
	return s.watcher.Err()
}

func (s *session) unwatch() error {
	watcher := s.watcher
	if watcher == nil {
		return nil
	}
	s.watcher = nil
	return watcher.Close()
}

// follow takes in the files that have changed on disk.
func (g *game) follow() {
	g.begin()
	if time.Since(g.shared.edited) > catchUpDelay {
		g.catchUp()
	}
	reported := map[string]bool{} // one broken file stops the reload of each level that uses it
	for _, s := range g.opened {
		if s.watcher == nil {
			continue
		}
		if _, err := s.watcher.Poll(); err != nil && !reported[err.Error()] {
			reported[err.Error()] = true
			g.tool.Report(err)
		}
	}
}

// spreadSave has the other levels take in what one has saved, without waiting for their watchers.
func (g *game) spreadSave(saved *session) {
	for _, s := range g.opened {
		if s != saved && s.watcher != nil {
			s.reloads.try()
			s.keeper.behind = true
		}
	}
}

// begin runs once. It opens the files that an earlier run has left unsaved edits in, so that those
// are listed and saved. Started on one level, it leaves out the files that this doesn't use.
func (g *game) begin() {
	if g.begun {
		return
	}
	g.begun = true
	folder, err := journalFolder(g.options.Journal)
	if err != nil {
		return
	}
	files := g.files()
	for _, stored := range journal.Levels(folder) {
		path := files.Mirrored(stored)
		wanted := workshop.Within(g.tool.Folder, path)
		if g.tool.First != nil {
			wanted = slices.Contains(g.tool.First.Files(), path)
		}
		if !wanted {
			continue
		}
		if _, err := g.open(g.tool.Name(path)); err != nil {
			g.tool.Report(fmt.Errorf("%s has unsaved edits from an earlier run, which come back when it loads: %s", diag.Printable(g.tool.Name(path)), err.Error()))
		}
	}
}

// files returns the game's files as a load sees them.
func (g *game) files() *gamefs.FS {
	files, _ := gamefs.Disk(g.tool.Path("level"), g.tool.Options.Root) // which fails only for a relative path
	files.UseOverlays(g.tool.Options.Root, g.tool.Options.Overlays)
	return files
}

// keepEdits writes the journal of each file that has unsaved edits.
func (g *game) keepEdits() error {
	g.catchUp()
	var failures []error
	for _, s := range g.unsaved() {
		s.begin()
		if err := s.keeper.flush(); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", diag.Printable(s.file), err))
		}
	}
	return errors.Join(failures...)
}
