package level

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
)

// Errors of [Level.Apply] that errors.Is finds.
var (
	// ErrAuthority is an update with a change that its sender may not make.
	ErrAuthority = errors.New("the sender has no authority")
	// ErrGap is a server's update that doesn't follow on from the last one that
	// was applied. The server should send one from version zero.
	ErrGap = errors.New("an earlier update is missing")
)

// incoming is an update that is being applied.
type incoming struct {
	*network
	from   Role
	source string
	// mentioned has the spawned objects that the update names.
	mentioned map[*node]bool
}

// Apply takes in an update. From is the sender's role, as the game's transport
// knows it. An update that is damaged, too new, for another level, or that
// oversteps the sender's authority is an error and changes nothing. What doesn't
// fit this copy's blueprint is skipped, and returned as warnings.
//
// A server's updates may repeat and overlap, and one that is out of date does
// nothing. A client's must be applied in order.
func (l *Level) Apply(update []byte, from Role) (diag.List, error) {
	if len(update) == 0 {
		return nil, nil
	} else if l.blueprint.editing {
		return nil, errEditing
	}
	header, root, err := l.decodeDelta(string(update), updateTag, updateTag)
	if err != nil {
		return nil, err
	}
	s, nw, r := l.scene, &l.network, deltaReader{what: updateTag}
	since, until := Version(r.number(header, "since", 10)), Version(r.number(header, "until", 10))
	if err := r.problems.List().Err(); err != nil {
		return nil, err
	}
	in := &incoming{network: nw, from: from, mentioned: map[*node]bool{}}
	in.source, _ = header.Attr("source")
	a := applier{scene: s, news: l.news(), update: in}
	if claimed, _ := header.Attr("from"); claimed != from.String() {
		return nil, fmt.Errorf("%w: a %v sent an update that says it is from %s", ErrAuthority, from, report.Quote(claimed))
	}
	known := from == Server && in.source == nw.server
	switch {
	case known && until <= nw.applied:
		return nil, nil
	case from == Server && since > 0 && (!known || since > nw.applied):
		return nil, ErrGap
	}
	if err := a.vet(s.root, root); err != nil {
		return nil, err
	}
	_ = s.sync() // so that what the game has assigned counts as this copy's own change
	a.run(root, from == Server && since == 0, known)
	if from == Server {
		nw.server, nw.applied = in.source, until
	}
	a.news.publish()
	return a.problems.List(), nil
}

func (a *applier) run(root *delta, whole, knownServer bool) {
	nw := a.update.network
	nw.applying = a.update
	clear(a.update.mentioned)
	defer func() { nw.applying = nil }()
	if whole {
		a.dropUnmentioned(!knownServer)
		a.revert()
	}
	a.object(a.root, root, false)
	a.dropUnmentioned(whole)
}

// revert takes back all that the server has a say in.
func (a *applier) revert() {
	for _, n := range bySerial(a.removed) {
		if !n.Is(store.Spawned) {
			a.news.mark(n, store.Removed, false)
		}
	}
	for _, n := range a.inOrder(a.playedWith()) {
		if a.update.shared(n) {
			a.revertValues(n, new(delta))
		}
	}
}

func (a *applier) revertValues(n *node, d *delta) {
	origin := a.origin(n)
	for _, slot := range slices.Sorted(maps.Keys(maps.Collect(played(n.Rec, origin)))) {
		if a.update.takes(n, d, slot, false) {
			a.news.put(n, slot, origin.Own(slot))
		}
	}
}

func (a *applier) dropUnmentioned(drop bool) {
	if !drop {
		return
	}
	for _, n := range bySerial(a.spawned) {
		if rep := a.update.objects[n.Rec]; rep != nil && rep.id != 0 && !a.update.mentioned[n] && !n.Is(store.Removed) {
			a.news.mark(n, store.Removed, true)
		}
	}
}

// takes reports whether a value is applied. A client keeps a value of its own
// that it hasn't sent yet, or of which this is only the echo.
func (in *incoming) takes(n *node, d *delta, slot store.Slot, fresh bool) bool {
	t := n.Rec.Table()
	if authority(t, slot) == 0 {
		return fresh
	}
	if rep := in.objects[n.Rec]; rep != nil && in.from == Server && !fresh {
		own, changed := rep.changed[t.Name(slot)]
		if changed && (own.at > in.sent || d.author == in.self()) {
			return false
		}
		delete(rep.changed, t.Name(slot))
	}
	return true
}

// vet returns an error if the sender may not make all of a delta's changes.
func (a *applier) vet(n *node, d *delta) error {
	from := a.update.from
	if from == Client && (d.spawn || d.removed) {
		return fmt.Errorf("%w: a client may not spawn or remove objects", ErrAuthority)
	}
	if d.spawn {
		return nil // all of a new object is the server's to give
	}
	for _, v := range d.values {
		if n == nil {
			break
		}
		t := n.Rec.Table()
		slot, known := t.Lookup(v.name)
		if owner := authority(t, slot); !known || owner == 0 || from == Client && owner != classdef.ClientAuthority {
			return n.Rec.Blame(v.name, fmt.Errorf("%w: a %v may not change it", ErrAuthority, from))
		}
		if from == Client && v.State == store.Present {
			if err := t.Property(slot).Check(v.Text); err != nil {
				return n.Rec.Blame(v.name, fmt.Errorf("%w: %w", ErrAuthority, err))
			}
		}
	}
	for _, child := range d.children {
		var found *node
		if n != nil {
			found, _ = a.find(n, child) // what is not found is reported when the rest is applied
		}
		if err := a.vet(found, child); err != nil {
			return err
		}
	}
	return nil
}
