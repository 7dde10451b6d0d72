// Package fileset keeps track of the files that one load has read or looked for. It remembers each
// file's content, detects changes on disk, and writes the files at a save.
package fileset

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/gamefs"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/textfile"
)

// Config says where files come from.
type Config struct {
	FS     *gamefs.FS
	Mounts map[string]string
	// Limit is the most bytes of one file.
	Limit int64
	// InMemory is the path of a file that only Given has, or "".
	InMemory string
	// Given has bytes to read in place of a file's, by its path.
	Given map[string]string
	// IsPatch reports whether an overlay's file changes a level, and doesn't replace it.
	IsPatch func(path, raw string) bool
}

// Set is the files of one load.
type Set struct {
	config   Config
	warnings *report.Collector

	// mu guards the maps, since a format may look for files while it encodes, which
	// several goroutines may do at once.
	mu    sync.Mutex
	files map[string]*File
	// missing has the references that led nowhere, by the path where a file was expected.
	missing  map[string]reference
	searches map[searchKey]search
	listings map[searchKey]listing
	// overlaid has what was found in the overlays.
	overlaid map[searchKey]overlaySearch
	// above has what references led to from some folder above a file, or "".
	above map[reference]string
	// also has what the load depends on besides its own files.
	also Sought
}

type reference struct{ from, text string }

type searchKey struct{ from, pattern string }

type search struct {
	found  string
	repeat func() string
}

type listing struct {
	names  []string
	accept func(name string) bool
}

// New returns a set that has read nothing yet. It reports doubts about a file's
// encoding to warnings.
func New(config Config, warnings *report.Collector) *Set {
	return &Set{
		config: config, warnings: warnings,
		files: map[string]*File{}, missing: map[string]reference{}, searches: map[searchKey]search{}, listings: map[searchKey]listing{},
		overlaid: map[searchKey]overlaySearch{}, above: map[reference]string{},
	}
}

// FS returns where the files are.
func (s *Set) FS() *gamefs.FS { return s.config.FS }

// Read reads and decodes a file, once. An overlay may replace it.
func (s *Set) Read(path string) (*File, error) { return s.read(path, true) }

// ReadOwn is like [Set.Read] for the file at that very path.
func (s *Set) ReadOwn(path string) (*File, error) { return s.read(path, false) }

func (s *Set) read(path string, replaceable bool) (*File, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if f := s.files[path]; f != nil {
		return f, nil
	}
	stored := path
	replaceable = replaceable && path != s.config.InMemory
	if replaceable {
		stored, _ = s.layers(path)
	}
	raw, given := s.config.Given[path]
	if !given {
		var err error
		if raw, err = s.Peek(stored); err != nil {
			return nil, s.explainAbsence(stored, err)
		}
	}
	text, err := textfile.Decode(s.config.FS.Display(stored), raw, s.config.Limit)
	if err != nil {
		return nil, err
	}
	s.warnings.Add(text.Warnings...)
	s.files[path] = &File{File: text, Path: path, Stored: stored, replaceable: replaceable, loaded: raw, onDisk: raw}
	return s.files[path], nil
}

// Peek returns the bytes that a file has now, and doesn't add it to the set.
func (s *Set) Peek(path string) (string, error) {
	raw, err := s.config.FS.Read(path, s.config.Limit)
	if _, worded := errors.AsType[diag.List](err); worded || err == nil {
		return raw, err
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	pos := diag.Position{File: s.config.FS.Display(path)}
	return "", ReadError{diag.List{{Pos: pos, Severity: diag.Error, Code: diag.Unreadable, Message: "cannot read the file: " + err.Error()}}, err}
}

// ReadError is a list of diagnostics whose cause errors.Is can see.
type ReadError struct {
	diag.List
	Cause error
}

func (e ReadError) Unwrap() []error { return []error{e.List, e.Cause} }

// Give makes later reads take bytes from memory, as [Config.Given] does.
func (s *Set) Give(given map[string]string) { s.config.Given = given }

// GivenAbove returns the path of a file of that name, beside another or above it, whose bytes
// are given in memory, or "".
func (s *Set) GivenAbove(from, name string) string {
	for _, folder := range s.config.FS.Searched(from, "") {
		if path := s.config.FS.In(folder, name); s.config.Given[path] != "" {
			return path
		}
	}
	return ""
}

// DropGiven makes later reads go to the file system.
func (s *Set) DropGiven() { s.config.Given = nil }

// Resolve returns the path of a file that another refers to. It remembers a missing
// one, whose arrival makes the set [Set.Outdated].
func (s *Set) Resolve(from *File, text string) (string, error) {
	path, err := s.config.FS.Resolve(from.Path, text, s.config.Mounts)
	if errors.Is(err, fs.ErrNotExist) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.missing[path] = reference{from.Path, text}
	}
	return path, err
}

