package inspector

import (
	"errors"
	"iter"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/level"
)

// designed yields an object's values without what play has done. An object that play
// spawned has no others than those.
func (s *session) designed(o level.Object) iter.Seq[bag.Value] {
	if s.level.Info(o).Spawned {
		return bag.List(o)
	}
	return private.Level(s.level).BlueprintValues(o)
}

// designedValue returns what the blueprint has in place of a current value, if anything.
func (s *session) designedValue(o level.Object, current bag.Value) (bag.Value, bool) {
	if current.Layer == bag.Temporary {
		return current, true
	}
	for v := range s.designed(o) {
		if v.Name == current.Name {
			return v, true
		}
	}
	return bag.Value{}, false
}

// gesture is the latest run of requests that are one step of undo.
type gesture struct {
	name string
	// undo is the length of the history before its step.
	undo   int
	starts map[valueKey]start
}

type valueKey struct {
	object   *bag.Bag
	property string
}

// start is a value in both states, as a gesture found it.
type start struct{ designed, played field }

// retouch is an edit that changes parts of values. In the blueprint the other parts stay
// the designer's, and in the current state they stay as play has them.
type retouch struct {
	*level.Edit
	session *session
	starts  map[valueKey]start
	// played has the texts for the current state, where those are not the blueprint's.
	played map[valueKey]string
}

// joinGesture starts a gesture, unless the latest has that name.
func (s *session) joinGesture(name string) {
	if name == "" || name != s.gesture.name {
		undo, _ := s.level.Blueprint().History()
		s.gesture = gesture{name, undo, map[valueKey]start{}}
	}
}

// edit runs a transaction, and answers with the status after it.
func (s *session) edit(name string, change func(*retouch) error) (status, error) {
	blueprint := s.level.Blueprint()
	s.joinGesture(name)
	r := &retouch{session: s, starts: s.gesture.starts, played: map[valueKey]string{}}
	err := blueprint.Edit(name, func(e *level.Edit) error {
		r.Edit = e
		return change(r)
	})
	if err != nil {
		return status{}, err
	}
	for at, text := range r.played {
		_ = at.object.Set(at.property, text) // if play has left the declared range, the designer's value stands
	}
	return s.after(nil)
}

// Set refuses an unknown name without the level's warning, which would stay among the problems
// although no file has that name.
func (r *retouch) Set(o level.Object, property string, value any) error {
	if err := (*store.Record)(o.Properties()).VetName(property); err != nil {
		return err
	}
	return r.Edit.Set(o, property, value)
}

func (r *retouch) started(o level.Object, property string) bool {
	_, known := r.starts[valueKey{o.Properties(), property}]
	return known
}

// start returns a value as it was before the gesture.
func (r *retouch) start(o level.Object, property string) (start, error) {
	key := valueKey{o.Properties(), property}
	if known, ok := r.starts[key]; ok {
		return known, nil
	}
	played, err := bag.Lookup(o, property)
	if err != nil {
		return start{}, err
	}
	designed, ok := r.session.designedValue(o, played)
	if !ok {
		designed = played
	}
	r.starts[key] = start{fieldOf(designed), fieldOf(played)}
	return r.starts[key], nil
}

// rewrite changes a value as it was before the gesture, in each state.
func (r *retouch) rewrite(o level.Object, property string, change func(*field) error) error {
	from, err := r.start(o, property)
	if err != nil {
		return err
	}
	designed, played := from.designed, from.played
	if err := change(&played); err != nil {
		return err
	}
	if designed.text == from.played.text || change(&designed) != nil { // the designer's may lack that part
		return r.Set(o, property, played.text)
	}
	if played.text != designed.text {
		r.played[valueKey{o.Properties(), property}] = played.text
	}
	return r.Set(o, property, designed.text)
}

// setPlayAside gives a property, until the edit ends, the value that the designer has given the
// object or its prefab. Without such a value it does nothing.
func (r *retouch) setPlayAside(o level.Object, property string) error {
	played, err := bag.Lookup(o, property)
	if err != nil {
		return err
	}
	designed, _ := r.session.designedValue(o, played)
	if designed.Text == played.Text || designed.Layer != bag.Override && designed.Layer != bag.Prefab {
		return nil
	}
	if played.Layer == bag.Override {
		r.played[valueKey{o.Properties(), property}] = played.Text
	}
	return r.Set(o, property, designed.Text)
}

type cancelRequest struct {
	Gesture string `json:"gesture"`
}

// cancel takes back what a gesture has done, if that is anything.
func (s *session) cancel(r cancelRequest) (status, error) {
	blueprint := s.level.Blueprint()
	undo, _ := blueprint.History()
	if r.Gesture == "" || r.Gesture != s.gesture.name || undo > s.gesture.undo+1 {
		return status{}, errors.New("the drag is not the last edit; use Undo")
	}
	if undo > s.gesture.undo {
		blueprint.Undo()
	}
	s.gesture = gesture{}
	return s.after(nil)
}
