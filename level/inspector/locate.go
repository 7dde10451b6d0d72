package inspector

import (
	"cmp"
	"fmt"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/level"
)

// locate finds the object that a place in a file is about.
func (s *session) locate(at position) (object, error) {
	found := s.startingBefore(at)
	if taker := s.takingValueAt(at, cmp.Or(found, s.level.Root())); taker != nil {
		found = taker
	}
	if found == nil {
		return object{}, fmt.Errorf("%w at that place in %.200q", level.ErrNotFound, at.File)
	}
	return s.identify(found), nil
}

// startingBefore returns the object whose element starts nearest before a position, or nil.
func (s *session) startingBefore(at position) level.Object {
	compare := func(a, b position) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) }
	if at.Column == 0 {
		at.Line++ // anywhere on the line
	}
	var (
		found level.Object
		best  position
	)
	for o := range s.level.All() {
		if pos := position(s.level.Info(o).Pos); pos.File == at.File && compare(pos, at) <= 0 && compare(pos, best) > 0 {
			found, best = o, pos
		}
	}
	return found
}

// takingValueAt returns the first object from top down that has a value from a position
// outside its own element, as in an override or a template, or nil.
func (s *session) takingValueAt(at position, top level.Object) level.Object {
	type use struct {
		class    *classdef.Class
		template string
	}
	tried := map[use]bool{} // an object outside a prefab takes from a template what its like do
	var search func(o level.Object) level.Object
	search = func(o level.Object) level.Object {
		u := use{o.Properties().Class(), o.Properties().String("template")}
		if (s.level.Info(o).InPrefab || u.template != "" && !tried[u]) && hasValueAt(o, at) {
			return o
		}
		tried[u] = true
		for child := range s.level.Children(o) {
			if found := search(child); found != nil {
				return found
			}
		}
		return nil
	}
	return search(top)
}

func hasValueAt(o level.Object, at position) bool {
	for v := range bag.List(o) {
		origins, _ := bag.Explain(o, v.Name) // it was just listed
		for _, from := range origins {
			if from.Pos.File == at.File && from.Pos.Line == at.Line && (at.Column == 0 || from.Pos.Column == at.Column) {
				return true
			}
		}
	}
	return false
}
