// Package game finds a game's data among the files of some folders, and loads it
// as the game would. The commands that work on a whole project share it.
package game

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/gamefs"
	"github.com/propbag/propbag/level"
)

// Role says what a file is to the game.
type Role uint8

// The roles.
const (
	Unrelated Role = iota
	Level          // or a prefab
	Templates
	Classes
	Script
	// Patch is an overlay's file that changes a level.
	Patch
	// doubtful is the role of a file that may be what is left of a level, until its
	// neighbours have settled that.
	doubtful
)

// File is one file below the paths that the user gave.
type File struct {
	Path string
	Role Role
	// Named is true if the user gave the file itself, and not its folder.
	Named bool
}

// Project loads a game's files. It is safe for concurrent use.
type Project struct {
	// Options are those of every load.
	Options level.Options
	// Progress, if not nil, is told as work on files goes on, by one goroutine at a time.
	Progress func(done, total int)

	// aside has the overlays that are left out of loads.
	aside []string

	byFolder, byFiles, overlaid sync.Map // of func() *Setup
}

// Scan returns the files at and below the paths, each once and in a stable
// order, and an error for each path that can't be read and each broken link. It enters
// no hidden folder, and no symbolic link to a folder unless that is one of the paths.
//
// It leaves out the overlays' files, but has the path in the game of each level that they change or add.
func (p *Project) Scan(paths ...string) ([]File, diag.List) {
	files, problems := p.scan(paths)
	return p.mirror(files, paths), problems
}

func (p *Project) scan(paths []string) ([]File, diag.List) {
	w := walker{index: map[string]int{}}
	for _, path := range paths {
		path = filepath.Clean(path)
		switch info, err := os.Stat(path); {
		case err != nil && brokenLink(path) != nil:
			w.problems = append(w.problems, brokenLink(path)...)
		case err != nil:
			w.problems = append(w.problems, Problems(path, err)...)
		case info.IsDir():
			w.folder(path, Identity(path))
		case info.Mode().IsRegular():
			w.add(File{Path: path, Named: true}, Identity(path))
		default:
			w.problems = append(w.problems, Problems(path, errors.New("it is neither a file nor a folder"))...)
		}
	}
	files := Map(p, w.files, func(f File) File {
		f.Role = p.roleOf(f.Path)
		return f
	})
	settle(files)
	for i, f := range files {
		if f.Role == Unrelated && f.Named {
			files[i].Role = Level // and the load will say why it isn't
		}
	}
	return files, w.problems
}

type walker struct {
	files    []File
	index    map[string]int
	problems diag.List
}

func (w *walker) add(f File, identity string) {
	if i, seen := w.index[identity]; seen {
		w.files[i].Named = w.files[i].Named || f.Named
		return
	}
	w.index[identity], w.files = len(w.files), append(w.files, f)
}

func (w *walker) folder(folder, identity string) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		w.problems = append(w.problems, Problems(folder, err)...)
	}
	for _, e := range entries {
		path := filepath.Join(folder, e.Name())
		switch {
		case gamefs.IsPassedOver(e.Name()):
		case e.IsDir():
			w.folder(path, filepath.Join(identity, e.Name()))
		case e.Type().IsRegular():
			w.add(File{Path: path}, filepath.Join(identity, e.Name()))
		case e.Type()&fs.ModeSymlink != 0:
			if info, err := os.Stat(path); err != nil {
				w.problems = append(w.problems, brokenLink(path)...)
			} else if info.Mode().IsRegular() {
				w.add(File{Path: path}, Identity(path))
			}
		}
	}
}

// Having returns the files of one role.
func Having(role Role, files []File) []File {
	return slices.DeleteFunc(slices.Clone(files), func(f File) bool { return f.Role != role })
}

// Identity returns a text that is equal for two paths of one file.
func Identity(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// Identities is [Identity] with a memory. It is not safe for concurrent use.
type Identities map[string]string

// Of returns the identity of a path.
func (known Identities) Of(path string) string {
	if known[path] == "" {
		known[path] = Identity(path)
	}
	return known[path]
}

// Problems returns the diagnostics in err, or else err as one about a file.
func Problems(path string, err error) diag.List {
	if list, ok := errors.AsType[diag.List](err); ok || err == nil {
		return list
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	return diag.List{{Pos: diag.Position{File: path}, Severity: diag.Error, Code: diag.Unreadable, Message: "cannot read the file: " + err.Error()}}
}

// Errors returns the errors of a list, each once.
func Errors(list diag.List) diag.List {
	seen := map[diag.Diagnostic]bool{}
	return slices.DeleteFunc(slices.Clone(list), func(d diag.Diagnostic) bool {
		repeated := seen[d]
		seen[d] = true
		return repeated || d.Severity != diag.Error
	})
}
