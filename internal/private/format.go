package private

import (
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/bridge"
	"github.com/propbag/propbag/level"
)

// DocumentHooks are the hooks by which a map format's files are edited in place.
type DocumentHooks = bridge.Document[level.Element, level.Property, level.Source]

// ElementExtras are what a map format and a level tell each other of an element.
type ElementExtras = bridge.Element[level.Element]

type formatAccess interface {
	Document(doc *level.Document) *DocumentHooks
	Element(e *level.Element) *ElementExtras
	WithTemplate(layer level.Inherited, template *level.Source) level.Inherited
	Beside(src *level.Source, pattern string, accept func(name string) bool) []string
	Classes(src *level.Source) []*classdef.Class
}

var formats, _ = bridge.Formats.(formatAccess) // package level has set it

// Document returns a document's hooks, for a format to set.
func Document(doc *level.Document) *DocumentHooks { return formats.Document(doc) }

// Element returns an element's extras, to read or set.
func Element(e *level.Element) *ElementExtras { return formats.Element(e) }

// WithTemplate returns a layer that knows which file has its values, so that
// [bridge.Document.Push] can add to them. With nil no file has.
func WithTemplate(layer level.Inherited, template *level.Source) level.Inherited {
	return formats.WithTemplate(layer, template)
}

// Beside returns, sorted, the names of the files in a source's folder that fit a
// [path.Match] pattern in any letter case, and that accept takes. A reload notices when
// such a file comes or goes, and so accept must give the same answers later.
func Beside(src *level.Source, pattern string, accept func(name string) bool) []string {
	return formats.Beside(src, pattern, accept)
}

// Classes returns all of the classes of a source's game, sorted by name.
func Classes(src *level.Source) []*classdef.Class { return formats.Classes(src) }
