package editing

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/propbag/propbag/cmd/levelio/internal/check"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/workshop"
	"github.com/propbag/propbag/level"
)

// surveyor lists a game's files by checking them, and checks again when one has changed.
type surveyor struct {
	tool *workshop.Tool
	// spell returns the name by which an absolute path is loaded.
	spell func(path string) string
	// listed is the last survey. It can be read while the next is made.
	listed atomic.Pointer[[]workshop.File]

	mu sync.Mutex
	// used has the files that the last survey depends on, and stamps how they and the folder's were before it.
	used   map[string]bool
	stamps stamps
}

// project returns one that remembers nothing of the files.
func (s *surveyor) project() *game.Project {
	options := s.tool.Options
	options.Strict = false // as in "levelio check"
	return &game.Project{Options: options}
}

func (s *surveyor) last() []workshop.File {
	if listed := s.listed.Load(); listed != nil {
		return *listed
	}
	return nil
}

func (s *surveyor) isLevel(path string) bool {
	isListed := func(f workshop.File) bool { return f.Path == path && f.Kind != workshop.Other }
	if slices.ContainsFunc(s.last(), isListed) {
		return true
	}
	return !isSpecial(path) && s.project().RoleOf(s.spell(path)) == game.Level
}

func (s *surveyor) survey() []workshop.File {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.project()
	matters := func(path string) bool { return s.used[path] || p.RoleOf(s.spell(path)) != game.Unrelated }
	before := s.stamps
	s.stamps = stampsBelow(append([]string{s.tool.Folder}, s.tool.Options.Overlays...))
	s.stamps.add(s.used)
	if before == nil || slices.ContainsFunc(s.stamps.changedSince(before), matters) {
		files := s.check(p)
		s.listed.Store(&files)
		s.stamps.add(s.used)
	}
	return s.last()
}

func (s *surveyor) check(p *game.Project) []workshop.File {
	paths := []string{s.spell(s.tool.Folder)}
	if s.tool.First != nil { // it is a level, whatever it looks like
		if path := workshop.PathOf(s.tool.First); exists(path) {
			paths = append(paths, s.spell(path))
		}
	}
	r := check.Run(p, paths, check.Options{Strict: s.tool.Options.Strict, Summaries: true})

	s.used = map[string]bool{}
	list := listing{}
	for _, l := range r.Levels {
		f := list.at(l.Path)
		f.Format, f.Prefabs, f.Kind = l.Format, l.Prefabs, l.Kind
		if f.Kind == workshop.Level && s.tool.InPrefabFolder(f.Path) {
			f.Kind = workshop.Prefab
		}
		f.Broken, f.Problems = len(l.Failure) > 0, slices.Clone(l.Failure)
		for _, path := range l.Files {
			s.used[path] = true
		}
	}
	for _, l := range r.Levels {
		list.classify(l)
	}
	for _, d := range r.Problems {
		list.addProblem(d, paths[0])
	}
	for _, f := range list {
		s.used[f.Path] = true
	}
	classFile, templateFiles := level.Companions(s.tool.Path("level.xml"), s.tool.Options)
	for _, path := range append(templateFiles, classFile) {
		s.used[path] = true
	}
	return list.sorted(s.tool)
}

// listing has the files of a survey, by their identities.
type listing map[string]*workshop.File

// at returns a file's entry, and adds one if need be.
func (list listing) at(path string) *workshop.File {
	identity := game.Identity(path)
	if list[identity] == nil {
		absolute, _ := filepath.Abs(path) // the tool has found the working folder before
		list[identity] = &workshop.File{Path: absolute, Kind: workshop.Other}
	}
	return list[identity]
}

// classify gives the files that a level uses their kinds. A world's maps stay levels.
func (list listing) classify(user check.Level) {
	for _, path := range user.Prefabs {
		if f := list.at(path); user.Format != "world" && f.Kind != workshop.Catalogue {
			f.Kind = workshop.Prefab
		} else if f.Kind == workshop.Other {
			f.Kind = workshop.Level
		}
	}
	for _, path := range user.Catalogues {
		list.at(path).Kind = workshop.Catalogue
	}
}

// addProblem files a problem under its place. That the folder has no game is none here.
func (list listing) addProblem(d diag.Diagnostic, folder string) {
	if d.Pos.File == "" || d.Pos.File == folder && d.Code == diag.MissingFile {
		return
	}
	f := list.at(d.Pos.File)
	isKnown := func(known diag.Diagnostic) bool { return known.Pos.Line == d.Pos.Line && known.Message == d.Message }
	if !f.Broken || !slices.ContainsFunc(f.Problems, isKnown) {
		f.Problems = append(f.Problems, d)
	}
}

// sorted returns the files by path, less those outside the game's root.
func (list listing) sorted(tool *workshop.Tool) []workshop.File {
	var files []workshop.File
	for f := range maps.Values(list) {
		isBrokenLink := workshop.Real(f.Path) == "" && workshop.Within(tool.Folder, f.Path)
		if isBrokenLink || tool.Admit(f.Path) == nil {
			files = append(files, *f)
		}
	}
	slices.SortFunc(files, func(a, b workshop.File) int { return strings.Compare(a.Path, b.Path) })
	return files
}
