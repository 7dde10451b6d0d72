package tiled

import (
	"iter"
	"strings"
)

// token is a string, or any other byte outside comments and white space.
type token struct{ start, end, depth int }

// tokens skims text that may be JSON, without checking it.
func tokens(text string) iter.Seq[token] {
	return func(yield func(token) bool) {
		for i, depth := 0, 0; i < len(text); {
			start := i
			i++
			switch rest := text[start:]; {
			case rest[0] <= ' ':
				continue
			case strings.HasPrefix(rest, "//"):
				i = past(text, start+2, "\n")
				continue
			case strings.HasPrefix(rest, "/*"):
				i = past(text, start+2, "*/")
				continue
			case rest[0] == '"':
				for ; i < len(text) && text[i] != '"'; i++ {
					if text[i] == '\\' {
						i++
					}
				}
				i = min(i+1, len(text))
			case rest[0] == '{', rest[0] == '[':
				depth++
			case rest[0] == '}', rest[0] == ']':
				depth--
			}
			if !yield(token{start, i, depth}) {
				return
			}
		}
	}
}

func past(text string, from int, end string) int {
	if i := strings.Index(text[from:], end); i >= 0 {
		return from + i + len(end)
	}
	return len(text)
}

func firstToken(text string) byte {
	for t := range tokens(text) {
		return text[t.start]
	}
	return 0
}

// outerKeys returns the keys of the outermost object, in lower case.
func outerKeys(text string) []string {
	var keys []string
	var last token
	for t := range tokens(text) {
		if t.depth == 1 && text[t.start] == ':' {
			keys = append(keys, strings.ToLower(strings.Trim(text[last.start:last.end], `"`)))
		}
		last = t
	}
	return keys
}
