package level

import (
	"errors"
	"io"
	"slices"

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

// Undo takes back the last edit exactly, and reports whether there was one.
func (b *Blueprint) Undo() bool { return b.replay(b.history.Undo) }

// Redo makes the last undone edit again, and reports whether there was one.
func (b *Blueprint) Redo() bool { return b.replay(b.history.Redo) }

func (b *Blueprint) replay(step func(*tree.Batch) bool) bool {
	if b.editing {
		return false
	}
	batch := b.level.tree.Batch()
	if !step(batch) {
		return false
	}
	b.publish(batch)
	return true
}

// publish drops mended warnings first, since the hooks may meet their faults elsewhere.
func (b *Blueprint) publish(batch *tree.Batch) {
	b.level.warnings.DropMended()
	b.level.publish(batch, store.ByChange)
}

// History returns how many edits can be undone and redone.
func (b *Blueprint) History() (undo, redo int) { return b.history.Len() }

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
	// Conflict is true if someone else has changed the file, so that only
	// [Blueprint.Overwrite] will replace it.
	Conflict bool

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
		c := FileChange{Name: f.Name, Conflict: l.loader.Files().Stale(f), path: f.Path, raw: f.OnDisk()}
		if c.Conflict {
			c.raw, err = l.loader.Files().Peek(f.Stored)
		}
		if err != nil {
			return nil, err
		}
		if after := encoded.String(); after != c.raw {
			c.Before, c.After = l.textOf(c.raw), l.textOf(after)
			changes = append(changes, c)
		}
	}
	return changes, nil
}

func (l *Level) textOf(raw string) string {
	if f, err := textfile.Decode("", raw, l.options.Limits.Bytes); err == nil {
		return f.Text
	}
	return raw
}

// Overwrite is like [Blueprint.Save], but also replaces files that someone else
// has changed, provided that they are still as the user saw them in those changes.
func (b *Blueprint) Overwrite(seen []FileChange) error {
	raw := map[string]string{}
	for _, c := range seen {
		raw[c.path] = c.raw
	}
	return b.level.save(tree.Blueprint, raw)
}
