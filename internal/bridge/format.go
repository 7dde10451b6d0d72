package bridge

// Document is what the map formats add to a level.Document, so that their files can be edited in
// place. Any field may be left zero. The type parameters are the types of package level.
type Document[Element, Property, Source any] struct {
	// ClassesAreComplete says that the format gives objects no properties beyond the document's
	// Classes. An instance's override of another name is then a warning, and not only a note.
	ClassesAreComplete bool

	// Vet is called at the end of each edit with the tree that a save would write. An error
	// refuses the edit, which is taken back whole. Vet must not change the tree: an element
	// without a change in or below it is the very one that was decoded.
	Vet func(root *Element) error
	// Complete is called for each object that an edit spawns or duplicates, before that joins
	// the level. It may change the Properties and Text of added and of the elements below it, to
	// give them fresh ids for example, and the Inherited of those that are no duplicates. An
	// error refuses the object.
	//
	// Parent is the element as it was decoded. A parent that is new itself comes without its
	// children. Complete is not called for what play spawns, which reaches a save as it is.
	Complete func(added, parent *Element) error

	// Rewrite takes the place of a level.Encoder for a file that can be edited but not made
	// afresh. It is given the same tree as Vet, and returns the text of each file that would
	// change, by the Name of its Source. Several goroutines may call it at once.
	Rewrite func(root *Element) (map[string]string, error)
	// Parts are the files besides the decoded one that Rewrite may change. They come from
	// Source.Open or Source.Nearest.
	//
	// When a reload joins unsaved edits with changes to other parts, Rewrite is given a copy of
	// the root, and may bring what one file repeats of another back in step.
	Parts []*Source

	// Push returns the text of one of the format's own templates with an object's value in it,
	// for Edit.PushToTemplate. The object is given as Complete's parent is. The template's Text,
	// like that from Source.Open, includes earlier pushes.
	Push func(object *Element, value Property, template *Source) (string, error)
	// Rereads are the properties that decide what an object inherits. After an edit of one,
	// Level.Reload reads the level again though no file has changed.
	Rereads []string
	// Details has, by a property's name, the properties that describe its value as it was
	// read. Setting or unsetting it removes those from the object.
	Details map[string][]string
	// NameLists has, by class, the list properties whose items are names of objects. An address
	// that is set as an item becomes its object's name.
	NameLists map[string][]string
	// Key and RefersByKey describe references that go by the format's own keys, such as Tiled's
	// ids, and not by a classdef.Ref. Key returns the text by which others refer to an object,
	// or "". The object is given as Complete's parent is. Among objects that are duplicated
	// together such references lead to the copies, and Level.Check reports one whose object an
	// edit has removed.
	Key         func(object *Element) string
	RefersByKey func(object *Element, property string) bool
}

// Element is what the map formats add to a level.Element, which is E.
type Element[E any] struct {
	// Original is the decoded element that a new one is a duplicate of, or nil. From it a
	// format can take what the file says beyond properties. It must not be changed.
	Original *E
	// Targets has the element that each reference gives, by its declared name. It is set for
	// [Document.Rewrite] and its Vet, in the new and changed elements of the level's own file.
	// An element counts as changed if a reference in it may have come to give another object.
	Targets map[string]*E
	// Nonce is a random text, set with Targets in a new element. It stays the same for as
	// long as the object lives, so that an id made from it does too.
	Nonce string
	// Native is what a format keeps for functions of its own. It must be comparable, as a
	// pointer is.
	Native any
}
