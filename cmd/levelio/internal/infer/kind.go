package infer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/report"
)

// candidate is a declaration that a property's values may fit.
type candidate struct {
	zero    string
	options []classdef.Option
	*classdef.Property
}

func candidateOf(zero string, options ...classdef.Option) *candidate {
	class := classdef.Define(nil, "candidate", func(b *classdef.Builder) { b.Add("value", zero, options...) })
	return &candidate{zero, options, class.Property("value")}
}

var (
	asBool     = candidateOf("false", classdef.Bool)
	asInt      = candidateOf("0", classdef.Int)
	asFloat    = candidateOf("0", classdef.Float)
	asDuration = candidateOf("0", classdef.Duration)
	asColor    = candidateOf("1 1 1", classdef.Color)
	asVectors  = []*candidate{
		candidateOf("0 0", classdef.Vec2), candidateOf("0 0", classdef.Vec2, classdef.Uniform()),
		candidateOf("0 0 0", classdef.Vec3), candidateOf("0 0 0", classdef.Vec3, classdef.Uniform()),
		candidateOf("0 0 0 0", classdef.Vec4), candidateOf("0 0 0 0", classdef.Vec4, classdef.Uniform()),
	}
)

// evidence is what all classes together show of one property name, in any letter case.
type evidence struct {
	numeric   int
	fractions bool
}

func (c *census) pool() map[string]evidence {
	var all []*property
	for _, class := range c.classes {
		all = append(all, class.order...)
	}
	shown := make([]evidence, len(all))
	game.AtOnce(len(all), func(i int) { shown[i] = all[i].evidence() })
	pooled := map[string]evidence{}
	for i, p := range all {
		e := pooled[p.folded]
		pooled[p.folded] = evidence{e.numeric + shown[i].numeric, e.fractions || shown[i].fractions}
	}
	return pooled
}

func (p *property) evidence() (e evidence) {
	for _, t := range p.order {
		if isNumbers(t.text) {
			e.numeric += t.count()
			e.fractions = e.fractions || strings.Contains(t.text, ".") || asInt.Check(t.text) != nil && asFloat.Check(t.text) == nil
		}
	}
	return e
}

func isNumbers(text string) bool {
	if isPlainNumbers(text) {
		return true
	}
	numbers, err := classdef.Parse[[]float64](text)
	return err == nil && len(numbers) > 0 && !isTruthWord(text)
}

// isPlainNumbers is a quick test for what most numbers are: short decimals with single spaces between.
func isPlainNumbers(text string) bool {
	const mostDigits = 15
	digits, points := 0, 0
	for i := range len(text) {
		switch c := text[i]; {
		case c >= '0' && c <= '9' && digits < mostDigits:
			digits++
		case c == '.' && points == 0:
			points++
		case c == '-' && digits+points == 0 && (i == 0 || text[i-1] == ' '):
		case c == ' ' && digits > 0:
			digits, points = 0, 0
		default:
			return false
		}
	}
	return digits > 0
}

func isTruthWord(text string) bool {
	return strings.ContainsFunc(text, unicode.IsLetter) && asBool.Check(text) == nil
}

func isDuration(text string) bool {
	if !strings.HasSuffix(text, "s") { // "5m" may be metres
		return false
	}
	_, err := time.ParseDuration(text)
	return err == nil
}

// isDamaged reports whether a text is numbers but for one slip of a finger, as ".1]" is.
func isDamaged(text string) bool {
	i := strings.IndexFunc(text, func(r rune) bool { return !strings.ContainsRune("0123456789.- ", r) })
	return !isNumbers(text) && (i >= 0 && isNumbers(text[:i]+text[i+1:]) || isNumbers(strings.Replace(text, "..", ".", 1)))
}

// tolerance is how many of so many values may be strays: none of a few, and else one in fifty.
func tolerance(count int) int {
	if count < 20 {
		return 0
	}
	return max(count/50, 1)
}

// tally returns how many of a property's values pass a test.
func (p *property) tally(is func(string) bool) int {
	n := 0
	for _, t := range p.order {
		if is(t.text) {
			n += t.count()
		}
	}
	return n
}

