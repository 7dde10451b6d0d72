// Package mapmerge adapts package merge to Tiled's files.
//
// Tiled numbers its tiles, objects and layers, and the two sides of a merge may have given one
// number to different things. So a merge has three stages:
//
//  1. The base, ours and theirs are aligned. They get the same map size and the same number for
//     each tile. If both sides have added something under one id, theirs gets a new id.
//  2. The values are merged.
//  3. The tilesets' ranges of tile numbers, and the counters for the next ids, are corrected.
package mapmerge

import (
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/merge/outline"
)

// XML merges maps, tilesets and templates in TMX.
type XML struct{}

// Outline is [merge.Format]'s.
func (XML) Outline(text string, c merge.Context) (*merge.Outline, error) {
	s, err := surveyXML(text, c)
	if err != nil {
		return nil, err
	}
	return outline.XML(text, c, xmlDialect{s})
}

// Align is [merge.Numbering]'s.
func (XML) Align(texts [3]string, c merge.Context) (merge.Aligned, error) {
	return align(texts, c, surveyXML)
}

// JSON merges maps, tilesets and templates in Tiled's JSON.
type JSON struct{}

// Outline is [merge.Format]'s.
func (JSON) Outline(text string, c merge.Context) (*merge.Outline, error) {
	file, err := outline.ParseData(text, c, jsonParser(c))
	if err != nil {
		return nil, err
	}
	return outline.Data(file, newJSONDialect(newSurvey(text, jsonRoot(file.Root), c)).describe)
}

// Align is [merge.Numbering]'s.
func (JSON) Align(texts [3]string, c merge.Context) (merge.Aligned, error) {
	return align(texts, c, surveyJSON)
}

// World merges a world, whose maps are known by their files.
type World struct{}

// Outline is [merge.Format]'s.
func (World) Outline(text string, c merge.Context) (*merge.Outline, error) {
	file, err := outline.ParseData(text, c, jsonParser(c))
	if err != nil {
		return nil, err
	}
	return outline.Data(file, func(n *merge.Node, v *datatree.Node) bool {
		if n.Role == merge.Object {
			n.Key, n.Name = "map", outline.MemberText(v, "fileName")+outline.MemberText(v, "regexp")
			n.Marks |= merge.Unites
		}
		return false
	})
}

func jsonParser(c merge.Context) func(string) (*datatree.File, error) {
	return func(text string) (*datatree.File, error) {
		return datatree.ParseJSON(text, datatree.Limits{
			Depth:   2 * c.Depth, // an object takes two levels: itself, and the list that it is in
			Objects: c.Objects, ObjectKeys: []string{"layers", "objects", "chunks", "tiles", "maps"},
			Unfolded: 1 << 8,
		})
	}
}
