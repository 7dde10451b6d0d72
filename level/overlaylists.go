package level

// A list or a map of records that is stored whole repeats what it has inherited. This file keeps
// what it has from an overlay out of the game's file.

import (
	"fmt"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/history"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// designedAfter returns an object's blueprint as some changes of parts would leave it, and the
// same without what that only repeats of the overlays. They are one record if there is no such.
func (e *Edit) designedAfter(n *node, changes ...store.Change) (whole, own *store.Record, err error) {
	if !e.level.loader.KeepsOverlaysOut() || tree.FromPlay(n) {
		return nil, nil, nil
	}
	whole = e.level.tree.Record(n, tree.Blueprint).Copy()
	for _, c := range changes {
		if !whole.Table().Saved(c.Slot) {
			continue
		}
		for other, with := range whole.Consequences(c.Slot, c.Override) {
			whole.Put(other, with)
		}
		whole.Put(c.Slot, c.Override)
	}
	own, refused := e.level.loader.WithoutOverlays(n, whole)
	if len(refused) > 0 {
		return nil, nil, fmt.Errorf("%w; change the overlay, or load the level without overlays", refused[0].Err)
	}
	for _, c := range differences(own, e.level.tree.Record(n, tree.Blueprint)) {
		if err := e.level.loader.VetEdit(n, own.Table().Name(c.Slot)); err != nil {
			return nil, nil, err
		}
	}
	return whole, own, nil
}

// setDifferences sets a whole list of which the blueprint is to have only some overrides.
func (e *Edit) setDifferences(n *node, changes []store.Change, own *store.Record) {
	designed := e.level.tree.Record(n, tree.Blueprint)
	set := func(c store.Change, scope history.Scope) {
		e.references.BeforeSet(n, c.Slot, c.Override)
		e.do(history.Set(n, c.Slot, c.Override, scope))
	}
	scope := history.BothStates
	if isPlayed(n.Rec, designed, changes[0].Slot) {
		scope = history.BlueprintOnly
	}
	for _, c := range differences(own, designed) {
		set(c, scope)
	}
	for _, c := range changes {
		if scope == history.BlueprintOnly || !n.Rec.Table().Saved(c.Slot) {
			e.changeConsequences(n, c.Slot, c.Override, history.CurrentOnly)
			set(c, history.CurrentOnly)
		}
	}
}

// differences returns the overrides of parts in which a record differs from an earlier one.
func differences(r, earlier *store.Record) []store.Change {
	var changes []store.Change
	for slot, o := range r.Since(earlier) {
		if o != earlier.Own(slot) && r.Table().IsPart(slot) {
			changes = append(changes, store.Change{Slot: slot, Override: o})
		}
	}
	return changes
}

// isPlayed reports whether play has changed the list that a part is in.
func isPlayed(current, designed *store.Record, part store.Slot) bool {
	list, _ := current.Table().ListOf(part)
	for slot := range current.Since(designed) {
		if other, isPart := current.Table().ListOf(slot); isPart && other == list {
			return true
		}
	}
	return false
}

// withoutOverlays returns the current values of an object as the game's file may have them, and
// warns of each list that it must leave as it is there.
func (l *Level) withoutOverlays(n *node, r *store.Record) (own *store.Record, refusedAny bool) {
	own, refused := l.loader.WithoutOverlays(n, r)
	for _, list := range refused {
		err := fmt.Errorf("%w; what play has done to it is left out of the file", list.Err)
		n.Rec.Warn(store.Warning{Property: list.Name, Cause: "overlay", Severity: diag.Warning, Code: diag.Dropped, Err: err})
	}
	return own, len(refused) > 0
}

// written is [Level.withoutOverlays] for an object's own values, without the warnings.
func (l *Level) written(n *node) *store.Record {
	own, _ := l.loader.WithoutOverlays(n, n.Rec)
	return own
}

// standIns returns the records that a file of the current state has in place of some objects' own.
func (l *Level) standIns() map[*node]*store.Record {
	standIns := l.respelled()
	for _, n := range l.playedUnderOverlays() {
		r := standIns[n]
		if r == nil {
			r = n.Rec
		}
		if own, _ := l.withoutOverlays(n, r); own != r {
			standIns[n] = own
		}
	}
	return standIns
}

func (l *Level) playedUnderOverlays() []*node {
	if !l.loader.KeepsOverlaysOut() {
		return nil
	}
	return slices.DeleteFunc(l.tree.PlayedWith(), func(n *node) bool { return !tree.Current.Has(n) || l.tree.InTransient(n) })
}

// keepOverlaysOutOfCommit precedes a commit, after which nothing would tell play's values from the
// overlays'. The function that it returns must follow the commit.
func (l *Level) keepOverlaysOutOfCommit() (finish func()) {
	written := map[*node]*store.Record{}
	for _, n := range l.playedUnderOverlays() {
		own, refusedAny := l.withoutOverlays(n, n.Rec)
		switch {
		case own == n.Rec:
		case refusedAny:
			written[n] = l.tree.Unpatched(n, own)
		default:
			n.Rec.Adopt(own) // which has the same effective values
		}
	}
	return func() {
		for n, own := range written {
			for _, c := range differences(n.Rec, own) {
				l.loader.LeaveOut(n, c.Slot, own.Own(c.Slot))
			}
		}
	}
}
