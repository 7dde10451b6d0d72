// Package source is the interface between the file formats and the rest of the library.
//
// To load, a format gives a [Stream] of tags. A [Tag] is an element without its content, and has a
// [Handle] by which the format can find the element again. To save, the format is given a list of
// [Change] values that name elements by those handles. So the loader knows no file's syntax, and a
// format knows nothing of the loaded objects.
package source

import (
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/splice"
)

// Handle stands for an element or an attribute of one document. Handles rise in
// document order, and only the root's can be zero. In XML a handle is an offset into the file.
type Handle uint32

// Document is a file as elements with attributes. It never changes, and is safe
// for concurrent use.
type Document interface {
	// Stream starts a pass over all elements. Warnings may be nil.
	Stream(maxDepth int, warnings *report.Collector) Stream
	// Reader starts a look at single elements. The document must have been streamed
	// without an error.
	Reader() Reader
	Position(at Handle) diag.Position
	// Writable returns an error if the format can only be read.
	Writable() error
}

// Packed is a [Document] that has copied its attributes' texts into one string, which
// [Attr.Verbatim] then speaks of in place of the file.
type Packed interface {
	Texts() string
}

// Stream yields a document's tags in order.
type Stream interface {
	// Next returns the next tag, which is valid until the next call, or nil at the
	// end or at an error.
	Next() *Tag
	Err() error
}

// Tag is an element without its content.
type Tag struct {
	Class string
	// At is the element, and ClassAt the place to point at for its class.
	At, ClassAt Handle
	// Depth is the number of elements around it.
	Depth int
	Attrs []Attr
	// Inherited has values that the format has resolved from elsewhere, the lowest
	// layer first. Elements that inherit the same share one pointer.
	Inherited []*Layer
}

// Attr is an attribute of an element.
type Attr struct {
	Name, Text string
	// At is the attribute, and TextAt the place to point at for its text.
	At, TextAt Handle
	// Verbatim is true if the text stands as it is in the file at the offset TextAt,
	// between two equal quotes, so that an object can point there and need not copy it.
	Verbatim bool
}

// Layer is a list of inherited values.
type Layer struct {
	// Kind is the number of a bag.Layer.
	Kind   uint8
	Label  string
	Values []Value
	// Template is the path of the file that has the values, if more can be pushed into it.
	Template string
}

// Value is a name and its text, apart from any document.
type Value struct {
	Name, Text string
	Pos        diag.Position
}

// Child is an element in the list of its parent's.
type Child struct {
	At    Handle
	Class string
}

// Reader reads single elements, and applies changes. It serves one goroutine.
type Reader interface {
	// Attrs returns an element's attributes, which are valid until the next call.
	Attrs(element Handle) []Attr
	Children(element Handle) []Child
	// Text returns an element's own text. Around children it is joined and trimmed.
	Text(element Handle) string
	// ID returns the id that the format itself gives an element, or "".
	ID(element Handle) string
	// HasProse reports whether deleting an element would lose a text or a comment.
	HasProse(element Handle) bool
	// Revise returns the document with changes made.
	Revise(changes []Change) Revision
}

// Revision is a document with some changes, or none.
type Revision interface {
	// Equal reports whether another revision of the same document says the same.
	Equal(other Revision) bool
	// Encode returns the file's new text, or an error if the format can't hold it all.
	Encode() (splice.Text, error)
	// Document returns the revision for reading.
	Document() Document
	// Relocate returns where a place in the document is in the new text. It returns
	// the place as it is if that is gone, or if the format can't tell.
	Relocate(pos diag.Position) diag.Position
}

// FindAttr returns the last attribute of that name, or else the last of that name
// in another letter case.
func FindAttr(attrs []Attr, name string) (found Attr, ok bool) {
	for i := len(attrs) - 1; i >= 0; i-- {
		if attrs[i].Name == name {
			return attrs[i], true
		}
		if !ok && strings.EqualFold(attrs[i].Name, name) {
			found, ok = attrs[i], true
		}
	}
	return found, ok
}

// Drain reads a whole document for its errors and warnings, and returns its root.
func Drain(doc Document, maxDepth int, warnings *report.Collector) (Child, error) {
	var root Child
	stream := doc.Stream(maxDepth, warnings)
	for tag := stream.Next(); tag != nil; tag = stream.Next() {
		if tag.Depth == 0 {
			root = Child{tag.At, tag.Class}
		}
	}
	return root, stream.Err()
}

// Distinct returns values with each name once. A repeated one is a warning: it keeps
// its first place and takes its last text.
func Distinct(values []Value, problems *report.Collector) []Value {
	list := make([]Value, 0, len(values))
	places := make(map[string]int, len(values))
	for _, v := range values {
		if i, repeated := places[v.Name]; repeated {
			problems.Addf(v.Pos, diag.Warning, diag.Repeated, "attribute %s is repeated; the last one wins", report.Quote(v.Name))
			list[i] = v
			continue
		}
		places[v.Name] = len(list)
		list = append(list, v)
	}
	return list
}
