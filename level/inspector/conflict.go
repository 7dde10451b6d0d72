package inspector

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/propbag/propbag/level"
)

// conflict is one thing that the unsaved edits and a file have changed in two ways.
type conflict struct {
	// ID changes with any of the other fields, so that a choice is for what the user saw.
	ID       string  `json:"id"`
	File     string  `json:"file"`
	Object   string  `json:"object,omitempty"`
	Property string  `json:"property,omitempty"`
	Cause    string  `json:"cause,omitempty"`
	Base     *string `json:"base,omitempty"`
	Mine     *string `json:"mine,omitempty"`
	Theirs   *string `json:"theirs,omitempty"`
}

func conflictOf(c level.Conflict) conflict {
	shown := conflict{"", c.File, c.Object, c.Property, c.Cause, c.Base, c.Ours, c.Theirs}
	data, _ := json.Marshal(shown) // it has only text
	sum := sha256.Sum256(data)
	shown.ID = hex.EncodeToString(sum[:8])
	return shown
}

// openConflicts tries to reload, and returns the conflicts that stand in the way.
func (s *session) openConflicts() []level.Conflict {
	s.reloads.try()
	if refusal, ok := errors.AsType[*level.ConflictError](s.reloads.own); ok {
		return refusal.Conflicts
	}
	return nil
}

type settleRequest struct {
	Conflict string `json:"conflict"`
	Side     string `json:"side"`
}

// settle chooses a side of one conflict. After the last, the files are taken in.
func (s *session) settle(r settleRequest) (status, error) {
	side, known := map[string]level.Side{"mine": level.Ours, "theirs": level.Theirs}[r.Side]
	if !known {
		return status{}, badRequest(`"side" must be "mine" or "theirs"`)
	}
	if !s.choose(r.Conflict, side) {
		return status{}, fmt.Errorf("that conflict is no longer as it was seen: %w", level.ErrChanged)
	}
	if s.game != nil && len(s.game.shared.paths) > 0 {
		for _, other := range s.game.unsaved() { // whose copies of the shared files have the same conflict
			if other != s && other.choose(r.Conflict, side) {
				other.keeper.behind, other.labels = true, nil
			}
		}
	}
	return s.after(nil)
}

// choose settles a conflict, and reports whether the level had it.
func (s *session) choose(id string, side level.Side) bool {
	for _, c := range s.openConflicts() {
		if conflictOf(c).ID == id {
			s.level.Blueprint().Settle(c, side)
			s.reloads.try()
			return true
		}
	}
	return false
}
