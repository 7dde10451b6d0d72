package load

// This file finds what the game would otherwise ignore without a word. All of it is notes,
// since files and programs with these faults have loaded strictly.

import (
	"fmt"
	"maps"
	"slices"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
	"github.com/propbag/propbag/templates"
)

// noteUnboundFields reports the exported fields of the game's types that no property holds.
func (ld *Loader) noteUnboundFields() {
	var said map[string]bool
	for _, f := range ld.config.Factories {
		for class := f.Class; class != nil; class = class.Parent() {
			for _, u := range store.UnboundFields(class) {
				if said[u.Message] {
					continue
				}
				if said == nil {
					said = map[string]bool{}
				}
				said[u.Message] = true
				ld.findings.pending.Add(diag.Diagnostic{Severity: diag.Note, Code: diag.BadDeclaration, Class: class.Name(), Property: u.Property, Message: u.Message})
			}
		}
	}
}

// IsStrayTemplateKey reports whether a diagnostic of a load is about a template's key that no class has.
func IsStrayTemplateKey(d diag.Diagnostic) bool {
	return d.Code == diag.UnknownProperty && d.Severity == diag.Note && d.Class == "" && d.Property != ""
}

// strayTemplateKeys reports each key of a template that no class has, such as a field's
// name before it was renamed. An object without a declared class takes any key.
func (ld *Loader) strayTemplateKeys() diag.List {
	if !ld.classes.ofGame {
		return nil
	}
	var (
		problems report.Collector
		known    *vocabulary
	)
	for t := range ld.templates.All() {
		for v := range t.Values() {
			if v.Template != t.Name() || ld.classes.declaresInUse(v.Key) {
				continue
			}
			if known == nil {
				known = ld.vocabulary()
			}
			if !known.has(v) && problems.Admit(diag.Note, diag.UnknownProperty) {
				problems.Append(diag.Diagnostic{
					Pos: v.Pos, Severity: diag.Note, Code: diag.UnknownProperty, Property: v.Key,
					Message: fmt.Sprintf("no class has the key %s of template %s, which is ignored%s", report.Quote(v.Key), report.Quote(t.Name()), known.suggest(v.Key)),
				})
			}
		}
	}
	return problems.List()
}

// declaresInUse answers for most keys without a vocabulary.
func (c *classes) declaresInUse(name string) bool {
	const mostTried = 16
	for _, k := range c.bySpelling[:min(len(c.bySpelling), mostTried)] {
		if slot, ok := k.table.Find(name); ok && k.table.Declares(slot) {
			return true
		}
	}
	return false
}

// vocabulary is what a template's key can mean in one level.
type vocabulary struct {
	// spellings has each property's name by that and its former ones, folded.
	spellings map[string]string
	// withRecords are the classes that have lists or maps of records.
	withRecords []*classdef.Class
	// open has the templates that objects without a declared class use or inherit from.
	open map[string]bool
}

func (ld *Loader) vocabulary() *vocabulary {
	v := &vocabulary{spellings: map[string]string{}, open: map[string]bool{}}
	for _, class := range ld.Classes() {
		holdsRecords := false
		for p := range class.Properties() {
			holdsRecords = holdsRecords || p.Of() != nil
			for _, name := range append(p.FormerNames(), p.Name()) {
				v.spellings[names.Fold(name)] = p.Name()
			}
		}
		if holdsRecords {
			v.withRecords = append(v.withRecords, class)
		}
	}
	for name := range ld.classes.builtinProperties {
		v.spellings[names.Fold(name)] = name
	}
	for _, k := range ld.classes.kinds {
		for shape := range k.table.Shapes() {
			if k.table.Open {
				v.noteOpen(shape.Template)
			}
		}
	}
	return v
}

func (v *vocabulary) noteOpen(t *templates.Template) {
	if t != nil && !v.open[t.Name()] {
		v.open[t.Name()] = true
		for parent := range t.Parents() {
			v.noteOpen(parent)
		}
	}
}

func (v *vocabulary) has(value templates.Value) bool {
	return v.spellings[names.Fold(value.Key)] != "" || v.open[value.Template] ||
		slices.ContainsFunc(v.withRecords, func(c *classdef.Class) bool { return c.Property(value.Key) != nil })
}

func (v *vocabulary) suggest(key string) string {
	candidates := slices.Sorted(maps.Values(v.spellings))
	for _, class := range v.withRecords {
		candidates = slices.AppendSeq(candidates, store.PartNames(class.Properties(), key))
	}
	return diag.DidYouMean(key, slices.Values(candidates))
}

// beyondExtent reports a member that its own element or template cuts off with a length or keys.
func (c *checker) beyondExtent(r *store.Record) {
	for slot, why := range r.CutOff() {
		c.add(r, slot, diag.Unused, func() error { return why })
	}
}

// reportCutOff warns at a load of each member that a length or keys leave out. No read would
// ever meet it, as one does a bad value.
func (ld *Loader) reportCutOff() {
	anyLists := false
	for _, k := range ld.classes.kinds {
		anyLists = anyLists || k.table.HasLists()
	}
	if !anyLists {
		return
	}
	seen, reported := map[*store.Shape]bool{}, map[diag.Position]bool{}
	warn := func(n *tree.Node, values func() *store.Record) {
		r := values()
		for slot, why := range r.CutOff() {
			name := r.Table().Name(slot)
			d := diag.Diagnostic{Pos: r.Where(name), Severity: diag.Warning, Code: diag.Unused, Class: n.Class(), Property: name}
			if d.Pos.Line > 0 && reported[d.Pos] || !ld.findings.pending.Admit(d.Severity, d.Code) {
				continue
			}
			reported[d.Pos], d.Message = true, r.Blame(name, why).Error()
			ld.findings.pending.Append(d)
			ld.findings.subjects[d] = subject{recheck: func() bool { return tree.Current.Has(n) && isCutOff(values(), slot) }}
		}
	}
	for n := range tree.Current.Walk(ld.tree.Root()) {
		if !n.Rec.Table().HasLists() {
			continue
		}
		warn(n, func() *store.Record { return n.Rec })
		if shape := n.Rec.Shape(); !seen[shape] {
			seen[shape] = true
			warn(n, func() *store.Record { return bareOf(n.Rec.Shape()) })
		}
	}
}

func isCutOff(r *store.Record, slot store.Slot) bool {
	return maps.Collect(r.CutOff())[slot] != nil
}

// bareOf returns a record of no object, which has only what a shape gives.
func bareOf(shape *store.Shape) *store.Record {
	bare := new(store.Record)
	bare.Reshape(shape)
	return bare
}
