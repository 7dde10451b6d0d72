package level

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/atomicfile"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/textfile"
)

// storage is where a level's files are: an fs.FS, the disk, or with neither
// nowhere. On disk its paths are absolute.
type storage struct {
	fsys fs.FS
	disk bool
	root string // on disk: the folder not to leave, or ""
	from string // on disk: the folder that names are shown relative to, or ""
}

func diskStorage(level, root string) (*storage, error) {
	st := &storage{disk: true}
	if !filepath.IsAbs(level) {
		var err error
		if st.from, err = os.Getwd(); err != nil {
			return nil, err
		}
	}
	if root != "" {
		st.root = st.clean(root)
		return st, nil
	}
	for folder := range st.upFrom(st.dir(st.clean(level))) {
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			st.root = folder
			break
		}
	}
	return st, nil
}

func (st *storage) clean(name string) string {
	if !st.disk {
		return path.Clean(strings.ReplaceAll(name, `\`, "/"))
	}
	if absolute, err := filepath.Abs(name); err == nil {
		return absolute
	}
	return name
}

func (st *storage) join(folder, name string) string {
	if st.disk {
		return filepath.Join(folder, filepath.FromSlash(name))
	}
	return path.Join(folder, name)
}

func (st *storage) dir(name string) string {
	if st.disk {
		return filepath.Dir(name)
	}
	return path.Dir(name)
}

// display returns a path as diagnostics show it.
func (st *storage) display(name string) string {
	if st.from != "" {
		if relative, err := filepath.Rel(st.from, name); err == nil {
			return relative
		}
	}
	return name
}

// upFrom yields a folder and those above it, as far as the root.
func (st *storage) upFrom(folder string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(folder) && folder != st.root && st.dir(folder) != folder {
			folder = st.dir(folder)
		}
	}
}

func (st *storage) open(name string) (fs.File, error) {
	switch {
	case st.disk:
		return os.Open(name)
	case st.fsys == nil:
		return nil, fs.ErrNotExist
	}
	return st.fsys.Open(name)
}

// isFile is false of a device or a pipe too, on which a read might never end.
func (st *storage) isFile(name string) bool {
	var info fs.FileInfo
	if st.disk {
		info, _ = os.Stat(name)
	} else if st.fsys != nil {
		info, _ = fs.Stat(st.fsys, name)
	}
	return info != nil && info.Mode().IsRegular()
}

func (st *storage) list(folder string) []string {
	var entries []fs.DirEntry
	if st.disk {
		entries, _ = os.ReadDir(folder)
	} else if st.fsys != nil {
		entries, _ = fs.ReadDir(st.fsys, folder)
	}
	list := make([]string, len(entries))
	for i, e := range entries {
		list[i] = e.Name()
	}
	return list
}

func (st *storage) read(name string, limit int64) (string, error) {
	f, err := st.open(name)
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
	return textfile.ReadAll(st.display(name), f, size, limit)
}

// holds reports whether a file still has those bytes.
func (st *storage) holds(name, raw string) bool {
	f, err := st.open(name)
	if err != nil {
		return false
	}
	defer func() { _ = f.Close() }()
	same, _ := atomicfile.Holds(f, raw)
	return same
}

// resolve returns the file that a reference in a file of that folder means. It
// forgives Windows separators and other letter case. With fs.ErrNotExist the path
// is where the file was expected.
func (st *storage) resolve(folder, reference string, mounts map[string]string) (string, error) {
	rest := strings.ReplaceAll(strings.TrimSpace(reference), `\`, "/")
	if strings.HasPrefix(rest, "/") || len(rest) > 1 && rest[1] == ':' {
		return "", errors.New("its path is absolute; make it relative to this file, or go through a mount")
	}
	bounds := []string{st.root}
	first, tail, _ := strings.Cut(rest, "/")
	for prefix, target := range mounts {
		target = st.clean(target)
		if names.Alike(strings.Trim(prefix, `/\`), first) {
			folder, rest = target, tail
			if !fs.ValidPath(path.Clean(rest)) {
				return "", fmt.Errorf("its path leads out of the mount %s", first)
			}
		}
		bounds = append(bounds, target)
	}
	name := st.join(folder, rest)
	if !st.isFile(name) {
		name = st.respell(folder, path.Clean(rest))
	}
	if !slices.ContainsFunc(bounds, func(bound string) bool { return st.within(bound, name) }) {
		return "", errors.New("its path leads out of the game's files")
	}
	if !st.isFile(name) {
		return name, fs.ErrNotExist
	}
	return name, nil
}

func (st *storage) respell(folder, rest string) string {
	for part := range strings.SplitSeq(rest, "/") {
		if spelled, ok := names.Match(part, slices.Values(st.list(folder))); ok {
			part = spelled
		}
		folder = st.join(folder, part)
	}
	return folder
}

func (st *storage) within(bound, name string) bool {
	if !st.disk {
		return fs.ValidPath(name)
	}
	if bound == "" {
		return true
	}
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		name = resolved
		if resolved, err = filepath.EvalSymlinks(bound); err == nil {
			bound = resolved
		}
	}
	relative, err := filepath.Rel(bound, name)
	return err == nil && filepath.IsLocal(relative)
}
