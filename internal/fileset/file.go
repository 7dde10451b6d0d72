package fileset

import (
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/splice"
	"github.com/propbag/propbag/internal/textfile"
)

// File is one of a level's files. Its text never changes; a save works out what
// differs from it.
type File struct {
	*textfile.File
	// Path is what the file is known by, and Stored where its bytes are. They differ if an
	// overlay replaces or adds it.
	Path, Stored string
	// replaceable is false of a file that overlays change in another way.
	replaceable bool

	// loaded are the bytes that the text came from, and onDisk those last read or written.
	loaded, onDisk string
	doc            source.Document
	// unchanged is the document without changes.
	unchanged source.Revision
	// saved is the blueprint at the last load or save. If unsaved edits were carried through
	// a reload it is nil, and carried has it as a text.
	saved   source.Revision
	carried *textfile.File
	// written is what the last save wrote, or nil if that was the text as loaded.
	written source.Revision
	pushes  []Push
	part    bool
	// unwritten is true of a file that only an edit has made.
	unwritten bool
}

// IsUnwritten reports whether the file is in memory alone, until a save makes it.
func (f *File) IsUnwritten() bool { return f.unwritten }

// Loaded returns the file's bytes as they were read.
func (f *File) Loaded() string { return f.loaded }

// OnDisk returns the bytes that the file had when it was last read or written.
func (f *File) OnDisk() string { return f.onDisk }

// Document returns the file's elements, or nil if it was read only as text.
func (f *File) Document() source.Document { return f.doc }

// SetDocument gives the file its elements, once.
func (f *File) SetDocument(doc source.Document) {
	f.doc = doc
	f.unchanged = doc.Reader().Revise(nil)
	if f.carried == nil { // or else it was kept for its unsaved edits, and is now used again
		f.saved = f.unchanged
	}
}

// MakePart says that the file holds a part of another's document, and is saved with
// that. Its revisions are of type [source.Text].
func (f *File) MakePart() {
	f.part = true
	f.unchanged = source.Text{Content: f.Text}
	f.saved = f.unchanged
}

// AllowRewrites lets a file without a document take a [Push] that has its whole text.
func (f *File) AllowRewrites() {
	if f.unchanged == nil {
		f.unchanged = source.Text{Content: f.Text}
		f.saved = f.unchanged
	}
}

// Rewritten returns the whole text that the last push has given the file, or "".
func (f *File) Rewritten() string {
	if len(f.pushes) == 0 {
		return ""
	}
	return f.pushes[len(f.pushes)-1].Rewritten
}

// IsPart reports whether [File.MakePart] was called.
func (f *File) IsPart() bool { return f.part }

// Locate returns the place of an element or an attribute.
func (f *File) Locate(at source.Handle) diag.Position { return f.relocate(f.doc.Position(at)) }

// relocate follows a place in the loaded text to where the last save has put it.
func (f *File) relocate(pos diag.Position) diag.Position {
	if f.written == nil || pos.File != f.Name {
		return pos
	}
	return f.written.Relocate(pos)
}

// Unsaved reports whether a revision differs from the blueprint as it was last
// loaded or saved. A file that was read only as text has the revision nil.
func (f *File) Unsaved(blueprint source.Revision) bool {
	switch {
	case f.unchanged == nil:
		return false
	case f.saved != nil:
		return !blueprint.Equal(f.saved)
	case !f.Changes(blueprint):
		return f.Text != f.carried.Text
	}
	text, err := blueprint.Encode()
	return err != nil || !text.Equal(splice.Whole(f.carried.Text))
}

// Saved returns the bytes of the blueprint as it was last loaded or saved, which unsaved
// edits descend from. Those on disk may have had play in them too.
func (f *File) Saved() (string, error) {
	if f.carried != nil {
		return f.carried.Form.Encode(f.carried.Text)
	}
	return f.Bytes(f.saved)
}

// Bytes is [File.Encode] in one piece, and needs no writer for a revision without changes.
func (f *File) Bytes(r source.Revision) (string, error) {
	if !f.Changes(r) {
		return f.loaded, nil
	}
	text, err := f.Encode(r)
	return text.String(), err
}

