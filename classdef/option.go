package classdef

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
)

// An Option adds to a property's declaration. A [Kind] and [Flags] are options.
type Option interface{ apply(*Property) }

type optionFunc func(*Property)

func (f optionFunc) apply(p *Property) { f(p) }

// Range bounds a number, each number of a vector or colour, or a duration in
// seconds. Use an infinity for no bound. It makes an untyped property a [Float].
func Range(low, high float64) Option {
	return optionFunc(func(p *Property) { p.low, p.high = low, high })
}

// Step gives an editor's slider its increment. It refuses no value.
func Step(step float64) Option { return optionFunc(func(p *Property) { p.step = step }) }

// Choices makes the property an [Enum] of these members. Files store a member's
// name; read as an integer, a member that is not itself a number gives its index.
func Choices(members ...string) Option {
	return optionFunc(func(p *Property) { p.kind, p.choices = Enum, slices.Clone(members) })
}

// In makes a [Ref] name an object of another level file, its catalogue, such as a game's list of
// items. It makes an untyped or string property a Ref.
//
// In a class file the path is relative to that file. For a class declared in Go, the file is
// looked for as classes.xml is: beside the level, and in the folders above it.
func In(file string) Option {
	return optionFunc(func(p *Property) {
		p.in = strings.TrimSpace(file)
		if p.in != "" && (p.kind == Untyped || p.kind == String) {
			p.kind = Ref
		}
	})
}

// Doc describes the property to designers.
func Doc(text string) Option { return optionFunc(func(p *Property) { p.doc = text }) }

// Was gives the property's former names, so that older files keep their values.
func Was(former ...string) Option {
	return optionFunc(func(p *Property) { p.addFormer(former) })
}

// addFormer keeps the names that the property has inherited.
func (p *Property) addFormer(more []string) {
	seen := map[string]bool{}
	p.former = slices.DeleteFunc(slices.Concat(p.former, more), func(name string) bool {
		repeated := seen[name]
		seen[name] = true
		return repeated
	})
}

// Uniform lets a single number stand for all of a vector's, as for a scale.
func Uniform() Option { return optionFunc(func(p *Property) { p.uniform = true }) }

// Decimals makes Set write floating-point numbers with so many decimals.
func Decimals(n int) Option {
	return optionFunc(func(p *Property) {
		if p.decimals = n; n < 0 || n > 64 {
			p.invalid = fmt.Errorf("%d is no number of decimals", n)
		}
	})
}

// At gives the place of a declaration that was read from a file of your own.
func At(pos diag.Position) Option { return optionFunc(func(p *Property) { p.pos = pos }) }

// As makes the property take exactly the values of a Go type, such as int8 or
// one with MarshalText and UnmarshalText, and gives it the nearest kind.
func As(t reflect.Type) Option {
	return optionFunc(func(p *Property) {
		kind, ok := KindOf(t)
		if !ok {
			p.invalid = fmt.Errorf("%v has no text form", t)
			return
		}
		if p.goType = t; p.kind == Untyped {
			p.kind = kind
		}
		if (p.kind == Int || p.kind == Uint) && kind == p.kind && t.Bits() < 64 {
			// The bounds let a tool that has only the class file refuse what the game would.
			span := math.Ldexp(1, t.Bits())
			low := 0.0
			if kind == Int {
				low = -span / 2
			}
			p.low, p.high = max(p.low, low), min(p.high, low+span-1)
		}
	})
}

// Setting is an option by the name and text that a class file gives it: type,
// min, max, step, choices, was, doc, flags, uniform, decimals or in.
func Setting(name, text string) Option {
	return optionFunc(func(p *Property) {
		if err := p.set(name, text); err != nil && p.invalid == nil {
			p.invalid = err
		}
	})
}

var settingNames = []string{"type", "min", "max", "step", "choices", "was", "doc", "flags", "uniform", "decimals", "in"}

func (p *Property) set(name, text string) error {
	var err error
	switch strings.ToLower(name) {
	case "type":
		var kind Kind
		kind, err = parseKind(text)
		kind.apply(p)
	case "min":
		p.low, err = p.amount(text)
	case "max":
		p.high, err = p.amount(text)
	case "step":
		p.step, err = p.amount(text)
	case "choices":
		p.choices, err = splitList(text)
		if len(p.choices) > 0 && (p.kind == Untyped || p.kind == String || p.goType != nil) {
			p.kind = Enum
		}
	case "was":
		var former []string
		former, err = splitList(text)
		p.addFormer(former)
	case "in":
		In(text).apply(p)
	case "doc":
		p.doc = text
	case "flags":
		var flags Flags
		flags, err = parseFlags(text)
		flags.apply(p)
	case "uniform":
		p.uniform, err = parseBool(text)
	case "decimals":
		var n int
		if n, err = Parse[int](text); err == nil {
			Decimals(n).apply(p)
		}
	default:
		return fmt.Errorf("unknown setting %s%s", report.Quote(name), diag.DidYouMean(name, slices.Values(settingNames)))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// amount reads a bound or a step. A duration's may have a unit.
func (p *Property) amount(text string) (float64, error) {
	n, err := parseFloat(text, 64)
	if !usable(err) && p.kind == Duration {
		d, err := parseDuration(text)
		return d.Seconds(), err
	}
	return n, err
}
