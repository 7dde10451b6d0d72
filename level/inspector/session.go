package inspector

import (
	"fmt"
	"math"
	"os"
	"time"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/define"
	"github.com/propbag/propbag/internal/workshop"
	"github.com/propbag/propbag/level"
)

// session is what the inspector knows of the level. Only the game's goroutine
// uses it. Its methods are the API's verbs.
type session struct {
	level        *level.Level
	view         viewSettings
	patience     time.Duration
	gameProblems func() diag.List
	notify       func(message string)

	// game is nil in an inspector from [New]. Otherwise file is the level's name in it, and
	// watcher follows its files unless it has long been out of use.
	game    *game
	file    string
	watcher workshop.Watcher
	used    time.Time
	// caughtUp is the version of the game's shared files that the level has, or 0, and failedAt
	// the last that it could not take.
	caughtUp, failedAt int

	mirror  *mirror
	keeper  *keeper
	reloads reloads
	probes  probes
	gesture gesture
	labels  *stepLabels
	// replanned is the rename that the undo or redo at hand makes, if any.
	replanned *define.Rename

	begun, wasUnsaved bool
	// recovered says what became of an earlier run's edits. Waiting is the part of it about
	// further journals, which stays true after a save.
	recovered, waiting string
}

type viewSettings struct {
	SizeUnit float64 `json:"sizeUnit"`
	Corner   bool    `json:"corner"`
}

func newSession(lvl *level.Level, options Options, wake func()) *session {
	view := viewSettings{1, options.Corner}
	if options.SizeUnit > 0 && !math.IsInf(options.SizeUnit, 0) {
		view.SizeUnit = options.SizeUnit
	}
	if options.ReloadError == nil {
		options.ReloadError = func() error { return nil }
	}
	if options.Problems == nil {
		options.Problems = func() diag.List { return nil }
	}
	if options.Notify == nil {
		options.Notify = func(message string) { _, _ = fmt.Fprintln(os.Stderr, message) }
	}
	return &session{
		level: lvl, view: view, patience: options.Patience,
		reloads: reloads{level: lvl, ofGame: options.ReloadError}, gameProblems: options.Problems, notify: options.Notify,
		mirror: newMirror(lvl), keeper: newKeeper(lvl, options.Journal, wake), probes: probes{},
	}
}

// run answers a call. What that changes in the tree is shown without a rest.
func (s *session) run(c call) (any, error) {
	before := s.mirror.changes
	s.catchUp()
	answer, err := c(s)
	if s.mirror.changes != before {
		s.mirror.rested = time.Time{}
	}
	return answer, err
}

type syncRequest struct {
	Since int `json:"since"`
	// Watch are ids that are read afresh however large the level is.
	Watch []int `json:"watch"`
}

type syncAnswer struct {
	delta
	Status status `json:"status"`
	// Notices changes when there may be other problems than before.
	Notices string       `json:"notices"`
	View    viewSettings `json:"view"`
	// Patience is in seconds.
	Patience float64 `json:"patience"`
}

// sync keeps the page's copy of the tree up to date.
func (s *session) sync(r syncRequest) (syncAnswer, error) {
	s.reloads.retry()
	s.mirror.refresh(r.Watch)
	st, err := s.status(none{})
	notices := fmt.Sprint(s.mirror.changes, len(s.level.Diagnostics()), st.Stale)
	return syncAnswer{s.mirror.since(r.Since), st, notices, s.view, s.patience.Seconds()}, err
}