// Changes reports whether a revision differs from the file as it was loaded.
func (f *File) Changes(r source.Revision) bool { return f.unchanged != nil && !r.Equal(f.unchanged) }

// Encode returns the bytes that store a revision, in the file's encoding and compression.
func (f *File) Encode(r source.Revision) (splice.Text, error) {
	if f.doc != nil && !f.part {
		if err := f.doc.Writable(); err != nil {
			return splice.Text{}, err
		}
	}
	if !f.Changes(r) {
		return splice.Whole(f.loaded), nil
	}
	text, err := r.Encode()
	if err != nil || f.Form.Plain() {
		return text, err
	}
	raw, err := f.Form.Encode(text.String())
	return splice.Whole(raw), err
}

// Origin is what a file that a reload reads from memory descends from.
type Origin struct {
	// OnDisk has the bytes that were last read or written.
	OnDisk string
	// Saved is the file without its unsaved edits, or nil if it has none.
	Saved *textfile.File
	// Unwritten is true if the file is not on disk yet.
	Unwritten bool
}

// Succeed follows a reload that has read the file from memory, and not from the disk.
func (f *File) Succeed(origin Origin) {
	f.onDisk, f.unwritten = origin.OnDisk, origin.Unwritten
	if origin.Saved != nil && origin.Saved.Text != f.Text {
		f.AllowRewrites() // a class file has no document
		f.saved, f.carried = nil, origin.Saved
	}
}

// Push is a value that an edit has put on a tag of a template or a prefab.
type Push struct {
	Tag        source.Handle
	Name, Text string
	// Deletes is true if the tag is to lose the value.
	Deletes bool
	// Rewritten, for a file without a document, is its whole text with the value in it.
	Rewritten string
}

// Push adds a pushed value.
func (f *File) Push(p Push) { f.pushes = append(f.pushes, p) }

// Unpush takes back the last pushed value.
func (f *File) Unpush() { f.pushes = f.pushes[:len(f.pushes)-1] }

// Pushed returns the file with the values that were pushed into it.
func (f *File) Pushed() source.Revision {
	if len(f.pushes) == 0 {
		return f.unchanged
	} else if text := f.Rewritten(); text != "" {
		return source.Text{Content: text}
	}
	last := make(map[Push]int, len(f.pushes))
	for i, p := range f.pushes {
		last[Push{Tag: p.Tag, Name: p.Name}] = i
	}
	var changes []source.Change
	reader := f.doc.Reader()
	for i, p := range f.pushes {
		if last[Push{Tag: p.Tag, Name: p.Name}] != i {
			continue
		}
		a, found := source.FindAttr(reader.Attrs(p.Tag), p.Name)
		found = found && a.Name == p.Name
		switch {
		case p.Deletes && found:
			changes = append(changes, source.Change{Op: source.DeleteAttr, Element: p.Tag, Attr: a.At})
		case p.Deletes:
		case !found:
			changes = append(changes, source.Change{Op: source.AddAttr, Element: p.Tag, Name: p.Name, Text: p.Text})
		case a.Text != p.Text:
			changes = append(changes, source.Change{Op: source.SetAttr, Element: p.Tag, Attr: a.At, Text: p.Text})
		}
	}
	return reader.Revise(changes)
}

// PushedText returns the text that a push would replace, and false if there is none.
func (f *File) PushedText(p Push) (string, bool) {
	for _, earlier := range slices.Backward(f.pushes) {
		if earlier.Tag == p.Tag && earlier.Name == p.Name {
			return earlier.Text, !earlier.Deletes
		}
	}
	a, found := source.FindAttr(f.doc.Reader().Attrs(p.Tag), p.Name)
	return a.Text, found && a.Name == p.Name
}

// HasPushes reports whether any pushed value is in force.
func (f *File) HasPushes() bool { return len(f.pushes) > 0 }

// Touched reports whether the file is a part or has had values pushed into it, so that
// a save may have to write it.
func (f *File) Touched() bool {
	return f.part || len(f.pushes) > 0 || f.saved == nil && f.unchanged != nil || f.Changes(f.saved)
}
