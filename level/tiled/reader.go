package tiled

import (
	"errors"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/templates"
)

// reader is the reading of one map, with the files that it refers to.
type reader struct {
	main     file
	rootTag  string
	infinite bool
	limits   level.Limits
	problems report.Collector
	warned   map[diag.Diagnostic]bool
	// budget is how many more bytes classes and templates may expand to. Each file
	// adds what its own values take.
	budget int64
	halted bool

	types     types
	tilesets  map[string]*tileset
	ranges    []tileRange
	added     []tileRange
	firstGIDs map[*tileset]uint32
	// cellPalette is nil outside a map.
	cellPalette *lazyPalette
	tiles       map[cell]tileValues
	templates   map[string]*template
	// opened has each file by its path from the map, and nil for a missing one.
	opened map[string]*level.Source

	objects map[uint32]*level.Element
	// bearers has the first element that was given each ID.
	bearers    map[string]*level.Element
	names      []namedElement
	references []reference
	builtin    map[string]bool
	// lookalikes are classes that differ from one of the project's only in letter case.
	lookalikes map[string]bool
	// users has the kinds of thing in this file that have each of the project's classes.
	users    map[string][]*kind
	declared map[*classdef.Class]*names.Index[*classdef.Property]

	// templateHints has the suggestion, or "", for each text that names none of the game's templates.
	templateHints map[string]string
	templateKeys  map[*templates.Template]map[string]bool
	// typoHints has the likely member, or "", for each name that has been compared with a class.
	typoHints map[typoKey]string

	room  memory
	later postponement
	// reported counts the calls that report a problem, repeats too.
	reported int

	// observe, if not nil, is told of each thing that has been read.
	observe func(reading)
}

// file is a source, with its path and folder as seen from the map.
type file struct {
	*level.Source
	path, folder string
}

func newReader(src *level.Source) *reader {
	return &reader{
		main: file{Source: src, folder: "."}, limits: src.Limits(), budget: max(src.Limits().Bytes, 16<<20),
		warned: map[diag.Diagnostic]bool{}, opened: map[string]*level.Source{},
		tilesets: map[string]*tileset{}, firstGIDs: map[*tileset]uint32{}, tiles: map[cell]tileValues{}, templates: map[string]*template{},
		objects: map[uint32]*level.Element{}, bearers: map[string]*level.Element{},
		builtin: map[string]bool{}, lookalikes: map[string]bool{}, users: map[string][]*kind{},
		declared:      map[*classdef.Class]*names.Index[*classdef.Property]{},
		templateHints: map[string]string{}, templateKeys: map[*templates.Template]map[string]bool{},
		typoHints: map[typoKey]string{},
	}
}

func decode(src *level.Source) (*level.Document, error) {
	r := newReader(src)
	r.later.allowed = true
	doc := r.document()
	if r.later.hasFailed() {
		r = newReader(src)
		doc = r.document()
	}
	return r.conclude(doc)
}

func (r *reader) document() *level.Document {
	src, doc := r.main.Source, new(level.Document)
	n := r.parse(r.main, kindOfFile(src.Name))
	if n != nil {
		r.readTypes()
		doc.Root = r.root(n)
	}
	if doc.Root != nil {
		doc.Root.EndComments = n.takeComments(doc.Root.EndComments)
		r.link(doc.Root)
		r.declare(doc)
		makeWritable(doc, src)
	}
	return doc
}

// conclude gives a document its warnings, or returns the errors.
func (r *reader) conclude(doc *level.Document) (*level.Document, error) {
	doc.Warnings = r.problems.List()
	if err := doc.Warnings.Err(); err != nil {
		return nil, err
	}
	return doc, nil
}

// parse reads XML or JSON, whatever the file is called. It returns nil after an error.
func (r *reader) parse(f file, wanted string) *node {
	r.budget += overhead / 2 * int64(len(f.Text))
	if f.isXML() {
		return r.parseXML(f)
	}
	if v := r.parseJSON(f); v.Exists() {
		return jsonRoot(v, wanted)
	}
	return nil
}

