package inspector

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/define"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/level"
)

// noteRename begins another era. Each level has its own history, whose steps keep the names of theirs.
func (g *game) noteRename(r define.Rename) {
	g.renames = append(g.renames, r)
	for _, s := range g.sessions() {
		s.host().BeginEra(len(g.renames))
	}
}

// classNow returns the present name of a class of an earlier era.
func (g *game) classNow(class string, era int) string {
	for _, r := range g.renames[era:] {
		if r.Of == "class" && names.Alike(r.Old, class) {
			class = r.New
		}
	}
	return class
}

// renamesSince returns those that were made after a step, if it may hold one of their old names.
func (s *session) renamesSince(step define.Step, changes []level.Change) []define.Rename {
	if s.game == nil || isRename(step) || step.Label == "" && len(changes) == 0 {
		return nil
	}
	var renames []define.Rename
	for _, r := range s.game.renames[step.Era:] {
		if last := len(renames) - 1; last >= 0 && renames[last] == r.Reversed() {
			renames = renames[:last]
		} else {
			renames = append(renames, r)
		}
	}
	matters := func(r define.Rename) bool {
		return step.Label != "" || slices.ContainsFunc(changes, func(c level.Change) bool { return mayHoldOldName(c, r) })
	}
	if !slices.ContainsFunc(renames, matters) {
		return nil
	}
	return renames
}

// isRename reports whether a step is a rename of a definition, which finds the present names by itself.
func isRename(step define.Step) bool {
	return step.Replans && strings.HasPrefix(step.Label, renameLabel)
}

func mayHoldOldName(c level.Change, r define.Rename) bool {
	return c.Kind != level.Changed || slices.ContainsFunc(c.Properties, func(property string) bool {
		switch r.Of {
		case "template":
			return property == "template"
		case "property":
			return strings.Contains(names.Fold(property), names.Fold(r.Old)) // also as a part of records
		}
		v, _ := bag.Lookup(c.Object, property) // a path has classes in it
		return v.Property == nil || v.Property.Kind() == classdef.Ref || v.Property.Kind() == classdef.Untyped
	})
}

// takeBefore makes a step that is older than some renames. It takes those back for the while, so that
// the step meets the names that it knows, and what it brings back is renamed with the rest.
func (s *session) takeBefore(renames []define.Rename, d direction) error {
	if len(renames) == 0 {
		return s.take(d)
	}
	earlier, last := renames[:len(renames)-1], renames[len(renames)-1]
	blame := func(err error) error {
		return fmt.Errorf("it is older than the rename of %s %s to %s: %w", last.Of, last.Old, last.New, err)
	}
	back, err := s.renameAside(last.Reversed(), nil)
	if err != nil {
		return blame(err)
	} else if len(back) == 0 { // the rename was discarded
		return s.takeBefore(earlier, d)
	}
	var forth []define.Change
	for _, c := range back {
		forth = append(forth, c.Reversed())
	}
	if err = s.takeBefore(earlier, d); err == nil {
		s.lead()
		if _, err = s.renameAside(last, forth); err == nil {
			return nil
		}
		err = errors.Join(blame(err), s.takeBefore(earlier, direction{d.verb, d.back, d.forth, d.spansFiles}))
	}
	err = errors.Join(err, s.takeOver(forth, true))
	s.spread()
	return err
}

// renameAside renames without a step of undo. A file that is as a recorded change expects gets that one.
func (s *session) renameAside(r define.Rename, recorded []define.Change) ([]define.Change, error) {
	planned, _, err := s.planRename(r)
	if err != nil && !isUnusedName(err) {
		return nil, err
	}
	changes := preferring(s.stillExact(recorded), planned)
	if err := s.share(define.PathsOf(changes)); err != nil {
		return nil, err
	}
	defer s.spread()
	return changes, s.takeOver(changes, true)
}

// isUnusedName reports whether a rename was refused only since no file has the name.
func isUnusedName(err error) bool {
	list, _ := errors.AsType[diag.List](err)
	unknown := []diag.Code{diag.UnknownClass, diag.UnknownProperty, diag.UnknownTemplate}
	return len(list) == 1 && list[0].Pos.File == "" && slices.Contains(unknown, list[0].Code)
}
