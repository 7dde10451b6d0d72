package prefab

import (
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// An instance's value for a parameter is a property of the instance like any other, and only that
// is edited, saved and replicated. The objects that the parameter sets get the value as a layer on
// top of their prefabs', which is worked out anew whenever the instance changes.

// Setter says that a parameter sets a slot of some object of a prefab.
type Setter struct {
	Parameter string
	Slot      store.Slot
	// Up is the number of steps from the object to the instance.
	Up int
	// Declared is the <parameter> element.
	Declared fileset.Place
}

// Locate makes a setter the place of a layer without values, by which each instance's object knows it.
func (s *Setter) Locate(*store.Table, store.Slot) diag.Position { return s.Declared.Start() }

// AddSetter marks an object of a prefab that is being read.
func AddSetter(n *tree.Node, s Setter) {
	n.Rec.Rebase(&store.Layer{Source: store.FromPrefab, Below: n.Rec.Shape().Base, Place: &s})
}

// settersOf yields those of the outermost prefab first.
func settersOf(n *tree.Node) iter.Seq[*Setter] {
	return func(yield func(*Setter) bool) {
		for l := n.Rec.Shape().Base; l != nil && n.Is(store.Inner); l = l.Below {
			if s, ok := l.Place.(*Setter); ok && !yield(s) {
				return
			}
		}
	}
}

func (s *Setter) instanceAbove(n *tree.Node) *tree.Node {
	for range s.Up {
		n = n.Parent
	}
	return n
}

// SettersIn yields the objects that an instance's parameters set, once for each property.
func SettersIn(instance *tree.Node) iter.Seq2[*tree.Node, *Setter] {
	return func(yield func(*tree.Node, *Setter) bool) {
		for n := range instance.Walk(0) {
			for s := range settersOf(n) {
				if s.instanceAbove(n) == instance && !yield(n, s) {
					return
				}
			}
		}
	}
}

// ParametersOf returns the names of the parameters of an instance's prefab, sorted.
func ParametersOf(instance *tree.Node) []string {
	if !instance.Is(store.Instance) {
		return nil
	}
	found := map[string]bool{}
	for _, s := range SettersIn(instance) {
		found[s.Parameter] = true
	}
	return slices.Sorted(maps.Keys(found))
}

// HasParameter reports whether a node is an instance whose prefab has a parameter.
func HasParameter(n *tree.Node, name string) bool {
	return n.Rec.Table().AdmitsAny() && slices.ContainsFunc(ParametersOf(n), func(p string) bool { return names.Alike(p, name) })
}

// LostParameter returns the error for a parameter that an instance's prefab once had.
func LostParameter(instance *tree.Node, name string) error {
	file, _ := instance.Rec.TextOf(FileAttr) // an instance need not have a file
	hint := diag.DidYouMean(name, slices.Values(ParametersOf(instance)))
	return fmt.Errorf("the prefab %s no longer has a parameter %s%s", report.Quote(file), report.Quote(name), hint)
}

// passed is the place of a layer with a parameter's value.
type passed struct {
	setter *Setter
	text   string
	rank   int
	below  *store.Layer
	// instance is nil for one that no file has, so that all such share their layers.
	instance *tree.Node
	// fixed is true of what a prefab's root gives, which no instance takes back.
	fixed bool
}

func (p passed) Locate(*store.Table, store.Slot) diag.Position {
	if p.instance != nil && !p.instance.Released() {
		if slot, given := slotOf(p.instance.Rec, p.setter.Parameter); given {
			return p.instance.Rec.Where(p.instance.Rec.Table().Name(slot))
		}
	}
	return p.setter.Declared.Start()
}

func belowPassed(l *store.Layer) *store.Layer {
	for ; l != nil; l = l.Below {
		if p, ok := l.Place.(passed); !ok || p.fixed {
			break
		}
	}
	return l
}

// Holder returns the instance's property from which an object has a slot's value in a state. If no
// parameter gives that, it returns the object and the slot.
func Holder(t *tree.Tree, n *tree.Node, slot store.Slot, s tree.State) (*tree.Node, store.Slot) {
	l := t.Record(n, s).Layer(slot)
	if l == nil {
		return n, slot
	}
	p, ok := l.Place.(passed)
	if !ok || p.fixed {
		return n, slot
	}
	instance := p.setter.instanceAbove(n)
	slot, _ = slotOf(t.Record(instance, s), p.setter.Parameter)
	return Holder(t, instance, slot, s)
}

// IsPassed reports whether a parameter gives a slot a value, which an override may hide.
func IsPassed(r *store.Record, slot store.Slot) bool {
	for l := r.Shape().Base; l != nil; l = l.Below {
		if l.Get(slot).State != store.Absent {
			_, ok := l.Place.(passed)
			return ok
		}
	}
	return false
}

// slotOf returns the slot in which an instance has a value for a parameter, in any letter case.
// A class's default is no such value.
func slotOf(r *store.Record, parameter string) (store.Slot, bool) {
	t := r.Table()
	isGiven := func(slot store.Slot) bool {
		_, has := r.Stored(slot)
		return has && r.Source(slot) != store.FromClass
	}
	if slot, known := t.Find(parameter); known && isGiven(slot) {
		return slot, true
	}
	for slot := range r.Slots() {
		if names.Alike(t.Name(slot), parameter) && isGiven(slot) {
			return slot, true
		}
	}
	return 0, false
}

// Passer passes the values of instances on to their objects: a [tree.Deriver]. The zero value is ready for use.
type Passer struct {
	// ranks orders the prefabs' files, so that each outranks those that it includes.
	ranks  map[*fileset.File]int
	layers map[passed]*store.Layer
	// kept is about the number of layers that the last sweep left.
	kept int
}

// ofLevel is the rank of all that no prefab says.
const ofLevel = math.MaxInt

// Rank must be given each prefab's file, after those that it includes.
func (p *Passer) Rank(f *fileset.File) {
	if p.ranks == nil {
		p.ranks = map[*fileset.File]int{}
	}
	p.ranks[f] = len(p.ranks) + 1
}

func (p *Passer) rankOfFile(f *fileset.File) int {
	if rank, ok := p.ranks[f]; ok {
		return rank
	}
	return ofLevel
}

func (p *Passer) rankOfLayer(l *store.Layer) (int, bool) {
	switch place := l.Place.(type) {
	case passed:
		return place.rank, true
	case fileset.Place:
		return p.rankOfFile(place.File), true
	}
	return 0, false
}

// rankOfValue returns the rank of the file that gives an instance a value.
func (p *Passer) rankOfValue(instance *tree.Node, r *store.Record, slot store.Slot) int {
	if !instance.Is(store.Inner) || r.Own(slot).State == store.Present {
		return ofLevel
	}
	if l := r.Layer(slot); l != nil {
		if rank, ok := p.rankOfLayer(l); ok {
			return rank
		}
	}
	return p.rankOfFile(fileset.LowestPlace(r.Shape()).File)
}

// isOverridden reports whether a file of some rank or higher has an override of a slot.
func (p *Passer) isOverridden(base *store.Layer, slot store.Slot, rank int) bool {
	for l := base; l != nil; l = l.Below {
		if l.Get(slot).State != store.Absent {
			written, _ := p.rankOfLayer(l)
			return written >= rank
		}
	}
	return false
}

// Base is [tree.Deriver]'s. A value counts as an override in the file that gives it to the instance.
func (p *Passer) Base(n *tree.Node, record func(*tree.Node) *store.Record) *store.Layer {
	base := belowPassed(record(n).Shape().Base)
	var values []passed
	for s := range settersOf(n) {
		instance := s.instanceAbove(n)
		r := record(instance)
		slot, given := slotOf(r, s.Parameter)
		if !given {
			continue
		}
		v := passed{setter: s, rank: p.rankOfValue(instance, r, slot)}
		v.text, _ = r.Stored(slot)
		if isInFile(instance) {
			v.instance = instance
		}
		if !p.isOverridden(base, s.Slot, v.rank) {
			values = append(values, v)
		}
	}
	slices.SortStableFunc(values, func(a, b passed) int { return a.rank - b.rank })
	for _, v := range values {
		v.below = base
		base = p.layer(v)
	}
	return base
}

func isInFile(n *tree.Node) bool {
	for n.Is(store.Inner) {
		n = n.Parent
	}
	return n.Is(store.InFile) || fileset.LowestPlace(n.Rec.Shape()).File != nil
}

func (p *Passer) layer(v passed) *store.Layer {
	if p.layers == nil {
		p.layers = map[passed]*store.Layer{}
	}
	if p.layers[v] == nil {
		p.layers[v] = v.newLayer()
	}
	return p.layers[v]
}

func (p passed) newLayer() *store.Layer {
	l := &store.Layer{Source: store.FromPrefab, Label: "parameter " + p.setter.Parameter, Incidental: true, Below: p.below, Place: p}
	l.Put(p.setter.Slot, store.Given(p.text))
	return l
}

// Pass gives the objects of a subtree that is in no tree yet their instances' values.
func (p *Passer) Pass(top *tree.Node) {
	own := func(n *tree.Node) *store.Record { return n.Rec }
	for n := range top.Walk(0) {
		if n.Is(store.Inner) {
			n.Rec.Rebase(p.Base(n, own))
		}
	}
}

// Fix passes on the values of a prefab's root that is an instance itself. No level has that
// object, and so they become a part of the prefab.
func (p *Passer) Fix(root *tree.Node, f *fileset.File) {
	for n, s := range SettersIn(root) {
		if slot, given := slotOf(root.Rec, s.Parameter); given {
			v := passed{setter: s, rank: p.rankOfFile(f), below: n.Rec.Shape().Base, fixed: true}
			v.text, _ = root.Rec.Stored(slot)
			n.Rec.Rebase(v.newLayer())
		}
	}
}

// Sweep lets go of the layers that no object has any more, once there are many. It must not be
// called while a batch is open.
func (p *Passer) Sweep(t *tree.Tree) {
	const few = 256
	if len(p.layers) < few+2*p.kept {
		return
	}
	used := map[*store.Layer]bool{}
	for n := range t.Root().Walk(0) {
		for _, s := range []tree.State{tree.Blueprint, tree.Current} {
			for l := t.Record(n, s).Shape().Base; l != nil; l = l.Below {
				used[l] = true
			}
		}
	}
	for v, l := range p.layers {
		if !used[l] {
			l.Retire()
			delete(p.layers, v)
		}
	}
	p.kept = len(p.layers) + t.Count()/16 // so that the walk's cost is spread over many changes
}
