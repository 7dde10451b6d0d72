// Package check finds the mistakes in a game's levels, templates, classes and scripts.
package check

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/workshop"
)

// Options ask for more than the usual checks.
type Options struct {
	// Strict makes each warning an error.
	Strict bool
	// Unused reports templates that nothing uses.
	Unused bool
	// Redundant reports overrides that only repeat the inherited value.
	Redundant bool
	// Summaries fills in the report's Levels.
	Summaries bool
}

// Report is the outcome of a check.
type Report struct {
	// Checked counts the files that were read, and Skipped names those that are
	// not the game's data.
	Checked int
	Skipped []string
	// Problems has each problem once, in the order of their places.
	Problems diag.List
	// Levels has the levels and prefabs among the files.
	Levels []Level
}

// Level is what a check has learned of a level or a prefab.
type Level struct {
	Path string
	// Failure says why the game can't load it. The fields below may then be empty.
	Failure diag.List
	Format  string
	// Kind is what its own text shows it to be.
	Kind workshop.Kind
	// Files has the absolute paths of all that it is made of. Prefabs and Catalogues are some of those.
	Files, Prefabs, Catalogues []string
}

// Count returns the number of problems of a severity.
func (r Report) Count(severity diag.Severity) int {
	n := 0
	for _, d := range r.Problems {
		if d.Severity == severity {
			n++
		}
	}
	return n
}

type checker struct {
	Options
	project *game.Project
	ids     game.Identities
	scripts *scripts
	// setups are in the order of their first use.
	setups   []*game.Setup
	checked  map[string]bool
	skipped  []string
	problems diag.List
}

// Run checks the files at and below the paths, with the classes, templates and
// prefabs that they use.
func Run(p *game.Project, paths []string, options Options) Report {
	c := checker{Options: options, project: p, ids: game.Identities{}, checked: map[string]bool{}}
	var files []game.File
	files, c.problems = p.Scan(paths...)
	c.readScripts(game.Having(game.Script, files))
	levels := c.checkLevels(game.Having(game.Level, files))
	for _, f := range files {
		switch f.Role {
		case game.Unrelated:
			c.skipped = append(c.skipped, f.Path)
		case game.Patch:
			c.passOverPatch(f)
		case game.Classes, game.Templates:
			if !c.checked[c.ids.Of(f.Path)] {
				c.use(p.SetupOf(f))
			}
		default:
		}
	}
	c.checkOverlaysAreUsed(paths, levels)
	c.checkTemplateKeys()
	if options.Unused {
		c.findUnused(game.Having(game.Templates, files), levels)
	}
	c.problems = append(c.problems, c.scripts.problems()...)
	if len(c.checked) == 0 && c.problems.Err() == nil {
		c.problems = append(c.problems, nothingFound(paths)...)
	}
	slices.Sort(c.skipped)
	r := Report{Checked: len(c.checked), Skipped: c.skipped, Problems: c.distinct()}
	for i := 0; options.Summaries && i < len(levels); i++ {
		r.Levels = append(r.Levels, levels[i].summary)
	}
	return r
}

// nothingFound keeps a wrong path, or an empty checkout, from passing for sound data.
func nothingFound(paths []string) diag.List {
	var list diag.List
	for _, path := range paths {
		list = append(list, diag.Diagnostic{
			Pos: diag.Position{File: path}, Severity: diag.Error, Code: diag.MissingFile,
			Message: "found no level, templates file, class file or script to check; --verbose names what is passed over",
		})
	}
	return list
}

func (c *checker) use(s *game.Setup) {
	if slices.Contains(c.setups, s) {
		return
	}
	c.setups, c.problems = append(c.setups, s), append(c.problems, s.Problems...)
	for _, f := range s.Files() {
		c.checked[c.ids.Of(f.Path)] = true
	}
}

// distinct drops what was found more than once, through several levels.
func (c *checker) distinct() diag.List {
	seen := map[diag.Diagnostic]bool{}
	var list diag.List
	for _, d := range c.problems {
		d.Pos.File = filepath.FromSlash(d.Pos.File) // class and template files are read through an fs.FS
		key := diag.Diagnostic{Pos: d.Pos, Code: d.Code, Message: d.Message}
		key.Pos.File = c.ids.Of(d.Pos.File)
		if d.Code == diag.UnknownObject && d.Pos.Line > 0 {
			key.Message = "" // its hint and its paths are those of one including level
		}
		if c.Strict && d.Severity == diag.Warning {
			d.Severity = diag.Error
		}
		if !seen[key] {
			seen[key], list = true, append(list, d)
		}
	}
	slices.SortStableFunc(list, func(a, b diag.Diagnostic) int {
		// A count of what was left out has no line, and follows the rest.
		return cmp.Or(strings.Compare(a.Pos.File, b.Pos.File), cmp.Compare(uint(a.Pos.Line-1), uint(b.Pos.Line-1)), a.Pos.Column-b.Pos.Column)
	})
	return list
}
