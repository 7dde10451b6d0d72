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
	// ClassesAreComplete says that the format gives objects nothing beyond Classes. An
	// instance's override of another name is then a warning, and not only a note.
	ClassesAreComplete bool
	// BuiltinClasses and BuiltinProperties are names that the format supplies by
	// itself, and that therefore are no typos though the game doesn't declare them.
	BuiltinClasses, BuiltinProperties []string
	Warnings                          diag.List
	// Omitted has a warning for each thing that the file rightly holds, and Root
	// doesn't. [Level.Export] returns them.
	Omitted diag.List

	// Vet, unless it is nil, is called at the end of each edit with the tree that a
	// save would give the [Encoder]. An error refuses the edit, which is taken back
	// whole. Vet must not change the tree: an element without a change in or below it
	// is the very one that was decoded.
	Vet func(root *Element) error
	// Complete, unless it is nil, is called for each object that an edit spawns or
	// duplicates, before that joins the level. It may change the Properties and Text of
	// added and of the elements below it, to give them fresh ids for example, and the
	// Inherited of those that have no Original. An error refuses the object.
	//
	// Parent is the element as it was decoded, or if it is new one without children.
	// Complete is not called for what play spawns, which reaches the Encoder as it is.
	Complete func(added, parent *Element) error

	// Rewrite, unless it is nil, saves a file that can be edited but not made afresh,
	// in place of an [Encoder]. It is given the tree on the terms of Vet, and returns
	// the text of each file that would change, by its [Source.Name]. Several goroutines
	// may call it at once.
	Rewrite func(root *Element) (map[string]string, error)
	// Parts are the files besides the decoded one that Rewrite may change. They come
	// from [Source.Open] or [Source.Nearest].
	//
	// When a reload joins unsaved edits with changes to other parts, Rewrite is given a
	// copy of Root, and may bring what one file repeats of another back in step.
	Parts []*Source

	// Push returns the text of an [Inherited.Template] with one of an object's values in
	// it, for [Edit.PushToTemplate]. The object is as Complete's parent is, and the
	// template's Text, like that from [Source.Open], is as earlier pushes have left it.
	Push func(object *Element, value Property, template *Source) (string, error)
	// Rereads are the properties that decide what an object inherits. After an edit of
	// one, [Level.Reload] reads the level again though no file has changed.
	Rereads []string
	// Details has, by a property's name, the properties that describe its value as it was
	// read. Setting or unsetting it removes those from the object.
	Details map[string][]string
	// NameLists has, by class, the properties of kind [classdef.List] whose items are names of
	// objects. An address that is set as an item becomes its object's name.
	NameLists map[string][]string
	// Key and RefersByKey tell of references that are the format's own, and of no [classdef.Ref],
	// such as Tiled's ids. Key returns the text by which others refer to an object, or "". The
	// object is as Complete's parent is. Among objects that are duplicated together such references
	// lead to the copies, and [Level.Check] reports one whose object an edit has removed.
	Key         func(object *Element) string
	RefersByKey func(object *Element, property string) bool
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
	// ID is set by a format that gives its objects ids of their own. It tells the object
	// from all others of its file, and stays the same when the file is edited.
	ID string
	// Original is the decoded element that a new one is a duplicate of, or nil. From it
	// an [Encoder] can take what the file says beyond properties. It must not be changed.
	Original *Element
	// Targets has the element that each reference gives, by its declared name. It is set for
	// [Document.Rewrite] and its Vet, in the new and changed elements of the level's own file.
	// An element counts as changed if a reference in it may have come to give another object.
	Targets map[string]*Element
	// Nonce is a random text, set with Targets in a new element. It stays the same for as
	// long as the object lives, so that an id made from it does too.
	Nonce string
	// Native is what a format keeps for functions of its own, which find it in [Info].
	// It must be comparable, as a pointer is.
	Native any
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
	// Template is the file that has the values, if [Document.Push] can add to them.
	Template *Source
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
