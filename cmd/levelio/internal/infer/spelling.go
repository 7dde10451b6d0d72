package infer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
)

// A load takes a name in any letter case. So all spellings of a name are learned
// from together, under the commonest, and the others are worth only a note.

// joinClasses leaves one class for all spellings of each name.
func (l *learner) joinClasses() {
	list := slices.SortedFunc(maps.Values(l.classes), func(a, b *class) int {
		return cmp.Or(b.count()-a.count(), strings.Compare(a.name, b.name))
	})
	usual := map[string]*class{}
	for _, c := range list {
		into := usual[names.Fold(c.name)]
		if into == nil {
			usual[names.Fold(c.name)] = c
			continue
		}
		l.noteSpelling(c.uses, diag.Diagnostic{Class: c.name}, "class", c.name, into.name)
		into.absorb(c)
		delete(l.classes, c.name)
	}
}

// joinProperties leaves one property for all spellings of each name, in the place of
// the first. Spellings stay apart if an element has two of them. A load can't tell which
// of those a third one means, so that is reported, unless it is the commonest.
func (l *learner) joinProperties(c *class) {
	usual, apart := map[string]*property{}, map[string][]string{}
	for _, p := range c.order {
		folded := names.Fold(p.name)
		if c.twofold[p.name] {
			apart[folded] = append(apart[folded], report.Quote(p.name))
		}
		if best := usual[folded]; best == nil || p.count() > best.count() || p.count() == best.count() && c.twofold[p.name] {
			usual[folded] = p
		}
	}
	var order []*property
	placed := map[*property]bool{}
	for _, p := range c.order {
		folded := names.Fold(p.name)
		into := usual[folded]
		switch {
		case folded == "name" || folded == "template": // every object has these
			if p.name != folded {
				l.noteSpelling(p.uses, diag.Diagnostic{Class: c.name, Property: p.name}, "property", p.name, folded)
			}
			continue
		case c.twofold[p.name]:
			into = p
		case p != into && len(apart[folded]) > 0:
			l.reject(p.uses, diag.Diagnostic{Code: diag.UnknownProperty, Class: c.name, Property: p.name},
				fmt.Sprintf("suspected typo: property %s (%s); did you mean %s?", report.Quote(p.name), times(p.count()), strings.Join(apart[folded], " or ")))
			delete(c.properties, p.name)
			continue
		case p != into:
			l.noteSpelling(p.uses, diag.Diagnostic{Class: c.name, Property: p.name}, "property", p.name, into.name)
			into.absorb(p)
			delete(c.properties, p.name)
		}
		if !placed[into] {
			placed[into] = true
			order = append(order, into)
		}
	}
	c.order = order
}

func (l *learner) noteSpelling(u uses, d diag.Diagnostic, what, name, usual string) {
	d.Pos, d.Severity, d.Code = l.position(u.places[0]), diag.Note, diag.Spelling
	d.Message = fmt.Sprintf("%s %s (%s) is taken as %s", what, report.Quote(name), times(u.count()), report.Quote(usual))
	l.findings = append(l.findings, d)
}

// twofoldNames adds the spellings of each name that one element of an object has in several.
func twofoldNames(o *object, into map[string]bool) {
	isUnusual := func(v value) bool { return names.Fold(v.name) != v.name }
	if !slices.ContainsFunc(o.values, isUnusual) { // of two spellings, one is not the folded one
		return
	}
	type placed struct {
		folded, source string
		layer          bag.Layer
	}
	spellings := make(map[placed]string, len(o.values))
	for _, v := range o.values {
		key := placed{names.Fold(v.name), v.source, v.layer}
		if other, seen := spellings[key]; seen && other != v.name {
			into[other], into[v.name] = true, true
		}
		spellings[key] = v.name
	}
}
