// Package query parses a designer's search, and tests objects against it. A search looks like this:
//
//	crane hp>50 class=enemy !"old gate"
//
// An object matches if it fits all terms. The package also defines how the values of each kind are
// ordered.
package query

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// operator is how a term compares. It is empty for a word.
type operator string

const (
	equal    operator = "="
	unequal  operator = "!="
	contains operator = "~"
	less     operator = "<"
	atMost   operator = "<="
	greater  operator = ">"
	atLeast  operator = ">="
)

// operatorSigns are the characters that operators are made of.
const operatorSigns = "=!~<>"

// mostTerms bounds the work for each object.
const mostTerms = 32

// term is a word, or a comparison of a property with a value.
type term struct {
	property string
	operator operator
	// text is the word or the value as typed, and folded the same in lower case.
	text, folded string
	// negated is true for a word that an object must not have.
	negated bool
	// steps is the property split at its dots.
	steps []string
	// numbers is the value of a comparison, if that is numbers.
	numbers []float64
}

// Query is a list of terms. Without any it fits every object.
type Query struct {
	terms   []term
	numbers Numbers
}

// Parse reads a query. Its error says what to type instead.
func Parse(text string, numbers Numbers) (*Query, error) {
	q, in := &Query{numbers: numbers}, &scanner{strings.TrimSpace(text)}
	for in.rest != "" {
		t, err := in.term()
		if err == nil {
			err = q.complete(&t)
		}
		if err != nil {
			return nil, err
		}
		q.terms = append(q.terms, t)
		if len(q.terms) > mostTerms {
			return nil, fmt.Errorf("a search has %d words and comparisons at most", mostTerms)
		}
	}
	return q, nil
}

func (q *Query) complete(t *term) error {
	t.folded, t.steps = strings.ToLower(t.text), strings.Split(t.property, ".")
	t.numbers = q.typedNumbers(t.text)
	if t.orders() && len(t.numbers) != 1 {
		return fmt.Errorf("%.40s%s needs one number, and %.40q is not that; decimals follow a point", t.property, t.operator, t.text)
	}
	return nil
}

func (t *term) orders() bool {
	return t.operator == less || t.operator == atMost || t.operator == greater || t.operator == atLeast
}

// scanner has the text that is left, which starts with no space.
type scanner struct{ rest string }

func (s *scanner) skip(bytes int) { s.rest = strings.TrimLeftFunc(s.rest[bytes:], unicode.IsSpace) }

func (s *scanner) term() (term, error) {
	negated := len(s.rest) > 1 && s.rest[0] == '!' && !s.atOperator()
	if negated {
		s.skip(1)
	}
	if s.atOperator() {
		return term{}, fmt.Errorf("%.40q needs a property before it, as in hp>50", s.rest)
	}
	word, err := s.word(true)
	if err != nil || !s.atOperator() {
		return term{text: word, negated: negated}, err
	}
	t := term{property: word}
	if t.operator, err = s.operator(); err != nil {
		return term{}, err
	}
	switch {
	case negated:
		return term{}, fmt.Errorf("! goes before a word; for a property write %.40s!=", word)
	case s.rest == "":
		return term{}, fmt.Errorf(`%.40s%s needs a value after it; "" is the empty one`, word, t.operator)
	}
	t.text, err = s.word(false)
	return t, err
}

// atOperator reports whether an operator comes next. A lone ! is none.
func (s *scanner) atOperator() bool {
	return s.rest != "" && strings.IndexByte("=~<>", s.rest[0]) >= 0 || strings.HasPrefix(s.rest, "!=")
}

// misspeltOperators has what people write in place of an operator.
var misspeltOperators = map[string]operator{"=>": atLeast, "=<": atMost, "<>": unequal, "=!": unequal, "=~": contains, "~=": unequal}

func (s *scanner) operator() (operator, error) {
	signs := s.rest[:len(s.rest)-len(strings.TrimLeft(s.rest, operatorSigns))]
	s.skip(len(signs))
	switch o := operator(signs); o {
	case "==":
		return equal, nil
	case equal, unequal, contains, less, atMost, greater, atLeast:
		return o, nil
	}
	if meant, known := misspeltOperators[signs]; known {
		return "", fmt.Errorf("%q is no comparison; did you mean %q?", signs, meant)
	}
	return "", fmt.Errorf("%.10q is no comparison; there are = != < <= > >= and ~", signs)
}

// word reads up to a space, or what is between quotes.
func (s *scanner) word(endsAtOperator bool) (string, error) {
	if inside, quoted := strings.CutPrefix(s.rest, `"`); quoted {
		word, _, closed := strings.Cut(inside, `"`)
		if !closed {
			return "", fmt.Errorf("the quote before %.40q is not closed", word)
		}
		s.skip(len(word) + len(`""`))
		return word, nil
	}
	end := 0
	for end < len(s.rest) {
		r, size := utf8.DecodeRuneInString(s.rest[end:])
		if unicode.IsSpace(r) || endsAtOperator && (&scanner{s.rest[end:]}).atOperator() {
			break
		}
		end += size
	}
	word := s.rest[:end]
	s.skip(end)
	return word, nil
}
