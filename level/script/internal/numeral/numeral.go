// Package numeral converts between numbers and text as Lua 5.1 does, which is as
// C does. gopher-lua follows Go, where "010" is 8 and "1_0" is 10.
package numeral

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

const spaces = " \t\n\v\f\r"

// Parse reads a decimal or hexadecimal number, with spaces around it or not.
func Parse(text string) (float64, bool) {
	digits, sign := cutSign(strings.Trim(text, spaces))
	if digits == "" || digits[0] == '+' || digits[0] == '-' || strings.Contains(digits, "_") {
		return 0, false
	}
	if hasHexPrefix(digits) && !strings.ContainsAny(digits, "pP") {
		digits += "p0" // Go wants an exponent.
	}
	n, err := strconv.ParseFloat(digits, 64)
	return sign * n, err == nil || errors.Is(err, strconv.ErrRange)
}

// ParseInBase reads a whole number in a base from 2 to 36.
func ParseInBase(text string, base int) (float64, bool) {
	digits, sign := cutSign(strings.Trim(text, spaces))
	if base == 16 && hasHexPrefix(digits) {
		digits = digits[2:]
	}
	n, err := strconv.ParseUint(digits, base, 64)
	return sign * float64(n), err == nil || errors.Is(err, strconv.ErrRange)
}

func cutSign(text string) (digits string, sign float64) {
	if digits, ok := strings.CutPrefix(text, "-"); ok {
		return digits, -1
	}
	return strings.TrimPrefix(text, "+"), 1
}

func hasHexPrefix(digits string) bool {
	return strings.HasPrefix(digits, "0x") || strings.HasPrefix(digits, "0X")
}

// Format writes a number with up to 14 digits.
func Format(n float64) string {
	switch {
	case math.IsNaN(n):
		return "nan"
	case math.IsInf(n, 1):
		return "inf"
	case math.IsInf(n, -1):
		return "-inf"
	case n != 0 && n == math.Trunc(n) && math.Abs(n) < 1e14:
		return strconv.FormatInt(int64(n), 10) // the same text, sooner
	}
	return strconv.FormatFloat(n, 'g', 14, 64)
}
