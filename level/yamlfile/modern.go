package yamlfile

// The parser knows YAML 1.1. What YAML 1.2 adds is respelled for it here.

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/propbag/propbag/internal/datatree"
)

// laterVersion finds the minor number in a %YAML directive at the head of a file.
var laterVersion = regexp.MustCompile(`\A(?:[ \t]*(?:#[^\r\n]*)?[\r\n]|%TAG[^\r\n]*[\r\n])*%YAML[ \t]+1\.(\d)\s`)

// asVersion11 makes a file declare YAML 1.1. The versions differ in the types of
// bare scalars, and here those are all text.
func asVersion11(text string) string {
	m := laterVersion.FindStringSubmatchIndex(text)
	if m == nil {
		return text
	}
	return text[:m[2]] + "1" + text[m[3]:]
}

// pairOrBackslash matches the two escapes that spell one character in JSON, or else
// an escaped backslash, which starts none.
var pairOrBackslash = regexp.MustCompile(`\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}|\\\\`)

// respellPairs replaces each surrogate pair in a text.
func respellPairs(text string, respell func(pair string) string) string {
	return pairOrBackslash.ReplaceAllStringFunc(text, func(match string) string {
		if match == `\\` {
			return match
		}
		return respell(match)
	})
}

// withoutPairs has the same length and structure as a text, and other values.
func withoutPairs(text string) string {
	return respellPairs(text, func(string) string { return `\uFFFD\uFFFD` })
}

// withPairsJoined spells each surrogate pair in the double-quoted scalars of a file
// as one escape. Elsewhere a backslash is itself.
func withPairsJoined(text string, root *datatree.Node) string {
	var b strings.Builder
	end := 0
	for n := range quotedScalars(root) {
		if n.Style == datatree.DoubleQuoted {
			b.WriteString(text[end:n.Start])
			b.WriteString(respellPairs(text[n.Start:n.End], joinPair))
			end = n.End
		}
	}
	return b.String() + text[end:]
}

func joinPair(pair string) string {
	high, _ := strconv.ParseUint(pair[2:6], 16, 16) // the pattern allows only hexadecimal digits
	low, _ := strconv.ParseUint(pair[8:], 16, 16)
	return fmt.Sprintf(`\U%08X`, utf16.DecodeRune(rune(high), rune(low)))
}
