package console

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/propbag/propbag/internal/report"
)

var errOpenQuote = errors.New("a quote is never closed")

func trimStart(text string) string { return strings.TrimLeftFunc(text, unicode.IsSpace) }

// wordEnd returns where the first word ends, and false if a quote is open there.
// Double quotes hold spaces anywhere in a word, as an address needs; single ones
// only around all of it, so that an apostrophe is a letter.
func wordEnd(text string) (int, bool) {
	if strings.HasPrefix(text, "'") {
		if i := strings.IndexByte(text[1:], '\''); i >= 0 {
			return i + 2, true
		}
		return len(text), false
	}
	quoted := false
	for i, r := range text {
		if r == '"' {
			quoted = !quoted
		} else if !quoted && unicode.IsSpace(r) {
			return i, true
		}
	}
	return len(text), !quoted
}

// cutWord returns the first word. Its double quotes stay, being the address's.
func cutWord(text string) (word, rest string, err error) {
	end, closed := wordEnd(text)
	if !closed {
		return "", "", errOpenQuote
	}
	if word, rest = text[:end], text[end:]; strings.HasPrefix(word, "'") {
		if word = word[1 : end-1]; rest != "" && trimStart(rest) == rest {
			return "", "", fmt.Errorf("a space must follow %s", report.Quote(text[:end]))
		}
	}
	return word, trimStart(rest), nil
}

// cutQuoted reads the string that text starts with: in double quotes with Go's
// escapes, or in single quotes with none.
func cutQuoted(text string) (value, rest string, err error) {
	if text[0] == '\'' {
		value, rest, closed := strings.Cut(text[1:], "'")
		if !closed {
			return "", "", errOpenQuote
		}
		return value, rest, nil
	}
	quoted, err := strconv.QuotedPrefix(text)
	if err != nil {
		return "", "", fmt.Errorf("%w, or holds a bad escape; between single quotes a backslash is itself", errOpenQuote)
	}
	value, err = strconv.Unquote(quoted)
	return value, text[len(quoted):], err
}

func startsQuoted(text string) bool { return text != "" && (text[0] == '"' || text[0] == '\'') }

// wholeValue reads the rest of a line as a value. Quotes count only around all
// of it, so that a list of quoted items is taken as typed.
func wholeValue(text string) (string, error) {
	if !startsQuoted(text) {
		return text, nil
	}
	value, rest, err := cutQuoted(text)
	if rest != "" {
		return text, nil
	}
	return value, err
}

// isPair reports whether text starts with NAME=.
func isPair(text string) bool {
	i := strings.IndexFunc(text, func(r rune) bool { return r == '=' || r == '"' || unicode.IsSpace(r) })
	return i > 0 && text[i] == '=' && text[0] != '\''
}

// cutPair reads NAME=VALUE.
func cutPair(text string) (name, value, rest string, err error) {
	if !isPair(text) {
		return "", "", "", fmt.Errorf(`%s is not NAME=VALUE; quote a value that holds a space, as in pos="1 2 3"`, report.Quote(strings.Fields(text)[0]))
	}
	name, value, _ = strings.Cut(text, "=")
	if startsQuoted(value) {
		value, rest, err = cutQuoted(value)
	} else if i := strings.IndexFunc(value, unicode.IsSpace); i >= 0 {
		value, rest = value[:i], value[i:]
	}
	return name, value, trimStart(rest), err
}
