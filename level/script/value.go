package script

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/level"
)

// mostExact bounds the whole numbers that a float64 tells apart.
const mostExact = 1 << 53

// read returns a property as the Lua value of its kind.
func (b *binding) read(l *lua.LState, o level.Object, v bag.Value) (lua.LValue, error) {
	if holdsRecords(v.Property) {
		return b.readItems(l, o, v.Property)
	}
	b.exact.note(v.Text)
	switch v.Kind {
	case classdef.Untyped:
		return b.guess(l, v), nil
	case classdef.Bool:
		truth, err := typed[bool](o, v)
		return lua.LBool(truth), err
	case classdef.Int:
		return whole[int64](o, v)
	case classdef.Uint:
		return whole[uint64](o, v)
	case classdef.Float:
		n, err := typed[float64](o, v)
		return lua.LNumber(n), err
	case classdef.Duration:
		d, err := typed[time.Duration](o, v)
		return lua.LNumber(d.Seconds()), err
	case classdef.Vec2:
		vec, err := typed[[2]float64](o, v)
		return b.vector(l, vec[:]), err
	case classdef.Vec3:
		vec, err := typed[[3]float64](o, v)
		return b.vector(l, vec[:]), err
	case classdef.Vec4:
		vec, err := typed[[4]float64](o, v)
		return b.vector(l, vec[:]), err
	case classdef.Color:
		color, err := typed[classdef.RGBA](o, v)
		return b.vector(l, color[:]), err
	case classdef.List:
		items, err := typed[[]string](o, v)
		return stringArray(l, slices.Values(items)), err
	case classdef.Ref:
		return b.handle(l, level.Ref(o, v.Name)), nil
	}
	return lua.LString(o.Properties().String(v.Name)), nil
}

// typed fails where a getter would give zero, which a script might write back
// over what the author meant.
func typed[T any](o level.Object, v bag.Value) (T, error) {
	value, err := bag.Read[T](o, v.Name)
	if e, ok := errors.AsType[*classdef.ValueError](err); ok && e.Usable {
		return bag.Get[T](o, v.Name), nil // which warns
	}
	return value, err
}

func whole[T int64 | uint64](o level.Object, v bag.Value) (lua.LValue, error) {
	n, err := typed[T](o, v)
	if math.Abs(float64(n)) >= mostExact {
		err = blame(o.Properties().Class().Name(), v.Name, fmt.Errorf("%d is too large for a Lua number; read it with level.text", n))
	}
	return lua.LNumber(n), err
}

// guess gives an untyped property the type that its text plainly has, since in
// Lua "false" is true and "10" < "9".
func (b *binding) guess(l *lua.LState, v bag.Value) lua.LValue {
	if v.Name == "name" || v.Name == "template" {
		return lua.LString(v.Text)
	}
	if word := strings.ToLower(strings.TrimSpace(v.Text)); word == "true" || word == "false" {
		return lua.LBool(word == "true")
	}
	switch numbers := plainNumbers(v.Text); len(numbers) {
	case 0:
		return lua.LString(v.Text)
	case 1:
		return lua.LNumber(numbers[0])
	default:
		return b.vector(l, numbers)
	}
}

// plainNumbers returns up to four decimal numbers apart by spaces, or nil for any other text.
func plainNumbers(text string) (numbers []float64) {
	for field := range strings.FieldsSeq(text) {
		n, err := strconv.ParseFloat(field, 64)
		if err != nil || !isDecimal(field) || math.Abs(n) >= mostExact || len(numbers) == 4 {
			return nil
		}
		numbers = append(numbers, n)
	}
	return numbers
}

// isDecimal rules out what else strconv takes for a number, such as "inf" and "0x1p4".
func isDecimal(number string) bool { return strings.Trim(number, "+-.eE0123456789") == "" }

// same reports whether text is another spelling of a property's value.
func same(v bag.Value, text string) bool {
	if v.Kind != classdef.Untyped {
		return v.Property.Same(v.Text, text)
	}
	numbers := plainNumbers(text)
	return numbers != nil && v.Name != "name" && slices.Equal(numbers, plainNumbers(v.Text))
}

func stringArray(l *lua.LState, items iter.Seq[string]) *lua.LTable {
	array := l.CreateTable(0, 0)
	for item := range items {
		array.Append(lua.LString(item))
	}
	return array
}

// write returns the text of a Lua value for a property, which is nil if undeclared.
func (b *binding) write(p *classdef.Property, value lua.LValue) (string, error) {
	kind := classdef.Untyped
	if p != nil {
		kind = p.Kind()
	}
	switch value := value.(type) {
	case lua.LString, lua.LBool:
		return value.String(), nil
	case lua.LNumber:
		n := b.exact.toWrite(float64(value))
		if kind != classdef.Float && n == math.Trunc(n) && math.Abs(n) < mostExact {
			return lua.LNumber(n).String(), nil // Lua has no integers to tell 2 from 2.0 by
		}
		return p.Encode(n)
	case *lua.LTable:
		items, err := itemsOf(value)
		if err != nil {
			return "", err
		}
		for i, item := range items {
			if n, ok := item.(float64); ok {
				items[i] = b.exact.toWrite(n)
			}
		}
		if kind == classdef.Color && len(items) == 4 && items[3] == 1.0 {
			items = items[:3]
		}
		return p.Encode(items)
	case *lua.LNilType:
		return "", errors.New("nil is not a value; level.unset removes an override")
	}
	return "", fmt.Errorf("a %s is not a value", value.Type())
}
