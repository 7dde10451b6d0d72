package store

import (
	"strings"
	"sync"

	"github.com/propbag/propbag/classdef"
)

// Record is one object's properties. Its fields are unexported so that a type
// defined from it shows none.
type Record struct {
	_     [0]sync.Mutex // lets go vet catch a copy, which would share its overrides
	shape *Shape
	// firstWord and firstCell start two arrays, without the 32 bytes that the rest of two slice headers
	// would add to every object. Count is the number of overrides; see overrides.go.
	firstWord *uint32
	firstCell address // a *cell, which a reader may set
	// present has a bit for each of the first 64 slots that has an override.
	present uint64
	// owner points to the game's object, its *Node, a *link with both, or an *extra
	// with those and more. One field holds any of them to keep a bag small.
	owner any
	count uint16
	flags uint8
	// marks and start belong to the node, and fill what would be padding here.
	marks Mark
	start uint32
}

const (
	shared     = 1 << iota // another record has the same words and cells
	roomy                  // the words and cells have room for [roomFor] overrides
	hooked                 // the outermost object has LoadProperties
	inHook                 // which is running
	allChanged             // and is to take every property as changed
	again                  // and must run once more, since its object changed under it
	awaited                // its first run is still to come
	indirect               // there are bound fields or temporary properties, which a quick read would miss
)

var classless = sync.OnceValue(func() *Shape { return tableOf(classdef.Define(nil, "object", nil)).plain })

// Init makes the record's class derive from the one it had, if any.
func (r *Record) Init(name string, build func(*classdef.Builder)) {
	r.InitAs(tableOf(classdef.Define(r.Parent(name), name, build)))
}

// Parent returns the class that [Record.Init] would derive one of a name from, or nil.
func (r *Record) Parent(name string) *classdef.Class {
	if r.shape == nil {
		return nil
	}
	if r.shape.Table.Host != nil || r.count > 0 || r.shape.own.State != Absent {
		panic("bag: Init of " + name + " comes after the object was set or put in a level")
	}
	return r.shape.Table.Class
}

// InitAs repeats an [Record.Init] that has given a table to a record with the same [Record.Parent].
func (r *Record) InitAs(t *Table) {
	r.shape = t.plain
	r.PushAll()
}

// Shape returns the record's shape. A record that was never given a class has
// one without properties.
func (r *Record) Shape() *Shape {
	if r.shape == nil {
		return classless()
	}
	return r.shape
}

// Table returns the table of the record's class.
func (r *Record) Table() *Table { return r.Shape().Table }

// Over returns a snapshot of the record's overrides over another shape of its table.
func (r *Record) Over(s *Shape) *Record {
	snapshot := r.Snapshot()
	snapshot.shape = s
	return snapshot
}

// Adopt takes another record's shape and overrides. They share them until one
// of the two changes.
func (r *Record) Adopt(from *Record) {
	from.flags |= shared
	r.shape, r.flags = from.shape, r.flags|shared
	r.useOverridesOf(from)
}

// Snapshot returns a record with the same values that belongs to no object.
func (r *Record) Snapshot() *Record {
	s := new(Record)
	s.Adopt(r)
	return s
}

// HasClass reports whether the record was given a class.
func (r *Record) HasClass() bool { return r.shape != nil }

// Detach copies what a record that has left its level reads from that, so that
// the level's text and tree can be freed. Tables has the stand-in for each table.
func (r *Record) Detach(tables map[*Table]*Table) {
	from := r.Table()
	if tables[from] == nil {
		tables[from] = NewTable(from.Class, from.Open, nil, "")
	}
	t := tables[from]
	alone := Record{shape: t.plain}
	if name, named := r.shape.TemplateName(); named {
		alone.shape = t.shape(shapeKey{own: Given(strings.Clone(name)), given: r.shape.Template})
	}
	for slot := range r.Slots() {
		if text, _ := r.Stored(slot); slot != TemplateSlot && r.standsApart(slot) {
			alone.Put(t.Intern(from.Name(slot)), Given(strings.Clone(text)))
		}
	}
	r.Adopt(&alone)
}

// Copy is like [Record.Snapshot], but only reads r.
func (r *Record) Copy() *Record {
	c := &Record{shape: r.Shape()}
	for slot, o := range r.Overrides() {
		if slot != TemplateSlot {
			c.Put(slot, o)
		}
	}
	return c
}

// HasOverrides reports whether [Record.Overrides] yields anything.
func (r *Record) HasOverrides() bool { return r.count > 0 || r.Shape().own.State != Absent }

// Unchanged returns a record that has the object's prefab, and none of its overrides.
func (r *Record) Unchanged() *Record {
	return &Record{shape: r.Table().Shape(Override{}, r.Shape().Base)}
}

// OwnText returns the text of the object's own override of a property, or "".
func (r *Record) OwnText(name string) string {
	if slot, known := r.Table().Find(name); known {
		return r.Own(slot).Text
	}
	return ""
}
