package tiled

import (
	"strconv"
	"strings"

	"github.com/propbag/propbag/classdef"
)

func parses[T any](text string) bool {
	_, err := classdef.Parse[T](text)
	return err == nil
}

// These know at a glance what Tiled itself writes, and ask about anything else.

func isInt(text string) bool { return isDigits(strings.TrimPrefix(text, "-")) || parses[int64](text) }

func isFloat(text string) bool {
	whole, fraction, hasPoint := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	return isDigits(whole) && (!hasPoint || isDigits(fraction)) || parses[float64](text)
}

func isBool(text string) bool { return text == "true" || text == "false" || parses[bool](text) }

// isDigits reports whether a text is digits, and few enough for an int64.
func isDigits(text string) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return text != "" && len(text) <= 18
}

func parseID(text string) (uint32, bool) {
	if isDigits(text) {
		id, err := strconv.ParseUint(text, 10, 32)
		if err == nil {
			return uint32(id), true
		}
	}
	if id, err := classdef.Parse[uint32](text); err == nil {
		return id, true
	}
	return 0, false
}
