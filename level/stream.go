package level

import (
	"errors"
	"slices"

	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// StreamOut is like [Level.Remove], but keeps the state of the object and of all below it, so
// that [Level.StreamIn] can bring them back. The object is usually a prefab's instance.
// Streamed-out objects stay in memory and can still be read. Reloads update them, and saves and
// save games include them.
func (l *Level) StreamOut(o Object) error {
	n, err := l.removable(o)
	if err != nil {
		return err
	}
	syncBelow(n)
	l.pinAssigned()
	b := l.tree.Batch()
	b.StreamOut(n)
	l.publish(b, store.ByChange)
	return nil
}

// StreamIn puts an object from [Level.StreamOut] back in its place. Hooks run with
// [bag.ByRestore], or with [bag.ByLoad] for objects that were added to the level's files
// meanwhile.
func (l *Level) StreamIn(o Object) error {
	n := l.member(o)
	if n == nil || !l.canStreamIn(n) {
		return errors.New("the object is not streamed out of this level, or what it was in is gone")
	}
	syncBelow(n)
	b := l.tree.Batch()
	b.Mark(n, store.Removed, false)
	l.publish(b, store.ByRestore)
	return nil
}

// StreamedOut returns the objects that can be streamed in, in document order.
func (l *Level) StreamedOut() []Object {
	var objects []Object
	for _, n := range slices.DeleteFunc(l.tree.StreamedOut(), func(n *node) bool { return !l.canStreamIn(n) }) {
		objects = append(objects, objectOf(n))
	}
	return objects
}

func (l *Level) canStreamIn(n *node) bool {
	return l.tree.IsStreamedOut(n) && l.tree.Keeps(n) && tree.Current.Has(n.Parent)
}

// syncBelow stores what the game has assigned to bound fields in a subtree, which no save
// looks for while that is streamed out.
func syncBelow(top *node) {
	for _, n := range slices.Collect(tree.Current.Walk(top)) {
		_ = n.Rec.Sync() // a field that has no text goes back to its property
	}
}
