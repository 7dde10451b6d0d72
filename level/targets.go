package level

import (
	"slices"

	"github.com/propbag/propbag/internal/refs"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// targeting fills in [Element.Targets] and [Element.Nonce] in a revision of the level's own file.
type targeting struct {
	level   *Level
	state   tree.State
	revised *revisedElements
	slots   refs.Slots
	// elements has those of the children of each node that has been looked into.
	elements map[*node]*Element
}

// giveTargets tells a format that rewrites its file what the references in a state give.
func (l *Level) giveTargets(revised *revisedElements, state tree.State) {
	root := l.tree.Root()
	t := targeting{level: l, state: state, revised: revised, slots: refs.Slots{}, elements: map[*node]*Element{root: revised.root}}
	t.visit(root, revised.root)
}

func (t *targeting) visit(n *node, e *Element) {
	if e == nil || n.Is(store.InFile) && e == t.level.elementOf(t.revised.from, n) {
		return
	}
	if !n.Is(store.InFile) {
		e.Nonce = t.level.nonces.of(n.Rec)
	}
	table := n.Rec.Table()
	for _, slot := range t.slots.Of(table) {
		target := t.elementOf(t.follow(refs.Ref{From: n, Slot: slot, State: t.state}))
		if target == nil {
			continue
		}
		if e.Targets == nil {
			e.Targets = map[string]*Element{}
		}
		e.Targets[table.Name(slot)] = target
	}
	for i, child := range t.children(n, e) {
		t.visit(child, e.Children[i])
	}
}

// follow returns the one object that a reference gives, or nil.
func (t *targeting) follow(ref refs.Ref) *node {
	if pin, pinned := t.level.pins.Get(ref.From.Rec, ref.From.Rec.Table().Name(ref.Slot)); pinned && t.state == tree.Current {
		return pin.Target
	}
	if _, found := t.level.loader.Refs().Follow(ref); len(found) == 1 {
		return found[0]
	}
	return nil
}

// children returns the nodes of an element's children. It returns none for an instance
// whose element holds overrides too.
func (t *targeting) children(n *node, e *Element) []*node {
	children := slices.Collect(n.Children(store.Mark(t.state) | store.Inner))
	if len(children) != len(e.Children) {
		return nil
	}
	return children
}

// elementOf returns nil for nil, and for an object that is not in the file.
func (t *targeting) elementOf(n *node) *Element {
	if n == nil || n.Parent == nil || t.elements[n] != nil {
		return t.elements[n]
	}
	if parent := t.elementOf(n.Parent); parent != nil {
		for i, child := range t.children(n.Parent, parent) {
			t.elements[child] = parent.Children[i]
		}
	}
	return t.elements[n]
}
