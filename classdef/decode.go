package classdef

import (
	"cmp"
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Parse reads text as a T, which may be any type that [KindOf] accepts. A text
// that doesn't fit gives a [*ValueError], and zero unless that says otherwise.
func Parse[T any](text string) (T, error) {
	var value T
	err := untyped.Decode(text, &value)
	return value, err
}

// Decode is like [Parse] under the property's options, and stores the value
// through a pointer. A value that was read but fails [Property.Check] is a
// usable [*ValueError]. A nil property is untyped.
func (p *Property) Decode(text string, pointer any) error {
	p = cmp.Or(p, untyped)
	if v := reflect.ValueOf(pointer); v.Kind() == reflect.Pointer && !v.IsNil() && p.decodePlain(text, v.Elem()) {
		return nil
	}
	read, err := p.decodeAny(text, pointer)
	if err != nil || p.kind == Untyped || p.kind == read && !p.bounded() && p.goType == nil && p.form == nil {
		return err
	}
	if e, ok := p.Check(text).(*ValueError); ok { //nolint:errorlint // Check doesn't wrap
		return &ValueError{Text: e.Text, Cause: e.Cause, Usable: true, kind: e.kind}
	}
	return nil
}

// decodeAny returns the kind that it has checked the text to be, if any. The
// common types take no reflection.
func (p *Property) decodeAny(text string, pointer any) (read Kind, err error) {
	if p.form == nil && p.kind != Enum {
		switch into := pointer.(type) {
		case *string:
			*into = text
			return String, nil
		case *float64:
			*into, err = parseFloat(text, 64)
			return Float, err
		case *bool:
			*into, err = parseBool(text)
			return Bool, err
		case *[3]float64:
			if p.kind == Color {
				break
			}
			*into = [3]float64{}
			return Vec3, parseVector(text, into[:], p.uniform)
		case *RGBA:
			*into, err = parseColor(text)
			return Color, err
		}
	}
	v := reflect.ValueOf(pointer)
	if v.Kind() != reflect.Pointer || v.IsNil() {
		return Untyped, fmt.Errorf("cannot decode into %T, which points to nothing", pointer)
	}
	return Untyped, p.decode(text, v.Elem())
}

func (p *Property) decode(text string, into reflect.Value) error {
	into.SetZero()
	err := p.decodeZeroed(text, into)
	if !usable(err) {
		into.SetZero()
	}
	return err
}

func (p *Property) decodeZeroed(text string, into reflect.Value) error {
	t := into.Type()
	foreign := func(err error) error {
		if err != nil {
			return bad(text, "is not a %v: %v", t, err)
		}
		return nil
	}
	if form := p.formOf(t); form != nil {
		return foreign(form.parse(text, into))
	}
	if p.kind == Enum {
		text = p.member(text, t)
	}
	if u, ok := reflect.TypeAssert[encoding.TextUnmarshaler](into.Addr()); ok {
		return foreign(u.UnmarshalText([]byte(text)))
	}
	switch size := vectorSize(t); {
	case t == durationType:
		d, err := parseDuration(text)
		into.SetInt(int64(d))
		return err
	case t == colorType, p.kind == Color && size >= 3 && size <= 4 && component(into, 0).CanFloat():
		c, err := parseColor(text)
		for i := range size {
			component(into, i).SetFloat(c[i])
		}
		return err
	case size > 0:
		return eachNumber(text, size, p.uniform, func(i int, field string) error { return decodeScalar(field, component(into, i)) })
	case t.Kind() == reflect.Slice, t.Kind() == reflect.Array, t.Kind() == reflect.Map:
		return decodeItems(text, into)
	}
	return decodeScalar(text, into)
}

// member returns an enum's member as it is declared, or for an integer type its index.
func (p *Property) member(text string, t reflect.Type) string {
	name, err := p.choice(text)
	if err != nil {
		return text
	}
	if _, err := parseFloat(name, 64); err != nil && isNumber(t) {
		return strconv.Itoa(slices.Index(p.choices, name))
	}
	return name
}

func decodeScalar(text string, into reflect.Value) error {
	switch {
	case into.Kind() == reflect.String:
		into.SetString(text)
		return nil
	case into.Kind() == reflect.Bool:
		b, err := parseBool(text)
		into.SetBool(b)
		return err
	case into.CanInt():
		n, err := parseInt(text, into.Type().Bits())
		into.SetInt(n)
		return err
	case into.CanUint():
		n, err := parseUint(text, into.Type().Bits())
		into.SetUint(n)
		return err
	case into.CanFloat():
		n, err := parseFloat(text, into.Type().Bits())
		into.SetFloat(n)
		return err
	}
	return fmt.Errorf("%v has no text form", into.Type())
}

func decodeItems(text string, into reflect.Value) error {
	t := into.Type()
	if _, ok := KindOf(t); !ok {
		return fmt.Errorf("%v has no text form", t)
	}
	items, doubt := splitList(text)
	if t.Kind() != reflect.Map && isNumber(t.Elem()) {
		items, doubt = splitNumbers(text, nil), nil
	}
	switch {
	case doubt != nil:
		return doubt
	case t.Kind() == reflect.Map:
		into.Set(reflect.MakeMapWithSize(t, len(items))) // never nil, so that a bound field can be added to
	case t.Kind() == reflect.Array && len(items) > t.Len():
		items, doubt = items[:t.Len()], inexact(text, "has %d items where %d are wanted", len(items), t.Len())
	case t.Kind() == reflect.Slice && len(items) > 0:
		into.Set(reflect.MakeSlice(t, len(items), len(items)))
	}
	for i, item := range items {
		var err error
		if t.Kind() == reflect.Map {
			err = decodePair(item, into)
		} else {
			err = untyped.decode(item, into.Index(i))
		}
		if !usable(err) {
			return within(text, err)
		}
		doubt = cmp.Or(doubt, within(text, err))
	}
	return doubt
}

// A map's item is key=value, with these escapes in the key.
var (
	keyEscapes  = strings.NewReplacer("%", "%25", "=", "%3D", " ", "%20")
	unescapeKey = strings.NewReplacer("%25", "%", "%3D", "=", "%20", " ")
)

// escapeKey keeps spaces readable, but for those at the end, which would be
// taken for the layout of "key = value".
func escapeKey(key string) string {
	inner := strings.TrimRight(key, " ")
	return strings.ReplaceAll(keyEscapes.Replace(inner), "%20", " ") + keyEscapes.Replace(key[len(inner):])
}

func decodePair(item string, into reflect.Value) error {
	keyText, valueText, ok := strings.Cut(item, "=")
	if !ok {
		return bad(item, "is not key=value")
	}
	if strings.HasSuffix(keyText, " ") {
		keyText, valueText = strings.TrimRight(keyText, " "), strings.TrimLeft(valueText, " ")
	}
	key, value := reflect.New(into.Type().Key()).Elem(), reflect.New(into.Type().Elem()).Elem()
	keyErr := untyped.decode(unescapeKey.Replace(keyText), key)
	if !usable(keyErr) {
		return keyErr
	}
	if into.MapIndex(key).IsValid() {
		keyErr = inexact(item, "repeats a key")
	}
	err := untyped.decode(valueText, value)
	into.SetMapIndex(key, value)
	return cmp.Or(err, keyErr)
}