// ResolveAbove is [gamefs.FS.ResolveAbove]. If it would later give another path, the set is [Set.Outdated].
func (s *Set) ResolveAbove(from *File, text string) (string, error) {
	path, tried, err := s.config.FS.ResolveAbove(from.Path, text, s.config.Mounts)
	s.AlsoSought(s.withOverlays(Sought{Paths: tried}, tried))
	s.mu.Lock()
	defer s.mu.Unlock()
	s.above[reference{from.Path, text}] = path
	return path, err
}

// AlsoSought adds to what a watcher should follow.
func (s *Set) AlsoSought(more Sought) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.also = s.also.With(more)
}

// Search returns the path, or "", that find gives by looking for names that fit a
// pattern, beside the file from and above it. It calls find once. If find would later
// give another path, the set is [Set.Outdated].
func (s *Set) Search(from, pattern string, find func() string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := searchKey{from, pattern}
	if _, done := s.searches[key]; !done {
		s.searches[key] = search{find(), find}
	}
	return s.searches[key].found
}

// Beside is [gamefs.FS.Beside]. If it would later give other names, the set is [Set.Outdated].
func (s *Set) Beside(from, pattern string, accept func(name string) bool) []string {
	names := s.config.FS.Beside(from, pattern, accept)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.listings[searchKey{from, pattern}] = listing{slices.Clone(names), accept}
	return names
}

// Outdated reports whether a load would now read other files than this one has.
func (s *Set) Outdated() bool {
	for _, r := range s.missing {
		if _, err := s.config.FS.Resolve(r.from, r.text, s.config.Mounts); err == nil {
			return true
		}
	}
	for r, earlier := range s.above {
		if path, _, _ := s.config.FS.ResolveAbove(r.from, r.text, s.config.Mounts); path != earlier {
			return true
		}
	}
	for _, earlier := range s.searches {
		if earlier.repeat() != earlier.found {
			return true
		}
	}
	for _, earlier := range s.overlaid {
		if !slices.Equal(earlier.repeat(), earlier.found) {
			return true
		}
	}
	for key, earlier := range s.listings {
		if !slices.Equal(s.config.FS.Beside(key.from, key.pattern, earlier.accept), earlier.names) {
			return true
		}
	}
	return false
}

// Stale reports whether someone else has changed a file since it was read or written.
func (s *Set) Stale(f *File) bool {
	if f.unwritten {
		return s.config.FS.Has(f.Stored)
	}
	return f.Path != s.config.InMemory && (!s.config.FS.Holds(f.Stored, f.onDisk) || s.HasMoved(f))
}

// Get returns the file at a path if it has been read, or nil.
func (s *Set) Get(path string) *File {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.files[path]
}

// All returns the files that have been read, by path.
func (s *Set) All() []*File {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.SortedFunc(maps.Values(s.files), func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
}

// Forget makes the next Read of a path read it afresh. Undo takes that back.
func (s *Set) Forget(path string) (undo func()) {
	f := s.files[path]
	delete(s.files, path)
	return func() { s.files[path] = f }
}

// Search is a folder, and a pattern of the names that were looked for in it.
type Search struct{ Folder, Pattern string }

// Sought is all that a load has read or looked for, in no order.
type Sought struct {
	Paths    []string
	Searches []Search
}

// With returns both in one.
func (s Sought) With(other Sought) Sought {
	return Sought{slices.Concat(s.Paths, other.Paths), slices.Concat(s.Searches, other.Searches)}
}

// Sought returns what a watcher should follow.
func (s *Set) Sought() Sought {
	s.mu.Lock()
	defer s.mu.Unlock()
	paths := slices.AppendSeq(slices.Collect(maps.Keys(s.files)), maps.Keys(s.missing))
	sought := Sought{Paths: slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return path == s.config.InMemory })}
	for key, done := range s.searches {
		for _, folder := range s.config.FS.Searched(key.from, done.found) {
			sought.Searches = append(sought.Searches, Search{folder, key.pattern})
		}
	}
	for key := range s.listings {
		sought.Searches = append(sought.Searches, Search{s.config.FS.Folder(key.from), key.pattern})
	}
	return s.withOverlays(sought, paths).With(s.also)
}

// Relocate moves each diagnostic about a file as it was loaded to where the last
// save has put its subject.
func (s *Set) Relocate(list diag.List) {
	for _, f := range s.All() {
		for i := 0; f.written != nil && i < len(list); i++ {
			list[i].Pos = f.relocate(list[i].Pos)
		}
	}
}
