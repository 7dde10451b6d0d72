package reload

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/match"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Hidden is about the objects that are in neither state, but that undo or redo can bring
// back. No file has them, so a reload gives each a stand-in: a hidden node with its values.
type Hidden struct {
	// Wanted has the nodes that an edit in the history adds or removes.
	Wanted map[*tree.Node]bool
	// Prepare is given each stand-in before it is linked.
	Prepare func(old, standIn *tree.Node)
	// Returning, unless it is nil, says that the fresh load has read the blueprint and nothing
	// else but these hidden nodes. They stay hidden, and have their elements again.
	Returning map[*tree.Node]bool
}

// IsStandIn reports whether a fresh node stands for a hidden object that no file has.
func (p *Plan) IsStandIn(fresh *tree.Node) bool { return p.standIns[fresh] }

// outlasts reports whether an object that play spawned is there, or can come back.
func (p *Plan) outlasts(n *tree.Node) bool {
	return (!n.Is(store.Removed) || p.old.tree.IsStreamedOut(n)) && (!n.Is(store.Deleted) || p.hidden.Wanted[n])
}

// findHiddenPartners pairs the hidden nodes that the fresh tree has too: the objects of
// prefabs, and those that someone has put back into the file.
func (p *Plan) findHiddenPartners(oldTop, freshTop *tree.Node) {
	old, anyHidden := p.old, false
	old.also = func(n *tree.Node) bool {
		return n.Is(store.Inner) || p.hidden.Wanted[n] && n.Is(store.Deleted) && !n.Is(store.Spawned)
	}
	for n := range oldTop.Walk(0) {
		anyHidden = anyHidden || n.Is(store.Deleted) && old.also(n)
	}
	if !anyHidden {
		return
	}
	claimed := p.claimed()
	fresh := baseline{tree: p.fresh, also: func(n *tree.Node) bool { return n.Is(store.Inner) }}
	for _, m := range p.matches(oldTop, freshTop, old, fresh) {
		isFree := p.partners[m.old] == nil && !claimed[m.fresh] && !tree.Either.Has(m.old)
		if !isFree || p.partners[m.old.Parent] != m.fresh.Parent {
			continue
		}
		if m.old.Is(store.Inner) || !m.old.Is(store.Deleted) || isSurelySame(m.object, m.old.Is(store.Undone)) {
			p.partners[m.old] = m.fresh
		}
	}
}

// isSurelySame reports whether more than likeness speaks for an object's partner, which may
// well be a new object in a removed one's place. The id of an undone object was free for anyone.
func isSurelySame(o *match.Object, undone bool) bool {
	other := o.Partner
	same := func(a, b string) bool { return a != "" && a == b }
	sameValue := func(a, b match.Value) bool { return a.Name == b.Name && a.Text == b.Text }
	if same(o.UID, other.UID) || !undone && (same(o.ID, other.ID) || same(o.Name, other.Name)) {
		return true
	}
	return o.Name == other.Name && len(o.Children) == len(other.Children) && slices.EqualFunc(o.Values, other.Values, sameValue)
}

func (p *Plan) claimed() map[*tree.Node]bool {
	claimed := make(map[*tree.Node]bool, len(p.partners))
	for _, fresh := range p.partners {
		claimed[fresh] = true
	}
	return claimed
}

// hideReturned pairs by their order the returning nodes that the matcher could not, as when
// a merge has given them other ids. It hides what else has come with them, which nothing wants.
func (p *Plan) hideReturned() {
	claimed := p.claimed()
	for parent := range p.old.tree.Root().Walk(0) {
		if p.partners[parent] == nil {
			continue
		}
		old := slices.DeleteFunc(p.old.children(parent), func(n *tree.Node) bool { return p.partners[n] != nil || tree.Either.Has(n) })
		fresh := slices.DeleteFunc(slices.Collect(tree.Either.Children(p.partners[parent])), func(n *tree.Node) bool { return claimed[n] })
		alike := slices.EqualFunc(old, fresh, func(a, b *tree.Node) bool { return a.Class() == b.Class() })
		for i, n := range fresh {
			if alike {
				p.partners[old[i]] = n
			} else if !n.Is(store.Inner) {
				p.fresh.Mark(n, store.Deleted, true)
			}
		}
	}
}

// needsStandIn reports whether an old node is hidden for undo, and the fresh tree lacks it.
func (p *Plan) needsStandIn(n, freshParent *tree.Node) bool {
	switch {
	case freshParent == nil || p.partners[n] != nil || n.Is(store.Inner|store.Spawned):
		return false
	case n.Is(store.Deleted):
		return p.hidden.Wanted[n]
	case p.standIns[freshParent]:
		return true
	}
	// A file says nothing new about what is inside a removed object of a prefab.
	return !n.Is(store.InFile) && !tree.Either.Has(n) && !tree.Either.Has(freshParent)
}

// standIn links a node for an old one where that was. One whose prefab no longer loads gets none.
func (p *Plan) standIn(n, freshParent *tree.Node) {
	again, err := p.loader.Respawn(n)
	if err != nil {
		return
	}
	p.hidden.Prepare(n, again)
	p.partners[n] = again
	if again.First != nil {
		p.findInnerPartners(n, again)
	}
	p.putBlueprint(n, again)
	at, _ := tree.SpotBefore(n.Parent, n, n).Among(p.partners)
	at.Parent = freshParent
	p.fresh.Link(again, freshParent, at.Next())
	for below := range again.Walk(0) {
		p.standIns[below] = true
	}
}

// findInnerPartners pairs a node that was made again, and its prefab's objects, the removed ones too.
func (p *Plan) findInnerPartners(n, again *tree.Node) {
	old := p.old
	old.also = func(n *tree.Node) bool { return n.Is(store.Inner) }
	for _, m := range p.matches(n, again, old, baseline{tree: p.fresh}) {
		p.partners[m.old] = m.fresh
	}
}

// keepHidden hides the partner of a hidden node, unless someone has put the object back.
func (p *Plan) keepHidden(n, partner *tree.Node, inSpawned bool) {
	unread := inSpawned || p.standIns[partner] || !tree.Either.Has(partner)
	if !unread && p.hidden.Returning == nil {
		return
	}
	partner.Mark(store.Undone, n.Is(store.Undone))
	p.fresh.Mark(partner, store.Deleted, true)
	if n.Is(store.Removed) {
		p.fresh.Mark(partner, store.Removed, true)
	}
}

// putBlueprint gives a fresh node the overrides of an old one, and returns the slots that changed.
func (p *Plan) putBlueprint(n, partner *tree.Node) []store.Slot {
	blueprint, t := p.old.record(n), partner.Rec.Table()
	wanted := partner.Rec.Unchanged()
	for slot, o := range blueprint.Overrides() {
		o.Text = strings.Clone(o.Text) // or it would keep the old file's text alive
		wanted.Put(t.Intern(blueprint.Table().Name(slot)), o)
	}
	var changed []store.Slot
	for slot := range wanted.Since(partner.Rec) {
		changed = append(changed, slot)
	}
	partner.Rec.Adopt(wanted)
	return changed
}

// copyBlueprint makes the edits of a hidden object again, which no file was told of.
func (p *Plan) copyBlueprint(n, partner *tree.Node) {
	for _, slot := range p.putBlueprint(n, partner) {
		p.fresh.Edit(partner, slot, partner.Rec.Own(slot))
	}
}
