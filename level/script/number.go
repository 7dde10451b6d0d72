package script

import (
	"math"
	"strconv"
	"strings"

	"github.com/propbag/propbag/level/script/internal/numeral"
)

// noiseless returns the number that Lua prints for n, if the two differ only as
// 0.1 + 0.2 does from 0.3. Any other number is returned as it is.
func noiseless(n float64) float64 {
	const (
		// A float64 keeps any 15 digits, so a number that needs no more may have been typed.
		mostTyped = 15
		// Of Lua's 14 digits the last two must be zeros, or 1/3 would be cut short.
		mostPrinted = 12
		// Above this, 14 digits leave too few for the fraction.
		largest = 1e9
	)
	if n == math.Trunc(n) || math.IsNaN(n) || math.Abs(n) >= largest || digitsOf(n) <= mostTyped {
		return n
	}
	if printed, _ := numeral.Parse(numeral.Format(n)); digitsOf(printed) <= mostPrinted {
		return printed
	}
	return n
}

// digitsOf returns how many digits it takes to write a finite number exactly.
func digitsOf(n float64) int {
	var buffer [32]byte
	digits := 0
	for _, c := range strconv.AppendFloat(buffer[:0], math.Abs(n), 'e', -1, 64) {
		if c == 'e' {
			break
		}
		if c != '.' {
			digits++
		}
	}
	return digits
}

// exactNumbers has the numbers in a level's texts that [noiseless] would change. A script
// that has read one can write it back, or copy it, as it is.
type exactNumbers map[float64]bool

// note takes in the numbers of a property's text.
func (e exactNumbers) note(text string) {
	const shortest, most = 17, 1 << 16 // 16 digits and a point
	if len(text) < shortest {
		return
	}
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return !strings.ContainsRune("+-.eE0123456789", r) }) {
		if len(field) < shortest {
			continue
		}
		if n, err := strconv.ParseFloat(field, 64); err == nil && noiseless(n) != n {
			if len(e) >= most {
				clear(e)
			}
			e[n] = true
		}
	}
}

// toWrite returns the number that the level gets for one of Lua's.
func (e exactNumbers) toWrite(n float64) float64 {
	if e[n] {
		return n
	}
	return noiseless(n)
}
