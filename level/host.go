package level

import (
	"errors"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/xmlsrc"
	"github.com/propbag/propbag/templates"
)

// host is a scene as its objects' bags see it.
type host scene

func (h *host) Templates() *templates.Set { return h.templates }
func (h *host) Reporter() *diag.Reporter  { return h.level.reporter }
func (h *host) Enliven()                  { h.lively = true }

func (h *host) Storing(r *store.Record) {
	if n := r.Node(); h.journal[n] == nil && (len(h.spawned) == 0 || in(n, store.Spawned)) {
		h.journal[n] = r.Snapshot()
	}
}

func (h *host) Stored(r *store.Record, slot store.Slot) {
	if slot == store.NameSlot {
		h.names.refile(r.Node())
	}
	(*scene)(h).warnOfChildText(r.Node(), slot)
	h.level.pins.stored(r, slot)
	h.level.network.stored(r, slot)
}

func (h *host) Changed(r *store.Record, properties []string) {
	if len(h.level.listeners) > 0 && len(properties) > 0 && current(r.Node()) && !h.level.unannounced[r.Node()] {
		h.level.tell(Change{Kind: Changed, Object: objectOf(r.Node()), Properties: properties})
	}
}

func (h *host) Refer(from *store.Record, property string, to *store.Record) (string, error) {
	if from.Node() == nil || to.Node() == nil || to.Table().Host != store.Host(h) || !current(to.Node()) {
		return "", errors.New("an object can refer only to one in its own level")
	}
	text := (*scene)(h).now().referenceTo(from.Node(), to.Node())
	h.level.pins.put(from, property, text, to)
	return text, nil
}

func (h *host) Locate(r *store.Record, slot store.Slot) (value, object diag.Position) {
	s, n := (*scene)(h), r.Node()
	place := s.main.placeOf(n)
	if at, text, ok := place.find(r.Table(), slot); ok && r.Own(slot) == store.Given(text) {
		value = s.main.position(at.Start)
	} else if r.Own(slot).State == store.Masked {
		value = place.start()
	}
	return value, s.elementOf(n).start()
}

// tagPlace is the tags in a file that hold one layer of an object's values: its
// element, or the <properties> of its overrides.
type tagPlace struct {
	file *file
	tags []int
}

func (f *file) placeOf(n *node) tagPlace {
	if n.Is(store.InFile) {
		return tagPlace{f, []int{n.Start()}}
	}
	if d := f.directives[n]; d != nil && len(d.properties) > 0 {
		return tagPlace{f, d.properties}
	} else if d != nil {
		return tagPlace{f, d.overrides}
	}
	return tagPlace{}
}

// elementOf returns the element that made an object, in the level or a prefab.
func (s *scene) elementOf(n *node) tagPlace {
	if n.Is(store.InFile) {
		return s.main.placeOf(n)
	}
	var lowest tagPlace
	for l := n.Rec.Shape().Base; l != nil; l = l.Below {
		if p, ok := l.Place.(tagPlace); ok {
			lowest = p
		}
	}
	return lowest
}

func (p tagPlace) start() diag.Position {
	if len(p.tags) == 0 {
		return diag.Position{}
	}
	return p.file.position(p.tags[0])
}

// find returns the attribute that gives a slot its value.
func (p tagPlace) find(t *store.Table, slot store.Slot) (found xmlsrc.Attr, text string, ok bool) {
	exact := false
	for _, start := range p.tags {
		for _, a := range xmlsrc.NewScanner(p.file.File, nil).TagAt(start).Attrs {
			name := a.Name(p.file.Text)
			if s, known := t.Lookup(name); known && s == slot && (name == t.Name(slot) || !exact) {
				found, text, ok, exact = a, a.Value(p.file.Text), true, name == t.Name(slot)
			}
		}
	}
	return found, text, ok
}

// Locate makes a tagPlace the place of a store.Layer.
func (p tagPlace) Locate(t *store.Table, slot store.Slot) diag.Position {
	if a, _, ok := p.find(t, slot); ok {
		return p.file.position(a.Start)
	}
	return p.start()
}

// listPlace is the place of a layer that a format resolved.
type listPlace []Property

func (p listPlace) Locate(t *store.Table, slot store.Slot) (pos diag.Position) {
	for _, v := range p {
		if s, ok := t.Lookup(v.Name); ok && s == slot {
			pos = v.Pos
		}
	}
	return pos
}
