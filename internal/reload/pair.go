package reload

import (
	"iter"
	"slices"

	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/match"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// findPartners notes the fresh node of each old one below a top that is the same object.
func (p *Plan) findPartners(oldTop, freshTop *tree.Node) {
	for _, m := range p.matches(oldTop, freshTop, p.old, baseline{tree: p.fresh}) {
		p.partners[m.old] = m.fresh
	}
}

// matched is two nodes that are one object.
type matched struct {
	old, fresh *tree.Node
	object     *match.Object
}

// matches pairs two subtrees, in the old one's order. An object that has changed its class
// needs another Go type, and so has no partner.
func (p *Plan) matches(oldTop, freshTop *tree.Node, old, fresh baseline) []matched {
	before := match.Describe(oldTop, old.version(p.oldFile))
	after := match.Describe(freshTop, fresh.version(p.loader.Main()))
	if p.renumbered != nil {
		p.forgetNewIDs(oldTop, freshTop, before, after)
	}
	match.Pair(before.Root, after.Root)
	var list []matched
	for n := range oldTop.Walk(0) {
		if o := before.Object(n); o != nil && o.Partner != nil && o.Class == o.Partner.Class {
			list = append(list, matched{n, after.Node(o.Partner), o})
		}
	}
	return list
}

// forgetNewIDs leaves the objects that may have been renumbered to be known by their other
// values. Someone else's new object may have the id that one of them had.
func (p *Plan) forgetNewIDs(oldTop, freshTop *tree.Node, before, after *match.Described) {
	dropValue := func(o *match.Object) {
		o.Values = slices.DeleteFunc(o.Values, func(v match.Value) bool { return v.Name == "id" })
	}
	lasting := map[string]bool{}
	for n := range oldTop.Walk(store.Inner) {
		if o := before.Object(n); o != nil && p.renumbered(n) {
			o.ID = ""
			dropValue(o)
		} else if o != nil {
			lasting[o.ID] = true
		}
	}
	for n := range freshTop.Walk(store.Inner) {
		if o := after.Object(n); o != nil && o.ID != "" && !lasting[o.ID] {
			dropValue(o)
		}
	}
}

func (b baseline) version(file *fileset.File) match.Version {
	children := func(n *tree.Node) iter.Seq[*tree.Node] { return slices.Values(b.children(n)) }
	return match.Version{Children: children, Record: b.record, File: file}
}
