package load

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"slices"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Catalogue is the file that the references of some declarations name objects of.
type Catalogue struct {
	// In is the path as declared, and Path is where the file was found.
	In, Path string
	// Level is what was loaded from it. It is nil if Absent says why there is none,
	// and if the file is the level's own.
	Level  Level
	Absent error
}

// IsOwn reports whether the catalogue is the very level that refers to it.
func (c *Catalogue) IsOwn() bool { return c.Level == nil && c.Absent == nil }

// catalogueKey is a path, and the class file that it stands in, if any.
type catalogueKey struct{ classFile, in string }

func keyOf(p *classdef.Property) catalogueKey {
	if isInGo := p.Pos().Column == 0; isInGo { // whose place is a line of the game's source
		return catalogueKey{in: p.In()}
	}
	return catalogueKey{p.Pos().File, p.In()}
}

// catalogueRefs yields the properties that name a catalogue, and such members of records.
func catalogueRefs(properties iter.Seq[*classdef.Property]) iter.Seq[*classdef.Property] {
	return func(yield func(*classdef.Property) bool) {
		for p := range properties {
			if p.In() != "" && !yield(p) {
				return
			}
			if p.Of() == nil {
				continue
			}
			for member := range catalogueRefs(p.Of().Members()) {
				if !yield(member) {
					return
				}
			}
		}
	}
}

// openCatalogues opens those of all declared classes, since play may spawn any and a read can
// load nothing. Only a class that the level uses gets a warning for a missing one.
func (ld *Loader) openCatalogues() {
	warned := map[catalogueKey]bool{}
	for _, class := range ld.Classes() {
		for p := range catalogueRefs(class.Properties()) {
			key := keyOf(p)
			if ld.catalogues[key] == nil {
				ld.catalogues[key] = ld.openCatalogue(key)
				ld.catalogueList = append(ld.catalogueList, ld.catalogues[key])
			}
			absent := ld.catalogues[key].Absent
			if absent == nil || errors.Is(absent, errBroken) || warned[key] || ld.classes.kinds[class.Name()] == nil {
				continue
			}
			warned[key] = true
			d := diag.Diagnostic{Pos: p.Pos(), Severity: diag.Warning, Code: diag.MissingFile, Class: class.Name(), Property: p.Name(), Message: absent.Error()}
			if key.classFile == "" {
				d.Pos = diag.Position{File: ld.main.Name}
			}
			ld.findings.pending.Add(d)
		}
	}
}

var errBroken = errors.New("the catalogue has an error")

func (ld *Loader) openCatalogue(key catalogueKey) *Catalogue {
	c := &Catalogue{In: key.in}
	path, err := ld.findCatalogue(key)
	files := ld.config.Files.FS
	switch {
	case errors.Is(err, fs.ErrNotExist):
		c.Absent = fmt.Errorf("catalogue %s is missing", report.Quote(key.in))
	case err != nil:
		c.Absent = fmt.Errorf("catalogue %s is not loaded: %w", report.Quote(key.in), err)
	case files.Real(path) == files.Real(ld.main.Path):
		c.Path = path
	default:
		c.Path = path
		ld.loadCatalogue(c)
	}
	return c
}

func (ld *Loader) loadCatalogue(c *Catalogue) {
	for _, earlier := range ld.catalogueList {
		// The broken one may be half loaded, and so no other that could refer to it is opened.
		if earlier.Path == c.Path || errors.Is(earlier.Absent, errBroken) {
			c.Level, c.Absent = earlier.Level, earlier.Absent
			return
		}
	}
	opened, sought, err := ld.config.OpenCatalogue(c.Path)
	if err != nil {
		ld.files.AlsoSought(sought)
		ld.fail(err)
		c.Absent = errBroken
		return
	}
	c.Level = opened
}

// findCatalogue looks beside the class file that names it, and then beside the level and above that.
// A class that Go declares has no file, and so means the same once it is exported to one.
func (ld *Loader) findCatalogue(key catalogueKey) (string, error) {
	if classFile := ld.classFileNamed(key.classFile); classFile != nil {
		if path, err := ld.files.Resolve(classFile, key.in); !errors.Is(err, fs.ErrNotExist) {
			return path, err
		}
	}
	return ld.files.ResolveAbove(ld.main, key.in)
}

// classFileNamed returns nil for one that is not among the game's files. It need not have been
// read by this load, whose options may have its classes.
func (ld *Loader) classFileNamed(name string) *fileset.File {
	files := ld.files.All()
	if i := slices.IndexFunc(files, func(f *fileset.File) bool { return f.Name == name }); i >= 0 {
		return files[i]
	}
	if path := ld.config.Files.FS.Clean(name); name != "" && ld.config.Files.FS.Has(path) {
		return &fileset.File{Path: path}
	}
	return nil
}

// Catalogues returns the catalogues that the classes name. One file may come several times.
func (ld *Loader) Catalogues() []*Catalogue { return ld.catalogueList }

// CatalogueOf returns the other file whose objects a property names, or nil. The property may be nil.
func (ld *Loader) CatalogueOf(p *classdef.Property) *Catalogue {
	if p == nil || p.In() == "" {
		return nil
	}
	c := ld.catalogues[keyOf(p)]
	for i := 0; c == nil && i < len(ld.catalogueList); i++ { // a part that a class has given a default of its own
		if ld.catalogueList[i].In == p.In() {
			c = ld.catalogueList[i]
		}
	}
	if c == nil { // of a class that a format has brought since the load
		return &Catalogue{In: p.In(), Absent: fmt.Errorf("catalogue %s is not loaded", report.Quote(p.In()))}
	}
	if c.IsOwn() {
		return nil
	}
	return c
}

// Find returns the object that a text names in a catalogue that is not the level's own.
func (c *Catalogue) Find(text string) (*tree.Node, error) {
	if c.Level == nil {
		return nil, fmt.Errorf("%w: %s, since %w", tree.ErrNotFound, report.Quote(text), c.Absent)
	}
	other := c.Level.Loader()
	n, err := other.refs.Entry(text)
	if err != nil {
		return nil, inCatalogueError{other.main.Name, err}
	}
	return n, nil
}

// inCatalogueError is worded only when asked, as the suggestion in it is.
type inCatalogueError struct {
	file string
	err  error
}

func (e inCatalogueError) Error() string {
	return "in " + diag.Printable(e.file) + ": " + e.err.Error()
}
func (e inCatalogueError) Unwrap() error { return e.err }

// Spell returns the text that names one of a catalogue's objects. That may be from another load of
// the file, or have left it in a reload.
func (c *Catalogue) Spell(to *store.Record) (string, error) {
	host, inLevel := to.Table().Host.(Host)
	if n := to.Node(); n != nil && inLevel && host.Loader().main.Path == c.Path && tree.Current.Has(n) {
		return host.Loader().refs.SpellEntry(n), nil
	}
	if name, _ := to.Stored(store.NameSlot); name != "" && (!inLevel || host.Loader().main.Path == c.Path) {
		return name, nil
	}
	return "", fmt.Errorf("it can refer only to an object of the catalogue %s", report.Quote(c.In))
}
