package level

import (
	"iter"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Root returns the object that all others are below.
func (l *Level) Root() Object { return objectOf(l.tree.Root()) }

// All yields every object in document order, the root first. The loop may spawn
// and remove objects; it meets those that are spawned ahead of it. To move
// objects, collect them first.
func (l *Level) All() iter.Seq[Object] {
	return func(yield func(Object) bool) {
		t := l.tree
		for n := range t.All() {
			if !yield(objectOf(n)) || l.tree != t { // a reload ends the loop
				return
			}
		}
	}
}

// Children yields an object's children in order. The loop may spawn and remove
// objects, and move the child that it is given to another parent.
func (l *Level) Children(o Object) iter.Seq[Object] {
	return func(yield func(Object) bool) {
		parent := l.member(o)
		if parent == nil {
			return
		}
		for n := range l.tree.Children(parent) {
			if !yield(objectOf(n)) {
				return
			}
		}
	}
}

// Parent returns the object above o. It is nil for the root, and for an object
// that is not in the level.
func (l *Level) Parent(o Object) Object {
	if n, err := l.nodeOf(o); err == nil && n.Parent != nil {
		return objectOf(n.Parent)
	}
	return nil
}

// Path returns an object's address by class and place, such as
// "/level/group[1]/crate[2]", or "" if it is not in the level.
func (l *Level) Path(o Object) string {
	n, err := l.nodeOf(o)
	if err != nil {
		return ""
	}
	return l.tree.Path(n)
}

// Info is what a level knows of an object beyond its properties.
type Info struct {
	// Pos is the place of its element, in the level or in a prefab. It is empty
	// for an object that was added after the load.
	Pos diag.Position
	// Open is true if it takes properties that its class doesn't declare.
	Open bool
	// InPrefab is true if a prefab brought it.
	InPrefab bool
	// Spawned is true if play added it, so that it is not in the blueprint.
	Spawned bool
}

// Info describes an object. It is zero for one that is not in the level.
func (l *Level) Info(o Object) Info {
	n := l.member(o)
	if n == nil {
		return Info{}
	}
	place := l.loader.ElementOf(n)
	return Info{Pos: place.Start(), Open: n.Rec.Table().Open, InPrefab: n.Is(store.Inner), Spawned: tree.FromPlay(n)}
}

// Text returns the text inside an object's element. Around child elements it is
// joined and trimmed. A hook that has called it runs again after each reload of the
// level's files, even if none of its object's values has changed.
func (l *Level) Text(o Object) string {
	l.runningHooks.NoteTextRead()
	if n := l.member(o); n != nil {
		return l.text(n)
	}
	return ""
}

func (l *Level) text(n *node) string {
	if place := l.loader.ElementOf(n); place.File != nil {
		return place.File.Document().Reader().Text(place.Tags[0])
	}
	return l.copies[n].Text
}
