package delta

import (
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// Restorer is a level, as the [store.Host] of its objects, for a save slot.
type Restorer interface {
	// CanRestore returns why the level can't be restored or reset now, or nil.
	CanRestore() error
	// Restore applies a save game, and returns warnings about what was skipped.
	Restore(doc *Document) diag.List
}

// ReadSaveGame reads a save game that is part of a slot, which knows what level it is for. It
// refuses one that is damaged or newer.
func ReadSaveGame(root *xmlsrc.Element) (*Document, error) {
	doc, err := newDocument(SaveGameFormat, root)
	if err != nil {
		return nil, err
	}
	doc.Root = doc.delta(root)
	return doc, doc.Err()
}
