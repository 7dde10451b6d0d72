package store

// This file has a record's overrides, which are sorted by slot. One that was loaded and has not
// been read takes four bytes: its slot is a bit of Record.present, and its text an offset into the
// table's source. A record gets its cells when an override is first converted or changed.

import (
	"iter"
	"math/bits"
	"slices"
	"strings"
	"sync/atomic"
)

// lowSlots is the number of slots that Record.present covers.
const lowSlots = 64

// lowCount returns the number of overrides that have a bit in Record.present.
func (r *Record) lowCount() int { return bits.OnesCount64(r.present) }

// wordCount returns the length of [Record.words].
func (r *Record) wordCount() int { return 2*int(r.count) - r.lowCount() }

// search returns the place that a slot has among the overrides, or would have.
func (r *Record) search(slot Slot) (int, bool) {
	if slot < lowSlots {
		bit := uint64(1) << slot
		return bits.OnesCount64(r.present & (bit - 1)), r.present&bit != 0
	}
	i, found := slices.BinarySearch(r.words()[r.count:], uint32(slot))
	return r.lowCount() + i, found
}

// slotAt returns the slot of the override at a place. Rest is Record.present without the bits
// of the places before.
func (r *Record) slotAt(i int, rest uint64) Slot {
	if rest != 0 {
		return Slot(bits.TrailingZeros64(rest))
	}
	return Slot(r.words()[int(r.count)+i-r.lowCount()])
}

// ownSlots yields the place and the slot of each override. The record must not change meanwhile.
func (r *Record) ownSlots() iter.Seq2[int, Slot] {
	return func(yield func(int, Slot) bool) {
		rest := r.present
		for i := 0; i < int(r.count) && yield(i, r.slotAt(i, rest)); i++ {
			rest &= rest - 1
		}
	}
}

// unread stands for each cell of a record that has none yet. It is always empty.
var unread cell

// cellAt returns the cell of the override at a place, or [unread].
func (r *Record) cellAt(i int) *cell {
	if cells := r.cells(); cells != nil {
		return &cells[i]
	}
	return &unread
}

// ownCell returns the cell of a slot that has an override, so that a conversion can be published in it.
func (r *Record) ownCell(slot Slot) *cell {
	if r.cells() == nil {
		atomic.CompareAndSwapPointer(&r.firstCell, nil, address(&make([]cell, r.count)[0])) // another reader may be first
	}
	i, _ := r.search(slot)
	return &r.cells()[i]
}

func (r *Record) overrideAt(i int) Override {
	switch v := r.cellAt(i).Load(); {
	case !v.hasText():
		source, offset := r.shape.Table.Source, r.words()[i]
		rest := source[offset:]
		return Given(rest[:strings.IndexByte(rest, source[offset-1])]) // it ends at a quote like the one before it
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
	if i, ok := r.search(slot); ok {
		return r.overrideAt(i)
	}
	return Override{}
}

// Overrides yields the object's own overrides by slot. The loop must not add or remove any.
func (r *Record) Overrides() iter.Seq2[Slot, Override] {
	return func(yield func(Slot, Override) bool) {
		template, rest := r.Shape().own, r.present
		for i := range int(r.count) {
			slot := r.slotAt(i, rest)
			rest &= rest - 1
			if template.State != Absent && slot > TemplateSlot {
				if !yield(TemplateSlot, template) {
					return
				}
				template.State = Absent
			}
			if !yield(slot, r.overrideAt(i)) {
				return
			}
		}
		if template.State != Absent {
			yield(TemplateSlot, template)
		}
	}
}

// useOverridesOf points the record at another's overrides, and doesn't mark them as shared.
func (r *Record) useOverridesOf(from *Record) {
	r.firstWord, r.firstCell = from.firstWord, atomic.LoadPointer(&from.firstCell)
	r.present, r.count = from.present, from.count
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
	switch o.State {
	case Absent:
		r.remove(slot)
	case Masked:
		r.putValue(slot, masked)
	default:
		r.putValue(slot, newText(o.Text))
	}
}

func (r *Record) putValue(slot Slot, v *value) {
	i, found := r.search(slot)
	if found {
		r.makeRoom(0)
	} else {
		r.insert(i, slot)
	}
	r.cells()[i].Store(v)
}

// insert adds an override at a place, whose cell must be given a value.
func (r *Record) insert(i int, slot Slot) {
	r.makeRoom(1)
	end := r.wordCount()
	r.count, r.present = r.count+1, r.present|1<<slot
	words, cells := r.words(), r.cells()
	copy(cells[i+1:], cells[i:])
	copy(words[i+1:], words[i:end])
	if slot >= lowSlots {
		at := int(r.count) + i - r.lowCount()
		copy(words[at+1:], words[at:])
		words[at] = uint32(slot)
	}
}

func (r *Record) remove(slot Slot) {
	i, found := r.search(slot)
	if !found {
		return
	}
	r.makeRoom(0)
	words, cells := r.words(), r.cells()
	if slot >= lowSlots {
		at := int(r.count) + i - r.lowCount()
		copy(words[at:], words[at+1:])
	}
	copy(words[i:], words[i+1:])
	copy(cells[i:], cells[i+1:])
	clear(cells[len(cells)-1:])
	r.count, r.present = r.count-1, r.present&^(1<<slot)
}

// roomFor returns the capacity of a [roomy] record with a number of overrides.
func roomFor(count int) int { return 1 << bits.Len(uint(max(count, 2)-1)) }

// makeRoom gives the record words and cells that it alone has, with room for more overrides.
func (r *Record) makeRoom(more int) {
	count := int(r.count)
	if r.flags&(roomy|shared) == roomy && count+more <= roomFor(count) {
		return
	}
	words, cells := newRoom(roomFor(count + more))
	copy(words, r.words())
	copy(cells, r.cells())
	r.firstWord, r.firstCell, r.flags = &words[0], address(&cells[0]), r.flags&^shared|roomy
}

// newRoom returns words and cells for a number of overrides, in one allocation if they are few.
// Each has two words, since any override may come to need its slot.
func newRoom(room int) ([]uint32, []cell) {
	const few = 2
	if room > few {
		return make([]uint32, 2*room), make([]cell, room)
	}
	both := new(struct {
		cells [few]cell
		words [2 * few]uint32
	})
	return both.words[:], both.cells[:]
}

// Reshape gives a record that has no overrides its shape.
func (r *Record) Reshape(s *Shape) {
	r.shape, r.flags = s, r.flags&^(shared|roomy)
	r.firstWord, r.firstCell, r.present, r.count = nil, nil, 0, 0
}
