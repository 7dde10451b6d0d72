package classdef

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cast"
)

// cast does the converting, but it reads "010" as octal, "" as 0 and "1.9" as
// 1, and wraps what overflows. So text is normalised before it, and results are
// checked after it.

// plainDecimal reports whether text is made of digits, points and a leading minus.
func plainDecimal(text string) bool {
	for i := range len(text) {
		if c := text[i]; (c < '0' || c > '9') && c != '.' && (c != '-' || i > 0) {
			return false
		}
	}
	return text != ""
}

var (
	decimal      = regexp.MustCompile(`^[-+]?(?:(?:\d+(?:_\d+)*\.?\d*|\.\d+)(?:e[-+]?\d+)?f?|inf|infinity)$`)
	hexadecimal  = regexp.MustCompile(`^[-+]?0x[0-9a-f]+(?:_[0-9a-f]+)*$`)
	decimalComma = regexp.MustCompile(`^[-+]?\d+,\d+(?:e[-+]?\d+)?$`)
	thousands    = regexp.MustCompile(`^[-+]?[1-9]\d{0,2},\d{3}$`)
)

// normalise returns a number as plain decimal or hexadecimal text. An inexact
// error comes with a result.
func normalise(text string) (string, error) {
	if plainDecimal(text) {
		return text, nil
	}
	s := strings.ToLower(strings.ReplaceAll(strings.TrimSpace(text), "\u2212", "-"))
	switch {
	case s == "":
		return "", bad(text, "is empty, and not a number")
	case s == "true":
		return "1", nil
	case s == "false":
		return "0", nil
	case hexadecimal.MatchString(s):
	case decimal.MatchString(s):
		if !strings.HasSuffix(s, "inf") {
			s = strings.TrimSuffix(s, "f")
		}
	case thousands.MatchString(s):
		return "", bad(text, "is ambiguous: write %s or %s", strings.Replace(s, ",", "", 1), strings.Replace(s, ",", ".", 1))
	case decimalComma.MatchString(s):
		s = strings.Replace(s, ",", ".", 1)
		return s, inexact(text, "has a decimal comma; write %s", s)
	default:
		return "", bad(text, "is not a number")
	}
	return strings.ReplaceAll(strings.TrimPrefix(s, "+"), "_", ""), nil
}

func parseFloat(text string, bits int) (float64, error) {
	s, doubt := normalise(text)
	if s == "" {
		return 0, doubt
	}
	if strings.Contains(s, "x") {
		s += "p0"
	}
	var (
		n   float64
		err error
	)
	if bits == 32 {
		var narrow float32
		narrow, err = cast.ToFloat32E(s)
		n = float64(narrow)
	} else {
		n, err = cast.ToFloat64E(s)
	}
	if err == nil {
		return n, doubt
	}
	if decimal.MatchString(s) {
		return 0, bad(text, "is too large for a float%d", bits)
	}
	return 0, bad(text, "is not a number")
}

// isShortWhole reports whether a text is only a few digits, which cast won't take for octal.
func isShortWhole(text string) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return len(text) == 1 || len(text) > 1 && len(text) < 19 && text[0] != '0'
}

// parseWhole returns a whole number's sign and size, and false if it overflows.
func parseWhole(text string) (negative bool, size uint64, fits bool, doubt error) {
	if isShortWhole(text) {
		size, err := cast.ToUint64E(text)
		return false, size, err == nil, nil
	}
	s, doubt := normalise(text)
	if s == "" {
		return false, 0, true, doubt
	}
	s, negative = strings.CutPrefix(s, "-")
	whole, fraction, _ := strings.Cut(s, ".")
	if !strings.HasPrefix(s, "0x") {
		if whole == "" || !plainDecimal(s) || strings.Contains(fraction, ".") {
			n, err := parseFloat(text, 64)
			if err == nil && n != math.Trunc(n) {
				err = inexact(text, "is not a whole number")
			}
			return negative, uint64(math.Abs(n)), math.Abs(n) < 1<<64, err
		}
		whole = "0" + strings.TrimLeft(whole, "0")
		whole = whole[min(1, len(whole)-1):]
	}
	if strings.Trim(fraction, "0") != "" {
		doubt = inexact(text, "is not a whole number")
	}
	size, err := cast.ToUint64E(whole)
	return negative, size, err == nil, doubt
}

func parseInt(text string, bits int) (int64, error) {
	negative, size, fits, doubt := parseWhole(text)
	limit := uint64(1) << (bits - 1)
	if !fits || size > limit || size == limit && !negative {
		return 0, bad(text, "does not fit in an int%d", bits)
	}
	if negative {
		return int64(-size), doubt
	}
	return int64(size), doubt
}

func parseUint(text string, bits int) (uint64, error) {
	negative, size, fits, doubt := parseWhole(text)
	if negative && size > 0 {
		return 0, bad(text, "is negative")
	}
	if !fits || size > math.MaxUint64>>(64-bits) {
		return 0, bad(text, "does not fit in a uint%d", bits)
	}
	return size, doubt
}

func parseBool(text string) (bool, error) {
	switch s := strings.ToLower(strings.TrimSpace(text)); s {
	case "yes", "on":
		return true, nil
	case "no", "off":
		return false, nil
	case "true", "false", "1", "0":
		return cast.ToBoolE(s)
	}
	n, err := parseFloat(text, 64)
	if err != nil {
		return false, bad(text, "is neither true nor false")
	}
	if n != 0 && n != 1 {
		return true, inexact(text, "is neither 0 nor 1")
	}
	return n == 1, nil
}

// parseDuration takes a bare number as seconds, where cast would take nanoseconds.
func parseDuration(text string) (time.Duration, error) {
	if seconds, doubt := parseFloat(text, 64); usable(doubt) {
		if math.Abs(seconds) >= math.MaxInt64/1e9 {
			return 0, bad(text, "is too long a duration")
		}
		return time.Duration(math.Round(seconds * 1e9)), doubt
	}
	s := strings.ToLower(strings.ReplaceAll(text, "\u2212", "-"))
	if strings.ContainsAny(s, "smh") && !twoNumbers.MatchString(s) {
		if d, err := cast.ToDurationE(strings.Join(strings.Fields(s), "")); err == nil {
			return d, nil
		}
	}
	return 0, bad(text, "is not a duration, such as 1.5 or 250ms")
}

// twoNumbers finds what dropping the spaces of "1 h 30 m" would join into one.
var twoNumbers = regexp.MustCompile(`[\d.][^\pL\d.]+[\d.]`)

// isOrdinary reports whether a number is written with digits alone, and no exponent.
func isOrdinary(n float64) bool { return n == 0 || math.Abs(n) >= 1e-9 && math.Abs(n) < 1e21 }

// formatFloat writes the shortest text that reads back as n. With point set, a
// whole number gets ".0", so that it still looks like a float in a file.
func formatFloat(n float64, bits int, point bool) string {
	var s string
	switch {
	case math.IsInf(n, 1):
		return "inf"
	case math.IsInf(n, -1):
		return "-inf"
	case !isOrdinary(n):
		return strconv.FormatFloat(n, 'e', -1, bits)
	case bits == 32:
		s = cast.ToString(float32(n))
	default:
		s = cast.ToString(n)
	}
	if point && !strings.Contains(s, ".") {
		s += ".0"
	}
	return s
}
