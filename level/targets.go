package level

import (
	"slices"

	"github.com/propbag/propbag/internal/refs"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// targeting fills in [elementExtras.Targets] and [elementExtras.Nonce] in a revision of the level's own file.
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
	if !t.isDecoded(root, revised.root) {
		t.visit(root, revised.root)
	}
}

// isDecoded reports whether a node's element has no change in or below it.
func (t *targeting) isDecoded(n *node, e *Element) bool {
	return n.Is(store.InFile) && e == t.level.elementOf(t.revised.from, n)
}

// visit returns an element with its targets. That is a copy of a decoded one if a reference
// in or below it may have come to give another object.
func (t *targeting) visit(n *node, e *Element) *Element {
	targets, unsure := t.targets(n)
	if unsure {
		e = t.changeable(n, e)
	}
	if !n.Is(store.InFile) {
		e.extras.Nonce = t.level.nonces.of(n.Rec)
	}
	if targets != nil && !t.isDecoded(n, e) {
		e.extras.Targets = targets
	}
	if len(e.Children) == 0 {
		return e
	}
	for i, child := range t.children(n, e) {
		if visited := t.visit(child, e.Children[i]); visited != e.Children[i] {
			e = t.changeable(n, e)
			e.Children[i] = visited
		}
	}
	return e
}

func (t *targeting) changeable(n *node, e *Element) *Element {
	if !t.isDecoded(n, e) {
		return e
	}
	clone := *e
	clone.Children = slices.Clone(e.Children)
	return &clone
}

// targets returns what a node's references give. It is unsure that they give what they did
// in the file, unless each is the name of an unchanged object.
func (t *targeting) targets(n *node) (targets map[string]*Element, unsure bool) {
	table := n.Rec.Table()
	for _, slot := range t.slots.Of(table) {
		if t.level.tree.IsPatched(n, slot) { // the file keeps its own
			continue
		}
		target := t.follow(refs.Ref{From: n, Slot: slot, State: t.state})
		e := t.elementOf(target)
		if e == nil {
			continue
		}
		if targets == nil {
			targets = map[string]*Element{}
		}
		targets[table.Name(slot)] = e
		text, _ := t.level.tree.Record(n, t.state).Stored(slot)
		name, _ := t.level.tree.Record(target, t.state).Stored(store.NameSlot)
		unsure = unsure || text != name || !t.isDecoded(target, e)
	}
	return targets, unsure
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
	children := t.level.tree.WrittenChildren(t.state, n)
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
