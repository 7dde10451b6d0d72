// Package refs follows references between objects, and keeps them on their targets.
//
// A reference is a text: a name or an address. What it means changes as objects
// come, go, move or are renamed. An [Aim] says which object it should give, and
// [Aim.Respell] finds the text that does. Play holds aims in [Pins] until a save
// needs the texts, and an edit holds them in a [Watch] until it ends.
package refs

import (
	"slices"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Slots finds the slots that are declared as references, once for each table.
type Slots map[*store.Table][]store.Slot

// Of returns a table's slots of kind [classdef.Ref].
func (s Slots) Of(t *store.Table) []store.Slot {
	slots, known := s[t]
	if !known {
		for slot := store.Slot(0); t.Declares(slot); slot++ {
			if p := t.Property(slot); p != nil && p.Kind() == classdef.Ref {
				slots = append(slots, slot)
			}
		}
		s[t] = slots
	}
	return slots
}

// Ref is a reference in one state. Each state resolves it among its own objects, so
// that nothing of play gets into the blueprint.
type Ref struct {
	From  *tree.Node
	Slot  store.Slot
	State tree.State
}

// Follow returns the reference's stored text, and the objects that it fits best.
func (r Ref) Follow(t *tree.Tree) (text string, found []*tree.Node) {
	record := t.Record(r.From, r.State)
	text, _ = record.Stored(r.Slot)
	if text == "" {
		return "", nil
	}
	return text, Find(t.View(r.State), r.From, text, InPrefab(record, r.Slot))
}

// InPrefab reports whether a slot's text stands in a prefab's file.
func InPrefab(r *store.Record, slot store.Slot) bool {
	return r.Shape().Base != nil && r.Source(slot) == store.FromPrefab
}

// Find returns the objects that a text fits best as seen from a node; don't modify
// the list. In a prefab's text, a path from the root starts at the instance.
func Find(v tree.View, from *tree.Node, text string, inPrefab bool) []*tree.Node {
	if found := v.Nearest(from, text); len(found) > 0 {
		return found
	}
	a, err := address.Parse(text)
	if err != nil || a.Property != "" {
		return nil
	}
	if isPlainName := !a.Absolute && len(a.Steps) == 1 && a.Steps[0] == (address.Step{Text: text}); isPlainName {
		return nil
	}
	// An address starts at the nearest instance, so that it means the same in each.
	for scope := tree.Home(from); ; scope = tree.Home(scope) {
		var found []*tree.Node
		if a.Absolute && inPrefab && scope.Is(store.Instance) {
			found, _ = tree.Follow(v, scope, address.Address{Absolute: true, Steps: a.Steps[1:]})
		} else {
			found, _ = v.Find(scope, a)
		}
		if len(found) > 0 || scope.Parent == nil {
			return found
		}
	}
}

// Gives reports whether a text, as an override of from, gives exactly that node.
func Gives(v tree.View, from *tree.Node, text string, to *tree.Node) bool {
	return isOnly(Find(v, from, text, false), to)
}

func isOnly(found []*tree.Node, n *tree.Node) bool { return len(found) == 1 && found[0] == n }

// Spell returns the shortest text by which one node can refer to another.
func Spell(v tree.View, from, to *tree.Node) string {
	name := v.Name(to)
	if Gives(v, from, name, to) {
		return name
	}
	var below []address.Step
	for n := to; n.Parent != nil; n = n.Parent {
		if above := v.Name(n); above != "" && n != to {
			for _, tail := range [][]address.Step{{{Text: name}}, below} {
				text := address.Address{Steps: append([]address.Step{{Text: above}}, tail...)}.String()
				if Gives(v, from, text, to) {
					return text
				}
			}
		}
		below = slices.Insert(below, 0, v.Step(n))
	}
	return v.Path(to)
}

// Aim is a reference and the object that it should give.
type Aim struct {
	Ref
	// Target may be nil or have left the state, if the object is gone.
	Target *tree.Node
	// NamesakeWillDo lets a name pass to another object of that name once the target
	// is gone. A place never passes to a sibling.
	NamesakeWillDo bool
}

// Respell returns the text that the reference needs, and false if its own will do.
func (a Aim) Respell(t *tree.Tree) (string, bool) {
	if !a.State.Has(a.From) {
		return "", false
	}
	v := t.View(a.State)
	text, found := a.Follow(t)
	switch {
	case a.Target != nil && v.Has(a.Target):
		if isOnly(found, a.Target) {
			return "", false
		}
		return Spell(v, a.From, a.Target), true
	case a.NamesakeWillDo:
		return "", len(found) == 1 && len(v.Nearest(a.From, text)) == 0
	}
	return "", len(found) > 0
}
