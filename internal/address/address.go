// Package address parses and writes addresses. An address names an object and perhaps one of its
// properties, as "left/lamp.color" and "/level/crate[2]" do.
package address

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/propbag/propbag/internal/report"
)

// Step is a name, or a class with a place among siblings of that class.
type Step struct {
	Text string
	// Index counts from 1, and is 0 if none is given.
	Index int
}

// Address is a parsed address.
type Address struct {
	// Absolute is true of a path that starts with "/" and the root's class.
	Absolute bool
	Steps    []Step
	// Trail is what stands in braces after the last step's place. It describes the object,
	// so that it can be found when it has another place.
	Trail string
	// Property is all that follows the first unquoted dot.
	Property string
}

const reserved = `./[]"`

// Parse reads an address. In a quoted name, a quote is written twice.
func Parse(text string) (Address, error) {
	var a Address
	fail := func(cause string) (Address, error) {
		return Address{}, fmt.Errorf("bad address %s: %s", report.Quote(text), cause)
	}
	rest := text
	rest, a.Absolute = strings.CutPrefix(rest, "/")
	for {
		var (
			step Step
			ok   bool
		)
		if step.Text, rest, ok = cutName(rest); !ok {
			return fail("a quote is never closed")
		} else if step.Text == "" {
			return fail("a name or class is missing")
		}
		if after, indexed := strings.CutPrefix(rest, "["); indexed {
			var digits string
			digits, rest, ok = strings.Cut(after, "]")
			index, err := strconv.ParseUint(digits, 10, 31)
			if step.Index = int(index); !ok || err != nil || index < 1 {
				return fail("a place is a number from 1 in square brackets")
			}
		}
		a.Steps = append(a.Steps, step)
		if after, described := strings.CutPrefix(rest, "{"); described && step.Index > 0 {
			a.Trail, rest, ok = strings.Cut(after, "}")
			if !ok || a.Trail == "" || strings.HasPrefix(rest, "/") {
				return fail("a description in braces ends the address")
			}
		}
		switch {
		case rest == "":
			return a, nil
		case rest == ".":
			return fail("no property follows the dot")
		case rest[0] == '.':
			a.Property = rest[1:]
			return a, nil
		case rest[0] != '/':
			_, size := utf8.DecodeRuneInString(rest)
			return fail(fmt.Sprintf("unexpected %q; put a name that holds any of %s in double quotes", rest[:size], reserved))
		}
		rest = rest[1:]
	}
}

func cutName(s string) (name, rest string, ok bool) {
	if !strings.HasPrefix(s, `"`) {
		end := strings.IndexAny(s, reserved)
		if end < 0 {
			end = len(s)
		}
		return s[:end], s[end:], true
	}
	for i := 1; i < len(s); i++ {
		if strings.HasPrefix(s[i:], `""`) {
			i++
		} else if s[i] == '"' {
			return strings.ReplaceAll(s[1:i], `""`, `"`), s[i+1:], true
		}
	}
	return "", "", false
}

// String spells the step, quoted if it must be.
func (s Step) String() string {
	text := s.Text
	if strings.ContainsAny(text, reserved) {
		text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	if s.Index > 0 {
		text += "[" + strconv.Itoa(s.Index) + "]"
	}
	return text
}

// String spells the address so that [Parse] reads it back.
func (a Address) String() string {
	var b strings.Builder
	for i, s := range a.Steps {
		if i > 0 || a.Absolute {
			b.WriteByte('/')
		}
		b.WriteString(s.String())
	}
	if a.Trail != "" {
		b.WriteString("{" + a.Trail + "}")
	}
	if a.Property != "" {
		b.WriteString("." + a.Property)
	}
	return b.String()
}

// EndsInPlace reports whether the last step goes by class and place.
func (a Address) EndsInPlace() bool { return a.Steps[len(a.Steps)-1].Index > 0 }
