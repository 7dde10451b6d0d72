package gitsetup

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/propbag/propbag/cmd/levelio/internal/check"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/level"
)

// verdict says whether a file is the game's data.
type verdict uint8

const (
	foreign verdict = iota
	data
	// unsure is XML that could be anything, or a file that doesn't load.
	unsure
)

// findData returns those of the repository's files, which are sorted, that are levels,
// templates or classes at or below the paths.
func (p *Plan) findData(project *game.Project, paths, all []string) ([]string, error) {
	chosen, top := len(paths) > 0, game.Identity(string(p.repository))
	if !chosen {
		paths = []string{top}
	}
	files, problems := project.Scan(paths...)
	if err := problems.Err(); err != nil && chosen {
		return nil, err
	}
	inRepository := func(f game.File) (string, bool) {
		path, err := filepath.Rel(top, game.Identity(f.Path))
		_, found := slices.BinarySearch(all, filepath.ToSlash(path))
		return filepath.ToSlash(path), err == nil && found
	}
	files = slices.DeleteFunc(files, func(f game.File) bool {
		_, found := inRepository(f)
		return !found
	})
	var ours, doubted []string
	game.Each(project, files, func(f game.File) verdict { return judge(project, f, chosen) }, func(f game.File, v verdict) {
		switch path, _ := inRepository(f); v {
		case data:
			ours = append(ours, path)
		case unsure:
			doubted = append(doubted, path)
		case foreign:
		}
	})
	if len(doubted) > 0 {
		p.Notes = append(p.Notes, describeDoubted(doubted))
	}
	if len(ours) == 0 {
		message := "found no level, templates file or class file that git has or would add"
		if len(doubted) > 0 {
			message += "; " + describeDoubted(doubted)
		}
		return nil, errors.New(message)
	}
	return ours, nil
}

func describeDoubted(paths []string) string {
	subject := paths[0]
	if len(paths) > 1 {
		subject = fmt.Sprintf("%s and %d more", subject, len(paths)-1)
	}
	return "passed over " + subject + ", which may be no level or doesn't load; give a file or its folder as an argument to include it"
}

// judge is stricter than a check, which loses nothing by reading another program's file.
// Chosen is true if the user has given the file or a folder above it.
func judge(project *game.Project, f game.File, chosen bool) verdict {
	switch {
	case f.Role == game.Templates, f.Role == game.Classes, f.Role == game.Level && f.Named:
		return data
	case f.Role != game.Level:
		return foreign
	}
	setup := project.SetupOf(f)
	lvl, err := project.Open(f.Path, setup)
	switch {
	case err == nil && check.IsForeign(lvl, setup):
		return foreign
	case chosen:
		return data
	case err != nil && isCommon(endingOf(f.Path)):
		return unsure
	case err != nil, lvl.Format() != level.XML(), len(setup.Classes) > 0, looksLikeLevel(lvl):
		return data
	}
	return unsure
}

// looksLikeLevel reports whether XML has a level's root, a prefab or a template.
func looksLikeLevel(lvl *level.Level) bool {
	root := names.Fold(lvl.Root().Properties().Class().Name())
	if slices.Contains([]string{"level", "scene", "prefab"}, root) || len(game.Prefabs(lvl)) > 0 {
		return true
	}
	for o := range lvl.All() {
		if name := o.Properties().String("template"); name != "" && lvl.Templates().Find(name) != nil {
			return true
		}
	}
	return false
}
