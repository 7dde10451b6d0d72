package replica

import (
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/delta"
	"github.com/propbag/propbag/internal/refs"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// progress is what applying an update has done so far.
type progress struct {
	batch *tree.Batch
	// mentioned has the spawned objects that the update names, and renewed those that it gives whole.
	mentioned, renewed map[*tree.Node]bool
	// repeated and forgotten keep an update that names an object often from costing its size each time.
	repeated, forgotten map[*tree.Node]bool
	skipped             diag.List
	// taken has the references that have got the update's texts.
	taken map[refs.Ref]bool
	links delta.Links
}

// apply makes the changes of an update that has been checked, and then runs hooks and listeners.
func (in *incoming) apply(cause store.Cause) diag.List {
	g := in.log
	isWhole := in.from == Server && in.since == 0
	assigned := in.makeWrites()
	if isWhole || in.hasDeltas() {
		in.applyDeltas(isWhole)
	}
	if in.from == Server {
		g.upstream.source, g.upstream.applied, g.upstream.isLost = in.source, in.until, false
		in.warnings.Add(g.differences(in.level, in.files, false)...) // by now its prefabs have been read
	}
	if in.batch != nil {
		in.level.Publish(in.batch, cause)
	}
	for _, c := range assigned {
		if c.Node != nil && tree.Current.Has(c.Node) { // an earlier hook may have removed it
			c.Node.Rec.NotifyAssigned(cause, c.Properties)
		}
	}
	return append(in.skipped, in.warnings.List()...)
}

func (in *incoming) applyDeltas(isWhole bool) {
	in.progress = progress{
		batch: in.level.Tree.Batch(), taken: map[refs.Ref]bool{},
		mentioned: map[*tree.Node]bool{}, renewed: map[*tree.Node]bool{}, repeated: map[*tree.Node]bool{}, forgotten: map[*tree.Node]bool{},
	}
	in.log.applying = in
	defer func() { in.log.applying = nil }()
	if isWhole {
		if !in.fromOurServer() {
			in.removeUnmentioned(slices.Values(in.level.Tree.Spawned())) // another server's ids mean other objects
		}
		in.revertAll()
	}
	in.skipped = delta.Apply(in.level.Level, in.batch, in.root, in)
	if isWhole {
		in.removeUnmentioned(slices.Values(in.level.Tree.Spawned()))
	}
	for n := range in.renewed {
		in.removeUnmentioned(n.Children(0))
	}
	in.links.Pin(in.level.Level, in.batch, in.level.Pins, func(n *tree.Node, slot store.Slot) bool {
		return in.taken[refs.Ref{From: n, Slot: slot}]
	})
}

// revertAll takes back all that the server has a say in.
func (in *incoming) revertAll() {
	t := in.level.Tree
	for _, n := range t.Removed() {
		if !n.Is(store.Spawned) {
			in.batch.Mark(n, store.Removed, false)
		}
	}
	_ = t.SyncFields() // or a value that only a variable has would not count as played with
	for _, n := range t.InOrder(t.PlayedWith()) {
		if in.log.isShared(n) {
			in.revertValues(n, new(delta.Delta))
		}
	}
}

func (in *incoming) revertValues(n *tree.Node, d *delta.Delta) {
	_ = n.Rec.Sync() // a field that has no text is left alone
	before := in.level.Tree.BeforePlay(n)
	var parts []store.Change
	for _, slot := range slices.Sorted(maps.Keys(maps.Collect(n.Rec.Since(before)))) {
		switch {
		case !isReplicated(n, slot) || in.keepsOwn(n, d, slot):
		case n.Rec.Table().IsPart(slot):
			parts = append(parts, store.Change{Slot: slot, Override: before.Own(slot)})
		default:
			in.batch.Put(n, slot, before.Own(slot))
		}
	}
	slices.Reverse(parts) // a length that goes last spares working it out after each member
	in.batch.PutParts(n, parts)
}

// renew readies an object for a delta that has all that play has done to it.
func (in *incoming) renew(n *tree.Node, d *delta.Delta) {
	if in.renewed[n] {
		return
	}
	in.renewed[n] = true
	if n.Is(store.Removed) && !n.Is(store.Spawned) {
		in.batch.Mark(n, store.Removed, false)
	}
	in.revertValues(n, d)
}

// removeUnmentioned removes those of some objects that the server has spawned, and the update hasn't named.
func (in *incoming) removeUnmentioned(nodes iter.Seq[*tree.Node]) {
	for n := range nodes {
		if n.Is(store.Spawned) && in.log.hasID(n) && !in.mentioned[n] && !n.Is(store.Removed) {
			in.batch.Mark(n, store.Removed, true)
		}
	}
}

// Find is [delta.Rules]'s.
func (in *incoming) Find(parent *tree.Node, d *delta.Delta) (*tree.Node, error) {
	n, err := in.find(parent, d)
	if n != nil && d.ID != 0 {
		in.mentioned[n] = true
	}
	return n, err
}

func (in *incoming) find(parent *tree.Node, d *delta.Delta) (*tree.Node, error) {
	switch {
	case d.ID != 0 || d.Spawn:
		if n := in.log.nodeWithID(d.ID); n != nil && (!n.Is(store.Spawned) || !n.Is(store.Removed)) {
			return n, nil
		}
		return nil, nil
	case d.Number == 0:
		return in.level.Identities.Find(parent, d.Identity, in.level.Loader.Table(d.Class))
	case d.Number > len(in.numbering.nodes): // only the binary form has numbers
		return nil, fmt.Errorf("no object has the number %d", d.Number)
	}
	return in.numbering.nodes[d.Number-1], nil
}

// Enter is [delta.Rules]'s.
func (in *incoming) Enter(n *tree.Node, d *delta.Delta, created bool) {
	in.links.Enter(n, d)
	if d.GivenID != 0 && tree.FromPlay(n) && !n.Is(store.Spawned) {
		in.log.giveID(n.Rec, d.GivenID)
	}
	switch {
	case d.Removed:
		in.forgetOwnChanges(n)
	case d.Spawn && created:
		in.enterNew(n, d)
	case created:
	case d.Spawn && d.Whole && !in.renewed[n]:
		for _, inner := range slices.Collect(n.Walk(store.Spawned)) {
			in.renew(inner, d)
		}
	case d.Whole:
		in.renew(n, d)
	case d.Spawn && !in.repeated[n]: // a repeated spawn lists all that the object has
		in.repeated[n] = true
		in.revertValues(n, d)
	}
}

func (in *incoming) enterNew(n *tree.Node, d *delta.Delta) {
	if d.ID != 0 {
		in.log.giveID(n.Rec, d.ID)
		in.mentioned[n] = true
	}
	for _, c := range d.Changes { // it was made with these
		if slot, known := n.Rec.Table().Lookup(c.Name); known {
			in.noteTaken(n, slot)
		}
	}
}

// forgetOwnChanges is for a subtree that the server has removed. If it returns, it has the server's values.
func (in *incoming) forgetOwnChanges(top *tree.Node) {
	if in.forgotten[top] {
		return
	}
	for n := range top.Walk(0) {
		in.forgotten[n] = true
		if o := in.log.byRecord[n.Rec]; o != nil && !in.log.serving {
			o.forgetChanges()
		}
	}
}

// Refuses is [delta.Rules]'s.
func (*incoming) Refuses(*store.Table, store.Slot) error { return nil }

// Takes is [delta.Rules]'s.
func (in *incoming) Takes(n *tree.Node, d *delta.Delta, slot store.Slot, created bool) bool {
	takes := created
	if !created && isReplicated(n, slot) {
		takes = !in.keepsOwn(n, d, slot)
	} else if !created {
		takes = in.renewed[n] && tree.FromPlay(n) // it may have been left out of its instance's spawn
	}
	if takes {
		in.noteTaken(n, slot)
	}
	return takes
}

func (in *incoming) noteTaken(n *tree.Node, slot store.Slot) {
	if isReference(n, slot) {
		in.taken[refs.Ref{From: n, Slot: slot}] = true
	}
}

// keepsOwn reports whether a client keeps a value of its own that the server has yet to hear of,
// or of which this is only the echo. If not, it forgets that the value was its own.
func (in *incoming) keepsOwn(n *tree.Node, d *delta.Delta, slot store.Slot) bool {
	o, up := in.log.byRecord[n.Rec], &in.log.upstream
	if o == nil || in.from != Server {
		return false
	}
	own := o.findStamp(n.Rec.Table().Name(slot))
	switch {
	case own == nil || own.at == 0:
		return false
	case up.replies && own.at > up.heard, !up.replies && (own.at > up.sent || d.Author == in.log.self()):
		return true
	}
	*own = stamp{name: own.name}
	return false
}
