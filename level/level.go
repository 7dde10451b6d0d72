package level

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/beevik/etree"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/internal/xmlsrc"
	"github.com/propbag/propbag/templates"
)

// Level is a tree of objects.
type Level struct {
	options  Options
	storage  *storage
	reporter *diag.Reporter
	// path is the level file's; inMemory is true if storage doesn't have it.
	path     string
	inMemory bool
	// started is true once the load and its hooks are over.
	started bool

	scene     *scene
	blueprint Blueprint
	listeners []*listener
	network   network
	pins      pins
	// unannounced has the objects that sinks and listeners are yet to hear of.
	unannounced map[*node]bool
	// savedPlay is the play that the level's file holds since a Save, or nil.
	savedPlay *savedPlay
	// walkers counts running iterators, under which nothing may be unlinked.
	walkers atomic.Int32
	// resets counts calls of Reset, which end what undo knows of play.
	resets int
	// troubled has the files of a reload that failed, one of which needs mending.
	troubled []string
}

// Load reads a level from a file system, with its classes, templates and
// prefabs, and runs every object's hook. If the files are at fault the error is
// a [diag.List].
func Load(fsys fs.FS, name string, options Options) (*Level, error) {
	st := &storage{fsys: fsys}
	return newLevel(st, st.clean(name), options).start(nil)
}

// Open is like [Load] for a file on disk, which [Level.Save] can then replace.
func Open(path string, options Options) (*Level, error) {
	st, err := diskStorage(path, options.Root)
	if err != nil {
		return nil, err
	}
	return newLevel(st, st.clean(path), options).start(nil)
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
	st := &storage{fsys: options.FS}
	l := newLevel(st, st.clean(name), options)
	l.inMemory = true
	return l.start(map[string]string{l.path: raw})
}

func newLevel(st *storage, path string, options Options) *Level {
	options.Limits = options.Limits.orDefaults()
	options.Registry = cmp.Or(options.Registry, &defaultRegistry)
	options.Sinks, options.TemplateFiles = slices.Clone(options.Sinks), slices.Clone(options.TemplateFiles)
	options.Mounts = maps.Clone(options.Mounts)
	l := &Level{options: options, storage: st, path: path, reporter: diag.NewReporter(options.Logger)}
	l.blueprint.level = l
	return l
}

func (l *Level) start(overlay map[string]string) (*Level, error) {
	s, err := l.loadScene(overlay, true)
	if err != nil {
		return nil, err
	}
	l.scene = s
	l.log(s.problems)
	if s.lively || len(l.options.Sinks) > 0 {
		l.appear(slices.AppendSeq(make([]*node, 0, s.count), s.root.Walk(notCurrent)))
	}
	l.started = true
	return l, nil
}

func (l *Level) log(list diag.List) {
	for _, d := range list {
		l.reporter.Log(d)
	}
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
func (l *Level) Name() string { return l.scene.main.Name }

// Format returns the format that the level was read in.
func (l *Level) Format() Format { return cmp.Or(l.scene.main.format, XML()) }

// Classes returns the declared classes by name: Go's, the class file's, and
// those that the level's format brought.
func (l *Level) Classes() []*classdef.Class { return l.scene.schema.sorted() }

// Templates returns the level's templates.
func (l *Level) Templates() *templates.Set { return l.scene.templates }

// Diagnostics returns the warnings and notes of the load, and then those of the
// reads since.
func (l *Level) Diagnostics() diag.List { return slices.Concat(l.scene.problems, l.reporter.List()) }

// nodeOf returns the node of an object in the level's current state.
func (l *Level) nodeOf(o Object) (*node, error) {
	if isNil(o) {
		return nil, errors.New("the object is nil")
	}
	if n := l.member(o); n != nil && current(n) {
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
