package classdef

import (
	"strconv"
	"strings"
	"unicode"
)

// splitList returns a list's items. Commas or semicolons separate them where
// there are any outside quotes, and otherwise spaces do. An item may be in
// double quotes, with Go's escapes.
func splitList(text string) ([]string, error) {
	s := strings.TrimSpace(text)
	if strings.HasPrefix(s, "[") {
		s = unbracket(s)
	}
	separator := unicode.IsSpace
	if hasBareComma(s) {
		separator = isComma
	}
	var items []string
	for s != "" {
		item, end := "", 0
		if s[0] == '"' {
			quoted, err := strconv.QuotedPrefix(s)
			if err != nil {
				return nil, bad(text, "has a quote that is not closed, or a bad escape in one")
			}
			item, _ = strconv.Unquote(quoted)
			s = s[len(quoted):]
			if end = separatorIn(s, separator); strings.TrimSpace(s[:end]) != "" {
				return nil, bad(text, "has text straight after a quoted item")
			}
		} else {
			end = separatorIn(s, separator)
			item = strings.TrimSpace(s[:end])
		}
		items = append(items, item)
		if s = s[end:]; s != "" && isComma(rune(s[0])) {
			s = s[1:]
		}
		s = strings.TrimSpace(s)
	}
	return items, nil
}

func isComma(r rune) bool { return r == ',' || r == ';' }

func separatorIn(s string, separator func(rune) bool) int {
	if i := strings.IndexFunc(s, separator); i >= 0 {
		return i
	}
	return len(s)
}

func hasBareComma(s string) bool {
	quoted := false
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted && (i == 0 || s[i-1] <= ' ')
		case !quoted && isComma(rune(c)):
			return true
		}
	}
	return false
}

func joinList(items []string) string {
	spelled := make([]string, len(items))
	for i, item := range items {
		awkward := func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) || isComma(r) || r == '"' }
		if spelled[i] = item; item == "" || item[0] == '[' || strings.ContainsFunc(item, awkward) {
			spelled[i] = strconv.Quote(item)
		}
	}
	return strings.Join(spelled, " ")
}
