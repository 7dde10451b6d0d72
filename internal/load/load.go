// Package load turns a level's files into a tree of objects, and later makes the objects that are
// spawned into it. A [Loader] holds what one load has read: the classes, the templates and the
// prefabs.
package load

import (
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/parsed"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/refs"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
	"github.com/propbag/propbag/templates"
)

// Config says what to load. Fields that level.Options has too mean the same.
type Config struct {
	Path   string
	Files  fileset.Config
	Limits Limits
	Strict bool

	Factories []Factory
	ClassFile string
	Classes   []*classdef.Class
	// SinkClasses are the classes that the game waits for, and may have misspelled.
	SinkClasses []string

	TemplateFiles []string
	Templates     *templates.Set

	Formats Formats
	// Host is what the objects' bags report to.
	Host store.Host
	// OpenCatalogue returns the level in another file, or after an error the files that it has tried.
	OpenCatalogue func(path string) (Level, fileset.Sought, error)
	// Parsed has what other loads have made of the same files.
	Parsed *parsed.Cache
	// Log is given the warnings about a prefab that is first read after the load.
	Log func(diag.List)
	// DataOnly leaves objects without their Go types, as a reload does until it
	// knows which of them are new.
	DataOnly bool
}

// Limits are level.Limits with the defaults filled in.
type Limits struct {
	Bytes   int64
	Depth   int
	Objects int
}

// Formats is the file formats that a load can read.
type Formats interface {
	// Decode reads a file in the format that it has.
	Decode(f *fileset.File) (Decoded, error)
	// TemplateExtensions returns the extensions that a templates file may have.
	TemplateExtensions() []string
	// Claims reports whether some format takes a file's bytes for its own.
	Claims(path, raw string) bool
}

// Decoded is a file's elements, and what else its format has brought.
type Decoded struct {
	Document source.Document
	// Classes are open, and yield to the game's own of the same name.
	Classes []*classdef.Class
	// ClassesAreComplete is true if the format gives objects nothing beyond Classes.
	ClassesAreComplete bool
	// BuiltinClasses and BuiltinProperties are no typos, though nobody declares them.
	BuiltinClasses, BuiltinProperties []string
	Warnings                          diag.List
	// IsDependent is true if the format has gone by more than the file's own text.
	IsDependent bool
}

// Loader is what one load has read. A reload makes a new one.
type Loader struct {
	config     Config
	files      *fileset.Set
	main       *fileset.File
	tree       *tree.Tree
	refs       *refs.Resolver
	classes    classes
	prefabs    prefabCache
	findings   findings
	parameters parameters

	templates     *templates.Set
	templateFiles []*fileset.File
	// dependent has the files that are [Decoded.IsDependent].
	dependent map[*fileset.File]bool
	// aimed has the directives in the level's own file.
	aimed   prefab.Aimed
	patched map[patchedValue]patchSource
	// leftOut has the lists of [Loader.LeaveOut].
	leftOut map[patchedValue]bool

	catalogues    map[catalogueKey]*Catalogue
	catalogueList []*Catalogue
}

// New returns a loader that has read nothing yet.
func New(config Config) *Loader {
	ld := &Loader{config: config, prefabs: newPrefabCache(), findings: newFindings(config.Strict), patched: map[patchedValue]patchSource{}}
	ld.catalogues, ld.dependent = map[catalogueKey]*Catalogue{}, map[*fileset.File]bool{}
	ld.leftOut = map[patchedValue]bool{}
	ld.files = fileset.New(config.Files, &ld.findings.pending)
	ld.classes = newClasses(config.Host)
	ld.tree = tree.New(&ld.classes)
	tree.Track(ld.tree, (*map[*tree.Node]*prefab.Directives)(&ld.aimed))
	return ld
}

// Run reads the files and builds the tree. Even after an error, [Loader.Files] knows
// which files it has tried.
func (ld *Loader) Run() error {
	ld.config.Files.FS.CheckOverlays(ld.config.Path, &ld.findings.pending)
	ld.readClasses()
	ld.readTemplateFiles()
	ld.templates = ld.resolveTemplates(&ld.findings.pending)
	if err := ld.readLevel(); err != nil {
		ld.fail(err)
	}
	ld.noteUnboundFields()
	ld.files.DropGiven()
	ld.prefabs.keepUnproven()
	_, err := ld.findings.conclude()
	return err
}

