// Package reload moves a level's objects, with their play state, into the tree of a
// fresh load, so that the game's pointers to them stay good.
package reload

import (
	"github.com/propbag/propbag/internal/load"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Plan says which old object goes where. Making it changes only the fresh tree, and
// can fail. Carrying it out can't.
type Plan struct {
	old    baseline
	fresh  *tree.Tree
	loader *load.Loader

	pairs []pair
	// gone has the old nodes without a partner, and left those of them that were current.
	gone, left []*tree.Node
	digests    map[*tree.Node]uint64
}

type pair struct {
	old, fresh *tree.Node
	// baseline is nil for a spawned object, all of whose overrides are play.
	baseline *store.Record
}

// NewPlan pairs the objects of a tree with those of a load that is [load.Config.DataOnly].
// Saved is the play that the level's file had in it before it changed, or nil.
func NewPlan(old *tree.Tree, saved *SavedPlay, fresh *load.Loader) (*Plan, error) {
	p := &Plan{old: baseline{old, saved}, fresh: fresh.Tree(), loader: fresh, digests: map[*tree.Node]uint64{}}
	oldRoot, freshRoot := old.Root(), p.fresh.Root()
	if oldRoot.Class() != freshRoot.Class() {
		p.drop(oldRoot)
	} else {
		p.pairs = append(p.pairs, pair{oldRoot, freshRoot, p.old.record(oldRoot)})
	}
	return p, p.pairChildren(oldRoot, freshRoot, false)
}

func (p *Plan) drop(n *tree.Node) {
	p.gone = append(p.gone, n)
	if tree.Current.Has(n) {
		p.left = append(p.left, n)
	}
}

func (p *Plan) pairChildren(oldParent, freshParent *tree.Node, inSpawned bool) error {
	if oldParent.First == nil {
		return nil
	}
	partners := p.partners(oldParent, freshParent)
	for n := range oldParent.Children(0) {
		partner := partners[n]
		respawned := n.Is(store.Spawned) && !p.old.has(n) && !tree.Current.Skips(n)
		if respawned {
			var err error
			if partner, err = p.loader.Respawn(n); err != nil {
				return err
			}
			p.fresh.Spawn(partner, freshParent)
		}
		if partner == nil {
			for below := range n.Walk(0) {
				p.drop(below)
			}
			continue
		}
		if tree.RemovedInPlay(n) {
			p.fresh.Mark(partner, store.Removed, true)
		}
		paired := pair{old: n, fresh: partner}
		if !inSpawned && !respawned {
			paired.baseline = p.old.record(n)
		}
		p.pairs = append(p.pairs, paired)
		if err := p.pairChildren(n, partner, paired.baseline == nil); err != nil {
			return err
		}
	}
	return nil
}

// Outcome is what a reload has done to the current state, in document order.
type Outcome struct {
	Left, Came []*tree.Node
	Changed    []tree.Change
}

// CarryOut moves the objects, and ends the old tree. Unless compare is set, the outcome
// doesn't list changed values.
func (p *Plan) CarryOut(compare bool) Outcome {
	if p.old.tree.HasHooks() {
		p.fresh.NoteHooks()
	}
	p.loader.UseGoTypes()
	standIns := map[*store.Table]*store.Table{}
	for _, n := range p.gone {
		p.old.tree.Release(n)
		n.Rec.Detach(standIns)
	}
	outcome := Outcome{Left: p.left}
	p.fresh.Rehouse(func() {
		changed := make(map[*tree.Node][]string, len(p.pairs))
		for _, paired := range p.pairs {
			before := p.move(paired)
			changed[paired.fresh] = nil
			if compare {
				changed[paired.fresh] = store.Differences(before, paired.fresh.Rec)
			}
		}
		for n := range p.fresh.Root().Walk(0) {
			if properties, stayed := changed[n]; !stayed {
				p.embody(n, &outcome)
			} else if len(properties) > 0 {
				outcome.Changed = append(outcome.Changed, tree.Change{Node: n, Properties: properties})
			}
		}
	})
	return outcome
}

// embody gives a new node an object of its own. Even a plain one leaves the load's
// block of records, which would otherwise keep this whole load for ever.
func (p *Plan) embody(n *tree.Node, outcome *Outcome) {
	r := p.loader.NewRecord(n.Rec.Table())
	r.Adopt(n.Rec)
	n.Hold(r)
	if tree.Current.Has(n) {
		outcome.Came = append(outcome.Came, n)
	}
}

// move gives an old object its fresh node and blueprint, and returns what it was.
func (p *Plan) move(paired pair) *store.Record {
	r := paired.old.Rec
	before, baseline := r.Snapshot(), paired.baseline
	if baseline == r {
		baseline = before
	}
	r.Adopt(paired.fresh.Rec)
	paired.fresh.Hold(r)
	for slot, o := range before.Since(baseline) {
		p.fresh.Storing(paired.fresh)
		r.Put(r.Table().Intern(before.Table().Name(slot)), o)
	}
	return before
}
