package classdef

// This file is the short way between text and the types that games use most. It takes only what is
// without fault, and leaves all else to decode.go and encode.go, which word the errors.

import (
	"cmp"
	"math"
	"reflect"
	"sync"

	"github.com/propbag/propbag/internal/bridge"
)

// traits is what is worked out once about a Go type.
type traits struct {
	kind    Kind
	hasText bool
	// isPlain is true of a number, a boolean, a string or a vector of floats without a text form of its own.
	isPlain bool
}

var typeTraits sync.Map // reflect.Type to traits

func traitsOf(t reflect.Type) traits {
	switch t { // the commonest, which can have no form
	case reflect.TypeFor[float32](), reflect.TypeFor[float64]():
		return traits{Float, true, true}
	case reflect.TypeFor[int]():
		return traits{Int, true, true}
	case reflect.TypeFor[[2]float32](), reflect.TypeFor[[2]float64]():
		return traits{Vec2, true, true}
	case reflect.TypeFor[[3]float32](), reflect.TypeFor[[3]float64]():
		return traits{Vec3, true, true}
	}
	stored, _ := typeTraits.Load(t)
	if known, ok := stored.(traits); ok {
		return known
	}
	kind, hasText := kindOf(t, 0)
	pointer := reflect.PointerTo(t)
	isPlain := hasText && kind <= Vec4 && untyped.formOf(t) == nil && !pointer.Implements(unmarshalerType) && !pointer.Implements(marshalerType)
	for i := range vectorSize(t) {
		isPlain = isPlain && component(reflect.Zero(t), i).CanFloat()
	}
	typeTraits.Store(t, traits{kind, hasText, isPlain})
	return traits{kind, hasText, isPlain}
}

// plainKindFor returns the kind of a plain type that the property treats as any would, and else Untyped.
func (p *Property) plainKindFor(t reflect.Type) Kind {
	if its := traitsOf(t); its.isPlain && p.form == nil && (p.kind == its.kind || p.kind == Untyped) {
		return its.kind
	}
	return Untyped
}

// decodePlain reads a text into a variable, and reports whether it passes [Property.Check].
// If not, the variable may hold anything.
func (p *Property) decodePlain(text string, into reflect.Value) bool {
	if p.goType != nil && p.goType != into.Type() {
		return false
	}
	switch kind := p.plainKindFor(into.Type()); kind {
	case Untyped:
		return false
	case Vec2, Vec3, Vec4:
		var buf [4]float64
		numbers := buf[:2+kind-Vec2]
		return parsePlainVector(text, numbers) && p.setVector(into, numbers)
	default:
		return decodeScalar(text, into) == nil && (!p.bounded() || p.isWithinRange(into))
	}
}

func (p *Property) setVector(into reflect.Value, numbers []float64) bool {
	for i, n := range numbers {
		part := component(into, i)
		if n < p.low || n > p.high || part.Kind() == reflect.Float32 && isHalfway(n) {
			return false
		}
		part.SetFloat(n)
	}
	return true
}

// isHalfway reports whether a number lies just between two float32s. Only its text can then tell
// which is nearer.
func isHalfway(n float64) bool {
	const dropped = 52 - 23 // the bits of the fraction that a float32 lacks
	return math.Float64bits(n)&(1<<dropped-1) == 1<<(dropped-1)
}

// isWithinRange may say no for a float32 at a bound, since its text need not be within.
func (p *Property) isWithinRange(number reflect.Value) bool {
	var n float64
	switch {
	case number.Kind() == reflect.Float32:
		narrow := float32(number.Float())
		return narrow > float32(p.low) && narrow < float32(p.high)
	case number.CanInt():
		n = float64(number.Int())
	case number.CanUint():
		n = float64(number.Uint())
	default:
		n = number.Float()
	}
	return n >= p.low && n <= p.high
}

// encodePlain writes a value, or one that it points to.
func (p *Property) encodePlain(v reflect.Value) (text string, ok bool) {
	if v.Kind() == reflect.Pointer && v.Type().PkgPath() == "" { // a named pointer may have a form
		v = v.Elem()
	}
	if !v.IsValid() {
		return "", false
	}
	switch kind := p.plainKindFor(v.Type()); kind {
	case Untyped:
		return "", false
	case Vec2, Vec3, Vec4:
		return p.encodeVector(v, int(2+kind-Vec2))
	default:
		text, err := p.encodeScalar(v, true)
		return text, err == nil
	}
}

func (p *Property) encodeVector(v reflect.Value, size int) (text string, ok bool) {
	buf := make([]byte, 0, 64)
	for i := range size {
		part := component(v, i)
		if p.decimals >= 0 || !isOrdinary(part.Float()) {
			return "", false
		}
		buf = append(append(buf, ' '), formatFloat(part.Float(), part.Type().Bits(), false)...)
	}
	return string(buf[1:]), true
}

func init() {
	bridge.ExactCheck = func(property any, t reflect.Type) func(reflect.Value) bool {
		p, _ := property.(*Property)
		p = cmp.Or(p, untyped)
		if kind := p.plainKindFor(t); kind <= String || p.decimals >= 0 || p.goType != nil && p.goType != t {
			return nil
		}
		return p.isFit
	}
}

// isFit reports whether the text of a plain value, which is no string, is sure to pass [Property.Check].
func (p *Property) isFit(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Bool:
		return true
	case reflect.Array:
		return p.areFit(v, v.Len())
	case reflect.Struct:
		return p.areFit(v, v.NumField())
	default:
		return (!v.CanFloat() || !math.IsNaN(v.Float())) && (!p.bounded() || p.isWithinRange(v))
	}
}

func (p *Property) areFit(vector reflect.Value, size int) bool {
	for i := range size {
		if !p.isFit(component(vector, i)) {
			return false
		}
	}
	return true
}
