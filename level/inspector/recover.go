package inspector

import (
	"fmt"
	"sync"
	"weak"

	"github.com/propbag/propbag/diag"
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
	left, written := journal.Abandoned(s.keeper.folder, path)
	if left == nil {
		return
	}
	if _, again := journalled.LoadAndDelete(weak.Make(s.level)); again {
		s.keeper.journal, s.keeper.behind = left, true
		return
	}
	edits := fmt.Sprintf("The edits to %s that were unsaved on %s", diag.Printable(s.level.Name()), written.Format("2 January at 15:04"))
	drafts, err := left.Read()
	if err == nil {
		err = s.level.Blueprint().Resume(drafts)
	}
	if err != nil {
		s.announce(fmt.Sprintf("%s can't be brought back, and are in %s: %v", edits, diag.Printable(left.SetAside()), err))
		return
	}
	s.keeper.journal, s.keeper.behind = left, true
	s.reloads.try()
	if s.level.Blueprint().Unsaved() {
		s.announce(edits + " are back, and still unsaved.")
	}
}

func (s *session) announce(recovered string) {
	s.recovered = recovered
	s.notify(recovered)
}

// acknowledge takes down the notice about an earlier run's edits.
func (s *session) acknowledge(none) (status, error) {
	s.recovered = ""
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
