package reload

import (
	"github.com/propbag/propbag/internal/match"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// partners returns the fresh child for each old one that is the same object.
func (p *Plan) partners(oldParent, freshParent *tree.Node) map[*tree.Node]*tree.Node {
	fresh := baseline{tree: p.fresh}
	before, after := p.old.children(oldParent), fresh.children(freshParent)
	partners := map[*tree.Node]*tree.Node{}
	for j, i := range match.Siblings(p.items(p.old, before), p.items(fresh, after)) {
		if i >= 0 {
			partners[before[i]] = after[j]
		}
	}
	return partners
}

func (p *Plan) items(b baseline, nodes []*tree.Node) []match.Item {
	items := make([]match.Item, len(nodes))
	for i, n := range nodes {
		items[i] = b.item(n)
		items[i].Content = func() uint64 { return p.content(b, n) }
	}
	return items
}

func (p *Plan) content(b baseline, n *tree.Node) uint64 {
	digest, known := p.digests[n]
	if !known && n.First != nil {
		for _, child := range b.children(n) {
			item := b.item(child)
			digest = (digest^item.Digest())*0x9E3779B97F4A7C15 + p.content(b, child)
		}
		p.digests[n] = digest
	}
	return digest
}

func (b baseline) item(n *tree.Node) match.Item {
	r := b.record(n)
	item := match.Item{Class: n.Class()}
	item.Name, _ = r.Stored(store.NameSlot)
	for slot, text := range r.Authored() {
		item.Values = append(item.Values, match.Hash(r.Table().Name(slot), text))
	}
	return item
}
