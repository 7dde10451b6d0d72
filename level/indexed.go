package level

import (
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/gamefs"
	"github.com/propbag/propbag/internal/load"
	"github.com/propbag/propbag/internal/parsed"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/source"
)

// indexer is a [Format] that has a [source.Document] of its own, and so needs no [adapter].
// Index returns no function for a file that is to be decoded after all.
type indexer interface {
	Index(src *Source) (open opener, warnings diag.List, err error)
}

// opener returns an indexed file as one level's document. Levels may share the function.
type opener = func(format Format, src func() *Source) source.Document

// These are what an [indexer]'s documents and their revisions can do besides.
type (
	indexedDocument interface{ Format() Format }
	indexedRevision interface {
		// Export returns the elements, and reports what they have no room for.
		Export(problems *report.Collector) (*Element, error)
	}
)

// indexedFile is a key of what levels share: a file's name.
type indexedFile string

// index returns no document unless the format is an [indexer] that takes the file. Like
// [sceneFormats.decode], it shares what doesn't depend on the game.
func (s *sceneFormats) index(f *fileset.File, format Format) (decoded load.Decoded, err error) {
	own, indexes := format.(indexer)
	if !indexes {
		return decoded, nil
	}
	type result struct {
		open     opener
		warnings diag.List
	}
	read := func() (r result, isShared bool) {
		src := s.source(f)
		r.open, r.warnings, err = own.Index(src)
		decoded.IsDependent = src.lookedAround.Load()
		return r, r.open != nil && !decoded.IsDependent
	}
	var r result
	if f.Path == s.level.path {
		r, _ = read()
	} else {
		inputs := []any{f.Loaded(), format.Name(), s.level.options.Limits}
		r = parsed.Get(&s.level.options.Shared.parsed, indexedFile(f.Name), inputs, read)
	}
	if r.open != nil {
		decoded.Warnings = r.warnings
		decoded.Document = r.open(format, func() *Source { return s.source(f) })
	}
	return decoded, err
}

// indexAsNamed spares a sound file [Format.Detect], which must go over all of it to see its
// last keys. It returns false unless the file is surely in the format of its extension.
func (s *sceneFormats) indexAsNamed(f *fileset.File) (load.Decoded, bool) {
	format := FormatFor(gamefs.Extension(f.Name))
	own, canTell := format.(interface{ Begins(src *Source) bool })
	isGiven := s.level.options.Format != nil && f.Path == s.level.path
	if !canTell || isGiven || !own.Begins(s.source(f)) {
		return load.Decoded{}, false
	}
	decoded, _ := s.index(f, format) // an error comes again once the format is known
	// A key that would make the file another program's has given a warning.
	return decoded, decoded.Document != nil && (len(decoded.Warnings) == 0 || format.Detect(s.source(f)))
}
