// Package reload moves a level's live objects into the tree of a fresh load of its files. They keep
// what the running game has changed in them, and the game's pointers to them stay valid.
package reload

import (
	"maps"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/load"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Plan says which old object goes where. Making it changes only the fresh tree, and
// can fail. Carrying it out can't.
type Plan struct {
	old       baseline
	oldLoader *load.Loader
	oldFile   *fileset.File
	fresh     *tree.Tree
	loader    *load.Loader
	hidden    Hidden
	// renumbered is that of the [Config].
	renumbered func(*tree.Node) bool
	// standIns has the fresh nodes that stand for hidden objects, and are in no file.
	standIns map[*tree.Node]bool

	pairs []pair
	// gone has the old nodes without a partner, and left those of them that were current.
	gone, left []*tree.Node
	partners   map[*tree.Node]*tree.Node
	// lostPlay has the gone nodes that play had changed.
	lostPlay []*tree.Node
}

type pair struct {
	old, fresh *tree.Node
	// baseline is nil for a spawned object, all of whose overrides are play.
	baseline             *store.Record
	wasCurrent, hasMoved bool
	// values is set if the object's class has come to have another Go type. It is what the old
	// object had, which a new one takes over.
	values *store.Record
	// changed names the properties whose effective values the reload has changed.
	changed []string
}

// Config is what a plan needs to know besides the two loads.
type Config struct {
	// Saved is the play that the level's file had in it before it changed, or nil.
	Saved  *SavedPlay
	Hidden Hidden
	// Renumbered, unless it is nil, picks the old objects that a merge may have given other ids.
	Renumbered func(*tree.Node) bool
	// KeepsObjects is true if the fresh load is meant to have the same objects in the same places,
	// whatever their classes.
	KeepsObjects bool
}

// NewPlan pairs the objects of one load with those of another, which is [load.Config.DataOnly].
func NewPlan(old, fresh *load.Loader, config Config) (*Plan, error) {
	hidden := config.Hidden
	p := &Plan{
		old: baseline{tree: old.Tree(), saved: config.Saved}, oldLoader: old, oldFile: old.Main(), fresh: fresh.Tree(), loader: fresh,
		hidden: hidden, renumbered: config.Renumbered, partners: map[*tree.Node]*tree.Node{}, standIns: map[*tree.Node]bool{},
	}
	root := old.Tree().Root()
	if hidden.Returning != nil {
		p.old.also = func(n *tree.Node) bool { return hidden.Returning[n] }
	}
	if config.KeepsObjects {
		maps.Copy(p.partners, PairByPlace(old.Tree(), p.fresh))
	}
	if len(p.partners) == 0 {
		p.findPartners(root, p.fresh.Root())
	}
	if len(hidden.Wanted) > 0 {
		p.findHiddenPartners(root, p.fresh.Root())
	}
	if hidden.Returning != nil {
		p.hideReturned()
	}
	return p, p.add(root, p.fresh.Root(), false)
}

// Partners returns the fresh node of each old one that stays.
func (p *Plan) Partners() map[*tree.Node]*tree.Node { return p.partners }

// LosesObjects reports whether any object of the current state is gone.
func (p *Plan) LosesObjects() bool { return len(p.left) > 0 }

// add plans an old node and those below it. FreshParent is where what play has spawned
// there goes, or nil if that place is gone.
func (p *Plan) add(n, freshParent *tree.Node, inSpawned bool) error {
	if freshParent == nil && n.Is(store.Spawned) && p.old.tree.Traveller(n) != nil && p.old.tree.Keeps(n) {
		freshParent = p.nearestPartner(n)
	}
	if n.Is(store.Spawned) && !p.old.has(n) && p.outlasts(n) && freshParent != nil {
		again, err := p.loader.Respawn(n)
		if err != nil {
			return err
		}
		p.fresh.Spawn(again, freshParent)
		p.findInnerPartners(n, again)
		inSpawned = true
	} else if p.needsStandIn(n, freshParent) {
		p.standIn(n, freshParent)
	}
	partner := p.partners[n]
	if partner == nil {
		p.drop(n)
	} else {
		p.keep(n, partner, inSpawned)
	}
	if n.Parent == nil { // a root of another class still holds what was spawned
		partner = freshParent
	}
	for child := range n.Children(0) {
		if err := p.add(child, partner, inSpawned); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) keep(n, partner *tree.Node, inSpawned bool) {
	p.fresh.Inherit(partner, p.old.tree, n)
	if n.Is(store.Deleted) {
		p.keepHidden(n, partner, inSpawned)
	} else if n.Is(store.Removed) {
		p.fresh.Mark(partner, store.Removed, true)
	}
	if !inSpawned && !partner.Is(store.InFile) && !tree.Either.Has(n) && !tree.Either.Has(partner) {
		p.copyBlueprint(n, partner)
	}
	paired := pair{old: n, fresh: partner, wasCurrent: tree.Current.Has(n)}
	paired.hasMoved = n.Parent != nil && p.partners[n.Parent] != partner.Parent
	if !inSpawned {
		paired.baseline = p.old.record(n)
	}
	if p.oldLoader.RegisteredClass(n.Rec) != p.loader.RegisteredClass(partner.Rec) {
		p.replace(&paired)
	}
	p.pairs = append(p.pairs, paired)
}

// replace plans for an object to leave, and one of another Go type to come with its values.
func (p *Plan) replace(paired *pair) {
	paired.values = paired.old.Rec.Snapshot()
	if paired.baseline == paired.old.Rec {
		paired.baseline = paired.values
	}
	p.gone = append(p.gone, paired.old)
	if paired.wasCurrent {
		p.left = append(p.left, paired.old)
	}
	paired.wasCurrent = false
}

func (p *Plan) drop(n *tree.Node) {
	p.gone = append(p.gone, n)
	if !p.old.tree.Keeps(n) {
		return
	}
	if tree.Current.Has(n) {
		p.left = append(p.left, n)
	}
	for range n.Rec.Since(p.old.record(n)) {
		p.lostPlay = append(p.lostPlay, n)
		break
	}
}

// LostPlay returns a warning for each object that is gone with what play had changed in it, and
// for each such parameter. It must be called before [Plan.CarryOut].
func (p *Plan) LostPlay() diag.List {
	var problems report.Collector
	for _, n := range p.lostPlay {
		if problems.Admit(diag.Warning, diag.UnknownObject) {
			problems.Append(diag.Diagnostic{
				Pos: diag.Position{File: p.oldFile.Name}, Severity: diag.Warning, Code: diag.UnknownObject, Class: n.Class(),
				Message: "what was " + p.old.tree.Path(n) + " is gone, or can no longer be told from others; what play had changed in it is dropped",
			})
		}
	}
	for _, paired := range p.pairs {
		p.reportLostParameters(paired, &problems)
	}
	return problems.List()
}

// reportLostParameters warns of each value that play has given to a parameter that is gone.
func (p *Plan) reportLostParameters(paired pair, problems *report.Collector) {
	n := paired.old
	if !n.Is(store.Instance) {
		return
	}
	for slot, o := range n.Rec.Since(paired.baseline) {
		name := n.Rec.Table().Name(slot)
		if o.State == store.Present && prefab.HasParameter(n, name) && !prefab.HasParameter(paired.fresh, name) {
			problems.Addf(diag.Position{File: p.oldFile.Name}, diag.Warning, diag.UnknownProperty,
				"%v; what play has given to it in %s has no effect", prefab.LostParameter(paired.fresh, name), p.old.tree.Path(n))
		}
	}
}

// Outcome is what a reload has done to the current state, in document order.
type Outcome struct {
	Left, Came, Moved []*tree.Node
	Changed           []tree.Change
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
		byFresh := make(map[*tree.Node]*pair, len(p.pairs))
		for i := range p.pairs {
			paired := &p.pairs[i]
			byFresh[paired.fresh] = paired
			if before := p.move(*paired); compare {
				paired.changed = store.Differences(before, paired.fresh.Rec)
			}
		}
		for n := range p.fresh.Root().Walk(0) {
			if paired := byFresh[n]; paired != nil {
				outcome.add(paired)
			} else {
				p.embody(n, &outcome)
			}
		}
	})
	return outcome
}

