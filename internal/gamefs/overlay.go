package gamefs

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
)

// An overlay is a folder that mirrors the game's root. Files go by their paths in the game, even
// those that only an overlay has, so that what they refer to is found as without it.

// UseOverlays adds overlays. If root is empty they mirror the whole of an fs.FS, and on disk the
// repository or else the working folder.
func (g *FS) UseOverlays(root string, folders []string) {
	g.mirrored = g.Clean(cmp.Or(root, g.root, "."))
	for _, folder := range folders {
		g.overlays = append(g.overlays, g.Clean(folder))
	}
}

// Plain returns the game's own files.
func (g *FS) Plain() *FS {
	plain := *g
	plain.overlays = nil
	return &plain
}

// below returns a path as seen from a folder, with slashes, if it is that folder or lies in it.
func (g *FS) below(folder, name string) (string, bool) {
	relative, err := filepath.Rel(folder, name)
	relative = filepath.ToSlash(relative)
	return relative, err == nil && fs.ValidPath(relative)
}

// OverlayOf returns the overlay that a path lies in, or "".
func (g *FS) OverlayOf(name string) string {
	var innermost string
	for _, overlay := range g.overlays {
		if _, inside := g.below(overlay, name); inside && len(overlay) > len(innermost) && overlay != g.mirrored {
			innermost = overlay
		}
	}
	return innermost
}

// Mirrored returns the path in the game that a path in an overlay stands for, and any other as it is.
func (g *FS) Mirrored(name string) string {
	overlay := g.OverlayOf(name)
	if overlay == "" {
		return name
	}
	relative, _ := g.below(overlay, name)
	return g.join(g.mirrored, relative)
}

// Places returns where each overlay would have a file or a folder of the game.
func (g *FS) Places(name string) []string {
	if len(g.overlays) == 0 || g.OverlayOf(name) != "" {
		return nil
	}
	relative, inside := g.below(g.mirrored, name)
	if !inside {
		return nil
	}
	places := make([]string, len(g.overlays))
	for i, overlay := range g.overlays {
		places[i] = g.join(overlay, relative)
	}
	return places
}

// Mirrors returns the overlays' files for a path in the game, in order and in any letter case.
func (g *FS) Mirrors(name string) []string {
	var found []string
	for i, place := range g.Places(name) {
		if !g.Has(place) {
			relative, _ := g.below(g.overlays[i], place)
			place = g.Plain().respell(g.overlays[i], relative)
		}
		if place != name && g.Has(place) && g.within(g.overlays[i], place) {
			found = append(found, place)
		}
	}
	return found
}

// OverlayCompanions returns the overlays' files such as templates.xml for a level, in rising
// precedence. Own is what [FS.Companion] has found among the game's files, or "".
func (g *FS) OverlayCompanions(level, own, stem string, extensions []string, accept func(path string) bool) []string {
	if len(g.overlays) == 0 {
		return nil
	}
	byOverlay := make([][]string, len(g.overlays))
	for _, folder := range slices.Backward(g.Searched(level, own)) {
		for i, place := range g.Places(folder) {
			if file := g.Plain().companionIn(place, stem, extensions, accept); file != "" && file != own && g.within(g.overlays[i], file) {
				byOverlay[i] = append(byOverlay[i], file)
			}
		}
	}
	return slices.Concat(byOverlay...)
}

// CheckOverlays reports overlays that can have no effect on a level.
func (g *FS) CheckOverlays(level string, problems *report.Collector) {
	if _, inside := g.below(g.mirrored, level); len(g.overlays) > 0 && !inside {
		problems.Addf(diag.Position{File: g.Display(level)}, diag.Error, diag.MissingFile,
			"overlays mirror %s, and this level is not in it; name the game's root with --root or Options.Root", diag.Printable(g.Display(g.mirrored)))
		return
	}
	for _, overlay := range g.overlays {
		pos, entries := diag.Position{File: g.Display(overlay)}, g.listOwn(overlay)
		entries = slices.DeleteFunc(entries, func(name string) bool { return strings.HasPrefix(name, ".") })
		if info := g.stat(overlay); len(entries) == 0 && (info == nil || !info.IsDir()) {
			problems.Addf(pos, diag.Warning, diag.MissingFile, "this overlay is missing, or is no folder")
		} else if len(entries) > 0 && !slices.ContainsFunc(entries, g.fitsRoot) && len(g.Mirrors(level)) == 0 {
			problems.Addf(pos, diag.Note, diag.Unused, "this overlay has no name in common with %s, which it mirrors; --root or Options.Root names another root",
				report.Quote(g.Display(g.mirrored)))
		}
	}
}

func (g *FS) fitsRoot(name string) bool {
	stem, _ := Split(name)
	return slices.ContainsFunc(g.listOwn(g.mirrored), func(own string) bool {
		ownStem, _ := Split(own)
		return strings.EqualFold(stem, ownStem)
	})
}

// Rank returns the number of the overlay that a path lies in, from 1, or 0.
func (g *FS) Rank(name string) int { return slices.Index(g.overlays, g.OverlayOf(name)) + 1 }

// Respelled returns a path below the mirrored folder in the letter case that the game has it.
func (g *FS) Respelled(name string) string {
	if relative, inside := g.below(g.mirrored, name); inside && !g.Has(name) {
		return g.respell(g.mirrored, relative)
	}
	return name
}

// HasOverlays reports whether any overlay is in use.
func (g *FS) HasOverlays() bool { return len(g.overlays) > 0 }
