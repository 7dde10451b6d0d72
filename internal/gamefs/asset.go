package gamefs

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
)

var (
	errOutside = errors.New("its path leads out of the game's files")
	errNoRoot  = errors.New("its path leads out of the game's folder; name the game's root with --root or Options.Root")
)

// Asset is a reference to a file that no load reads, such as an image. Its bytes may be handed to
// others, so it is bounded even where the game has no root.
type Asset struct {
	FS *FS
	// From is the path of the file that has the reference.
	From, Reference string
	Mounts          map[string]string
	// Root stands in for a root that the game on disk doesn't have. It may be "".
	Root string
}

// Open finds the file as [FS.Resolve] does, or an overlay's in its place. It follows a symbolic link
// only to another of the game's files.
func (a Asset) Open() (fs.File, error) {
	g := a.FS
	name, err := g.Resolve(a.From, a.Reference, a.Mounts)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if mirrors := g.Mirrors(name); len(mirrors) > 0 {
		name = mirrors[len(mirrors)-1]
	}
	bounds, refusal := a.bounds()
	if err != nil { // whether a file is missing is told only of the game's own
		if !slices.ContainsFunc(bounds, func(bound string) bool { return g.isBelow(bound, name) }) {
			return nil, refusal
		}
		return nil, fs.ErrNotExist
	}
	name = g.Real(name)
	for _, bound := range bounds {
		bound = g.Real(bound)
		relative, inside := g.below(bound, name)
		if inside && g.onDisk {
			return os.OpenInRoot(bound, filepath.FromSlash(relative)) // which holds even if a link has come since
		}
		if inside && fs.ValidPath(name) && !g.hasLink(name) {
			return g.open(name)
		}
	}
	return nil, refusal
}

// bounds returns the folders that the asset may lie in, and the error for one that doesn't.
func (a Asset) bounds() (folders []string, refusal error) {
	g := a.FS
	folders = slices.Clone(g.overlays)
	for _, target := range a.Mounts {
		folders = append(folders, g.Clean(target))
	}
	switch {
	case g.root != "" || !g.onDisk:
		return append(folders, g.mirrored), errOutside
	case a.Root != "":
		return append(folders, a.Root), errNoRoot
	case g.isBelow(g.mirrored, a.From) && !holdsMoreThanGames(g.mirrored):
		return append(folders, g.mirrored), errNoRoot
	}
	return append(folders, g.dir(a.From)), errNoRoot
}

// holdsMoreThanGames is true of the user's home folder, and of those above it.
func holdsMoreThanGames(folder string) bool {
	home, _ := os.UserHomeDir()
	relative, err := filepath.Rel(folder, home)
	return folder == filepath.Dir(folder) || err == nil && filepath.IsLocal(relative)
}

func (g *FS) isBelow(folder, name string) bool {
	_, inside := g.below(folder, name)
	return inside
}

// hasLink reports whether a path of an fs.FS leads through a link that [FS.Real] couldn't follow.
func (g *FS) hasLink(name string) bool {
	for ; name != "."; name = path.Dir(name) {
		if info, err := fs.Lstat(g.fsys, name); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return true
		}
	}
	return false
}
