package replica

import (
	"reflect"
	"unsafe"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/wire"
)

// variable is a Go variable that is bound to a replicated property.
type variable struct {
	*variableType
	address unsafe.Pointer
	slot    store.Slot
	// needsNoText is false of a client's property, where a variable that differs from the stored text
	// must mean a change of this copy's own, and of an instance's, which may be a parameter.
	needsNoText          bool
	isWatched, isDoubted bool
	// stored caches what the variable holds while nothing has been assigned to it.
	stored wire.Value
	object *object
	// firstWord is its place in [watch.words] if it can be packed, and otherwise it has a fingerprint.
	firstWord       int
	lastFingerprint uint64
	stamp           stamp
}

type binding struct {
	goType   reflect.Type
	property *classdef.Property
}

// variableType is what all variables of one binding share.
type variableType struct {
	binding
	layout wire.Layout
	// fingerprint is nil if the type is packed, or if only its text can tell whether it has changed.
	fingerprint fingerprint
}

func (w *watch) typeOf(b binding) *variableType {
	if known := w.types[b]; known != nil {
		return known
	}
	t := &variableType{binding: b}
	if b.property != nil && len(b.property.Name()) <= wire.LongestName {
		t.layout = wire.LayoutOf(b.goType, b.property)
	}
	if !t.isPackable() {
		t.fingerprint = fingerprintOf(b.goType)
	}
	w.types[b] = t
	return t
}

func (t *variableType) isPackable() bool { return t.layout.Packing != 0 }

// isStored reports whether a packed value is what the variable's stored text gives.
func (v *variable) isStored(value *wire.Value) bool {
	if v.stored.Packing == 0 {
		v.stored = v.layout.Load(v.object.record.StoredAs(v.slot, v.goType).Addr().UnsafePointer())
	}
	return v.stored == *value
}

// text returns the text of what the variable holds, or "" if it has none.
func (v *variable) text() string {
	text, _ := v.property.Encode(reflect.NewAt(v.goType, v.address).Elem().Interface())
	return text
}

// examine stamps a variable's property if the game has assigned to it, and works out whether its
// value can be sent packed.
func (g *Log) examine(l *Level, v *variable) {
	r, s := v.object.record, &v.stamp
	if !v.object.isCurrent {
		return
	}
	if !l.Binary || !v.isPackable() {
		r.SyncVariable(v.slot)
		return
	}
	value := v.layout.Load(v.address)
	switch {
	case value.HasNaN():
		r.SyncVariable(v.slot) // which only warns, so that the last good value stays in force
	case v.needsNoText && !l.HasListeners && !v.isStored(&value):
		if !s.isAssigned || s.packed != value {
			s.at, s.author, s.packed, s.isAssigned = g.touch(v.object), "", value, true
		}
	default:
		r.SyncVariable(v.slot)
		g.packIfPlain(v)
	}
}

// packIfPlain lets a packed value stand for an override whose text is just what Set would store.
func (g *Log) packIfPlain(v *variable) {
	s := &v.stamp
	if s.isAssigned { // and the variable has gone back to the stored value
		g.unpack(v)
	}
	if s.at != 0 && s.packed.Packing == 0 && v.object.record.Own(v.slot) == store.Given(v.text()) {
		s.packed = v.layout.Load(v.address)
	}
}

// unpack makes a variable's property go by its override again.
func (g *Log) unpack(v *variable) {
	s := &v.stamp
	if s.isAssigned {
		s.at = g.touch(v.object)
	}
	s.packed, s.isAssigned = wire.Value{}, false
}
