package vet

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/report"
)

// readable has, for what a getter returns, the other kinds all of whose values it can read. An
// enum's members and a list's items may be anything, so no getter is wrong for those.
var readable = map[classdef.Kind][]classdef.Kind{
	classdef.Bool:     {},
	classdef.Int:      {classdef.Uint},
	classdef.Uint:     {classdef.Int},
	classdef.Float:    {classdef.Int, classdef.Uint},
	classdef.Duration: {classdef.Int, classdef.Uint, classdef.Float},
	classdef.Vec2:     {},
	classdef.Vec3:     {classdef.Color},
	classdef.Vec4:     {classdef.Color},
	classdef.Color:    {classdef.Vec3, classdef.Vec4, classdef.Float},
	classdef.Ref:      {classdef.String},
}

// getters has the usual way to read each kind.
var getters = map[classdef.Kind]string{
	classdef.String: "String", classdef.Bool: "Bool", classdef.Int: "Int", classdef.Uint: "Int", classdef.Float: "Float",
	classdef.Vec2: "Vec2", classdef.Vec3: "Vec3", classdef.Vec4: "bag.Get[[4]float64]", classdef.Color: "Color",
	classdef.Duration: "Duration", classdef.Ref: "level.Ref",
}

// kindOf returns the kind nearest to a Go type, or Untyped.
func (c *checker) kindOf(t types.Type) classdef.Kind {
	standIn := c.newMirror().of(t)
	if standIn == objectType {
		return classdef.Ref
	}
	kind, _ := classdef.KindOf(standIn)
	return kind
}

// fits reports whether any of a property's declarations can be read as a kind. An untyped one
// that repeats another only changes the default.
func fits(declarations []property, read classdef.Kind) bool {
	hasKind := slices.ContainsFunc(declarations, property.hasKind)
	return slices.ContainsFunc(declarations, func(p property) bool {
		return (!hasKind || p.hasKind() || p.Default == "") && p.fits(read)
	})
}

func (p property) hasKind() bool { return p.Kind != classdef.Untyped }

func (p property) fits(read classdef.Kind) bool {
	others, isStrict := readable[read]
	switch {
	case !isStrict, p.Kind == read, p.Kind == classdef.Enum, p.Kind == classdef.List && !p.HasRecords:
		return true
	case p.Kind != classdef.Untyped:
		return slices.Contains(others, p.Kind)
	case p.Default == "":
		return true
	}
	_, err := classdef.New(nil, "class", func(b *classdef.Builder) { b.Add("property", p.Default, read) })
	return err == nil
}

func describeMisfit(declarations []property, read classdef.Kind) string {
	p := declarations[max(slices.IndexFunc(declarations, property.hasKind), 0)]
	if p.Kind == classdef.Untyped {
		return fmt.Sprintf("is read as %v, which its default %s is not", read, report.Quote(p.Default))
	}
	message := fmt.Sprintf("is declared as %v, and read as %v", p.Kind, read)
	if getter := getters[p.Kind]; getter != "" {
		message += "; did you mean " + getter + "?"
	}
	return message
}
