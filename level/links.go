package level

import "github.com/propbag/propbag/internal/store"

// links is what the references in a level gave before an edit changed names or
// structure. It is gathered once, on the first such change.
type links struct {
	slots   map[*store.Table][]store.Slot
	targets map[link]*node
	order   []link
}

type link struct {
	from *node
	slot store.Slot
	// played is true of the current state's text, where that isn't the blueprint's.
	played bool
}

func (e *Edit) watchLinks() {
	if e.slots == nil {
		e.targets = map[link]*node{}
		e.watchLinksBelow(e.level.scene.root)
	}
}

func (e *Edit) watchLinksBelow(top *node) {
	if e.slots = e.level.scene.referenceSlots(); len(e.slots) == 0 {
		return
	}
	for n := range top.Walk(store.Deleted) {
		for _, slot := range e.slots[n.Rec.Table()] {
			e.watchLink(n, slot)
		}
	}
}

func (e *Edit) watchLink(n *node, slot store.Slot) {
	for _, watched := range e.slots[n.Rec.Table()] {
		if watched != slot {
			continue
		}
		for _, l := range []link{{n, slot, false}, {n, slot, true}} {
			if found := e.follow(l); len(found) == 1 {
				e.aim(l, found[0])
			} else {
				delete(e.targets, l)
			}
		}
	}
}

func (e *Edit) aim(l link, target *node) { e.targets[l], e.order = target, append(e.order, l) }

func (e *Edit) follow(l link) []*node {
	s := e.level.scene
	r := s.blueprintOf(l.from)
	text, _ := r.Stored(l.slot)
	if l.played {
		now, _ := l.from.Rec.Text(l.slot)
		if _, watched := e.targets[l]; now == text && !watched {
			return nil
		}
		r, text = l.from.Rec, now
	}
	if text == "" {
		return nil
	}
	return s.referents(l.from, text, inPrefab(r, r.Table().Name(l.slot)))
}

// copyLinks aims a copy's references like its original's, but inside the copy
// where those point inside the original.
func (e *Edit) copyLinks(twins map[*node]*node) {
	for _, l := range e.order {
		target, twin := e.targets[l], twins[l.from]
		if target == nil || twin == nil || l.played {
			continue
		}
		if twins[target] != nil {
			target = twins[target]
		}
		e.aim(link{twin, l.slot, false}, target)
	}
}

// relink rewrites each reference that no longer gives its object.
func (e *Edit) relink() {
	s := e.level.scene
	for _, l := range e.order {
		target := e.targets[l]
		if target == nil || l.from.Released() || !in(l.from, store.Deleted) || !current(target) {
			continue
		}
		if found := e.follow(l); len(found) == 1 && found[0] == target {
			continue
		}
		e.news.touching(l.from)
		played := l.from.Rec.Own(l.slot)
		differs := played != s.blueprintOf(l.from).Own(l.slot)
		e.do(&valueStep{node: l.from, slot: l.slot, after: store.Given(s.referenceTo(l.from, target)), playOnly: l.played})
		if differs && !l.played {
			e.do(&valueStep{node: l.from, slot: l.slot, after: played, playOnly: true})
		}
	}
}
