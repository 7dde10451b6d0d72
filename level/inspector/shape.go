package inspector

import (
	"hash/maphash"
	"iter"
	"math"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/internal/drawing"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/level"
)

// role is what a property means to the tree and the view, going by its name.
type role int

const (
	nameRole role = iota
	templateRole
	positionRole
	xRole
	yRole
	zRole
	columnRole
	rowRole
	sizeRole
	widthRole
	heightRole
	depthRole
	radiusRole
	rotationRole
	colorRole
	tileRole
	pivotRole
	roleCount
)

var roles = map[string]role{
	"name": nameRole, "template": templateRole,
	"pos": positionRole, "position": positionRole, "translation": positionRole,
	"x": xRole, "y": yRole, "z": zRole, "col": columnRole, "column": columnRole, "row": rowRole,
	"size": sizeRole, "width": widthRole, "height": heightRole, "depth": depthRole, "radius": radiusRole,
	"rot": rotationRole, "rotation": rotationRole, "angle": rotationRole,
	"color": colorRole, "colour": colorRole, "tint": colorRole, "gid": tileRole, "__pivot": pivotRole,
}

// look has an object's first property of each role.
type look [roleCount]field

// lookOf enumerates, since a lookup by name would add notes on spelling to the game's log.
func lookOf(values iter.Seq[bag.Value]) (l look) {
	for v := range values {
		if r, ok := roles[strings.ToLower(v.Name)]; ok && l[r].name == "" {
			l[r] = fieldOf(v)
		}
	}
	return l
}

func (l *look) sum(seed maphash.Seed) (sum uint64) {
	for r := range l {
		if sum *= 31; l[r].name != "" {
			sum += maphash.String(seed, l[r].text)
		}
	}
	return sum
}

// shape is a box or a point relative to the parent, with y up. Data of two
// dimensions lies on the ground, so its y is z here.
type shape struct {
	Position [3]float64 `json:"pos"`
	Size     [3]float64 `json:"size,omitzero"`
	Rotation [3]float64 `json:"rot,omitzero"`
	Color    []float64  `json:"color,omitempty"`
	// Anchor is the place of the position in the box, from 0 to 1 along each
	// axis. Without one the view's settings decide.
	Anchor []float64 `json:"anchor,omitempty"`
	Round  bool      `json:"round,omitempty"`
	Flat   bool      `json:"flat,omitempty"`
	// Pinned is true if the parent's position and rotation replace the object's own.
	Pinned bool `json:"pinned,omitempty"`
}

// coordinate is where one axis of a position is kept.
type coordinate struct {
	role      role
	component int
}

// axes returns the coordinates of x, y and z. Flat data has nil for y, and an
// object without a position has nil for all.
func (l *look) axes() [3]*coordinate {
	has := func(r role) bool { return len(l[r].numbers()) == 1 }
	switch n := len(l[positionRole].numbers()); {
	case n >= 3:
		return [3]*coordinate{{positionRole, 0}, {positionRole, 1}, {positionRole, 2}}
	case n == 2:
		return [3]*coordinate{{positionRole, 0}, nil, {positionRole, 1}}
	case has(xRole) && has(yRole) && has(zRole):
		return [3]*coordinate{{role: xRole}, {role: yRole}, {role: zRole}}
	case has(xRole) && has(yRole):
		return [3]*coordinate{{role: xRole}, nil, {role: yRole}}
	case has(columnRole) && has(rowRole):
		return [3]*coordinate{{role: columnRole}, nil, {role: rowRole}}
	case l[positionRole].isShortPosition():
		return [3]*coordinate{{positionRole, 0}, {positionRole, 1}, {positionRole, 2}}
	}
	return [3]*coordinate{}
}

// keepToMap leaves an object of a map to its x and y, whatever else the designer has called its properties.
func (l *look) keepToMap() { l[positionRole], l[zRole] = field{}, field{} }

// placingOf returns the look by which some values of an object place it.
func placingOf(o level.Object, values iter.Seq[bag.Value]) look {
	l := lookOf(values)
	if artistOf(o) != nil {
		l.keepToMap()
	}
	return l
}

// shapeOf returns the shape of an object that has a look and perhaps art, or nil.
func shapeOf(lvl *level.Level, o level.Object, l *look, art *drawing.Look) *shape {
	if art != nil && art.Kind.IsLayer() {
		return nil
	}
	if art != nil {
		l.keepToMap()
	}
	s := l.shape()
	if s != nil && isPinned(lvl, o) {
		return &shape{Flat: s.Flat, Pinned: true}
	}
	return s
}

// isPinned recognises the top group of a prefab in Teardown's files. That has the place
// where the prefab stood when it was saved, which an instance replaces with its own.
func isPinned(lvl *level.Level, o level.Object) bool {
	class := func(o level.Object) string { return o.Properties().Class().Name() }
	if class(o) != "group" || class(lvl.Root()) != "scene" && class(lvl.Root()) != "prefab" {
		return false
	}
	if !lvl.Info(o).InPrefab || !prefab.IsInstance(class(lvl.Parent(o))) {
		return false
	}
	for sibling := range lvl.Children(lvl.Parent(o)) {
		if sibling.Properties() != o.Properties() && lvl.Info(sibling).InPrefab {
			return false
		}
	}
	return true
}

func (l *look) shape() *shape {
	axes := l.axes()
	if axes[0] == nil {
		return nil
	}
	s := &shape{Flat: axes[1] == nil}
	for i, c := range axes {
		if c != nil {
			s.Position[i] = l[c.role].number(c.component)
		}
	}
	l.measure(s, axes[0].role)
	switch turn := l[rotationRole].numbers(); {
	case len(turn) > 1:
		copy(s.Rotation[:], turn)
	case len(turn) == 1 && s.Flat:
		s.Rotation[1] = -turn[0] // from x towards the data's y
	case len(turn) == 1:
		s.Rotation[1] = turn[0]
	}
	s.Color = l[colorRole].shade()
	return s
}

func (l *look) measure(s *shape, placedBy role) {
	size := l[sizeRole].numbers()
	if len(size) == 0 {
		for _, r := range []role{widthRole, heightRole, depthRole} {
			size = append(size, l[r].numbers()...)
		}
	}
	if radius := l[radiusRole].numbers(); len(size) == 0 && len(radius) == 1 && math.Abs(radius[0]) < math.MaxFloat64/2 {
		size, s.Round, s.Anchor = []float64{2 * radius[0]}, true, []float64{0.5, 0.5, 0.5}
	} else if placedBy == columnRole {
		size, s.Anchor = []float64{1}, []float64{0, 0, 0}
	} else if placedBy == xRole && s.Flat {
		s.Anchor = []float64{0, 0, 0}
		if tile := l[tileRole].numbers(); len(tile) == 1 && tile[0] != 0 {
			s.Anchor[2] = 1 // in Tiled's maps a tile stands on its position
		}
		if pivot := l[pivotRole].numbers(); len(pivot) == 2 { // as LDtk's entities have
			s.Anchor = []float64{pivot[0], 0, pivot[1]}
		}
	}
	switch len(size) {
	case 0:
	case 1:
		s.Size = [3]float64{size[0], size[0], size[0]}
	case 2:
		s.Size = [3]float64{size[0], 0, size[1]}
	default:
		copy(s.Size[:], size)
	}
}
