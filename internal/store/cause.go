package store

import "slices"

// Cause is why a hook runs. Zero is none.
type Cause uint8

// The causes. Package bag says what each means.
const (
	ByLoad Cause = iota + 1
	BySpawn
	ByChange
	ByReset
	ByRestore
	ByReload
)

// RunningHooks has the hooks of one level that are running, the innermost last. Their causes
// are kept here, since a record has no room for one. The zero value is empty.
type RunningHooks struct{ runs []hookRun }

type hookRun struct {
	record *Record
	// next is the cause of the run that is to follow, if the object has changed under this one.
	cause, next Cause
}

// runningHooks returns nil for an object that has never been in a level.
func (r *Record) runningHooks() *RunningHooks {
	if host := r.Table().Host; host != nil {
		return host.RunningHooks()
	}
	return nil
}

func (h *RunningHooks) begin(r *Record, cause Cause) {
	if h != nil {
		h.runs = append(h.runs, hookRun{record: r, cause: cause})
	}
}

func (h *RunningHooks) end() {
	if h != nil {
		h.runs = slices.Delete(h.runs, len(h.runs)-1, len(h.runs))
	}
}

// repeat notes why a running hook must run once more.
func (h *RunningHooks) repeat(r *Record, cause Cause) {
	if run := h.of(r); run != nil {
		run.next = cause
	}
}

// advance precedes that run.
func (h *RunningHooks) advance(r *Record) {
	if run := h.of(r); run != nil {
		run.cause = run.next
	}
}

func (h *RunningHooks) of(r *Record) *hookRun {
	if h == nil {
		return nil
	}
	for i := len(h.runs) - 1; i >= 0; i-- {
		if h.runs[i].record == r {
			return &h.runs[i]
		}
	}
	return nil
}

// Why returns the cause of the object's running hook, or zero.
func (r *Record) Why() Cause {
	if !r.Busy() {
		return 0
	}
	r.rare().asksWhy = true
	if run := r.runningHooks().of(r); run != nil {
		return run.cause
	}
	if r.flags&allChanged != 0 {
		return ByLoad
	}
	return ByChange
}

// AsksWhy reports whether the object's hook has been seen to ask for its cause. A save game
// lists such an object even if nothing has changed in it, to tell it from one that a patch adds.
func (r *Record) AsksWhy() bool {
	return r.peekRare().asksWhy
}

// Defer is for an object whose hook a restore doesn't run yet. If the save game knows it, the
// next one will too. If not, its first run is still to come.
func (r *Record) Defer(known bool) {
	r.flags &^= awaited
	if !known {
		r.Await()
	} else if r.flags&hooked != 0 {
		r.rare().asksWhy = true
	}
}

// Awaited reports whether the first run of the object's hook is still to come.
func (r *Record) Awaited() bool { return r.flags&awaited != 0 }
