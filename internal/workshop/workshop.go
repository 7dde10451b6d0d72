// Package workshop lets the inspector serve a whole game without importing the tool. "levelio edit"
// hands the inspector a [Tool], which says where the game's files are, and has functions to list
// them and to rename across them. The package also makes new levels, prefabs and games.
package workshop

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/define"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// Tool is a game on disk, and what the tool can do with it. Its paths are absolute.
type Tool struct {
	// Root is the folder outside of which no file is opened or made, mounts aside.
	Root string
	// Folder is the part of the root whose files are listed, and where new ones go.
	Folder string
	// Options are those of every load.
	Options level.Options
	// First is the level that the tool was started on, or nil if that was a folder.
	First *level.Level

	// Open loads a level or a prefab.
	Open func(path string) (*level.Level, error)
	// IsLevel reports whether a file is a level or a prefab, though it may be damaged or gone.
	IsLevel func(path string) bool
	// Watch starts to follow a level's files.
	Watch func(*level.Level) (Watcher, error)
	// Report is told why a changed file was not loaded.
	Report func(error)
	// Survey lists the files as they are on disk. It is slow after a change, and safe for concurrent use.
	Survey func() []File
	// LastSurvey returns the latest at once, or nil if there was none.
	LastSurvey func() []File
	// Rename plans a rename in all files, of which some have unsaved bytes, by path. It returns warnings too.
	Rename func(r define.Rename, unsaved map[string]string) ([]define.Change, diag.List, error)
	// RenameObject is like Rename, for the object at an address in one file.
	RenameObject func(path, address, name string, unsaved map[string]string) ([]define.Change, error)
	// KeepAims returns some changes of objects' classes, with those that keep the overrides and references
	// of some levels on their objects.
	KeepAims func(changes []define.Change, levels []string, unsaved map[string]string) ([]define.Change, error)

	// Unsaved is set by the inspector, and reports whether any file has unsaved edits.
	Unsaved func() bool
}

// Watcher is a watch.Watcher, which games that use the inspector need not link.
type Watcher interface {
	Poll() (reloaded bool, err error)
	Err() error
	Close() error
}

// Kind says what a file is to the game.
type Kind string

// The kinds.
const (
	Level     Kind = "level"
	Prefab    Kind = "prefab"
	Catalogue Kind = "catalogue"
	Tileset   Kind = "tileset"
	// Other is any other file that has problems, such as the class file or a script.
	Other Kind = "other"
)

// File is one of the game's files, as a check finds it.
type File struct {
	Path   string
	Kind   Kind
	Format string
	// Broken is true if it doesn't load.
	Broken   bool
	Problems diag.List
	// Prefabs has the paths of those that it brings in, at any depth.
	Prefabs []string
}

// Name returns what the page calls a file: its path from the folder, with slashes.
func (t *Tool) Name(path string) string { return relativeTo(t.Folder, path) }

// Path is the opposite of [Tool.Name].
func (t *Tool) Path(name string) string {
	path := filepath.FromSlash(name)
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(t.Folder, path)
}

// ErrOutside refuses a file that is not the game's.
var ErrOutside = errors.New("is outside the game's root")

// Admit returns [ErrOutside] unless a path leads into the root or a mount, with its symbolic
// links followed. The file need not exist.
func (t *Tool) Admit(path string) error {
	bounds := append(slices.Collect(maps.Values(t.Options.Mounts)), t.Root)
	target := Real(path)
	if slices.ContainsFunc(bounds, func(bound string) bool { return Within(Real(bound), target) }) {
		return nil
	}
	return fmt.Errorf("%s %w, %s", report.Quote(t.Name(path)), ErrOutside, diag.Printable(t.Root))
}

// Within reports whether a path is a folder or lies below it, going by their spelling.
func Within(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// Real returns the absolute path at which a file is or would be made. It is "" if a symbolic link
// on the way leads nowhere.
func Real(path string) string {
	path, err := filepath.Abs(path)
	if err != nil {
		return ""
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 || filepath.Dir(path) == path {
		return ""
	}
	folder := Real(filepath.Dir(path))
	if folder == "" {
		return ""
	}
	return filepath.Join(folder, filepath.Base(path))
}
