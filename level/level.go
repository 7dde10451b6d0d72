package level

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"

	"github.com/beevik/etree"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/gamefs"
	"github.com/propbag/propbag/internal/ledger"
	"github.com/propbag/propbag/internal/refs"
	"github.com/propbag/propbag/internal/reload"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/internal/tree"
	"github.com/propbag/propbag/internal/xmlsrc"
	"github.com/propbag/propbag/templates"
)

// Level is a tree of objects.
type Level struct {
	options Options
	fs      *gamefs.FS
	// path is the level file's; inMemory is true if fs doesn't have it.
	path     string
	inMemory bool
	// started is true once the load and its hooks are over.
	started bool

	// scene is what the last load has made. The parts below it outlast a reload.
	*scene
	blueprint    Blueprint
	audience     audience
	reporter     *diag.Reporter
	warnings     *ledger.Ledger
	replication  replication
	pins         refs.Pins
	holders      refs.Holders
	nonces       nonces
	runningHooks store.RunningHooks
	// opening is set while the level is first loaded as a catalogue.
	opening *opening
	// revisions counts the changes of the blueprint, and followedRevisions is the sum of its
	// catalogues' when it last followed them.
	revisions, followedRevisions int
	// savedPlay is the play that the level's file holds since a Save, or nil.
	savedPlay *reload.SavedPlay
	// failedReload has the files of a reload that failed, one of which needs mending.
	failedReload fileset.Sought
}

// Load reads a level from a file system, with its classes, templates and
// prefabs, and runs every object's hook. If the files are at fault the error is
// a [diag.List].
func Load(fsys fs.FS, name string, options Options) (*Level, error) {
	files := gamefs.New(fsys)
	return newLevel(files, files.Clean(name), options).start(nil)
}

// Open is like [Load] for a file on disk, which [Level.Save] can then replace.
func Open(path string, options Options) (*Level, error) {
	files, err := gamefs.Disk(path, options.Root)
	if err != nil {
		return nil, err
	}
	return newLevel(files, files.Clean(path), options).start(nil)
}

// Read is like [Load] for a level that r yields. Name is for diagnostics, and is
// the level's place in [Options.FS].
func Read(name string, r io.Reader, options Options) (*Level, error) {
	raw, err := textfile.ReadAll(name, r, 0, options.Limits.orDefaults().Bytes)
	if err != nil {
		return nil, err
	}
	return fromBytes(raw, name, options)
}

// FromEtree is like [Read] for XML that an engine already holds. The element
// is copied; positions count from it as etree writes it.
func FromEtree(name string, root *etree.Element, options Options) (*Level, error) {
	text, err := xmlsrc.Serialize(root)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return fromBytes(text, name, options)
}

// New returns a level that has only a root, of class "level".
func New(options Options) (*Level, error) {
	doc := xmlsrc.NewDocument()
	doc.CreateElement("level")
	text, err := xmlsrc.Finish(doc)
	if err != nil {
		return nil, err
	}
	options.Format = nil
	return fromBytes(text, "level.xml", options)
}

func fromBytes(raw, name string, options Options) (*Level, error) {
	files := gamefs.New(options.FS)
	l := newLevel(files, files.Clean(name), options)
	l.inMemory = true
	return l.start(map[string]string{l.path: raw})
}

func newLevel(files *gamefs.FS, path string, options Options) *Level {
	options.Limits = options.Limits.orDefaults()
	options.Registry = cmp.Or(options.Registry, &defaultRegistry)
	options.Sinks, options.TemplateFiles = slices.Clone(options.Sinks), slices.Clone(options.TemplateFiles)
	options.Mounts = maps.Clone(options.Mounts)
	options.Shared = cmp.Or(options.Shared, new(Shared))
	files.UseUnsaved(options.FS)
	files.UseOverlays(options.Root, options.Overlays)
	return levelAt(files, files.Mirrored(path), options)
}

// levelAt returns a level that has read nothing yet. The options have their defaults.
func levelAt(files *gamefs.FS, path string, options Options) *Level {
	l := &Level{options: options, fs: files, path: path, reporter: diag.NewReporter(options.Logger)}
	l.blueprint.level = l
	l.audience.sinks = options.Sinks
	l.warnings = ledger.New(l.reporter.Log)
	return l
}

func (l *Level) start(given map[string]string) (*Level, error) {
	l.scene = l.newScene(given, false)
	if err := l.load(); err != nil {
		return nil, err
	}
	l.begin()
	return l, nil
}

// begin follows the first load, and runs the hooks.
func (l *Level) begin() {
	l.followedRevisions = l.catalogueRevisions()
	l.tree.Observe(l.observer(l.scene))
	l.log(l.loader.Warnings())
	if l.heard() {
		l.appear(slices.AppendSeq(make([]*node, 0, l.tree.Count()), tree.Current.Walk(l.tree.Root())), store.ByLoad)
	}
	l.started = true
}

func (l *Level) log(list diag.List) {
	for _, d := range list {
		l.reporter.Log(d)
	}
}

// Companions returns the paths of the class file and the templates files that
// [Open] would read for a level, which need not exist.
func Companions(path string, options Options) (classFile string, templateFiles []string) {
	files, err := gamefs.Disk(path, options.Root)
	if err != nil {
		return "", nil
	}
	loader := newLevel(files, files.Clean(path), options).newScene(nil, true).loader
	return loader.ClassPath(), loader.TemplatePaths()
}

// Of returns the level that an object belongs to, or nil. A hook may call it.
func Of(o Object) *Level {
	if isNil(o) {
		return nil
	}
	r := recordOf(o)
	if h, ok := r.Table().Host.(*host); ok && r.Node() != nil {
		return h.level
	}
	return nil
}

// Name returns the level's file name, as diagnostics give it.
func (l *Level) Name() string { return l.loader.Main().Name }

// Format returns the format that the level was read in.
func (l *Level) Format() Format {
	if a, ok := l.loader.Main().Document().(*adapter); ok {
		return a.format
	}
	if d, ok := l.loader.Main().Document().(indexedDocument); ok {
		return d.Format()
	}
	return XML()
}

// Classes returns the declared classes by name: Go's, the class file's, and
// those that the level's format brought.
func (l *Level) Classes() []*classdef.Class { return l.loader.Classes() }

// Templates returns the level's templates.
func (l *Level) Templates() *templates.Set { return l.loader.Templates() }

// Diagnostics returns the warnings and notes of the load, and then those of the
// reads since. One whose fault has been mended is left out, until the fault returns.
// Objects of one class whose reads have met the same fault in a property share one
// warning, which is about one that still has it.
func (l *Level) Diagnostics() diag.List { return slices.Concat(l.loader.Warnings(), l.warnings.List()) }

// Check returns the diagnostics of the load, and what a load leaves for the
// first read: values that don't fit their declarations, and dangling references.
// It logs nothing.
func (l *Level) Check() diag.List {
	return append(diag.List{}, slices.Concat(l.loader.Warnings(), l.loader.Check(), l.checkKeys())...)
}

// nodeOf returns the node of an object in the level's current state.
func (l *Level) nodeOf(o Object) (*node, error) {
	if isNil(o) {
		return nil, errors.New("the object is nil")
	}
	if n := l.member(o); n != nil && tree.Current.Has(n) {
		return n, nil
	}
	return nil, fmt.Errorf("this %s is not in the level: %w", recordOf(o).Table().Class.Name(), ErrNotFound)
}

// member returns the node of an object that the level has in either state, or nil.
func (l *Level) member(o Object) *node {
	if Of(o) != l {
		return nil
	}
	return recordOf(o).Node()
}
