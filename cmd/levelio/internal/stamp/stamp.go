// Package stamp gives a uid to each object that lacks one, and changes no other byte.
package stamp

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/cmd/levelio/internal/check"
	"github.com/propbag/propbag/cmd/levelio/internal/rewrite"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/level"
)

// Prepare reads the levels and prefabs at and below the paths. It writes nothing.
func Prepare(p *game.Project, paths []string) rewrite.Plan {
	var plan rewrite.Plan
	files, problems := p.Scan(paths...)
	levels := game.Having(game.Level, files)
	game.Each(p, levels, func(f game.File) rewrite.Plan { return stampFile(p, f) }, func(_ game.File, one rewrite.Plan) {
		plan.Files = append(plan.Files, one.Files...)
		problems = append(problems, one.Problems...)
	})
	if len(levels) == 0 && len(problems) == 0 {
		problems = append(problems, diag.Diagnostic{
			Severity: diag.Error, Code: diag.MissingFile, Message: "there is no level in " + diag.Printable(strings.Join(paths, ", ")),
		})
	}
	// Many levels may report one broken prefab or class file.
	plan.Problems = append(game.Errors(problems), slices.DeleteFunc(problems, func(d diag.Diagnostic) bool { return d.Severity == diag.Error })...)
	return plan
}

func stampFile(p *game.Project, f game.File) rewrite.Plan {
	passOver := func(severity diag.Severity, why string) rewrite.Plan {
		d := diag.Diagnostic{Pos: diag.Position{File: f.Path}, Severity: severity, Code: diag.Unused, Message: "passed over: " + why}
		return rewrite.Plan{Problems: diag.List{d}}
	}
	setup := p.SetupOf(f)
	lvl, err := p.Open(f.Path, setup)
	if problems := game.Errors(slices.Concat(setup.Problems, game.Problems(f.Path, err))); len(problems) > 0 {
		return rewrite.Plan{Problems: problems}
	}
	if !f.Named && check.IsForeign(lvl, setup) {
		return passOver(diag.Note, "it has none of the game's classes; give its own path to stamp it")
	}
	if why := whyNotFor(lvl); why != "" {
		return passOver(diag.Note, why)
	}
	loader := game.HostOf(lvl).Loader()
	// The root of a map editor's list is not in the file.
	changes, warnings := missingUIDs(loader, lvl.Format().Name() != "mapjson")
	if len(changes) == 0 {
		return rewrite.Plan{Problems: warnings}
	}
	stamped, err := rewrite.Revise(loader.Main(), changes)
	if err != nil {
		return passOver(diag.Warning, "it can't be stamped in place: "+err.Error())
	}
	if !onlyAdds(stamped.Before, stamped.After) {
		return passOver(diag.Warning, "uids would change more of it than themselves, as they do where objects share an anchor, "+
			"an empty map holds a comment, or the last line is a block of text and has no line end")
	}
	return rewrite.Plan{Files: []rewrite.File{stamped}, Problems: warnings}
}

// whyNotFor says why a level's format gets no uids, or returns "".
func whyNotFor(lvl *level.Level) string {
	format := lvl.Format().Name()
	switch format {
	case "xml", "json", "yaml", "mapjson":
		return ""
	case "csv":
		return "a CSV grid has no room for uids, and its objects are known by their cells"
	}
	return "the " + format + " format is its own editor's, which gives objects ids of their own"
}

// onlyAdds reports whether a text has all bytes of an older one, in order. A value may
// take the place of a null or an empty map.
func onlyAdds(before, after string) bool {
	before = strings.NewReplacer("null", "", " {}", "").Replace(before)
	kept := 0
	for i := 0; i < len(after) && kept < len(before); i++ {
		if after[i] == before[kept] {
			kept++
		}
	}
	return kept == len(before)
}
