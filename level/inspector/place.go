package inspector

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/level"
)

var errNoPosition = errors.New("the object has no position")

// destination is a position in the terms of a shape. An axis that is nil stays.
type destination [3]*float64

type placeRequest struct {
	Places []struct {
		Object   target      `json:"object"`
		Position destination `json:"position"`
	} `json:"places"`
	Gesture string `json:"gesture"`
}

// place gives each object a position of its own.
func (s *session) place(request placeRequest) (status, error) {
	return s.edit(request.Gesture, func(r *retouch) error {
		for _, p := range request.Places {
			o, err := s.resolve(p.Object)
			if err != nil {
				return err
			}
			if err := r.placeAt(o, placingOf(o, bag.List(o)), p.Position); err != nil {
				return err
			}
		}
		return nil
	})
}

type shiftRequest struct {
	Shifts []struct {
		Object targets `json:"object"`
		// By is the distance from where the gesture found the objects, in their parents' terms.
		By vector `json:"by"`
	} `json:"shifts"`
	Gesture string `json:"gesture"`
}

// shift is a drag in the view.
func (s *session) shift(request shiftRequest) (status, error) {
	return s.edit(request.Gesture, func(r *retouch) error {
		for _, shift := range request.Shifts {
			objects, err := s.resolveAll(shift.Object)
			if err != nil {
				return err
			}
			for _, o := range objects {
				if err := r.shift(o, shift.By); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func (r *retouch) shift(o level.Object, by vector) error {
	l := placingOf(o, bag.List(o))
	if l.axes()[0] == nil && by != (vector{}) {
		if err := r.givePosition(o); err != nil {
			return err
		}
		l = placingOf(o, bag.List(o))
	}
	var to destination
	for i, c := range l.axes() {
		if c == nil || by[i] == 0 {
			continue
		}
		from, err := r.start(o, l[c.role].name)
		if err != nil {
			return err
		}
		to[i] = new(tidy(from.played.number(c.component) + by[i]))
	}
	return r.placeAt(o, l, to)
}

// tidy drops the noise of binary arithmetic, so that 0.1 and 0.2 make 0.3.
func tidy(x float64) float64 {
	tidied, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'f', 9, 64), 64)
	return tidied + 0 // which turns -0 into 0
}

// placeAt gives an axis that stays the text that it had before the gesture.
func (r *retouch) placeAt(o level.Object, l look, to destination) error {
	axes := l.axes()
	if axes[0] == nil {
		return errNoPosition
	}
	for _, held := range []role{positionRole, xRole, yRole, zRole, columnRole, rowRole} {
		var moving []int
		for i, c := range axes {
			if c != nil && c.role == held && to[i] != nil {
				moving = append(moving, i)
			}
		}
		if len(moving) == 0 && (l[held].name == "" || !r.started(o, l[held].name)) {
			continue
		}
		err := r.rewrite(o, l[held].name, func(f *field) error {
			for _, i := range moving {
				if f.isShortPosition() {
					f.pad(3)
				}
				if err := f.setNumber(axes[i].component, *to[i], held == columnRole || held == rowRole); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// canHavePosition reports whether a position may be added to an object that has none.
func (s *session) canHavePosition(o level.Object) bool {
	builtins, _ := private.Level(s.level).Builtins(s.level.Root())
	l := placingOf(o, bag.List(o))
	hasSome := l[positionRole].name+l[xRole].name+l[yRole].name+l[columnRole].name+l[rowRole].name != ""
	return !hasSome && s.level.Parent(o) != nil && s.level.Info(o).Open && !slices.Contains(builtins, o.Properties().Class().Name())
}

// givePosition puts an object at its parent's origin, by the properties that others have for that.
func (r *retouch) givePosition(o level.Object) error {
	if !r.session.canHavePosition(o) {
		return errNoPosition
	}
	model := r.session.positionModel(o)
	var names []string
	zeros := map[string][]string{}
	for _, c := range model.axes() {
		if c != nil {
			name := model[c.role].name
			names, zeros[name] = append(names, name), append(zeros[name], "0")
		}
	}
	for _, name := range slices.Compact(names) {
		if err := r.Set(o, name, strings.Join(zeros[name], " ")); err != nil {
			return err
		}
	}
	return nil
}

// positionModel returns the look of a sibling that has a position, or else of any such object.
func (s *session) positionModel(o level.Object) look {
	for _, others := range []func(func(level.Object) bool){s.level.Children(s.level.Parent(o)), s.level.All()} {
		for other := range others {
			if l := lookOf(bag.List(other)); l.axes()[0] != nil {
				return l
			}
		}
	}
	return look{positionRole: {name: "pos", text: "0 0 0"}}
}
