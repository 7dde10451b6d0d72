package inspector

import (
	"errors"
	"fmt"
	"slices"

	"github.com/propbag/propbag/internal/define"
)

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
	unsaved, err := s.shareAll()
	if err != nil {
		return renamed{}, err
	}
	changes, warnings, err := s.game.tool.Rename(define.Rename(r), unsaved)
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
	answer.status, err = s.rewrite(define.Rewrite{Label: fmt.Sprintf("rename %s %s to %s", r.Of, r.Old, r.New), Changes: changes})
	return answer, err
}
