package check

import (
	"fmt"
	"maps"
	"slices"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/templates"
)

// vocabulary has a setup's properties by folded name and former name.
type vocabulary struct {
	properties map[string][]*classdef.Property
	names      map[string]bool
	// withRecords are the classes that have lists or maps of records.
	withRecords []*classdef.Class
}

func vocabularyOf(s *game.Setup) vocabulary {
	v := vocabulary{properties: map[string][]*classdef.Property{}, names: map[string]bool{}}
	seen := map[*classdef.Property]bool{}
	for _, class := range s.Classes {
		for p := range class.Properties() {
			if seen[p] {
				continue
			}
			seen[p], v.names[p.Name()] = true, true
			if p.Of() != nil {
				v.withRecords = append(v.withRecords, class)
			}
			for _, name := range append(p.FormerNames(), p.Name()) {
				v.properties[names.Fold(name)] = append(v.properties[names.Fold(name)], p)
			}
		}
	}
	return v
}

// judge returns the code of what is wrong with a template's key in every class
// that has it, or "".
func (v vocabulary) judge(value templates.Value) (diag.Code, func() string) {
	declared := slices.Clone(v.properties[names.Fold(value.Key)])
	for _, class := range v.withRecords {
		if part := class.Property(value.Key); part != nil {
			declared = append(declared, part)
		}
	}
	some := func(is func(*classdef.Property) bool) bool { return slices.ContainsFunc(declared, is) }
	key := "template key " + report.Quote(value.Key)
	switch {
	case names.Alike(value.Key, "name"), names.Alike(value.Key, "template"):
		return diag.Unused, func() string { return key + " is ignored; it never comes from a template" }
	case len(declared) == 0 && store.IsIdentity(value.Key):
		return diag.Unused, func() string { return key + " tells no object from another; only an object's own does" }
	case len(declared) == 0:
		return diag.UnknownProperty, func() string {
			candidates := slices.Collect(maps.Keys(v.names))
			for _, class := range v.withRecords {
				candidates = slices.AppendSeq(candidates, store.PartNames(class.Properties(), value.Key))
			}
			return "no class has the " + key + diag.DidYouMean(value.Key, slices.Values(candidates))
		}
	case !some(func(p *classdef.Property) bool { return p.Check(value.Text) == nil }):
		return diag.BadValue, func() string { return fmt.Sprintf("%s: %v", key, declared[0].Check(value.Text)) }
	case !some(func(p *classdef.Property) bool { return names.Alike(p.Name(), value.Key) }):
		return diag.FormerName, func() string { return key + " is the former name of " + report.Quote(declared[0].Name()) }
	case !some(func(p *classdef.Property) bool { return p.Name() == value.Key }):
		return diag.Spelling, func() string { return key + " is taken as " + report.Quote(declared[0].Name()) }
	}
	return "", nil
}

// checkTemplateKeys reports a key only if it is at fault with every class file
// that its template is used with.
func (c *checker) checkTemplateKeys() {
	type fault struct {
		value   templates.Value
		code    diag.Code
		message func() string
	}
	var faults []fault
	excused := map[diag.Position]bool{}
	for _, d := range c.problems {
		if d.Code == diag.BadValue {
			excused[d.Pos] = true // a level has said it already, and named the class
		}
	}
	for _, s := range c.setups {
		if len(s.Classes) == 0 {
			continue
		}
		known := vocabularyOf(s)
		for t := range s.Templates.All() {
			for value := range t.Values() {
				if value.Template != t.Name() {
					continue
				}
				code, message := known.judge(value)
				if faults = append(faults, fault{value, code, message}); code == "" {
					excused[value.Pos] = true
				}
			}
		}
	}
	var out report.Collector
	for _, f := range faults {
		severity := diag.Warning
		if f.code == diag.Spelling {
			severity = diag.Note
		}
		if !excused[f.value.Pos] && out.Admit(severity, f.code) {
			out.Append(diag.Diagnostic{Pos: f.value.Pos, Severity: severity, Code: f.code, Property: f.value.Key, Message: f.message()})
		}
		excused[f.value.Pos] = true
	}
	c.problems = append(c.problems, out.List()...)
}

func usedTemplates(lvl *level.Level) map[*templates.Template]bool {
	used := map[*templates.Template]bool{}
	for o := range lvl.All() {
		if t := lvl.Templates().Find(o.Properties().String("template")); t != nil {
			used[t] = true
		}
	}
	return used
}

// findUnused reports the templates of these files that no level, script or used
// template names. A file whose levels don't all load can't be judged.
func (c *checker) findUnused(files []game.File, levels []outcome) {
	judged, used := map[string]bool{}, map[diag.Position]bool{}
	for _, f := range files {
		judged[c.ids.Of(f.Path)] = true
	}
	for _, path := range c.project.Options.TemplateFiles {
		judged[c.ids.Of(path)] = true
	}
	var use func(*templates.Template)
	use = func(t *templates.Template) {
		if t != nil && !used[t.Pos()] {
			used[t.Pos()] = true
			for parent := range t.Parents() {
				use(parent)
			}
		}
	}
	for _, o := range levels {
		for t := range o.templates {
			use(t)
		}
		for _, path := range o.setup.TemplateFiles {
			if o.broken && judged[c.ids.Of(path)] {
				judged[c.ids.Of(path)] = false
				c.problems = append(c.problems, diag.Diagnostic{
					Pos: diag.Position{File: path}, Severity: diag.Note, Code: diag.Unused,
					Message: "unused templates are not looked for, since " + o.path + " does not load",
				})
			}
		}
	}
	for _, s := range c.setups {
		for text := range c.scripts.strings {
			use(s.Templates.Find(text))
		}
	}
	var out report.Collector
	for _, s := range c.setups {
		for t := range s.Templates.All() {
			if !used[t.Pos()] && judged[c.ids.Of(t.Pos().File)] {
				out.Addf(t.Pos(), diag.Warning, diag.Unused, "template %s is never used", report.Quote(t.Name()))
			}
		}
	}
	c.problems = append(c.problems, out.List()...)
}
