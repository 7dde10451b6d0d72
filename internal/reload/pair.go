package reload

import (
	"iter"
	"slices"

	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/match"
	"github.com/propbag/propbag/internal/tree"
)

// findPartners notes the fresh node of each old one below a top that is the same object.
// One that has changed its class needs another Go type, and so has none.
func (p *Plan) findPartners(oldTop, freshTop *tree.Node) {
	before := match.Describe(oldTop, p.old.version(p.oldFile))
	after := match.Describe(freshTop, baseline{tree: p.fresh}.version(p.loader.Main()))
	match.Pair(before.Root, after.Root)
	for n := range oldTop.Walk(0) {
		if o := before.Object(n); o != nil && o.Partner != nil && o.Class == o.Partner.Class {
			p.partners[n] = after.Node(o.Partner)
		}
	}
}

func (b baseline) version(file *fileset.File) match.Version {
	children := func(n *tree.Node) iter.Seq[*tree.Node] { return slices.Values(b.children(n)) }
	return match.Version{Children: children, Record: b.record, File: file}
}
