package classdef

import (
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cast"
)

// Format returns the text of a value of any type that [KindOf] accepts, or of a
// pointer to one, as a property with those options would write it. [Parse] reads
// it back as an equal value. NaN is an error.
func Format(value any, options ...Option) (string, error) {
	p := untyped
	if len(options) > 0 {
		p = newProperty("")
		for _, o := range options {
			o.apply(p)
		}
		if p.invalid != nil {
			return "", p.invalid
		}
	}
	return p.Encode(value)
}

// Encode is like [Format] under the property's options. It does not check the
// result against them. A nil property is untyped.
func (p *Property) Encode(value any) (string, error) {
	p = cmp.Or(p, untyped)
	if text, ok := value.(string); ok {
		return text, nil
	}
	if text, ok := p.encodePlain(reflect.ValueOf(value)); ok {
		return text, nil
	}
	return p.encode(reflect.ValueOf(value), p.kind != Int && p.kind != Uint && p.kind != Enum, 0)
}

// encode writes whole floats with a point if point is set.
func (p *Property) encode(v reflect.Value, point bool, depth int) (string, error) {
	if !v.IsValid() {
		return "", errors.New("nil is not a value")
	}
	t := v.Type()
	if form := p.formOf(t); form != nil {
		return form.format(v), nil
	}
	switch {
	case depth > 16:
		return "", fmt.Errorf("%v nests too deeply", t)
	case t.Kind() == reflect.Pointer, t.Kind() == reflect.Interface:
		return p.encode(v.Elem(), point, depth+1)
	case p.marshals(t):
		return marshal(v)
	case t == durationType:
		return time.Duration(v.Int()).String(), nil
	case t.Kind() == reflect.Map:
		return p.items().encodeMap(v, depth+1)
	case t.Kind() == reflect.Slice, t.Kind() == reflect.Array:
		return p.items().encodeItems(v, v.Len(), depth+1)
	case vectorSize(t) > 0:
		return p.items().encodeItems(v, t.NumField(), depth+1)
	}
	return p.encodeScalar(v, point)
}

// marshals reports whether a type is written by its own method. One that can't
// read that text back is written as its underlying type, where that will do.
func (p *Property) marshals(t reflect.Type) bool {
	if isText(t) {
		return true
	} else if t.PkgPath() == "" || !reflect.PointerTo(t).Implements(marshalerType) {
		return false
	}
	_, plain := KindOf(t)
	return !plain || p.kind == Enum
}

func marshal(v reflect.Value) (string, error) {
	copied := reflect.New(v.Type())
	copied.Elem().Set(v)
	if m, ok := reflect.TypeAssert[encoding.TextMarshaler](copied); ok {
		text, err := m.MarshalText()
		return string(text), err
	}
	s, _ := reflect.TypeAssert[fmt.Stringer](copied)
	return s.String(), nil
}

// items returns how the parts of a value are written. They are read untyped, so
// only the decimals carry over.
func (p *Property) items() *Property {
	if p.form == nil && p.kind != Enum {
		return p
	}
	item := newProperty("")
	item.decimals = p.decimals
	return item
}

func (p *Property) encodeScalar(v reflect.Value, point bool) (text string, err error) {
	switch {
	case v.Kind() == reflect.String:
		return v.String(), nil
	case v.Kind() == reflect.Bool:
		return cast.ToStringE(v.Bool())
	case v.CanFloat() && math.IsNaN(v.Float()):
		return "", errors.New("NaN is not a value")
	case v.CanFloat() && p.decimals >= 0 && !math.IsInf(v.Float(), 0):
		return strconv.FormatFloat(v.Float(), 'f', p.decimals, v.Type().Bits()), nil
	case v.CanFloat():
		return formatFloat(v.Float(), v.Type().Bits(), point), nil
	case v.CanInt():
		text, err = cast.ToStringE(v.Int())
	case v.CanUint():
		text, err = cast.ToStringE(v.Uint())
	default:
		return "", fmt.Errorf("%v has no text form", v.Type())
	}
	if p.kind == Enum && !slices.Contains(p.choices, text) {
		if i, err := strconv.Atoi(text); err == nil && i >= 0 && i < len(p.choices) && !plainDecimal(p.choices[i]) {
			return p.choices[i], nil
		}
	}
	return text, err
}

func (p *Property) encodeItems(v reflect.Value, count, depth int) (string, error) {
	items := make([]string, count)
	for i := range items {
		var err error
		if items[i], err = p.encode(component(v, i), false, depth); err != nil {
			return "", err
		}
	}
	return joinList(items), nil
}

func (p *Property) encodeMap(v reflect.Value, depth int) (string, error) {
	items := make([]string, 0, v.Len())
	for key, value := range v.Seq2() {
		k, keyErr := p.encode(key, false, depth)
		text, err := p.encode(value, false, depth)
		if err = errors.Join(keyErr, err); err != nil {
			return "", err
		}
		items = append(items, escapeKey(k)+"="+text)
	}
	slices.SortFunc(items, strings.Compare)
	return joinList(items), nil
}
