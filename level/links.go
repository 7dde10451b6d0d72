package level

import (
	"errors"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/refs"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// relink follows a change of names or structure, before the game hears of it.
func (l *Level) relink() { l.holders.Relink(&l.pins, l.isCurrent) }

// pinAssigned stores the objects that the game has assigned to fields, while they still have addresses.
func (l *Level) pinAssigned() {
	l.holders.DoubtAssignments()
	l.relink()
}

func (l *Level) isCurrent(r *store.Record) bool {
	h, hosted := r.Table().Host.(*host)
	return hosted && h.level == l && r.Node() != nil && tree.Current.Has(r.Node())
}

// warnOfLinks passes over a reference to an object that play has removed, which is no mistake.
func (l *Level) warnOfLinks(r *store.Record) {
	if !l.holders.Has(r) || !l.isCurrent(r) {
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
	for _, r := range l.holders.Current(l.isCurrent) {
		l.warnOfLinks(r)
	}
}

func (h *host) NoteLinks(r *store.Record) { h.level.holders.Note(r) }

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
