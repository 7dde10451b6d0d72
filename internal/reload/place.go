package reload

import (
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// PairByPlace returns the fresh node of each old one, for a load of the old tree's own blueprint
// in which only names, values and classes differ. It returns nil if the trees differ in form.
func PairByPlace(old, fresh *tree.Tree) map[*tree.Node]*tree.Node {
	isInner := func(n *tree.Node) bool { return n.Is(store.Inner) } // a prefab has it, though the level may remove it
	before, after := baseline{tree: old, also: isInner}, baseline{tree: fresh, also: isInner}
	partners := make(map[*tree.Node]*tree.Node, fresh.Count())
	var pair func(n, partner *tree.Node) bool
	pair = func(n, partner *tree.Node) bool {
		partners[n] = partner
		children, others := before.children(n), after.children(partner)
		if len(children) != len(others) {
			return false
		}
		for i, child := range children {
			if isInner(child) != isInner(others[i]) || !pair(child, others[i]) {
				return false
			}
		}
		return true
	}
	if !pair(old.Root(), fresh.Root()) {
		return nil
	}
	return partners
}
