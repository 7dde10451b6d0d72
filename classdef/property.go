package classdef

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// Property is the declaration of one property. It never changes.
type Property struct {
	settings
	choices []string
	former  []string
	of      *Record
	pos     diag.Position
	// invalid is an option's complaint, which the builder reports.
	invalid error
}

// settings is the comparable part of a declaration.
type settings struct {
	name, text, doc string
	in              string // the catalogue
	kind            Kind
	flags           Flags
	uniform         bool
	low, high, step float64
	decimals        int // negative for the shortest form
	goType          reflect.Type
	form            *textForm
}

func newProperty(name string) *Property {
	return &Property{settings: settings{name: name, low: math.Inf(-1), high: math.Inf(1), decimals: -1}}
}

// untyped converts where no declaration applies.
var untyped = newProperty("")

// In returns the catalogue of a [Ref], as the option [In] gave it: the level file whose objects
// the property names. It is "" for a reference within the level.
func (p *Property) In() string { return p.in }

// Name returns the property's name.
func (p *Property) Name() string { return p.name }

// Default returns the class's value, as text.
func (p *Property) Default() string { return p.text }

// Kind returns the declared kind.
func (p *Property) Kind() Kind { return p.kind }

// Flags returns the declared flags.
func (p *Property) Flags() Flags { return p.flags }

// Doc returns the description for designers.
func (p *Property) Doc() string { return p.doc }

// Range returns the least and the greatest number allowed, each infinite where
// there is no bound.
func (p *Property) Range() (low, high float64) { return p.low, p.high }

// Step returns the increment for an editor's slider, or 0.
func (p *Property) Step() float64 { return p.step }

// Choices returns the members of an enum.
func (p *Property) Choices() []string { return slices.Clone(p.choices) }

// FormerNames returns the names under which older files hold the property.
func (p *Property) FormerNames() []string { return slices.Clone(p.former) }

// Pos returns the place of the declaration, in a class file or in Go source.
func (p *Property) Pos() diag.Position { return p.pos }

func (p *Property) equal(q *Property) bool {
	return p.settings == q.settings && p.of.equal(q.of) &&
		slices.Equal(p.choices, q.choices) && slices.Equal(p.former, q.former)
}

func (p *Property) bounded() bool { return !math.IsInf(p.low, -1) || !math.IsInf(p.high, 1) }

// validate checks a finished declaration, but for its default.
func (p *Property) validate() error {
	switch {
	case p.invalid != nil:
		return p.invalid
	case strings.TrimSpace(p.name) == "":
		return errors.New("it has no name")
	case int(p.kind) >= len(kindNames):
		return fmt.Errorf("%v is no kind", p.kind)
	case !(p.low <= p.high):
		return fmt.Errorf("its range from %v to %v is empty", p.low, p.high)
	case !(p.step >= 0) || math.IsInf(p.step, 0):
		return fmt.Errorf("its step is %v", p.step)
	case p.bounded() && !p.kind.numeric():
		return fmt.Errorf("a %v has no range", p.kind)
	case p.of != nil && p.kind != List && p.kind != Map:
		return fmt.Errorf("only a list or a map holds records, and this is a %v", p.kind)
	case p.of == nil && p.kind == Map:
		return errors.New(`a map needs "of", the record that it holds`)
	case p.in != "" && p.kind != Ref:
		return fmt.Errorf("only a ref names an object in another file, and this is a %v", p.kind)
	case (p.kind == Enum) != (len(p.choices) > 0):
		return errors.New("an enum needs choices, and only an enum has them")
	case len(slices.Compact(slices.Sorted(slices.Values(p.choices)))) < len(p.choices):
		return errors.New("one of its choices is given twice")
	case slices.ContainsFunc(p.former, func(name string) bool { return strings.TrimSpace(name) == "" }):
		return errors.New("one of its former names is empty")
	case p.flags&ServerAuthority != 0 && p.flags&ClientAuthority != 0:
		return errors.New("the server and a client can't both have authority")
	}
	return errors.Join(xmlsrc.Storable(p.name), xmlsrc.Storable(p.text), xmlsrc.Storable(p.in))
}

