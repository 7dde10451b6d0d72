package rename

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// Subject is the sort of thing that is renamed.
type Subject string

// The subjects.
const (
	Property Subject = "property"
	Class    Subject = "class"
	Template Subject = "template"
	Object   Subject = "object"
	// classOfObjects is for [PrepareAims], which has no names.
	classOfObjects Subject = "class of objects"
)

// Request is one rename.
type Request struct {
	Of Subject
	// Class is that of a property. For an object, Old is its address.
	Class, Old, New string
	// Merge allows a file to use both names, for different objects, though nothing
	// declares the new one.
	Merge bool
	// Forget leaves an object's former names as they are.
	Forget bool
}

// Check returns an error for a request that no files could make right.
func (r Request) Check() error {
	reserved := map[Subject][]string{Property: {"name", "template"}, Class: {"instance", "override", "remove", "properties"}}[r.Of]
	for _, name := range []string{r.Old, r.New} {
		if slices.Contains(reserved, names.Fold(name)) || r.Of == Property && names.Alike(r.Class, "instance") && names.Alike(name, "file") {
			return fmt.Errorf("%s has a meaning of its own in level files, and can't take part in a rename", report.Quote(name))
		}
	}
	switch {
	case strings.TrimSpace(r.Old) == "", strings.TrimSpace(r.New) == "":
		return errors.New("a name can't be empty")
	case r.Old == r.New && r.Of != Object: // whose old name is an address
		return errors.New("the old name and the new are the same")
	case strings.TrimSpace(r.New) != r.New:
		return errors.New("a name can't start or end with a space")
	case r.Of == Template && strings.Contains(r.New, ","):
		return errors.New("a template's name can't hold a comma, which separates those in \"extends\"")
	}
	return xmlsrc.Storable(r.New)
}

func (r Request) editor() editor {
	switch r.Of {
	case Property:
		return &propertyEditor{Request: r, usage: map[diag.Position]usage{}, objects: map[string]bool{}}
	case Class:
		return classEditor{r}
	default:
		return templateEditor{r}
	}
}

func (r Request) unknown() diag.Code {
	return map[Subject]diag.Code{Property: diag.UnknownProperty, Class: diag.UnknownClass, Template: diag.UnknownTemplate}[r.Of]
}

func (r Request) qualified() string {
	if r.Of == Property {
		return r.Class + "." + r.Old
	}
	return r.Old
}

// age says which of a request's names a file means.
type age uint8

const (
	neither age = iota
	isOld
	isNew
)

// ageOf compares a name with the request's. If loose, as where no declaration tells
// the spellings apart, letter case and surrounding space don't count.
func (r Request) ageOf(name string, loose bool) age {
	switch {
	case name == r.New:
		return isNew
	case name == r.Old, loose && names.Alike(name, r.Old):
		return isOld
	case loose && names.Alike(name, r.New):
		return isNew
	}
	return neither
}

// refuseMix refuses a file that has both names, which no interrupted rename
// leaves, unless the new one is declared and the old thus a slip for it.
func (r Request) refuseMix(d *document, declared bool) {
	if d.newAt != nil && len(d.edits) > 0 && !declared && !r.Merge && d.problems.List().Err() == nil {
		d.collide(*d.newAt, "this file has %s beside %s; give --merge to make them one %s", report.Quote(r.New), report.Quote(r.Old), r.Of)
	}
}
