package level

import (
	"maps"
	"slices"

	"github.com/propbag/propbag/internal/store"
)

// pin keeps a reference that play has set to an object on that object, while
// spawns, removals and renames change what its text would mean. Ref goes by the
// pin; the text catches up before it is stored.
type pin struct {
	text   string
	target *store.Record
}

// pins has each pin by the object and the property that hold it.
type pins map[*store.Record]map[string]pin

func (p *pins) put(r *store.Record, property, text string, target *store.Record) {
	if *p == nil {
		*p = pins{}
	}
	if (*p)[r] == nil {
		(*p)[r] = map[string]pin{}
	}
	(*p)[r][property] = pin{text, target}
}

// get returns the target that a property is pinned to, and whether it is pinned.
// The target is nil once it has been removed.
func (p pins) get(r *store.Record, property string) (*node, bool) {
	if p[r] == nil {
		return nil, false
	}
	slot, known := r.Table().Lookup(property)
	held, ok := p[r][r.Table().Name(slot)]
	if !known || !ok || r.Own(slot) != store.Given(held.text) {
		return nil, false
	}
	if n := held.target.Node(); n != nil && current(n) {
		return n, true
	}
	return nil, true
}

// stored drops the pin of a property that was given another text.
func (p pins) stored(r *store.Record, slot store.Slot) {
	if held, ok := p[r][r.Table().Name(slot)]; ok && r.Own(slot) != store.Given(held.text) {
		if delete(p[r], r.Table().Name(slot)); len(p[r]) == 0 {
			delete(p, r)
		}
	}
}

// repin rewrites each pinned text that has come to mean another object. No hook
// runs, since Ref gives what it gave.
func (s *scene) repin() {
	all := &s.level.pins
	for _, r := range slices.Collect(maps.Keys(*all)) {
		for _, property := range slices.Sorted(maps.Keys((*all)[r])) {
			target, pinned := all.get(r, property)
			if !pinned || r.Node() == nil || !current(r.Node()) {
				continue
			}
			text, found := "", s.now().referents(r.Node(), (*all)[r][property].text, false)
			if gives(found, target) || target == nil && len(found) == 0 {
				continue
			} else if target != nil {
				text = s.now().referenceTo(r.Node(), target)
				all.put(r, property, text, target.Rec)
			}
			slot, _ := r.Table().Lookup(property)
			changed := r.Store(slot, store.Given(text))
			r.Push(changed)
			(*host)(s).Changed(r, changed)
		}
	}
}
