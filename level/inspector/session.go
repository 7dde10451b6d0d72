package inspector

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/level"
)

// session is what the inspector knows of the level. Only the game's goroutine
// uses it. Its methods are the API's verbs.
type session struct {
	level        *level.Level
	mirror       *mirror
	view         viewSettings
	reloadError  func() error
	gameProblems func() diag.List
	gesture      gesture
}

type viewSettings struct {
	SizeUnit float64 `json:"sizeUnit"`
	Corner   bool    `json:"corner"`
}

func newSession(lvl *level.Level, options Options) *session {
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
	return &session{level: lvl, mirror: newMirror(lvl), view: view, reloadError: options.ReloadError, gameProblems: options.Problems}
}

// run answers a call. What that changes in the tree is shown without a rest.
func (s *session) run(c call) (any, error) {
	before := s.mirror.changes
	answer, err := c(s)
	if s.mirror.changes != before {
		s.mirror.rested = time.Time{}
	}
	return answer, err
}

func (s *session) detach() { s.mirror.detach() }

type status struct {
	Level   string `json:"level"`
	Undo    int    `json:"undo"`
	Redo    int    `json:"redo"`
	Unsaved bool   `json:"unsaved"`
	// Stale is why changed files have not been taken in: "conflict" or "error".
	Stale string `json:"stale,omitempty"`
}

func (s *session) status(none) (status, error) {
	blueprint := s.level.Blueprint()
	st := status{Level: s.level.Name(), Unsaved: blueprint.Unsaved()}
	st.Undo, st.Redo = blueprint.History()
	switch err := s.trouble(); {
	case errors.Is(err, level.ErrUnsaved):
		st.Stale = "conflict"
	case err != nil:
		st.Stale = "error"
	}
	return st, nil
}

// trouble is the game's reload error, less a conflict that has since been settled.
func (s *session) trouble() error {
	err := s.reloadError()
	if errors.Is(err, level.ErrUnsaved) && !s.level.Blueprint().Unsaved() {
		return nil
	}
	return err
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
}

// sync keeps the page's copy of the tree up to date.
func (s *session) sync(r syncRequest) (syncAnswer, error) {
	s.mirror.refresh(r.Watch)
	st, err := s.status(none{})
	notices := fmt.Sprint(s.mirror.changes, len(s.level.Diagnostics()), st.Stale)
	return syncAnswer{s.mirror.since(r.Since), st, notices, s.view}, err
}
