// Package rename changes the name of a property, a class, a template or an object in all of a
// game's files. Each override and reference still leads to the same object afterwards.
//
// It records no progress. Each file is replaced atomically, and its content shows whether it has
// been renamed. So running the same request again finishes an interrupted rename. The exception is
// renaming a class to one that exists, since that changes which object a path such as crate[1]
// means.
package rename

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/propbag/propbag/cmd/levelio/internal/rewrite"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/level"
)

// editor makes one kind of rename in each kind of file.
type editor interface {
	// survey sees every level, one at a time, before any file is edited.
	survey(lvl *level.Level, s *game.Setup)
	classes(d *document, s *game.Setup)
	templates(d *document, setups []*game.Setup)
	level(d *levelDocument)
	// mentions reports whether a script's call may rely on the old name.
	mentions(call game.Call) bool
}

type planner struct {
	// entry is the object that is renamed, as other files may name it.
	entry renamedEntry

	Request
	editor
	project *game.Project
	ids     game.Identities
	// setups has each level's by its identity, and all has every one in use.
	setups map[string]*game.Setup
	all    []*game.Setup
	// filesRead has the paths that each level's load has read, by the level's identity.
	filesRead map[string][]string

	tiled tiledFiles

	plan     rewrite.Plan
	seen     map[string]bool
	finished []diag.Position
}

func newPlanner(p *game.Project, r Request, e editor) *planner {
	return &planner{
		Request: r, editor: e, project: p, ids: game.Identities{}, tiled: newTiledFiles(),
		setups: map[string]*game.Setup{}, filesRead: map[string][]string{}, seen: map[string]bool{},
	}
}

// Prepare reads and checks the files at and below the paths, with the classes,
// templates and prefabs that they use. It writes nothing.
func Prepare(p *game.Project, paths []string, r Request) rewrite.Plan {
	n := newPlanner(p, r, r.editor())
	var files []game.File
	files, n.plan.Problems = p.Scan(paths...)
	n.addTiledProjects(files)
	levels := n.load(files)
	n.chooseEditor()
	if n.plan.Problems = game.Errors(n.plan.Problems); len(n.plan.Problems) > 0 {
		return n.plan
	}
	shared := n.editDefinitions()
	game.Each(p, levels, n.editLevel, func(_ game.File, d *document) { n.take(d) })
	n.editTiledProjects(files)
	n.keepAims(levels, nil)
	n.putIncludersFirst()
	n.warnOfIdentity()
	n.warnOfOthers(shared, files)
	n.warnOfSkipped(game.Having(game.Unrelated, files))
	n.warnOfScripts(game.Having(game.Script, files))
	n.warnOfOverlays(paths)
	switch {
	case n.plan.Problems.Err() != nil:
	case len(n.plan.Files) == 0 && len(n.finished) == 0:
		n.plan.Problems = append(n.plan.Problems, diag.Diagnostic{
			Severity: diag.Error, Code: r.unknown(),
			Message: fmt.Sprintf("no file has the %s %s%s", r.Of, report.Quote(r.qualified()), diag.DidYouMean(r.qualified(), maps.Keys(n.seen))),
		})
	case len(n.plan.Files) > 0 && len(n.finished) > 0:
		n.plan.Problems = append(n.plan.Problems, diag.Diagnostic{
			Pos: n.finished[0], Severity: diag.Note, Code: diag.Repeated,
			Message: report.Quote(r.New) + " is here already; the files that still have " + report.Quote(r.Old) + " join it",
		})
	}
	return n.plan
}

func (n *planner) use(s *game.Setup) *game.Setup {
	if !slices.Contains(n.all, s) {
		n.all, n.plan.Problems = append(n.all, s), append(n.plan.Problems, s.Problems...)
	}
	return s
}

// load returns the levels among the files, and their prefabs.
func (n *planner) load(files []game.File) []game.File {
	for _, f := range files {
		if f.Role == game.Classes || f.Role == game.Templates {
			n.use(n.project.SetupOf(f))
		}
	}
	levels := game.Having(game.Level, files)
	for _, f := range levels {
		n.setups[n.ids.Of(f.Path)] = n.use(n.project.SetupOf(f))
	}
	type loaded struct {
		*level.Level
		err error
	}
	game.Each(n.project, slices.Clone(levels), func(f game.File) loaded {
		lvl, err := n.project.Open(f.Path, n.project.SetupOf(f))
		return loaded{lvl, err}
	}, func(f game.File, l loaded) {
		if n.plan.Problems = append(n.plan.Problems, game.Problems(f.Path, l.err)...); l.err != nil {
			return
		}
		s := n.project.SetupOf(f)
		n.survey(l.Level, s)
		n.filesRead[n.ids.Of(f.Path)] = l.Files()
		for _, path := range game.Prefabs(l.Level) {
			own := n.setups[n.ids.Of(path)]
			if own == nil {
				levels = append(levels, game.File{Path: path, Role: game.Level})
			}
			if own == nil || own.ClassFile == "" && s.ClassFile != "" { // a prefab has the classes of its level
				n.setups[n.ids.Of(path)] = s
			}
		}
		levels = append(levels, n.surveyTiled(l.Level, s)...)
	})
	return levels
}

