// Package private is the part of package level's API that only this module uses: what the
// inspector, the watcher, the tool and the map formats need, and games don't. Unlike the
// public API it may change in any release.
package private

import (
	"iter"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/level"
)

// Host has a level's further methods.
type Host interface {
	// BlueprintValues is like [bag.List], without what play has done. It yields nothing for an
	// object that the blueprint doesn't have.
	BlueprintValues(o level.Object) iter.Seq[bag.Value]
	// NextChanges describes the edits that undo would take back and redo would make, both as they
	// were made: undoing a change of kind [level.Removed] brings its object back. A subtree has
	// one change, for its top. An object may be out of the level for now.
	NextChanges() (undo, redo []level.Change)
	// DuplicateAll is [level.Edit.Duplicate] for objects that belong together: where one refers to
	// another, its copy refers to the other's copy. None may be given twice, or be below another.
	DuplicateAll(e *level.Edit, objects []level.Object) ([]level.Object, error)

	// Drafts returns the files that have unsaved edits, and last the level's own in any case.
	// It fails if a file's format can't hold them.
	Drafts() ([]fileset.Draft, error)
	// Resume brings back, as unsaved, the edits that an earlier run of the program had in its
	// Drafts. They can't be undone, and they win over the level's own unsaved edits. Call
	// [level.Level.Reload] next, which merges them with what has changed in the files since.
	Resume(drafts []fileset.Draft) error
	// Searches returns, sorted, where the arrival of a file may be a reason to reload. A watcher
	// follows these and [level.Level.Files].
	Searches() []fileset.Search

	// Builtins returns the names that the format of an object's file supplies by itself, and
	// that a game therefore need not declare. See [level.Document].
	Builtins(o level.Object) (classes, properties []string)
	// FormatTemplate returns the file of an object's template in its format's own sense, such as
	// Tiled's, if [level.Edit.PushToTemplate] can write to that. Otherwise it returns "".
	FormatTemplate(o level.Object) string
	// Native returns the Native of the [ElementExtras] of an object's element, or nil.
	Native(o level.Object) any
}

// Level returns a level's further methods.
func Level(lvl *level.Level) Host {
	host, _ := (*store.Record)(lvl.Root().Properties()).Table().Host.(Host) // as every level's is
	return host
}
