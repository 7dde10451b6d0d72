package inspector

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/propbag/propbag/level"
)

// target is an object in a request: an id, or an address. In a list it may be a run of ids.
type target struct {
	id      int
	address string
	// more is how many ids follow it in a run.
	more int
}

// mostTargets bounds what the runs of one list stand for.
const mostTargets = 5_000_000

func (t *target) UnmarshalJSON(data []byte) error {
	var run struct{ From, To int }
	if data[0] == '{' && json.Unmarshal(data, &run) == nil && 0 < run.From && run.From <= run.To {
		t.id, t.more = run.From, run.To-run.From
		return nil
	}
	if json.Unmarshal(data, &t.address) != nil && (json.Unmarshal(data, &t.id) != nil || t.id < 1) {
		return errors.New("an object is given as its id or its address")
	}
	return nil
}

// targets is a target, or a list of them.
type targets []target

func (t *targets) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return json.Unmarshal(data, (*[]target)(t))
	}
	*t = make(targets, 1)
	return (*t)[0].UnmarshalJSON(data)
}

// literal is a property's text. A JSON number or truth value keeps its spelling.
type literal string

func (l *literal) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		return json.Unmarshal(data, (*string)(l))
	case '[', '{', 'n':
		return errors.New(`a value is a string, a number, true or false; write a vector as "1 2 3"`)
	}
	*l = literal(data)
	return nil
}

func (s *session) resolve(t target) (level.Object, error) {
	switch e := s.mirror.byID[t.id]; {
	case t.more > 0:
		return nil, badRequest("a run of ids can't stand for one object")
	case t.address != "":
		return s.level.Find(t.address)
	case t.id == 0:
		return nil, errNoObject
	case e == nil || !s.mirror.present(e.object):
		return nil, fmt.Errorf("%w: none has the id %d now", level.ErrNotFound, t.id)
	default:
		return e.object, nil
	}
}

var errNoObject = badRequest(`"object" is missing`)

// resolveOr is resolve for a field that may be left out.
func (s *session) resolveOr(t target, otherwise level.Object) (level.Object, error) {
	if t == (target{}) {
		return otherwise, nil
	}
	return s.resolve(t)
}

func (s *session) resolveAll(list targets) ([]level.Object, error) {
	if len(list) == 0 {
		return nil, errNoObject
	}
	objects := make([]level.Object, 0, len(list))
	for _, t := range list {
		if t.more >= mostTargets-len(objects) {
			return nil, badRequest("a list may have %d objects at most", mostTargets)
		}
		for i := range t.more + 1 {
			o, err := s.resolve(target{id: t.id + i, address: t.address})
			if err != nil {
				return nil, err
			}
			objects = append(objects, o)
		}
	}
	return objects, nil
}
