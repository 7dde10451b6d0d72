package gamefs

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/names"
)

// Resolve returns the path that a reference in the file from means. It forgives
// Windows separators and other letter case. With fs.ErrNotExist the path is where
// the file was expected.
func (g *FS) Resolve(from, reference string, mounts map[string]string) (string, error) {
	rest := strings.ReplaceAll(strings.TrimSpace(reference), `\`, "/")
	if strings.HasPrefix(rest, "/") || len(rest) > 1 && rest[1] == ':' {
		return "", errors.New("its path is absolute; make it relative to this file, or go through a mount")
	}
	folder, bounds := g.dir(g.Mirrored(from)), []string{g.root}
	first, tail, _ := strings.Cut(rest, "/")
	for prefix, target := range mounts {
		target = g.Clean(target)
		if names.Alike(strings.Trim(prefix, `/\`), first) {
			folder, rest = target, tail
			if !fs.ValidPath(path.Clean(rest)) {
				return "", fmt.Errorf("its path leads out of the mount %s", first)
			}
		}
		bounds = append(bounds, target)
	}
	name := g.join(folder, rest)
	if !g.isFile(name) {
		name = g.respell(folder, path.Clean(rest))
	}
	if !slices.ContainsFunc(bounds, func(bound string) bool { return g.within(bound, name) }) {
		return "", errOutside
	}
	if !g.isFile(name) {
		return name, fs.ErrNotExist
	}
	return name, nil
}

// ResolveAbove is [FS.Resolve] as if from lay in its own folder, or else in the nearest above from
// which the reference leads to a file. It also returns the paths that it has tried in vain.
func (g *FS) ResolveAbove(from, reference string, mounts map[string]string) (found string, tried []string, err error) {
	for folder := range g.foldersAbove(from) {
		name, err := g.Resolve(g.join(folder, "file"), reference, mounts)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			tried = append(tried, name)
		case err == nil || len(tried) == 0:
			return name, tried, err
		}
	}
	return "", tried, fs.ErrNotExist
}

// respell gives each part of a path the letter case that its folder lists.
func (g *FS) respell(folder, rest string) string {
	for part := range strings.SplitSeq(rest, "/") {
		if spelled, ok := names.Match(part, slices.Values(g.list(folder))); ok {
			part = spelled
		}
		folder = g.join(folder, part)
	}
	return folder
}

func (g *FS) within(bound, name string) bool {
	if !g.onDisk {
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

// Real returns a path with its symbolic links followed, as far as they can be.
func (g *FS) Real(name string) string {
	if g.onDisk {
		if resolved, err := filepath.EvalSymlinks(name); err == nil {
			return resolved
		}
		return name
	}
	const mostLinks = 40
	for range mostLinks {
		next := g.followLink(name)
		if next == name {
			break
		}
		name = next
	}
	return name
}

// followLink replaces the first relative link in a path of an fs.FS by its target.
func (g *FS) followLink(name string) string {
	parts := strings.Split(name, "/")
	for i := range parts {
		link := path.Join(parts[:i+1]...)
		if target, err := fs.ReadLink(g.fsys, link); err == nil && !path.IsAbs(target) {
			return path.Join(path.Dir(link), filepath.ToSlash(target), path.Join(parts[i+1:]...))
		}
	}
	return name
}