// editDefinitions edits each class and templates file once, and returns those that change.
func (n *planner) editDefinitions() (changed []string) {
	var files []game.File
	users := map[string][]*game.Setup{}
	for _, s := range n.all {
		for _, f := range s.Files() {
			id := n.ids.Of(f.Path)
			if users[id] = append(users[id], s); len(users[id]) == 1 {
				files = append(files, f)
			}
		}
	}
	slices.SortStableFunc(files, func(a, b game.File) int { return int(b.Role) - int(a.Role) })
	for _, f := range files {
		d, setups := readDocument(n.project, f.Path), users[n.ids.Of(f.Path)]
		if d.root != nil && f.Role == game.Classes {
			n.classes(d, setups[0])
		} else if d.root != nil {
			n.templates(d, setups)
		}
		if n.take(d.finish()); len(d.edits) > 0 {
			changed = append(changed, f.Path)
		}
	}
	return changed
}

func (n *planner) editLevel(f game.File) *document {
	s := n.setups[game.Identity(f.Path)]
	if s == nil {
		s = n.project.SetupOf(f)
	}
	d := readLevel(n.project, f.Path, s)
	if d.loaded != nil && isTiled(d.format) {
		n.outlineTiled(d, false)
	}
	if d.root != nil {
		n.level(d)
	}
	return d.finish()
}

func (n *planner) take(d *document) {
	maps.Copy(n.seen, d.seen)
	n.plan.Problems = append(n.plan.Problems, d.problems.List()...)
	if d.rewrite != nil {
		n.plan.Files = append(n.plan.Files, *d.rewrite)
	} else if d.newAt != nil && len(d.edits) == 0 {
		n.finished = append(n.finished, *d.newAt)
	}
}

// warnOfIdentity is for a property by which objects are known. A game may have its own of that name.
func (n *planner) warnOfIdentity() {
	for _, name := range []string{n.Old, n.New} {
		if n.Of == Property && store.IsIdentity(name) {
			n.warn(diag.Position{}, report.Quote(name)+" says which object is which, so this rename changes what save games and overrides go by")
		}
	}
}

// warnOfOthers finds the levels outside the paths that rely on a name in a
// shared file that changes.
func (n *planner) warnOfOthers(shared []string, given []game.File) {
	var others []game.File
	for _, path := range shared {
		among := func(f game.File) bool { return !f.Named && n.ids.Of(f.Path) == n.ids.Of(path) }
		flagged := func(named string) bool { return named != "" && n.ids.Of(named) == n.ids.Of(path) }
		if slices.ContainsFunc(given, among) || flagged(n.project.Options.ClassFile) || slices.ContainsFunc(n.project.Options.TemplateFiles, flagged) {
			continue
		}
		files, _ := n.project.Scan(filepath.Dir(path))
		for _, f := range game.Having(game.Level, files) {
			if s := n.project.SetupOf(f); n.setups[n.ids.Of(f.Path)] == nil && n.project.Swapped(s, path, path) != nil {
				n.setups[n.ids.Of(f.Path)], others = s, append(others, f)
			}
		}
	}
	game.Each(n.project, others, n.editLevel, func(_ game.File, d *document) {
		if len(d.edits) > 0 {
			n.warn(d.edits[0].pos(), "this level is outside the paths, and keeps the old name; run the same rename on it")
		}
	})
}

// warnOfSkipped finds the name in XML that was taken for another program's.
func (n *planner) warnOfSkipped(files []game.File) {
	files = slices.DeleteFunc(files, func(f game.File) bool {
		return level.FormatFor(f.Path) != level.XML() || n.setups[n.ids.Of(f.Path)] != nil
	})
	game.Each(n.project, files, n.editLevel, func(_ game.File, d *document) {
		if len(d.edits) > 0 {
			n.warn(d.edits[0].pos(), "this file doesn't look like a level, and keeps the old name; give its own path to rename in it")
		}
	})
}

func (n *planner) warnOfScripts(files []game.File) {
	for _, f := range files {
		lua, _ := game.ReadScript(f.Path) // one that can't be read is no reason to stop
		for _, call := range lua.Calls {
			if n.mentions(call) {
				n.warn(call.Pos, "this call may use the old name; scripts are not rewritten")
			}
		}
	}
}

func (n *planner) warn(pos diag.Position, message string) {
	n.plan.Problems = append(n.plan.Problems, diag.Diagnostic{Pos: pos, Severity: diag.Warning, Code: diag.FormerName, Message: message})
}
