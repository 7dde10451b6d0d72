package bag

// This file plans the fields that are slices, arrays and maps of plain structs.

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/partname"
	"github.com/propbag/propbag/internal/store"
)

func init() { store.LayoutOf = layoutOf }

var itemPlans sync.Map // the reflect.Type of a slice, array or map to the *plan of its items

func layoutOf(t reflect.Type) (store.Layout, error) {
	if !holdsStructs(t) {
		return nil, nil
	}
	stored, ok := itemPlans.Load(t)
	if !ok {
		stored, _ = itemPlans.LoadOrStore(t, planItems(t, nil))
	}
	p, _ := stored.(*plan)
	return p.members.Members, p.err
}

func holdsStructs(t reflect.Type) bool {
	kind := t.Kind()
	return (kind == reflect.Slice || kind == reflect.Array || kind == reflect.Map) && t.Elem().Kind() == reflect.Struct
}

// planItems plans the items of a type that holds structs. Around has the items that it is in.
func planItems(t reflect.Type, around []reflect.Type) *plan {
	item := t.Elem()
	p := &plan{isNested: true, around: append(slices.Clip(around), item)}
	switch {
	case slices.Contains(around, item):
		p.err = fmt.Errorf("%v contains itself", item)
	case reflect.PointerTo(item).Implements(reflect.TypeFor[Object]()):
		p.err = fmt.Errorf("%v is an object, and no plain struct", item)
	case t.Kind() == reflect.Map && !hasText(t.Key()):
		p.err = fmt.Errorf("its keys, of type %v, have no text form", t.Key())
	default:
		p.fill(item)
	}
	if p.err == nil && len(p.fields) == 0 {
		p.err = fmt.Errorf("%v has no text form, and no fields that have one", item)
	}
	return p
}

func hasText(t reflect.Type) bool {
	_, ok := classdef.KindOf(t)
	return ok
}

// addCollection plans a field that holds structs without a text form.
func (p *plan) addCollection(f plannedField) error {
	items := planItems(f.goType, p.around)
	if items.err != nil {
		return items.err
	}
	if f.hasDefault {
		return errors.New("its default items are those that the field has, and no tag gives them")
	}
	record, err := items.record(f.goType.Elem(), f.name)
	if err != nil {
		return err
	}
	kind := classdef.List
	if f.goType.Kind() == reflect.Map {
		kind = classdef.Map
	}
	f.items, f.options = items.members.Members, append(f.options, kind, classdef.Of(record))
	p.fields = append(p.fields, f)
	for _, inner := range items.unbound {
		p.unbound = append(p.unbound, store.Unbound{Property: f.name + "." + inner.Property, Message: inner.Message})
	}
	return nil
}

// record declares the record that an item is, which is named after its type, or else its field.
func (p *plan) record(item reflect.Type, field string) (*classdef.Record, error) {
	name, _, _ := strings.Cut(item.Name(), "[") // without a generic type's arguments
	if name == "" {
		name = field
	}
	zero := reflect.New(item)
	var members []declared
	for i := range p.fields {
		more, err := p.fields[i].declarations(nil, name, p.fields[i].in(zero))
		if err != nil {
			return nil, fmt.Errorf("member %q: %w", p.fields[i].name, err)
		}
		members = append(members, more...)
	}
	return classdef.NewRecord(new(plannedField).nameOr(name), declareAll(members))
}

// itemDeclarations declares a collection, and as its default the items of a value.
func (f *plannedField) itemDeclarations(parent *classdef.Class, class string, value reflect.Value) ([]declared, error) {
	all := []declared{{f.name, "", f.options}}
	if !f.isTagged && parent != nil && usesNameOtherwise(parent, f.name) {
		return nil, fmt.Errorf("class %q has another use for the name %q", parent.Name(), f.name)
	}
	empty, err := classdef.New(parent, class, declareAll(all))
	if err != nil || value.Len() == 0 {
		return all, err
	}
	walkErr := f.items.Walk(f.name, value, func(name string, v reflect.Value) {
		p := empty.Property(name)
		if isMember := v.CanAddr(); isMember && value.IsZero() || holdsObject(v.Type()) { // an array that was left zero has the record's defaults
			return
		}
		text, bad := p.Encode(v.Interface())
		if bad != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", name, bad))
		} else if !p.Same(text, p.Default()) {
			all = append(all, declared{name: name, text: text})
		}
	})
	if err = errors.Join(err, walkErr); err == nil {
		_, err = classdef.New(parent, class, declareAll(all))
	}
	return all, err
}

// usesNameOtherwise reports whether a class has a property of a name, or below it, that is no
// list or map of records.
func usesNameOtherwise(class *classdef.Class, name string) bool {
	if p := class.Property(name); p != nil {
		return p.Of() == nil
	}
	for p := range class.Properties() {
		if isAtOrBelow(p.Name(), name) {
			return true
		}
	}
	return false
}

func isAtOrBelow(name, start string) bool {
	_, isBelow := partname.BelowAlike(name, start)
	return isBelow || names.Alike(name, start)
}

// settleCollections leaves out each untagged collection whose name another field has.
func (p *plan) settleCollections(t reflect.Type) error {
	for i := len(p.fields) - 1; i >= 0; i-- {
		f := p.fields[i]
		if f.items == nil {
			continue
		}
		taken := !p.isNested && (f.name == "name" || f.name == "template")
		for j := range p.fields {
			taken = taken || j != i && isAtOrBelow(p.fields[j].name, f.name)
		}
		if !taken {
			continue
		}
		err := fmt.Errorf("another field or property has the name %q", f.name)
		if f.isTagged {
			return fmt.Errorf("field %s of %v: %w", f.goName, t, err)
		}
		p.fields, p.unbound = slices.Delete(p.fields, i, i+1), append(p.unbound, f.unbound(t, err))
	}
	return nil
}

// unbound words the report of an untagged field that is left out.
func (f *plannedField) unbound(of reflect.Type, why error) store.Unbound {
	return store.Unbound{
		Property: f.name,
		Message:  fmt.Sprintf("field %s of %v is not bound, and so is neither saved nor reset: %v; if that is meant, tag it `prop:\"-\"`", f.goName, of, why),
	}
}

// isNoData reports whether a field of a type is passed over in silence unless it is tagged.
func isNoData(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.UnsafePointer, reflect.Interface, reflect.Func, reflect.Chan:
		return true
	default:
		return t.Size() == 0 || t.PkgPath() == "sync"
	}
}
