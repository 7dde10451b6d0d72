package yamlfile

import (
	"strings"

	"github.com/propbag/propbag/internal/datatree"
)

func isQuote(c byte) bool { return c == '"' || c == '\'' }

// blankAt is also true at the end of the text.
func blankAt(text string, at int) bool {
	return at >= len(text) || text[at] == ' ' || text[at] == '\n' || text[at] == '\r' || text[at] == '\t'
}

// isIn is quicker than strings.IndexByte for a set of a few bytes.
func isIn(set string, c byte) bool {
	for i := range len(set) {
		if set[i] == c {
			return true
		}
	}
	return false
}

// skipAny returns the offset of the first byte from at on that is not in a set.
func skipAny(text string, at int, set string) int {
	for at < len(text) && isIn(set, text[at]) {
		at++
	}
	return at
}

// quotedEnd returns the end of the scalar whose quote is at start.
func quotedEnd(text string, start int) int {
	quote := text[start]
	for at := start + 1; at < len(text); at++ {
		if text[at] == '\\' && quote == '"' || quote == '\'' && strings.HasPrefix(text[at:], "''") {
			at++
		} else if text[at] == quote {
			return at + 1
		}
	}
	return len(text)
}

// plainEnd returns where a scalar without quotes ends: at a key's colon, a comment,
// or one of some further bytes.
func plainEnd(text string, start int, ends string) int {
	for at := start; at < len(text); at++ {
		c := text[at]
		if c == ':' && blankAt(text, at+1) || c == '#' && at > 0 && blankAt(text, at-1) || isIn(ends, c) {
			return at
		}
	}
	return len(text)
}

// plainKind takes an alias for a single value, whatever it stands for.
func plainKind(spelling string) datatree.Kind {
	if datatree.IsNull(strings.TrimSpace(spelling)) {
		return datatree.Null
	}
	return datatree.Scalar
}

// keyText leaves escapes as they are, since no key that is looked for needs one.
func keyText(spelling string) string { return strings.Trim(spelling, "\"' \t") }
