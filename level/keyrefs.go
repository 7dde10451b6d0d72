package level

import (
	"fmt"
	"slices"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/refs"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// keyRefs follows the references that a format spells by its own keys, which no [classdef.Ref]
// keeps right: those of [documentHooks.RefersByKey], and the items of [documentHooks.NameLists].
type keyRefs struct {
	level   *Level
	decoded *adapter
}

// keyRefs returns false if the level's format has no such references.
func (l *Level) keyRefs() (keyRefs, bool) {
	decoded := adapterOf(l.loader.Main())
	return keyRefs{l, decoded}, decoded != nil && (decoded.hooks.Key != nil || len(decoded.hooks.NameLists) > 0)
}

// keyOf returns "" for an object that can't be referred to.
func (k keyRefs) keyOf(n *node) string {
	switch {
	case n.Is(store.Inner):
		return ""
	case k.decoded.hooks.Key != nil:
		return k.decoded.hooks.Key(k.level.elementOf(k.decoded, n))
	}
	name, _ := k.level.tree.Record(n, tree.Blueprint).Stored(store.NameSlot)
	return name
}

var _ refs.Keyed = (*host)(nil)

func (h *host) KeyOf(r *store.Record) string {
	if k, hasAny := h.level.keyRefs(); hasAny && !tree.FromPlay(r.Node()) {
		return k.keyOf(r.Node())
	}
	return ""
}

func (h *host) RefersByKey(r *store.Record, property string) bool {
	k, hasAny := h.level.keyRefs()
	return hasAny && !r.Node().Is(store.Inner) && !tree.FromPlay(r.Node()) && k.refers(r.Node(), property)
}

// keyRef is one property's keys.
type keyRef struct {
	slot store.Slot
	keys []string
}

// mentioning returns those of an object's own references in the blueprint that have a wanted key.
func (k keyRefs) mentioning(n *node, wanted func(key string) bool) []keyRef {
	if n.Is(store.Inner) {
		return nil
	}
	var found []keyRef
	for slot, o := range k.level.tree.Record(n, tree.Blueprint).Overrides() {
		keys, _ := classdef.Parse[[]string](o.Text) // what is no list has no keys
		if slices.ContainsFunc(keys, wanted) && k.refers(n, n.Rec.Table().Name(slot)) {
			found = append(found, keyRef{slot, keys})
		}
	}
	return found
}

func (k keyRefs) refers(n *node, property string) bool {
	if slices.Contains(k.decoded.hooks.NameLists[n.Class()], property) {
		return true
	}
	return k.decoded.hooks.RefersByKey != nil && k.decoded.hooks.RefersByKey(k.level.elementOf(k.decoded, n), property)
}

// aimKeysAtCopies makes the references among some originals lead from copy to copy. The
// copies are complete, and not linked yet.
func (l *Level) aimKeysAtCopies(copies map[*node]*node) error {
	k, hasAny := l.keyRefs()
	if !hasAny {
		return nil
	}
	copied := map[string]string{}
	for original, c := range copies {
		if key := k.keyOf(original); key != "" {
			copied[key] = k.keyOf(c)
		}
	}
	isCopied := func(key string) bool { return copied[key] != "" }
	for _, c := range copies {
		for _, ref := range k.mentioning(c, isCopied) {
			for i, key := range ref.keys {
				if isCopied(key) {
					ref.keys[i] = copied[key]
				}
			}
			text, err := classdef.Format(ref.keys)
			if err != nil {
				return err
			}
			c.Rec.Put(ref.slot, store.Given(text))
		}
	}
	return nil
}

// checkKeys warns of each reference to an object that an edit has removed.
func (l *Level) checkKeys() diag.List {
	k, hasAny := l.keyRefs()
	if !hasAny {
		return nil
	}
	removed := k.removed()
	if len(removed) == 0 {
		return nil
	}
	var problems report.Collector
	isRemoved := func(key string) bool { return removed[key] != nil }
	for n := range tree.Blueprint.Walk(l.tree.Root()) {
		for _, ref := range k.mentioning(n, isRemoved) {
			property, key := n.Rec.Table().Name(ref.slot), ref.keys[slices.IndexFunc(ref.keys, isRemoved)]
			problems.Add(diag.Diagnostic{
				Pos: n.Rec.Where(property), Severity: diag.Warning, Code: diag.UnknownObject, Class: n.Class(), Property: property,
				Message: fmt.Sprintf("%s refers to the %s %s, which was removed", diag.Printable(property), diag.Printable(removed[key].Class()), report.Quote(key)),
			})
		}
	}
	return problems.List()
}

// removed returns, by their keys, the objects that edits have removed since the file was
// decoded. Of earlier ones the format has warned by itself.
func (k keyRefs) removed() map[string]*node {
	removed := map[string]*node{}
	var visit func(n *node)
	visit = func(n *node) {
		if k.level.absent[n] != nil {
			return
		}
		if !tree.Blueprint.Has(n) {
			removed[k.keyOf(n)] = n
		}
		for child := range n.Children(store.Spawned) {
			visit(child)
		}
	}
	visit(k.level.tree.Root())
	delete(removed, "")
	return removed
}
