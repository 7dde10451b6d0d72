package refs

import "github.com/propbag/propbag/internal/store"

// Keyed is the host of a level's objects. It tells of the references that a format spells by its
// own keys, such as Tiled's ids.
type Keyed interface {
	// KeyOf returns "" for an object that no key stands for.
	KeyOf(r *store.Record) string
	// RefersByKey reports whether a property's text is a key, or a list of them.
	RefersByKey(r *store.Record, property string) bool
}
