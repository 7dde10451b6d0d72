package level

import (
	"iter"
	"slices"

	"github.com/propbag/propbag/internal/align"
	"github.com/propbag/propbag/internal/store"
)

// transplant moves a level's objects, with their play state, into the tree of a
// fresh load. Planning changes only that tree, and can fail; carrying out can't.
type transplant struct {
	old, fresh *scene
	pairs      []pair
	left       []*node // of the old tree, that were current
	gone       []*node // of the old tree
	digests    map[*node]uint64
}

type pair struct {
	old, fresh *node
	// blueprint is nil for a spawned object, all of whose overrides are play.
	blueprint *store.Record
	current   bool
}

func planTransplant(old, fresh *scene) (*transplant, error) {
	t := &transplant{old: old, fresh: fresh, digests: map[*node]uint64{}}
	if old.root.Class() != fresh.root.Class() {
		t.drop(old.root)
	} else {
		t.pairs = append(t.pairs, pair{old.root, fresh.root, old.blueprintOf(old.root), true})
	}
	return t, t.children(old.root, fresh.root, false, true)
}

func (t *transplant) drop(n *node) {
	if t.gone = append(t.gone, n); current(n) {
		t.left = append(t.left, n)
	}
}

func (t *transplant) children(oldParent, freshParent *node, spawned, isCurrent bool) error {
	if oldParent.First == nil {
		return nil
	}
	before, after := slices.Collect(oldParent.Children(notBlueprint)), slices.Collect(freshParent.Children(store.Deleted))
	partners := map[*node]*node{}
	for j, i := range align.Siblings(t.items(t.old, before), t.items(t.fresh, after)) {
		if i >= 0 {
			partners[before[i]] = after[j]
		}
	}
	for n := range oldParent.Children(0) {
		partner := partners[n]
		if n.Is(store.Spawned) && !n.Is(notCurrent) {
			var err error
			if partner, err = t.respawn(n, freshParent); err != nil {
				return err
			}
		}
		if partner == nil {
			for below := range n.Walk(0) {
				t.drop(below)
			}
			continue
		}
		p := pair{n, partner, t.old.blueprintOf(n), isCurrent && !n.Is(store.Removed)}
		if n.Is(store.Removed) {
			t.fresh.mark(partner, store.Removed, true)
		}
		if spawned || n.Is(store.Spawned) {
			p.blueprint = nil
		}
		t.pairs = append(t.pairs, p)
		if err := t.children(n, partner, p.blueprint == nil, p.current); err != nil {
			return err
		}
	}
	return nil
}

func (t *transplant) respawn(n, parent *node) (*node, error) {
	s := t.fresh
	k, err := s.kindFor(n.Class())
	if err != nil {
		return nil, err
	}
	again := s.newNode(k.table.Plain(), false)
	if path, err := n.Rec.TextOf(fileProperty); err == nil && k.instance {
		again.Rec.Put(k.table.Intern(fileProperty), store.Given(path))
	}
	if err := s.complete(again, false); err != nil {
		return nil, err
	}
	s.link(again, parent, nil)
	s.mark(again, store.Spawned, true)
	return again, nil
}

func (t *transplant) items(s *scene, nodes []*node) []align.Item {
	items := make([]align.Item, len(nodes))
	for i, n := range nodes {
		items[i] = itemOf(s, n)
		items[i].Content = func() uint64 { return t.content(s, n) }
	}
	return items
}

func itemOf(s *scene, n *node) align.Item {
	r := s.origin(n)
	item := align.Item{Class: n.Class()}
	item.Name, _ = r.Stored(store.NameSlot)
	for slot, text := range authored(r) {
		item.Values = append(item.Values, align.Hash(r.Table().Name(slot), text))
	}
	return item
}

func (t *transplant) content(s *scene, n *node) uint64 {
	digest, known := t.digests[n]
	if !known && n.First != nil {
		for child := range n.Children(notBlueprint) {
			item := itemOf(s, child)
			digest = (digest^item.Digest())*0x9E3779B97F4A7C15 + t.content(s, child)
		}
		t.digests[n] = digest
	}
	return digest
}

// authored yields the values that stand on an object's own element, in the level
// or in its prefab.
func authored(r *store.Record) iter.Seq2[store.Slot, string] {
	return func(yield func(store.Slot, string) bool) {
		if r.Shape().Base == nil {
			for slot, o := range r.Overrides() {
				if o.State == store.Present && !yield(slot, o.Text) {
					return
				}
			}
			return
		}
		for slot := range r.Slots() {
			_, inherited := r.Shape().BaseText(slot)
			if own := r.Own(slot).State; own == store.Present || own == store.Absent && inherited {
				if text, _ := r.Stored(slot); !yield(slot, text) {
					return
				}
			}
		}
	}
}

// played yields the overrides in which a record differs from its blueprint, or
// with nil all that it has.
func played(r, blueprint *store.Record) iter.Seq2[store.Slot, store.Override] {
	return func(yield func(store.Slot, store.Override) bool) {
		if r == blueprint {
			return
		}
		if blueprint == nil {
			blueprint = new(store.Record)
		}
		for slot, o := range r.Overrides() {
			if blueprint.Own(slot) != o && !yield(slot, o) {
				return
			}
		}
		for slot := range blueprint.Overrides() {
			if r.Own(slot).State == store.Absent && !yield(slot, store.Override{}) {
				return
			}
		}
	}
}

func (t *transplant) carryOut() {
	s, l := t.fresh, t.fresh.level
	s.lively = t.old.lively
	heard := s.lively || len(l.listeners) > 0
	changes, stayed := map[*node][]string{}, make(map[*node]bool, len(t.pairs))
	for _, n := range t.gone {
		l.network.forget(n.Rec)
		n.Release()
	}
	for _, p := range t.pairs {
		before := t.move(p)
		if stayed[p.fresh] = true; heard && p.current {
			changes[p.fresh] = store.Differences(before, p.fresh.Rec)
		}
	}
	var (
		named, came []*node
		ordered     []change
	)
	for n := range s.root.Walk(0) {
		if !stayed[n] {
			if r := s.construct(s.kindOf(n)); r != nil {
				r.Adopt(n.Rec)
				n.Hold(r)
			}
			if current(n) {
				came = append(came, n)
			}
		} else if len(changes[n]) > 0 {
			n.Rec.Push(changes[n])
			ordered = append(ordered, change{n, changes[n]})
		}
		if n.Mark(store.Refiled, false); nameOf(n) != "" {
			named = append(named, n)
		}
	}
	s.names = nameIndex{}
	s.names.build(named)
	for n, saved := range s.journal {
		if name, _ := saved.Stored(store.NameSlot); name != nameOf(n) {
			s.names.refile(n)
		}
	}
	l.report(Removed, t.left)
	l.appear(came)
	notify(ordered)
}

// move gives an old object its fresh node and blueprint, and returns what it was.
func (t *transplant) move(p pair) *store.Record {
	r, loaded := p.old.Rec, p.fresh.Rec
	before := r.Snapshot()
	blueprint := p.blueprint
	if blueprint == r {
		blueprint = before
	}
	r.Adopt(loaded)
	p.fresh.Hold(r)
	for slot, o := range played(before, blueprint) {
		if p.blueprint != nil && t.fresh.journal[p.fresh] == nil {
			t.fresh.journal[p.fresh] = r.Snapshot()
		}
		r.Put(r.Table().Intern(before.Table().Name(slot)), o)
	}
	return before
}
