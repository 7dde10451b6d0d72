package tree

import (
	"iter"

	"github.com/propbag/propbag/internal/store"
)

// patches is what overlays have changed in the blueprint. A save and the matcher see the level
// without that, and all else sees it with.
type patches struct {
	// hidden has the overrides of the level's own file that patches have replaced.
	hidden map[*Node]map[store.Slot]store.Override
	// added has the tops of the subtrees that they have brought.
	added, removed map[*Node]bool
}

// NotePatched says that a patch has replaced an override. The first such call counts.
func (t *Tree) NotePatched(n *Node, slot store.Slot, hidden store.Override) {
	if t.patches.hidden[n] == nil {
		t.patches.hidden[n] = map[store.Slot]store.Override{}
	}
	if !t.IsPatched(n, slot) {
		t.patches.hidden[n][slot] = hidden
	}
}

// NotePatchAdded says that a patch has brought a subtree.
func (t *Tree) NotePatchAdded(n *Node) { t.patches.added[n] = true }

// NotePatchRemoved says that it is a patch that has marked a node as deleted.
func (t *Tree) NotePatchRemoved(n *Node) { t.patches.removed[n] = true }

// IsPatched reports whether a patch has replaced an override.
func (t *Tree) IsPatched(n *Node, slot store.Slot) bool {
	_, patched := t.patches.hidden[n][slot]
	return patched
}

// FromPatch reports whether a patch has brought a node or one of its ancestors.
func (t *Tree) FromPatch(n *Node) bool {
	for ; n != nil && len(t.patches.added) > 0; n = n.Parent {
		if t.patches.added[n] {
			return true
		}
	}
	return false
}

// HasPatches reports whether a patch has changed anything in a subtree.
func (t *Tree) HasPatches(top *Node) bool {
	for n := range top.Walk(0) {
		if t.patches.hidden[n] != nil || t.patches.added[n] || t.patches.removed[n] {
			return true
		}
	}
	return false
}

// Unpatched returns one of a node's records without the values of patches. What play has set stays.
func (t *Tree) Unpatched(n *Node, r *store.Record) *store.Record {
	if t.patches.hidden[n] == nil {
		return r
	}
	unpatched := r.Copy()
	for slot, o := range t.patches.hidden[n] {
		if r.Own(slot) == t.Record(n, Blueprint).Own(slot) {
			unpatched.Put(slot, o)
		}
	}
	return unpatched
}

// SkipsUnpatched is like [State.Skips], as if no patch had removed a node.
func (t *Tree) SkipsUnpatched(s State, n *Node) bool { return s.Skips(n) && !t.patches.removed[n] }

// WrittenChildren returns the children that have, or need, elements in the level's file.
func (t *Tree) WrittenChildren(s State, parent *Node) []*Node {
	var list []*Node
	for n := range parent.Children(store.Inner) {
		if !t.SkipsUnpatched(s, n) && !t.patches.added[n] {
			list = append(list, n)
		}
	}
	return list
}

// UnpatchedChildren is [ChildrenBeforePlay] with those that a patch has removed, so that the
// others keep their places.
func (t *Tree) UnpatchedChildren(parent *Node) iter.Seq[*Node] {
	if len(t.patches.removed) == 0 || FromPlay(parent) {
		return ChildrenBeforePlay(parent)
	}
	return func(yield func(*Node) bool) {
		for n := range parent.Children(0) {
			if !t.SkipsUnpatched(Blueprint, n) && !yield(n) {
				return
			}
		}
	}
}
