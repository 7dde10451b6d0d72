package load

import (
	"fmt"

	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// RefusedList is a list or a map of records whose change the game's file can't hold.
type RefusedList struct {
	Name string
	Err  error
}

// KeepsOverlaysOut reports whether the level has overlays, and is saved into a file of the game.
func (ld *Loader) KeepsOverlaysOut() bool {
	files := ld.config.Files.FS
	return files.HasOverlays() && files.OverlayOf(ld.main.Stored) == ""
}

// WithoutOverlays returns other values for an object, less what their lists and maps of records
// only repeat of the overlays. That may be r itself. A refused list is as in the blueprint. It only reads.
func (ld *Loader) WithoutOverlays(n *tree.Node, r *store.Record) (*store.Record, []RefusedList) {
	if !ld.KeepsOverlaysOut() || !r.Table().HasLists() || ld.tree.FromPatch(n) {
		return r, nil
	}
	hasPatchedTemplate := ld.tree.IsPatched(n, store.TemplateSlot) || ld.inheritsFromOverlay(r, store.TemplateSlot)
	designed := new(store.Record)
	if !tree.FromPlay(n) {
		designed = ld.tree.Record(n, tree.Blueprint)
	}
	gives := func(slot store.Slot, o store.Origin) bool {
		if o.Source == store.FromObject && o.Pos.File == "" {
			return ld.tree.IsPatched(n, slot)
		}
		return ld.OverlayOf(o.Pos) != "" || hasPatchedTemplate && o.Source == store.FromTemplate
	}
	holds := func(list store.Slot) bool { return ld.leftOut[patchedValue{n, list}] }
	without, refusals := r.WithoutBorrowed(designed, store.Lender{Gives: gives, Holds: holds})
	var refused []RefusedList
	for _, refusal := range refusals {
		name, place := r.Table().Name(refusal.List), ""
		if refusal.Pos.File != "" {
			place = fmt.Sprintf(", as at %v", refusal.Pos)
		}
		err := fmt.Errorf("an overlay gives some of its items' values%s, and this change would take them into the game's file", place)
		refused = append(refused, RefusedList{name, r.Blame(name, err)})
	}
	return without, refused
}

// LeaveOut says that the blueprint has an override of a part that rests on an overlay's items. Saves
// write another in its place, and no further change to its list.
func (ld *Loader) LeaveOut(n *tree.Node, part store.Slot, written store.Override) {
	list, _ := n.Rec.Table().ListOf(part)
	ld.leftOut[patchedValue{n, list}] = true
	ld.tree.NotePatched(n, part, written)
}

func (ld *Loader) inheritsFromOverlay(r *store.Record, slot store.Slot) bool {
	l := r.Layer(slot)
	return l != nil && ld.OverlayOf(l.Place.Locate(r.Table(), slot)) != ""
}
