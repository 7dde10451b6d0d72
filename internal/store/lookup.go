package store

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
)

// ErrUnknown is matched by the error for a property that an object lacks.
var ErrUnknown = errors.New("unknown property")

// unknownError words its suggestion only when asked, since most are repeats
// that are never shown.
type unknownError struct {
	class, name string
	candidates  iter.Seq[string]
}

func (e *unknownError) Error() string {
	return fmt.Sprintf("%s has no property %s%s", diag.Printable(e.class), report.Quote(e.name), diag.DidYouMean(e.name, e.candidates))
}

func (*unknownError) Unwrap() error { return ErrUnknown }

// Unknown returns the error for a name that the table's class lacks.
func (t *Table) Unknown(name string) error {
	if len(t.collections) == 0 {
		return &unknownError{t.Class.Name(), name, t.Names()}
	}
	if t.partNamed(name) != nil {
		return &missingItemError{t.Class.Name(), name}
	}
	return &unknownError{t.Class.Name(), name, func(yield func(string) bool) {
		slices.Values(slices.AppendSeq(slices.Collect(t.Names()), PartNames(t.Class.Properties(), name)))(yield)
	}}
}

// missingItemError is the error for a part of an item that a list or a map lacks.
type missingItemError struct{ class, name string }

func (e *missingItemError) Error() string {
	return fmt.Sprintf("this %s has no item for %s", diag.Printable(e.class), report.Quote(e.name))
}

func (*missingItemError) Unwrap() error { return ErrUnknown }

// Blame puts the class and the property before an error.
func (r *Record) Blame(name string, err error) error {
	if errors.Is(err, ErrUnknown) {
		return err
	}
	return fmt.Errorf("%s: %w", diag.Printable(r.Table().Class.Name()+"."+name), err)
}

func (r *Record) has(slot Slot) bool {
	isPart := r.Table().IsPart(slot)
	if r.Table().Declares(slot) && !isPart {
		return true
	}
	_, ok := r.Stored(slot)
	return ok || !isPart && r.Own(slot).State == Masked
}

// Slot finds a property that the object has, by its name, a former one, or
// either in another letter case.
func (r *Record) Slot(name string) (Slot, error) {
	t := r.Table()
	slot, exact := t.Find(name)
	if exact && r.has(slot) {
		return slot, nil
	}
	slot, ok := t.Alias(name)
	if !ok || t.Literal {
		undeclared := func(yield func(string) bool) {
			for _, s := range r.undeclared() {
				if !yield(t.Name(s)) {
					return
				}
			}
		}
		if spelled, found := names.Match(name, undeclared); found {
			slot, ok = t.Find(spelled)
		}
	}
	if !ok || t.IsPart(slot) && !r.has(slot) {
		return 0, t.Unknown(name)
	}
	severity, code, message := t.Misspelled(name, slot)
	r.Warn(Warning{Property: name, Cause: "spelling", Severity: severity, Code: code, Err: Later(message)})
	return slot, nil
}

// Misspelled describes a name that stands for a slot without being its name.
func (t *Table) Misspelled(name string, slot Slot) (diag.Severity, diag.Code, func() string) {
	if names.Alike(name, t.Name(slot)) {
		return diag.Note, diag.Spelling, func() string {
			return fmt.Sprintf("property %s is taken as %s", report.Quote(name), report.Quote(t.Name(slot)))
		}
	}
	return diag.Note, diag.FormerName, func() string {
		return fmt.Sprintf("%s is a former name of property %s", report.Quote(name), report.Quote(t.Name(slot)))
	}
}

// undeclared returns the slots beyond the declared ones that the object has.
func (r *Record) undeclared() []Slot {
	var slots []Slot
	for _, slot := range r.ownSlots() {
		if !r.Table().Declares(slot) {
			slots = append(slots, slot)
		}
	}
	inherited := r.Shape().inherited
	for i := range inherited {
		if slot := inherited[i].slot; !r.Table().Declares(slot) {
			slots = append(slots, slot)
		}
	}
	slices.Sort(slots)
	return slices.Compact(slots)
}

// Slots yields each slot that has a value, in order. In the place of a list or a map of
// records it yields the parts of that.
func (r *Record) Slots() iter.Seq[Slot] {
	return func(yield func(Slot) bool) {
		r.visitSlots(yield, func(c *collection) bool { return r.visitParts(c, yield) })
	}
}

// visitSlots visits each slot that has a value and is no part, and each outermost collection,
// until one of those visits returns false.
func (r *Record) visitSlots(single func(Slot) bool, whole func(*collection) bool) {
	visit := func(slot Slot) bool {
		_, ok := r.Stored(slot)
		return !ok || single(slot)
	}
	for slot := range r.Table().declared {
		switch p := r.Table().part(slot); {
		case p == nil && !visit(slot):
			return
		case p.isWhole(slot) && p.in == nil && !whole(p.list):
			return
		}
	}
	for _, slot := range r.undeclared() {
		if !visit(slot) {
			return
		}
	}
}
