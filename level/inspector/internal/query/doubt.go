package query

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/diag"
)

// mostWords bounds what is kept for a suggestion.
const mostWords = 20_000

// Doubt works out why a query has found nothing. It is shown every subject.
type Doubt struct {
	query      *Query
	terms      []termDoubt
	properties wordSet
}

// termDoubt is what has been seen of one term, taken alone.
type termDoubt struct {
	fits, hasProperty, hasNumber, hasVector bool
	// words are what its text may be a typo of.
	words wordSet
}

type wordSet map[string]bool

func (w wordSet) add(word string) {
	if len(w) < mostWords {
		w[word] = true
	}
}

// Doubt starts to look for the cause.
func (q *Query) Doubt() *Doubt {
	d := &Doubt{q, make([]termDoubt, len(q.terms)), wordSet{classProperty: true}}
	for i := range d.terms {
		d.terms[i].words = wordSet{}
	}
	return d
}

// See takes in one subject.
func (d *Doubt) See(s Subject) {
	for _, v := range s.Values {
		d.properties.add(v.Name)
	}
	for i := range d.terms {
		t, seen := &d.query.terms[i], &d.terms[i]
		if seen.fits {
			continue
		}
		_, found := d.query.find(t, s)
		seen.fits = found != t.negated
		for c := s.Class; c != nil && (t.operator == "" || t.isOfClass()); c = c.Parent() {
			seen.words.add(c.Name())
		}
		for _, v := range s.Values {
			d.seeValue(t, seen, v)
		}
	}
}

func (d *Doubt) seeValue(t *term, seen *termDoubt, v bag.Value) {
	if t.operator == "" {
		seen.addWords(v.Text)
		return
	}
	component, named := t.names(v.Name)
	if !named {
		return
	}
	count := len(d.query.numbers.of(v))
	seen.hasProperty = seen.hasProperty || component < count
	seen.hasNumber = seen.hasNumber || count == 1 || component != whole
	seen.hasVector = seen.hasVector || count > 1
	if t.operator == contains {
		seen.addWords(v.Text)
	} else if count == 0 {
		seen.words.add(v.Text)
	}
}

func (seen *termDoubt) addWords(text string) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		seen.words.add(word)
	}
}

// UnknownError is for a property that no subject has. It matches [bag.ErrUnknown].
type UnknownError struct{ message string }

func (e UnknownError) Error() string { return e.message }
func (UnknownError) Unwrap() error   { return bag.ErrUnknown }

// Verdict returns an error if a term is about a property that nothing has, or else a hint at
// the first term that fits nothing by itself.
func (d *Doubt) Verdict() (hint string, err error) {
	for i, seen := range d.terms {
		if t := &d.query.terms[i]; t.operator != "" && !seen.hasProperty && !seen.fits && !t.isOfClass() && !t.isAlwaysThere() {
			if part := d.partOf(t); part != "" {
				return "", UnknownError{fmt.Sprintf("%.60s has parts; name one, as in %.80s", t.property, part)}
			}
			return "", UnknownError{fmt.Sprintf("nothing here has a property %.60q%s", t.property, d.suggestProperty(t))}
		}
	}
	for i, seen := range d.terms {
		if !seen.fits {
			return seen.hint(&d.query.terms[i]), nil
		}
	}
	if len(d.terms) > 1 {
		return "each of these fits something, but nothing fits them all", nil
	}
	return "", nil
}

// partOf returns a name below a term's property, with a star for each index, or "" if there is none.
// It prefers a member to a list's length or a map's keys.
func (d *Doubt) partOf(t *term) (part string) {
	for _, name := range slices.Sorted(maps.Keys(d.properties)) {
		steps := strings.Split(name, ".")
		if len(steps) <= len(t.steps) {
			continue
		}
		if _, named := t.names(strings.Join(steps[:len(t.steps)], ".")); !named {
			continue
		}
		for i, step := range steps {
			if leadingDigits(step) == step {
				steps[i] = anyStep
			}
		}
		part = strings.Join(steps, ".")
		if last := steps[len(steps)-1]; last != "length" && last != "keys" {
			break
		}
	}
	return part
}

// suggestProperty offers names with the term's own stars and component.
func (d *Doubt) suggestProperty(t *term) string {
	var candidates []string
	for name := range d.properties {
		steps := strings.Split(name, ".")
		for i := range min(len(steps), len(t.steps)) {
			if t.steps[i] == anyStep {
				steps[i] = anyStep
			}
		}
		if _, isComponent := componentOf(t.steps[min(len(steps), len(t.steps)):]); isComponent && len(t.steps) > len(steps) {
			steps = append(steps, t.steps[len(steps)])
		}
		candidates = append(candidates, strings.Join(steps, "."))
	}
	return diag.DidYouMean(t.property, slices.Values(candidates))
}

func (seen *termDoubt) hint(t *term) string {
	meant := diag.DidYouMean(t.text, maps.Keys(seen.words))
	switch {
	case t.negated:
		return fmt.Sprintf("everything has %.60q", t.text)
	case t.operator == "":
		return fmt.Sprintf("nothing has %.60q%s", t.text, meant)
	case t.orders() && !seen.hasNumber && seen.hasVector:
		return fmt.Sprintf("%.60s is several numbers; compare one, as in %.60[1]s.x", t.property)
	case t.orders() && !seen.hasNumber:
		return fmt.Sprintf("%.60s is no number", t.property)
	}
	return fmt.Sprintf("nothing has %.60s%s%.60s%s", t.property, t.operator, t.text, meant)
}
