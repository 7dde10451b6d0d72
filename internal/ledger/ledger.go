// Package ledger keeps the warnings that come from reading and writing a level's properties. It
// logs each warning once, and lists it for as long as some object still has the fault.
package ledger

import (
	"slices"
	"sync"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

const (
	// most bounds what a game that errs in ever new ways can log and retain.
	most = 5000
	// mostMet bounds the objects that all accounts together remember.
	mostMet = 100_000
)

// Ledger lists one warning for each class, property and cause, while any object that has
// given it has the fault. Any number of goroutines may add and list at once.
type Ledger struct {
	log func(diag.Diagnostic)

	mu       sync.Mutex
	accounts map[key]*account
	order    []*account
	// met is the sum of the lengths of the accounts' lists.
	met int
}

type key struct{ class, property, cause string }

// entry never changes once the ledger has it.
type entry struct {
	store.Warning
	worded diag.Diagnostic
	// text is what the property had when the warning was worded.
	text string
}

// New returns a ledger that logs each warning when it is new.
func New(log func(diag.Diagnostic)) *Ledger { return &Ledger{log: log, accounts: map[key]*account{}} }

func newEntry(w store.Warning) *entry { return &entry{w, w.Diagnostic(), textOf(w)} }

func textOf(w store.Warning) string {
	slot, known := w.Record.Table().Lookup(w.Property)
	if !known {
		return ""
	}
	text, _ := w.Record.Stored(slot)
	return text
}

// Add keeps a warning, and logs it unless it has one of that class, property and cause.
// If that one has been mended, this takes its place, and is not logged.
func (l *Ledger) Add(w store.Warning) {
	earlier, a, isLast := l.remember(w)
	if a == nil || earlier != nil && (earlier.Record == w.Record || faultOf(earlier.Warning) != nil) {
		return
	}
	e := newEntry(w)
	l.mu.Lock()
	isNew := a.shown == nil
	a.shown = e
	l.mu.Unlock()
	if isNew {
		l.log(e.worded)
	}
	if isLast {
		l.log(diag.Diagnostic{Severity: diag.Warning, Code: diag.Limit, Message: "too many different warnings; further ones are not reported"})
	}
}

// remember puts a warning in its account, which is nil if there is no room for it.
// IsLast is true if that account has taken the last room.
func (l *Ledger) remember(w store.Warning) (shown *entry, a *account, isLast bool) {
	k := key{w.Record.Table().Class.Name(), w.Property, w.Cause}
	l.mu.Lock()
	defer l.mu.Unlock()
	if a = l.accounts[k]; a == nil {
		if len(l.order) >= most {
			return nil, nil, false
		}
		a = &account{key: k, places: map[*store.Record]int{}}
		l.accounts[k], l.order = a, append(l.order, a)
		isLast = len(l.order) == most
	}
	if len(a.met) >= a.pruneAt {
		l.met -= a.prune()
	}
	if _, known := a.places[w.Record]; known {
		a.put(w)
	} else if l.met < mostMet {
		a.put(w)
		l.met++
	}
	return a.shown, a, isLast
}

// faultOf returns a warning's mistake as it is now, or nil if it is gone. That of an
// object which play spawned and removed stays, since the next one will have it too.
func faultOf(w store.Warning) error {
	switch n := w.Record.Node(); {
	case n != nil && !tree.Either.Has(n):
		return nil
	case n == nil, w.Recheck == nil:
		return w.Err
	}
	return w.Recheck()
}

// now returns the entry as things stand, or nil if its fault is gone. It words the
// warning again only if its text has changed, or if asked to.
func (e *entry) now(reword bool) *entry {
	w := e.Warning
	w.Err = faultOf(w)
	switch {
	case w.Err == nil:
		return nil
	case reword && w.Record.Node() != nil, textOf(w) != e.text:
		return newEntry(w)
	}
	return e
}

// List returns the warnings whose faults are there, the oldest first.
func (l *Ledger) List() diag.List {
	l.mu.Lock()
	accounts := slices.Clone(l.order)
	l.mu.Unlock()
	var list diag.List
	for _, a := range accounts {
		if e := l.standing(a); e != nil {
			list = append(list, e.worded)
		}
	}
	return list
}

// standing returns the entry to list for an account, or nil. It rechecks outside the
// lock, since a recheck may add a note of its own.
func (l *Ledger) standing(a *account) *entry {
	l.mu.Lock()
	shown := a.shown
	l.mu.Unlock()
	if shown != nil {
		if e := shown.now(false); e != nil {
			return e
		}
	}
	l.mu.Lock()
	met := slices.Clone(a.met)
	l.mu.Unlock()
	return firstFaulty(met)
}

// DropMended makes each warning whose fault is gone be logged again by the next read
// that meets it. Like the next two methods, it needs the level to itself.
func (l *Ledger) DropMended() { l.revise(func(e *entry) *entry { return e.now(false) }) }

// FollowSave is [Ledger.DropMended], and finds the others' lines anew.
func (l *Ledger) FollowSave() { l.revise(func(e *entry) *entry { return e.now(true) }) }

// FollowReload is [Ledger.FollowSave], and forgets objects that are no longer in the level.
func (l *Ledger) FollowReload() {
	for _, a := range l.order {
		l.met -= a.prune()
	}
	l.revise(func(e *entry) *entry {
		if e.Record.Node() == nil {
			return nil
		}
		return e.now(true)
	})
}

func (l *Ledger) revise(current func(*entry) *entry) {
	crowded := len(l.order) >= most/2         // mended warnings must leave room for new ones
	for _, a := range slices.Clone(l.order) { // a recheck may add a note of its own
		if a.shown != nil {
			a.shown = current(a.shown)
		}
		if a.shown == nil && (len(a.met) == 0 || crowded && l.standing(a) == nil) {
			l.met -= len(a.met)
			delete(l.accounts, a.key)
		}
	}
	l.order = slices.DeleteFunc(l.order, func(a *account) bool { return l.accounts[a.key] != a })
}
