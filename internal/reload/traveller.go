package reload

import "github.com/propbag/propbag/internal/tree"

// nearestPartner returns where a traveller goes whose parent is gone: no file could give it back.
func (p *Plan) nearestPartner(n *tree.Node) *tree.Node {
	for above := n.Parent; above != nil; above = above.Parent {
		if partner := p.partners[above]; partner != nil {
			return partner
		}
	}
	return p.fresh.Root()
}
