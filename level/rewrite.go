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
	label   string
	changes []define.Change
}

func (*rewriteStep) Do(*tree.Batch)             {}
func (*rewriteStep) Undo(*tree.Batch)           {}
func (s *rewriteStep) Subject() history.Subject { return history.Subject{Label: s.label} }

// rewritesOf returns the changes of files that an edit starts with, if any.
func rewritesOf(edit history.Edit) []define.Change {
	if len(edit) > 0 {
		if step, ok := edit[0].(*rewriteStep); ok {
			return step.changes
		}
	}
	return nil
}

func reversed(changes []define.Change) []define.Change {
	var list []define.Change
	for _, c := range changes {
		list = append(list, c.Reversed())
	}
	return list
}

// rewrite loads the level again from memory, with some changes in its files or in others.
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
	for _, c := range changes {
		if err := l.giveChange(r, c); err != nil {
			return err
		}
	}
	sought := l.failedReload // which is about the files on disk
	defer func() { l.failedReload = sought }()
	return l.reloadAll(r)
}

// giveChange makes a change in the bytes that a reload will read.
func (l *Level) giveChange(r reloading, c define.Change) error {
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
	changed, err := l.withChange(&fileset.File{File: origin.Saved, Path: c.Path}, present, c)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", diag.Printable(name), err)
	case origin.Unwritten && (changed == "" || changed == c.Blank):
		delete(r.given, c.Path)
		delete(r.origins, c.Path)
	default:
		r.given[c.Path], r.origins[c.Path] = changed, origin
	}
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
	changes := slices.DeleteFunc(slices.Clone(r.Changes), func(c define.Change) bool { return c.Before == c.After })
	if err := l.rewrite(changes, true); err != nil || len(changes) == 0 {
		return err
	}
	l.blueprint.history.Record(l.tree, r.Gesture, history.Edit{&rewriteStep{r.Label, changes}})
	return nil
}

func (h *host) TakeOver(changes []define.Change, keepsObjects bool) error {
	return h.level.rewrite(changes, keepsObjects)
}

func (h *host) NextLabels() (undo, redo string) {
	done, undone := h.level.blueprint.history.Next()
	return done.Label(), undone.Label()
}

func (h *host) ReplayError() error { return h.level.blueprint.replayErr }
