package level

import (
	"io/fs"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/templates"
)

// Source is a file as a [Format] sees it. One that is made by hand has no
// neighbours, classes or templates. It is not safe for concurrent use.
type Source struct {
	// Name is the file's name in diagnostics.
	Name string
	// Text is UTF-8 without a byte order mark, with the file's own line ends.
	Text string

	lines *textfile.File
	path  string
	scene *scene
}

// Position returns the place of a byte offset into Text.
func (s *Source) Position(offset int) diag.Position {
	if s.lines == nil {
		s.lines = textfile.New(s.Name, s.Text)
	}
	return s.lines.Position(offset)
}

// Limits returns the limits of the load, with the defaults filled in.
func (s *Source) Limits() Limits {
	if s.scene == nil {
		return Limits{}.orDefaults()
	}
	return s.scene.level.options.Limits
}

// Class returns the game's class of that name, or nil.
func (s *Source) Class(name string) *classdef.Class {
	if s.scene == nil {
		return nil
	}
	if d, _ := s.scene.schema.classes.Get(name); !d.open {
		return d.class
	}
	return nil
}

// Templates returns the game's templates, which may be nil.
func (s *Source) Templates() *templates.Set {
	if s.scene == nil {
		return nil
	}
	return s.scene.templates
}

// Open reads a file that this one refers to, under the rules for a prefab's
// path. A reload notices changes to it. A missing file is fs.ErrNotExist.
func (s *Source) Open(reference string) (*Source, error) {
	if s.scene == nil {
		return nil, fs.ErrNotExist
	}
	name, err := s.scene.resolve(s.path, reference)
	if err != nil {
		return nil, err
	}
	return s.scene.source(name)
}

// Nearest reads the first file whose name fits a [path.Match] pattern, in any
// letter case, beside this one or in the nearest folder above. If there is none
// the error is fs.ErrNotExist.
func (s *Source) Nearest(pattern string) (*Source, error) {
	if s.scene == nil {
		return nil, fs.ErrNotExist
	}
	if name := s.scene.level.storage.Nearest(s.path, pattern); name != "" {
		return s.scene.source(name)
	}
	return nil, fs.ErrNotExist
}

func (s *scene) source(name string) (*Source, error) {
	f, err := s.readText(name)
	if err != nil {
		return nil, err
	}
	return s.sourceOf(f), nil
}

func (s *scene) sourceOf(f *file) *Source {
	return &Source{Name: f.Name, Text: f.stored.Text, lines: f.stored, path: f.path, scene: s}
}
