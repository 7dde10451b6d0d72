package level

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Values are the properties of a new object, as text. "template" names its
// template, and for an object of class "instance", "file" names its prefab.
type Values map[string]string

// Spawn adds an object as the last child of parent, or with nil of the root, and
// runs its hook. It refuses what Set would, and then adds nothing.
func (l *Level) Spawn(parent Object, class string, values Values) (Object, error) {
	n, p, err := l.create(parent, class, values)
	if err != nil {
		return nil, err
	}
	l.tree.Sweep()
	l.tree.Spawn(n, p)
	if l.heard() {
		l.appear(slices.Collect(tree.Current.Walk(n)))
	}
	return objectOf(n), nil
}

// create returns a new subtree, and the parent that it is not yet linked to.
func (l *Level) create(parent Object, class string, values Values) (n, p *node, err error) {
	p, err = l.nodeOf(cmp.Or(parent, l.Root()))
	if err != nil {
		return nil, nil, err
	}
	n, err = l.loader.NewObject(class)
	if err != nil {
		return nil, nil, err
	}
	l.loader.LearnParameters(n, values[prefab.FileAttr])
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if name == prefab.FileAttr && prefab.IsInstance(n.Class()) || l.loader.IsBuiltin(name) { // its class need not declare it
			n.Rec.Put(n.Rec.Table().Intern(name), store.Given(""))
		}
		slot, text, err := n.Rec.Prepare(name, values[name])
		if err != nil {
			return nil, nil, err
		}
		n.Rec.Put(slot, store.Given(text))
	}
	if err := l.loader.ExpandSpawn(n); err != nil {
		return nil, nil, err
	}
	return n, p, l.loader.Fits(n, p)
}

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
	l.publishReset(b)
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
	l.tree.Commit()
	l.savedPlay = nil
	l.blueprint.history.Clear()
	return nil
}
