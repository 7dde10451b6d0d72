package store

import (
	"iter"
	"math/bits"
	"strings"
	"sync"
	"unsafe"

	"github.com/propbag/propbag/classdef"
)

type entry struct {
	slot Slot
	// offset is where the text starts in the table's source, unless the cell has it.
	// It ends at the next quote like the one before it.
	offset uint32
	cell   cell
}

// fewEntries is how many entries are sooner scanned than bisected.
const fewEntries = 32

func search(entries []entry, slot Slot) (int, bool) {
	if len(entries) > fewEntries {
		return bisect(entries, slot)
	}
	for i := range entries {
		if s := entries[i].slot; s >= slot {
			return i, s == slot
		}
	}
	return len(entries), false
}

func bisect(entries []entry, slot Slot) (int, bool) {
	low, high := 0, len(entries)
	for low < high {
		if mid := (low + high) / 2; entries[mid].slot < slot {
			low = mid + 1
		} else {
			high = mid
		}
	}
	return low, low < len(entries) && entries[low].slot == slot
}

// Record is one object's properties. Its fields are unexported so that a type
// defined from it shows none.
type Record struct {
	_     [0]sync.Mutex // lets go vet catch a copy, which would share its overrides
	shape *Shape
	// first and count are a slice of entries, without the 14 bytes that a slice
	// header would add to every object.
	first *entry
	// present has a bit for each of the first 64 slots that has an entry, so that a
	// read finds it without a search.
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
	shared     = 1 << iota // another record has the same entries
	roomy                  // the entries' capacity is their count rounded up to a power of two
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

func (r *Record) entries() []entry { return unsafe.Slice(r.first, r.count) }

func (r *Record) override(e *entry) Override {
	switch v := e.cell.Load(); {
	case !v.hasText():
		source := r.shape.Table.Source
		rest := source[e.offset:]
		return Given(rest[:strings.IndexByte(rest, source[e.offset-1])])
	case v == masked:
		return Override{State: Masked}
	default:
		return Given(v.text())
	}
}

// Own returns the object's own override of a slot.
func (r *Record) Own(slot Slot) Override {
	if slot == TemplateSlot {
		return r.Shape().own
	}
	entries := r.entries()
	if i, ok := search(entries, slot); ok {
		return r.override(&entries[i])
	}
	return Override{}
}

// Overrides yields the object's own overrides by slot.
func (r *Record) Overrides() iter.Seq2[Slot, Override] {
	return func(yield func(Slot, Override) bool) {
		entries, template := r.entries(), r.Shape().own
		for i := 0; i <= len(entries); i++ {
			if template.State != Absent && (i == len(entries) || entries[i].slot > TemplateSlot) {
				if !yield(TemplateSlot, template) {
					return
				}
				template.State = Absent
			}
			if i < len(entries) && !yield(entries[i].slot, r.override(&entries[i])) {
				return
			}
		}
	}
}

// Put changes an override and tells nobody.
func (r *Record) Put(slot Slot, o Override) {
	if slot == TemplateSlot {
		r.shape = r.Table().Shape(o, r.Shape().Base)
		return
	}
	r.shape = r.Shape()
	if p := r.shape.Table.part(slot); p != nil && o.State == Present {
		r.shape.Table.addImplied(slot, p, o.Text)
	}
	r.putValue(slot, o.value())
}

// value returns what an entry holds for an override, or nil if there is no entry.
func (o Override) value() *value {
	switch o.State {
	case Absent:
		return nil
	case Masked:
		return masked
	default:
		return newText(o.Text)
	}
}

// putValue gives a slot's entry a value, or with nil removes the entry.
func (r *Record) putValue(slot Slot, v *value) {
	entries := r.entries()
	i, found := search(entries, slot)
	switch {
	case !found && v == nil:
		return
	case !found:
		entries = r.writable(len(entries) + 1)
		copy(entries[i+1:], entries[i:])
		entries[i].slot = slot
		r.present |= 1 << slot
	default:
		entries = r.writable(len(entries))
	}
	if v != nil {
		entries[i].cell.Store(v)
		return
	}
	copy(entries[i:], entries[i+1:])
	clear(entries[len(entries)-1:])
	r.count, r.present = r.count-1, r.present&^(1<<slot)
}

// writable returns entries of that count which only this record has.
func (r *Record) writable(count int) []entry {
	room := int(r.count)
	if r.flags&roomy != 0 && room > 0 {
		room = 1 << bits.Len(uint(room-1))
	}
	if count > room || r.flags&shared != 0 {
		fresh := make([]entry, 1<<bits.Len(uint(count-1)))
		copy(fresh, r.entries())
		r.first, r.flags = &fresh[0], r.flags&^shared|roomy
	}
	r.count = uint16(count)
	return r.entries()
}

// Reshape gives a record that has no overrides its shape.
func (r *Record) Reshape(s *Shape) { r.shape, r.first, r.count, r.present = s, nil, 0, 0 }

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
	r.shape, r.first, r.count, r.flags = from.shape, from.first, from.count, r.flags|shared
	r.present = from.present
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
