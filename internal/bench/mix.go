package main

import (
	"fmt"
	"slices"
	"strings"
)

// group is some properties of one kind and default.
type group struct{ kind, fallback, names string }

// chance is how likely an object is to have an attribute.
type chance struct {
	attribute string
	percent   int
}

// class is one of the level's eight, which have 9 to 29 properties.
type class struct {
	name   string
	weight int // among the children of a group
	groups []group
	sets   []chance
}

var (
	placed = []group{{"vec3", "0 0 0", "pos rot"}, {"string", "", "tags"}, {"bool", "true", "visible"}, {"int", "0", "layer"}}
	solid  = []group{
		{"float", "1.0", "density"}, {"float", "0.5", "friction"}, {"float", "0.1", "restitution"},
		{"bool", "true", "collide"}, {"int", "255", "mask"},
	}
	drawn = []group{
		{"vec3", "1 1 1", "size"}, {"color", "1 1 1", "color"}, {"string", "", "texture"}, {"float", "0.8", "roughness"},
		{"float", "0", "metallic emissive"}, {"bool", "true", "shadow"}, {"float", "1", "alpha"},
	}
)

var mix = []class{
	{"group", 6, slices.Concat(placed, []group{
		{"bool", "false", "locked"}, {"float", "1", "scale"}, {"int", "0", "lod"}, {"string", "", "desc"},
	}), []chance{{"name", 100}, {"pos", 80}, {"rot", 30}}},

	{"body", 12, slices.Concat(placed, solid, []group{
		{"bool", "false", "dynamic"}, {"float", "1", "mass gravity"}, {"vec3", "0 0 0", "velocity spin"},
		{"float", "0.01", "damping"}, {"bool", "true", "sleep"},
	}), []chance{{"name", 50}, {"pos", 100}, {"rot", 50}, {"dynamic", 70}, {"template", 30}}},

	{"box", 42, slices.Concat(placed, solid, drawn, []group{
		{"float", "1", "strength hardness"}, {"float", "0", "bevel reflect blend"}, {"vec3", "1 1 1", "tile"},
		{"vec3", "0 0 0", "offset"}, {"bool", "false", "breakable flammable"}, {"string", "", "impact"}, {"int", "0", "score"},
	}), []chance{{"name", 25}, {"pos", 100}, {"rot", 35}, {"size", 100}, {"color", 70}, {"template", 70}, {"friction", 20}}},

	{"mesh", 18, slices.Concat(placed, solid, drawn, []group{
		{"string", "", "file"}, {"float", "1", "scale"}, {"int", "0", "lod"}, {"bool", "false", "convex"}, {"bool", "true", "smooth"},
	}), []chance{{"name", 30}, {"pos", 100}, {"rot", 60}, {"file", 100}, {"color", 30}, {"template", 60}, {"scale", 30}}},

	{"light", 9, slices.Concat(placed, []group{
		{"color", "1 1 1", "color"}, {"float", "1", "intensity"}, {"float", "10", "radius penumbra"}, {"string", "point", "kind"},
		{"float", "90", "angle"}, {"bool", "true", "shadow"}, {"float", "0", "glare fog flicker"},
	}), []chance{{"name", 30}, {"pos", 100}, {"color", 100}, {"intensity", 90}, {"radius", 70}}},

	{"joint", 5, slices.Concat(placed, []group{
		{"string", "ball", "kind"}, {"string", "", "target"}, {"vec3", "0 1 0", "axis"},
		{"float", "0", "min max spring motor"}, {"float", "1", "strength"},
	}), []chance{{"pos", 100}, {"kind", 70}, {"target", 100}, {"axis", 60}}},

	{"trigger", 4, slices.Concat(placed, []group{
		{"vec3", "1 1 1", "size"}, {"string", "", "script target"}, {"bool", "false", "once"}, {"float", "0", "delay"}, {"int", "255", "mask"},
	}), []chance{{"name", 100}, {"pos", 100}, {"size", 100}, {"script", 90}}},

	{"sound", 4, slices.Concat(placed, []group{
		{"string", "", "file"}, {"float", "1", "volume pitch"}, {"bool", "false", "loop"}, {"float", "10", "radius"},
	}), []chance{{"pos", 100}, {"file", 100}, {"volume", 80}, {"loop", 50}}},
}

var materials = []string{"rubber", "wood", "steel", "glass", "concrete", "ice", "plastic", "brick"}

type property struct{ name, kind, fallback string }

func (c class) properties() (list []property) {
	for _, g := range c.groups {
		for name := range strings.FieldsSeq(g.names) {
			list = append(list, property{name, g.kind, g.fallback})
		}
	}
	return list
}

func classesText() string {
	var out strings.Builder
	out.WriteString("<classes>\n")
	for _, c := range mix {
		fmt.Fprintf(&out, "\t<class name=%q>\n", c.name)
		for _, p := range c.properties() {
			fmt.Fprintf(&out, "\t\t<property name=%q type=%q default=%q/>\n", p.name, p.kind, p.fallback)
		}
		out.WriteString("\t</class>\n")
	}
	return out.String() + "</classes>\n"
}

func templatesText() string {
	var out strings.Builder
	out.WriteString("<templates>\n")
	g := newGenerator(0)
	for _, name := range materials {
		fmt.Fprintf(&out, "\t<template name=%q><properties density=%q friction=%q restitution=%q texture=%q/></template>\n",
			name, g.number(0.5, 8, 2), g.number(0.1, 1, 2), g.number(0.1, 1, 2), name+".png")
	}
	return out.String() + "</templates>\n"
}
