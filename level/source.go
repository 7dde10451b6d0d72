package level

import (
	"io/fs"
	"sync/atomic"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/fileset"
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
	// file and formats are nil in one that is made by hand.
	file    *fileset.File
	formats *sceneFormats
	// lookedAround is set once the format has asked for more than the text. It is nil in one that
	// is made by hand.
	lookedAround *atomic.Bool
}

// isAlone reports whether the source has no neighbours, and notes that the format has asked.
func (s *Source) isAlone() bool {
	if s.formats == nil {
		return true
	}
	s.lookedAround.Store(true)
	return false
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
	if s.formats == nil {
		return Limits{}.orDefaults()
	}
	return s.formats.level.options.Limits
}

// Class returns the game's class of that name, or nil.
func (s *Source) Class(name string) *classdef.Class {
	if s.isAlone() {
		return nil
	}
	return s.formats.loader.GameClass(name)
}

// Templates returns the game's templates, which may be nil.
func (s *Source) Templates() *templates.Set {
	if s.isAlone() {
		return nil
	}
	return s.formats.loader.Templates()
}

// Open reads a file that this one refers to, under the rules for a prefab's
// path. A reload notices changes to it. A missing file is fs.ErrNotExist.
func (s *Source) Open(reference string) (*Source, error) {
	if s.isAlone() {
		return nil, fs.ErrNotExist
	}
	name, err := s.formats.loader.Files().Resolve(s.file, reference)
	if err != nil {
		return nil, err
	}
	return s.read(name)
}

// Nearest reads the first file whose name fits a [path.Match] pattern, in any
// letter case, beside this one or in the nearest folder above. If there is none
// the error is fs.ErrNotExist. A reload notices when such a file arrives.
func (s *Source) Nearest(pattern string) (*Source, error) {
	if s.isAlone() {
		return nil, fs.ErrNotExist
	}
	files, from := s.formats.level.fs, s.file.Path
	find := func() string { return files.Nearest(from, pattern) }
	if name := s.formats.loader.Files().Search(from, pattern, find); name != "" {
		return s.read(name)
	}
	return nil, fs.ErrNotExist
}

func (s *Source) read(path string) (*Source, error) {
	f, err := s.formats.loader.Files().Read(path)
	if err != nil {
		return nil, err
	}
	return s.formats.source(f), nil
}
