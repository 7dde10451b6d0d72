package level

import (
	"fmt"
	"maps"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
)

// pristine is an instance's objects as their prefab has them, before the
// instance renames, removes or adds any. Targets are addresses in this view, so
// that no directive changes what another is aimed at.
type pristine struct {
	root     *node
	byName   map[string][]*node
	families map[family][]*node
	places   map[*node]int
}

type family struct {
	parent *node
	class  string
}

func prefabName(n *node) string {
	name, _ := n.Rec.Shape().BaseText(store.NameSlot)
	return name
}

func (p *pristine) index() {
	if p.byName != nil {
		return
	}
	p.byName, p.families, p.places = map[string][]*node{}, map[family][]*node{}, map[*node]int{}
	var visit func(*node)
	visit = func(parent *node) {
		for n := parent.First; n != nil && n.Is(store.Inner); n = n.Next {
			if name := names.Fold(prefabName(n)); name != "" {
				p.byName[name] = append(p.byName[name], n)
			}
			f := family{parent, n.Class()}
			p.families[f] = append(p.families[f], n)
			p.places[n] = len(p.families[f])
			visit(n)
		}
	}
	visit(p.root)
}

func (p *pristine) named(scope *node, name string) []*node {
	if all := p.byName[names.Fold(name)]; len(all) > fewNamesakes && scope != p.root {
		var found []*node
		for n := range scope.Walk(0) {
			if n != scope && p.places[n] > 0 && names.Alike(prefabName(n), name) {
				found = append(found, n)
			}
		}
		return preferExact(found, name, prefabName)
	}
	found := slices.DeleteFunc(slices.Clone(p.byName[names.Fold(name)]), func(n *node) bool { return n == scope || !n.Under(scope) })
	return preferExact(found, name, prefabName)
}

func (p *pristine) ofClass(parent *node, step address.Step) []*node {
	list := p.families[family{parent, step.Text}]
	for n := parent.First; list == nil && n != nil; n = n.Next {
		if names.Alike(n.Class(), step.Text) {
			list = p.families[family{parent, n.Class()}]
		}
	}
	return atIndex(list, step.Index)
}

func (p *pristine) find(target string) []*node {
	p.index()
	found := p.named(p.root, target)
	if a, err := address.Parse(target); len(found) == 0 && err == nil && a.Property == "" {
		if a.Absolute {
			a.Steps = a.Steps[1:] // the prefab's root, for which the instance stands
		}
		if len(a.Steps) > 0 {
			found, _ = follow(p, p.root, a)
		}
	}
	// The prefab's own object wins over those of its nested instances.
	own := slices.DeleteFunc(slices.Clone(found), func(n *node) bool { return home(n) != p.root })
	if len(own) == 1 {
		return own
	}
	return found
}

func (p *pristine) explain(target string, found []*node) string {
	if len(found) > 0 {
		return fmt.Sprintf("target %s fits %d objects of the prefab, such as %s and %s",
			report.Quote(target), len(found), p.target(found[0]), p.target(found[1]))
	}
	return "the prefab has no object " + report.Quote(target) + diag.DidYouMean(target, maps.Keys(p.byName))
}

// target returns the address of an object: its name if that is unique, or else a
// path from the nearest ancestor that has one.
func (p *pristine) target(n *node) string {
	p.index()
	var a address.Address
	for ; n != p.root; n = n.Parent {
		if name := prefabName(n); len(p.byName[names.Fold(name)]) == 1 {
			if len(a.Steps) == 0 {
				return name
			}
			a.Steps = append(a.Steps, address.Step{Text: name})
			break
		}
		a.Steps = append(a.Steps, address.Step{Text: n.Class(), Index: p.places[n]})
	}
	slices.Reverse(a.Steps)
	return a.String()
}

// home returns the nearest instance above n, or else the root.
func home(n *node) *node {
	for n.Parent != nil {
		if n = n.Parent; n.Is(store.Instance) {
			break
		}
	}
	return n
}
