// Package ledger keeps the warnings that a level's reads and writes have given, for
// as long as their faults are there.
package ledger

import (
	"slices"
	"sync"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// most bounds what a game that errs in ever new ways can log and retain.
const most = 5000

// Ledger has one warning for each class, property and cause. Any number of goroutines
// may add and list at once.
type Ledger struct {
	log func(diag.Diagnostic)

	mu      sync.Mutex
	entries map[key]*entry
	order   []key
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
func New(log func(diag.Diagnostic)) *Ledger { return &Ledger{log: log, entries: map[key]*entry{}} }

func newEntry(w store.Warning) *entry { return &entry{w, w.Diagnostic(), textOf(w)} }

func textOf(w store.Warning) string {
	slot, known := w.Record.Table().Lookup(w.Property)
	if !known {
		return ""
	}
	text, _ := w.Record.Stored(slot)
	return text
}

// Add keeps and logs a warning, unless it has one of that class, property and cause.
// If that one has been mended, this takes its place, and is not logged.
func (l *Ledger) Add(w store.Warning) {
	k := key{w.Record.Table().Class.Name(), w.Property, w.Cause}
	l.mu.Lock()
	earlier, full := l.entries[k], len(l.entries) >= most
	l.mu.Unlock()
	if earlier == nil && full || earlier != nil && (earlier.Record == w.Record || earlier.fault() != nil) {
		return
	}
	e := newEntry(w)
	l.mu.Lock()
	isNew := l.entries[k] == nil
	l.entries[k] = e
	if isNew {
		l.order = append(l.order, k)
	}
	isLast := len(l.entries) == most
	l.mu.Unlock()
	if isNew {
		l.log(e.worded)
	}
	if isNew && isLast {
		l.log(diag.Diagnostic{Severity: diag.Warning, Code: diag.Limit, Message: "too many different warnings; further ones are not reported"})
	}
}

// fault returns the mistake as it is now, or nil if it is gone. That of an object
// which play spawned and removed stays, since the next one will have it too.
func (e *entry) fault() error {
	switch n := e.Record.Node(); {
	case n != nil && !tree.Either.Has(n):
		return nil
	case n == nil, e.Recheck == nil:
		return e.Err
	}
	return e.Recheck()
}

// now returns the entry as things stand, or nil if its fault is gone. It words the
// warning again only if its text has changed, or if asked to.
func (e *entry) now(reword bool) *entry {
	w := e.Warning
	w.Err = e.fault()
	switch {
	case w.Err == nil:
		return nil
	case reword && w.Record.Node() != nil, textOf(w) != e.text:
		return newEntry(w)
	}
	return e
}

// List returns the warnings whose faults are still there, the oldest first.
func (l *Ledger) List() diag.List {
	l.mu.Lock()
	entries := make([]*entry, len(l.order))
	for i, k := range l.order {
		entries[i] = l.entries[k]
	}
	l.mu.Unlock()
	var list diag.List
	for _, e := range entries {
		if current := e.now(false); current != nil {
			list = append(list, current.worded)
		}
	}
	return list
}

// DropMended forgets the warnings whose faults are gone, so that they are logged
// again if those return. Like the next two methods, it needs the level to itself.
func (l *Ledger) DropMended() { l.revise(func(e *entry) *entry { return e.now(false) }) }

// FollowSave is [Ledger.DropMended], and finds the others' lines anew.
func (l *Ledger) FollowSave() { l.revise(func(e *entry) *entry { return e.now(true) }) }

// FollowReload is [Ledger.FollowSave], and forgets objects that are no longer in the level.
func (l *Ledger) FollowReload() {
	l.revise(func(e *entry) *entry {
		if e.Record.Node() == nil {
			return nil
		}
		return e.now(true)
	})
}

func (l *Ledger) revise(current func(*entry) *entry) {
	for _, k := range slices.Clone(l.order) { // a recheck may add a note of its own
		if e := current(l.entries[k]); e != nil {
			l.entries[k] = e
		} else {
			delete(l.entries, k)
		}
	}
	l.order = slices.DeleteFunc(l.order, func(k key) bool { return l.entries[k] == nil })
}