// add notes an object that has stayed. It may have moved into or out of a removed group.
func (o *Outcome) add(paired *pair) {
	n := paired.fresh
	if len(paired.changed) > 0 && paired.values == nil {
		o.Changed = append(o.Changed, tree.Change{Node: n, Properties: paired.changed})
	}
	switch isCurrent := tree.Current.Has(n); {
	case isCurrent && !paired.wasCurrent:
		o.Came = append(o.Came, n)
	case !isCurrent && paired.wasCurrent:
		o.Left = append(o.Left, n)
	case isCurrent && paired.hasMoved:
		o.Moved = append(o.Moved, n)
	}
}

// embody gives a new node an object of its own. Even a plain one leaves the load's
// block of records, which would otherwise keep this whole load for ever.
func (p *Plan) embody(n *tree.Node, outcome *Outcome) {
	r := p.loader.NewRecord(n.Rec.Table())
	r.Adopt(n.Rec)
	n.Hold(r)
	if tree.Current.Has(n) {
		outcome.Came = append(outcome.Came, n)
	} else {
		r.Await() // until it is streamed in, or returns
		r.PushAll()
	}
}

// move gives an old object its fresh node and blueprint, and returns what it was.
func (p *Plan) move(paired pair) *store.Record {
	r := paired.old.Rec
	before, baseline := r.Snapshot(), paired.baseline
	if paired.values != nil {
		r, before = p.loader.NewRecord(paired.fresh.Rec.Table()), paired.values
	} else if baseline == r {
		baseline = before
	}
	r.Adopt(paired.fresh.Rec)
	paired.fresh.Hold(r)
	for slot, o := range before.Since(baseline) {
		p.fresh.Storing(paired.fresh)
		r.Put(r.Table().Intern(before.Table().Name(slot)), o)
	}
	p.fresh.Derive(paired.fresh)
	return before
}
