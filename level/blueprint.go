package level

import (
	"errors"
	"io"
	"slices"

	"github.com/propbag/propbag/internal/splice"
	"github.com/propbag/propbag/internal/textfile"
)

// Blueprint is a level as its designer sees it: what was loaded, and edits.
type Blueprint struct {
	level        *Level
	done, undone [][]step
	gesture      string
	editing      bool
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
	e := &Edit{level: b.level, news: b.level.news(), numbers: map[string]int{}}
	if err := e.run(change); err != nil {
		e.news.publish()
		return err
	}
	if len(e.steps) > 0 {
		if last := len(b.done) - 1; gesture != "" && gesture == b.gesture {
			b.done[last] = merge(b.done[last], e.steps)
		} else {
			b.done = append(b.done, e.steps)
		}
		b.level.scene.discard(slices.Concat(b.undone...))
		b.gesture, b.undone = gesture, nil
	}
	e.news.publish()
	return nil
}

// Undo takes back the last edit exactly, and reports whether there was one.
func (b *Blueprint) Undo() bool { return b.replay(&b.done, &b.undone, false) }

// Redo makes the last undone edit again, and reports whether there was one.
func (b *Blueprint) Redo() bool { return b.replay(&b.undone, &b.done, true) }

func (b *Blueprint) replay(from, to *[][]step, forward bool) bool {
	if len(*from) == 0 || b.editing {
		return false
	}
	steps, w := (*from)[len(*from)-1], b.level.news()
	*from, *to, b.gesture = (*from)[:len(*from)-1], append(*to, steps), ""
	apply(steps, w, forward)
	w.publish()
	return true
}

// History returns how many edits can be undone and redone.
func (b *Blueprint) History() (undo, redo int) { return len(b.done), len(b.undone) }

func (b *Blueprint) forget() { b.done, b.undone, b.gesture = nil, nil, "" }

// Unsaved reports whether the blueprint differs from what was last loaded or saved.
func (b *Blueprint) Unsaved() bool {
	return slices.ContainsFunc(b.level.scene.writable(), b.level.scene.unsaved)
}

func (s *scene) unsaved(f *file) bool {
	return !s.renderFile(f, notBlueprint).Equal(splice.Whole(f.saved))
}

// WriteTo is like [Level.WriteTo], without what play has done.
func (b *Blueprint) WriteTo(w io.Writer) (int64, error) {
	return b.level.scene.writeTo(w, notBlueprint)
}

// Save is like [Level.Save], without what play has done.
func (b *Blueprint) Save() error { return b.level.save(notBlueprint, nil) }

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
	for _, f := range l.scene.writable() {
		raw, err := l.scene.encode(f, l.scene.renderFile(f, notBlueprint))
		if err != nil {
			return nil, err
		}
		c := FileChange{Name: f.Name, path: f.path, raw: f.onDisk}
		if c.Conflict = l.stale(f); c.Conflict {
			if c.raw, err = l.storage.Read(f.path, l.options.Limits.Bytes); err != nil {
				return nil, unreadable(f.Name, err)
			}
		}
		if raw != c.raw {
			c.Before, c.After = l.textOf(c.raw), l.textOf(raw)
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
	return b.level.save(notBlueprint, raw)
}
