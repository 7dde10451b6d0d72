package yamlfile

import (
	"strings"

	"github.com/propbag/propbag/internal/datatree"
)

// These stand for the end of a word or a list that has none.
const (
	notSimple = -1 // something else stands there
	cutShort  = -2 // the text ends inside the list
)

// nextItem goes over spaces, line ends and comments.
func nextItem(text string, at int) int {
	at = skipAny(text, at, " \r\n")
	for strings.HasPrefix(text[at:], "#") && blankAt(text, at-1) {
		end := datatree.LineEnd(text, at)
		if strings.ContainsAny(text[at:end], lineEnds) { // only the parser's own line ends are left
			break
		}
		at = skipAny(text, end, " \r\n")
	}
	return at
}

// wordOrList returns the end of a simple word, or of lists of such words that nest to
// a height, and the number of values.
func wordOrList(text string, start, height int) (end, values int) {
	if height > 0 && strings.HasPrefix(text[start:], "[") {
		end, values = wordList(text, start, height)
		return end, values + 1
	}
	end = wordEnd(text, start)
	if word := text[start:end]; strings.Trim(word, "-.") == "" || strings.EqualFold(word, "null") {
		return notSimple, 0
	}
	return end, 1
}

// wordEnd returns the end of a bare word, or of one in quotes that JSON would read
// the same. It returns start if there is neither.
func wordEnd(text string, start int) int {
	end := start
	if start == len(text) || !isQuote(text[start]) {
		for end < len(text) && isWordByte(text[end]) {
			end++
		}
		return end
	}
	for end++; end < len(text) && text[end] >= ' ' && text[end] <= '~' && text[end] != '\\' && text[end] != '#'; end++ {
		if text[end] == text[start] {
			return end + 1
		}
	}
	return start
}

func wordList(text string, start, height int) (end, values int) {
	at := nextItem(text, start+1)
	for !strings.HasPrefix(text[at:], "]") {
		if at == len(text) {
			return cutShort, values
		}
		itemEnd, inner := wordOrList(text, at, height-1)
		values += inner
		if itemEnd < 0 {
			return itemEnd, values
		}
		at = nextItem(text, itemEnd)
		if strings.HasPrefix(text[at:], ",") {
			at = nextItem(text, at+1)
		} else if at < len(text) && text[at] != ']' {
			return notSimple, 0
		}
	}
	return at + 1, values
}

func isWordByte(c byte) bool {
	return c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c == '.' || c == '-' || c == '+' || c == '_'
}
