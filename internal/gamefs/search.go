package gamefs

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/names"
)

// foldersAbove yields a file's folder and those above it, as far as the root.
func (g *FS) foldersAbove(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		folder := g.dir(file)
		for yield(folder) && folder != g.root && g.dir(folder) != folder {
			folder = g.dir(folder)
		}
	}
}

// Searched returns the folders that a search from a file looked in, up to the one
// where it found a file. With found empty, those are all.
func (g *FS) Searched(from, found string) []string {
	var folders []string
	for folder := range g.foldersAbove(from) {
		folders = append(folders, folder)
		if found != "" && folder == g.dir(found) {
			break
		}
	}
	return folders
}

// Fits reports whether a file's name fits a [path.Match] pattern in any letter case.
func Fits(pattern, name string) bool {
	fits, _ := path.Match(strings.ToLower(pattern), strings.ToLower(name))
	return fits
}

// Nearest returns the first file that [Fits] a pattern, beside the file from or in
// the nearest folder above it, or "".
func (g *FS) Nearest(from, pattern string) string {
	for folder := range g.foldersAbove(from) {
		for _, name := range g.list(folder) {
			if file := g.join(folder, name); Fits(pattern, name) && g.isFile(file) {
				return file
			}
		}
	}
	return ""
}

// Folder returns the folder that a file is in.
func (g *FS) Folder(file string) string { return g.dir(file) }

// In returns the path of a file in a folder.
func (g *FS) In(folder, name string) string { return g.join(folder, name) }

// Beside returns the sorted names of the files in a file's folder that [Fits] a pattern,
// and that accept takes.
func (g *FS) Beside(file, pattern string, accept func(name string) bool) []string {
	folder := g.dir(file)
	return slices.DeleteFunc(g.list(folder), func(name string) bool {
		return !Fits(pattern, name) || !accept(name) || !g.isFile(g.join(folder, name))
	})
}

// Companion is like [FS.Nearest] for a file such as templates.xml, which has a
// stem, one of some extensions, and perhaps a disguise. Within a folder the earlier
// extension wins. It passes over files that accept refuses.
func (g *FS) Companion(from, stem string, extensions []string, accept func(path string) bool) string {
	for folder := range g.foldersAbove(from) {
		if file := g.companionIn(folder, stem, extensions, accept); file != "" {
			return file
		}
	}
	return ""
}

func (g *FS) companionIn(folder, stem string, extensions []string, accept func(path string) bool) string {
	var wanted []string
	for _, extension := range extensions {
		for _, disguise := range disguises {
			wanted = append(wanted, stem+extension+disguise)
		}
	}
	present := slices.DeleteFunc(g.list(folder), func(name string) bool {
		return len(name) < len(stem) || !strings.EqualFold(name[:len(stem)], stem)
	})
	for i, name := range wanted {
		// Not every file system can list a folder, so the plain name is tried anyway.
		if spelled, ok := names.Match(name, slices.Values(present)); ok {
			name = spelled
		} else if i > 0 {
			continue
		}
		if file := g.join(folder, name); g.isFile(file) && accept(file) {
			return file
		}
	}
	return ""
}

// IsPassedOver reports whether a walk through a game's folder leaves out a file or a folder of that name.
func IsPassedOver(name string) bool {
	return strings.HasPrefix(name, ".") || name == "node_modules" || name == "__MACOSX"
}
