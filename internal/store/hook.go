package store

import "slices"

type hook interface{ LoadProperties() }

// Attach records the outermost object, without running its hook.
func (r *Record) Attach(self any) {
	r.setSelf(self)
	r.flags &^= hooked
	if _, ok := self.(hook); ok {
		r.flags |= hooked
	}
}

// Busy reports whether the object's hook is running.
func (r *Record) Busy() bool { return r.flags&inHook != 0 }

// Await holds the hook back until [Record.Load], which will cover all changes till then.
func (r *Record) Await() { r.flags |= awaited }

// Load runs the hook with every property counted as changed.
func (r *Record) Load(cause Cause) {
	r.flags &^= awaited
	r.runHook(allChanged, cause)
}

func (r *Record) runHook(mode uint8, cause Cause) {
	h, ok := r.Self().(hook)
	if !ok || r.flags&awaited != 0 {
		return
	}
	running := r.runningHooks()
	if r.Busy() { // the hook has reset or reloaded its own level
		r.flags |= again
		running.repeat(r, cause)
		return
	}
	r.flags |= inHook | mode
	running.begin(r, cause)
	defer func() {
		r.flags &^= inHook | allChanged | again
		running.end()
	}()
	h.LoadProperties()
	if r.flags&again != 0 {
		r.flags |= allChanged
		running.advance(r)
		h.LoadProperties()
	}
}

// Notify acts on changed effective values: it writes their bound fields, and
// then, unless a batch is open, runs the hook and tells the level.
func (r *Record) Notify(changed ...string) { r.NotifyOf(ByChange, changed) }

// NotifyOf is [Record.Notify] with another cause for the hook.
func (r *Record) NotifyOf(cause Cause, changed []string) {
	if len(changed) == 0 {
		return
	}
	r.Push(changed)
	if r.peekRare().batches > 0 {
		e := r.rare()
		e.changed = append(e.changed, changed...)
		return
	}
	r.announce(changed, cause)
}

func (r *Record) announce(changed []string, cause Cause) {
	if r.flags&hooked != 0 {
		r.runHookFor(changed, cause)
	}
	if host := r.Table().Host; host != nil && r.Node() != nil {
		host.Changed(r, changed)
	}
}

func (r *Record) runHookFor(changed []string, cause Cause) {
	if e := r.rare(); !r.Busy() {
		e.changed = changed
		defer func() { e.changed = nil }()
	}
	r.runHook(0, cause)
}

// Batch runs change, and gives notice of all that it changed at once.
func (r *Record) Batch(change func()) {
	r.rare().batches++
	defer r.endBatch()
	change()
}

func (r *Record) endBatch() {
	e := r.rare()
	e.batches--
	if e.batches > 0 || len(e.changed) == 0 || r.Busy() {
		return
	}
	changed := distinct(e.changed)
	e.changed = nil
	r.announce(changed, ByChange)
}

// distinct removes the repeats from a list of names.
func distinct(names []string) []string {
	seen := make(map[string]bool, len(names))
	return slices.DeleteFunc(names, func(name string) bool {
		repeated := seen[name]
		seen[name] = true
		return repeated
	})
}

// Changed reports, inside the hook, whether a property is among those that changed. A
// list or a map of records has if any of its parts has.
func (r *Record) Changed(name string) bool {
	if r.temporary(name) == nil {
		slot, err := r.Slot(name)
		if err == nil {
			name = r.Table().Name(slot)
		} else if !r.Table().Open && r.Table().partNamed(name) == nil {
			Get[string](r, name) // warns of the typo
		}
	}
	e := r.peekRare()
	return r.flags&allChanged != 0 || r.Busy() && (slices.Contains(e.changed, name) || r.HoldsItems(name) && len(partsAmong(e.changed, name)) > 0)
}
