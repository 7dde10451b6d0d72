package prefab

import (
	"iter"
	"slices"

	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/internal/match"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Models has each prefab as the matcher sees it, described from the first of its
// instances that needs that. It is good for as long as no prefab changes.
type Models map[*store.Layer]*model

type model struct {
	// first is the instance that was described.
	first     *Targets
	described *match.Described
	file      *match.File
}

// TargetsOf returns the targets in an instance whose prefab has been brought in.
func (m Models) TargetsOf(instance *tree.Node) *Targets {
	return &Targets{root: instance, children: innerChildren, nameOf: prefabName, models: m}
}

// model returns nil for a prefab without objects.
func (p *Targets) model() *model {
	p.index()
	if len(p.objects) == 0 {
		return nil
	}
	key := belowPassed(p.objects[0].Rec.Shape().Base) // which all instances of one prefab share
	if p.models[key] == nil {
		described := match.Describe(p.root, match.Version{Children: innerChildren, Record: func(n *tree.Node) *store.Record { return n.Rec }})
		p.models[key] = &model{p, described, match.NewFile(described.Root.Prefab)}
	}
	return p.models[key]
}

// innerChildren yields the children that a prefab has brought, removed or not.
func innerChildren(parent *tree.Node) iter.Seq[*tree.Node] {
	return func(yield func(*tree.Node) bool) {
		for n := parent.First; n != nil && n.Is(store.Inner); n = n.Next {
			if !yield(n) {
				return
			}
		}
	}
}

// Aim returns the target and like attributes of a directive for an object. Like is
// empty where names are enough, and the prefab has no ids.
func (p *Targets) Aim(n *tree.Node) (target, like string) {
	target, a := p.Target(n), p.address(n)
	m := p.model()
	o := m.described.Object(m.first.objects[p.order[n]])
	byPlace := slices.ContainsFunc(a.Steps, func(s address.Step) bool { return s.Index > 0 })
	wasAnothers := len(p.byFormerName[prefabName(n)]) > 0
	if !byPlace && !wasAnothers && !o.HasID() {
		return target, ""
	}
	return target, p.Describe(n)
}

// Describe returns the like attribute for an object, whether or not it needs one.
func (p *Targets) Describe(n *tree.Node) string {
	m := p.model()
	return m.file.Trail(m.described.Object(m.first.objects[p.order[n]])).String()
}

// Follow returns the object that a like attribute describes. One that is only likely
// is in doubt if another of the instance's like attributes leads there too. File has the instance.
func (p *Targets) Follow(like match.Trail, file source.Document) (*tree.Node, error) {
	m := p.model()
	if m == nil {
		return nil, like.Failure(match.ErrGone)
	}
	found, err := m.file.Follow(like)
	if err != nil {
		return nil, err
	}
	if !found.Certain && p.claimsOn(found.Object, file) > 1 {
		return nil, like.Failure(match.ErrDoubt)
	}
	return p.objects[m.first.order[m.described.Node(found.Object)]], nil
}

// claimsOn counts the different like attributes that lead to an object.
func (p *Targets) claimsOn(o *match.Object, file source.Document) int {
	if p.claims != nil {
		return p.claims[o]
	}
	p.claims = map[*match.Object]int{}
	for _, text := range slices.Compact(p.likes(file.Reader())) {
		if trail, err := match.ParseTrail(text); err == nil {
			found, _ := p.model().file.Follow(trail)
			p.claims[found.Object]++
		}
	}
	return p.claims[o]
}

// likes returns the like attributes of the instance's directives, sorted.
func (p *Targets) likes(file source.Reader) []string {
	var list []string
	for _, child := range file.Children(source.Handle(p.root.Start())) {
		a, described := source.FindAttr(file.Attrs(child.At), LikeAttr)
		if described && !RoleOf(Instance, child.Class).IsObject() {
			list = append(list, a.Text)
		}
	}
	slices.Sort(list)
	return list
}
