package fileset

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/propbag/propbag/diag"
)

type overlaySearch struct {
	found  []string
	repeat func() []string
}

// InOverlays returns the paths that find gives for a file and a purpose. It calls find once. If
// find would later give others, the set is [Set.Outdated].
func (s *Set) InOverlays(from, purpose string, find func() []string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := searchKey{from, purpose}
	if _, done := s.overlaid[key]; !done {
		s.overlaid[key] = overlaySearch{find(), find}
	}
	return s.overlaid[key].found
}

// Patches returns the paths of the overlays' patches for a level or a prefab, in order.
func (s *Set) Patches(f *File) []string {
	return s.InOverlays(f.Path, "patches", func() []string {
		_, patches := s.layers(f.Path)
		return patches
	})
}

// layers returns the last file that replaces a path, or else that path, and the patches after it.
func (s *Set) layers(path string) (stored string, patches []string) {
	for _, mirror := range slices.Backward(s.config.FS.Mirrors(path)) {
		if raw, err := s.Peek(mirror); err != nil || !s.config.IsPatch(mirror, raw) {
			return mirror, patches
		}
		patches = slices.Insert(patches, 0, mirror)
	}
	return path, patches
}

// HasMoved reports whether another overlay, or none, now has a file.
func (s *Set) HasMoved(f *File) bool {
	if !f.replaceable {
		return false
	}
	stored, _ := s.layers(f.Path)
	return stored != f.Stored
}

// explainAbsence blames the patch of a file that the game no longer has.
func (s *Set) explainAbsence(path string, err error) error {
	patches := s.config.FS.Mirrors(path)
	if len(patches) == 0 || !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return ReadError{diag.List{{
		Pos: diag.Position{File: s.config.FS.Display(patches[0])}, Severity: diag.Error, Code: diag.Unreadable,
		Message: "this patch is for " + diag.Printable(s.config.FS.Display(path)) + ", which the game doesn't have",
	}}, fs.ErrNotExist}
}

// withOverlays adds where the overlays have, or may come to have, some paths and searches.
func (s *Set) withOverlays(sought Sought, paths []string) Sought {
	files := s.config.FS
	for _, path := range paths {
		sought.Paths = append(append(sought.Paths, files.Places(path)...), files.Mirrors(path)...)
	}
	for _, search := range sought.Searches {
		for _, folder := range files.Places(search.Folder) {
			sought.Searches = append(sought.Searches, Search{folder, search.Pattern})
		}
	}
	return sought
}
