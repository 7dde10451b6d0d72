package level

import (
	"maps"
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/store"
)

// lens shows the names and places of one of a scene's two states.
type lens struct {
	*scene
	absent store.Mark
	// renamed has the blueprint's name of each object that play has renamed.
	renamed map[*node]string
}

func (s *scene) now() lens { return lens{scene: s, absent: notCurrent} }

// designed returns the lens of the blueprint. It is good until the next change of a name.
func (s *scene) designed() lens {
	v := lens{s, notBlueprint, map[*node]string{}}
	for n, saved := range s.journal {
		if name, _ := saved.Stored(store.NameSlot); name != nameOf(n) {
			v.renamed[n] = name
		}
	}
	if len(v.renamed)+len(s.spawned)+len(s.removed) == 0 {
		return s.now() // which has the indexes
	}
	return v
}

func (v lens) name(n *node) string {
	if name, ok := v.renamed[n]; ok {
		return name
	}
	return nameOf(n)
}

func (v lens) has(n *node) bool { return !n.Released() && in(n, v.absent) }

// named returns the objects below scope that a name stands for, in no order. The
// root counts as below itself.
func (v lens) named(scope *node, name string) []*node {
	var found []*node
	consider := func(n *node) {
		if (n != scope || n == v.root) && names.Alike(v.name(n), name) && v.has(n) && n.Under(scope) {
			found = append(found, n)
		}
	}
	if strings.TrimSpace(name) == "" {
		return nil
	}
	// A name that every instance of a prefab has is sooner found by a look at the one instance.
	if budget := v.names.count(name); budget > fewNamesakes && scope != v.root {
		for n := range scope.Walk(v.absent) {
			if budget--; budget < 0 {
				break
			}
			consider(n)
		}
		if budget >= 0 {
			return preferExact(found, name, v.name)
		}
		found = nil
	}
	for n := range v.names.candidates(name) {
		if _, renamed := v.renamed[n]; !renamed {
			consider(n)
		}
	}
	for n := range v.renamed {
		consider(n)
	}
	return preferExact(found, name, v.name)
}

// preferExact keeps only the nodes of exactly that name, if there are any.
func preferExact(found []*node, name string, nameOf func(*node) string) []*node {
	other := func(n *node) bool { return nameOf(n) != name }
	if slices.ContainsFunc(found, func(n *node) bool { return !other(n) }) {
		return slices.DeleteFunc(found, other)
	}
	return found
}

func (v lens) kin(parent *node, class *store.Table) []*node {
	return slices.DeleteFunc(slices.Collect(parent.Children(v.absent)), func(n *node) bool { return n.Rec.Table() != class })
}

func (v lens) ofClass(parent *node, step address.Step) []*node {
	class := step.Text
	if v.byClass[class] == nil {
		class, _ = names.Match(class, maps.Keys(v.byClass))
	}
	switch k := v.byClass[class]; {
	case k == nil:
	case step.Index == 0 || v.absent != notCurrent:
		return atIndex(v.kin(parent, k.table), step.Index)
	default:
		if n := v.ranks.nth(parent, k.table, step.Index); n != nil {
			return []*node{n}
		}
	}
	return nil
}

// atIndex returns the node at a place from 1, if there is one, or with 0 all.
func atIndex(list []*node, index int) []*node {
	if index == 0 {
		return list
	}
	return list[min(index-1, len(list)):min(index, len(list))]
}

// step returns a node's class and its place among siblings of that class.
func (v lens) step(n *node) address.Step {
	if v.absent == notCurrent {
		return address.Step{Text: n.Class(), Index: v.ranks.rank(n)}
	}
	return address.Step{Text: n.Class(), Index: slices.Index(v.kin(n.Parent, n.Rec.Table()), n) + 1}
}

func (v lens) path(n *node) string {
	a := address.Address{Absolute: true}
	for ; n.Parent != nil; n = n.Parent {
		a.Steps = append(a.Steps, v.step(n))
	}
	a.Steps = append(a.Steps, address.Step{Text: n.Class()})
	slices.Reverse(a.Steps)
	return a.String()
}

// walkAddress follows an address from a scope, or an absolute one from the root.
// If nothing fits, it returns the number of the step that failed.
func (v lens) walkAddress(scope *node, a address.Address) ([]*node, int) {
	if !a.Absolute {
		return follow(v, scope, a)
	}
	if first := a.Steps[0]; !names.Alike(first.Text, v.root.Class()) || first.Index > 1 {
		return nil, 0
	}
	a.Steps = a.Steps[1:]
	found, failed := follow(v, v.root, a)
	return found, failed + 1
}
