package level

import (
	"fmt"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/textfile"
)

// Draft is the bytes of one of a level's files, without and with its unsaved edits.
type Draft struct {
	// Path is as in [Level.Files]. If an overlay replaces the file, it is the overlay's.
	Path string
	// Base is empty for a file that an edit has made.
	Base, Edited string
}

// Drafts returns the files that have unsaved edits, and last the level's own in any case.
// It fails if a file's format can't hold them.
func (b *Blueprint) Drafts() ([]Draft, error) {
	l := b.level
	var drafts []Draft
	for _, f := range l.writable() {
		edited, err := f.Encode(l.blueprintOf(f))
		if err != nil {
			return nil, err
		}
		base, err := f.Saved()
		if err != nil {
			return nil, err
		}
		if d := (Draft{f.Stored, base, edited.String()}); d.Edited != d.Base || f == l.loader.Main() {
			drafts = append(drafts, d)
		}
	}
	return drafts, nil
}

// Resume brings back, as unsaved, the edits that an earlier run of the program had in its
// [Blueprint.Drafts]. They can't be undone, and they win over the level's own unsaved edits.
// Call [Level.Reload] next, which merges them with what has changed in the files since.
func (b *Blueprint) Resume(drafts []Draft) error {
	if b.editing {
		return errEditing
	}
	l := b.level
	r, err := l.carry(nil)
	if err != nil {
		return err
	}
	for _, d := range drafts {
		if d.Edited == d.Base {
			continue
		}
		if err := l.giveDraft(r, d); err != nil {
			return err
		}
	}
	return l.reloadAll(r)
}

func (l *Level) giveDraft(r reloading, d Draft) error {
	path, f := d.Path, l.loader.Files().Get(d.Path)
	if f != nil && f.Stored != d.Path {
		return fmt.Errorf("an overlay now replaces %s", diag.Printable(l.fs.Display(d.Path)))
	}
	for _, other := range l.loader.Files().All() {
		if other.Stored == d.Path {
			path, f = other.Path, other
		}
	}
	if f != nil && l.unsaved(f) {
		merged, err := l.mergePreferring(f, d.Base, d.Edited, r.given[path])
		r.given[path] = merged
		return err
	}
	base, err := textfile.Decode(l.fs.Display(d.Path), d.Base, l.options.Limits.Bytes)
	r.given[path], r.origins[path] = d.Edited, fileset.Origin{OnDisk: d.Base, Saved: base, Unwritten: d.Base == ""}
	return err
}
