package inspector

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
)

// field reads a property's text as numbers, and changes one of them. It parses
// the text itself, since a failed getter would warn in the game's log.
type field struct {
	name, text  string
	kind        classdef.Kind
	declaration *classdef.Property
	parsed      []float64
}

func fieldOf(v bag.Value) field {
	return field{name: v.Name, text: v.Text, kind: v.Kind, declaration: v.Property}
}

func usable(err error) bool {
	e, ok := errors.AsType[*classdef.ValueError](err)
	return err == nil || ok && e.Usable
}

func infinite(x float64) bool { return math.IsInf(x, 0) || math.IsNaN(x) }

// numbers returns the one to four numbers that a game would read, or nil.
func (f *field) numbers() []float64 {
	if f.parsed != nil || f.text == "" {
		return f.parsed
	}
	var (
		all  [4]float64
		size int
		err  error
	)
	switch f.kind {
	case classdef.Int, classdef.Uint, classdef.Float:
		size, err = 1, f.declaration.Decode(f.text, &all[0])
	case classdef.Vec2:
		size, err = 2, f.declaration.Decode(f.text, (*[2]float64)(all[:]))
	case classdef.Vec3:
		size, err = 3, f.declaration.Decode(f.text, (*[3]float64)(all[:]))
	case classdef.Vec4:
		size, err = 4, f.declaration.Decode(f.text, &all)
	case classdef.Untyped, classdef.String:
		f.parsed = numbersIn(f.text)
	}
	if size > 0 && usable(err) && !slices.ContainsFunc(all[:], infinite) {
		f.parsed = all[:size]
	}
	return f.parsed
}

// numbersIn returns nil unless a text is one to four numbers, beyond doubt.
func numbersIn(text string) []float64 {
	var (
		all [4]float64
		err error
	)
	size := len(spansIn(text))
	switch size {
	case 1:
		all[0], err = classdef.Parse[float64](text)
	case 2:
		*(*[2]float64)(all[:]), err = classdef.Parse[[2]float64](text)
	case 3:
		*(*[3]float64)(all[:]), err = classdef.Parse[[3]float64](text)
	case 4:
		all, err = classdef.Parse[[4]float64](text)
	default:
		return nil
	}
	if err != nil || slices.ContainsFunc(all[:], infinite) {
		return nil
	}
	return all[:size]
}

// spansIn returns where a text's words start and end, but no more than five.
func spansIn(text string) (spans [][2]int) {
	separates := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;()[]{}", r) }
	for at := 0; len(spans) < 5; {
		rest := strings.TrimLeftFunc(text[at:], separates)
		if rest == "" {
			break
		}
		start := len(text) - len(rest)
		if at = len(text); strings.ContainsFunc(rest, separates) {
			at = start + strings.IndexFunc(rest, separates)
		}
		spans = append(spans, [2]int{start, at})
	}
	return spans
}

// parts returns the text of each number, as typed where it was. Spans is nil
// unless the text has exactly one word for each.
func (f *field) parts() (parts []string, spans [][2]int) {
	numbers := f.numbers()
	if spans = spansIn(f.text); len(spans) != len(numbers) {
		spans = nil
	}
	for i, n := range numbers {
		parts = append(parts, strconv.FormatFloat(n, 'f', -1, 64))
		if spans != nil {
			parts[i] = f.text[spans[i][0]:spans[i][1]]
		}
	}
	return parts, spans
}

// replace changes one number, and keeps the spelling of the rest.
func (f *field) replace(component int, number string) error {
	if _, err := classdef.Parse[float64](number); err != nil {
		return err
	}
	parts, spans := f.parts()
	number = strings.TrimSpace(number)
	switch {
	case component < 0 || component >= len(parts):
		return fmt.Errorf("%.60q has no component %d; they count from 0", f.text, component)
	case len(spansIn(number)) != 1:
		return fmt.Errorf("write %.60q with a decimal point", number)
	case spans != nil:
		f.text = f.text[:spans[component][0]] + number + f.text[spans[component][1]:]
	default:
		parts[component] = number
		f.text = strings.Join(parts, " ")
	}
	f.parsed = nil
	return nil
}

// number returns one of the numbers, or 0 if there are too few.
func (f *field) number(component int) float64 {
	if numbers := f.numbers(); component < len(numbers) {
		return numbers[component]
	}
	return 0
}

// setNumber is replace for a number that was computed. It is rounded if it must be whole.
func (f *field) setNumber(component int, to float64, whole bool) error {
	if whole || f.kind == classdef.Int || f.kind == classdef.Uint {
		to = float64(int64(math.Round(to)))
	}
	number := strconv.FormatFloat(to, 'f', -1, 64)
	switch parts, _ := f.parts(); {
	case component >= len(parts): // replace says so
	case f.number(component) == to:
		return nil
	case strings.Contains(parts[component], ".") && !strings.Contains(number, ".") && f.declaration == nil:
		number += ".0" // it stays a number with decimals to whoever infers its kind
	}
	return f.replace(component, number)
}

// isShortPosition reports whether it is like pos="0.0", which leaves out y and z.
func (f *field) isShortPosition() bool {
	return f.kind == classdef.Untyped && strings.EqualFold(f.name, "pos") && len(f.numbers()) == 1
}

// pad adds zeros until there are count numbers.
func (f *field) pad(count int) {
	zero := " 0"
	if strings.Contains(f.text, ".") {
		zero = " 0.0"
	}
	f.text = strings.TrimSpace(f.text) + strings.Repeat(zero, count-len(f.numbers()))
	f.parsed = nil
}
