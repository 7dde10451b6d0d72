package refs

import (
	"slices"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Entry returns the object that a text from another file names. A former name will do, since
// save games and mods hold names that no rename can reach.
func (r *Resolver) Entry(text string) (*tree.Node, error) {
	found := r.find(Ref{From: r.tree.Root(), State: tree.Current}, text, nil)
	if len(found) == 0 {
		found = r.formerlyCalled(text)
	}
	if err := r.tree.Single(text, found); err != nil {
		return nil, err
	}
	return found[0], nil
}

func (r *Resolver) formerlyCalled(name string) []*tree.Node {
	var found []*tree.Node
	for n := range tree.Current.Walk(r.tree.Root()) {
		text := n.Rec.OwnText(store.FormerNames)
		if text == "" {
			continue
		}
		former, _ := classdef.Parse[[]string](text) // what can't be read names nothing
		if _, had := names.Match(name, slices.Values(former)); had {
			found = append(found, n)
		}
	}
	return found
}

// SpellEntry returns the text by which another file names an object.
func (r *Resolver) SpellEntry(to *tree.Node) string {
	return r.shortest(Ref{From: r.tree.Root(), State: tree.Current}, to)
}
