package inspector

import (
	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/level"
)

type spawnRequest struct {
	Parent target             `json:"parent"`
	Class  string             `json:"class"`
	Values map[string]literal `json:"values"`
	Placed bool               `json:"placed"`
}

func (s *session) spawn(r spawnRequest) (object, error) {
	parent, err := s.resolveOr(r.Parent, s.level.Root())
	if err != nil {
		return object{}, err
	} else if r.Class == "" {
		return object{}, badRequest(`"class" is missing`)
	}
	values := level.Values{}
	for name, text := range r.Values {
		values[name] = string(text)
	}
	var spawned level.Object
	_, err = s.edit("", func(e *retouch) (err error) {
		spawned, err = e.Spawn(parent, r.Class, values)
		if err == nil && r.Placed && s.canHavePosition(spawned) {
			return e.givePosition(spawned)
		}
		return err
	})
	if err != nil {
		return object{}, err
	}
	return s.identify(spawned), nil
}

// resolveBranches returns each object that is not below another of them, once.
func (s *session) resolveBranches(list targets) ([]level.Object, error) {
	objects, err := s.resolveAll(list)
	if err != nil {
		return nil, err
	}
	var given []level.Object
	chosen := map[*bag.Bag]bool{}
	for _, o := range objects {
		if !chosen[o.Properties()] {
			chosen[o.Properties()], given = true, append(given, o)
		}
	}
	var branches []level.Object
	for _, o := range given {
		above := s.level.Parent(o)
		for above != nil && !chosen[above.Properties()] {
			above = s.level.Parent(above)
		}
		if above == nil {
			branches = append(branches, o)
		}
	}
	return branches, nil
}

func (s *session) editBranches(list targets, change func(*retouch, level.Object) error) (status, error) {
	branches, err := s.resolveBranches(list)
	if err != nil {
		return status{}, err
	}
	return s.edit("", func(e *retouch) error {
		for _, o := range branches {
			if err := change(e, o); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *session) duplicate(r objectsRequest) (objectList, error) {
	branches, err := s.resolveBranches(r.Object)
	if err != nil {
		return objectList{}, err
	}
	var copies []level.Object
	_, err = s.edit("", func(e *retouch) (err error) {
		copies, err = private.Level(s.level).DuplicateAll(e.Edit, branches)
		return err
	})
	if err != nil {
		return objectList{}, err
	}
	return s.list(copies), nil
}

func (s *session) remove(r objectsRequest) (status, error) {
	return s.editBranches(r.Object, (*retouch).Remove)
}

type moveRequest struct {
	Object  targets `json:"object"`
	Parent  target  `json:"parent"`
	Before  target  `json:"before"`
	InPlace bool    `json:"inPlace"`
}

func (s *session) move(r moveRequest) (status, error) {
	parent, err := s.resolveOr(r.Parent, s.level.Root())
	if err != nil {
		return status{}, err
	}
	before, err := s.resolveOr(r.Before, nil)
	if err != nil {
		return status{}, err
	}
	to := s.ancestryOf(parent)
	return s.editBranches(r.Object, func(e *retouch, o level.Object) error {
		former := s.level.Parent(o)
		if err := e.Move(o, parent, before); err != nil || !r.InPlace {
			return err
		}
		return e.keepInPlace(o, s.ancestryOf(former), to)
	})
}
