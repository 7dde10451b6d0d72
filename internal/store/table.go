package store

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/templates"
)

// Slot is a property's number in a [Table].
type Slot uint32

// Every table starts with these two, which have no default.
const (
	NameSlot Slot = iota
	TemplateSlot
	firstDeclared
)

// Host is the level that a table's objects live in.
type Host interface {
	Linker
	Templates() *templates.Set
	// Warn reports a mistake that a read or a write has met.
	Warn(w Warning)
	// Vet returns an error if the level could not be loaded again with that text in a slot.
	Vet(r *Record, slot Slot, text string) error
	// Locate returns the place of an override in its file, if it is still as
	// loaded, and the place of the object.
	Locate(r *Record, slot Slot) (value, object diag.Position)
	// Storing and Stored surround each change of an override.
	Storing(r *Record)
	Stored(r *Record, slot Slot)
	// Changed follows a change of effective values, and the hook.
	Changed(r *Record, properties []string)
	// NoteHooks says that an object now has bound fields or temporary properties.
	NoteHooks()
	// Rebound says that a variable has been bound to an object of the level, or unbound.
	Rebound(r *Record)
	// RunningHooks returns the level's, which outlast a reload.
	RunningHooks() *RunningHooks
	// Refer returns the text by which one object's property is about to refer to another.
	Refer(from *Record, property string, to *Record) (string, error)
	// ListOf returns the text of a list of objects.
	ListOf(objects []*Record) (string, error)
	// RespellList returns the text that a property of kind list is to have in place of another.
	RespellList(r *Record, property, text string) (string, error)
	// Details returns the slots whose overrides go when a slot is set or unset.
	Details(r *Record, slot Slot) []Slot
}

// Table numbers a class's properties: name and template, the declared ones, and
// then every undeclared name that its objects use.
type Table struct {
	keySlots keySlots // first, to be aligned on 32-bit systems
	index    Index
	keys     []key
	// Source is the text that the objects' offsets point into.
	Source string
	Class  *classdef.Class
	// Open is true if objects take any key.
	Open bool
	// Literal is true if names in files are taken letter for letter, as they are
	// where nobody has declared how to spell them.
	Literal bool
	// Host is nil outside a level.
	Host Host

	declared Slot
	// collections are the class's lists and maps of records; see part.go.
	collections []*collection
	references  []Slot
	admitsAny   bool
	// isShared is true of the table that all objects of a class outside any level have.
	isShared bool
	// settledFrom is the record that the table's only one stands in for; see [Record.Settled].
	settledFrom *Record

	aliases func() *names.Index[Slot]
	mu      sync.Mutex // guards shapes where there is no host
	shapes  map[shapeKey]*Shape
	plain   *Shape

	// steps and plans let objects share their bindings; see binding.go.
	steps memo[step, *binding]
	plans memo[*binding, *plan]
}

type key struct {
	fallback *cell // the class default, or noValue
	property *classdef.Property
	// part is nil unless the slot is a list or a map of records, or in one.
	part *part
	// verbatim is true if any text is valid, so that reading it needs no check.
	verbatim bool
	// admitted is true of an undeclared name that objects may be given all the same.
	admitted bool
}

// noValue is always empty.
var noValue cell

// NewTable returns a table with only the declared properties.
func NewTable(class *classdef.Class, open bool, host Host, source string) *Table {
	t := &Table{Class: class, Open: open, Host: host, Source: source}
	t.Add("name")
	t.Add("template")
	for p := range class.Properties() {
		t.declare(p)
	}
	t.declared = Slot(len(t.keys))
	t.declareCollections()
	t.aliases = sync.OnceValue(t.indexAliases)
	t.plain = &Shape{Table: t}
	t.plain.indexCells()
	return t
}

func (t *Table) declare(p *classdef.Property) Slot {
	k := key{fallback: new(cell), property: p, verbatim: p.Kind() == classdef.Untyped || p.Kind() == classdef.Ref}
	k.fallback.Store(newText(p.Default()))
	if p.Kind() == classdef.Ref {
		t.references = append(t.references, Slot(len(t.keys)))
	}
	t.keys = append(t.keys, k)
	return t.index.Add(p.Name())
}

func (t *Table) indexAliases() *names.Index[Slot] {
	aliases := new(names.Index[Slot])
	for slot := range t.declared {
		aliases.Put(t.Name(slot), slot)
		if p := t.Property(slot); p != nil {
			for _, former := range p.FormerNames() {
				aliases.Put(former, slot)
			}
		}
	}
	return aliases
}

