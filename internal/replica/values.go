package replica

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/delta"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/refs"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
	"github.com/propbag/propbag/internal/wire"
)

// This file puts one object's values into an update.

// addSpawn adds a spawned object, and its prefab's objects, with all their values but secret ones.
func (u *outgoing) addSpawn(top *tree.Node) {
	u.deltaOf(top).Spawn = true
	for n := range top.Walk(store.Mark(tree.Current) | store.Spawned) {
		if !u.sees(n) {
			if u.sees(n.Parent) {
				u.deltaOf(n).Removed = true
			}
			continue
		}
		u.addPlayed(n, isSentWithSpawn)
		if n == top || u.level.Tree.Traveller(n) != nil {
			d := u.deltaOf(n)
			d.NoteOrigin(u.level.Tree, n)
			d.Withhold(func(name string) bool {
				slot, known := n.Rec.Table().Lookup(name)
				return known && isSecret(n, slot) && !prefab.NamesPrefab(n, slot)
			})
		}
		if n != top {
			u.addInner(n)
		}
	}
}

// addInner is for an object that a spawned instance has brought in.
func (u *outgoing) addInner(n *tree.Node) {
	if u.numbering != nil && declaresReplicated(n.Rec.Table().Class) { // by class, so that all clients get the same ids
		u.deltaOf(n).GivenID = u.log.idOf(n)
	}
	if f := u.level.Loader.ElementOf(n).File; f != nil && n.Previous() == nil {
		u.files.add(u.log.entryOf(u.level, f, true))
	}
}

func declaresReplicated(class *classdef.Class) bool {
	for p := range class.Properties() {
		if p.Flags()&replicated != 0 {
			return true
		}
	}
	return false
}

func isSentWithSpawn(n *tree.Node, slot store.Slot) bool {
	return isReplicated(n, slot) || delta.IsSaved(n, slot) && !isSecret(n, slot)
}

// isSecret is true of a hidden property that is not replicated, and of a parameter that sets one.
func isSecret(n *tree.Node, slot store.Slot) bool {
	t := n.Rec.Table()
	switch {
	case isReplicated(n, slot):
		return false
	case t.Flags(slot)&classdef.Hidden != 0:
		return true
	case !n.Is(store.Instance):
		return false
	}
	for inner, s := range prefab.SettersIn(n) {
		if names.Alike(s.Parameter, t.Name(slot)) && isSecret(inner, s.Slot) {
			return true
		}
	}
	return false
}

func (u *outgoing) addPlayed(n *tree.Node, wanted func(*tree.Node, store.Slot) bool) {
	changes := delta.Played(u.level.Tree, n, wanted)
	if len(changes) == 0 {
		return
	}
	d := u.deltaOf(n)
	d.Changes = nil
	for _, c := range changes {
		u.addChange(n, d, c)
	}
}

// addChange adds a change to an object's delta. Where the receiver may lack objects, a reference's
// text could mean another one there, so it gets a link.
func (u *outgoing) addChange(n *tree.Node, d *delta.Delta, c store.Named) {
	mayDiffer := u.view != nil || u.as == Client && u.isAcknowledged
	if slot, _ := n.Rec.Table().Lookup(c.Name); mayDiffer && isReference(n, slot) {
		target := u.targetOf(n, slot)
		if u.view != nil && isReplicated(n, slot) {
			u.view.noteReference(u.log, n, c.Name, target)
		}
		switch {
		case target == nil:
		case u.sees(target) && (u.as == Server || u.log.isShared(target)):
			u.builder().Link(d, c.Name, u.deltaOf(target))
			u.needsVersion2 = true
		default:
			c.Text = ""
		}
	}
	d.Changes = append(d.Changes, c)
}

func isReference(n *tree.Node, slot store.Slot) bool {
	t := n.Rec.Table()
	return t.Property(slot) != nil && t.Property(slot).Kind() == classdef.Ref && !t.InCatalogue(slot)
}

// targetOf returns the object that a reference's own override gives, or nil.
func (u *outgoing) targetOf(n *tree.Node, slot store.Slot) *tree.Node {
	if n.Rec.Own(slot).State != store.Present {
		return nil
	}
	if aim, pinned := u.level.Pins.Get(n.Rec, n.Rec.Table().Name(slot)); pinned {
		return aim.Target
	}
	if _, found := u.level.Loader.Refs().Follow(refs.Ref{From: n, Slot: slot, State: tree.Current}); len(found) == 1 {
		return found[0]
	}
	return nil
}

