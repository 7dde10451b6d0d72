package inspector

import (
	"errors"

	"github.com/propbag/propbag/diag"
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
	// Elsewhere is true if the position is not in a file as the level has it.
	Elsewhere bool `json:"elsewhere,omitempty"`
}

type problemList struct {
	Problems []problem `json:"problems"`
}

// problems lists why the last reload failed, the game's own problems, what a check
// finds, and what the game's reads have warned of.
func (s *session) problems(none) (problemList, error) {
	err := s.reloads.trouble()
	all, listed := errors.AsType[diag.List](err)
	if err != nil && !listed {
		all = diag.List{{Severity: diag.Error, Message: err.Error()}}
	}
	answer, seen := problemList{[]problem{}}, map[problem]bool{}
	add := func(list diag.List, elsewhere bool) {
		for _, d := range list {
			if p := (problem{position(d.Pos), d.Severity.String(), d.Code, d.Message, elsewhere}); !seen[p] {
				seen[p], answer.Problems = true, append(answer.Problems, p)
			}
		}
	}
	add(all, true)
	add(s.gameProblems(), true)
	add(s.level.Check(), false)
	add(s.level.Diagnostics(), false)
	return answer, nil
}
