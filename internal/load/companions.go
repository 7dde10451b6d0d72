package load

import (
	"cmp"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/gamefs"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/templates"
)

// findCompanion finds a file such as templates.xml among the game's own, beside the level or above it.
// It may be one that an edit has made, and that is not saved yet.
func (ld *Loader) findCompanion(stem string, extensions []string) string {
	inMemory := ld.files.GivenAbove(ld.config.Path, stem+".xml")
	return ld.files.Search(ld.config.Path, stem+".*", func() string {
		return cmp.Or(ld.config.Files.FS.Plain().Companion(ld.config.Path, stem, extensions, ld.isOurs), inMemory)
	})
}

// isOurs is false of a templates.json, say, that belongs to some other program.
func (ld *Loader) isOurs(path string) bool {
	if gamefs.Extension(path) == ".xml" {
		return true
	}
	raw, err := ld.files.Peek(path)
	return err != nil || ld.config.Formats.Claims(path, raw)
}

// withOverlays returns the game's class or templates files, and then the overlays'. Named is true
// if the options name the game's, which are otherwise one or none.
func (ld *Loader) withOverlays(own []string, named bool, stem string, extensions []string) []string {
	files := ld.config.Files.FS
	if !named {
		found := slices.Concat(own, []string{""})[0]
		return slices.Concat(own, ld.files.InOverlays(ld.config.Path, stem, func() []string {
			return files.OverlayCompanions(ld.config.Path, found, stem, extensions, ld.isOurs)
		}))
	}
	var present, overlaid []string
	for _, path := range own {
		mirrors := ld.files.InOverlays(path, stem, func() []string { return files.Mirrors(path) })
		if len(mirrors) == 0 || files.Has(path) {
			present = append(present, path)
		}
		overlaid = append(overlaid, mirrors...)
	}
	slices.SortStableFunc(overlaid, func(a, b string) int { return files.Rank(a) - files.Rank(b) })
	return append(present, overlaid...)
}

// overlayTemplate changes the keys that an overlay's template gives, or else adds it.
func overlayTemplate(all []templates.Definition, over templates.Definition, problems *report.Collector) []templates.Definition {
	known := make([]string, len(all))
	for i, d := range all {
		known[i] = d.Name
	}
	name, found := names.Match(over.Name, slices.Values(known))
	if !found {
		if hint := diag.DidYouMean(over.Name, slices.Values(known)); hint != "" && len(over.Extends) == 0 {
			problems.Addf(over.Pos, diag.Note, diag.UnknownTemplate, "the overlay adds template %s and changes none%s", report.Quote(over.Name), hint)
		}
		return append(all, over)
	}
	for i := range all {
		d := &all[i]
		if d.Name != name {
			continue
		}
		d.Values = slices.DeleteFunc(d.Values, func(v templates.Value) bool {
			return slices.ContainsFunc(over.Values, func(given templates.Value) bool { return names.Alike(given.Key, v.Key) })
		})
		d.Values = append(d.Values, over.Values...)
		if len(over.Extends) > 0 {
			d.Extends = over.Extends
		}
	}
	return all
}