// addRow adds an object's packed changes, and reports whether those are all that there is to say.
func (u *outgoing) addRow(o *object) (complete bool) {
	if u.numbering == nil || u.isNew(o) || !o.isCurrent {
		return false
	}
	cells, complete := u.cells[:0], true
	for _, s := range o.stamps {
		switch {
		case s.at <= u.since:
		case u.goesInRow(o, s):
			cells = append(cells, wire.Cell{Name: s.name, Value: s.packed})
			u.oldestCell = min(cmp.Or(u.oldestCell, s.at), s.at)
		default:
			complete = false
		}
	}
	u.cells = cells
	if len(cells) > 0 {
		u.log.rows.Add(u.numbering.numberOf(o), cells)
	}
	return complete
}

// goesInRow is false of a change that has no packed value, or that needs more beside it than a row has.
func (u *outgoing) goesInRow(o *object, s *stamp) bool {
	switch {
	case u.numbering == nil || !o.isCurrent || s.packed.Packing == 0 || u.numbering.numberOf(o) == 0:
		return false
	case u.as == Server:
		return s.author == "" || u.isAcknowledged
	}
	slot, _ := o.record.Table().Lookup(s.name)
	return !u.isRepeat(s) && prefab.Authority(o.record.Node(), slot) == classdef.ClientAuthority && mayBeSent(o.record, s.name)
}

// isRepeat is true of a client's change that an earlier reply has had too.
func (u *outgoing) isRepeat(s *stamp) bool {
	return u.as == Client && u.isAcknowledged && s.at <= u.log.upstream.sent
}

// addTexts adds those of an object's changes that are in no row.
func (u *outgoing) addTexts(n *tree.Node, o *object) {
	due := slices.DeleteFunc(slices.Clone(o.stamps), func(s *stamp) bool { return s.at <= u.since || u.goesInRow(o, s) })
	slices.SortFunc(due, func(a, b *stamp) int { return strings.Compare(a.name, b.name) })
	authors := map[string]bool{}
	for _, s := range due {
		slot, known := n.Rec.Table().Lookup(s.name)
		owner := prefab.Authority(n, slot)
		if !known || owner == 0 || u.as == Client && (owner != classdef.ClientAuthority || !mayBeSent(n.Rec, s.name)) {
			continue
		}
		d := u.deltaOf(n)
		u.addChange(n, d, store.Named{Name: s.name, Override: overrideOf(n.Rec, slot, s)})
		if u.isRepeat(s) {
			d.NoteTime(s.name, uint64(s.at))
			u.needsVersion2 = true
		}
		if owner == classdef.ClientAuthority && !u.isAcknowledged {
			authors[s.author] = true
			d.Author = s.author
			if len(authors) > 1 {
				d.Author = ""
			}
		}
	}
}

func overrideOf(r *store.Record, slot store.Slot, s *stamp) store.Override {
	if !s.isAssigned {
		return r.Own(slot)
	}
	text, _ := r.Table().Property(slot).Encode(s.packed.Interface()) // all that is packed has a text
	return store.Given(text)
}

// mayBeSent warns of a client's value for which the server would refuse the whole update.
func mayBeSent(r *store.Record, name string) bool {
	check := func() error {
		slot, _ := r.Table().Lookup(name)
		if own := r.Own(slot); own.State == store.Present {
			if err := checkClientsValue(r, slot, own.Text); err != nil {
				return fmt.Errorf("%w, and is not sent", r.Blame(name, err))
			}
		}
		return nil
	}
	err := check()
	if err != nil {
		r.Warn(store.Warning{Property: name, Cause: "unsent", Severity: diag.Warning, Code: diag.BadValue, Err: err, Recheck: check})
	}
	return err == nil
}

// checkClientsValue returns why a text doesn't fit its declaration, or those that a parameter sets.
func checkClientsValue(r *store.Record, slot store.Slot, text string) error {
	t := r.Table()
	if err := t.Property(slot).Check(text); err != nil || r.Node() == nil || !prefab.HasParameter(r.Node(), t.Name(slot)) {
		return err
	}
	return t.Host.Vet(r, slot, text)
}
