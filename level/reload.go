package level

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/splice"
	"github.com/propbag/propbag/internal/store"
)

// ErrUnsaved refuses a reload that would drop unsaved edits. [Level.Revert] drops
// them, and [Blueprint.Overwrite] keeps them.
var ErrUnsaved = errors.New("the file was changed by someone else, and has unsaved edits here")

// Files returns the paths of the files that the level is made of, and of those
// that it has looked for in vain. For a level from [Open] they are absolute.
func (l *Level) Files() []string {
	paths := slices.Concat(l.scene.paths(), l.troubled)
	if l.inMemory {
		paths = slices.DeleteFunc(paths, func(path string) bool { return path == l.path })
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (s *scene) paths() []string {
	return slices.AppendSeq(slices.Collect(maps.Keys(s.files)), maps.Keys(s.missing))
}

func (l *Level) stale(f *file) bool {
	return (!l.inMemory || f.path != l.path) && !l.storage.Holds(f.path, f.onDisk)
}

// Reload takes in changes to the level's files, and reports whether there were
// any. It is all or nothing: after an error the level is as it was.
//
// Objects keep their identity and their play state, and hooks run for exactly
// those whose effective values changed. Unsaved edits stay, unless their own file
// changed, which is [ErrUnsaved]. The undo history is cleared, unless only the
// templates of an XML level changed and the load is not strict.
func (l *Level) Reload() (bool, error) {
	s := l.scene
	if l.blueprint.editing {
		return false, errEditing
	}
	stale := map[*file]bool{}
	onlyTemplates := !l.options.Strict && s.main.translation == nil
	for _, f := range s.files {
		if l.stale(f) {
			if s.unsaved(f) {
				return false, fmt.Errorf("%s: %w", diag.Printable(f.Name), ErrUnsaved)
			}
			stale[f] = true
			onlyTemplates = onlyTemplates && slices.Contains(s.templateFiles, f) && f != s.main && s.byPath[f.path] == nil
		}
	}
	arrived := slices.ContainsFunc(slices.Collect(maps.Values(s.missing)), func(arrived func() bool) bool { return arrived() })
	sameFiles := !arrived && !s.rewired && l.classPath() == s.classPath && slices.Equal(l.templatePaths(), s.templatePaths)
	var err error
	switch {
	case len(stale) == 0 && sameFiles:
		return false, nil
	case onlyTemplates && sameFiles:
		err = l.reloadTemplates(stale)
	default:
		err = l.reloadAll(func(f *file) bool { return !stale[f] })
	}
	return err == nil, err
}

// Revert is like [Level.Reload], but drops unsaved edits and the undo history.
func (l *Level) Revert() error {
	if l.blueprint.editing {
		return errEditing
	}
	return l.reloadAll(nil)
}

// reloadAll loads the level again. Files that keep says to are taken as the
// blueprint has them; with nil none are.
func (l *Level) reloadAll(keep func(*file) bool) error {
	old, overlay := l.scene, map[string]string{}
	if l.inMemory {
		overlay[l.path] = old.main.onDisk
	}
	kept := map[*file]bool{} // whether each has unsaved edits
	for _, f := range old.files {
		if keep == nil || !keep(f) {
			continue
		}
		raw, r := f.loaded, old.renderFile(f, notBlueprint)
		if !r.Equal(splice.Whole(f.Text)) {
			var err error
			if raw, err = old.encode(f, r); err != nil {
				return err
			}
		}
		overlay[f.path], kept[f] = raw, !r.Equal(splice.Whole(f.saved))
	}
	_ = old.sync() // a field that has no text keeps its value unless its property changes
	fresh, err := l.loadScene(overlay, false)
	var plan *transplant
	saved := l.savedPlay
	if _, asBlueprint := kept[old.main]; asBlueprint {
		saved = nil
	}
	if err == nil {
		plan, err = planTransplant(baseline{old, saved}, fresh)
	}
	if l.troubled = fresh.paths(); err != nil {
		return err
	}
	for f, edited := range kept {
		if again := fresh.files[f.path]; again != nil {
			if again.onDisk = f.onDisk; edited {
				again.saved = ""
			}
		} else if edited {
			return fmt.Errorf("%s is no longer used, but has unsaved edits: %w", diag.Printable(f.Name), ErrUnsaved)
		}
	}
	if l.scene, l.troubled = fresh, nil; saved != nil {
		l.savedPlay = nil // it is part of the blueprint now
	}
	l.blueprint.forget()
	l.network.restart()
	l.logNew(old.problems)
	plan.carryOut()
	return nil
}

func (l *Level) logNew(before diag.List) {
	type gist struct{ file, message string }
	known := map[gist]bool{}
	for _, d := range before {
		known[gist{d.Pos.File, d.Message}] = true
	}
	l.log(slices.DeleteFunc(slices.Clone(l.scene.problems), func(d diag.Diagnostic) bool { return known[gist{d.Pos.File, d.Message}] }))
}

// reloadTemplates changes shapes in place, and so costs little however large the level is.
func (l *Level) reloadTemplates(stale map[*file]bool) error {
	s := l.scene
	files, templateFiles := maps.Clone(s.files), s.templateFiles
	maps.DeleteFunc(s.files, func(_ string, f *file) bool { return stale[f] })
	s.readTemplateFiles()
	set := s.resolveTemplates(&s.collector)
	warnings, err := s.conclude()
	if err != nil {
		s.files, s.templateFiles = files, templateFiles
		return err
	}
	for _, steps := range slices.Concat(l.blueprint.done, l.blueprint.undone) {
		if slices.ContainsFunc(steps, func(s step) bool { p, ok := s.(pushStep); return ok && stale[p.file] }) {
			l.blueprint.forget()
		}
	}
	_ = s.sync() // as in reloadAll
	s.templates = set
	was, before := s.refreshShapes(), s.problems
	s.problems = slices.DeleteFunc(slices.Clone(before), func(d diag.Diagnostic) bool {
		return d.Property == "template" && d.Code != diag.Repeated || slices.ContainsFunc(templateFiles, func(f *file) bool { return f.Name == d.Pos.File })
	})
	s.problems = slices.Concat(warnings, s.problems, s.templateProblems())
	l.logNew(before)
	if len(was) == 0 || !s.lively && len(l.listeners) == 0 {
		return nil
	}
	var changes []change
	for n := range s.root.Walk(0) { // an undo may bring back a removed one, with its bound fields
		if old := was[n.Rec.Shape()]; old != nil {
			changes = append(changes, change{n, n.Rec.Reshaped(old)})
		}
	}
	notify(changes)
	return nil
}

// templateProblems returns a diagnostic for each use of a missing or misspelled template.
func (s *scene) templateProblems() diag.List {
	var problems report.Collector
	messages := map[*store.Shape]string{}
	for _, k := range s.byClass {
		for shape := range k.table.Shapes() {
			if _, message := s.templateProblem(shape); message != nil {
				messages[shape] = message()
			}
		}
	}
	if len(messages) == 0 {
		return nil
	}
	seen := map[diag.Position]bool{}
	for n := range s.root.Walk(notCurrent) {
		if message := messages[n.Rec.Shape()]; message != "" {
			if d, _ := s.templateProblem(n.Rec.Shape()); problems.Admit(d.Severity, d.Code) {
				if d.Pos, d.Message = n.Rec.Where("template"), message; !seen[d.Pos] {
					seen[d.Pos] = true
					problems.Append(d)
				}
			}
		}
	}
	return problems.List()
}

type change struct {
	node       *node
	properties []string
}

// notify writes every bound field before it runs the first hook.
func notify(changes []change) {
	for _, c := range changes {
		c.node.Rec.Push(c.properties)
	}
	for _, c := range changes {
		if current(c.node) {
			c.node.Rec.Notify(c.properties...)
		}
	}
}
