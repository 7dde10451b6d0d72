package reload

import (
	"slices"

	"github.com/propbag/propbag/internal/delta"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// SavedPlay is how a file that was saved with a level's current state differs from
// the blueprint.
type SavedPlay struct {
	changes map[*store.Record][]store.Named
	// present says of spawned and removed objects whether the file has them.
	present map[*store.Record]bool
}

// PlaySoFar returns the play that a save of a tree's current state would write. Written
// returns an object's values less those that the save leaves out.
func PlaySoFar(t *tree.Tree, written func(*tree.Node) *store.Record) *SavedPlay {
	p := &SavedPlay{map[*store.Record][]store.Named{}, map[*store.Record]bool{}}
	for _, n := range t.PlayedWith() {
		inFile := written(n)
		p.changes[n.Rec] = delta.Played(t, n, func(n *tree.Node, slot store.Slot) bool {
			return delta.IsSaved(n, slot) && inFile.Own(slot) == n.Rec.Own(slot)
		})
		p.present[n.Rec] = !tree.RemovedInPlay(n)
	}
	return p
}

// baseline is the state that a changed file descends from: the blueprint, with any
// play that was saved. What differs from it is play, which a reload carries over.
type baseline struct {
	tree  *tree.Tree
	saved *SavedPlay // may be nil
	// also, unless it is nil, picks nodes that count though the blueprint lacks them.
	also func(*tree.Node) bool
}

func (b baseline) has(n *tree.Node) bool {
	if b.also != nil && b.also(n) {
		return true
	}
	if b.saved != nil && (!n.Is(store.Deleted) || tree.RemovedInPlay(n)) {
		if present, known := b.saved.present[n.Rec]; known {
			return present
		}
	}
	return !tree.Blueprint.Skips(n) || n.Is(store.Inner) && tree.FromPlay(n)
}

func (b baseline) children(n *tree.Node) []*tree.Node {
	return slices.DeleteFunc(slices.Collect(n.Children(0)), func(child *tree.Node) bool { return !b.has(child) })
}

func (b baseline) record(n *tree.Node) *store.Record {
	r := b.tree.BeforePlay(n)
	if b.saved != nil && len(b.saved.changes[n.Rec]) > 0 {
		r = r.Snapshot()
		for _, c := range b.saved.changes[n.Rec] {
			r.Put(r.Table().Intern(c.Name), c.Override)
		}
	}
	return r
}
