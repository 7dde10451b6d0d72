package mapjson

import (
	"path/filepath"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/dataformat"
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/level"
)

func init() { level.RegisterFormat(Format()) }

// Format returns the format, for [level.Options] and [level.Level.Export].
func Format() level.Format { return format{} }

type format struct{}

var dialect = dataformat.Dialect{Parse: datatree.ParseJSON, MapEditor: true}

func (format) Name() string         { return "mapjson" }
func (format) Extensions() []string { return []string{".json"} }

func (format) Detect(src *level.Source) bool {
	// A class_id alone is common in other data, such as a detector's labels.
	classed, foreign := false, false
	for key := range datatree.FirstKeys(src.Text, "[{") {
		switch names.Fold(key) {
		case "parameters_data":
			return true
		case "class_id":
			classed = true
		case "children":
		default:
			foreign = true
		}
	}
	return classed && !foreign || isEmptyMap(src)
}

// isEmptyMap is false of an empty templates.json, which would be taken for the
// templates of every level below it.
func isEmptyMap(src *level.Source) bool {
	if len(src.Text) > 4096 || strings.HasPrefix(names.Fold(filepath.Base(src.Name)), "templates.") {
		return false
	}
	f, err := datatree.ParseJSON(src.Text, datatree.Limits{Depth: 1})
	return err == nil && f.Root.Kind == datatree.List && len(f.Root.Items) == 0
}

func (format) Decode(src *level.Source) (*level.Document, error) { return dialect.Decode(src) }

func (format) Index(src *level.Source) (dataformat.Opener, diag.List, error) {
	return dialect.Index(src)
}

func (format) Encode(root *level.Element, previous *level.Source) (string, diag.List, error) {
	return dialect.Encode(root, previous)
}

func (format) Outline(text string, c merge.Context) (*merge.Outline, error) {
	return dialect.Outline(text, c)
}
