package level

import (
	"cmp"
	"errors"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/match"
	"github.com/propbag/propbag/internal/store"
)

// transplant moves a level's objects, with their play state, into the tree of a
// fresh load. Planning changes only that tree, and can fail; carrying out can't.
type transplant struct {
	old     baseline
	fresh   *scene
	pairs   []pair
	left    []*node // of the old tree, that were current
	gone    []*node // of the old tree
	digests map[*node]uint64
}

type pair struct {
	old, fresh *node
	// blueprint is nil for a spawned object, all of whose overrides are play.
	blueprint *store.Record
}

func planTransplant(old baseline, fresh *scene) (*transplant, error) {
	t := &transplant{old: old, fresh: fresh, digests: map[*node]uint64{}}
	if old.root.Class() != fresh.root.Class() {
		t.drop(old.root)
	} else {
		t.pairs = append(t.pairs, pair{old.root, fresh.root, old.values(old.root)})
	}
	return t, t.children(old.root, fresh.root, false)
}

func (t *transplant) drop(n *node) {
	if t.gone = append(t.gone, n); current(n) {
		t.left = append(t.left, n)
	}
}

func (t *transplant) children(oldParent, freshParent *node, spawned bool) error {
	if oldParent.First == nil {
		return nil
	}
	before, after := t.old.children(oldParent), slices.Collect(freshParent.Children(store.Deleted))
	partners := map[*node]*node{}
	for j, i := range match.Siblings(t.items(t.old, before), t.items(baseline{scene: t.fresh}, after)) {
		if i >= 0 {
			partners[before[i]] = after[j]
		}
	}
	for n := range oldParent.Children(0) {
		partner := partners[n]
		respawned := n.Is(store.Spawned) && !t.old.has(n) && !n.Is(notCurrent)
		if respawned {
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
		p := pair{n, partner, t.old.values(n)}
		if n.Is(store.Removed) {
			t.fresh.mark(partner, store.Removed, true)
		}
		if spawned || respawned {
			p.blueprint = nil
		}
		t.pairs = append(t.pairs, p)
		if err := t.children(n, partner, p.blueprint == nil); err != nil {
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
	err = s.complete(again, false)
	if missing, ok := errors.AsType[missingPrefab](err); ok {
		s.problems = append(s.problems, diag.Diagnostic{Pos: diag.Position{File: s.main.Name}, Severity: diag.Warning, Code: diag.MissingFile, Message: string(missing)})
	} else if err != nil {
		return nil, err
	}
	s.link(again, parent, nil)
	s.mark(again, store.Spawned, true)
	return again, nil
}

func (t *transplant) items(b baseline, nodes []*node) []match.Item {
	items := make([]match.Item, len(nodes))
	for i, n := range nodes {
		items[i] = b.item(n)
		items[i].Content = func() uint64 { return t.content(b, n) }
	}
	return items
}

func (t *transplant) content(b baseline, n *node) uint64 {
	digest, known := t.digests[n]
	if !known && n.First != nil {
		for _, child := range b.children(n) {
			item := b.item(child)
			digest = (digest^item.Digest())*0x9E3779B97F4A7C15 + t.content(b, child)
		}
		t.digests[n] = digest
	}
	return digest
}

func (t *transplant) carryOut() {
	s, l := t.fresh, t.fresh.level
	s.lively = t.old.lively
	heard := s.lively || len(l.listeners) > 0
	changes, stayed := map[*node][]string{}, make(map[*node]bool, len(t.pairs))
	tables := map[*store.Table]*store.Table{}
	for _, n := range t.gone {
		l.network.forget(n.Rec)
		delete(l.pins, n.Rec)
		n.Release()
		n.Rec.Detach(tables)
	}
	for _, p := range t.pairs {
		before := t.move(p)
		if stayed[p.fresh] = true; heard {
			changes[p.fresh] = store.Differences(before, p.fresh.Rec)
		}
	}
	var (
		named, came []*node
		ordered     []change
	)
	for n := range s.root.Walk(0) {
		if !stayed[n] {
			// Even a plain object leaves the load's block of records, which would keep this scene for ever.
			r := cmp.Or(s.construct(s.kindOf(n)), new(store.Record))
			r.Adopt(n.Rec)
			n.Hold(r)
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
