package load

import (
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
)

const mostClasses = 1 << 16

// Factory makes the Go objects of a class.
type Factory struct {
	Class *classdef.Class
	New   func() bag.Object
}

// declaration is a class that somebody has declared. Its New is nil without a Go type.
type declaration struct {
	Factory
	// open is true of one that a format has brought, whose objects take any property.
	open bool
	// complete is true of an open one whose format gives objects no other property.
	complete bool
}

// kind is a class as one load uses it.
type kind struct {
	table *store.Table
	// factory is that of the class or of its nearest ancestor that has one. It may be zero.
	factory Factory
	// declared is true of a class that Go, a class file or a format has declared.
	declared bool
	// unknown is true of a class that should have been declared.
	unknown bool
	// hasOtherName is true once an object has had both "name" and, say, "Name". Which of
	// the two an attribute is then depends on its tag.
	hasOtherName bool
	// templates and shapes let a load find a template's shape by its name.
	templates store.Index
	shapes    []*store.Shape
}

// classes is what one load knows of classes: those declared, and those in use.
type classes struct {
	host store.Host
	// text is the level's own file, into which its objects' overrides point.
	text string

	declared names.Index[declaration]
	byName   map[string]*classdef.Class
	// ofGame is true if Go or a class file declares any class.
	ofGame                            bool
	builtinClasses, builtinProperties map[string]bool

	kinds map[string]*kind
	// folded has the names of the kinds, as names.Fold gives them.
	folded map[string]bool
	// spellings numbers the ways that files spell classes, and bySpelling has their kinds.
	spellings  store.Index
	bySpelling []*kind
	// inherited counts the values in all shapes, which a hostile file can make the
	// product of its classes and its template keys.
	inherited int
}

func newClasses(host store.Host) classes {
	return classes{
		host: host, byName: map[string]*classdef.Class{}, kinds: map[string]*kind{}, folded: map[string]bool{},
		builtinClasses:    map[string]bool{"level": true, "group": true, prefab.InstanceClass: true},
		builtinProperties: map[string]bool{},
	}
}

// declare adds a class, unless one of its name is there already.
func (c *classes) declare(d declaration) {
	if name := d.Class.Name(); c.byName[name] == nil {
		c.declared.Put(name, d)
		c.byName[name] = d.Class
		c.ofGame = c.ofGame || !d.open
	}
}

// admit adds what a format has brought with a file.
func (c *classes) admit(decoded Decoded) {
	for _, class := range decoded.Classes {
		c.declare(declaration{Factory: Factory{Class: class}, open: true, complete: decoded.ClassesAreComplete})
	}
	for _, name := range decoded.BuiltinClasses {
		c.builtinClasses[name] = true
	}
	for _, name := range decoded.BuiltinProperties {
		c.builtinProperties[name] = true
	}
}

// lookup returns what is declared for a class name in any letter case.
func (c *classes) lookup(name string) (declaration, bool) {
	if d, ok := c.declared.Exact(name); ok || c.builtinClasses[name] {
		return d, ok
	}
	return c.declared.Get(name)
}

// kindFor returns the kind that a class name stands for, and makes it if it is new.
func (c *classes) kindFor(name string) (*kind, error) {
	d, isDeclared := c.lookup(name)
	if isDeclared {
		name = d.Class.Name()
	} else if c.ofGame && !c.builtinClasses[name] && c.builtinClasses[names.Fold(name)] {
		name = names.Fold(name)
	}
	if k := c.kinds[name]; k != nil {
		return k, nil
	}
	if len(c.kinds) >= mostClasses {
		return nil, fmt.Errorf("the level has more than the limit of %d classes", mostClasses)
	}
	if !isDeclared {
		class, err := classdef.New(nil, strings.Clone(name), nil)
		if err != nil {
			return nil, err
		}
		d.Class = class
	}
	k := &kind{
		table:    store.NewTable(d.Class, !isDeclared || d.open, c.host, c.text),
		factory:  c.nearestFactory(d.Class),
		declared: isDeclared,
		unknown:  !isDeclared && c.ofGame && !c.builtinClasses[name],
	}
	k.table.Literal = k.table.Open && (!c.ofGame || d.open) && !prefab.IsInstance(name)
	c.kinds[name] = k
	c.folded[names.Fold(name)] = true
	return k, nil
}

// nearestFactory lets a class that only data declares have its ancestor's Go type.
func (c *classes) nearestFactory(class *classdef.Class) Factory {
	for ; class != nil; class = class.Parent() {
		if d, _ := c.declared.Exact(class.Name()); d.New != nil {
			return d.Factory
		}
	}
	return Factory{}
}

// RegisteredClass returns the class whose factory makes an object of the level, or nil.
func (ld *Loader) RegisteredClass(r *store.Record) *classdef.Class {
	return ld.classes.kindOf(r).factory.Class
}

