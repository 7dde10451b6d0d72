package store

// An element's text is no property, so no change of values tells a hook that what it has made
// of a text, such as a layer's cells, is stale.

// NoteTextRead says that the innermost running hook, if there is one, has read an element's text.
func (h *RunningHooks) NoteTextRead() {
	if len(h.runs) > 0 {
		h.runs[len(h.runs)-1].record.rare().readsText = true
	}
}

// ForgetTextRead reports whether the object's hook has read a text since the last call.
func (r *Record) ForgetTextRead() bool {
	if !r.peekRare().readsText {
		return false
	}
	r.rare().readsText = false
	return true
}

// RereadText runs the hook after a reload, unless it has read a text since [Record.ForgetTextRead].
func (r *Record) RereadText() {
	if e := r.rare(); !e.readsText {
		e.readsText = true
		r.runHook(0, ByReload)
	}
}
