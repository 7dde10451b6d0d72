package ledger

import (
	"slices"

	"github.com/propbag/propbag/internal/store"
)

// account is what the ledger knows of one class, property and cause.
type account struct {
	key key
	// shown is the warning that stands for all, or nil once that has been dropped as mended.
	shown *entry
	// met has a warning for each object that has had the fault, the oldest first. Mended
	// ones stay, since an undo or a reload may bring their faults back.
	met []store.Warning
	// places has each object's index in met.
	places map[*store.Record]int
	// pruneAt is the length of met at which it is next pruned.
	pruneAt int
}

// put stores an object's warning, in the place of any earlier one.
func (a *account) put(w store.Warning) {
	if w.Recheck != nil {
		w.Err = nil // it may point into a load that is replaced, and Recheck gives it anew
	}
	if i, known := a.places[w.Record]; known {
		a.met[i] = w
		return
	}
	a.places[w.Record] = len(a.met)
	a.met = append(a.met, w)
}

// prune forgets the objects that have left the level for good, and returns their number.
func (a *account) prune() int {
	before := len(a.met)
	a.met = slices.DeleteFunc(a.met, func(w store.Warning) bool { return w.Record.Node() == nil })
	clear(a.places)
	for i, w := range a.met {
		a.places[w.Record] = i
	}
	a.pruneAt = 2*len(a.met) + 64
	return before - len(a.met)
}

// firstFaulty returns an entry for the first object of the level that has its fault now, or nil.
func firstFaulty(met []store.Warning) *entry {
	for _, w := range met {
		if w.Record.Node() == nil {
			continue
		}
		if w.Err = faultOf(w); w.Err != nil {
			return newEntry(w)
		}
	}
	return nil
}
