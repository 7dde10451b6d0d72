package inspector

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/workshop"
	"github.com/propbag/propbag/level"
)

type gameChanges struct {
	Levels []levelChanges `json:"levels"`
	// Clashes are the files that can't hold the edits of all those levels at once.
	Clashes []clash `json:"clashes,omitempty"`

	// merged has each changed file as it would be in the end, by its real path.
	merged map[string]string
}

type levelChanges struct {
	fileLink
	Diff pending `json:"diff"`
	// Failure says why there is no diff, or why a file can't be written.
	Failure string `json:"failure,omitempty"`

	session *session
}

// clash is a file in which the unsaved edits of some levels change one thing in two ways.
type clash struct {
	File   string   `json:"file"`
	Levels []string `json:"levels"`
}

// changes has the diff of each level with unsaved edits, and that of the asking one in any case.
func (v visit) changes(none) (gameChanges, error) {
	v.catchUp()
	sessions := v.unsaved()
	if own := v.find(v.file); own != nil && !slices.Contains(sessions, own) {
		sessions = append(sessions, own)
	}
	return changesOf(sessions), nil
}

func changesOf(sessions []*session) gameChanges {
	all := gameChanges{Levels: []levelChanges{}}
	for _, s := range sessions {
		diff, err := s.diff(none{})
		if err == nil && len(diff.changes) == 0 && !diff.unsaved {
			continue
		}
		if err == nil {
			err = s.unwritable(diff.changes)
		}
		all.Levels = append(all.Levels, levelChanges{linkTo(s.file), diff, messageOf(err), s})
	}
	all.merged, all.Clashes = mergeAll(all.Levels)
	return all
}

// unwritable returns why one of some files may not be written.
func (s *session) unwritable(changes []level.FileChange) error {
	for _, c := range changes {
		if err := s.probes.check(workshop.Real(c.Name)); err != nil {
			return err
		}
	}
	return nil
}

// mergeAll merges the levels' versions of each file, as their saves would one after another.
func mergeAll(levels []levelChanges) (texts map[string]string, clashes []clash) {
	texts = map[string]string{}
	editors := map[string][]string{}
	for _, l := range levels {
		for _, c := range l.Diff.changes {
			if c.Conflict {
				continue
			}
			path := workshop.Real(c.Name)
			editors[path] = append(editors[path], l.File)
			if len(editors[path]) == 1 || texts[path] == c.After {
				texts[path] = c.After
				continue
			}
			merged, err := level.Merge(c.Name, []byte(c.Before), []byte(texts[path]), []byte(c.After), level.Options{Classes: l.session.level.Classes()})
			if err != nil || len(merged.Conflicts) > 0 {
				clashes = append(clashes, clash{c.Name, slices.Clone(editors[path])})
				continue
			}
			text, _ := merged.Bytes() // it has no conflict
			texts[path] = string(text)
		}
	}
	return texts, clashes
}

// unloadable returns why a level would not load with all edits, though it does with its own. Two
// prefabs may have come to include each other, say.
func (all gameChanges) unloadable() error {
	for _, l := range all.Levels {
		own, _ := mergeAll([]levelChanges{l})
		seesOthers := slices.ContainsFunc(l.session.level.Files(), func(file string) bool {
			path := workshop.Real(file)
			return all.merged[path] != own[path]
		})
		if !seesOthers {
			continue
		}
		if err := workshop.LoadWith(l.session.level, all.merged); err != nil && workshop.LoadWith(l.session.level, own) == nil {
			return fmt.Errorf("with the other files' edits %s would not load: %s", diag.Printable(l.File), err.Error())
		}
	}
	return nil
}

// obstacle returns why a save of all would fail, as far as that can be known beforehand.
func (all gameChanges) obstacle() error {
	for _, l := range all.Levels {
		if l.Failure != "" {
			return fmt.Errorf("%s: %s", diag.Printable(l.File), l.Failure)
		}
		if i := slices.IndexFunc(l.Diff.changes, func(c level.FileChange) bool { return c.Conflict }); i >= 0 {
			l.session.reloads.try() // so that its status says how things stand now
			return fmt.Errorf("%s: %w", diag.Printable(l.Diff.changes[i].Name), level.ErrChanged)
		}
	}
	if len(all.Clashes) > 0 {
		return all.Clashes[0].refusal()
	}
	return all.unloadable()
}

func (c clash) refusal() error {
	return conflicting(fmt.Errorf("%s change the same thing in %s; save one of them alone, and then choose in the other",
		diag.Printable(strings.Join(c.Levels, " and ")), diag.Printable(c.File)))
}

type saveAllAnswer struct {
	// Saved has the levels whose edits were written.
	Saved []string `json:"saved"`
	Wrote bool     `json:"wrote"`
}

// saveAll writes nothing unless every level can be saved. Each save merges what an earlier one has written.
func (v visit) saveAll(none) (saveAllAnswer, error) {
	all, _ := v.changes(none{})
	// What stands in the way of the asking level matters only if it has edits, or no other has.
	if len(all.Levels) > 1 {
		all.Levels = slices.DeleteFunc(all.Levels, func(l levelChanges) bool { return !l.session.level.Blueprint().Unsaved() })
	}
	if err := all.obstacle(); err != nil {
		return saveAllAnswer{}, fmt.Errorf("nothing was saved: %w", err)
	}
	answer := saveAllAnswer{Saved: []string{}}
	for _, l := range all.Levels {
		saved, err := l.session.save(saveRequest{})
		if err != nil && len(answer.Saved) > 0 {
			// This is no refusal, after which nothing would have been written.
			return answer, errors.New(diag.Printable(strings.Join(answer.Saved, ", ")) + " was saved, but the others keep their unsaved edits: " + err.Error())
		} else if err != nil {
			return answer, fmt.Errorf("nothing was saved: %w", err)
		}
		answer.Saved, answer.Wrote = append(answer.Saved, l.File), answer.Wrote || saved.Wrote
	}
	return answer, nil
}