func (p *Property) choice(text string) (string, error) {
	if c, ok := names.Match(text, slices.Values(p.choices)); ok {
		return c, nil
	}
	hint := diag.DidYouMean(text, slices.Values(p.choices))
	if hint == "" {
		hint = ": " + report.Quote(strings.Join(p.choices, ", "))
	}
	return "", bad(text, "is not one of the choices%s", hint)
}

// Check returns a [*ValueError] unless text fits the property's kind, range
// and choices exactly. A nil property, which nobody declared, takes any text.
func (p *Property) Check(text string) error {
	if p == nil {
		return nil
	}
	if p.of != nil {
		return p.checkWhole(text)
	}
	if p.goType != nil {
		value := reflect.New(p.goType).Elem()
		if p.decodePlain(text, value) {
			return nil
		}
		if err := p.decode(text, value); err != nil {
			return err
		}
	}
	standard, err := p.standard(text)
	if err != nil {
		return err
	}
	var buf [4]float64
	numbers, err := p.numbers(standard, buf[:0])
	if err != nil {
		return within(text, err)
	}
	for _, n := range numbers {
		if n < p.low {
			return inexact(text, "is below the minimum of %s", formatFloat(p.low, 64, false))
		} else if n > p.high {
			return inexact(text, "is above the maximum of %s", formatFloat(p.high, 64, false))
		}
	}
	return nil
}

// standard turns text in the property's own form into the kind's grammar.
func (p *Property) standard(text string) (string, error) {
	if p.form == nil {
		return text, nil
	}
	value := reflect.New(p.form.goType).Elem()
	if err := p.decode(text, value); err != nil || !p.kind.numeric() && p.kind != Bool {
		return text, err
	}
	standard, err := untyped.encode(value, false, 0)
	if err != nil {
		return "", bad(text, "is not a %v: %v", p.kind, err)
	}
	return standard, nil
}

// numbers reads text as the declared kind, and returns the numbers in it.
func (p *Property) numbers(text string, buf []float64) ([]float64, error) {
	var err error
	switch p.kind {
	case Bool:
		_, err = parseBool(text)
	case Int:
		n, err := parseInt(text, 64)
		return append(buf, float64(n)), err
	case Uint:
		n, err := parseUint(text, 64)
		return append(buf, float64(n)), err
	case Float:
		n, err := parseFloat(text, 64)
		return append(buf, n), err
	case Vec2, Vec3, Vec4:
		buf = buf[:2+p.kind-Vec2]
		return buf, parseVector(text, buf, p.uniform)
	case Color:
		c, err := parseColor(text)
		return append(buf, c[:]...), err
	case Duration:
		d, err := parseDuration(text)
		return append(buf, d.Seconds()), err
	case Enum:
		_, err = p.choice(text)
	case List:
		_, err = splitList(text)
	default:
	}
	return nil, err
}

// Same reports whether two texts are one value of the property's kind, as "1"
// and "1.0" are for a number.
func (p *Property) Same(a, b string) bool {
	if a == b || p == nil {
		return a == b
	}
	a, errA := p.standard(a)
	b, errB := p.standard(b)
	if errA != nil || errB != nil {
		return false
	}
	switch p.kind {
	case Bool:
		return sameAs(a, b, parseBool)
	case Int:
		return sameAs(a, b, Parse[int64])
	case Uint:
		return sameAs(a, b, Parse[uint64])
	case Enum:
		return sameAs(a, b, p.choice)
	case List:
		x, errX := splitList(a)
		y, errY := splitList(b)
		return errX == nil && errY == nil && slices.Equal(x, y)
	default:
		x, errX := p.numbers(a, make([]float64, 0, 4))
		y, errY := p.numbers(b, make([]float64, 0, 4))
		return p.kind.numeric() && errX == nil && errY == nil && slices.Equal(x, y)
	}
}

func sameAs[T comparable](a, b string, parse func(string) (T, error)) bool {
	x, errX := parse(a)
	y, errY := parse(b)
	return errX == nil && errY == nil && x == y
}
