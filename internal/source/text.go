package source

import (
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/splice"
)

// Text is the [Revision] of a file that has no document of its own.
type Text struct {
	Content string
	// Err says why there is no content. Such a text equals no other.
	Err error
}

// Equal compares contents.
func (t Text) Equal(other Revision) bool {
	o, ok := other.(Text)
	return ok && t.Err == nil && o.Err == nil && t.Content == o.Content
}

// Encode returns the content.
func (t Text) Encode() (splice.Text, error) { return splice.Whole(t.Content), t.Err }

// Document returns nil.
func (Text) Document() Document { return nil }

// Relocate can't tell.
func (Text) Relocate(pos diag.Position) diag.Position { return pos }
