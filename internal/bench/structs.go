package main

import (
	"reflect"
	"slices"
	"strings"
)

// baked is the level as a game without properties would ship it: a struct per
// class with the effective values, for encoding/json and gob. Both leave out
// fields that are zero.
type baked struct {
	Group   []bakedGroup
	Body    []bakedBody
	Box     []bakedBox
	Mesh    []bakedMesh
	Light   []bakedLight
	Joint   []bakedJoint
	Trigger []bakedTrigger
	Sound   []bakedSound

	named map[string][]*Placed
}

type vec3 = [3]float64

// Placed is what all classes have. Like Solid and Drawn, it is exported for gob.
type Placed struct {
	ID, Parent, Layer int    `json:",omitzero"`
	Name, Tags        string `json:",omitzero"`
	Pos, Rot          vec3   `json:",omitzero"`
	Visible           bool   `json:",omitzero"`
}

// Solid is the physics of a class.
type Solid struct {
	Density, Friction, Restitution float64 `json:",omitzero"`
	Collide                        bool    `json:",omitzero"`
	Mask                           int     `json:",omitzero"`
}

// Drawn is the look of a class.
type Drawn struct {
	Size, Color                          vec3    `json:",omitzero"`
	Texture                              string  `json:",omitzero"`
	Roughness, Metallic, Emissive, Alpha float64 `json:",omitzero"`
	Shadow                               bool    `json:",omitzero"`
}

type bakedGroup struct {
	Placed
	Locked bool    `json:",omitzero"`
	Scale  float64 `json:",omitzero"`
	Lod    int     `json:",omitzero"`
	Desc   string  `json:",omitzero"`
}

type bakedBody struct {
	Placed
	Solid
	Dynamic, Sleep         bool    `json:",omitzero"`
	Mass, Damping, Gravity float64 `json:",omitzero"`
	Velocity, Spin         vec3    `json:",omitzero"`
}

type bakedBox struct {
	Placed
	Solid
	Drawn
	Strength, Hardness, Bevel, Reflect, Blend float64 `json:",omitzero"`
	Tile, Offset                              vec3    `json:",omitzero"`
	Breakable, Flammable                      bool    `json:",omitzero"`
	Impact                                    string  `json:",omitzero"`
	Score                                     int     `json:",omitzero"`
}

type bakedMesh struct {
	Placed
	Solid
	Drawn
	File           string  `json:",omitzero"`
	Scale          float64 `json:",omitzero"`
	Lod            int     `json:",omitzero"`
	Convex, Smooth bool    `json:",omitzero"`
}

type bakedLight struct {
	Placed
	Color                                                   vec3    `json:",omitzero"`
	Intensity, Radius, Angle, Penumbra, Glare, Fog, Flicker float64 `json:",omitzero"`
	Kind                                                    string  `json:",omitzero"`
	Shadow                                                  bool    `json:",omitzero"`
}

type bakedJoint struct {
	Placed
	Kind, Target                      string  `json:",omitzero"`
	Axis                              vec3    `json:",omitzero"`
	Min, Max, Strength, Spring, Motor float64 `json:",omitzero"`
}

type bakedTrigger struct {
	Placed
	Size           vec3    `json:",omitzero"`
	Script, Target string  `json:",omitzero"`
	Once           bool    `json:",omitzero"`
	Delay          float64 `json:",omitzero"`
	Mask           int     `json:",omitzero"`
}

type bakedSound struct {
	Placed
	File                  string  `json:",omitzero"`
	Volume, Pitch, Radius float64 `json:",omitzero"`
	Loop                  bool    `json:",omitzero"`
}

// bake numbers the objects from 1 in document order.
func bake(l *plainLevel) *baked {
	all, parents := new(baked), map[*plainObject]int{}
	for i, o := range l.objects {
		list := reflect.ValueOf(all).Elem().FieldByName(strings.ToUpper(o.class[:1]) + o.class[1:])
		list.Grow(1)
		list.SetLen(list.Len() + 1)
		record := list.Index(list.Len() - 1)
		fill(record, o)
		record.FieldByName("ID").SetInt(int64(i + 1))
		record.FieldByName("Parent").SetInt(int64(parents[o]))
		for _, child := range o.children {
			parents[child] = i + 1
		}
	}
	return all
}

func fill(record reflect.Value, o *plainObject) {
	for field, value := range record.Fields() {
		switch name := strings.ToLower(field.Name); p := value.Addr().Interface().(type) {
		case *float64:
			*p = o.float(name)
		case *int:
			*p = o.int(name)
		case *bool:
			*p = o.bool(name)
		case *string:
			*p = o.text(name)
		case *vec3:
			*p = o.vec3(name)
		default:
			fill(value, o)
		}
	}
}

func (p *Placed) placed() *Placed { return p }

func placedOf[T any, P interface {
	*T
	placed() *Placed
}](list []T) []*Placed {
	all := make([]*Placed, len(list))
	for i := range list {
		all[i] = P(&list[i]).placed()
	}
	return all
}

// index indexes the names, and returns the number of objects.
func (b *baked) index() int {
	all := slices.Concat(placedOf(b.Group), placedOf(b.Body), placedOf(b.Box), placedOf(b.Mesh),
		placedOf(b.Light), placedOf(b.Joint), placedOf(b.Trigger), placedOf(b.Sound))
	b.named = map[string][]*Placed{}
	for _, p := range all {
		if p.Name != "" {
			b.named[p.Name] = append(b.named[p.Name], p)
		}
	}
	return len(all)
}
