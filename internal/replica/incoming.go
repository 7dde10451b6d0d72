package replica

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/delta"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Errors of [Log.Accept].
var (
	ErrAuthority = errors.New("the sender has no authority")
	ErrGap       = errors.New("an earlier update is missing")
)

// incoming is an update that has been read. It is its own [delta.Rules].
type incoming struct {
	log   *Log
	level delta.Level
	batch *tree.Batch

	root         *delta.Delta
	from         Role
	source       string
	since, until Version
	// mentioned has the spawned objects that the update names.
	mentioned map[*tree.Node]bool
}

// Accept reads and checks an update, and changes nothing. It returns the function
// that applies it, or nil if it is out of date.
func (g *Log) Accept(l delta.Level, update []byte, from Role) (apply func(*tree.Batch) diag.List, err error) {
	doc, err := delta.Decode(l, updateFormat, string(update))
	if err != nil {
		return nil, err
	}
	in := &incoming{
		log: g, level: l, root: doc.Root, from: from, source: doc.Text("source"),
		since: Version(doc.Number("since")), until: Version(doc.Number("until")), mentioned: map[*tree.Node]bool{},
	}
	if err := doc.Err(); err != nil {
		return nil, err
	}
	switch claimed := doc.Text("from"); {
	case claimed != string(from):
		return nil, fmt.Errorf("%w: a %v sent an update that says it is from %s", ErrAuthority, from, report.Quote(claimed))
	case in.fromOurServer() && in.until <= g.applied:
		return nil, nil
	case from == Server && in.since > 0 && (!in.fromOurServer() || in.since > g.applied):
		return nil, ErrGap
	}
	if err := in.vet(l.Tree.Root(), in.root); err != nil {
		return nil, err
	}
	return in.apply, nil
}

func (in *incoming) fromOurServer() bool { return in.from == Server && in.source == in.log.server }

// vet returns an error if the sender may not make all of a delta's changes. The node
// is nil for an object that this copy lacks.
func (in *incoming) vet(n *tree.Node, d *delta.Delta) error {
	if in.from == Client && (d.Spawn || d.Removed) {
		return fmt.Errorf("%w: a client may not spawn or remove objects", ErrAuthority)
	}
	if d.Spawn {
		return nil // all of a new object is the server's to give
	}
	for i := 0; n != nil && i < len(d.Changes); i++ {
		if err := in.vetChange(n, d.Changes[i]); err != nil {
			return n.Rec.Blame(d.Changes[i].Name, err)
		}
	}
	for _, child := range d.Children {
		var found *tree.Node
		if n != nil {
			found, _ = in.Find(n, child) // what is not found is reported when the rest is applied
		}
		if err := in.vet(found, child); err != nil {
			return err
		}
	}
	return nil
}

func (in *incoming) vetChange(n *tree.Node, c store.Named) error {
	t := n.Rec.Table()
	slot, known := t.Lookup(c.Name)
	if p := t.Class.Property(c.Name); !known && p != nil { // a member of a new item
		if in.from == Client && !t.HasRoomForItems() {
			return fmt.Errorf("%w: the class has too many items for a client to add more", ErrAuthority)
		}
		if in.from == Server || p.Flags()&classdef.ClientAuthority != 0 {
			slot, known = t.Intern(c.Name), true
		}
	}
	if !known && in.from == Server && prefab.HasParameter(n, c.Name) { // in another letter case
		slot, known = t.Intern(c.Name), true
	}
	if owner := prefab.Authority(n, slot); !known || owner == 0 || in.from == Client && owner != classdef.ClientAuthority {
		return fmt.Errorf("%w: a %v may not change it", ErrAuthority, in.from)
	}
	if in.from == Client && c.State == store.Present {
		if err := checkClientsValue(n.Rec, slot, c.Text); err != nil {
			return fmt.Errorf("%w: %w", ErrAuthority, err)
		}
	}
	return nil
}

func (in *incoming) apply(b *tree.Batch) diag.List {
	in.batch = b
	in.log.applying = in
	defer func() { in.log.applying = nil }()
	clear(in.mentioned)
	whole := in.from == Server && in.since == 0
	if whole {
		if !in.fromOurServer() {
			in.removeUnmentioned() // another server's ids mean other objects
		}
		in.revertAll()
	}
	skipped := delta.Apply(in.level, b, in.root, in)
	if whole {
		in.removeUnmentioned()
	}
	if in.from == Server {
		in.log.server, in.log.applied = in.source, in.until
	}
	return skipped
}

// revertAll takes back all that the server has a say in.
func (in *incoming) revertAll() {
	t := in.level.Tree
	for _, n := range t.Removed() {
		if !n.Is(store.Spawned) {
			in.batch.Mark(n, store.Removed, false)
		}
	}
	for _, n := range t.InOrder(t.PlayedWith()) {
		if in.log.isShared(n) {
			in.revertValues(n, new(delta.Delta))
		}
	}
}

func (in *incoming) revertValues(n *tree.Node, d *delta.Delta) {
	before := in.level.Tree.BeforePlay(n)
	var parts []store.Change
	for _, slot := range slices.Sorted(maps.Keys(maps.Collect(n.Rec.Since(before)))) {
		switch {
		case !in.Takes(n, d, slot, false):
		case n.Rec.Table().IsPart(slot):
			parts = append(parts, store.Change{Slot: slot, Override: before.Own(slot)})
		default:
			in.batch.Put(n, slot, before.Own(slot))
		}
	}
	slices.Reverse(parts) // a length that goes last spares working it out after each member
	in.batch.PutParts(n, parts)
}

// removeUnmentioned removes the server's spawned objects that the update hasn't named.
func (in *incoming) removeUnmentioned() {
	for _, n := range in.level.Tree.Spawned() {
		if in.log.hasID(n) && !in.mentioned[n] && !n.Is(store.Removed) {
			in.batch.Mark(n, store.Removed, true)
		}
	}
}

// Find is [delta.Rules]'s.
func (in *incoming) Find(parent *tree.Node, d *delta.Delta) (*tree.Node, error) {
	if d.ID == 0 && !d.Spawn {
		return in.level.Identities.Find(parent, d.Identity, in.level.Loader.Table(d.Class))
	}
	r := in.log.byID[d.ID]
	if r == nil || r.Node() == nil || r.Node().Is(store.Removed) {
		return nil, nil
	}
	in.mentioned[r.Node()] = true
	return r.Node(), nil
}

// Enter is [delta.Rules]'s.
func (in *incoming) Enter(n *tree.Node, d *delta.Delta, created bool) {
	switch {
	case !d.Spawn:
	case !created: // a repeated spawn lists all that the object has
		in.revertValues(n, d)
	case d.ID != 0:
		in.log.giveID(n.Rec, d.ID)
		in.mentioned[n] = true
	}
}

// Refuses is [delta.Rules]'s.
func (*incoming) Refuses(*store.Table, store.Slot) error { return nil }

// Takes is [delta.Rules]'s. A client keeps a value of its own that it hasn't sent yet,
// or of which this is only the echo.
func (in *incoming) Takes(n *tree.Node, d *delta.Delta, slot store.Slot, created bool) bool {
	t := n.Rec.Table()
	if !isReplicated(n, slot) {
		return created
	}
	if o := in.log.objects[n.Rec]; o != nil && in.from == Server && !created {
		own, changed := o.changed[t.Name(slot)]
		if changed && (own.at > in.log.sent || d.Author == in.log.self()) {
			return false
		}
		delete(o.changed, t.Name(slot))
	}
	return true
}
