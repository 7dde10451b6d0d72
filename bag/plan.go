package bag

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"
	"unsafe"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/store"
)

// plan is what a struct type's fields and tags say, worked out once.
type plan struct {
	fields []plannedField
	// identity holds untagged Name and Template fields. Every object has these
	// properties already, and they can't be bound, so only Decode fills them.
	identity []plannedField
	// unbound has the exported fields that hold data and can't be bound.
	unbound  []store.Unbound
	err      error
	builders sync.Map // declaration to *classPlan
	// recent is the last declaration, which most types have only one of.
	recent atomic.Pointer[declaredClass]
	// members has the fields as package store takes them.
	members store.Struct

	// isNested is true of a record or a component, whose Name and Template are fields like any other.
	isNested bool
	// Of a record, around has its type and those of the records that it is in.
	around []reflect.Type
}

// classPlan is what a plan declares under one parent and name.
type classPlan struct {
	build   func(*classdef.Builder)
	unbound []store.Unbound
}

// declared is one call of [classdef.Builder.Add].
type declared struct {
	name, text string
	options    []classdef.Option
}

func declareAll(all []declared) func(*classdef.Builder) {
	return func(b *classdef.Builder) {
		for _, d := range all {
			b.Add(d.name, d.text, d.options...)
		}
	}
}

type declaration struct {
	parent *classdef.Class
	name   string
}

// declaredClass is the outcome of a declaration.
type declaredClass struct {
	declaration
	table *store.Table
}

type plannedField struct {
	name       string
	offset     uintptr
	goType     reflect.Type
	options    []classdef.Option
	text       string
	hasDefault bool
	choices    string
	goName     string
	isTagged   bool
	// items is set if the field is a slice, an array or a map of records.
	items store.Layout
}

// in returns the field within a pointer to its struct. Going by address reaches
// the unexported fields that were tagged.
func (f *plannedField) in(pointer reflect.Value) reflect.Value {
	return reflect.NewAt(f.goType, unsafe.Add(pointer.UnsafePointer(), f.offset)).Elem()
}

// plans and nestedPlans have a *plan for the reflect.Type of each pointer to a struct.
var plans, nestedPlans sync.Map

func planFor(pointer any, isNested bool) (reflect.Value, *plan, error) {
	v := reflect.ValueOf(pointer)
	if v.Kind() != reflect.Pointer || v.Elem().Kind() != reflect.Struct {
		return v, nil, fmt.Errorf("%T does not point to a struct", pointer)
	}
	known := &plans
	if isNested {
		known = &nestedPlans
	}
	stored, ok := known.Load(v.Type())
	if !ok {
		p := &plan{isNested: isNested}
		p.fill(v.Type().Elem())
		stored, _ = known.LoadOrStore(v.Type(), p)
	}
	p, _ := stored.(*plan)
	return v, p, p.err
}

func (p *plan) fill(t reflect.Type) {
	p.err = p.add(t, "", 0, nil)
	if p.err == nil {
		p.err = p.settleCollections(t)
	}
	for i := 0; p.err == nil && i < len(p.fields); i++ {
		f := &p.fields[i]
		p.members.Members = append(p.members.Members, store.Member{Name: f.name, Offset: f.offset, Type: f.goType, Items: f.items})
	}
}

func (p *plan) add(t reflect.Type, prefix string, offset uintptr, inherited []classdef.Option) error {
	for field := range t.Fields() {
		tag, tagged := field.Tag.Lookup("prop")
		if tag == "-" || field.Type == reflect.TypeFor[Bag]() || !tagged && !field.IsExported() && !field.Anonymous {
			continue
		}
		f := plannedField{offset: offset + field.Offset, goType: field.Type, options: slices.Clone(inherited), goName: field.Name, isTagged: tagged}
		if isOption(tag) && !strings.EqualFold(tag, field.Name) {
			return fmt.Errorf("field %s of %v: a tag starts with the name; write %q, or %q if that is the name", field.Name, t, ","+tag, tag+",")
		}
		if err := f.readTag(tag); err != nil {
			return fmt.Errorf("field %s of %v: %w", field.Name, t, err)
		}
		inner := prefix
		if f.name != "" || !field.Anonymous {
			inner += f.nameOr(field.Name) + "."
		}
		f.name = prefix + f.nameOr(field.Name)
		switch kind, ok := classdef.KindOf(field.Type); {
		case ok && !tagged && !p.isNested && (f.name == "name" || f.name == "template"):
			if field.Type.Kind() == reflect.String {
				p.identity = append(p.identity, f)
			}
		case (ok || tagged && holdsObject(field.Type)) && slices.ContainsFunc(p.fields, func(g plannedField) bool { return g.name == f.name && g.items == nil }):
			return fmt.Errorf("field %s of %v: another field stands for property %q", field.Name, t, f.name)
		case ok:
			if kind == classdef.Duration { // lets the tag's bounds have units
				f.options = slices.Insert(f.options, 0, classdef.Option(kind))
			}
			f.options = append(f.options, classdef.As(field.Type))
			p.fields = append(p.fields, f)
		case tagged && holdsObject(field.Type):
			f.options = append(f.options, classdef.Ref)
			p.fields = append(p.fields, f)
		case field.Type.Kind() == reflect.Struct && !f.hasDefault:
			before, reported := len(p.fields), len(p.unbound)
			if err := p.add(field.Type, inner, f.offset, f.options); err != nil {
				return err
			} else if tagged && len(p.fields) == before {
				return fmt.Errorf("field %s of %v: %v has no text form, and no fields that have one", field.Name, t, field.Type)
			} else if len(p.fields) == before && len(p.unbound) == reported && !field.Anonymous && !isNoData(field.Type) {
				p.unbound = append(p.unbound, f.unbound(t, fmt.Errorf("%v has no text form, and no fields that have one", field.Type)))
			}
		case holdsStructs(field.Type) && (tagged || field.IsExported()):
			if err := p.addCollection(f); err != nil && tagged {
				return fmt.Errorf("field %s of %v: %w", field.Name, t, err)
			} else if err != nil {
				p.unbound = append(p.unbound, f.unbound(t, err))
			}
		case tagged:
			return fmt.Errorf("field %s of %v: %v has no text form", field.Name, t, field.Type)
		case field.IsExported() && !isNoData(field.Type):
			p.unbound = append(p.unbound, f.unbound(t, fmt.Errorf("%v has no text form", field.Type)))
		}
	}
	return nil
}

