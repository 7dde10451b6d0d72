package level

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/define"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/history"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/internal/tree"
)

// rewriteStep gives files other unsaved bytes: a [history.Step]. That takes a reload, which no
// batch outlasts. So it is the first of its edit, and [Blueprint.replay] makes it apart from the rest.
type rewriteStep struct {
	label string
	// changes are what the next undo or redo of the step makes.
	changes []define.Change
	replan  func(changes []define.Change, undoing bool) ([]define.Change, error)
}

func (*rewriteStep) Do(*tree.Batch)             {}
func (*rewriteStep) Undo(*tree.Batch)           {}
func (s *rewriteStep) Subject() history.Subject { return history.Subject{Label: s.label} }

// rewriteOf returns the rewrite that an edit starts with, or one that changes nothing.
func rewriteOf(edit history.Edit) *rewriteStep {
	if len(edit) > 0 {
		if step, ok := edit[0].(*rewriteStep); ok {
			return step
		}
	}
	return new(rewriteStep)
}

// turn makes the step's changes, and leaves it with those that take them back exactly. So what
// undo has overruled in a file that was changed meanwhile comes back with redo.
func (s *rewriteStep) turn(l *Level, changes []define.Change) error {
	changes = slices.Clone(changes)
	if err := l.rewrite(changes, true); err != nil {
		return err
	}
	for i, c := range changes {
		changes[i] = c.Reversed()
	}
	s.changes = changes
	return nil
}

// replay undoes or redoes the step.
func (s *rewriteStep) replay(l *Level, undoing bool) error {
	if s.replan == nil || l.blueprint.editing {
		return s.turn(l, s.changes)
	}
	changes, err := s.replan(s.changes, undoing)
	if err != nil {
		return err
	}
	return s.turn(l, changes)
}

// rewrite loads the level again from memory, with some changes in its files or in others. It leaves
// in each change the bytes that its file had, and has.
func (l *Level) rewrite(changes []define.Change, keepsObjects bool) error {
	if len(changes) == 0 {
		return nil
	} else if l.blueprint.editing {
		return errEditing
	}
	r, err := l.carry(nil)
	if err != nil {
		return err
	}
	r.rewrites, r.keepsObjects = true, keepsObjects
	for i := range changes {
		if err := l.giveChange(r, &changes[i]); err != nil {
			return err
		}
	}
	sought := l.failedReload // which is about the files on disk
	defer func() { l.failedReload = sought }()
	return l.reloadAll(r)
}

// giveChange makes a change in the bytes that a reload will read.
func (l *Level) giveChange(r reloading, c *define.Change) error {
	f := l.loader.Files().Get(c.Path)
	present, origin := r.given[c.Path], r.origins[c.Path]
	var err error
	if f == nil {
		if present, err = l.peek(c.Path); err != nil {
			return err
		}
		origin = fileset.Origin{OnDisk: present, Unwritten: present == ""}
	}
	name := l.fs.Display(c.Path)
	if origin.Saved == nil {
		if origin.Saved, err = textfile.Decode(name, present, l.options.Limits.Bytes); err != nil {
			return err
		}
	}
	changed, err := l.withChange(&fileset.File{File: origin.Saved, Path: c.Path}, present, *c)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", diag.Printable(name), err)
	case origin.Unwritten && (changed == "" || changed == c.Blank):
		delete(r.given, c.Path)
		delete(r.origins, c.Path)
	default:
		r.given[c.Path], r.origins[c.Path] = changed, origin
	}
	c.Before, c.After = present, r.given[c.Path]
	return nil
}

// withChange returns a file's present bytes with a change, which wins a conflict.
func (l *Level) withChange(f *fileset.File, present string, c define.Change) (string, error) {
	present, before, after := cmp.Or(present, c.Blank), cmp.Or(c.Before, c.Blank), cmp.Or(c.After, c.Blank)
	switch present {
	case before, after:
		return after, nil
	case "":
		return "", fs.ErrNotExist
	}
	return l.mergePreferring(f, before, after, present)
}

// peek returns the bytes of a file on disk, or "" if there is none.
func (l *Level) peek(path string) (string, error) {
	raw, err := l.loader.Files().Peek(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return raw, err
}

var _ define.Host = (*host)(nil)

func (h *host) Bytes(path string) (string, error) {
	if f := h.level.loader.Files().Get(path); f != nil {
		return f.Bytes(h.level.blueprintOf(f))
	}
	return h.level.peek(path)
}

func (h *host) Rewrite(r define.Rewrite) error {
	l := h.level
	step := &rewriteStep{label: r.Label, replan: r.Replan}
	if err := step.turn(l, r.Changes); err != nil {
		return err
	}
	l.blueprint.history.Record(l.tree, r.Gesture, history.Edit{step})
	return nil
}

func (h *host) Retract() {
	if b := &h.level.blueprint; b.Undo() {
		b.history.DropUndone(h.level.tree)
	}
}

func (h *host) TakeOver(changes []define.Change, keepsObjects bool) error {
	return h.level.rewrite(slices.Clone(changes), keepsObjects)
}

func (h *host) Next() (undo, redo define.Step) {
	describe := func(edit history.Edit, era int) define.Step {
		rewrite := rewriteOf(edit)
		step := define.Step{Label: edit.Label(), Paths: define.PathsOf(rewrite.changes), Era: era, Replans: rewrite.replan != nil}
		if step.Label != "" && step.Paths == nil {
			step.Paths = h.level.loader.TemplatePaths()
		}
		return step
	}
	done, undone := h.level.blueprint.history.Next()
	doneEra, undoneEra := h.level.blueprint.history.NextEras()
	return describe(done, doneEra), describe(undone, undoneEra)
}

func (h *host) BeginEra(era int) { h.level.blueprint.history.BeginEra(era) }

func (h *host) ReplayError() error { return h.level.blueprint.replayErr }
