package inspector

import (
	"math"
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/drawing"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/level"
)

// ancestry is the frame that an object gives its children in the blueprint.
type ancestry struct {
	frame
	// rotation is the nearest property that turns it, as a model for one that must be added.
	rotation field
	// offset is that of the layers above, in pixels, until a layer of objects tells what that is in their terms.
	offset [2]float64
}

func (a *ancestry) addOffset(art *drawing.Look) {
	a.offset = [2]float64{a.offset[0] + art.Offset[0], a.offset[1] + art.Offset[1]}
	if art.Plane != nil {
		x, y := art.Plane.Unproject(a.offset)
		a.frame, a.offset = a.child(&shape{Position: [3]float64{x, 0, y}}), [2]float64{}
	}
}

func (s *session) ancestryOf(o level.Object) ancestry {
	if o == nil {
		return ancestry{frame: worldFrame}
	}
	a, l := s.ancestryOf(s.level.Parent(o)), lookOf(s.designed(o))
	art := s.mirror.scenery.artOf(o)
	a.frame = a.child(shapeOf(s.level, o, &l, art))
	if art != nil {
		a.addOffset(art)
	}
	if l[rotationRole].numbers() != nil {
		a.rotation = l[rotationRole]
	}
	return a
}

// keepInPlace respells the position and the rotation of an object whose ancestry changes.
func (r *retouch) keepInPlace(o level.Object, from, to ancestry) error {
	if from.origin.near(to.origin) && from.parallel(to.frame) {
		return nil
	}
	s := r.session
	l := placingOf(o, s.designed(o))
	if l.shape() == nil && prefab.IsInstance(o.Properties().Class().Name()) && s.canHavePosition(o) {
		if err := r.givePosition(o); err != nil {
			return err
		}
		l = lookOf(s.designed(o))
	}
	was := l.shape()
	if was == nil {
		for child := range s.level.Children(o) {
			if err := r.keepInPlace(child, from, to); err != nil {
				return err
			}
		}
		return nil
	}
	position, rotation := from.child(was).within(to.frame)
	var changed destination
	for i := range position {
		if math.Abs(position[i]-was.Position[i]) > 1e-9 {
			changed[i] = new(toDecimals(position[i], 6))
		}
	}
	if err := r.placeAt(o, l, changed); err != nil || from.parallel(to.frame) {
		return err
	}
	if l[rotationRole].name == "" && s.level.Info(o).Open {
		models := []field{from.rotation, to.rotation}
		model := slices.MaxFunc(models, func(a, b field) int { return len(a.numbers()) - len(b.numbers()) })
		l[rotationRole] = field{name: model.name, text: strings.TrimSpace(strings.Repeat("0 ", len(model.numbers())))}
		if err := r.Set(o, model.name, l[rotationRole].text); err != nil {
			return err
		}
	}
	return r.turn(o, l[rotationRole], rotation, was.Flat)
}

// turn leaves alone a property that can't hold the rotation.
func (r *retouch) turn(o level.Object, held field, rotation vector, flat bool) error {
	angles := []float64{toDecimals(rotation[0], 4), toDecimals(rotation[1], 4), toDecimals(rotation[2], 4)}
	switch count := len(held.numbers()); {
	case count == 3:
	case count != 1 || angles[0] != 0 || angles[2] != 0:
		return nil
	case flat:
		angles = []float64{0 - angles[1]}
	default:
		angles = angles[1:2]
	}
	return r.rewrite(o, held.name, func(f *field) error {
		for i, angle := range angles {
			if err := f.setNumber(i, angle, false); err != nil {
				return err
			}
		}
		return nil
	})
}

func toDecimals(x float64, decimals int) float64 {
	return tidy(math.Round(x*math.Pow10(decimals)) / math.Pow10(decimals))
}
