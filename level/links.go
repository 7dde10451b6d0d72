package level

import (
	"errors"
	"slices"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/refs"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// links keeps the bound fields that hold objects on what their references give.
type links struct {
	// holders has the objects with such fields, in the order in which they were first written.
	holders []*store.Record
	isKnown map[*store.Record]bool
	doubt   doubt
}

// doubt says which references may give other objects than at the last [Level.relink].
type doubt uint8

const (
	doubtNone doubt = iota
	// doubtPlaces spares those that are the name of an object which is still there.
	doubtPlaces
	doubtAll
)

func (k *links) observe(e tree.Event) {
	switch e.Kind {
	case tree.Stored:
		if e.Slot == store.NameSlot {
			k.doubt = doubtAll
		}
	case tree.Linked, tree.RemovedOrReturned:
		k.doubt = max(k.doubt, doubtPlaces)
		if len(k.holders) > 0 && tree.Current.Has(e.Node) && hasNames(e.Node) { // a namesake may have come nearer
			k.doubt = doubtAll
		}
	case tree.Edited, tree.Spawned, tree.Released, tree.Rebound:
	default:
		k.doubt = doubtAll
	}
}

func hasNames(top *node) bool {
	for n := range top.Walk(0) {
		if tree.Name(n) != "" {
			return true
		}
	}
	return false
}

// relink follows a change of names or structure, before the game hears of it.
func (l *Level) relink() {
	k := &l.links
	extent := k.doubt
	if extent == doubtNone {
		return
	}
	k.doubt = doubtNone
	isCertain := func(text string, target *store.Record) bool {
		if extent == doubtAll || target == nil || target.Node() == nil {
			return false
		}
		return tree.Current.Has(target.Node()) && tree.Name(target.Node()) == text
	}
	for _, r := range l.currentHolders() {
		r.Relink(isCertain)
	}
}

// pinAssigned stores the objects that the game has assigned to fields, while they still have addresses.
func (l *Level) pinAssigned() {
	l.links.doubt = max(l.links.doubt, doubtPlaces)
	l.relink()
}

// currentHolders forgets the holders that have been removed, whose fields are written
// when they return. The list is the caller's, since a listener may spawn more.
func (l *Level) currentHolders() []*store.Record {
	k := &l.links
	k.holders = slices.DeleteFunc(k.holders, func(r *store.Record) bool {
		h, hosted := r.Table().Host.(*host)
		isGone := !hosted || h.level != l || r.Node() == nil || !tree.Current.Has(r.Node())
		if isGone {
			delete(k.isKnown, r)
		}
		return isGone
	})
	return slices.Clone(k.holders)
}

// warnOfLinks passes over a reference to an object that play has removed, which is no mistake.
func (l *Level) warnOfLinks(r *store.Record) {
	if !l.links.isKnown[r] {
		return
	}
	r.WarnOfLinks(func(property, text string) bool {
		if r.Node() == nil || l.catalogueOf(r, property) != nil {
			return false
		}
		return len(l.loader.Refs().Find(refs.RefOf(r.Node(), property, tree.Blueprint), text)) == 1
	})
}

func (l *Level) warnOfAllLinks() {
	for _, r := range l.currentHolders() {
		l.warnOfLinks(r)
	}
}

func (h *host) NoteLinks(r *store.Record) {
	k := &h.level.links
	if k.isKnown == nil {
		k.isKnown = map[*store.Record]bool{}
	}
	if !k.isKnown[r] {
		k.isKnown[r], k.holders = true, append(k.holders, r)
	}
}

func (h *host) InCatalogue(p *classdef.Property) bool { return h.scene.loader.CatalogueOf(p) != nil }

func (h *host) Follow(from *store.Record, property, text string) (*store.Record, error) {
	if h.scene != h.level.scene || from.Node() == nil { // its fields are written again when it arrives
		return nil, nil
	}
	target, err := h.level.follow(from, property, text)
	if target == nil {
		return nil, err
	}
	return recordOf(target), nil
}

var errOtherLevel = errors.New("an object can refer only to one in its own level")

func (h *host) Spell(from *store.Record, property string, to *store.Record) (string, error) {
	if c := h.scene.loader.CatalogueFor(from, property); c != nil {
		return c.Spell(to)
	}
	switch {
	case to.Table().Host != store.Host(h):
		return "", errOtherLevel
	case to.Node() == nil || !tree.Current.Has(to.Node()):
		return "", nil
	case from.Node() == nil: // it is about to be spawned
		return h.scene.tree.Path(to.Node()), nil
	}
	return h.scene.loader.Refs().Spell(refs.RefOf(from.Node(), property, tree.Current), to.Node()), nil
}

func (h *host) Pin(from *store.Record, property, text string, to *store.Record) {
	if h.scene.loader.CatalogueFor(from, property) == nil {
		h.level.pins.Put(from, property, text, to)
	}
}

func (h *host) Pinned(from *store.Record, property string) *store.Record {
	return h.level.pins.Target(from, property)
}

func (h *host) IsGone(from *store.Record, property, text string) bool {
	if target := h.Pinned(from, property); target != nil {
		return target.Node() == nil || !h.scene.tree.Keeps(target.Node())
	}
	if from.Node() == nil || h.scene.loader.CatalogueFor(from, property) != nil {
		return false
	}
	found := h.scene.loader.Refs().Find(refs.RefOf(from.Node(), property, tree.Blueprint), text)
	return len(found) == 1 && !h.scene.tree.Keeps(found[0])
}

func (h *host) ReferenceSetBy(instance *store.Record, parameter string) *classdef.Property {
	return h.scene.loader.ReferenceSetBy(instance, parameter)
}

func (h *host) Refer(from *store.Record, property string, to *store.Record) (string, error) {
	text, err := h.Spell(from, property, to)
	if err != nil {
		return "", err
	}
	if text == "" || from.Node() == nil && h.scene.loader.CatalogueFor(from, property) == nil {
		return "", errOtherLevel
	}
	h.Pin(from, property, text, to)
	return text, nil
}
