package level

import (
	"cmp"
	"iter"
	"slices"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/bridge"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/tree"
)

// This file serves package internal/private, which documents each method.

type (
	documentHooks = bridge.Document[Element, Property, Source]
	elementExtras = bridge.Element[Element]
)

// formatAccess is [bridge.Formats].
type formatAccess struct{}

func init() { bridge.Formats = formatAccess{} }

func (formatAccess) Document(doc *Document) *documentHooks { return &doc.hooks }
func (formatAccess) Element(e *Element) *elementExtras     { return &e.extras }

func (formatAccess) WithTemplate(layer Inherited, template *Source) Inherited {
	layer.template = template
	return layer
}

func (formatAccess) Beside(s *Source, pattern string, accept func(name string) bool) []string {
	if s.isAlone() {
		return nil
	}
	return s.formats.loader.Files().Beside(s.file.Path, pattern, accept)
}

func (formatAccess) Classes(s *Source) []*classdef.Class {
	if s.isAlone() {
		return nil
	}
	return s.formats.loader.GameClasses()
}

func (h *host) BlueprintValues(o Object) iter.Seq[bag.Value] {
	n := h.level.member(o)
	if n == nil || !tree.Blueprint.Has(n) {
		return func(func(bag.Value) bool) {}
	}
	return bag.List((*bag.Bag)(h.level.tree.Record(n, tree.Blueprint).Copy())) // a copy has no bound fields
}

func (h *host) NextChanges() (undo, redo []Change) {
	done, undone := h.level.blueprint.history.Next()
	return changesOf(done), changesOf(undone)
}

func (*host) DuplicateAll(e *Edit, objects []Object) ([]Object, error) {
	return e.duplicateAll(objects)
}

func (h *host) Searches() []fileset.Search {
	list := slices.Clone(h.level.sought().Searches)
	slices.SortFunc(list, func(a, b fileset.Search) int {
		return cmp.Or(cmp.Compare(a.Folder, b.Folder), cmp.Compare(a.Pattern, b.Pattern))
	})
	return slices.Compact(list)
}

func (h *host) Builtins(o Object) (classes, properties []string) {
	n := h.level.member(o)
	if n == nil {
		return nil, nil
	}
	a := adapterOf(h.level.loader.ElementOf(n).File)
	if a == nil {
		return nil, nil
	}
	return slices.Clone(a.builtinClasses), slices.Clone(a.builtinProperties)
}

func (h *host) FormatTemplate(o Object) string {
	n := h.level.member(o)
	if n == nil {
		return ""
	}
	if path := formatTemplate(n); path != "" {
		return h.level.loader.Files().Get(path).Name
	}
	return ""
}

func (h *host) Native(o Object) any {
	n := h.level.member(o)
	if n == nil {
		return nil
	}
	place := h.level.loader.ElementOf(n)
	a := adapterOf(place.File)
	if a == nil {
		return nil
	}
	return a.entries[a.index(place.Tags[0])].extras.Native
}

// Native returns the root element's. It speaks for the whole file, also where that is a
// prefab, whose root is no object.
func (a *adapter) Native() any { return a.entries[0].extras.Native }
