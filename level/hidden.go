package level

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/history"
	"github.com/propbag/propbag/internal/load"
	"github.com/propbag/propbag/internal/reload"
	"github.com/propbag/propbag/internal/save"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// This file takes hidden objects, which undo or redo can bring back, through a reload. The
// fresh load reads a text without them, so their nodes are only stand-ins. When one is wanted
// back, its element is merged in from the text of that time. So it returns with its comments,
// its spelling and all that its format alone knows of.

// earlierTexts has the bytes of the level's files at some reload, without and with the objects
// that were hidden then, by path.
type earlierTexts struct{ without, with map[string]string }

// hiddenFor returns what a reload into a fresh scene must know of the hidden objects.
func (l *Level) hiddenFor(fresh *scene, returning map[*node]bool) reload.Hidden {
	prepare := func(old, standIn *node) {
		taken := l.takenFrom(old)
		load.Underlay(standIn, taken.Inherited)
		fresh.copies[standIn] = save.Copied{Text: strings.Clone(taken.Text), Fixed: taken.Fixed, Inherited: taken.Inherited}
	}
	return reload.Hidden{Wanted: l.blueprint.history.Subjects(), Prepare: prepare, Returning: returning}
}

// hiddenElements returns the hidden objects that have more in the present text, or would have,
// than a stand-in can keep.
func (l *Level) hiddenElements() map[*node]bool {
	nodes := l.blueprint.history.Subjects()
	maps.DeleteFunc(nodes, func(n *node, _ bool) bool {
		if n.Released() || !n.Is(store.Deleted) || n.Is(store.Inner) || tree.FromPlay(n) || l.absent[n] != nil {
			return true
		}
		for below := range n.Walk(0) {
			if below.Is(store.InFile) || l.copies[below].Original != 0 || l.needsElements() {
				return false
			}
		}
		return true
	})
	return nodes
}

// needsElements reports whether the level's format keeps more of an object than its values.
func (l *Level) needsElements() bool {
	decoded := adapterOf(l.loader.Main())
	return decoded != nil && decoded.rewriter != nil
}

// textsWith returns the bytes of the level's own file and its parts, as the blueprint would
// have them with some hidden objects.
func (l *Level) textsWith(shown map[*node]bool) (map[string]string, error) {
	mark := func(deleted bool) {
		for n := range shown {
			l.tree.Mark(n, store.Deleted, deleted)
		}
	}
	mark(false)
	defer mark(true)
	texts := map[string]string{}
	for _, f := range l.loader.Files().All() {
		if !l.holdsObjects(f) {
			continue
		}
		raw, err := f.Bytes(l.blueprintOf(f))
		if err != nil {
			return nil, err
		}
		texts[f.Path] = raw
	}
	return texts, nil
}

// earlierTextsOf returns the present texts without and with some hidden objects. They are
// empty if the format refuses either.
func (l *Level) earlierTextsOf(hidden map[*node]bool) *earlierTexts {
	without, err := l.textsWith(nil)
	with, errWith := l.textsWith(hidden)
	if err != nil || errWith != nil {
		return &earlierTexts{}
	}
	for path := range without {
		if with[path] == without[path] {
			delete(with, path)
			delete(without, path)
		}
	}
	return &earlierTexts{without, with}
}

// carryHistory aims undo and redo at a fresh scene, before the plan is carried out.
func (l *Level) carryHistory(plan *reload.Plan, fresh *scene, r reloading) {
	partners, hidden := plan.Partners(), l.hiddenElements()
	var texts *earlierTexts
	for n := range hidden {
		if plan.IsStandIn(partners[n]) {
			if texts == nil {
				texts = l.earlierTextsOf(hidden)
			}
			fresh.absent[partners[n]] = texts
		}
	}
	for n, earlier := range l.absent {
		if plan.IsStandIn(partners[n]) {
			fresh.absent[partners[n]] = earlier
		}
	}
	pushes := pushRebasing{level: l, fresh: fresh, partners: partners, rewrites: r.rewrites}
	l.blueprint.history.Rebase(history.Rebasing{Old: l.tree, Fresh: fresh.tree, Partners: partners, Other: pushes.rebase})
}

// absentIn returns an object that an edit's steps of some verb bring back, and whose element
// only an earlier text has, or nil. Of nested ones it returns the outermost.
func (l *Level) absentIn(edit history.Edit, verb history.Verb) (outermost *node) {
	if len(l.absent) == 0 {
		return nil
	}
	for _, step := range edit {
		s := step.Subject()
		if s.Verb == verb && l.absent[s.Node] != nil && (outermost == nil || outermost.Under(s.Node)) {
			outermost = s.Node
		}
	}
	return outermost
}

// restoreElement gives a stand-in its element again, and leaves it hidden. If it can't, the
// object will be written from its values, where the format allows that.
func (l *Level) restoreElement(n *node) {
	record := n.Rec
	err := l.readWith(l.absent[n])
	if n = record.Node(); l.absent[n] == nil {
		return
	}
	delete(l.absent, n)
	if !l.needsElements() {
		return
	}
	message := fmt.Sprintf("this %s can't be brought back, since the file has changed around it", n.Class())
	if err != nil {
		message += ": " + err.Error()
	}
	l.log(diag.List{{Pos: diag.Position{File: l.Name()}, Severity: diag.Warning, Code: diag.UnknownObject, Class: n.Class(), Message: message}})
	l.tree.Discard(n)
	l.tree.Sweep()
}

// readWith loads the blueprint again from memory, with the hidden objects of an earlier text.
func (l *Level) readWith(earlier *earlierTexts) error {
	r, err := l.carry(nil)
	if err != nil {
		return err
	}
	r.returning = l.hiddenElements()
	texts, err := l.textsWith(r.returning)
	if err != nil {
		return err
	}
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		f, origin := l.loader.Files().Get(path), r.origins[path]
		if origin.Saved, err = l.savedText(f); err != nil {
			return err
		}
		r.given[path], r.origins[path] = texts[path], origin
		if with, differs := earlier.with[path]; differs {
			if r.given[path], err = l.mergePreferring(f, earlier.without[path], texts[path], with); err != nil {
				return err
			}
		}
	}
	for n, texts := range l.absent {
		if texts == earlier {
			r.returning[n] = true
		}
	}
	return l.reloadAll(r)
}
