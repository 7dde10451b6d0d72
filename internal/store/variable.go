package store

import (
	"iter"
	"reflect"
)

// This file is for replication, which follows bound variables without turning them into text.

// Variables yields the addressable variables that are bound to the object, by slot.
func (r *Record) Variables() iter.Seq2[Slot, reflect.Value] {
	return func(yield func(Slot, reflect.Value) bool) {
		fields := r.fields()
		for i := range fields {
			if f := &fields[i]; f.slot != noSlot && !yield(f.slot, r.variable(f)) {
				return
			}
		}
	}
}

// SyncVariable is [Record.Sync] for the variable of one slot.
func (r *Record) SyncVariable(slot Slot) {
	if f := r.field(slot); f != nil {
		changed, _ := r.sync(f) // which warns of a value that has no text
		r.tellSynced(changed)
	}
}

// StoredAs returns what a variable of a flat type holds while nothing has been assigned to it.
// The result is addressable, and must not be changed.
func (r *Record) StoredAs(slot Slot, t reflect.Type) reflect.Value {
	if f := r.field(slot); f != nil && f.goType == t {
		if stored := r.storedValue(f); stored != nil {
			return f.at(stored)
		}
	}
	return addressable(r.mirror(slot, t).result)
}

// HasHook reports whether the outermost object has LoadProperties.
func (r *Record) HasHook() bool { return r.flags&hooked != 0 }

// NotifyAssigned is [Record.NotifyOf] for variables that hold their new values already.
func (r *Record) NotifyAssigned(cause Cause, changed []string) { r.announce(changed, cause) }

// tellRebound follows each binding and unbinding of a variable.
func (r *Record) tellRebound() {
	if host := r.Table().Host; host != nil && r.Node() != nil {
		host.Rebound(r)
	}
}
