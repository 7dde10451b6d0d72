// Package define edits a game's definitions for the inspector: its classes, its templates, and
// which class an object has. An [Editor] works out the new text of the files. A [Host], which
// stands for a level, takes that text as an unsaved edit.
package define

import (
	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/internal/load"
	"github.com/propbag/propbag/internal/store"
)

// Change leads from some bytes of a file to others. If the file has come to have yet others,
// the difference is merged into those.
type Change struct {
	Path string
	// Before is "" for a file that doesn't exist, and so is After.
	Before, After string
	// Blank is what remains of a file that the change has made, if it is saved and then undone.
	Blank string
}

// Reversed returns the change that takes c back.
func (c Change) Reversed() Change {
	c.Before, c.After = c.After, c.Before
	return c
}

// PathsOf returns those of some changes.
func PathsOf(changes []Change) []string {
	var paths []string
	for _, c := range changes {
		paths = append(paths, c.Path)
	}
	return paths
}

// Rewrite is a step of undo that changes whole files. It adds, removes and moves no object.
type Rewrite struct {
	// Label says what it does, as in "add class barrel".
	Label   string
	Changes []Change
	// Gesture, unless it is "", lets the next edit be part of the same step.
	Gesture string
	// Replan, unless it is nil, is given the changes that undo or redo is about to make, and returns
	// those to make in their place. It serves a step whose meaning a merge would not keep.
	Replan func(changes []Change, undoing bool) ([]Change, error)
}

// TemplateValue is a step of undo that gives a template's key a text.
type TemplateValue struct {
	Label, Gesture      string
	Template, Key, Text string
}

// Step is one of undo or redo. An edit of objects has only an era.
type Step struct {
	Label string
	// Paths has the files that it may change.
	Paths []string
	// Era is the one in which it was first made.
	Era int
	// Replans is true if it has a [Rewrite.Replan].
	Replans bool
}

// Rename is one of a class, a template or a property, in all of a game's files.
type Rename struct {
	// Of is "class", "template" or "property". Class is that of a property.
	Of, Class, Old, New string
}

// Reversed returns the rename that takes r back.
func (r Rename) Reversed() Rename {
	r.Old, r.New = r.New, r.Old
	return r
}

// Host is a level as an editor of definitions sees it. What it changes is unsaved until the
// level is saved, even in files that the level doesn't use.
type Host interface {
	load.Host
	// Bytes returns a file with the level's unsaved edits, or "" if there is no such file.
	Bytes(path string) (string, error)
	// Rewrite changes all of the files and loads the level from them, or else changes none.
	Rewrite(r Rewrite) error
	// TakeOver is Rewrite for changes that another level has made, and is no step of undo.
	TakeOver(changes []Change, keepsObjects bool) error
	// SetTemplateValue changes the objects in place, without a load.
	SetTemplateValue(v TemplateValue) error
	// Reclassed returns the change that gives some objects of the level's own file another class.
	Reclassed(objects []bag.Object, class string) ([]Change, error)
	// Retract undoes the last step, and keeps it from being redone.
	Retract()
	// Next describes the steps that undo and redo would come to.
	Next() (undo, redo Step)
	// BeginEra gives a number to the steps from here on.
	BeginEra(era int)
	// ReplayError returns why the last undo or redo was not made, though there was one to make.
	ReplayError() error
}

// HostOf returns the level that has an object.
func HostOf(o bag.Object) Host {
	host, _ := (*store.Record)(o.Properties()).Table().Host.(Host) // as every level's is
	return host
}
