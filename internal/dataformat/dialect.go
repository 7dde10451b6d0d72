// Package dataformat has what the JSON and YAML formats share. It turns a file's maps and lists
// into a level's elements, and writes changed elements back.
//
// A load doesn't keep the parsed file. It keeps a compact index of the classes, names and values,
// which implements source.Document.
package dataformat

import (
	"errors"
	"iter"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// Dialect is one way to spell a level in maps and lists.
type Dialect struct {
	// Parse reads a file. Its error is a [*datatree.Error].
	Parse func(text string, limits datatree.Limits) (*datatree.File, error)
	YAML  bool
	// MapEditor selects a map editor's shape: the file is the list of the root's
	// children, and each value is wrapped in a map.
	MapEditor bool
}

// The keys of an object, and of a map editor's parameter.
const (
	textKey        = "text"
	childrenKey    = "children"
	commentsKey    = "comments"
	endCommentsKey = "endComments"
	valueKey       = "value"
)

var (
	ownKeys       = []string{"class", "properties", childrenKey, textKey, commentsKey, endCommentsKey}
	editorKeys    = []string{"class_id", "parameters_data", childrenKey}
	parameterKeys = []string{valueKey, childrenKey}
)

// editorRoot is the class of the root that a map editor's file leaves unsaid.
const editorRoot = "level"

func (d Dialect) keys() []string {
	if d.MapEditor {
		return editorKeys
	}
	return ownKeys
}

func (d Dialect) classKey() string      { return d.keys()[0] }
func (d Dialect) propertiesKey() string { return d.keys()[1] }

// known returns the key that a spelling stands for, or "".
func known(keys []string, spelling string) string {
	if slices.Contains(keys, spelling) {
		return spelling
	}
	key, _ := names.Match(spelling, slices.Values(keys))
	return key
}

// IsObject reports whether a map with those keys is an object, and not some other
// program's data that happens to have a "class".
func IsObject(keys iter.Seq2[string, datatree.Kind]) bool {
	classed, shaped, foreign := false, false, 0
	for spelling, kind := range keys {
		switch key := known(ownKeys, spelling); {
		case key == "class":
			classed = kind == datatree.Scalar
		case key == "properties" && kind == datatree.Map, key == childrenKey && kind == datatree.List:
			shaped = true
		case key == "" && !isExtension(spelling):
			if foreign++; foreign > 2 {
				return false
			}
		}
	}
	return classed && (shaped || foreign == 0)
}

// BeginsAsObject reports whether a map has a list of children, and no foreign key before that.
func BeginsAsObject(keys iter.Seq2[string, datatree.Kind]) bool {
	for spelling, kind := range keys {
		if key := known(ownKeys, spelling); key == childrenKey || key == "" && !isExtension(spelling) {
			return key == childrenKey && kind == datatree.List
		}
	}
	return false
}

// Decode is [level.Format]'s.
func (d Dialect) Decode(src *level.Source) (*level.Document, error) {
	r, err := d.read(src, src, src.Limits(), forElements)
	if err != nil {
		return nil, err
	}
	r.placeComments()
	return &level.Document{Root: r.root.element, Warnings: r.problems.List(), Omitted: r.omitted.List()}, nil
}

// Encode is [level.Encoder]'s.
func (d Dialect) Encode(root *level.Element, previous *level.Source) (string, diag.List, error) {
	w := d.newWriter()
	if d.MapEditor {
		w.reportLoss(root, previous == nil)
	}
	if previous == nil {
		return datatree.Print(w.document(root), root.Comments, d.YAML), w.dropped.List(), nil
	}
	if dropped := w.dropped.List(); len(dropped) > 0 {
		text, _, err := d.Encode(root, nil)
		return text, dropped, err
	}
	text, err := w.patch(root, previous, previous)
	return text.String(), nil, err
}

// read returns a reader with the record and the element of each object.
func (d Dialect) read(src, game *level.Source, limits level.Limits, why purpose) (*reader, error) {
	r := d.newReader(src, game, limits, why)
	var err error
	r.file, err = d.parse(src.Text, limits, why == forEditing)
	if err != nil {
		return nil, placed(src, err)
	}
	r.root = r.document()
	return r, r.problems.List().Err()
}

// placed gives a parser's error its position.
func placed(src *level.Source, err error) error {
	if e, ok := errors.AsType[*datatree.Error](err); ok {
		return report.Errorf(src.Position(e.Offset), e.Code, "%s", e.Message)
	}
	return err
}
