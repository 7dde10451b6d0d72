package inspector

import (
	"fmt"
	"strings"
	"sync"
	"weak"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/level/inspector/internal/journal"
)

// journalled has a weak pointer to each level whose inspector was closed with edits in its
// journal. The level still has those, so another inspector must not bring them back.
var journalled sync.Map

// begin runs once, before the first request. It brings back the edits of an earlier run.
func (s *session) begin() {
	if s.begun {
		return
	}
	s.begun = true
	path := s.keeper.start()
	if path == "" {
		return
	}
	_, again := journalled.LoadAndDelete(weak.Make(s.level))
	var notices, waiting []string
	taken := false
	for _, left := range journal.Abandoned(s.keeper.folder, path) {
		switch {
		case taken:
			waiting = append(waiting, fmt.Sprintf("%s are from another run, and wait in %s. They come back at the first start that finds no later ones unsaved.",
				s.editsIn(left), diag.Printable(left.Path())))
			_ = left.Close() // the lock ends with the program in any case
		case again:
			s.keeper.journal, s.keeper.behind, taken = left.Journal, true, true
		default:
			var notice string
			if notice, taken = s.bringBack(left); notice != "" {
				notices = append(notices, notice)
			}
		}
	}
	notices = append(notices, waiting...)
	s.recovered, s.waiting = strings.Join(notices, " "), strings.Join(waiting, " ")
	for _, notice := range notices {
		s.notify(notice)
	}
}

func (s *session) editsIn(left journal.Left) string {
	return fmt.Sprintf("The edits to %s that were unsaved on %s", diag.Printable(s.level.Name()), left.Written.Format("2 January at 15:04"))
}

// bringBack resumes a journal's edits, and goes on with that journal if any are still unsaved.
// Otherwise it lets go of it.
func (s *session) bringBack(left journal.Left) (notice string, taken bool) {
	drafts, err := left.Read()
	if err != nil {
		return fmt.Sprintf("%s can't be brought back, and are in %s: %v.", s.editsIn(left), diag.Printable(left.SetAside()), err), false
	}
	if err := private.Level(s.level).Resume(drafts); err != nil {
		_ = left.Close() // the lock ends with the program in any case
		return fmt.Sprintf("%s can't be brought back now: %v. Each start tries again, until you delete %s.",
			s.editsIn(left), err, diag.Printable(left.Path())), false
	}
	s.reloads.try()
	if !s.level.Blueprint().Unsaved() {
		_ = left.Write(nil) // one that stays has nothing that the files lack
		return "", false
	}
	s.keeper.journal, s.keeper.behind = left.Journal, true
	return s.editsIn(left) + " are back, and still unsaved.", true
}

// acknowledge takes down the notice about an earlier run's edits.
func (s *session) acknowledge(none) (status, error) {
	s.recovered, s.waiting = "", ""
	return s.status(none{})
}

// end lets go of the level and of the journal.
func (s *session) end() error {
	s.mirror.detach()
	s.gesture = gesture{}
	wasOpen := s.keeper.journal != nil
	err := s.keeper.close()
	if wasOpen && s.keeper.holds {
		journalled.Store(weak.Make(s.level), true)
	}
	return err
}
