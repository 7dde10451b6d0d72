package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/propbag/propbag/level"
)

// timing is how long a watcher waits.
type timing struct {
	// settle is the quiet after which a save counts as finished.
	settle time.Duration
	// patience is the further wait if it looks unfinished: a file is gone, empty or broken.
	patience time.Duration
	// sweep is the time between looks for what no event tells of.
	sweep time.Duration
}

// Watcher follows the files of one level. Use it from the goroutine that owns the level.
type Watcher struct {
	timing
	level   *level.Level
	monitor *monitor
	closed  bool

	targets targets
	listed  time.Time

	// held is an error that the rest of a save may yet mend, and err one that Poll has returned.
	held, err error
	tried     time.Time
}

// New starts to watch a level from [level.Open]. Call [Watcher.Close] when done.
func New(lvl *level.Level) (*Watcher, error) {
	return start(lvl, timing{settle: 100 * time.Millisecond, patience: 500 * time.Millisecond, sweep: time.Second})
}

func start(lvl *level.Level, t timing) (*Watcher, error) {
	first := targetsOf(lvl)
	if len(first.files) == 0 || !filepath.IsAbs(first.files[0]) {
		return nil, fmt.Errorf("watch %s: the level is not from level.Open, so its place on disk is unknown", lvl.Name())
	}
	m, err := newMonitor(first, t)
	if err != nil {
		return nil, fmt.Errorf("watch %s: %w", lvl.Name(), err)
	}
	return &Watcher{timing: t, level: lvl, monitor: m, targets: first, listed: time.Now()}, nil
}

// Poll reloads the level if its files have changed, and reports whether it did.
// It waits for nothing, and is cheap enough for every frame.
//
// A reload that fails leaves the level as it was. Poll returns its error once, and
// tries again when a file changes or, after [level.ErrUnsaved], when the edits no
// longer stand in the way.
func (w *Watcher) Poll() (reloaded bool, err error) {
	if w.closed {
		return false, fmt.Errorf("the watcher: %w", fs.ErrClosed)
	}
	now := time.Now()
	if now.Sub(w.listed) >= w.sweep {
		w.list() // the game may have spawned a prefab, or reloaded by itself
	}
	switch {
	case w.monitor.take():
		reloaded, w.held = w.reload()
	case w.monitor.busy():
	case w.held != nil:
		if now.Sub(w.tried) >= w.patience {
			return false, w.release()
		}
	case errors.Is(w.err, level.ErrUnsaved) && now.Sub(w.tried) >= w.sweep:
		if reloaded, err = w.reload(); !errors.Is(err, level.ErrUnsaved) {
			w.held = err
		}
	}
	return reloaded, nil
}

// release makes the held error the standing one, and returns it unless Poll has
// done so before. One change can cause two tries, as the sweep may see it before
// the system tells of it.
func (w *Watcher) release() error {
	repeated := w.err != nil && w.err.Error() == w.held.Error()
	w.err, w.held = w.held, nil
	if repeated {
		return nil
	}
	return w.err
}

func (w *Watcher) reload() (bool, error) {
	reloaded, err := w.level.Reload()
	w.tried = time.Now()
	if err == nil {
		w.err = nil
	}
	w.list()
	return reloaded, err
}

func (w *Watcher) list() {
	w.listed = time.Now()
	if now := targetsOf(w.level); !now.equal(w.targets) {
		w.targets = now
		w.monitor.follow(now)
	}
}

// Err returns the last error of [Watcher.Poll] for as long as it stands, and nil
// once the level agrees with its files again.
func (w *Watcher) Err() error { return w.err }

// Close stops watching. Calling it again does nothing.
func (w *Watcher) Close() error {
	if w.closed {
		return nil
	}
	w.closed = true
	return w.monitor.close()
}
