package replica

import (
	"errors"
	"fmt"
	"slices"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/delta"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Errors of [Log.Apply].
var (
	ErrAuthority   = errors.New("the sender has no authority")
	ErrGap         = errors.New("an earlier update is missing")
	ErrFilesDiffer = errors.New("the two copies of the level have other objects")
)

// incoming is an update that has been read. It is its own [delta.Rules].
type incoming struct {
	*message
	log   *Log
	level *Level
	// peer is the client that has sent it, if the game has said so.
	peer      *Peer
	numbering *numbering

	// found has the objects that the deltas are about, in order and as a set.
	found   []*tree.Node
	isFound map[*store.Record]bool
	// refused has the changes that were taken out, since another client owns their objects.
	refused  []refusal
	writes   []write
	warnings report.Collector
	progress
}

// Apply reads and checks an update, and only then applies it. Peer is the client that it is from,
// or nil. It returns warnings about what it has skipped, and about files that differ.
func (g *Log) Apply(l *Level, update []byte, from Role, peer *Peer) (diag.List, error) {
	if peer != nil {
		if err := g.adopt(peer); err != nil {
			return nil, err
		}
		g.serve()
	}
	m, err := decode(l, update)
	if err != nil {
		return nil, err
	}
	if m.from != from {
		return nil, fmt.Errorf("%w: a %v sent an update that says it is from %s", ErrAuthority, from, report.Quote(string(m.from)))
	}
	in := &incoming{message: m, log: g, level: l, peer: peer}
	if from == Server {
		return in.fromServer()
	}
	return in.fromClient()
}

func (in *incoming) fromServer() (diag.List, error) {
	g, up := in.log, &in.log.upstream
	up.owesAnswer = up.owesAnswer || in.receipt != nil && in.receipt.wantsAnswer
	endsLoss := up.isLost && in.since == 0 && in.until == up.applied
	switch {
	case in.fromOurServer() && in.until <= up.applied && !endsLoss:
		up.takeReceipt(&in.header, g.self())
		return nil, nil
	case in.since > 0 && (!in.fromOurServer() || in.since > up.applied || up.isLost):
		up.owesAnswer = true
		return nil, ErrGap
	case !in.sharesNumbers() && in.since == 0:
		up.isLost = true
		return nil, g.otherObjects(in.level, in.files)
	case !in.sharesNumbers():
		up.isLost = true
		return nil, fmt.Errorf("%w, since %w", ErrGap, ErrFilesDiffer) // a whole one would name them
	}
	if err := in.check(); err != nil {
		return nil, err
	}
	up.takeReceipt(&in.header, g.self())
	g.poll(in.level)                      // so that what the game has assigned counts as this copy's own change
	return in.apply(store.ByRestore), nil // the server's hooks have done their work on these values
}

func (in *incoming) fromClient() (diag.List, error) {
	p := in.peer
	if p != nil && !p.isNews(&in.header) {
		return nil, nil
	}
	if !in.sharesNumbers() && (in.hasDeltas() || in.reader.More()) {
		if p != nil {
			p.takeReceipt(&in.header) // or the client might never get the update that names the files
		}
		return nil, ErrFilesDiffer
	}
	if err := in.check(); err != nil {
		return nil, err
	}
	if p != nil {
		p.takeReceipt(&in.header)
		p.heard = in.until
	}
	for _, n := range in.found {
		_ = n.Rec.Sync() // so that what the game has assigned counts as this copy's own change
	}
	in.correctRefused()
	return in.apply(store.ByChange), nil
}

func (in *incoming) fromOurServer() bool {
	return in.from == Server && in.source == in.log.upstream.source
}

func (in *incoming) hasDeltas() bool { return len(in.root.Children)+len(in.root.Changes) > 0 }

// sharesNumbers is true of any update in XML, which has none.
func (in *incoming) sharesNumbers() bool {
	if in.reader == nil {
		return true
	}
	in.numbering = in.log.numberingOf(in.level)
	return in.digest == in.numbering.digest
}

// check returns an error if the update is damaged, or if its sender may not make all of its changes.
func (in *incoming) check() error {
	root := in.level.Tree.Root()
	if in.hasDeltas() || in.root.Spawn || in.root.Removed || in.root.Whole {
		if err := in.vet(root, in.root); err != nil {
			return err
		}
	}
	if in.reader == nil {
		return nil
	}
	for _, d := range in.readRows() {
		n, _ := in.find(root, d)
		if err := in.vet(n, d); err != nil {
			return err
		}
	}
	if in.reader.Err() != nil {
		return damaged(in.reader.Err())
	}
	return nil
}

// vet is [incoming.check] for a delta and those below it. The node is nil for an object that this copy lacks.
func (in *incoming) vet(n *tree.Node, d *delta.Delta) error {
	if in.from == Client && (d.Spawn || d.Removed || d.Whole || d.GivenID != 0) {
		return fmt.Errorf("%w: a client may not spawn or remove objects", ErrAuthority)
	}
	if d.Number != 0 && d.Number > len(in.numbering.nodes) {
		return damaged(fmt.Errorf("no object has the number %d", d.Number))
	}
	if d.Spawn {
		return nil // all of a new object is the server's to give
	}
	if n != nil {
		if err := in.vetChanges(n, d); err != nil {
			return err
		}
	}
	for _, child := range d.Children {
		var found *tree.Node
		if n != nil {
			found, _ = in.find(n, child) // what is not found is reported when the rest is applied
		}
		if err := in.vet(found, child); err != nil {
			return err
		}
	}
	return nil
}

func (in *incoming) vetChanges(n *tree.Node, d *delta.Delta) error {
	if in.isFound == nil {
		in.isFound = map[*store.Record]bool{}
	}
	if !in.isFound[n.Rec] {
		in.isFound[n.Rec], in.found = true, append(in.found, n)
	}
	if p := in.peer; p != nil && p.source == in.source { // a change that was applied before would undo later ones
		d.Changes = slices.DeleteFunc(d.Changes, func(c store.Named) bool {
			made, isRepeat := d.Times[c.Name]
			return isRepeat && Version(made) <= p.heard
		})
	}
	for _, c := range d.Changes {
		if d.Whole && tree.FromPlay(n) { // it has the values of a spawn
			break
		}
		if err := in.vetChange(n, c); err != nil {
			return n.Rec.Blame(c.Name, err)
		}
	}
	if in.from == Client && len(d.Changes) > 0 {
		return in.vetOwner(n, d)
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
