package tree

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/store"
)

// View shows the names and places that objects have in one state.
type View struct {
	tree  *Tree
	state State
}

// View returns the view of a state. It is good until the tree's next change.
func (t *Tree) View(s State) View {
	if s == Blueprint && len(t.renamed)+len(t.spawned)+len(t.removed) == 0 {
		s = Current // which is the same, and has indexes
	}
	return View{t, s}
}

// Name returns a node's name in the current state.
func Name(n *Node) string {
	name, _ := n.Rec.Stored(store.NameSlot)
	return name
}

// renamed returns the nodes that have other names in this view than the index knows.
func (v View) renamed() map[*Node]string {
	if v.state == Blueprint {
		return v.tree.renamed
	}
	return nil
}

// Name returns a node's name.
func (v View) Name(n *Node) string {
	if name, ok := v.renamed()[n]; ok {
		return name
	}
	return Name(n)
}

// Has reports whether a node is in the view's state.
func (v View) Has(n *Node) bool { return v.state.Has(n) }

// Named returns the objects below scope that a name stands for, in no order. The
// root counts as below itself.
func (v View) Named(scope *Node, name string) []*Node {
	if strings.TrimSpace(name) == "" {
		return nil
	}
	root, index := v.tree.root, &v.tree.names
	var found []*Node
	consider := func(n *Node) {
		if (n != scope || n == root) && names.Alike(v.Name(n), name) && v.Has(n) && n.Under(scope) {
			found = append(found, n)
		}
	}
	// A name that every instance of a prefab has is sooner found by a look at the one instance.
	if budget := index.count(name); budget > FewNamesakes && scope != root {
		for n := range v.state.Walk(scope) {
			budget--
			if budget < 0 {
				break
			}
			consider(n)
		}
		if budget >= 0 {
			return PreferExact(found, name, v.Name)
		}
		found = nil
	}
	renamed := v.renamed()
	for n := range index.candidates(name) {
		if _, stale := renamed[n]; !stale {
			consider(n)
		}
	}
	for n := range renamed {
		consider(n)
	}
	return PreferExact(found, name, v.Name)
}

// PreferExact keeps only the nodes of exactly that name, if there are any.
func PreferExact(found []*Node, name string, nameOf func(*Node) string) []*Node {
	if slices.ContainsFunc(found, func(n *Node) bool { return nameOf(n) == name }) {
		return slices.DeleteFunc(found, func(n *Node) bool { return nameOf(n) != name })
	}
	return found
}

// OfClass returns the children of parent that a step by class stands for.
func (v View) OfClass(parent *Node, step address.Step) []*Node {
	class := v.tree.classes.Table(step.Text)
	if class == nil {
		spelled, _ := names.Match(step.Text, v.tree.classes.Names())
		class = v.tree.classes.Table(spelled)
	}
	if class == nil {
		return nil
	}
	if step.Index == 0 || v.state != Current {
		return AtPlace(v.childrenOfClass(parent, class), step.Index)
	}
	if n := v.tree.ranks.nth(parent, class, step.Index); n != nil {
		return []*Node{n}
	}
	return nil
}

func (v View) childrenOfClass(parent *Node, class *store.Table) []*Node {
	return slices.DeleteFunc(slices.Collect(v.state.Children(parent)), func(n *Node) bool { return n.Rec.Table() != class })
}

// AtPlace returns the node at a place from 1, if there is one, or with 0 all.
func AtPlace(list []*Node, place int) []*Node {
	if place == 0 {
		return list
	}
	return list[min(place-1, len(list)):min(place, len(list))]
}

// Step returns a node's class and its place among siblings of that class.
func (v View) Step(n *Node) address.Step {
	if v.state == Current {
		return address.Step{Text: n.Class(), Index: v.tree.ranks.rank(n)}
	}
	return address.Step{Text: n.Class(), Index: slices.Index(v.childrenOfClass(n.Parent, n.Rec.Table()), n) + 1}
}

// Path returns a node's address by class and place, such as "/level/crate[2]".
func (v View) Path(n *Node) string {
	a := address.Address{Absolute: true}
	for ; n.Parent != nil; n = n.Parent {
		a.Steps = append(a.Steps, v.Step(n))
	}
	a.Steps = append(a.Steps, address.Step{Text: n.Class()})
	slices.Reverse(a.Steps)
	return a.String()
}

// Find follows an address from a scope, or an absolute one from the root. If nothing
// fits, it returns the index of the step that failed.
func (v View) Find(scope *Node, a address.Address) (found []*Node, failed int) {
	if !a.Absolute {
		return Follow(v, scope, a)
	}
	root := v.tree.root
	if first := a.Steps[0]; !names.Alike(first.Text, root.Class()) || first.Index > 1 {
		return nil, 0
	}
	a.Steps = a.Steps[1:]
	found, failed = Follow(v, root, a)
	return found, failed + 1
}
