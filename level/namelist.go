package level

import (
	"errors"
	"fmt"
	"slices"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

var errRefersToPlay = errors.New("the blueprint can't refer to an object that play spawned")

// listed returns the records of the objects that an edit puts into a list of n's.
func (e *Edit) listed(n *node, objects []Object) ([]*store.Record, error) {
	records := make([]*store.Record, len(objects))
	for i, o := range objects {
		target, err := e.node(o)
		if err != nil {
			return nil, err
		}
		if !tree.FromPlay(n) && !tree.Blueprint.Has(target) {
			return nil, errRefersToPlay
		}
		records[i] = target.Rec
	}
	return records, nil
}

func (h *host) ListOf(objects []*store.Record) (string, error) {
	items := make([]string, len(objects))
	for i, r := range objects {
		if r == nil || r.Node() == nil || r.Table().Host != store.Host(h) || !tree.Current.Has(r.Node()) {
			return "", errors.New("an object can refer only to one in its own level")
		}
		var err error
		if items[i], err = h.scene.listItem(r.Node()); err != nil {
			return "", err
		}
	}
	return classdef.Format(items)
}

// RespellList turns the addresses in one of the [documentHooks.NameLists] into names.
func (h *host) RespellList(r *store.Record, property, text string) (string, error) {
	decoded, t := adapterOf(h.scene.loader.Main()), h.scene.tree
	if decoded == nil || !slices.Contains(decoded.hooks.NameLists[r.Table().Class.Name()], property) {
		return text, nil
	}
	items, err := classdef.Parse[[]string](text)
	if err != nil {
		return "", err
	}
	given := slices.Clone(items)
	for i, item := range given {
		a, err := address.Parse(item)
		if err != nil || a.Property != "" {
			continue
		}
		// What finds no object is left for the format to judge, since it may be in another file.
		if found, _ := t.Find(a); len(found) == 1 {
			if items[i], err = h.scene.listItem(found[0]); err != nil {
				return "", err
			}
		}
	}
	if slices.Equal(items, given) {
		return text, nil
	}
	return classdef.Format(items)
}

// listItem returns an object's name. Nothing keeps the items of a list on their objects,
// so a place won't do.
func (s *scene) listItem(n *node) (string, error) {
	name := tree.Name(n)
	if name == "" || len(s.tree.View(tree.Current).Named(s.tree.Root(), name)) != 1 {
		return "", fmt.Errorf("a list holds objects by name, and %s has none of its own", diag.Printable(s.tree.Path(n)))
	}
	return name, nil
}
