package editing

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/propbag/propbag/internal/gamefs"
)

// stamps tell whether files have changed, without reading them. One that is missing has nil.
type stamps map[string]fs.FileInfo

// stampsBelow stamps the files that a check of some folders looks at.
func stampsBelow(folders []string) stamps {
	s := stamps{}
	for _, folder := range folders {
		if absolute, err := filepath.Abs(folder); err == nil {
			s.walk(absolute)
		}
	}
	return s
}

func (s stamps) walk(folder string) {
	entries, _ := os.ReadDir(folder) // the check reports a folder that can't be read
	for _, e := range entries {
		switch path := filepath.Join(folder, e.Name()); {
		case gamefs.IsPassedOver(e.Name()):
		case e.IsDir():
			s.walk(path)
		case e.Type().IsRegular() || !isSpecial(path):
			s[path], _ = os.Stat(path)
		}
	}
}

// add stamps those of some files that have no stamp yet.
func (s stamps) add(paths map[string]bool) {
	for path := range paths {
		if _, known := s[path]; !known {
			s[path], _ = os.Stat(path)
		}
	}
}

// changedSince returns the files that have come, gone or changed.
func (s stamps) changedSince(before stamps) []string {
	var changed []string
	for path, now := range s {
		if was, known := before[path]; !known || !isSame(was, now) {
			changed = append(changed, path)
		}
	}
	for path, was := range before {
		if _, stays := s[path]; !stays && was != nil {
			changed = append(changed, path)
		}
	}
	return changed
}

func isSame(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	return a.Size() == b.Size() && a.Mode() == b.Mode() && a.ModTime().Equal(b.ModTime()) && os.SameFile(a, b)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// isSpecial is true of a folder, and of a device or a pipe, on which a read might never end.
func isSpecial(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}