// Add gives a new name a slot. A part of a list or a map of records gets its declaration.
func (t *Table) Add(name string) Slot {
	if p := t.partNamed(name); p != nil {
		return t.addPart(p)
	}
	t.keys = append(t.keys, key{fallback: &noValue, verbatim: true})
	return t.index.Add(strings.Clone(name))
}

// Find returns the slot of exactly that name.
func (t *Table) Find(name string) (Slot, bool) { return t.index.Find(name) }

// Alias returns the declared slot that a name stands for: as itself, as a
// former name, or in another letter case.
func (t *Table) Alias(name string) (Slot, bool) {
	if slot, ok := t.aliases().Get(name); ok {
		return slot, true
	}
	if p := t.partNamed(name); p != nil {
		return t.Find(p.Name())
	}
	return 0, false
}

// Intern returns the slot for a name in a file, and adds one if need be.
func (t *Table) Intern(name string) Slot {
	if slot, ok := t.Lookup(name); ok {
		return slot
	}
	return t.Add(name)
}

// Lookup is [Table.Intern] without the adding.
func (t *Table) Lookup(name string) (Slot, bool) {
	if slot, ok := t.Find(name); ok || t.Literal {
		return slot, ok
	}
	return t.Alias(name)
}

// References returns the slots of kind [classdef.Ref]. It also reports whether more may
// follow, as members of new items.
func (t *Table) References() (slots []Slot, mayGrow bool) {
	return t.references, len(t.collections) > 0
}

// Len returns the number of slots.
func (t *Table) Len() int { return len(t.keys) }

// Name returns a slot's name.
func (t *Table) Name(slot Slot) string { return t.index.names[slot] }

// Property returns a slot's declaration, or nil.
func (t *Table) Property(slot Slot) *classdef.Property { return t.keys[slot].property }

// Flags returns a slot's declared flags.
func (t *Table) Flags(slot Slot) classdef.Flags {
	if p := t.Property(slot); p != nil {
		return p.Flags()
	}
	return 0
}

// Declares reports whether every object of the class may have the slot.
func (t *Table) Declares(slot Slot) bool {
	return slot < t.declared || int(slot) < len(t.keys) && t.IsPart(slot)
}

// Names yields the names that a typo may have meant.
func (t *Table) Names() iter.Seq[string] {
	if t.Open {
		const most = 4096 // bounds the cost of a suggestion
		return slices.Values(t.index.names[:min(len(t.keys), most)])
	}
	return slices.Values(t.index.names[:t.declared])
}

var unhosted sync.Map // *classdef.Class to *Table

// tableOf returns the table that objects outside any level share.
func tableOf(class *classdef.Class) *Table {
	stored, ok := unhosted.Load(class)
	if !ok {
		fresh := NewTable(class, false, nil, "")
		fresh.isShared = true
		stored, _ = unhosted.LoadOrStore(class, fresh)
	}
	t, _ := stored.(*Table)
	return t
}

// Saved reports whether saves and save games hold a slot's value. A read-only or
// transient property keeps whatever text its file has.
func (t *Table) Saved(slot Slot) bool {
	return t.Flags(slot)&(classdef.ReadOnly|classdef.Transient) == 0
}

// The properties that any object may have, declared or not, to say which object it is.
const (
	// UID is an id that a team has asked for.
	UID = "uid"
	// FormerNames lists what an object was called before it was renamed.
	FormerNames = "formerNames"
)

// IsIdentity reports whether a name is [UID] or [FormerNames].
func IsIdentity(name string) bool { return name == UID || name == FormerNames }

// Takes reports whether any object of the class may be given the slot.
func (t *Table) Takes(slot Slot) bool {
	return t.Open || t.Declares(slot) || t.keys[slot].admitted || IsIdentity(t.Name(slot))
}

// LookupOn is [Table.Lookup] for an attribute of a tag. Even where names are taken letter for
// letter, "Name" is the name of an object that has no "name", unless its class declares it.
func (t *Table) LookupOn(attrs []source.Attr, name string) (Slot, bool) {
	slot, known := t.Lookup(name)
	if len(name) != len("name") || known && t.Declares(slot) || !strings.EqualFold(name, "name") {
		return slot, known
	}
	if a, _ := source.FindAttr(attrs, "name"); a.Name == name {
		return NameSlot, true
	}
	return slot, known
}
