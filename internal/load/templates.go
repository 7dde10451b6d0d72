package load

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/templatefile"
	"github.com/propbag/propbag/internal/tree"
	"github.com/propbag/propbag/templates"
)

// Templates returns the level's templates. The set is nil if they have an error.
func (ld *Loader) Templates() *templates.Set { return ld.templates }

// GivesTemplates reports whether the game has handed the level templates in place of any file.
func (ld *Loader) GivesTemplates() bool { return ld.config.Templates != nil }

// TemplatePaths returns the paths of the game's own templates files.
func (ld *Loader) TemplatePaths() []string {
	if ld.config.Templates != nil {
		return nil
	}
	var paths []string
	for _, name := range ld.config.TemplateFiles {
		paths = append(paths, ld.config.Files.FS.Clean(name))
	}
	if len(paths) == 0 {
		if found := ld.findCompanion("templates", ld.config.Formats.TemplateExtensions()); found != "" {
			paths = append(paths, found)
		}
	}
	return paths
}

// readTemplateFiles reads the templates files, and reports those that it can't.
func (ld *Loader) readTemplateFiles() {
	ld.templateFiles = nil
	if ld.config.Templates != nil {
		return
	}
	for _, path := range ld.withOverlays(ld.TemplatePaths(), len(ld.config.TemplateFiles) > 0, "templates", ld.config.Formats.TemplateExtensions()) {
		if f, err := ld.readDocument(path, ld.files.ReadOwn); err != nil {
			ld.fail(err)
		} else {
			ld.templateFiles = append(ld.templateFiles, f)
		}
	}
}

// resolveTemplates returns the templates that the files define, with what was pushed
// into them. The set is nil after an error.
func (ld *Loader) resolveTemplates(problems *report.Collector) *templates.Set {
	if ld.config.Templates != nil {
		return ld.config.Templates
	}
	read := ld.parseTemplates()
	problems.Add(read.problems...)
	return read.set
}

func (ld *Loader) defineTemplates(problems *report.Collector) *templates.Set {
	var all []templates.Definition
	for _, f := range ld.templateFiles {
		written, list := templatefile.Read(f.Pushed().Document())
		problems.Add(list...)
		for _, t := range written {
			if ld.config.Files.FS.OverlayOf(f.Path) != "" {
				all = overlayTemplate(all, definitionOf(t), problems)
			} else {
				all = append(all, definitionOf(t))
			}
		}
	}
	set, list, _ := templates.New(all...)
	problems.Add(list...)
	return set
}

func definitionOf(t templatefile.Template) templates.Definition {
	values := make([]templates.Value, len(t.Values))
	for i, v := range t.Values {
		values[i] = templates.Value{Key: v.Name, Text: v.Text, Pos: v.Pos}
	}
	return templates.Definition{Name: t.Name, Extends: t.Extends, Values: values, Pos: t.Pos}
}

// TemplatePlace returns the tags that define a template.
func (ld *Loader) TemplatePlace(name string) (fileset.Place, error) {
	for _, f := range slices.Backward(ld.templateFiles) {
		written, _ := templatefile.Read(f.Document())
		for _, t := range slices.Backward(written) {
			if t.Name == name {
				return fileset.Place{File: f, Tags: t.Tags}, nil
			}
		}
	}
	return fileset.Place{}, fmt.Errorf("template %s is from no file that the level has read", report.Quote(name))
}

// RefreshTemplates follows a push into a templates file, or the undoing of one.
func (ld *Loader) RefreshTemplates() store.FormerShapes {
	return ld.useTemplates(cmp.Or(ld.resolveTemplates(new(report.Collector)), ld.templates))
}

func (ld *Loader) useTemplates(set *templates.Set) store.FormerShapes {
	ld.templates = set
	former := store.FormerShapes{}
	for _, k := range ld.classes.kinds {
		maps.Copy(former, k.table.Refresh())
	}
	return former
}

// HoldsOnlyTemplates reports whether a file is used as a templates file and as nothing else.
func (ld *Loader) HoldsOnlyTemplates(f *fileset.File) bool {
	return slices.Contains(ld.templateFiles, f) && f != ld.main && ld.prefabs.byPath[f.Path] == nil
}

// RereadTemplates reads some templates files again. After an error nothing has
// changed. Otherwise use must be called, and gives the objects the new values.
func (ld *Loader) RereadTemplates(stale []*fileset.File) (use func() store.FormerShapes, err error) {
	oldFiles := ld.templateFiles
	var undos []func()
	for _, f := range stale {
		undos = append(undos, ld.files.Forget(f.Path))
	}
	ld.readTemplateFiles()
	set := ld.resolveTemplates(&ld.findings.pending)
	older := ld.findings.kept
	warnings, err := ld.findings.conclude()
	if err != nil {
		for _, undo := range undos {
			undo()
		}
		ld.templateFiles = oldFiles
		return nil, err
	}
	ld.findings.kept = older
	ld.findings.drop(func(d diag.Diagnostic) bool {
		inOldFile := slices.ContainsFunc(oldFiles, func(f *fileset.File) bool { return f.Name == d.Pos.File })
		return inOldFile || d.Property == "template" && d.Code != diag.Repeated
	})
	return func() store.FormerShapes {
		former := ld.useTemplates(set)
		ld.findings.kept = slices.Concat(warnings, ld.findings.kept, ld.checkTemplateUses(), ld.strayTemplateKeys())
		return former
	}, nil
}

// checkTemplateUses returns a diagnostic for each use of a missing or misspelled template.
func (ld *Loader) checkTemplateUses() diag.List {
	faulty := map[*store.Shape]diag.Diagnostic{}
	for _, k := range ld.classes.kinds {
		for shape := range k.table.Shapes() {
			if d, message := ld.templateProblem(shape); message != nil {
				d.Message = message()
				faulty[shape] = d
			}
		}
	}
	if len(faulty) == 0 {
		return nil
	}
	var problems report.Collector
	seen := map[diag.Position]bool{}
	for n := range tree.Current.Walk(ld.tree.Root()) {
		d, isFaulty := faulty[n.Rec.Shape()]
		if !isFaulty || !problems.Admit(d.Severity, d.Code) {
			continue
		}
		d.Pos = n.Rec.Where("template")
		if !seen[d.Pos] {
			seen[d.Pos] = true
			name, _ := n.Rec.Stored(store.TemplateSlot)
			ld.findings.subjects[d] = theText(n, store.TemplateSlot, name)
			problems.Append(d)
		}
	}
	return problems.List()
}

// templateProblem describes a shape's missing or misspelled template. If it has no
// such, message is nil.
func (ld *Loader) templateProblem(shape *store.Shape) (d diag.Diagnostic, message func() string) {
	name, _ := shape.TemplateName()
	d = diag.Diagnostic{Severity: diag.Warning, Code: diag.UnknownTemplate, Class: shape.Table.Class.Name(), Property: "template"}
	switch {
	case name == "", shape.Template != nil && shape.Template.Name() == name:
		return d, nil
	case shape.Template == nil:
		return d, func() string {
			return "unknown template " + report.Quote(name) + diag.DidYouMean(name, ld.templates.Names())
		}
	}
	d.Severity, d.Code = diag.Note, diag.Spelling
	return d, func() string {
		return fmt.Sprintf("template %s is taken as %s", report.Quote(name), report.Quote(shape.Template.Name()))
	}
}
