package rewrite

import (
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/source"
)

// File is the change of one file.
type File struct {
	Path string
	// Before and After are the file's text, and Old and New its bytes.
	Before, After string
	Old, New      string
	// Changes counts the names and values that change.
	Changes int
}

// Revise returns what some changes make of a loaded file, through its own format.
func Revise(f *fileset.File, changes []source.Change) (File, error) {
	if err := f.Document().Writable(); err != nil {
		return File{}, err
	}
	text, err := f.Document().Reader().Revise(changes).Encode()
	if err != nil {
		return File{}, err
	}
	revised := File{Path: f.Name, Before: f.Text, After: text.String(), Old: f.Loaded(), Changes: len(changes)}
	revised.New, err = f.Form.Encode(revised.After)
	return revised, err
}

// Then returns the change that is f and then a later one of the same file.
func (f File) Then(later File) File {
	f.After, f.New = later.After, later.New
	f.Changes += later.Changes
	return f
}

// Set returns the change that gives an element's attribute a text, or adds the attribute.
func Set(element source.Handle, attrs []source.Attr, name, text string) source.Change {
	change := source.Change{Op: source.AddAttr, Element: element, Name: name, Text: text}
	for _, a := range attrs { // the last of a repeated attribute is the one that counts
		if a.Name == name {
			change.Op, change.Attr = source.SetAttr, a.At
		}
	}
	return change
}
