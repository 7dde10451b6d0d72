package level

import (
	"errors"
	"slices"

	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Remove takes an object and all below it out of the current state. They can
// still be read, and [Level.Reset] returns those that are in the blueprint.
func (l *Level) Remove(o Object) error {
	n, err := l.removable(o)
	if err != nil {
		return err
	}
	var left []*node
	if l.audience.any() {
		left = slices.Collect(tree.Current.Walk(n))
	}
	l.tree.Mark(n, store.Removed, true)
	l.relink()
	l.audience.report(Removed, left)
	l.tree.Sweep()
	return nil
}

func (l *Level) removable(o Object) (*node, error) {
	n, err := l.nodeOf(o)
	if err == nil && n.Parent == nil {
		return nil, errors.New("the root can't be removed, moved or duplicated")
	}
	return n, err
}

// Reset returns the current state to the blueprint. Spawned objects go, removed
// ones return in their places, and pointers to loaded objects stay valid.
//
// Every object then has its bound fields written, loses its temporary
// properties, and has its [Resetter] and its hook called, touched or not, since
// the game may have changed a cached field. Without any of those, the cost grows
// with what changed and not with the level.
func (l *Level) Reset() {
	b := l.tree.Batch()
	b.Rewind(l.audience.hasListeners())
	l.publishReset(b, nil)
}

// Commit makes the current state the blueprint, and clears the undo history. It
// fails inside an edit, and if a bound field holds what no text can, such as NaN.
func (l *Level) Commit() error {
	if l.blueprint.editing {
		return errEditing
	}
	if err := l.sync(); err != nil {
		return err
	}
	undo := l.tree.ShowAsSaved()
	respellings := slices.Concat(l.pins.Outdated(l.loader.Refs()), l.pins.ToTransient(l.tree))
	undo()
	finish := l.keepOverlaysOutOfCommit()
	l.tree.Commit()
	finish()
	for _, r := range respellings { // the blueprint lacks what is transient, so its references may need other texts
		if !r.From.Released() {
			l.tree.Edit(r.From, r.Slot, store.Given(r.Text))
		}
	}
	l.savedPlay = nil
	l.blueprint.history.Clear()
	return nil
}
