package gamefs

import (
	"io/fs"
	"path/filepath"
	"strings"
	"time"
)

// Unsaved has bytes that stand in for files on disk, by absolute path. As the FS in the options
// of a level that is opened from disk, it lets the tool load a game as an editor has it.
type Unsaved map[string]string

// UseUnsaved makes reads take the bytes of an [Unsaved]. It ignores any other file system.
func (g *FS) UseUnsaved(fsys fs.FS) {
	if unsaved, ok := fsys.(Unsaved); ok && g.onDisk {
		g.fsys, g.unsaved = unsaved, unsaved
	}
}

func (u Unsaved) has(path string) bool {
	_, has := u[path]
	return has
}

// Open takes a path with slashes too.
func (u Unsaved) Open(path string) (fs.File, error) {
	raw, has := u[filepath.FromSlash(path)]
	if !has {
		return nil, fs.ErrNotExist
	}
	return unsavedFile{strings.NewReader(raw), filepath.Base(path)}, nil
}

// Over returns a file system that has the unsaved files, and else those of another.
func (u Unsaved) Over(under fs.FS) fs.FS { return layered{u, under} }

type layered struct{ over, under fs.FS }

func (l layered) Open(name string) (fs.File, error) {
	if f, err := l.over.Open(name); err == nil {
		return f, nil
	}
	return l.under.Open(name)
}

// unsavedFile is an fs.File, and its own fs.FileInfo.
type unsavedFile struct {
	*strings.Reader
	name string
}

func (f unsavedFile) Stat() (fs.FileInfo, error) { return f, nil }
func (unsavedFile) Close() error                 { return nil }
func (f unsavedFile) Name() string               { return f.name }
func (unsavedFile) Mode() fs.FileMode            { return 0o444 }
func (unsavedFile) ModTime() time.Time           { return time.Time{} }
func (unsavedFile) IsDir() bool                  { return false }
func (unsavedFile) Sys() any                     { return nil }
