package save

import (
	"cmp"
	"slices"

	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// ownChildren returns the children that have, or need, elements in the level's file.
func (p *planner) ownChildren(n *tree.Node) []*tree.Node {
	return p.Tree.WrittenChildren(p.State, n)
}

// arrange turns the object elements that some containers have into n's children.
// Extra goes before those that are new at the end. It reports whether anything is
// left in the containers, or put into them.
func (p *planner) arrange(n *tree.Node, containers []source.Handle, have []source.Child, extra []source.Draft) (occupied bool) {
	var (
		pending  []*tree.Node
		lastKept source.Handle
	)
	children := p.ownChildren(n)
	have = prefab.WithoutDeclarations(have, p.Parameters)
	p.changes = slices.Grow(p.changes, max(len(have)-len(children), 0))
	for _, child := range children {
		i, stays := slices.BinarySearchFunc(have, handleOf(child), func(e source.Child, at source.Handle) int { return cmp.Compare(e.At, at) })
		if !stays || !child.Is(store.InFile) || p.Tree.Moved(child) {
			pending = append(pending, child)
			continue
		}
		for _, gone := range have[:i] {
			p.delete(gone.At)
		}
		if len(pending) > 0 {
			p.add(source.Change{Op: source.Insert, Element: containers[0], After: lastKept, Before: have[i].At, Drafts: p.drafts(pending)})
		}
		lastKept, have, pending = have[i].At, have[i+1:], nil
	}
	for _, gone := range have {
		p.delete(gone.At)
	}
	extra = append(extra, p.drafts(pending)...)
	if len(extra) > 0 {
		p.add(source.Change{Op: source.Append, Element: containers[len(containers)-1], Drafts: extra})
	}
	return lastKept != 0 || len(extra) > 0
}

func (p *planner) drafts(nodes []*tree.Node) []source.Draft {
	list := make([]source.Draft, len(nodes))
	for i, n := range nodes {
		list[i] = p.draft(n)
	}
	return list
}

func (p *planner) draft(n *tree.Node) source.Draft {
	if n.Is(store.InFile) {
		return source.Draft{Existing: handleOf(n)}
	}
	d := p.Copies[n].Draft(p.record(n))
	if n.Is(store.Instance) {
		d.Children, _ = p.reviseDirectives(n)
	}
	for _, dangling := range p.Copies[n].Dangling {
		d.Children = append(d.Children, source.Draft{Existing: dangling})
	}
	d.Children = append(d.Children, p.drafts(p.ownChildren(n))...)
	return d
}

// Draft returns the element, without children, of a new object that has a record.
func (c Copied) Draft(r *store.Record) source.Draft {
	attrs := append(written(r, store.Present), c.Fixed...)
	return source.Draft{Class: r.Table().Class.Name(), Attrs: attrs, Text: c.Text, Original: c.Original, Inherited: c.Inherited}
}

// newValues returns the attributes for an object that the file says nothing of yet.
func (p *planner) newValues(n *tree.Node) []source.Value {
	return append(written(p.record(n), store.Present), p.Copies[n].Fixed...)
}
