package store

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/xmlsrc"
	"github.com/propbag/propbag/templates"
)

// ErrInHook refuses a change to an object whose hook is running.
var ErrInHook = errors.New("an object can't be changed from its own LoadProperties")

// Set validates and stores a value. An object is given as its *Record, and several as a []*Record.
func (r *Record) Set(name string, v any) error {
	if t := r.temporary(name); t != nil {
		return r.setTemporary(t, v)
	}
	if changes, err := r.PrepareItems(name, v); changes != nil || err != nil {
		r.assignParts(changes...)
		r.followPins()
		return err
	}
	if _, isObject := v.(*Record); isObject {
		r.SyncItems() // or its pins would replace the one that Prepare makes
	}
	slot, text, err := r.Prepare(name, v)
	if err != nil {
		return err
	}
	if template, ok := v.(*templates.Template); ok && r.Table().Host == nil {
		_ = r.Sync() // as in Store
		was := r.Shape()
		r.shape = was.Table.shape(shapeKey{own: Given(text), given: template})
		r.Notify(r.Reshaped(was)...)
		return nil
	}
	r.assign(slot, Given(text))
	if _, isObject := v.(*Record); isObject {
		r.followPins()
	}
	return nil
}

// Prepare returns the slot and the text that Set would store, or why it would not.
func (r *Record) Prepare(name string, v any) (Slot, string, error) {
	if r.flags&inHook != 0 {
		return 0, "", r.Blame(name, ErrInHook)
	}
	r.ownTable()
	t := r.Table()
	slot, err := r.Slot(name)
	if p := t.partNamed(name); err != nil && p != nil { // of a new item
		slot, err = t.addPart(p), nil
	}
	fresh := err != nil
	if fresh && !t.takesUndeclared(name) {
		r.warnUnknown(name, err)
		return 0, "", err
	}
	var text string
	switch {
	case fresh:
		if text, err = r.encode(name, nil, v); err == nil {
			slot, err = r.newKey(name)
		}
	case slot == TemplateSlot:
		text, err = r.templateName(v)
	default:
		if text, err = r.encode(t.Name(slot), t.Property(slot), v); err == nil {
			err = r.fitsField(slot, text)
		}
	}
	if err == nil && r.count >= xmlsrc.MaxAttrs-1 && r.Own(slot).State == Absent {
		err = fmt.Errorf("the object has the limit of %d values", xmlsrc.MaxAttrs)
	}
	if err != nil {
		return 0, "", r.Blame(name, err)
	}
	return slot, text, r.vet(slot, text)
}

// VetName returns Set's error for a name that the object can't be given, without Set's warning.
func (r *Record) VetName(name string) error {
	t := r.Table()
	if t.takesUndeclared(name) || t.partNamed(name) != nil || r.temporary(name) != nil {
		return nil
	}
	_, err := r.Slot(name)
	return err
}

func (t *Table) takesUndeclared(name string) bool {
	return t.Open || t.admits(name) || IsIdentity(name) && t.Host != nil // outside a level, objects share their table
}

// vet asks the object's level, if it is in one, whether it can take a text.
func (r *Record) vet(slot Slot, text string) error {
	if host := r.Table().Host; host != nil && r.Node() != nil {
		return host.Vet(r, slot, text)
	}
	return nil
}

func (r *Record) encode(name string, p *classdef.Property, v any) (text string, err error) {
	host := r.Table().Host
	target, isObject := v.(*Record)
	targets, isList := v.([]*Record)
	isNil := v == nil || isObject && target == nil
	switch {
	case isNil && r.isReference(name, p):
		text = ""
	case isNil:
		text, err = p.Encode(nil)
	case !isObject && !isList:
		text, err = p.Encode(v)
	case host == nil:
		err = errNoLevel
	case isList:
		text, err = host.ListOf(targets)
	default:
		text, err = host.Refer(r, name, target)
	}
	if err == nil && host != nil && p != nil && p.Kind() == classdef.List {
		text, err = host.RespellList(r, name, text)
	}
	if err == nil {
		err = xmlsrc.Storable(text)
	}
	if err == nil && p != nil {
		err = p.Check(text)
	}
	return text, err
}

// isReference reports whether a property is declared as a reference, or is a parameter that sets one.
func (r *Record) isReference(name string, p *classdef.Property) bool {
	if host := r.Table().Host; host != nil {
		p = cmp.Or(host.ReferenceSetBy(r, name), p)
	}
	return p != nil && p.Kind() == classdef.Ref
}

func (r *Record) newKey(name string) (Slot, error) {
	t := r.Table()
	if strings.TrimSpace(name) == "" || xmlsrc.Storable(name) != nil {
		return 0, fmt.Errorf("%s is no name for a property", report.Quote(name))
	}
	if slot, used := t.Find(name); used {
		return slot, nil
	}
	if hint := diag.DidYouMean(name, t.Names()); hint != "" && !IsIdentity(name) {
		doubt := fmt.Errorf("no other %s has a property %s%s", t.Class.Name(), report.Quote(name), hint)
		r.Warn(Warning{Property: name, Cause: "new", Severity: diag.Warning, Code: diag.UnknownProperty, Err: doubt, Recheck: func() error {
			if slot, known := r.Table().Find(name); known && r.has(slot) {
				return doubt
			}
			return nil
		}})
	}
	return t.Add(name), nil
}

