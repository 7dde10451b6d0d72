package classdef

import (
	"errors"
	"fmt"
	"iter"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// Class is a named list of properties. It never changes.
type Class struct {
	name   string
	parent *Class
	all    []*Property    // inherited ones first
	added  map[string]int // the names, former ones too, that the parent lacks
	pos    diag.Position
	// collections are the lists and maps of records among all, less those inside another.
	collections []*Property
}

// Name returns the class's name, which is its element's name in a level.
func (c *Class) Name() string { return c.name }

// Parent returns the class that c derives from, or nil.
func (c *Class) Parent() *Class { return c.parent }

// Pos returns the place of the class in its class file, if it came from one.
func (c *Class) Pos() diag.Position { return c.pos }

// Is reports whether c, or a class that it derives from, has that name.
func (c *Class) Is(name string) bool {
	for ; c != nil; c = c.parent {
		if c.name == name {
			return true
		}
	}
	return false
}

// Properties yields the properties in declared order, the base class's first.
func (c *Class) Properties() iter.Seq[*Property] { return slices.Values(c.all) }

// Property returns the property of exactly that name or former name, or nil.
// It also declares each part of a list or a map of records, such as "loot.0.item",
// which it takes in any letter case.
func (c *Class) Property(name string) *Property {
	if p := c.declared(name); p != nil {
		return p
	}
	return c.part(name)
}

// declared is [Class.Property] for those that [Class.Properties] yields.
func (c *Class) declared(name string) *Property {
	if i := c.index(name); i >= 0 {
		return c.all[i]
	}
	return nil
}

func (c *Class) index(name string) int {
	for ; c != nil; c = c.parent {
		if i, ok := c.added[name]; ok {
			return i
		}
	}
	return -1
}

func (c *Class) equal(d *Class) bool {
	return c.name == d.name && c.parent == d.parent && slices.EqualFunc(c.all, d.all, (*Property).equal)
}

// Builder collects a class's properties. It is valid only inside the function
// that was given it.
type Builder struct {
	class *Class
	own   map[string]bool
	err   error
	// ofRecord is true if the properties are a record's members.
	ofRecord bool
}

// New makes a class that derives from parent, which may be nil, as may build.
// Unlike [Define] it caches nothing, and returns a wrong declaration as an error.
func New(parent *Class, name string, build func(*Builder)) (*Class, error) {
	if strings.TrimSpace(name) == "" || xmlsrc.Storable(name) != nil {
		return nil, fmt.Errorf("%s is no name for a class", report.Quote(name))
	}
	return newBuilder(parent, name).run(build)
}

func (b *Builder) run(build func(*Builder)) (*Class, error) {
	if build != nil {
		build(b)
	}
	class := b.class
	b.class = nil
	if b.err != nil {
		return nil, b.err
	}
	return class, nil
}

func newBuilder(parent *Class, name string) *Builder {
	c := &Class{name: name, parent: parent, added: map[string]int{}}
	if parent != nil {
		c.all, c.collections = slices.Clone(parent.all), slices.Clone(parent.collections)
	}
	return &Builder{class: c, own: map[string]bool{}}
}

// Add declares a property with its default as text. Adding an inherited one
// changes its default, and keeps its place and the options that aren't given.
// An inherited list of records stays one only if [Of] is given again.
// "name" and "template" belong to every object and can't be declared.
func (b *Builder) Add(name, defaultText string, options ...Option) {
	if b.class == nil {
		panic("classdef: Add of " + name + " comes after its builder has returned")
	}
	p, _ := b.start(name)
	if p.of != nil && !givesRecord(options) {
		p = newProperty(name)
	}
	unplaced := diag.Position{Line: -1}
	p.text, p.pos = defaultText, unplaced
	for _, o := range options {
		o.apply(p)
	}
	if p.pos == unplaced { // looking at the stack costs more than all the rest
		p.pos = caller()
	}
	err := b.finish(p)
	if err == nil {
		if err = p.Check(p.text); err != nil {
			err = fmt.Errorf("its default %w", err)
		}
	}
	if err != nil {
		b.err = errors.Join(b.err, b.blame(name, err))
	}
}

// caller returns the place in the game that declared a property, whether it
// called Add or had bag.Declare do so.
func caller() diag.Position {
	module, _ := strings.CutSuffix(reflect.TypeFor[Class]().PkgPath(), "classdef")
	ours := []string{module + "classdef.", module + "bag.", module + "internal/store.", "sync.", "reflect."}
	var stack [64]uintptr
	for frames := runtime.CallersFrames(stack[:runtime.Callers(3, stack[:])]); ; {
		f, more := frames.Next()
		if !more || !slices.ContainsFunc(ours, func(prefix string) bool { return strings.HasPrefix(f.Function, prefix) }) {
			return diag.Position{File: f.File, Line: f.Line}
		}
	}
}

func (b *Builder) blame(property string, err error) error {
	if b.ofRecord {
		return fmt.Errorf("record %s, member %s: %w", report.Quote(b.class.name), report.Quote(property), err)
	}
	return fmt.Errorf("class %s, property %s: %w", report.Quote(b.class.name), report.Quote(property), err)
}

// start returns a fresh declaration, or a copy of the inherited one.
func (b *Builder) start(name string) (p *Property, inherited bool) {
	if known := b.class.Property(name); known != nil && known.name == name {
		copied := *known
		return &copied, true
	}
	return newProperty(name), false
}

var errReserved = errors.New("\"name\" and \"template\" belong to every object and can't be declared")

func (b *Builder) finish(p *Property) error {
	if p.kind == Untyped && p.bounded() {
		p.kind = Float
	} else if p.kind == Untyped && p.form != nil {
		p.kind = String
	}
	if err := p.validate(); err != nil {
		return err
	}
	if b.own[p.name] {
		return errors.New("it is declared twice")
	}
	c, place := b.class, len(b.class.all)
	if inherited := c.declared(p.name); inherited != nil && inherited.name == p.name {
		place = c.index(p.name)
	}
	spellings := append([]string{p.name}, p.former...)
	for _, name := range spellings {
		if folded := names.Fold(name); !b.ofRecord && (folded == "name" || folded == "template") {
			return errReserved
		}
		if i := c.index(name); i >= 0 && i != place {
			return fmt.Errorf("%s already stands for property %s", report.Quote(name), report.Quote(c.all[i].name))
		}
	}
	b.own[p.name] = true
	isPart := c.part(p.name) != nil
	if isPart {
		b.makeRoom(p.name)
	}
	c.put(p)
	if !isPart {
		c.noteCollection(p)
	}
	return nil
}

// put adds a property, or replaces the one of its name.
func (c *Class) put(p *Property) {
	place := c.index(p.name)
	if place < 0 {
		place = len(c.all)
		c.all = append(c.all, nil)
	}
	c.all[place] = p
	c.added[p.name] = place
	for _, name := range p.former {
		c.added[name] = place
	}
}