// nameOr returns the tag's name, or the field's in lower camel case: MaxHP
// gives maxHP, URLPath gives urlPath, and IDs gives ids.
func (f *plannedField) nameOr(field string) string {
	if f.name != "" {
		return f.name
	}
	runes := []rune(field)
	for i := 0; i < len(runes) && unicode.IsUpper(runes[i]); i++ {
		if i > 0 && i+1 < len(runes) && unicode.IsLower(runes[i+1]) && string(runes[i+1:]) != "s" {
			break
		}
		runes[i] = unicode.ToLower(runes[i])
	}
	return string(runes)
}

// isOption reports whether a whole tag is a flag, whose comma was probably forgotten.
func isOption(tag string) bool {
	return tag == "uniform" || slices.Contains(strings.Fields((^classdef.Flags(0)).String()), tag)
}

func (f *plannedField) readTag(tag string) error {
	f.name, tag, _ = strings.Cut(tag, ",")
	if f.name = strings.TrimSpace(f.name); strings.Contains(f.name, "=") {
		return fmt.Errorf("a tag starts with the name; write %q", ","+f.name)
	}
	for tag != "" {
		end := strings.IndexAny(tag+",", "=,")
		key, text, valued := strings.TrimSpace(tag[:end]), "", strings.HasPrefix(tag[end:], "=")
		tag = tag[min(end+1, len(tag)):]
		if rest, quoted := strings.CutPrefix(tag, "'"); valued && quoted {
			var closed bool
			if text, tag, closed = strings.Cut(rest+",", "',"); !closed {
				return fmt.Errorf("the quote after %s= is never closed", key)
			}
			tag = strings.TrimSuffix(tag, ",")
		} else if valued {
			text, tag, _ = strings.Cut(tag, ",")
		}
		if key == "choices" {
			f.choices = text
		}
		switch {
		case key == "default":
			f.text, f.hasDefault = text, true
		case key == "uniform" && !valued:
			f.options = append(f.options, classdef.Uniform())
		case diag.Suggest(key, slices.Values([]string{"default"})) != "": // which is no setting of classdef's
			return fmt.Errorf(`unknown setting %q; did you mean "default"?`, key)
		case !valued:
			f.options = append(f.options, classdef.Setting("flags", key))
		default:
			f.options = append(f.options, classdef.Setting(key, text))
		}
	}
	return nil
}

// declare gives a record the class that the plan declares under a name.
func (p *plan) declare(r *store.Record, name string, pointer reflect.Value) {
	key := declaration{r.Parent(name), name}
	if recent := p.recent.Load(); recent != nil && recent.declaration == key {
		r.InitAs(recent.table)
		return
	}
	planned := p.class(r.Table().Class, name, pointer)
	r.Init(name, planned.build)
	r.DeclaredWithout(planned.unbound)
	p.recent.Store(&declaredClass{key, r.Table()})
}

// class returns one function value for each declaration, so that
// classdef.Define runs it only once.
func (p *plan) class(parent *classdef.Class, name string, first reflect.Value) *classPlan {
	key := declaration{parent, name}
	stored, ok := p.builders.Load(key)
	if !ok {
		stored, _ = p.builders.LoadOrStore(key, p.planClass(parent, name, first))
	}
	c, _ := stored.(*classPlan)
	return c
}

func (p *plan) planClass(parent *classdef.Class, class string, first reflect.Value) *classPlan {
	var all []declared
	unbound := slices.Clone(p.unbound)
	for i := range p.fields {
		f := &p.fields[i]
		switch more, err := f.declarations(parent, class, f.in(first)); {
		case err == nil:
			all = append(all, more...)
		case f.isOptional():
			unbound = append(unbound, f.unbound(first.Type().Elem(), err))
		default:
			panic(fmt.Sprintf("bag: class %q, property %q: %v", class, f.name, err))
		}
	}
	return &classPlan{declareAll(all), unbound}
}

// isOptional reports whether the field is left out, and not an error, where it can't be bound.
// That holds for an untagged collection, which a program need not have meant as a property.
func (f *plannedField) isOptional() bool { return f.items != nil && !f.isTagged }

// declarations returns what declares the field, with a value as its default.
func (f *plannedField) declarations(parent *classdef.Class, class string, value reflect.Value) ([]declared, error) {
	if f.items != nil {
		return f.itemDeclarations(parent, class, value)
	}
	text, err := f.defaultText(parent, value)
	return []declared{{f.name, text, f.options}}, err
}

func (f *plannedField) defaultText(parent *classdef.Class, value reflect.Value) (string, error) {
	if f.hasDefault {
		return f.text, nil
	}
	if value.IsZero() {
		if parent != nil && parent.Property(f.name) != nil {
			return parent.Property(f.name).Default(), nil
		}
		if choices, _ := classdef.Parse[[]string](f.choices); len(choices) > 0 && value.Kind() == reflect.String && !slices.Contains(choices, "") {
			return choices[0], nil
		}
	}
	if holdsObject(f.goType) {
		return "", nil
	}
	return classdef.Format(value.Interface(), f.options...)
}
