package jsonfile

import (
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/dataformat"
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/level"
)

func init() { level.RegisterFormat(Format()) }

// Format returns the format, for [level.Options] and [level.Level.Export].
func Format() level.Format { return format{} }

type format struct{}

var dialect = dataformat.Dialect{Parse: datatree.ParseJSON}

func (format) Name() string         { return "json" }
func (format) Extensions() []string { return []string{".json", ".jsonc"} }

func (format) Detect(src *level.Source) bool {
	return dataformat.IsObject(datatree.FirstKeys(src.Text, "{"))
}

func (format) Begins(src *level.Source) bool {
	return dataformat.BeginsAsObject(datatree.FirstKeys(src.Text, "{"))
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