// shows reports whether more values pass a test than could be strays.
func (p *property) shows(is func(string) bool) bool {
	left := tolerance(p.count())
	for _, t := range p.order {
		if is(t.text) {
			left -= t.count()
		}
		if left < 0 {
			return true
		}
	}
	return false
}

// fits reports whether all values but a few strays are of a kind, and returns those that
// are not. Damaged numbers need less evidence against them than other strays.
func (l *learner) fits(p *property, c *candidate) (misfits []*text, fit bool) {
	strays, damaged := 0, 0
	for _, t := range p.order {
		if c.Check(t.text) == nil {
			continue
		}
		misfits = append(misfits, t)
		if c != asBool && isDamaged(t.text) {
			damaged += t.count()
		} else if strays += t.count(); strays > tolerance(p.count()) {
			return nil, false
		}
	}
	return misfits, damaged <= tolerance(p.count()) || 3*damaged <= l.pooled[p.folded].numeric && 2*damaged <= p.count()+1
}

var colorName = regexp.MustCompile(`(?i)colou?r|tint`)

// candidates returns the kinds that a property's values suggest, the narrowest first.
func (l *learner) candidates(p *property) []*candidate {
	var list []*candidate
	if p.shows(isTruthWord) || tolerance(p.count()) > 0 && len(p.order) == 2 && p.texts["0"] != nil && p.texts["1"] != nil {
		list = append(list, asBool)
	}
	several := func(text string) bool { return asFloat.Check(text) != nil }
	if colorName.MatchString(p.name) && p.shows(several) || p.shows(func(text string) bool { return strings.HasPrefix(text, "#") }) {
		list = append(list, asColor)
	}
	if p.shows(isDuration) {
		list = append(list, asDuration)
	}
	const fewest = 5 // fewer whole numbers don't show that a fraction is wrong
	if e := l.pooled[p.folded]; !e.fractions && e.numeric >= fewest {
		list = append(list, asInt)
	}
	return append(append(list, asFloat), asVectors...)
}

// declare returns a property's default and options, and reports its strays.
func (l *learner) declare(c *class, p *property) (string, []classdef.Option) {
	stray := diag.Diagnostic{Code: diag.BadValue, Class: c.name, Property: p.name}
	for _, kind := range l.candidates(p) {
		misfits, fit := l.fits(p, kind)
		if !fit {
			continue
		}
		for _, t := range misfits {
			l.reject(t.uses, stray, fmt.Sprintf("suspected typo: %s.%s is otherwise of type %v, but %v", c.name, p.name, kind.Kind(), kind.Check(t.text)))
		}
		return defaultOf(c, p, kind), kind.options
	}
	if p.tally(isNumbers) == p.count() {
		return "", []classdef.Option{classdef.List}
	}
	if p.isReference() {
		for _, t := range p.order {
			if t.refers == 0 && t.text != "" {
				l.reject(t.uses, stray, fmt.Sprintf("suspected typo: %s.%s otherwise names one object, but %s does not", c.name, p.name, report.Quote(t.text)))
			}
		}
		return "", []classdef.Option{classdef.Ref}
	}
	if choices := l.choices(p, stray); choices != nil {
		return choices[0], []classdef.Option{classdef.Choices(choices...)}
	}
	return "", []classdef.Option{classdef.String}
}

// defaultOf returns the usual value of a property that every object sets. Of one
// that some leave out, the files show only what the default is not.
func defaultOf(c *class, p *property, kind *candidate) string {
	usual := slices.MaxFunc(p.order, func(a, b *text) int { return a.count() - b.count() })
	switch {
	case p.count() >= c.count() && 2*usual.count() > p.count() && usual.count() > 1 && kind.Check(usual.text) == nil:
		return strings.TrimSpace(usual.text)
	case kind == asBool && p.count() < c.count() && p.tally(func(text string) bool { return kind.Same(text, "false") }) == p.count():
		return "true"
	}
	return kind.zero
}

func (p *property) isReference() bool {
	refers, others := 0, 0
	for _, t := range p.order {
		if refers += t.refers; t.text != "" {
			others += t.count() - t.refers
		}
	}
	return refers > 1 && others <= tolerance(p.count())
}
