package query

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
)

// Numbers returns the one to four numbers that a value is, or nil.
type Numbers func(bag.Value) []float64

// Subject is an object or a template, as a query sees it.
type Subject struct {
	// Class is nil for a template.
	Class  *classdef.Class
	Values []bag.Value
}

// classProperty stands for the class in a comparison, and for those that it extends.
const classProperty = "class"

// anyStep stands for each index or key in a part's name, as in loot.*.item.
const anyStep = "*"

// Match reports whether all terms fit. Reason is the first value that made one fit, and is
// zero if the name, the template and the class were enough.
func (q *Query) Match(s Subject) (reason bag.Value, fits bool) {
	for i := range q.terms {
		v, found := q.find(&q.terms[i], s)
		if found == q.terms[i].negated {
			return bag.Value{}, false
		}
		if reason.Name == "" && v.Name != "name" && v.Name != "template" {
			reason = v
		}
	}
	return reason, true
}

// find returns the value that fits a term. That is zero where the class does.
func (q *Query) find(t *term, s Subject) (bag.Value, bool) {
	if s.Class != nil && t.fitsClass(s.Class) {
		return bag.Value{}, true
	}
	isGiven := false
	for _, v := range s.Values {
		if t.operator == "" {
			if containsFolded(v.Text, t.folded) {
				return v, true
			}
		} else if component, named := t.names(v.Name); named {
			isGiven = true
			if q.compare(t, v, component) {
				return v, true
			}
		}
	}
	if !isGiven && t.isAlwaysThere() {
		return bag.Value{}, q.compare(t, bag.Value{}, whole)
	}
	return bag.Value{}, false
}

// isAlwaysThere reports whether the property is one that counts as empty where it is missing.
func (t *term) isAlwaysThere() bool {
	return strings.EqualFold(t.property, "name") || strings.EqualFold(t.property, "template")
}

func (t *term) isOfClass() bool { return strings.EqualFold(t.property, classProperty) }

func (t *term) fitsClass(c *classdef.Class) bool {
	switch {
	case t.operator == "", t.operator == contains && t.isOfClass():
		return containsFolded(c.Name(), t.folded)
	case t.orders() || !t.isOfClass():
		return false
	}
	for c != nil && !strings.EqualFold(c.Name(), t.text) {
		c = c.Parent()
	}
	return (c != nil) == (t.operator == equal)
}

// whole is the component of a term that compares all of a value.
const whole = -1

// names reports whether a term is about a property, and about which of its numbers.
func (t *term) names(property string) (component int, named bool) {
	for i, step := range t.steps {
		own, rest, hasMore := strings.Cut(property, ".")
		if step != anyStep && !strings.EqualFold(step, own) {
			return whole, false
		}
		if !hasMore {
			return componentOf(t.steps[i+1:])
		}
		property = rest
	}
	return whole, false
}

func componentOf(steps []string) (component int, ok bool) {
	if len(steps) == 0 {
		return whole, true
	}
	component = slices.Index([]string{"x", "y", "z", "w"}, strings.ToLower(steps[0]))
	return component, len(steps) == 1 && component >= 0
}

func (q *Query) compare(t *term, v bag.Value, component int) bool {
	if t.operator == contains {
		return containsFolded(v.Text, t.folded)
	}
	var numbers []float64
	if t.numbers != nil {
		numbers = q.numbers.of(v)
	}
	if component >= len(numbers) {
		return false
	} else if component != whole {
		numbers = numbers[component : component+1]
	}
	if !t.orders() {
		return t.isEqual(v, numbers) == (t.operator == equal)
	}
	if len(numbers) != 1 {
		return false
	}
	have, want := numbers[0], t.numbers[0]
	switch t.operator {
	case less:
		return have < want
	case atMost:
		return have <= want
	case greater:
		return have > want
	default:
		return have >= want
	}
}

// isEqual goes by meaning, so 2.0 is 2, and yes is true.
func (t *term) isEqual(v bag.Value, numbers []float64) bool {
	switch {
	case numbers != nil:
		return slices.Equal(numbers, t.numbers)
	case strings.EqualFold(strings.TrimSpace(v.Text), t.text):
		return true
	case v.Kind == classdef.Bool || v.Kind == classdef.Color:
		return v.Property.Same(v.Text, t.text)
	}
	return false
}

// of also takes a duration, as seconds.
func (numbers Numbers) of(v bag.Value) []float64 {
	if v.Kind != classdef.Duration {
		return numbers(v)
	}
	if d, err := classdef.Parse[time.Duration](v.Text); err == nil {
		return []float64{d.Seconds()}
	}
	return nil
}

func (q *Query) typedNumbers(text string) []float64 {
	if numbers := q.numbers(bag.Value{Text: text}); numbers != nil || text == "" {
		return numbers
	}
	return q.numbers.of(bag.Value{Text: text, Kind: classdef.Duration})
}

// containsFolded reports whether a text in any letter case has a part that is in lower case.
func containsFolded(text, part string) bool {
	for i := range len(text) {
		if c := text[i]; c >= utf8.RuneSelf || 'A' <= c && c <= 'Z' {
			return strings.Contains(strings.ToLower(text), part)
		}
	}
	return strings.Contains(text, part)
}
