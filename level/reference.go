package level

import (
	"fmt"
	"slices"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
)

// Ref returns the object that a property of o names, by name or by address. Of
// several with that name it is the nearest, and one in the same instance first.
// An empty property gives nil; so does a dangling one, with a warning.
func Ref(o Object, property string) Object {
	text := o.Properties().String(property)
	l := Of(o)
	if l == nil || strings.TrimSpace(text) == "" {
		return nil
	}
	r := recordOf(o)
	found := l.scene.referents(r.Node(), text, inPrefab(r, property))
	if len(found) == 1 {
		return objectOf(found[0])
	}
	l.reporter.Once(r.Table().Class.Name(), property, "dangling", func() diag.Diagnostic {
		message := r.Blame(property, l.scene.dangling(text, found)).Error()
		return diag.Diagnostic{Pos: r.Where(property), Severity: diag.Warning, Code: diag.UnknownObject, Message: message}
	})
	return nil
}

// ReadRef is the quiet form of [Ref]: it returns the error instead of warning.
func ReadRef(o Object, property string) (Object, error) {
	r, l := recordOf(o), Of(o)
	text, err := r.TextOf(property)
	if err != nil || strings.TrimSpace(text) == "" {
		return nil, err
	}
	if l == nil {
		return nil, r.Blame(property, fmt.Errorf("%w: the object is in no level", ErrNotFound))
	}
	found := l.scene.referents(r.Node(), text, inPrefab(r, property))
	if len(found) != 1 {
		return nil, r.Blame(property, l.scene.dangling(text, found))
	}
	return objectOf(found[0]), nil
}

func (s *scene) dangling(text string, found []*node) error {
	if len(found) > 0 {
		return s.single(text, found)
	}
	return fmt.Errorf("%w: %s%s", ErrNotFound, report.Quote(text), s.suggestName(text))
}

// inPrefab reports whether a property's text stands in a prefab's file.
func inPrefab(r *store.Record, property string) bool {
	if r.Shape().Base == nil {
		return false
	}
	slot, ok := r.Table().Lookup(property)
	return ok && r.Source(slot) == store.FromPrefab
}

// referents returns what a reference from a node fits best. In a prefab's text,
// a path from the root starts at the instance.
func (s *scene) referents(from *node, text string, inPrefab bool) []*node {
	if found := s.nearest(from, text); len(found) > 0 {
		return found
	}
	a, err := address.Parse(text)
	if err != nil || a.Property != "" {
		return nil
	}
	// An address starts at the nearest instance, so that it means the same in each.
	for scope := home(from); ; scope = home(scope) {
		var found []*node
		if a.Absolute && inPrefab && scope.Is(store.Instance) {
			found, _ = follow(s, scope, address.Address{Absolute: true, Steps: a.Steps[1:]})
		} else {
			found, _ = s.walkAddress(scope, a)
		}
		if len(found) > 0 || scope.Parent == nil {
			return found
		}
	}
}

// nearest climbs from a node until a scope has matches. Those inside a nested
// instance count only once the enclosing instance has none of its own.
func (s *scene) nearest(from *node, name string) []*node {
	if h := foldHash(name); len(s.names.bucket(h))+len(s.names.later[h]) <= fewNamesakes {
		if all := s.named(s.root, name); len(all) <= 1 {
			return all
		}
	}
	var nested []*node
	for scope := from; scope != nil; scope = scope.Parent {
		boundary := scope.Parent == nil || scope != from && scope.Is(store.Instance)
		own := scope
		if !boundary {
			own = home(scope)
		}
		found := s.named(scope, name)
		if nested == nil {
			nested = slices.Clone(found)
		}
		if found = slices.DeleteFunc(found, func(n *node) bool { return home(n) != own }); len(found) > 0 {
			return found
		}
		if boundary && len(nested) > 0 {
			return nested
		}
	}
	return nil
}

// referenceTo returns the shortest text by which from can refer to a node.
func (s *scene) referenceTo(from, to *node) string {
	hits := func(text string) bool {
		found := s.referents(from, text, false)
		return len(found) == 1 && found[0] == to
	}
	if name := nameOf(to); hits(name) {
		return name
	}
	var below []address.Step
	for n := to; n.Parent != nil; n = n.Parent {
		if name := nameOf(n); name != "" && n != to {
			steps := below
			if nameOf(to) != "" {
				steps = []address.Step{{Text: nameOf(to)}}
			}
			for _, tail := range [][]address.Step{steps, below} {
				if text := (address.Address{Steps: append([]address.Step{{Text: name}}, tail...)}).String(); hits(text) {
					return text
				}
			}
		}
		below = slices.Insert(below, 0, address.Step{Text: n.Class(), Index: s.ranks.rank(n)})
	}
	return s.path(to)
}

// referenceSlots returns the slots of each table that are declared as references.
func (s *scene) referenceSlots() map[*store.Table][]store.Slot {
	slots := map[*store.Table][]store.Slot{}
	for _, k := range s.byClass {
		for slot := store.Slot(0); k.table.Declares(slot); slot++ {
			if p := k.table.Property(slot); p != nil && p.Kind() == classdef.Ref {
				slots[k.table] = append(slots[k.table], slot)
			}
		}
	}
	return slots
}
