package refs

import (
	"maps"
	"slices"

	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Pins has the references that play has set to objects. A read goes by the pin, so
// the text need only catch up when it is stored. Pins go by record and by name, and
// so outlast a reload. The zero value is empty.
type Pins struct {
	byRecord map[*store.Record]map[string]pin
}

// pin holds for as long as its property has its text.
type pin struct {
	text   string
	target *store.Record
}

// Put pins a property, which has or is about to get a text, to a target. Nil unpins it.
func (p *Pins) Put(r *store.Record, property, text string, target *store.Record) {
	if target == nil {
		delete(p.byRecord[r], property)
		return
	}
	if p.byRecord == nil {
		p.byRecord = map[*store.Record]map[string]pin{}
	}
	if p.byRecord[r] == nil {
		p.byRecord[r] = map[string]pin{}
	}
	p.byRecord[r][property] = pin{text, target}
}

// Get returns the aim of a pinned property. Its target is nil once that has been removed.
func (p *Pins) Get(r *store.Record, property string) (Aim, bool) {
	if p.byRecord[r] == nil || r.Node() == nil {
		return Aim{}, false
	}
	slot, known := r.Table().Lookup(property)
	held, pinned := p.byRecord[r][r.Table().Name(slot)]
	if !known || !pinned || r.Own(slot) != store.Given(held.text) {
		return Aim{}, false
	}
	aim := Aim{Ref: Ref{r.Node(), slot, tree.Current}}
	if n := held.target.Node(); n != nil && tree.Current.Has(n) {
		aim.Target = n
	}
	return aim, true
}

// Of returns the aims of one object's pinned properties, by name.
func (p *Pins) Of(r *store.Record) []Aim {
	var aims []Aim
	for _, property := range slices.Sorted(maps.Keys(p.byRecord[r])) {
		if aim, pinned := p.Get(r, property); pinned {
			aims = append(aims, aim)
		}
	}
	return aims
}

// Respelling is an aim, and the text that it needs.
type Respelling struct {
	Aim
	Text string
}

// Outdated returns the pinned references whose texts have come to mean another
// object. It only reads.
func (p *Pins) Outdated(resolver *Resolver) []Respelling {
	var list []Respelling
	for r := range p.byRecord {
		for _, aim := range p.Of(r) {
			if text, needed := resolver.Respell(aim); needed {
				list = append(list, Respelling{aim, text})
			}
		}
	}
	return list
}

// Repin keeps a pin on its target through a change to the respelling's text.
func (p *Pins) Repin(r Respelling) {
	if r.Target != nil {
		p.Put(r.From.Rec, r.From.Rec.Table().Name(r.Slot), r.Text, r.Target.Rec)
	}
}

// Observe drops the pins that a change to the tree ends.
func (p *Pins) Observe(e tree.Event) {
	switch e.Kind {
	case tree.Stored:
		r := e.Node.Rec
		property := r.Table().Name(e.Slot)
		if held, pinned := p.byRecord[r][property]; pinned && r.Own(e.Slot) != store.Given(held.text) {
			delete(p.byRecord[r], property)
			if len(p.byRecord[r]) == 0 {
				delete(p.byRecord, r)
			}
		}
	case tree.Released:
		delete(p.byRecord, e.Node.Rec)
	case tree.Replaced:
		p.replace(e.Former, e.Node.Rec)
	case tree.Rewound:
		p.byRecord = nil
	default:
	}
}
