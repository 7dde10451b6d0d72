// Package history keeps a level's edits for undo and redo. An [Edit] is a list of [Step] values,
// each of which makes one change, such as setting a value or moving an object.
package history

import (
	"slices"

	"github.com/propbag/propbag/internal/tree"
)

// Step is the smallest part of an edit. It does nothing to an object that play
// spawned and has since removed.
type Step interface {
	Do(b *tree.Batch)
	Undo(b *tree.Batch)
	Subject() Subject
}

// Subject is what a step does, and to which object.
type Subject struct {
	Verb Verb
	// Node is nil if a reload has taken the object away, and the step still has work to do.
	Node *tree.Node
	// Property is that of a step that [Sets].
	Property string
	// Label has the words for a step that changes a definition, and so no one object.
	Label string
}

// Verb is a kind of step.
type Verb uint8

// The verbs.
const (
	Sets Verb = iota
	Adds
	Removes
	Moves
)

// Edit is the steps of one transaction, in order.
type Edit []Step

// Label returns that of the first step.
func (e Edit) Label() string {
	if len(e) == 0 {
		return ""
	}
	return e[0].Subject().Label
}

func (e Edit) undo(b *tree.Batch) {
	for _, step := range slices.Backward(e) {
		step.Undo(b)
	}
}

// Abandon takes back an edit that has failed.
func (e Edit) Abandon(b *tree.Batch) {
	e.undo(b)
	e.discard(b.Tree())
}

// discard frees what an edit that can't be redone has added.
func (e Edit) discard(t *tree.Tree) {
	for _, step := range e {
		if added, ok := step.(add); ok {
			t.Discard(added.node)
		}
	}
}

// History is the edits that can be undone and redone. The zero value is empty.
type History struct {
	done, undone []entry
	era          int
	// gesture is that of the last edit, if the next may join it.
	gesture string
}

// entry is an edit, and the era in which it was first made.
type entry struct {
	Edit
	era int
}

// BeginEra marks the edits from here on with a number, whose meaning is the caller's.
func (h *History) BeginEra(era int) { h.era, h.gesture = era, "" }

// NextEras returns those of the edits that [History.Next] gives.
func (h *History) NextEras() (undo, redo int) { return lastOf(h.done).era, lastOf(h.undone).era }

func lastOf(entries []entry) entry {
	if len(entries) == 0 {
		return entry{}
	}
	return entries[len(entries)-1]
}

// Record adds an edit that has been made, and drops those that were undone. With the
// same gesture as the last, other than "", the two become one.
func (h *History) Record(t *tree.Tree, gesture string, e Edit) {
	if len(e) == 0 {
		return
	}
	if last := len(h.done) - 1; gesture != "" && gesture == h.gesture {
		h.done[last].Edit = join(h.done[last].Edit, e)
	} else {
		h.done = append(h.done, entry{e, h.era})
	}
	h.done[len(h.done)-1].noteLists(nil)
	h.DropUndone(t)
	h.gesture = gesture
}

// DropUndone forgets the edits that could be redone.
func (h *History) DropUndone(t *tree.Tree) {
	for _, dropped := range h.undone {
		dropped.discard(t)
	}
	h.undone = nil
}

// join appends the steps of a gesture's next edit. Where that sets the same
// properties again, it only updates them, so that a long drag stays small.
func join(steps, next Edit) Edit {
	tail := steps[max(len(steps)-len(next), 0):]
	sameProperty := func(a, b Step) bool {
		x, isX := a.(*setValue)
		y, isY := b.(*setValue)
		return isX && isY && x.node == y.node && x.slot == y.slot && x.scope == y.scope
	}
	if !slices.EqualFunc(tail, next, sameProperty) {
		return append(steps, next...)
	}
	for i := range next {
		earlier, _ := tail[i].(*setValue)
		latest, _ := next[i].(*setValue)
		earlier.after = latest.after
	}
	return steps
}

// Undo takes back the last edit, and reports whether there was one.
func (h *History) Undo(b *tree.Batch) bool {
	e, ok := h.shift(&h.done, &h.undone)
	e.undoAroundPlay(b)
	return ok
}

// Redo makes the last undone edit again, and reports whether there was one.
func (h *History) Redo(b *tree.Batch) bool {
	e, ok := h.shift(&h.undone, &h.done)
	e.redoAroundPlay(b)
	return ok
}

// shift moves the last edit of one list to the other.
func (h *History) shift(from, to *[]entry) (Edit, bool) {
	if len(*from) == 0 {
		return nil, false
	}
	e := (*from)[len(*from)-1]
	*from = (*from)[:len(*from)-1]
	*to = append(*to, e)
	h.gesture = ""
	return e.Edit, true
}

// Len returns how many edits can be undone and redone.
func (h *History) Len() (undo, redo int) { return len(h.done), len(h.undone) }

// Next returns the edits that Undo and Redo would come to. Either may be nil.
func (h *History) Next() (undo, redo Edit) { return lastOf(h.done).Edit, lastOf(h.undone).Edit }

// Has reports whether any step, done or undone, fits a test.
func (h *History) Has(fits func(Step) bool) bool {
	return slices.ContainsFunc(slices.Concat(h.done, h.undone), func(e entry) bool { return slices.ContainsFunc(e.Edit, fits) })
}

// Clear forgets all edits.
func (h *History) Clear() { *h = History{era: h.era} }
