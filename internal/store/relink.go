package store

// This file keeps the bound variables that hold objects in step with their references; see link.go.

import (
	"maps"
	"reflect"

	"github.com/propbag/propbag/internal/partname"
)

// visitObjects visits each variable of a field that holds an object. It can't change one.
func (r *Record) visitObjects(f *field, visit func(name string, variable reflect.Value)) {
	if !f.refers {
		return
	}
	if f.items == nil {
		visit(f.name, r.variable(f))
	} else if _, l := r.bound(f); l != nil {
		l.visitObjects(f.name, r.variable(f), visit)
	}
}

func (l Layout) visitObjects(name string, list reflect.Value, visit func(string, reflect.Value)) {
	_ = l.Walk(name, list, func(part string, v reflect.Value) { // a sync reports a list that can't be walked
		if holdsObject(v.Type()) {
			visit(part, v)
		}
	})
}

// hold remembers what a variable holds now.
func (r *Record) hold(name string, target *Record) {
	now := held{target: target}
	if slot, ok := r.Table().Lookup(name); ok {
		now.text, _ = r.Stored(slot)
	}
	if _, linker := r.referrer(); linker != nil {
		linker.NoteLinks(r)
	}
	e := r.rare()
	if now == (held{}) {
		delete(e.held, name)
		return
	}
	if e.held == nil {
		e.held = map[string]held{}
	}
	e.held[name] = now
}

// holdAll follows the writing of a whole field.
func (r *Record) holdAll(f *field) {
	if !f.refers {
		return
	}
	maps.DeleteFunc(r.peekRare().held, func(name string, _ held) bool {
		_, isPart := partname.Below(name, f.name)
		return isPart
	})
	r.visitObjects(f, func(name string, v reflect.Value) { r.hold(name, targetIn(v)) })
	if _, linker := r.referrer(); linker != nil {
		linker.NoteLinks(r)
	}
}

// pinAssigned follows the storing of a field, and keeps each reference on the object that the
// game has assigned.
func (r *Record) pinAssigned(f *field) {
	_, linker := r.referrer()
	if linker == nil || !f.refers {
		return
	}
	r.forgetLostParts(f)
	r.visitObjects(f, func(name string, v reflect.Value) {
		target := targetIn(v)
		slot, known := r.Table().Lookup(name)
		if !known {
			return
		}
		stored, _ := r.Stored(slot)
		if r.heldFor(name) == (held{stored, target}) {
			return
		}
		if _, err := r.encodeVariable(name, nil, v); err != nil {
			return // it was not stored, and stays an assignment
		}
		if target != nil && stored != "" {
			linker.Pin(r, name, stored, target)
		}
		r.hold(name, target)
	})
}

// forgetLostParts forgets what was held by the items that a field no longer has.
func (r *Record) forgetLostParts(f *field) {
	maps.DeleteFunc(r.peekRare().held, func(name string, _ held) bool {
		_, isPart := partname.Below(name, f.name)
		slot, known := r.Table().Lookup(name)
		return isPart && (!known || !r.has(slot))
	})
}

// ValueToSet returns what [Record.Set] takes for a variable, given its text.
func ValueToSet(variable reflect.Value, text string) any {
	if holdsObject(variable.Type()) && text != "" {
		return targetIn(variable)
	}
	return text
}

// pinItems is what [Host.Refer] does for one object, for those in a list or a map of records.
func (r *Record) pinItems(c *collection, l Layout, list reflect.Value, changes []Change) {
	_, linker := r.referrer()
	if linker == nil || !l.holdsObjects() {
		return
	}
	texts := make(map[string]string, len(changes))
	for _, change := range changes {
		texts[r.Table().Name(change.Slot)] = change.Text
	}
	l.visitObjects(c.property.Name(), list, func(name string, v reflect.Value) {
		if target := targetIn(v); target != nil && texts[name] != "" {
			linker.Pin(r, name, texts[name], target)
		}
	})
}

// AssignedObject returns the object, or nil, that the game has put into a property's bound variable.
func (r *Record) AssignedObject(name string) (target *Record, assigned bool) {
	look := func(v reflect.Value) {
		if holdsObject(v.Type()) {
			target = targetIn(v)
			assigned = target != r.heldFor(name).target
		}
	}
	for _, f := range r.fields() {
		if f.refers && f.name == name {
			look(r.variable(&f))
		} else if f.refers && f.items != nil {
			r.livePart(name, look)
		}
	}
	return target, assigned
}

// Relink gives each bound variable the object that its reference gives now, after it has stored
// what the game has assigned. It skips the references of which isCertain says that they
// still give what they did.
func (r *Record) Relink(isCertain func(text string, target *Record) bool) {
	p := r.plan()
	for i := range p.fields {
		f := &p.fields[i]
		assigned, doubtful := false, false
		r.visitObjects(f, func(name string, v reflect.Value) {
			last := r.heldFor(name)
			assigned = assigned || targetIn(v) != last.target
			doubtful = doubtful || last.text != "" && !isCertain(last.text, last.target)
		})
		// Items may have moved unseen, and once a member is nil only the stored values tell which it is.
		mayHaveMoved := doubtful && f.items != nil
		if (assigned || mayHaveMoved) && f.slot != noSlot {
			changed, _ := r.sync(f) // what has no text has been warned of, and stays
			r.tellSynced(changed)
		}
		if r.plan().binding != p.binding { // a listener has bound or unbound a variable
			r.Relink(isCertain)
			return
		}
		if assigned || doubtful {
			r.followAgain(f)
		}
	}
}

// AppendWatches appends a watch for each variable that holds an object, if isSettled is true of them
// all. Otherwise it returns the list as it was, and false. The items of a collection can't be watched.
func (r *Record) AppendWatches(watches []Watch, isSettled func(property, text string, target *Record) bool) ([]Watch, bool) {
	before, fields := len(watches), r.fields()
	for i := range fields {
		f := &fields[i]
		if !f.refers {
			continue
		}
		last := r.heldFor(f.name)
		if f.items != nil || targetIn(r.variable(f)) != last.target || !isSettled(f.name, last.text, last.target) {
			return watches[:before], false
		}
		watches = append(watches, r.watch(f))
	}
	return watches, true
}

// followPins follows a Set of objects, which may have given a reference another under the same text.
func (r *Record) followPins() {
	fields := r.fields()
	for i := range fields {
		r.followAgain(&fields[i])
	}
}

// followAgain writes only the variables that hold objects, so that all else of an item stays.
func (r *Record) followAgain(f *field) {
	r.visitObjects(f, func(name string, v reflect.Value) {
		last := r.heldFor(name)
		target, _ := r.follow(name, last.text, v.Type()) // see WarnOfLinks
		if targetIn(v) != last.target || target == last.target {
			return
		}
		write := func(variable reflect.Value) { _ = r.decodeObject(name, last.text, variable) }
		if f.items == nil {
			write(r.variable(f))
		} else {
			rest, _ := partname.Below(name, f.name)
			_, l := r.bound(f)
			l.at(r.variable(f), rest, true, write)
		}
		r.hold(name, target)
	})
}