// open finds the file that an attribute refers to. Its Source is nil if it can't
// be read, which is reported once.
func (r *reader) open(from file, a level.Property, what string) file {
	name := rebase(from.folder, slashed(strings.TrimSpace(a.Text)))
	src, tried := r.opened[name]
	if !tried {
		var err error
		src, err = from.Open(a.Text)
		r.opened[name] = src
		if list, worded := errors.AsType[diag.List](err); worded {
			r.problems.Add(list...)
		} else if errors.Is(err, fs.ErrNotExist) {
			r.warn(a.Pos, diag.MissingFile, "%s %s is missing, and so are the values that it gives", what, report.Quote(a.Text))
		} else if err != nil {
			r.warn(a.Pos, diag.MissingFile, "%s %s is not read: %v", what, report.Quote(a.Text), err)
		}
	}
	return file{Source: src, path: name, folder: path.Dir(name)}
}

func (f file) isXML() bool { return level.XML().Detect(f.Source) }

// key is equal for two references to one file.
func (f file) key() string {
	if f.Source == nil {
		return "\x00" + f.path
	}
	return f.Name
}

// parseAs is parse for a file that must have a certain root.
func (r *reader) parseAs(f file, tag string) *node {
	if f.Source == nil {
		return nil
	}
	n := r.parse(f, tag)
	if n != nil && n.tag != tag {
		r.fail(n.pos, diag.Syntax, "the file is used as a %s, but holds a %s", tag, report.Quote(n.tag))
		return nil
	}
	return n
}

func slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// rebase returns a path that starts in a folder as it is seen from the map.
func rebase(folder, name string) string {
	if folder == "." || name == "" || strings.HasPrefix(name, "/") || strings.Contains(name, ":") {
		return name
	}
	return path.Join(folder, name)
}

func (r *reader) warn(pos diag.Position, code diag.Code, format string, args ...any) {
	r.reportOnce(pos, diag.Warning, code, format, args...)
}

// note is for what must not fail a strict load.
func (r *reader) note(pos diag.Position, code diag.Code, format string, args ...any) {
	r.reportOnce(pos, diag.Note, code, format, args...)
}

// reportOnce leaves out repeats, since a shared value is looked at again for each class
// that inherits it.
func (r *reader) reportOnce(pos diag.Position, severity diag.Severity, code diag.Code, format string, args ...any) {
	r.reported++
	if d := (diag.Diagnostic{Pos: pos, Code: code, Message: format}); !r.warned[d] {
		r.warned[d] = true
		r.problems.Addf(pos, severity, code, format, args...)
	}
}

func (r *reader) fail(pos diag.Position, code diag.Code, format string, args ...any) {
	r.reported++
	r.problems.Addf(pos, diag.Error, code, format, args...)
}

// halt reports the first error after which values can't be expanded.
func (r *reader) halt(pos diag.Position, code diag.Code, format string, args ...any) {
	if !r.halted {
		r.halted = true
		r.fail(pos, code, format, args...)
	}
}

// spend takes from the budget, and reports whether to go on.
func (r *reader) spend(pos diag.Position, bytes int) bool {
	if r.budget -= int64(bytes); r.budget < 0 {
		r.halt(pos, diag.Limit, "classes and templates expand to more than the limit of %d bytes", r.limits.Bytes)
	}
	return !r.halted
}

// leaveOut warns of parts that Tiled doesn't have in that place.
func (r *reader) leaveOut(parts []*node, known ...string) {
	for _, n := range parts {
		r.warn(n.pos, diag.Dropped, "%s is nothing that Tiled has here, and is left out%s", report.Quote(n.tag), suggest(n.tag, known...))
	}
}

// lateSuggestion looks for a likely name only if its message is kept.
type lateSuggestion struct {
	name  string
	known iter.Seq[string]
}

func (s lateSuggestion) String() string { return diag.DidYouMean(s.name, s.known) }

func suggest(name string, known ...string) string { return diag.DidYouMean(name, slices.Values(known)) }
