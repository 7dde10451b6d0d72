package check

import (
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/level"
)

func (c *checker) overlayFilesOf(lvl *level.Level) []string {
	if len(c.project.Options.Overlays) == 0 {
		return nil
	}
	var paths []string
	for _, f := range game.HostOf(lvl).Loader().Files().All() {
		if game.HostOf(lvl).Loader().OverlayOf(diag.Position{File: f.Stored}) != "" {
			paths = append(paths, f.Stored)
		}
	}
	return paths
}

// passOverPatch is for a patch that is in none of the overlays that were given.
func (c *checker) passOverPatch(f game.File) {
	c.skipped = append(c.skipped, f.Path)
	c.problems = append(c.problems, diag.Diagnostic{
		Pos: diag.Position{File: f.Path}, Severity: diag.Note, Code: diag.Unused,
		Message: "this patch is not checked; name its overlay with --overlay",
	})
}

// checkOverlaysAreUsed reports the overlays' class and templates files that no level has read, as
// one in the wrong folder isn't.
func (c *checker) checkOverlaysAreUsed(paths []string, levels []outcome) {
	if len(levels) == 0 || slices.ContainsFunc(levels, func(o outcome) bool { return o.broken }) {
		return
	}
	for _, f := range c.project.OverlayFiles(paths...) {
		if (f.Role == game.Classes || f.Role == game.Templates) && !c.checked[c.ids.Of(f.Path)] {
			c.problems = append(c.problems, diag.Diagnostic{
				Pos: diag.Position{File: f.Path}, Severity: diag.Warning, Code: diag.Unused,
				Message: "no level reads this file, which stands for " + diag.Printable(f.Mirrored),
			})
		}
	}
}