func (c *classes) kindOf(r *store.Record) *kind { return c.kinds[r.Table().Class.Name()] }

// isTypo reports whether the game declares classes, but not this one, and no file
// has it either.
func (c *classes) isTypo(class string) bool {
	return c.ofGame && c.byName[class] == nil && c.kinds[class] == nil && !c.builtinClasses[class]
}

func (c *classes) describeUnknown(name string) string {
	known := slices.AppendSeq(slices.Collect(maps.Keys(c.builtinClasses)), maps.Keys(c.byName))
	return "unknown class " + report.Quote(name) + diag.DidYouMean(name, slices.Values(known))
}

// construct returns the record of a new Go object, or nil for a class without a factory.
func (c *classes) construct(k *kind) *store.Record {
	if k.factory.New == nil {
		return nil
	}
	o := k.factory.New()
	r, class := (*store.Record)(o.Properties()), k.factory.Class
	if r.Node() != nil || r.Table().Class != class && r.Table().Class.Name() != class.Name() {
		panic(fmt.Sprintf("level: the factory of class %q must return a new %v of that class each time", class.Name(), reflect.TypeOf(o)))
	}
	r.Attach(o)
	if r.HasHooks() || store.HasResetState(o) {
		c.host.NoteHooks()
	}
	return r
}

// Table is [tree.Classes]'s.
func (c *classes) Table(class string) *store.Table {
	if k := c.kinds[class]; k != nil {
		return k.table
	}
	return nil
}

// Names is [tree.Classes]'s.
func (c *classes) Names() iter.Seq[string] { return maps.Keys(c.kinds) }

// Table returns the table of a class that the level uses, or nil.
func (ld *Loader) Table(class string) *store.Table { return ld.classes.Table(class) }

// UsesClassLike reports whether the level has had an object of that class, in any letter case.
func (ld *Loader) UsesClassLike(name string) bool { return ld.classes.folded[names.Fold(name)] }

// Classes returns the declared classes by name.
func (ld *Loader) Classes() []*classdef.Class {
	return slices.SortedFunc(maps.Values(ld.classes.byName), func(a, b *classdef.Class) int { return strings.Compare(a.Name(), b.Name()) })
}

// GameClass returns the class of that name that Go or the class file declares, or nil.
func (ld *Loader) GameClass(name string) *classdef.Class {
	if d, _ := ld.classes.declared.Get(name); !d.open {
		return d.Class
	}
	return nil
}

// GameClasses returns each [Loader.GameClass], sorted by name.
func (ld *Loader) GameClasses() []*classdef.Class {
	return slices.DeleteFunc(ld.Classes(), func(c *classdef.Class) bool { return ld.GameClass(c.Name()) == nil })
}

// GivesClasses reports whether the game has handed the level classes in place of any class file.
func (ld *Loader) GivesClasses() bool { return ld.config.Classes != nil }

// ClassPath returns the path of the class file, or "" if there is none.
func (ld *Loader) ClassPath() string {
	switch {
	case ld.config.Classes != nil:
		return ""
	case ld.config.ClassFile != "":
		return ld.config.Files.FS.Clean(ld.config.ClassFile)
	}
	return ld.findCompanion("classes", []string{".xml"})
}

// readClasses declares the classes of the factories, the options and the class file.
// Of two with one name the earlier wins.
func (ld *Loader) readClasses() {
	var inGo []*classdef.Class
	for _, f := range ld.config.Factories {
		ld.classes.declare(declaration{Factory: f})
		inGo = append(inGo, f.Class)
	}
	for _, class := range slices.Concat(inGo, ld.config.Classes) {
		for base := class; base != nil; base = base.Parent() {
			ld.classes.declare(declaration{Factory: Factory{Class: base}})
		}
	}
	if ld.config.Classes != nil {
		return
	}
	own := slices.DeleteFunc([]string{ld.ClassPath()}, func(path string) bool { return path == "" })
	var files []*fileset.File
	for _, path := range ld.withOverlays(own, ld.config.ClassFile != "", "classes", []string{".xml"}) {
		f, err := ld.files.ReadOwn(path)
		if err != nil {
			ld.fail(err)
			return
		}
		files = append(files, f)
	}
	read := ld.parseClasses(files, inGo)
	ld.findings.pending.Add(read.problems...)
	for _, class := range read.classes {
		ld.classes.declare(declaration{Factory: Factory{Class: class}})
	}
}

// checkSinks warns of a sink that a typo keeps from ever being called.
func (ld *Loader) checkSinks() {
	for _, class := range ld.config.SinkClasses {
		if ld.classes.isTypo(class) {
			ld.findings.pending.Addf(diag.Position{}, diag.Warning, diag.UnknownClass, "a sink waits for %s", ld.classes.describeUnknown(class))
		}
	}
}
