package delta

import (
	"maps"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/wire"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// In a binary update a delta starts with a number whose bits say what follows, in this order.
// The bits are stored, and so must never change.
const (
	hasNumber = 1 << iota
	hasID
	hasChanges
	hasChildren
	isRemoved
	isWhole
	isSpawn
	hasClass
	hasName
	hasLikeness
	hasGivenID
	hasAuthor
	hasLabel
	hasLinks
	hasTimes
	isTransient
	hasTravelled

	allBits = 1<<iota - 1
)

func bitIf(bit uint64, on bool) uint64 {
	if on {
		return bit
	}
	return 0
}

func (d *Delta) bits() uint64 {
	goesByIdentity := d.Number == 0 && d.ID == 0
	likeness := len(d.Values) > 0 || d.Content != 0 || d.Kin != 0 || d.Twins != 0
	return bitIf(hasNumber, d.Number != 0) | bitIf(hasID, d.ID != 0) |
		bitIf(hasChanges, len(d.Changes) > 0) | bitIf(hasChildren, len(d.Children) > 0) |
		bitIf(isRemoved, d.Removed) | bitIf(isWhole, d.Whole) | bitIf(isSpawn, d.Spawn) |
		bitIf(hasClass, d.Class != "" && (d.Spawn || goesByIdentity)) | bitIf(hasName, d.Name != "") |
		bitIf(hasLikeness, likeness) | bitIf(hasGivenID, d.GivenID != 0) | bitIf(hasAuthor, d.Author != "") |
		bitIf(hasLabel, d.label != 0) | bitIf(hasLinks, len(d.links) > 0) | bitIf(hasTimes, len(d.Times) > 0) |
		bitIf(isTransient, d.transient) | bitIf(hasTravelled, d.travelled)
}

// WriteBinary writes an update's delta, and those below it.
func (d *Delta) WriteBinary(w *wire.Writer) {
	bits := d.bits()
	w.Number(bits)
	for ; bits != 0; bits &= bits - 1 {
		d.writePart(w, bits&-bits)
	}
}

func (d *Delta) writePart(w *wire.Writer, bit uint64) {
	switch bit {
	case hasNumber:
		w.Count(d.Number)
	case hasID:
		w.Count(d.ID)
	case hasChanges:
		writeChanges(w, d.Changes)
	case hasChildren:
		w.Count(len(d.Children))
		for _, child := range d.Children {
			child.WriteBinary(w)
		}
	case hasClass:
		w.Name(d.Class)
	case hasName:
		w.Name(d.Name)
	case hasLikeness:
		d.writeLikeness(w)
	case hasGivenID:
		w.Count(d.GivenID)
	case hasAuthor:
		w.Name(d.Author)
	case hasLabel:
		w.Count(d.label)
	case hasLinks:
		w.Count(len(d.links))
		for _, l := range d.links {
			w.Name(l.property)
			w.Count(l.label)
		}
	case hasTimes:
		w.Count(len(d.Times))
		for _, name := range slices.Sorted(maps.Keys(d.Times)) {
			w.Name(name)
			w.Number(d.Times[name])
		}
	case hasTravelled:
		writeChanges(w, d.carried)
	}
}

func (d *Delta) writeLikeness(w *wire.Writer) {
	w.Count(len(d.Values))
	for _, v := range d.Values {
		w.Name(v.Name)
		w.Text(v.Text)
	}
	w.Number(d.Content)
	w.Number(d.Kin)
	w.Count(d.Twin)
	w.Count(d.Twins)
}

// storedStates has the states of an override by the byte that stands for each.
var storedStates = []store.State{store.Absent, store.Present, store.Masked}

func writeChanges(w *wire.Writer, changes []store.Named) {
	w.Count(len(changes))
	for _, c := range changes {
		w.Name(c.Name)
		w.Byte(byte(slices.Index(storedStates, c.State)))
		if c.State == store.Present {
			w.Text(c.Text)
		}
	}
}

// ReadBinary reads what [Delta.WriteBinary] has written. Depth is how many levels may lie below it.
// A fault shows in the reader.
func ReadBinary(r *wire.Reader, depth int) *Delta {
	bits := r.Number()
	if bits > allBits {
		r.Failf("an object has unknown parts")
	} else if depth < 0 {
		r.Failf("its objects nest deeper than the limit")
	}
	d := NewInUpdate()
	d.Removed, d.Whole, d.Spawn = bits&isRemoved != 0, bits&isWhole != 0, bits&isSpawn != 0
	d.transient, d.travelled = bits&isTransient != 0, bits&hasTravelled != 0
	for ; bits != 0 && r.Err() == nil; bits &= bits - 1 {
		d.readPart(r, bits&-bits, depth)
	}
	return d
}

// NewInUpdate returns an empty delta of an update that has no lines for a warning to name.
func NewInUpdate() *Delta { return &Delta{pos: diag.Position{File: "update"}} }

func (d *Delta) readPart(r *wire.Reader, bit uint64, depth int) {
	switch bit {
	case hasNumber:
		d.Number = r.Count()
	case hasID:
		d.ID = r.Count()
	case hasChanges:
		d.Changes = readChanges(r)
	case hasChildren:
		readEach(r, func() { d.Children = append(d.Children, ReadBinary(r, depth-1)) })
	case hasClass:
		d.Class = r.Name()
	case hasName:
		d.Name = r.Name()
	case hasLikeness:
		readEach(r, func() { d.Values = append(d.Values, source.Value{Name: r.Name(), Text: r.Text()}) })
		d.Content, d.Kin, d.Twin, d.Twins = r.Number(), r.Number(), r.Count(), r.Count()
	case hasGivenID:
		d.GivenID = r.Count()
	case hasAuthor:
		d.Author = r.Name()
	case hasLabel:
		d.label = r.Count()
	case hasLinks:
		readEach(r, func() { d.links = append(d.links, link{r.Name(), r.Count()}) })
	case hasTimes:
		readEach(r, func() { d.NoteTime(r.Name(), r.Number()) })
	case hasTravelled:
		d.carried = readChanges(r)
		if len(d.carried) >= xmlsrc.MaxAttrs {
			r.Failf("an object has more than the limit of %d values", xmlsrc.MaxAttrs)
		}
	}
}

// readEach reads a list. It sets no room aside for the length that the list claims.
func readEach(r *wire.Reader, readItem func()) {
	for left := r.Length(); left > 0 && r.Err() == nil; left-- {
		readItem()
	}
}

func readChanges(r *wire.Reader) (changes []store.Named) {
	readEach(r, func() {
		c := store.Named{Name: r.Name()}
		state := int(r.Byte())
		if state >= len(storedStates) || c.Name == "" {
			r.Failf("a change has no name, or is of no known sort")
			return
		}
		c.State = storedStates[state]
		if c.State == store.Present {
			c.Text = r.Text()
		}
		changes = append(changes, c)
	})
	return changes
}
