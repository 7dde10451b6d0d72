package inspector

import (
	"fmt"
	"slices"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/define"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/workshop"
	"github.com/propbag/propbag/level"
)

// knownElsewhere returns the object that a request renames, if other files may know it by its name.
func (s *session) knownElsewhere(r setRequest) level.Object {
	if s.game == nil || !strings.EqualFold(r.Property, "name") || r.Value == nil || r.Component != nil || r.New {
		return nil
	}
	objects, _ := s.resolveAll(r.Object) // the edit will report a wrong one
	if len(objects) != 1 {
		return nil
	}
	o := objects[0]
	old := o.Properties().String("name")
	if old == "" || old == string(*r.Value) || s.level.Parent(o) == nil || s.level.Info(o).InPrefab || !s.servesOthers() {
		return nil
	}
	return o
}

// servesOthers reports whether the level is a prefab or a catalogue, as far as is known without a survey.
func (s *session) servesOthers() bool {
	tool, path := s.game.tool, workshop.PathOf(s.level)
	isListedSo := func(f workshop.File) bool {
		return f.Path == path && (f.Kind == workshop.Prefab || f.Kind == workshop.Catalogue)
	}
	uses := func(other *session) bool {
		return other != s && (slices.Contains(workshop.CataloguesOf(other.level), path) || slices.Contains(workshop.PrefabsOf(other.level), path))
	}
	return tool.InPrefabFolder(path) || slices.ContainsFunc(tool.LastSurvey(), isListedSo) || slices.ContainsFunc(s.game.sessions(), uses)
}

// renameObject rewrites the overrides and references of other files too, where it can.
func (s *session) renameObject(o level.Object, name string) (status, error) {
	old := o.Properties().String("name")
	switch changes := s.planObjectRename(o, name); len(changes) {
	case 0:
		return s.renameAndNote(o, old, name)
	case 1: // no other file aims at it
		return s.edit("", func(e *retouch) error { return e.Set(o, "name", name) })
	default:
		return s.rewrite(define.Rewrite{Label: fmt.Sprintf("rename %.60s to %.60s", old, name), Changes: changes})
	}
}

// renameAndNote notes the former name, by which overrides still find the object.
func (s *session) renameAndNote(o level.Object, old, name string) (status, error) {
	text, _ := (*store.Record)(o.Properties()).TextOf(store.FormerNames) // most objects have none
	former, _ := classdef.Parse[[]string](text)                          // what can't be read names nothing
	if last := len(former) - 1; last >= 0 && former[last] == name {
		former = former[:last] // going back leaves no trace
	} else if !slices.Contains(former, old) {
		former = append(former, old)
	}
	return s.edit("", func(e *retouch) error {
		if err := e.Set(o, "name", name); err != nil {
			return err
		}
		if len(former) == 0 {
			return e.Unset(o, store.FormerNames)
		}
		return e.Set(o, store.FormerNames, former)
	})
}

// planObjectRename returns nil if the rename can't be made across the game.
func (s *session) planObjectRename(o level.Object, name string) []define.Change {
	if s.refuseRename() != nil {
		return nil
	}
	unsaved, err := s.shareAll()
	if err != nil {
		return nil
	}
	changes, _ := s.game.tool.RenameObject(workshop.PathOf(s.level), s.level.Path(o), name, unsaved)
	return changes
}
