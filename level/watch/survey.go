package watch

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/gamefs"
	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/level"
)

// targets is what a level has read, and where it has looked for files by name.
type targets struct {
	files    []string
	searches []fileset.Search
}

func targetsOf(lvl *level.Level) targets { return targets{lvl.Files(), private.Level(lvl).Searches()} }

func (t targets) equal(other targets) bool {
	return slices.Equal(t.files, other.files) && slices.Equal(t.searches, other.searches)
}

// survey is the state of some files at one time.
type survey struct {
	// files has nil for one that is missing.
	files map[string]fs.FileInfo
	// folders are to be watched. Watching a file itself would end at its first rename.
	folders map[string]fs.FileInfo
	// entries are the paths in those folders that lead to a file, in lower case,
	// since a level forgives the case of a path.
	entries map[string]bool
	// patterns fit the names of files that may appear at any time.
	patterns map[string]bool
}

func takeSurvey(t targets) survey {
	s := survey{map[string]fs.FileInfo{}, map[string]fs.FileInfo{}, map[string]bool{}, map[string]bool{}}
	for _, file := range t.files {
		s.files[file], _ = os.Stat(file)
		s.trace(file)
	}
	// Folders above the level may be busy with other things, so only the sweep looks there.
	listings := map[string][]fs.DirEntry{}
	for _, search := range t.searches {
		s.patterns[search.Pattern] = true
		if _, listed := listings[search.Folder]; !listed {
			listings[search.Folder], _ = os.ReadDir(search.Folder)
		}
		for _, entry := range listings[search.Folder] {
			if gamefs.Fits(search.Pattern, entry.Name()) {
				path := filepath.Join(search.Folder, entry.Name())
				s.files[path], _ = os.Stat(path)
			}
		}
	}
	return s
}

// trace notes a file's place, and that of each link on the way to its content.
func (s survey) trace(path string) {
	const mostLinks = 64
	for range mostLinks {
		path = s.place(path)
		target, err := os.Readlink(path)
		if err != nil {
			return
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
		path = target
	}
}

// place notes the nearest folder of a path that exists, and returns the entry in
// it that leads there.
func (s survey) place(path string) string {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		folder, err := filepath.EvalSymlinks(filepath.Dir(path))
		if err != nil {
			continue
		}
		if info, err := os.Stat(folder); err == nil && info.IsDir() {
			path = filepath.Join(folder, filepath.Base(path))
			s.folders[folder], s.entries[strings.ToLower(path)] = info, true
			break
		}
	}
	return path
}

// concerns reports whether an event at a path may matter.
func (s survey) concerns(path string) bool {
	for pattern := range s.patterns {
		if gamefs.Fits(pattern, filepath.Base(path)) {
			return true
		}
	}
	return s.entries[strings.ToLower(path)] || s.folders[path] != nil
}

func (s survey) differs(other survey) bool {
	return !maps.EqualFunc(s.files, other.files, func(a, b fs.FileInfo) bool {
		if a == nil || b == nil {
			return a == b
		}
		return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
	})
}

// lacks reports whether a file that had content before is now gone or empty.
func (s survey) lacks(before survey) bool {
	for path, now := range s.files {
		if was := before.files[path]; was != nil && was.Size() > 0 && (now == nil || now.Size() == 0) {
			return true
		}
	}
	return false
}
