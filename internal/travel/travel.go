// Package travel moves live objects from one level into another. The game's pointers to them stay
// valid.
//
// The level that they leave treats them as removed, and keeps other records in their places. The
// level that they enter treats them as spawned.
package travel

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/load"
	"github.com/propbag/propbag/internal/refs"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Level is either end of a journey.
type Level struct {
	Loader *load.Loader
	Pins   *refs.Pins
}

// Plan has a stand-in in the new level for each object that travels. Making it changes no
// object, and can fail. Carrying it out can't.
type Plan struct {
	from, to Level
	parent   *tree.Node
	tops     []*tree.Node
	// order has the old nodes, each before those below it.
	order    []*tree.Node
	standIns map[*tree.Node]*tree.Node
	// removed has the objects of the stand-ins' prefabs that the travellers no longer have.
	removed []*tree.Node
	links   []link
}

// NewPlan plans the journey of some subtrees to a parent in another level. Their bound fields
// must have been synced.
func NewPlan(from Level, tops []*tree.Node, to Level, parent *tree.Node) (*Plan, error) {
	p := &Plan{from: from, to: to, parent: parent, standIns: map[*tree.Node]*tree.Node{}}
	for _, top := range tree.Distinct(slices.Clone(tops)) {
		if slices.ContainsFunc(tops, top.Parent.Under) {
			continue // it goes with its ancestor
		}
		standIn, err := p.addNew(top)
		if err == nil {
			err = to.Loader.Fits(standIn, parent)
		}
		if err != nil {
			return nil, fmt.Errorf("%s can't go to %s: %w", diag.Printable(from.Loader.Tree().Path(top)), diag.Printable(to.Loader.Main().Name), err)
		}
		p.tops = append(p.tops, top)
	}
	p.planLinks()
	return p, nil
}

// addNew plans an object that no prefab of the new level brings.
func (p *Plan) addNew(n *tree.Node) (*tree.Node, error) {
	standIn, err := p.to.Loader.NewTraveller(n.Class())
	if err != nil {
		return nil, err
	}
	p.copyValues(n, standIn)
	p.expand(n, standIn)
	return standIn, p.add(n, standIn)
}

// add plans an object whose stand-in has its values, and those below it.
func (p *Plan) add(n, standIn *tree.Node) error {
	if err := p.vet(n, standIn); err != nil {
		return err
	}
	p.order = append(p.order, n)
	p.standIns[n] = standIn
	fromPrefab := slices.Collect(standIn.Children(0))
	for child := range n.Children(0) {
		var inner *tree.Node
		if child.Is(store.Inner) && len(fromPrefab) > 0 {
			inner, fromPrefab = fromPrefab[0], fromPrefab[1:]
		}
		if err := p.addChild(child, inner, standIn); err != nil {
			return err
		}
	}
	return nil
}

// addChild is given the child's stand-in as inner, if a prefab has brought one.
func (p *Plan) addChild(child, inner, parent *tree.Node) error {
	switch isKept := p.from.Loader.Tree().Keeps(child); {
	case isKept && inner != nil:
		p.copyValues(child, inner)
		return p.add(child, inner)
	case isKept:
		standIn, err := p.addNew(child)
		if err != nil {
			return err
		}
		parent.Insert(standIn, nil)
	case inner != nil && !inner.Is(store.Deleted):
		p.removed = append(p.removed, inner)
	}
	return nil
}

func (p *Plan) vet(n, standIn *tree.Node) error {
	if n.Rec.Busy() {
		return errors.New("an object can't travel from its own LoadProperties")
	}
	// An object without a Go type there may still have one here, through bag.Attach.
	if there := standIn.Rec.Self(); there != nil && reflect.TypeOf(there) != reflect.TypeOf(n.Rec.Self()) {
		return fmt.Errorf("class %q has another Go type there, %T", n.Class(), there)
	}
	if name, _ := n.Rec.Shape().TemplateName(); n.Rec.Shape().Template != nil && p.to.Loader.Templates().Find(name) == nil {
		return fmt.Errorf("there is no template %q there", name)
	}
	return nil
}

// Outcome lists the travellers that are current, in document order.
type Outcome struct {
	// Left has the nodes that they had, and Came those that they have now.
	Left, Came []*tree.Node
}

// CarryOut moves the objects, and runs none of the game's code but its factories.
func (p *Plan) CarryOut() Outcome {
	from, to := p.from.Loader.Tree(), p.to.Loader.Tree()
	var outcome Outcome
	for _, n := range p.order {
		if tree.Current.Has(n) {
			outcome.Left = append(outcome.Left, n)
			outcome.Came = append(outcome.Came, p.standIns[n])
		}
	}
	for _, n := range p.order {
		p.move(n)
	}
	for _, top := range p.tops {
		to.Link(p.standIns[top], p.parent, nil)
	}
	for _, n := range p.order {
		p.settle(n)
	}
	for _, n := range p.removed {
		to.Mark(n, store.Removed, true)
	}
	p.relink()
	for _, n := range p.order {
		if from.IsStreamedOut(n) {
			to.Mark(p.standIns[n], store.Removed, true)
		}
	}
	for _, top := range p.tops {
		from.Mark(top, store.Removed, true)
	}
	return outcome
}

// move gives an object its stand-in's node and values.
func (p *Plan) move(n *tree.Node) {
	r, standIn := n.Rec, p.standIns[n]
	p.from.Loader.Tree().Replace(n, p.from.Loader.NewRecord(r.Table()))
	r.Adopt(standIn.Rec)
	standIn.Hold(r)
	r.PushAll()
	if r.HasHooks() {
		p.to.Loader.Tree().NoteHooks()
	}
}

// settle tells the new tree what kind of object it has gained.
func (p *Plan) settle(n *tree.Node) {
	from, to, standIn := p.from.Loader.Tree(), p.to.Loader.Tree(), p.standIns[n]
	if !standIn.Is(store.Inner) {
		to.Mark(standIn, store.Spawned, true)
	}
	to.MakeTraveller(standIn, &tree.Traveller{Fixed: p.fixedValues(n)})
	to.Inherit(standIn, from, n)
}
