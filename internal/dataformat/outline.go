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
	file, err := outline.ParseData(text, c, parse)
	if err != nil {
		return nil, err
	}
	return outline.Data(file, outline.OwnData(c, shape))
}
