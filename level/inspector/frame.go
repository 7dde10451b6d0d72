package inspector

import "math"

// This file has the same geometry as page/geometry.js.

type vector [3]float64

func (v vector) dot(w vector) float64   { return v[0]*w[0] + v[1]*w[1] + v[2]*w[2] }
func (v vector) plus(w vector) vector   { return vector{v[0] + w[0], v[1] + w[1], v[2] + w[2]} }
func (v vector) times(x float64) vector { return vector{v[0] * x, v[1] * x, v[2] * x} }

func (v vector) near(w vector) bool {
	apart := v.plus(w.times(-1))
	return apart.dot(apart) < 1e-12
}

// frame is an object's origin and axes.
type frame struct {
	origin vector
	axes   [3]vector
}

var worldFrame = frame{axes: [3]vector{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}

func (f frame) parallel(g frame) bool { return f.axes[0].near(g.axes[0]) && f.axes[1].near(g.axes[1]) }

// child returns the frame of a shape, which may be nil, whose parent has f.
func (f frame) child(s *shape) frame {
	if s == nil {
		return f
	}
	for i, axis := range f.axes {
		f.origin = f.origin.plus(axis.times(s.Position[i]))
	}
	for _, about := range []int{1, 2, 0} {
		sin, cos := math.Sincos(s.Rotation[about] * math.Pi / 180)
		a, b := &f.axes[(about+1)%3], &f.axes[(about+2)%3]
		*a, *b = a.times(cos).plus(b.times(sin)), b.times(cos).plus(a.times(-sin))
	}
	return f
}

// within returns the position and the rotation that give f under a parent.
func (f frame) within(parent frame) (position, rotation vector) {
	local := func(v vector) vector {
		return vector{v.dot(parent.axes[0]), v.dot(parent.axes[1]), v.dot(parent.axes[2])}
	}
	x, y, z := local(f.axes[0]), local(f.axes[1]), local(f.axes[2])
	level := math.Hypot(x[0], x[2])
	rotation = vector{math.Atan2(-z[1], y[1]), math.Atan2(-x[2], x[0]), math.Atan2(x[1], level)}
	if level < 1e-9 { // x points up or down, so the turns about x and y are one
		rotation[0], rotation[1] = 0, math.Atan2(z[0], z[2])
	}
	return local(f.origin.plus(parent.origin.times(-1))), rotation.times(180 / math.Pi)
}
