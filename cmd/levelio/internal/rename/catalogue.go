package rename

import (
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/refs"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// renamedEntry is an object by its file's identity and its path, which goes by places.
type renamedEntry struct{ file, path string }

// entriesOf returns a level's references that lead to the renamed object, or below it, in a catalogue.
func (n *planner) entriesOf(v *version) []refs.Ref {
	if n.Of != Object || len(v.Catalogues()) == 0 {
		return nil
	}
	var list []refs.Ref
	for from := range tree.Current.Walk(v.Tree().Root()) {
		slots, _ := from.Rec.Table().References()
		for _, slot := range slots {
			catalogue := v.CatalogueOf(from.Rec.Table().Property(slot))
			text, _ := from.Rec.Stored(slot)
			if catalogue == nil || text == "" || n.ids.Of(catalogue.Path) != n.entry.file {
				continue
			}
			at, _ := catalogue.Find(text) // check reports one that dangles
			for at != nil && catalogue.Level.Loader().Tree().Path(at) != n.entry.path {
				at = at.Parent
			}
			if at != nil {
				list = append(list, refs.Ref{From: from, Slot: slot, State: tree.Current})
			}
		}
	}
	return list
}

// keepEntries gives references the new name. A prefab's get it when that file has its turn.
func (c *comparison) keepEntries(entries []refs.Ref) {
	for _, was := range entries {
		ref, exists := c.laterReference(was)
		if !exists {
			continue
		}
		text, _ := ref.From.Rec.Stored(ref.Slot)
		respelled, hasOldName := c.respelled(text, func(string) bool { return true })
		holder, slot := prefab.Holder(c.after.Tree(), ref.From, ref.Slot, ref.State)
		switch {
		case !hasOldName || respelled == text:
		case c.isOwn(ref):
			c.setReference(ref, respelled)
		case holder.Rec.Source(slot) < store.FromPrefab:
			c.reportSharedEntry(ref, text)
		}
	}
}

// reportSharedEntry is for a template's value or a class's default, which is not rewritten.
func (c *comparison) reportSharedEntry(ref refs.Ref, text string) {
	pos := ref.From.Rec.Where(ref.From.Rec.Table().Name(ref.Slot))
	if c.Forget || !names.Alike(text, c.Old) {
		c.problems.Addf(pos, diag.Error, diag.UnknownObject, "%s would no longer name its object in the catalogue; clear it first, and give it the new name afterwards", report.Quote(text))
		return
	}
	c.problems.Addf(pos, diag.Warning, diag.FormerName, "%s is left as it is, and finds its object in the catalogue by the former name", report.Quote(text))
}
