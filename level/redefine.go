package level

import (
	"errors"
	"fmt"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/define"
	"github.com/propbag/propbag/internal/reload"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
)

// SetTemplateValue is a push that no object gives its value to.
func (h *host) SetTemplateValue(v define.TemplateValue) error {
	l := h.level
	place, err := l.loader.TemplatePlace(v.Template)
	if err != nil {
		return err
	}
	if err := pushable(place.File); err != nil {
		return err
	}
	class, err := classdef.New(nil, "template", nil)
	if err != nil {
		return err
	}
	table := store.NewTable(class, true, nil, "")
	slot := table.Intern(v.Key)
	push := place.PushOf(table, slot, v.Text)
	return l.blueprint.Edit(v.Gesture, func(e *Edit) error {
		e.do(&pushStep{label: v.Label, loader: l.loader, file: place.File, template: v.Template, table: table, slot: slot, push: push})
		return nil
	})
}

// Reclassed works on a fresh load of the blueprint, in which each object has an element.
func (h *host) Reclassed(objects []bag.Object, class string) ([]define.Change, error) {
	l := h.level
	r, err := l.carry(nil)
	if err != nil {
		return nil, err
	}
	fresh := l.newScene(r.given, true)
	if err := fresh.load(); err != nil {
		return nil, err
	}
	partners := reload.PairByPlace(l.tree, fresh.tree)
	var changes []source.Change
	listed := map[*node]bool{}
	for _, o := range objects {
		n, err := (&Edit{level: l}).ownBranch(o, "given another class")
		switch {
		case err != nil:
			return nil, err
		case n.Is(store.Instance):
			return nil, errors.New("an instance stands for its prefab, and can't be given another class")
		case partners[n] == nil || !partners[n].Is(store.InFile):
			return nil, fmt.Errorf("%s has no element of its own in the level's file", l.tree.Path(n))
		case !listed[n]:
			listed[n] = true
			changes = append(changes, source.Change{Op: source.SetClass, Element: source.Handle(partners[n].Start()), Name: class})
		}
	}
	return l.changesOfRevision(fresh, changes, r.given)
}

// changesOfRevision returns what some changes make of a scene's own file and its parts.
func (l *Level) changesOfRevision(s *scene, changes []source.Change, before map[string]string) ([]define.Change, error) {
	main := s.loader.Main()
	revision := main.Document().Reader().Revise(changes)
	var list []define.Change
	for _, f := range s.loader.Files().All() {
		own := revision
		if f.IsPart() {
			own = partOf(revision, f)
		} else if f != main {
			continue
		}
		after, err := f.Bytes(own)
		if err != nil {
			return nil, err
		}
		if after != before[f.Path] {
			list = append(list, define.Change{Path: f.Path, Before: before[f.Path], After: after})
		}
	}
	return list, nil
}
