package store

// This file keeps bound variables and their properties in step.

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
)

// drift is [Record.Differs] for a bound variable.
func (r *Record) drift(f *field) (string, bool, error) {
	if f.items != nil || r.isAsStored(f) { // a collection drifts in its parts
		return "", false, nil
	}
	if stored := r.storedValue(f); stored != nil {
		return r.differsAt(f, r.address(f), stored)
	}
	return r.Differs(f.slot, r.variable(f))
}

// drifted reports whether the game has changed a slot's bound variable.
func (r *Record) drifted(slot Slot) bool {
	if _, assigned := r.AssignedPart(r.Table().Name(slot)); assigned {
		return true
	}
	f := r.field(slot)
	if f == nil {
		return false
	}
	_, differs, err := r.drift(f)
	return differs || err != nil
}

// fitsField returns an error if a slot's bound variable can't hold a text.
func (r *Record) fitsField(slot Slot, text string) error {
	if f := r.field(slot); f != nil && f.items == nil && !f.refers {
		return r.Table().Property(slot).Decode(text, reflect.New(f.goType).Interface())
	}
	return r.VetLink(slot, text)
}

// push writes a bound variable from its property.
func (r *Record) push(f *field) {
	if stored := r.storedValue(f); stored != nil {
		f.copy(r.address(f), stored)
		return
	}
	if m := r.warmMirror(f); m != nil && m.isZero {
		r.variable(f).SetZero()
		return
	}
	if f.items != nil {
		r.pushItems(f, nil)
		return
	}
	if f.slot == noSlot {
		return
	}
	if err := r.decodeStored(f.slot, r.variable(f)); err != nil {
		name, goType := f.name, f.goType
		r.WarnBadValue(name, err, func() error {
			if slot, ok := r.Table().Lookup(name); ok {
				return r.mirror(slot, goType).err
			}
			return nil
		})
	}
	r.holdAll(f)
}

// PushAll writes every bound variable from its property.
func (r *Record) PushAll() { r.pushAll(r.plan()) }

func (r *Record) pushAll(p *plan) {
	if p.binding == nil {
		return
	}
	bases := r.extra().bases()
	for i := range p.fields {
		f := &p.fields[i]
		if v := r.warmConversion(f); v != nil {
			f.copy(f.in(bases[f.base]), v.result())
		} else {
			r.push(f)
		}
	}
}

// Rewind follows the return of an object's overrides to the blueprint. It drops the temporary
// properties and writes the bound variables, and reports whether a reset has more to do for the object.
func (r *Record) Rewind() bool {
	r.DropTemporaries()
	p := r.plan()
	r.pushAll(p)
	return r.flags&(hooked|awaited) != 0 || p.refers || HasResetState(r.Self())
}

// HasResetState reports whether a game's object has state that it resets by itself.
func HasResetState(object any) bool {
	_, resets := object.(interface{ ResetState() })
	return resets
}

// Push writes the variables that are bound to those properties.
func (r *Record) Push(changed []string) {
	fields := r.fields()
	for i := range fields {
		if f := &fields[i]; f.items == nil && slices.Contains(changed, f.name) {
			r.push(f)
		} else if f.items != nil {
			if parts := partsAmong(changed, f.name); len(parts) > 0 {
				r.pushItems(f, parts)
			}
		}
	}
}

// Sync turns what the game has written into bound variables into overrides. It
// runs no hook, since no value that can be read changes. A value that has no text is
// left as it was stored, with a warning, and is the error.
func (r *Record) Sync() error {
	if r.flags&indirect == 0 {
		return nil
	}
	var (
		changed []string
		failed  error
	)
	fields := r.fields()
	for i := range fields {
		f := &fields[i]
		if f.slot == noSlot || r.isAsStored(f) {
			continue
		}
		names, err := r.sync(f)
		changed = append(changed, names...)
		if err != nil && r.Table().Saved(f.slot) {
			failed = errors.Join(failed, fmt.Errorf("bound field of %w", err))
		}
	}
	r.tellSynced(changed)
	return failed
}

func (r *Record) tellSynced(changed []string) {
	if host := r.Table().Host; len(changed) > 0 && host != nil && r.Node() != nil {
		host.Changed(r, changed)
	}
}

// sync returns the names of the properties that it changes.
func (r *Record) sync(f *field) ([]string, error) {
	if f.items != nil {
		return r.syncCollection(f)
	}
	text, differs, err := r.drift(f)
	if err != nil {
		return nil, r.unstorable(f, f.name, err)
	}
	if !differs {
		return nil, nil
	}
	r.journal(f.slot, Given(text))
	r.pinAssigned(f)
	return []string{f.name}, nil
}

// unstorable returns the error for a value in a bound variable that has no text. It also
// warns of one that would be saved or sent.
func (r *Record) unstorable(f *field, name string, err error) error {
	const replicated = classdef.ServerAuthority | classdef.ClientAuthority
	blamed, bound := r.Blame(name, err), f.name
	if slot, _ := r.Table().Lookup(name); !r.Table().Saved(slot) && r.Table().Flags(slot)&replicated == 0 {
		return blamed
	}
	warning := fmt.Errorf("%w; save games and updates leave out what the game has assigned to it", blamed)
	r.Warn(Warning{Property: name, Cause: "unstorable", Severity: diag.Warning, Code: diag.BadValue, Err: warning, Recheck: func() error {
		if f := r.fieldNamed(bound); f != nil && f.slot != noSlot && r.isUnstorable(f, name) {
			return warning
		}
		return nil
	}})
	return blamed
}

func (r *Record) isUnstorable(f *field, name string) bool {
	if f.items == nil {
		_, _, err := r.drift(f)
		return err != nil
	}
	c, l := r.bound(f)
	if a, _ := r.AssignedPart(name); l == nil || a.Err != nil {
		return l != nil && !errors.Is(a.Err, ErrUnknown)
	}
	failed := false
	r.itemsDiffer(c, l, r.variable(f), func(part string, _ error) { failed = failed || part == name })
	return failed
}

// HasHooks reports whether the object has a hook, bound fields or temporary
// properties, so that a reset has more to do than restore its overrides.
func (r *Record) HasHooks() bool { return r.flags&(hooked|indirect) != 0 }

// HasFields reports whether any variable is bound to the object.
func (r *Record) HasFields() bool { return len(r.fields()) > 0 }
