package inspector

import (
	"errors"
	"fmt"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/define"
)

// renameLabel starts the words for the step of a rename.
const renameLabel = "rename "

type renameRequest struct {
	Of    string `json:"of"`
	Class string `json:"class"`
	Old   string `json:"old"`
	New   string `json:"new"`
}

type renamed struct {
	status
	// Files names those that have changed.
	Files []string `json:"files"`
	// Warnings tell of what keeps the old name, such as a script.
	Warnings []string `json:"warnings,omitempty"`
}

// refuseRename returns why nothing can be renamed, or nil.
func (s *session) refuseRename() error {
	switch {
	case s.game == nil:
		return errors.New(`a running game knows only its own level; rename across all files in "levelio edit", or with "levelio rename"`)
	case len(s.game.tool.Options.Overlays) > 0:
		return errors.New(`a rename is made in the game's own files; start "levelio edit" without overlays`)
	}
	return nil
}

func (s *session) rename(r renameRequest) (renamed, error) {
	if !slices.Contains([]string{"class", "property", "template"}, r.Of) {
		return renamed{}, badRequest(`"of" must be "class", "property" or "template"`)
	} else if (r.Of == "property") != (r.Class != "") {
		return renamed{}, badRequest(`give "class" for a property, and only then`)
	}
	if err := s.refuseRename(); err != nil {
		return renamed{}, err
	}
	changes, warnings, err := s.planRename(define.Rename(r))
	if err != nil {
		return renamed{}, err
	} else if len(changes) == 0 {
		return renamed{}, fmt.Errorf("no file has the %s %.60q", r.Of, r.Old)
	}
	var answer renamed
	for _, c := range changes {
		answer.Files = append(answer.Files, s.game.tool.Name(c.Path))
	}
	for _, d := range warnings {
		if d.Pos.File != "" {
			d.Pos.File = s.game.tool.Name(d.Pos.File)
			d.Message = d.Pos.String() + ": " + d.Message
		}
		answer.Warnings = append(answer.Warnings, d.Message)
	}
	era := len(s.game.renames)
	replan := func(recorded []define.Change, undoing bool) ([]define.Change, error) {
		made := define.Rename(r)
		made.Class = s.game.classNow(r.Class, era)
		if undoing {
			made = made.Reversed()
		}
		s.replanned = &made
		return s.replanRename(made, recorded)
	}
	answer.status, err = s.rewrite(define.Rewrite{Label: renameLabel + fmt.Sprintf("%s %s to %s", r.Of, r.Old, r.New), Changes: changes, Replan: replan})
	if err == nil {
		s.game.noteRename(define.Rename(r))
	}
	return answer, err
}

func (s *session) planRename(r define.Rename) ([]define.Change, diag.List, error) {
	unsaved, err := s.shareAll()
	if err != nil {
		return nil, nil, err
	}
	return s.game.tool.Rename(r, unsaved)
}

// replanRename makes undo and redo reach what has come to use the name since. A file that is as the
// step left it gets its former bytes, which a rename the other way might spell otherwise.
func (s *session) replanRename(r define.Rename, recorded []define.Change) ([]define.Change, error) {
	planned, _, planErr := s.planRename(r)
	exact := s.stillExact(recorded)
	if planErr != nil && len(exact) < len(recorded) {
		return nil, planErr
	}
	changes := preferring(exact, planned)
	return changes, s.share(define.PathsOf(changes))
}

// stillExact returns the changes whose files are as those expect them.
func (s *session) stillExact(recorded []define.Change) []define.Change {
	return slices.DeleteFunc(slices.Clone(recorded), func(c define.Change) bool {
		present, err := s.host().Bytes(c.Path)
		return err != nil || present != c.Before
	})
}

// preferring returns the exact changes, and the planned ones of all other files.
func preferring(exact, planned []define.Change) []define.Change {
	changes := slices.Clone(exact)
	for _, c := range planned {
		if !slices.ContainsFunc(exact, func(e define.Change) bool { return e.Path == c.Path }) {
			changes = append(changes, c)
		}
	}
	return changes
}
