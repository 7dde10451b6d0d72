package level

import (
	"fmt"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/textfile"
)

// Drafts returns the files that have unsaved edits, and last the level's own in any case.
func (h *host) Drafts() ([]fileset.Draft, error) {
	l := h.level
	var drafts []fileset.Draft
	for _, f := range l.writable() {
		edited, err := f.Encode(l.blueprintOf(f))
		if err != nil {
			return nil, err
		}
		base, err := f.Saved()
		if err != nil {
			return nil, err
		}
		d := fileset.Draft{Path: f.Stored, Base: base, Edited: edited.String()}
		if d.Edited != d.Base || f == l.loader.Main() {
			drafts = append(drafts, d)
		}
	}
	return drafts, nil
}

// Resume brings back, as unsaved, the edits in the drafts of an earlier run.
func (h *host) Resume(drafts []fileset.Draft) error {
	l := h.level
	if l.blueprint.editing {
		return errEditing
	}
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

func (l *Level) giveDraft(r reloading, d fileset.Draft) error {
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
