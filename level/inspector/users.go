package inspector

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/define"
	"github.com/propbag/propbag/internal/workshop"
)

// keepAims adds to a change of objects' classes what the files that bring the level in need, so
// that their overrides and references stay on their objects.
func (s *session) keepAims(reclassed []define.Change) ([]define.Change, error) {
	if s.game == nil {
		return reclassed, nil
	}
	users := s.game.usersOf(workshop.PathOf(s.level))
	if len(users) == 0 {
		return reclassed, nil
	} else if len(s.game.tool.Options.Overlays) > 0 {
		return nil, errors.New(`start "levelio edit" without overlays`)
	}
	unsaved, err := s.shareAll()
	if err != nil {
		return nil, err
	}
	for _, c := range reclassed {
		if present, err := s.host().Bytes(c.Path); err != nil {
			return nil, err
		} else if present != c.Before {
			return nil, errors.New("another level's unsaved edits of this file were taken in; try again")
		}
	}
	return s.game.tool.KeepAims(reclassed, users, unsaved)
}

// replanAims makes undo and redo of a change of class fit what the other files aim at by then. If the
// level's own files have changed too, the recorded changes are merged instead.
func (s *session) replanAims(recorded []define.Change, ownPaths []string) ([]define.Change, error) {
	own := slices.DeleteFunc(slices.Clone(recorded), func(c define.Change) bool { return !slices.Contains(ownPaths, c.Path) })
	if len(s.stillExact(own)) < len(own) {
		return recorded, nil
	}
	planned, err := s.keepAims(own)
	exact := s.stillExact(recorded)
	if err != nil && len(exact) < len(recorded) {
		return nil, err
	}
	changes := preferring(exact, planned)
	return changes, s.shareRewritten(define.PathsOf(changes))
}

// usersOf returns the paths of the files that bring in a prefab at any depth, on disk or by an unsaved
// edit. One that doesn't load counts if it mentions the prefab, or one of the others.
func (g *game) usersOf(prefab string) []string {
	uses, broken := map[string][]string{}, map[string]string{}
	for _, f := range g.tool.Survey() {
		uses[f.Path] = f.Prefabs
		if f.Broken && f.Kind != workshop.Other {
			text, _ := os.ReadFile(f.Path) // one that can't be read mentions nothing
			broken[f.Path] = strings.ToLower(string(text))
		}
	}
	for _, s := range g.unsaved() {
		path := workshop.PathOf(s.level)
		uses[path] = slices.Concat(uses[path], workshop.PrefabsOf(s.level))
	}
	found := []string{prefab}
	for i := 0; i < len(found); i++ {
		name := strings.ToLower(filepath.Base(found[i]))
		for path, prefabs := range uses {
			if (slices.Contains(prefabs, found[i]) || strings.Contains(broken[path], name)) && !slices.Contains(found, path) {
				found = append(found, path)
			}
		}
	}
	return slices.Sorted(slices.Values(found[1:]))
}
