package xmldoc

import (
	"sync"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/splice"
	"github.com/propbag/propbag/internal/textfile"
)

// Revision is an XML file with changes spliced in.
type Revision struct {
	// Old is the file as it was read.
	Old  *textfile.File
	Text splice.Text

	joined  func() *textfile.File
	offsets func() splice.Offsets
}

func newRevision(old *textfile.File, text splice.Text) *Revision {
	return &Revision{
		Old: old, Text: text, offsets: sync.OnceValue(text.OldToNew),
		joined: sync.OnceValue(func() *textfile.File { return textfile.New(old.Name, text.String()) }),
	}
}

// File returns the new text in one piece.
func (r *Revision) File() *textfile.File { return r.joined() }

// Equal is [source.Revision]'s.
func (r *Revision) Equal(other source.Revision) bool {
	o, isXML := other.(*Revision)
	return isXML && r.Text.Equal(o.Text)
}

// Encode is [source.Revision]'s. XML can hold every change.
func (r *Revision) Encode() (splice.Text, error) { return r.Text, nil }

// Document is [source.Revision]'s.
func (r *Revision) Document() source.Document { return New(r.File()) }

// Relocate is [source.Revision]'s.
func (r *Revision) Relocate(pos diag.Position) diag.Position {
	if at, kept := r.offsets().Find(r.Old.Offset(pos)); kept && pos.Line > 0 {
		return r.File().Position(at)
	}
	return pos
}
