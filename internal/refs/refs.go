// Package refs follows references between objects, and keeps each leading to the same object while
// the level changes.
//
// A reference is stored as text: a name or an address. That text can come to mean another object
// when objects are added, removed, moved or renamed. So an [Aim] records the object that a
// reference should lead to, and [Resolver.Respell] finds a text that leads there.
//
//   - For references that the running game sets, [Pins] holds the aims until a save needs the
//     texts.
//   - During an edit, a [Watch] holds the aims, and the texts are corrected when the edit ends.
//   - Files can also change while no level is loaded. So an address such as /level/crate[2] carries
//     a short description of its object, called a trail; see trail.go.
package refs

import (
	"slices"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Slots finds the slots that are declared as references, once for each table.
type Slots map[*store.Table][]store.Slot

// Of returns a table's slots of kind [classdef.Ref], less those that name objects of another file.
func (s Slots) Of(t *store.Table) []store.Slot {
	slots, known := s[t]
	if references, mayGrow := t.References(); !known || mayGrow {
		slots = nil
		for _, slot := range references {
			if isDeclared(t, slot) {
				slots = append(slots, slot)
			}
		}
		s[t] = slots
	}
	return slots
}

func isDeclared(t *store.Table, slot store.Slot) bool {
	return t.Property(slot) != nil && t.Property(slot).Kind() == classdef.Ref && !t.InCatalogue(slot)
}

// Ref is a reference in one state. Each state resolves it among its own objects, so
// that nothing of play gets into the blueprint.
type Ref struct {
	From *tree.Node
	// Slot is the name's for a property that has none yet, which is no declared reference either.
	Slot  store.Slot
	State tree.State
}

// RefOf returns the reference that a property is.
func RefOf(n *tree.Node, property string, state tree.State) Ref {
	slot, _ := n.Rec.Table().Lookup(property)
	return Ref{n, slot, state}
}

// Resolver follows and spells the references of one tree. It is safe for concurrent readers.
type Resolver struct {
	tree   *tree.Tree
	trails trails
}

// NewResolver returns the resolver of a tree whose own objects are from a file.
func NewResolver(t *tree.Tree, file *fileset.File) *Resolver {
	return &Resolver{tree: t, trails: trails{tree: t, file: file}}
}

// Follow returns a reference's stored text, and the objects that it fits best.
func (r *Resolver) Follow(ref Ref) (text string, found []*tree.Node) {
	text, _ = r.tree.Record(ref.From, ref.State).Stored(ref.Slot)
	if text == "" {
		return "", nil
	}
	return text, r.Find(ref, text)
}

// Find returns the objects that a reference's effective text fits best; don't modify the list.
func (r *Resolver) Find(ref Ref, text string) []*tree.Node {
	from := r.tree.Record(ref.From, ref.State)
	prefab := prefabOf(from, ref.Slot)
	if prefab == nil {
		return r.find(ref, text, nil)
	}
	if stored, _ := from.Stored(ref.Slot); stored != text { // it is a bound field's, and no prefab's
		prefab = nil
	}
	return r.find(ref, text, prefab)
}

// prefabOf returns the prefab in whose file a slot's stored text stands, or nil.
func prefabOf(r *store.Record, slot store.Slot) *fileset.File {
	if r.Shape().Base == nil {
		return nil
	}
	if l := r.StoredLayer(slot); l != nil {
		place, _ := l.Place.(fileset.Place)
		return place.File
	}
	return nil
}

// find follows a text that stands in a prefab, or with nil in the level. In a prefab, a
// path from the root starts at the instance.
func (r *Resolver) find(ref Ref, text string, prefab *fileset.File) []*tree.Node {
	v := r.tree.View(ref.State)
	if found := v.Nearest(ref.From, text); len(found) > 0 {
		return found
	}
	a, err := address.Parse(text)
	if err != nil || a.Property != "" {
		return nil
	}
	if isPlainName := !a.Absolute && len(a.Steps) == 1 && a.Steps[0] == (address.Step{Text: text}); isPlainName {
		return nil
	}
	if a.Trail == "" {
		return followAddress(v, ref.From, a, prefab != nil)
	}
	if n := r.trails.follow(ref.From, a, prefab).node; n != nil && v.Has(n) {
		return []*tree.Node{n}
	}
	return nil
}

func followAddress(v tree.View, from *tree.Node, a address.Address, inPrefab bool) []*tree.Node {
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

func isOnly(found []*tree.Node, n *tree.Node) bool { return len(found) == 1 && found[0] == n }

// Spell returns the text by which a reference can give a node: the shortest address,
// and for a declared reference that goes by place also a trail.
func (r *Resolver) Spell(ref Ref, to *tree.Node) string {
	if !isDeclared(ref.From.Rec.Table(), ref.Slot) || !wantsTrail(r.tree, to) {
		return r.shortest(ref, to)
	}
	text := r.shortest(Ref{ref.From, ref.Slot, tree.Blueprint}, to)
	if a, err := address.Parse(text); err == nil && a.EndsInPlace() && text != r.tree.View(tree.Blueprint).Name(to) {
		a.Trail = r.trails.spell(to)
		return a.String()
	}
	return r.shortest(ref, to)
}

func (r *Resolver) shortest(ref Ref, to *tree.Node) string {
	v := r.tree.View(ref.State)
	name := v.Name(to)
	if isOnly(r.find(ref, name, nil), to) && !isShadowed(v, ref, name, to) {
		return name
	}
	var below []address.Step
	for n := to; n.Parent != nil; n = n.Parent {
		if above := v.Name(n); above != "" && n != to {
			for _, tail := range [][]address.Step{{{Text: name}}, below} {
				text := address.Address{Steps: append([]address.Step{{Text: above}}, tail...)}.String()
				if isOnly(r.find(ref, text, nil), to) && !isShadowed(v, ref, above, to) {
					return text
				}
			}
		}
		below = slices.Insert(below, 0, v.Step(n))
	}
	return v.Path(to)
}

// isShadowed reports whether an instance has a namesake of an object outside it. The text may be
// for a parameter, and so be followed from the instance's own objects, which would find that first.
func isShadowed(v tree.View, ref Ref, name string, to *tree.Node) bool {
	mayBeParameter := ref.From.Is(store.Instance) && ref.From.Parent != nil && !isDeclared(ref.From.Rec.Table(), ref.Slot)
	return mayBeParameter && !to.Under(ref.From) && len(v.Named(ref.From, name)) > 0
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

// Respell returns the text that a reference needs, and false if its own will do.
func (r *Resolver) Respell(a Aim) (string, bool) {
	if !a.State.Has(a.From) {
		return "", false
	}
	text, found := r.Follow(a.Ref)
	switch {
	case a.Target != nil && a.State.Has(a.Target):
		if isOnly(found, a.Target) {
			return "", false
		}
		return r.Spell(a.Ref, a.Target), true
	case a.NamesakeWillDo:
		return "", len(found) == 1 && len(r.tree.View(a.State).Nearest(a.From, text)) == 0
	}
	return "", len(found) > 0
}
