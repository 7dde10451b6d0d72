package prefab

import (
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/internal/match"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Targets is an instance's objects as their prefab has them, before the
// instance renames, removes or adds any. A directive's target is an address in this view, so
// that no directive changes what another is aimed at.
type Targets struct {
	root *tree.Node
	// children and nameOf say which objects there are, and what they are called.
	children func(*tree.Node) iter.Seq[*tree.Node]
	nameOf   func(*tree.Node) string
	byName   map[string][]*tree.Node
	// byFormerName has the objects by the names that they no longer have.
	byFormerName map[string][]*tree.Node
	families     map[family][]*tree.Node
	places       map[*tree.Node]int
	// objects has the prefab's in document order, and order the index of each.
	objects []*tree.Node
	order   map[*tree.Node]int
	models  Models
	// claims counts the like attributes that lead to each object, once one is in doubt.
	claims map[*match.Object]int
}

type family struct {
	parent *tree.Node
	class  string
}

// TargetsBelow returns the objects below a file's root as targets, with the names and places that
// they have now.
func TargetsBelow(root *tree.Node, children func(*tree.Node) iter.Seq[*tree.Node]) *Targets {
	named := map[*tree.Node]string{}
	for n := range root.Walk(0) {
		if name := tree.Name(n); name != "" {
			named[n] = name
		}
	}
	p := &Targets{root: root, children: children, nameOf: func(n *tree.Node) string { return named[n] }}
	p.index()
	return p
}

func prefabName(n *tree.Node) string {
	name, _ := n.Rec.Shape().BaseText(store.NameSlot)
	return name
}

func (p *Targets) formerNames(n *tree.Node) []string {
	slot, known := n.Rec.Table().Find(store.FormerNames)
	if !known {
		return nil
	}
	text, _ := n.Rec.Shape().BaseText(slot)
	if p.models == nil { // these are a file's own objects
		text, _ = n.Rec.Stored(slot)
	}
	list, _ := classdef.Parse[[]string](text) // what can't be read names nothing
	return slices.Compact(slices.Sorted(slices.Values(list)))
}

// Renamed returns the one object that has a name among its former names, or nil.
func (p *Targets) Renamed(name string) *tree.Node {
	p.index()
	if found := p.byFormerName[name]; len(found) == 1 && name != "" {
		return found[0]
	}
	return nil
}

// IsByName reports whether a target goes by no place.
func IsByName(target string) bool {
	a, err := address.Parse(target)
	return err != nil || !slices.ContainsFunc(a.Steps, func(s address.Step) bool { return s.Index > 0 })
}

func (p *Targets) index() {
	if p.byName != nil {
		return
	}
	p.byName, p.families, p.places = map[string][]*tree.Node{}, map[family][]*tree.Node{}, map[*tree.Node]int{}
	p.order, p.byFormerName = map[*tree.Node]int{}, map[string][]*tree.Node{}
	var visit func(*tree.Node)
	visit = func(parent *tree.Node) {
		for n := range p.children(parent) {
			p.order[n] = len(p.objects)
			p.objects = append(p.objects, n)
			if name := names.Fold(p.nameOf(n)); name != "" {
				p.byName[name] = append(p.byName[name], n)
			}
			for _, name := range p.formerNames(n) {
				p.byFormerName[name] = append(p.byFormerName[name], n)
			}
			f := family{parent, n.Class()}
			p.families[f] = append(p.families[f], n)
			p.places[n] = len(p.families[f])
			visit(n)
		}
	}
	visit(p.root)
}

// Named is [tree.Addressable]'s.
func (p *Targets) Named(scope *tree.Node, name string) []*tree.Node {
	if all := p.byName[names.Fold(name)]; len(all) > tree.FewNamesakes && scope != p.root {
		var found []*tree.Node
		for n := range scope.Walk(0) {
			if n != scope && p.places[n] > 0 && names.Alike(p.nameOf(n), name) {
				found = append(found, n)
			}
		}
		return tree.PreferExact(found, name, p.nameOf)
	}
	found := slices.DeleteFunc(slices.Clone(p.byName[names.Fold(name)]), func(n *tree.Node) bool { return n == scope || !n.Under(scope) })
	return tree.PreferExact(found, name, p.nameOf)
}

// OfClass is [tree.Addressable]'s.
func (p *Targets) OfClass(parent *tree.Node, step address.Step) []*tree.Node {
	list := p.families[family{parent, step.Text}]
	for n := parent.First; list == nil && n != nil; n = n.Next {
		if names.Alike(n.Class(), step.Text) {
			list = p.families[family{parent, n.Class()}]
		}
	}
	return tree.AtPlace(list, step.Index)
}

// Find returns the objects that a target fits.
func (p *Targets) Find(target string) []*tree.Node {
	p.index()
	found := p.Named(p.root, target)
	if a, err := address.Parse(target); len(found) == 0 && err == nil && a.Property == "" {
		if a.Absolute {
			a.Steps = a.Steps[1:] // the prefab's root, for which the instance stands
		}
		if len(a.Steps) > 0 {
			found, _ = tree.Follow(p, p.root, a)
		}
	}
	return p.preferOwn(found)
}

// preferOwn lets the prefab's own object win over those of its nested instances.
func (p *Targets) preferOwn(found []*tree.Node) []*tree.Node {
	own := slices.DeleteFunc(slices.Clone(found), func(n *tree.Node) bool { return tree.Home(n) != p.root })
	if len(own) == 1 {
		return own
	}
	return found
}

// Explain says why a target has not found one object.
func (p *Targets) Explain(target string, found []*tree.Node) string {
	if len(found) > 0 {
		return fmt.Sprintf("target %s fits %d objects of the %s, such as %s and %s",
			report.Quote(target), len(found), p.noun(), p.Target(found[0]), p.Target(found[1]))
	}
	return "the " + p.noun() + " has no object " + report.Quote(target) + diag.DidYouMean(target, maps.Keys(p.byName))
}

func (p *Targets) noun() string {
	if p.models == nil {
		return "file"
	}
	return "prefab"
}

// Target returns the text of an object's address.
func (p *Targets) Target(n *tree.Node) string {
	a := p.address(n)
	if len(a.Steps) == 1 && a.Steps[0].Index == 0 {
		return a.Steps[0].Text // a name alone needs no quotes
	}
	if text := a.String(); len(p.Named(p.root, text)) == 0 {
		return text
	}
	// Some object's name looks like this address, and would be taken for it.
	return "/prefab/" + p.byPlace(n).String()
}

// address goes by names wherever they are enough, and by class and place elsewhere.
func (p *Targets) address(n *tree.Node) address.Address {
	p.index()
	if n == p.root {
		return address.Address{}
	}
	name := p.nameOf(n)
	if name != "" && isOnly(p.preferOwn(p.Named(p.root, name)), n) {
		return address.Address{Steps: []address.Step{{Text: name}}}
	}
	// The highest object below which the name is unique is the likeliest to have one itself.
	var scopes []*tree.Node
	for above := n.Parent; name != "" && above != p.root && isOnly(p.Named(above, name), n); above = above.Parent {
		scopes = append(scopes, above)
	}
	step, from := address.Step{Text: n.Class(), Index: p.places[n]}, n.Parent
	if len(scopes) > 0 {
		step, from = address.Step{Text: name}, scopes[len(scopes)-1]
		if i := slices.IndexFunc(scopes, func(scope *tree.Node) bool { return p.nameOf(scope) != "" }); i >= 0 && p.nameOf(from) == "" {
			from = scopes[i]
		}
	}
	a := p.address(from)
	a.Steps = append(a.Steps, step)
	if len(a.Steps) > 1 && a.Steps[0].Index == 0 && len(p.Named(p.root, a.Steps[0].Text)) > 1 {
		// A name that wins only by being the prefab's own can't start a path.
		if found, _ := tree.Follow(p, p.root, a); !isOnly(found, n) {
			return p.byPlace(n)
		}
	}
	return a
}

func (p *Targets) byPlace(n *tree.Node) address.Address {
	var a address.Address
	for ; n != p.root; n = n.Parent {
		a.Steps = slices.Insert(a.Steps, 0, address.Step{Text: n.Class(), Index: p.places[n]})
	}
	return a
}

func isOnly(found []*tree.Node, n *tree.Node) bool { return len(found) == 1 && found[0] == n }
