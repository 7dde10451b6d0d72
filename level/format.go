package level

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/gamefs"
	"github.com/propbag/propbag/internal/textfile"
)

// Format reads one kind of level file. XML is built in; importing a format's
// package registers it. Compression and text encoding are dealt with outside it.
type Format interface {
	// Name returns a short name in lower case, such as "json".
	Name() string
	// Extensions returns the usual endings of file names, with their dots.
	Extensions() []string
	// Detect reports whether the content is of this format and no other.
	Detect(src *Source) bool
	// Decode reads a file. Its error should be a [diag.List].
	Decode(src *Source) (*Document, error)
}

// Encoder is implemented by formats that can be written.
type Encoder interface {
	// Encode returns the text of a file, and a warning for each thing that the
	// format can't hold.
	//
	// Previous is the file that the level was read from, if that is of this
	// format, and otherwise nil. Elements that came from it have the Pos that
	// Decode gave them, and new ones have none, so that an encoder can keep the
	// file's comments and layout.
	Encode(root *Element, previous *Source) (string, diag.List, error)
}

// Document is what a [Format] reads.
type Document struct {
	Root *Element
	// Classes are declarations that came with the file. They are open, and yield
	// to the game's own of the same name.
	Classes []*classdef.Class
	// BuiltinClasses and BuiltinProperties are names that the format supplies by
	// itself, and that therefore are no typos though the game doesn't declare them.
	BuiltinClasses, BuiltinProperties []string
	Warnings                          diag.List
	// Omitted has a warning for each thing that the file rightly holds, and Root
	// doesn't. [Level.Export] returns them.
	Omitted diag.List

	hooks documentHooks
}

// Element is an object, or a part of an instance, as it stands in a file.
type Element struct {
	Class      string
	Properties []Property
	Text       string
	Children   []*Element
	// Comments stand before the element, and EndComments after its children.
	Comments, EndComments []string
	// Inherited lies below Properties, the lowest layer first. It is written as
	// the element's own when a level goes into another format.
	Inherited []Inherited
	Pos       diag.Position
	// ID is for a format whose objects have ids of their own. It must be unique in the file, and
	// stay the same when the file is edited. Reloads and save games then know the object by it.
	ID string

	extras elementExtras
}

// Property is a name and its text in a file.
type Property struct {
	Name, Text string
	Pos        diag.Position
}

// Inherited is a layer of values that a format has resolved from elsewhere.
type Inherited struct {
	Layer bag.Layer
	// Source names the layer in an explanation.
	Source     string
	Properties []Property

	// template is the file that has the values, if the Push of the [documentHooks] can add to them.
	template *Source
}

var formats struct {
	sync.RWMutex
	list []Format
}

// RegisterFormat makes a format known to every load. It panics if the name is taken.
func RegisterFormat(f Format) {
	formats.Lock()
	defer formats.Unlock()
	if f.Name() == XML().Name() || slices.ContainsFunc(formats.list, func(g Format) bool { return g.Name() == f.Name() }) {
		panic(fmt.Sprintf("level: format %q is registered twice", f.Name()))
	}
	formats.list = append(formats.list, f)
	slices.SortFunc(formats.list, func(a, b Format) int { return strings.Compare(a.Name(), b.Name()) })
}

// Formats returns XML, and then the registered formats by name.
func Formats() []Format {
	formats.RLock()
	defer formats.RUnlock()
	return append([]Format{XML()}, formats.list...)
}

// FormatFor returns the format of that name, or else the first of [Formats] with
// the extension of that file name, or nil.
func FormatFor(name string) Format {
	list := Formats()
	i := slices.IndexFunc(list, func(f Format) bool { return strings.EqualFold(f.Name(), name) })
	if i < 0 {
		i = slices.IndexFunc(list, func(f Format) bool { return slices.Contains(f.Extensions(), gamefs.Extension(name)) })
	}
	if i < 0 {
		return nil
	}
	return list[i]
}

// DetectFormat returns the format that claims a file's content, or nil. Where
// several do, the extension decides.
func DetectFormat(name string, data []byte) Format {
	text, err := textfile.Decode(name, string(data), textfile.DefaultLimit)
	if err != nil {
		return nil
	}
	return detect(&Source{Name: name, Text: text.Text})
}

func detect(src *Source) Format {
	// Detecting may read all of a file, so the formats whose extension it has come first.
	var others []Format
	for _, f := range Formats()[1:] {
		if !slices.Contains(f.Extensions(), gamefs.Extension(src.Name)) {
			others = append(others, f)
		} else if f.Detect(src) {
			return f
		}
	}
	for _, f := range append(others, XML()) { // XML is last, since some formats are kinds of it
		if f.Detect(src) {
			return f
		}
	}
	return nil
}
