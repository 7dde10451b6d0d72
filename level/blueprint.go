package level

import (
	"errors"
	"io"
	"io/fs"
	"slices"

	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/history"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/internal/tree"
)

// Blueprint is a level as its designer sees it: what was loaded, and edits.
type Blueprint struct {
	level   *Level
	history history.History
	editing bool
	merger  merger
	// replayErr is why the last undo or redo could not load the files that it leads to.
	replayErr error
}

// Blueprint returns the level's blueprint, for editing and saving.
func (l *Level) Blueprint() *Blueprint { return &l.blueprint }

var errEditing = errors.New("an edit is under way")

// Edit runs a transaction. What change does through the [Edit] goes into both the
// blueprint and the current state, as one step of undo; if it returns an error,
// nothing does. Hooks and listeners hear of the outcome when it is over.
//
// Consecutive edits with the same gesture, other than "", are one step. Give each
// drag of a slider its own.
func (b *Blueprint) Edit(gesture string, change func(*Edit) error) error {
	if b.editing {
		return errEditing
	}
	l := b.level
	e := &Edit{level: l, batch: l.tree.Batch(), references: l.references.Watch(&l.pins), numbers: map[string]int{}}
	err := e.run(change)
	if err == nil {
		b.history.Record(l.tree, gesture, e.steps)
	}
	b.publish(e.batch)
	return err
}

// publish drops mended warnings first, since the hooks may meet their faults elsewhere.
func (b *Blueprint) publish(batch *tree.Batch) {
	b.level.warnings.DropMended()
	b.level.publish(batch, store.ByChange)
}

// Unsaved reports whether the blueprint differs from what was last loaded or saved.
func (b *Blueprint) Unsaved() bool {
	return slices.ContainsFunc(b.level.writable(), b.level.unsaved)
}

// WriteTo is like [Level.WriteTo], without what play has done.
func (b *Blueprint) WriteTo(w io.Writer) (int64, error) {
	return b.level.writeTo(w, b.level.revise(tree.Blueprint, nil))
}

// Save is like [Level.Save], without what play has done.
func (b *Blueprint) Save() error { return b.level.save(tree.Blueprint, nil) }

// FileChange is what a save would do to one file.
type FileChange struct {
	Name string
	// Before is the file's text as it is now, and After as it would be.
	Before, After string
	// Conflict is true if someone else has changed the file in a way that a save can't
	// merge. After is then what [Blueprint.Overwrite] would put in its place.
	Conflict bool
	// Missing is true if the conflict is that the file was moved or deleted.
	Missing bool

	path, raw string
}

// Pending returns the changes that [Blueprint.Save] would make.
func (b *Blueprint) Pending() ([]FileChange, error) {
	l := b.level
	var changes []FileChange
	for _, f := range l.writable() {
		encoded, err := f.Encode(l.blueprintOf(f))
		if err != nil {
			return nil, err
		}
		if f.IsPart() && encoded.String() == f.OnDisk() {
			continue // a save leaves it alone, whoever has changed it
		}
		c, after, err := l.changeTo(f, encoded.String())
		if err != nil {
			return nil, err
		}
		if after != c.raw {
			c.Before, c.After = l.textOf(c.raw), l.textOf(after)
			changes = append(changes, c)
		}
	}
	return changes, nil
}

// changeTo returns what a save of some bytes would find in a file, and the bytes that it would write.
func (l *Level) changeTo(f *fileset.File, own string) (c FileChange, after string, err error) {
	c = FileChange{Name: f.Name, path: f.Path, raw: f.OnDisk()}
	if !l.loader.Files().Stale(f) {
		return c, own, nil
	}
	c.raw, err = l.loader.Files().Peek(f.Stored)
	if errors.Is(err, fs.ErrNotExist) {
		c.Conflict, c.Missing = true, true
		return c, own, nil
	} else if err != nil {
		return c, "", err
	}
	if merged, ok := l.mergedForSave(f, c.raw); ok {
		return c, merged, nil
	}
	c.Conflict = true
	return c, own, nil
}

func (l *Level) textOf(raw string) string {
	if f, err := textfile.Decode("", raw, l.options.Limits.Bytes); err == nil {
		return f.Text
	}
	return raw
}

// Overwrite is like [Blueprint.Save], but replaces the files that those changes show to be
// in conflict, and writes missing ones again, provided that they are still as the user saw them.
func (b *Blueprint) Overwrite(seen []FileChange) error {
	conflicts := map[string]FileChange{}
	for _, c := range seen {
		if c.Conflict {
			conflicts[c.path] = c
		}
	}
	return b.level.save(tree.Blueprint, conflicts)
}
