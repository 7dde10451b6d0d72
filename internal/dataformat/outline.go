package dataformat

import (
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/merge/outline"
	"github.com/propbag/propbag/level"
)

// Outline is [merge.Format]'s.
func (d Dialect) Outline(text string, c merge.Context) (*merge.Outline, error) {
	shape := outline.Shape{Class: d.classKey(), Properties: d.propertiesKey()}
	if d.MapEditor {
		shape.Value = valueKey
	}
	parse := func(text string) (*datatree.File, error) {
		return d.parse(text, level.Limits{Bytes: c.Bytes, Depth: c.Depth, Objects: c.Objects}, false)
	}
	return outline.Data(text, c, parse, outline.OwnData(c, shape))
}
