package classdef

import (
	"encoding"
	"fmt"
	"reflect"
	"sync"
	"time"
)

var (
	durationType    = reflect.TypeFor[time.Duration]()
	colorType       = reflect.TypeFor[RGBA]()
	marshalerType   = reflect.TypeFor[encoding.TextMarshaler]()
	stringerType    = reflect.TypeFor[fmt.Stringer]()
	unmarshalerType = reflect.TypeFor[encoding.TextUnmarshaler]()
)

// textForm replaces the way that one Go type is read and written.
type textForm struct {
	goType reflect.Type
	format func(reflect.Value) string
	parse  func(string, reflect.Value) error
}

var typeForms sync.Map // reflect.Type to *textForm

func newTextForm[T any](format func(T) string, parse func(string) (T, error)) *textForm {
	return &textForm{
		goType: reflect.TypeFor[T](),
		format: func(v reflect.Value) string {
			value, _ := reflect.TypeAssert[T](v)
			return format(value)
		},
		parse: func(text string, into reflect.Value) error {
			value, err := parse(text)
			into.Set(reflect.ValueOf(&value).Elem())
			return err
		},
	}
}

// TextForm is an option that replaces how one property reads and writes a T.
// The property takes what parse does, within its [Range], and is a [String]
// unless another option gives it a kind.
//
// Make the option once and share it, or no two declarations that use it count
// as equal.
func TextForm[T any](format func(T) string, parse func(string) (T, error)) Option {
	form := newTextForm(format, parse)
	return optionFunc(func(p *Property) { p.form = form })
}

// RegisterTextForm replaces how every property reads and writes a T. Call it
// from an init function. It panics if T already has a form, or is one of Go's
// predeclared types, which all packages of a program share.
func RegisterTextForm[T any](format func(T) string, parse func(string) (T, error)) {
	form := newTextForm(format, parse)
	if form.goType.PkgPath() == "" || form.goType == colorType {
		panic(fmt.Sprintf("classdef: the text form of %v can be replaced only for a property", form.goType))
	}
	if _, taken := typeForms.LoadOrStore(form.goType, form); taken {
		panic(fmt.Sprintf("classdef: %v has a text form already", form.goType))
	}
	typeTraits.Clear()
}

func (p *Property) formOf(t reflect.Type) *textForm {
	if p.form != nil && p.form.goType == t {
		return p.form
	}
	stored, _ := typeForms.Load(t)
	form, _ := stored.(*textForm)
	return form
}

// isText reports whether a type can both read and write itself.
func isText(t reflect.Type) bool {
	if t.PkgPath() == "" && t.Kind() != reflect.Struct {
		return false // it can have no methods
	}
	pointer := reflect.PointerTo(t)
	return pointer.Implements(unmarshalerType) && (pointer.Implements(marshalerType) || pointer.Implements(stringerType))
}

func isNumber(t reflect.Type) bool {
	return t.Kind() >= reflect.Int && t.Kind() <= reflect.Float64 && t != durationType && !isText(t) && untyped.formOf(t) == nil
}

// vectorSize returns the length of an array of numbers, or of a struct of
// numbers called X, Y, Z and W. It is 0 for any other type.
func vectorSize(t reflect.Type) int {
	if t.Kind() == reflect.Array && isNumber(t.Elem()) {
		return t.Len()
	}
	if t.Kind() != reflect.Struct || t.NumField() < 2 || t.NumField() > 4 {
		return 0
	}
	for i := range t.NumField() {
		if f := t.Field(i); f.Name != "XYZW"[i:i+1] || !isNumber(f.Type) {
			return 0
		}
	}
	return t.NumField()
}

func component(vector reflect.Value, i int) reflect.Value {
	if vector.Kind() == reflect.Struct {
		return vector.Field(i)
	}
	return vector.Index(i)
}

// KindOf returns the kind nearest to a Go type, and false if the type has no
// text form. These have one: booleans, numbers, strings, [time.Duration],
// [RGBA], structs of X, Y, Z and W, types with a registered form or with
// UnmarshalText and either MarshalText or String, and arrays, slices and maps
// of them all.
func KindOf(t reflect.Type) (Kind, bool) {
	if t == nil {
		return Untyped, false
	}
	traits := traitsOf(t)
	return traits.kind, traits.hasText
}

func kindOf(t reflect.Type, depth int) (Kind, bool) {
	const deepest = 8 // ends the descent into a type that contains itself
	if t == nil || depth > deepest {
		return Untyped, false
	}
	switch size, zero := vectorSize(t), reflect.Zero(t); {
	case untyped.formOf(t) != nil, isText(t), t.Kind() == reflect.String:
		return String, true
	case t == durationType:
		return Duration, true
	case t == colorType:
		return Color, true
	case size >= 2 && size <= 4:
		return Vec2 + Kind(size-2), true
	case t.Kind() == reflect.Bool:
		return Bool, true
	case zero.CanInt():
		return Int, true
	case zero.CanUint():
		return Uint, true
	case zero.CanFloat():
		return Float, true
	case t.Kind() == reflect.Map:
		_, keys := kindOf(t.Key(), depth+1)
		_, values := kindOf(t.Elem(), depth+1)
		return List, keys && values
	case t.Kind() == reflect.Slice, t.Kind() == reflect.Array:
		_, ok := kindOf(t.Elem(), depth+1)
		return List, ok
	}
	return Untyped, false
}
