package refs

import (
	"slices"

	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Holders keeps the bound fields that hold objects on what their references give. The zero
// value is empty.
//
// Most changes concern few holders. A holder is settled if each of its references is empty, pinned,
// or the name of its object. It is passed over until the game assigns to such a field, or a change
// touches that object or a namesake.
type Holders struct {
	// all has the objects with such fields, in the order in which they were first written.
	all []*store.Record
	// isUnsettled has an entry for each of all, and unsettled lists those of which it is true.
	isUnsettled map[*store.Record]bool
	unsettled   []*store.Record
	// watches, targets and names have the settled holders' variables, objects and folded texts.
	// They may have more, until the next look at all holders.
	watches []store.Watch
	targets map[*store.Record]bool
	names   map[string]bool

	doubt doubt
	// concernsAll is true if the doubt reaches the settled holders too.
	concernsAll bool
	// tidySize is the size after the last look at all holders.
	tidySize int
	// running counts the calls of Relink that are under way, since a listener may cause another.
	running int
}

// doubt says which references may give other objects than at the last [Holders.Relink].
type doubt uint8

const (
	doubtNone doubt = iota
	// doubtPlaces spares those that are the name of an object which is still there.
	doubtPlaces
	doubtAll
)

// Note says that a record's variables have been given objects.
func (h *Holders) Note(r *store.Record) {
	isUnsettled, known := h.isUnsettled[r]
	if isUnsettled {
		return
	}
	if h.isUnsettled == nil {
		h.isUnsettled = map[*store.Record]bool{}
	}
	if !known {
		h.all = append(h.all, r)
	}
	h.isUnsettled[r], h.unsettled = true, append(h.unsettled, r)
}

// Has reports whether a record was noted, and has not been found to be gone.
func (h *Holders) Has(r *store.Record) bool {
	_, known := h.isUnsettled[r]
	return known
}

// Observe follows a change to the tree.
func (h *Holders) Observe(e tree.Event) {
	if len(h.all) == 0 {
		return
	}
	switch e.Kind {
	case tree.Stored:
		if e.Slot == store.NameSlot {
			h.doubt = doubtAll
			h.touch(e.Node)
		}
	case tree.Linked, tree.RemovedOrReturned:
		h.doubt = max(h.doubt, doubtPlaces)
		hasCome := tree.Current.Has(e.Node)
		for n := range e.Node.Walk(0) {
			h.touch(n)
			if hasCome && tree.Name(n) != "" { // a namesake may have come nearer
				h.doubt = doubtAll
			}
		}
	case tree.Edited, tree.Spawned, tree.Released, tree.Rebound:
	default:
		h.DoubtAll()
	}
}

func (h *Holders) touch(n *tree.Node) {
	name := tree.Name(n)
	h.concernsAll = h.concernsAll || h.running > 0 || h.targets[n.Rec] || name != "" && h.names[names.Fold(name)]
}

// DoubtAll makes the next [Holders.Relink] follow every reference again.
func (h *Holders) DoubtAll() { h.doubt, h.concernsAll = doubtAll, true }

// DoubtAssignments makes the next [Holders.Relink] store what the game has assigned.
func (h *Holders) DoubtAssignments() { h.doubt = max(h.doubt, doubtPlaces) }

// Relink follows a change of names or structure. IsCurrent tells the records that the level has now.
func (h *Holders) Relink(pins *Pins, isCurrent func(*store.Record) bool) {
	extent := h.doubt
	if extent == doubtNone {
		return
	}
	h.doubt = doubtNone
	const slack = 64 // keeps a small level from being tidied at each step
	isFull := h.targets == nil || h.concernsAll || h.running > 0 || h.size() > 2*h.tidySize+slack
	var concerned []*store.Record
	if isFull {
		concerned = h.Current(isCurrent)
		h.watches, h.unsettled, h.concernsAll = nil, nil, false
		h.targets, h.names = map[*store.Record]bool{}, map[string]bool{}
	} else {
		h.noteAssigned()
		concerned, h.unsettled = h.unsettled, nil
	}
	h.running++
	defer func() { h.running-- }()
	isCertain := func(text string, target *store.Record) bool { return extent != doubtAll && isNamed(target, text) }
	for _, r := range concerned {
		if isCurrent(r) {
			r.Relink(isCertain)
			h.settle(r, pins)
		} else if h.Has(r) {
			h.isUnsettled[r] = false // its fields are written, and so noted, when it returns
		}
	}
	if isFull {
		h.tidySize = h.size()
	}
}

func (h *Holders) size() int { return len(h.all) + len(h.watches) }

// noteAssigned unsettles the holders to whose fields the game has assigned.
func (h *Holders) noteAssigned() {
	kept := 0
	for kept < len(h.watches) && !h.watches[kept].IsAssigned() {
		kept++
	}
	rest := slices.DeleteFunc(h.watches[kept:], func(w store.Watch) bool {
		if w.IsAssigned() && h.Has(w.Holder) {
			h.Note(w.Holder)
		}
		return w.IsAssigned()
	})
	h.watches = h.watches[:kept+len(rest)]
}

// settle follows the relinking of a holder.
func (h *Holders) settle(r *store.Record, pins *Pins) {
	if !h.Has(r) { // a listener has removed it
		return
	}
	var isSettled bool
	h.watches, isSettled = r.AppendWatches(h.watches, func(property, text string, target *store.Record) bool {
		if text == "" {
			return true
		}
		if isNamed(target, text) {
			h.names[names.Fold(text)] = true
		} else if !isPresent(target) || pins.Target(r, property) != target {
			return false
		}
		h.targets[target] = true
		return true
	})
	h.isUnsettled[r] = !isSettled
	if !isSettled {
		h.unsettled = append(h.unsettled, r)
	}
}

func isPresent(r *store.Record) bool {
	return r != nil && r.Node() != nil && tree.Current.Has(r.Node())
}

func isNamed(r *store.Record, name string) bool { return isPresent(r) && tree.Name(r.Node()) == name }

// Current forgets the holders that have been removed, whose fields are written when they
// return. The list is the caller's, since a listener may spawn more.
func (h *Holders) Current(isCurrent func(*store.Record) bool) []*store.Record {
	h.all = slices.DeleteFunc(h.all, func(r *store.Record) bool {
		isGone := !isCurrent(r)
		if isGone {
			delete(h.isUnsettled, r)
		}
		return isGone
	})
	return slices.Clone(h.all)
}
