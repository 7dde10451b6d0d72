package inspector

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/propbag/propbag/internal/atomicfile"
	"github.com/propbag/propbag/level"
)

type status struct {
	Level string `json:"level"`
	// File is the level's name in the game, if the inspector serves one.
	File string `json:"file,omitempty"`
	Undo int    `json:"undo"`
	Redo int    `json:"redo"`
	// Undoes and Redoes describe the next step each way.
	Undoes  string `json:"undoes,omitempty"`
	Redoes  string `json:"redoes,omitempty"`
	Unsaved bool   `json:"unsaved"`
	// Stale is why changed files have not been taken in: "conflict" or "error".
	Stale string `json:"stale,omitempty"`
	// Missing is true if that is because a file is gone.
	Missing bool `json:"missing,omitempty"`
	// Unsavable is why a save would fail, apart from someone else's changes.
	Unsavable string `json:"unsavable,omitempty"`
	// Unencodable is true if that is because of the format, so that no copy can be made either.
	Unencodable  bool   `json:"unencodable,omitempty"`
	Journal      string `json:"journal,omitempty"`
	JournalError string `json:"journalError,omitempty"`
	Recovered    string `json:"recovered,omitempty"`
}

func (s *session) status(none) (status, error) {
	blueprint := s.level.Blueprint()
	st := status{Level: s.level.Name(), Unsaved: blueprint.Unsaved(), Journal: s.keeper.state(), Unsavable: messageOf(s.unsavable())}
	st.File = s.file
	st.Undo, st.Redo = blueprint.History()
	st.Unencodable = s.keeper.encodeErr != nil
	st.Undoes, st.Redoes = s.nextSteps()
	if st.Unsaved {
		st.JournalError = messageOf(s.keeper.fault())
	}
	if s.wasUnsaved && !st.Unsaved {
		s.recovered = s.waiting // they are saved or dropped
	}
	st.Recovered, s.wasUnsaved = s.recovered, st.Unsaved
	err := s.reloads.trouble()
	switch {
	case errors.Is(err, level.ErrUnsaved):
		st.Stale = "conflict"
	case err != nil:
		st.Stale = "error"
	}
	st.Missing = errors.Is(err, fs.ErrNotExist)
	return st, nil
}

func messageOf(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

// unsavable returns why the edits can't be encoded, or a file can't be written.
func (s *session) unsavable() error {
	if s.keeper.encodeErr != nil {
		return s.keeper.encodeErr
	}
	for _, path := range s.keeper.paths {
		if !filepath.IsAbs(path) {
			return errors.New("the game did not open the level from a path on disk")
		}
		if err := s.probes.check(path); err != nil {
			return err
		}
	}
	return nil
}

// probes remembers whether each file can be written, since finding out makes a file beside it.
type probes map[string]probe

type probe struct {
	modes [2]fs.FileMode
	err   error
}

func (p probes) check(path string) error {
	file, fileErr := os.Stat(path)
	folder, folderErr := os.Stat(filepath.Dir(path))
	if fileErr == nil && folderErr == nil { // a missing file can be written again
		modes := [2]fs.FileMode{file.Mode(), folder.Mode()}
		if last, known := p[path]; !known || last.modes != modes {
			p[path] = probe{modes, atomicfile.Probe(path)}
		}
		if refused, ok := errors.AsType[*fs.PathError](p[path].err); ok {
			return fmt.Errorf("%s: %w", filepath.Base(path), refused.Err)
		}
	}
	return nil
}
