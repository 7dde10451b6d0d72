package inspector

import (
	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

type spawnRequest struct {
	Parent target             `json:"parent"`
	Class  string             `json:"class"`
	Values map[string]literal `json:"values"`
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
	err = s.level.Blueprint().Edit("", func(e *level.Edit) (err error) {
		spawned, err = e.Spawn(parent, r.Class, values)
		return err
	})
	if err != nil {
		return object{}, err
	}
	return s.identify(spawned), nil
}

// editBranches changes each object that is not below another of them, once.
func (s *session) editBranches(list targets, change func(*level.Edit, level.Object) error) (status, error) {
	objects, err := s.resolveAll(list)
	if err != nil {
		return status{}, err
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
	return s.edit("", func(e *level.Edit) error {
		for _, o := range branches {
			if err := change(e, o); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *session) duplicate(r objectsRequest) (objectList, error) {
	var copies []level.Object
	_, err := s.editBranches(r.Object, func(e *level.Edit, o level.Object) error {
		made, err := e.Duplicate(o)
		copies = append(copies, made)
		return err
	})
	if err != nil {
		return objectList{}, err
	}
	return s.list(copies), nil
}

func (s *session) remove(r objectsRequest) (status, error) {
	return s.editBranches(r.Object, (*level.Edit).Remove)
}

type moveRequest struct {
	Object targets `json:"object"`
	Parent target  `json:"parent"`
	Before target  `json:"before"`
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
	return s.editBranches(r.Object, func(e *level.Edit, o level.Object) error { return e.Move(o, parent, before) })
}
