package load

import "github.com/propbag/propbag/internal/tree"

// NewTraveller is [Loader.NewObject] for the class of an object that has come from another level,
// where it was no typo.
func (ld *Loader) NewTraveller(class string) (*tree.Node, error) { return ld.newOfClass(class) }