func (r *Record) templateName(v any) (string, error) {
	host := r.Table().Host
	if template, ok := v.(*templates.Template); ok {
		if template == nil {
			return "", errors.New("the template is nil")
		} else if host == nil {
			return template.Name(), nil
		}
		v = template.Name()
	}
	name, err := r.encode("template", nil, v)
	switch {
	case err != nil || name == "":
	case host == nil:
		err = errors.New("outside a level a name finds no template; give the *templates.Template")
	case host.Templates().Find(name) == nil:
		err = fmt.Errorf("unknown template %s%s", report.Quote(name), diag.DidYouMean(name, host.Templates().Names()))
	}
	return name, err
}

// Unset removes an override, or where there is none hides a prefab's value.
func (r *Record) Unset(name string) error {
	if r.flags&inHook != 0 {
		return r.Blame(name, ErrInHook)
	}
	if t := r.temporary(name); t != nil {
		return r.setTemporary(t, t.property.Default())
	}
	if r.Table().partNamed(name) != nil {
		r.SyncItems() // the game may have added the item
	}
	slot, err := r.Slot(name)
	if err != nil {
		r.warnUnknown(name, err)
		return err
	}
	r.assign(slot, r.Cleared(slot))
	return nil
}

// assign is [Record.Change], and removes the slot's [Host.Details] too.
func (r *Record) assign(slot Slot, o Override) {
	if r.Table().IsPart(slot) {
		r.assignParts(Change{slot, o})
		return
	}
	r.Notify(r.dropDetails(slot, r.Store(slot, o))...)
}

// dropDetails removes a slot's [Host.Details], and appends the names of what that changes.
func (r *Record) dropDetails(slot Slot, changed []string) []string {
	if host := r.Table().Host; host != nil {
		for _, detail := range host.Details(r, slot) {
			changed = append(changed, r.Store(detail, Override{})...)
		}
	}
	return changed
}

// Cleared returns the override that Unset leaves in a slot.
func (r *Record) Cleared(slot Slot) Override {
	own := r.Own(slot)
	if own.State == Present || r.drifted(slot) {
		return Override{}
	}
	// What a format has resolved from its own templates and defaults is no override to hide.
	layer, o := r.Shape().topLayer(slot)
	if o.State == Present && layer.Source >= FromPrefab && r.Node() != nil && r.Node().Is(Inner) {
		return Override{State: Masked}
	}
	return own
}

// Change stores an override, and tells the level and the hook.
func (r *Record) Change(slot Slot, o Override) { r.Notify(r.Store(slot, o)...) }

// Store is [Record.Change] without the notice, and returns what that would name.
func (r *Record) Store(slot Slot, o Override) []string {
	if r.Table().IsPart(slot) {
		return r.storePart(slot, o)
	}
	if slot == TemplateSlot {
		_ = r.Sync() // what the game has assigned to a field outranks a template
	}
	was := r.Shape()
	before, had := r.Text(slot)
	if r.Own(slot) != o {
		r.journal(slot, o)
	}
	if slot == TemplateSlot && r.Shape() != was {
		return r.Reshaped(was)
	}
	if text, has := r.Stored(slot); has != had || text != before {
		return []string{was.Table.Name(slot)}
	}
	return nil
}

func (r *Record) journal(slot Slot, o Override) { r.journaled(slot, func() { r.Put(slot, o) }) }

// journaled tells the object's level, if it is in one, before and after a change of an override.
func (r *Record) journaled(slot Slot, change func()) {
	host := r.Table().Host
	if host == nil || r.Node() == nil {
		change()
		return
	}
	host.Storing(r)
	change()
	host.Stored(r, slot)
}

// CopyFrom replaces the record's template and overrides with another's. Values
// from that one's prefab become overrides.
func (r *Record) CopyFrom(src *Record) error {
	from := src.Table()
	if r.shape == nil {
		if from.Open {
			r.shape = NewTable(from.Class, true, nil, "").plain
		} else {
			r.shape = tableOf(from.Class).plain
		}
	}
	t := r.Table()
	if t.Class != from.Class && (!t.Open || t.Class.Name() != from.Class.Name()) {
		return fmt.Errorf("cannot clone a %s into a %s", from.Class.Name(), t.Class.Name())
	}
	if r.flags&inHook != 0 {
		return ErrInHook
	}
	r.ownTable()
	r.SyncItems()
	t = r.Table()
	if t.isShared && len(src.undeclared()) > 0 {
		t = NewTable(t.Class, false, nil, "") // the shared table must not learn one object's stray names
		r.shape = t.shape(r.shape.shapeKey)
	}
	want := map[Slot]Override{}
	for slot := range r.Overrides() {
		want[slot] = Override{}
	}
	settled := src.Settled()
	if settled != src { // it has all parts as overrides
		for slot := range settled.Slots() {
			if settled.Table().IsPart(slot) {
				want[t.Intern(settled.Table().Name(slot))] = settled.Own(slot)
			}
		}
	}
	for slot := range src.Slots() {
		if text, _ := src.Text(slot); src.standsApart(slot) && !r.inheritsAlike(src, slot) && (settled == src || !from.IsPart(slot)) {
			own := t.Intern(from.Name(slot))
			if err := r.vet(own, text); err != nil {
				return err
			}
			want[own] = Given(text)
		}
	}
	r.Batch(func() {
		for slot := range Slot(t.Len()) {
			o, wanted := want[slot]
			if template := src.Shape().Template; slot == TemplateSlot && t.Host == nil && template != nil {
				_ = r.Set("template", template) // refused only in a hook, which was ruled out
			} else if wanted || r.drifted(slot) {
				r.Change(slot, o)
			}
		}
	})
	return nil
}