func (ld *Loader) readLevel() error {
	// With a broken class or templates file, every object would seem to be at fault.
	sound := !ld.findings.hasFatal()
	main, err := ld.readDocument(ld.config.Path, ld.files.Read)
	if err != nil {
		return err
	}
	ld.main = main
	ld.refs = refs.NewResolver(ld.tree, main)
	if !sound {
		_, err = source.Drain(main.Document(), ld.config.Limits.Depth, nil)
		return err
	}
	ld.classes.text = main.Text
	if packed, ok := main.Document().(source.Packed); ok {
		ld.classes.text = packed.Texts()
	}
	b := ld.newBuilder(main, ld.aimed)
	root, err := b.run()
	ld.checkSinks()
	if err != nil {
		return err
	}
	ld.parameters.own = b.declared
	b.aimParameters(root)
	removed, err := b.applyPatches(root)
	if err != nil {
		return err
	}
	ld.passParameters(root)
	inFileOrder := len(ld.aimed)+len(ld.files.Patches(main)) == 0
	if !inFileOrder || ld.parameters.inUse { // an override or a parameter may have named an object again
		b.named.Refresh()
	}
	ld.tree.Plant(tree.Loaded{Root: root, Count: b.count, Named: b.named, InFileOrder: inFileOrder})
	ld.keepPlaces(removed)
	ld.openCatalogues()
	ld.findings.pending.Add(ld.strayTemplateKeys()...)
	if ld.config.Strict {
		ld.checkValues(&ld.findings.pending)
	} else {
		ld.reportCutOff()
	}
	return nil
}

// readDocument reads a file of any format, once.
func (ld *Loader) readDocument(path string, read func(string) (*fileset.File, error)) (*fileset.File, error) {
	f, err := read(path)
	if err != nil || f.Document() != nil {
		return f, err
	}
	decoded, err := ld.config.Formats.Decode(f)
	ld.findings.pending.Add(decoded.Warnings...)
	if err != nil {
		return nil, err
	}
	f.SetDocument(decoded.Document)
	ld.classes.admit(decoded)
	if decoded.IsDependent {
		ld.dependent[f] = true
	}
	return f, nil
}

func (ld *Loader) fail(err error) { ld.findings.fail(ld.config.Files.FS.Display(ld.config.Path), err) }

// Tree returns the level's objects.
func (ld *Loader) Tree() *tree.Tree { return ld.tree }

// Refs returns what follows the references between the objects.
func (ld *Loader) Refs() *refs.Resolver { return ld.refs }

// Tables returns the classes that the level uses.
func (ld *Loader) Tables() tree.Classes { return &ld.classes }

// Files returns all files that were read or looked for.
func (ld *Loader) Files() *fileset.Set { return ld.files }

// Main returns the level's own file.
func (ld *Loader) Main() *fileset.File { return ld.main }

// Aimed returns the directives in the level's own file.
func (ld *Loader) Aimed() prefab.Aimed { return ld.aimed }

// PlaceOf returns the tags of the level's own file that hold an object's overrides.
func (ld *Loader) PlaceOf(n *tree.Node) fileset.Place { return placeIn(ld.main, ld.aimed, n) }

func placeIn(f *fileset.File, aimed prefab.Aimed, n *tree.Node) fileset.Place {
	switch d := aimed[n]; {
	case n.Is(store.InFile):
		return fileset.Place{File: f, Tags: []source.Handle{source.Handle(n.Start())}}
	case d == nil:
		return fileset.Place{}
	case len(d.Properties) > 0:
		return fileset.Place{File: f, Tags: d.Properties}
	default:
		return fileset.Place{File: f, Tags: d.Overrides}
	}
}

// ElementOf returns the element that made an object, in the level or in a prefab.
func (ld *Loader) ElementOf(n *tree.Node) fileset.Place {
	if n.Is(store.InFile) {
		return ld.PlaceOf(n)
	}
	return fileset.LowestPlace(n.Rec.Shape())
}
