package inspector

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/level"
)

type position struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

type problem struct {
	position
	Severity string    `json:"severity"`
	Code     diag.Code `json:"code,omitempty"`
	Message  string    `json:"message"`
}

type problemList struct {
	Problems []problem `json:"problems"`
}

// problems lists why the last reload failed, what a check finds, and what the
// game's own reads have warned of.
func (s *session) problems(none) (problemList, error) {
	err := s.trouble()
	all, listed := errors.AsType[diag.List](err)
	if err != nil && !listed {
		all = diag.List{{Severity: diag.Error, Message: err.Error()}}
	}
	answer, seen := problemList{[]problem{}}, map[problem]bool{}
	for _, list := range []diag.List{all, s.level.Check(), s.level.Diagnostics()} {
		for _, d := range list {
			if p := (problem{position(d.Pos), d.Severity.String(), d.Code, d.Message}); !seen[p] {
				seen[p], answer.Problems = true, append(answer.Problems, p)
			}
		}
	}
	return answer, nil
}

// locate finds the object whose element starts nearest before a position.
func (s *session) locate(at position) (object, error) {
	compare := func(a, b position) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) }
	if at.Column == 0 {
		at.Line++ // anywhere on the line
	}
	var (
		found level.Object
		best  position
	)
	for o := range s.level.All() {
		if pos := position(s.level.Info(o).Pos); pos.File == at.File && compare(pos, at) <= 0 && compare(pos, best) > 0 {
			found, best = o, pos
		}
	}
	if found == nil {
		return object{}, fmt.Errorf("%w at that place in %.200q", level.ErrNotFound, at.File)
	}
	return s.identify(found), nil
}
