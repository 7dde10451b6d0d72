package ldtk

import "github.com/propbag/propbag/classdef"

const (
	projectClassName = "project"
	worldClassName   = "world"
	levelClassName   = "level"
	layerClassName   = "layer"
)

var containerClassNames = []string{projectClassName, worldClassName, levelClassName, layerClassName}

// attribute is a property that LDtk itself gives a class.
type attribute struct {
	name, text string
	options    []classdef.Option
	// inherited is true of one that comes from a definition, and that no object has as its own.
	inherited bool
}

func editable(name string, kind classdef.Kind) attribute {
	zero := map[classdef.Kind]string{classdef.Int: "0", classdef.Float: "0", classdef.Bool: "true"}
	return attribute{name: name, text: zero[kind], options: []classdef.Option{kind}}
}

func fixed(name string, kind classdef.Kind) attribute {
	a := editable(name, kind)
	a.options = append(a.options, classdef.ReadOnly)
	return a
}

var (
	projectAttributes = []attribute{
		fixed("iid", classdef.String), fixed("jsonVersion", classdef.String), fixed("bgColor", classdef.String), fixed("worldLayout", classdef.String),
	}
	worldAttributes = []attribute{fixed("iid", classdef.String), fixed("worldLayout", classdef.String)}
	levelAttributes = []attribute{
		fixed("iid", classdef.String), fixed("x", classdef.Int), fixed("y", classdef.Int), fixed("width", classdef.Int), fixed("height", classdef.Int),
		fixed("worldDepth", classdef.Int), fixed("bgColor", classdef.String), fixed("bgRelPath", classdef.String),
	}
	layerAttributes = []attribute{
		fixed("iid", classdef.String), fixed("layertype", classdef.String),
		fixed("gridSize", classdef.Int), fixed("columns", classdef.Int), fixed("rows", classdef.Int),
		fixed("offsetX", classdef.Int), fixed("offsetY", classdef.Int), fixed("opacity", classdef.Float), editable("visible", classdef.Bool),
		fixed("tileset", classdef.String), fixed("image", classdef.String),
	}
)
