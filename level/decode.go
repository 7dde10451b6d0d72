package level

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/gamefs"
	"github.com/propbag/propbag/internal/load"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/parsed"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/internal/xmldoc"
)

// sceneFormats is the registered formats as one load sees them: its [load.Formats].
type sceneFormats struct {
	level  *Level
	loader *load.Loader
}

func (s *sceneFormats) source(f *fileset.File) *Source {
	if text := f.Rewritten(); text != "" {
		return &Source{Name: f.Name, Text: text, file: f, formats: s, lookedAround: new(atomic.Bool)}
	}
	return &Source{Name: f.Name, Text: f.Text, lines: f.File, file: f, formats: s, lookedAround: new(atomic.Bool)}
}

func (s *sceneFormats) Decode(f *fileset.File) (load.Decoded, error) {
	if decoded, ok := s.indexAsNamed(f); ok {
		return decoded, nil
	}
	format, err := s.formatOf(f)
	if err != nil {
		return load.Decoded{}, err
	}
	if format == XML() {
		return load.Decoded{Document: s.xmlDocument(f)}, nil
	}
	if decoded, err := s.index(f, format); decoded.Document != nil || err != nil {
		return decoded, err
	}
	doc, isDependent, err := s.decode(f, format)
	if err != nil {
		return load.Decoded{}, err
	}
	if f.Path == s.level.path {
		for _, part := range doc.hooks.Parts {
			part.file.MakePart()
		}
	}
	decoded := load.Decoded{Classes: doc.Classes, BuiltinClasses: doc.BuiltinClasses, BuiltinProperties: doc.BuiltinProperties, Warnings: doc.Warnings}
	decoded.ClassesAreComplete, decoded.IsDependent = doc.hooks.ClassesAreComplete, isDependent
	decoded.Document, err = adapt(doc, format, func() *Source { return s.source(f) })
	return decoded, err
}

// These are keys of what levels share: a file's name.
type (
	xmlFile     string
	decodedFile string
)

// xmlDocument scans a prefab or a templates file once. The level's own is streamed, and so is
// any that is too large to be worth keeping as tags.
func (s *sceneFormats) xmlDocument(f *fileset.File) source.Document {
	const mostBytes = 1 << 20
	if f.Path == s.level.path || len(f.Text) > mostBytes {
		return xmldoc.New(f.File)
	}
	depth := s.level.options.Limits.Depth
	return parsed.Get(&s.level.options.Shared.parsed, xmlFile(f.Name), []any{f.Loaded(), depth}, func() (source.Document, bool) {
		return source.Record(xmldoc.New(f.File), depth)
	})
}

// decode shares a prefab's or a templates file's elements, unless they are dependent: the format
// has looked at other files, classes or templates, or has left functions that may.
func (s *sceneFormats) decode(f *fileset.File, format Format) (doc *Document, isDependent bool, err error) {
	if f.Path == s.level.path {
		doc, err = format.Decode(s.source(f))
		return doc, true, err
	}
	inputs := []any{f.Loaded(), format.Name(), s.level.options.Limits}
	doc = parsed.Get(&s.level.options.Shared.parsed, decodedFile(f.Name), inputs, func() (*Document, bool) {
		src := s.source(f)
		var fresh *Document
		if fresh, err = format.Decode(src); err != nil {
			return nil, false
		}
		isDependent = src.lookedAround.Load() || fresh.hooks.Vet != nil || fresh.hooks.Complete != nil || fresh.hooks.Rewrite != nil || fresh.hooks.Push != nil
		return fresh, !isDependent
	})
	return doc, isDependent, err
}

// formatOf goes by the options, then by the content, and last by the extension.
func (s *sceneFormats) formatOf(f *fileset.File) (Format, error) {
	if given := s.level.options.Format; given != nil && f.Path == s.level.path {
		return given, nil
	}
	if format := detect(s.source(f)); format != nil {
		return format, nil
	}
	if format := FormatFor(gamefs.Extension(f.Path)); format != nil {
		return format, nil
	}
	text := strings.TrimSpace(f.Text)
	if text == "" {
		return XML(), nil // which will say that the file is empty
	}
	var known []string
	for _, format := range Formats() {
		known = append(known, format.Name())
	}
	return nil, report.Errorf(f.Position(strings.Index(f.Text, text[:1])), diag.Syntax,
		"the file is in none of the formats that this program has registered: %s", strings.Join(known, ", "))
}

// TemplateExtensions leaves out those of grids and maps: a templates.csv is somebody's table.
func (*sceneFormats) TemplateExtensions() []string {
	return slices.DeleteFunc([]string{".xml", ".json", ".jsonc", ".yaml", ".yml"}, func(extension string) bool { return FormatFor(extension) == nil })
}

func (*sceneFormats) Claims(path, raw string) bool { return DetectFormat(path, []byte(raw)) != nil }

// isPatch reports whether a file's root is a patch, in XML or a format that holds what XML does.
func isPatch(path, raw string) bool {
	f, err := textfile.Decode(path, raw, textfile.DefaultLimit)
	if err != nil {
		return false
	}
	if tag := xmldoc.New(f).Stream(1, nil).Next(); tag != nil {
		return names.Alike(tag.Class, prefab.PatchTag)
	}
	src := &Source{Name: path, Text: f.Text}
	if !strings.Contains(strings.ToLower(f.Text), prefab.PatchTag) {
		return false
	}
	format, writes := detect(src).(interface {
		Format
		Encoder
	})
	if !writes {
		return false
	}
	doc, err := format.Decode(src)
	return err == nil && doc.Root != nil && names.Alike(doc.Root.Class, prefab.PatchTag)
}
