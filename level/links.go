package level

import (
	"errors"
	"slices"

	"github.com/propbag/propbag/internal/store"
)

// links is what the references in a level gave before an edit changed names or
// structure. It is gathered once, on the first such change.
type links struct {
	slots   map[*store.Table][]store.Slot
	targets map[link]*node
	order   []link
}

// link is a reference in one state. Each state resolves it among its own objects,
// so that nothing of play gets into the blueprint.
type link struct {
	from   *node
	slot   store.Slot
	played bool
}

func (e *Edit) watchLinks() {
	if e.slots == nil {
		e.slots = e.level.scene.referenceSlots()
		e.watchLinksBelow(e.level.scene.root)
	}
}

func (e *Edit) watchLinksBelow(top *node) {
	if len(e.slots) == 0 {
		return
	}
	designed := e.level.scene.designed()
	for n := range top.Walk(store.Deleted) {
		for _, slot := range e.slots[n.Rec.Table()] {
			e.watchBoth(designed, n, slot)
		}
	}
}

func (e *Edit) watchLink(n *node, slot store.Slot) {
	if slices.Contains(e.slots[n.Rec.Table()], slot) {
		e.watchBoth(e.level.scene.designed(), n, slot)
	}
}

func (e *Edit) watchBoth(designed lens, n *node, slot store.Slot) {
	for _, l := range [...]link{{n, slot, false}, {n, slot, true}} {
		if found := e.follow(designed, l); len(found) == 1 {
			e.aim(l, found[0])
		} else {
			delete(e.targets, l)
		}
	}
}

func (e *Edit) aim(l link, target *node) {
	if e.targets == nil {
		e.targets = map[link]*node{}
	}
	e.targets[l], e.order = target, append(e.order, l)
}

func (l link) state(designed lens) (lens, *store.Record) {
	if l.played {
		return designed.now(), l.from.Rec
	}
	return designed, designed.blueprintOf(l.from)
}

func (e *Edit) follow(designed lens, l link) []*node {
	v, r := l.state(designed)
	text, _ := r.Stored(l.slot)
	if text == "" || !v.has(l.from) {
		return nil
	}
	return v.referents(l.from, text, inPrefab(r, r.Table().Name(l.slot)))
}

// setLink aims a property at an object in both states.
func (e *Edit) setLink(n *node, property string, target *node) error {
	v := e.level.scene.designed()
	if !in(n, store.Spawned) {
		v = v.now()
	} else if !v.has(target) {
		return n.Rec.Blame(property, errors.New("the blueprint can't refer to an object that play spawned"))
	}
	slot, text, err := n.Rec.Prepare(property, v.referenceTo(n, target))
	if err != nil {
		return err
	}
	e.change(n, slot, store.Given(text))
	if now := v.now(); !gives(now.referents(n, text, false), target) {
		e.do(&valueStep{node: n, slot: slot, after: store.Given(now.referenceTo(n, target)), playOnly: true})
		e.watchLink(n, slot)
	}
	return nil
}

// copyLinks aims a copy's references like its original's, but inside the copy
// where those point inside the original.
func (e *Edit) copyLinks(top *node, twins map[*node]*node) {
	for original := range top.Walk(notBlueprint) {
		for _, slot := range e.slots[original.Rec.Table()] {
			target := e.targets[link{original, slot, false}]
			if twins[target] != nil {
				target = twins[target]
			}
			if target != nil {
				e.aim(link{twins[original], slot, false}, target)
				e.aim(link{twins[original], slot, true}, target)
			}
		}
	}
}

// relink rewrites each reference that no longer gives its object.
func (e *Edit) relink() {
	if len(e.order) == 0 {
		return
	}
	designed := e.level.scene.designed()
	for _, l := range e.order {
		v, r := l.state(designed)
		target, text := e.targets[l], ""
		if target == nil || !v.has(l.from) {
			continue
		}
		found := e.follow(designed, l)
		if was, _ := r.Stored(l.slot); gives(found, target) || !v.has(target) && (len(found) != 1 || len(v.nearest(l.from, was)) > 0) {
			continue // a name may dangle or find a namesake, but a place must not pass to a sibling
		} else if v.has(target) {
			text = v.referenceTo(l.from, target)
		}
		e.news.touching(l.from)
		played := l.from.Rec.Own(l.slot)
		differs := played != r.Own(l.slot)
		e.do(&valueStep{node: l.from, slot: l.slot, after: store.Given(text), playOnly: l.played})
		if differs && !l.played {
			e.do(&valueStep{node: l.from, slot: l.slot, after: played, playOnly: true})
		}
	}
}
