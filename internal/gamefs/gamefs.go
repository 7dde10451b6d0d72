// Package gamefs finds and reads a game's files, on disk or in an fs.FS. It owns the rules for
// paths:
//
//   - mounts, which map a path's first folder to a folder elsewhere;
//   - overlays, whose files stand in for the game's;
//   - the game's root, which a path may not leave;
//   - the search for a file such as classes.xml in the folders above a level;
//   - the endings .gz and .mp3, which are ignored in telling a file's format.
package gamefs

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/atomicfile"
	"github.com/propbag/propbag/internal/textfile"
)

// FS is where a level's files are. On disk its paths are absolute.
type FS struct {
	fsys   fs.FS
	onDisk bool
	// root is the folder on disk that paths may not leave, or "".
	root string
	// workDir is the folder on disk that names are shown relative to, or "".
	workDir string
	// overlays are folders that mirror the folder mirrored.
	overlays []string
	mirrored string
	unsaved  Unsaved
}

// New returns the files of an fs.FS. With nil there are none.
func New(fsys fs.FS) *FS { return &FS{fsys: fsys} }

// Disk returns the files on disk around a level. If root is empty, it is the
// repository that holds the level, and outside a repository there is none.
func Disk(level, root string) (*FS, error) {
	g := &FS{onDisk: true}
	if !filepath.IsAbs(level) {
		workDir, err := os.Getwd()
		if err != nil {
			return nil, err
		}
		g.workDir = workDir
	}
	if root != "" {
		g.root = g.Clean(root)
		return g, nil
	}
	for folder := range g.foldersAbove(g.Clean(level)) {
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			g.root = folder
			break
		}
	}
	return g, nil
}

// Equal reports whether two have the same files under the same names.
func (g *FS) Equal(other *FS) bool {
	sameFolders := g.onDisk == other.onDisk && g.root == other.root && g.workDir == other.workDir && g.mirrored == other.mirrored
	return sameFolders && slices.Equal(g.overlays, other.overlays) && sameValue(reflect.ValueOf(g.fsys), reflect.ValueOf(other.fsys))
}

// sameValue is ==, which doesn't panic on a file system that is or has a map, a slice or a function.
func sameValue(a, b reflect.Value) bool {
	if !a.IsValid() || !b.IsValid() || a.Type() != b.Type() {
		return !a.IsValid() && !b.IsValid()
	}
	if a.Kind() == reflect.Map {
		return a.Pointer() == b.Pointer()
	}
	return a.Comparable() && b.Comparable() && a.Equal(b)
}

// Root returns the folder on disk that paths may not leave, or "".
func (g *FS) Root() string { return g.root }

// OnDisk reports whether the files are the operating system's.
func (g *FS) OnDisk() bool { return g.onDisk }

// Clean returns the path by which a file is known.
func (g *FS) Clean(name string) string {
	if !g.onDisk {
		return path.Clean(strings.ReplaceAll(name, `\`, "/"))
	}
	if absolute, err := filepath.Abs(name); err == nil {
		return absolute
	}
	return name
}

// Display returns a path as diagnostics show it.
func (g *FS) Display(name string) string {
	if g.workDir != "" {
		if relative, err := filepath.Rel(g.workDir, name); err == nil {
			return relative
		}
	}
	return name
}

// Read returns a file's bytes, unless they are more than limit.
func (g *FS) Read(name string, limit int64) (string, error) {
	f, err := g.open(name)
	if err != nil {
		return "", err
	}
	defer func() { _ = f.Close() }()
	var size int64
	if info, err := f.Stat(); err == nil && info.IsDir() {
		return "", errors.New("it is a folder")
	} else if err == nil {
		size = max(info.Size(), 0)
	}
	return textfile.ReadAll(g.Display(name), f, size, limit)
}

// Holds reports whether a file still has those bytes.
func (g *FS) Holds(name, raw string) bool {
	f, err := g.open(name)
	if err != nil {
		return false
	}
	defer func() { _ = f.Close() }()
	same, _ := atomicfile.Holds(f, raw)
	return same
}

func (g *FS) join(folder, name string) string {
	if g.onDisk {
		return filepath.Join(folder, filepath.FromSlash(name))
	}
	return path.Join(folder, name)
}

func (g *FS) dir(name string) string {
	if g.onDisk {
		return filepath.Dir(name)
	}
	return path.Dir(name)
}

func (g *FS) open(name string) (fs.File, error) {
	switch {
	case g.unsaved.has(name):
		return g.unsaved.Open(name)
	case g.onDisk:
		return os.Open(name)
	case g.fsys == nil:
		return nil, fs.ErrNotExist
	}
	return g.fsys.Open(name)
}

// isFile reports whether the game or an overlay has a file.
func (g *FS) isFile(name string) bool { return g.Has(name) || len(g.Mirrors(name)) > 0 }

// Has reports whether a file lies at that very path. It is false of a device or a pipe too,
// on which a read might never end.
func (g *FS) Has(name string) bool {
	info := g.stat(name)
	return info != nil && info.Mode().IsRegular()
}

func (g *FS) stat(name string) fs.FileInfo {
	var info fs.FileInfo
	switch {
	case g.unsaved.has(name):
		info, _ = fs.Stat(g.unsaved, name)
	case g.onDisk:
		info, _ = os.Stat(name)
	case g.fsys != nil:
		info, _ = fs.Stat(g.fsys, name)
	}
	return info
}

// list returns the sorted names in a folder, with those that overlays add.
func (g *FS) list(folder string) []string {
	list := g.listOwn(folder)
	for _, mirror := range g.Places(folder) {
		for _, name := range g.listOwn(mirror) {
			if !slices.ContainsFunc(list, func(own string) bool { return strings.EqualFold(own, name) }) {
				list = append(list, name)
			}
		}
		slices.Sort(list)
	}
	return list
}

func (g *FS) listOwn(folder string) []string {
	var entries []fs.DirEntry
	if g.onDisk {
		entries, _ = os.ReadDir(folder)
	} else if g.fsys != nil {
		entries, _ = fs.ReadDir(g.fsys, folder)
	}
	list := make([]string, len(entries))
	for i, e := range entries {
		list[i] = e.Name()
	}
	return list
}
