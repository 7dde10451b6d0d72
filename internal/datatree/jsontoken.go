package datatree

import (
	"iter"
	"strings"
)

// token is a piece of JSON. Its kind is the punctuation itself, or one of these.
type token struct {
	kind byte
	Span
}

const (
	stringToken  = '"'
	commentToken = '/'
	wordToken    = 'w'
	openToken    = '!' // a string or a comment that is never closed
)

// tokens splits any text, however malformed.
func tokens(text string) iter.Seq[token] {
	return func(yield func(token) bool) {
		for i := 0; i < len(text); {
			t := token{text[i], Span{i, i + 1}}
			switch rest := text[i:]; {
			case strings.IndexByte(" \t\r\n", t.kind) >= 0:
				i++
				continue
			case strings.IndexByte("{}[]:,", t.kind) >= 0:
			case t.kind == '"' || t.kind == '\'':
				t.kind, t.End = scanString(text, i)
			case strings.HasPrefix(rest, "//"):
				t.End = LineEnd(text, i)
			case strings.HasPrefix(rest, "/*"):
				if n := strings.Index(rest[2:], "*/"); n >= 0 {
					t.End = i + n + 4
				} else {
					t.kind, t.End = openToken, len(text)
				}
			default:
				t.kind, t.End = wordToken, len(text)
				if n := strings.IndexAny(rest[1:], " \t\r\n{}[]:,\"/"); n >= 0 {
					t.End = i + 1 + n
				}
			}
			if i = t.End; !yield(t) {
				return
			}
		}
	}
}

func scanString(text string, start int) (kind byte, end int) {
	for end = start + 1; end < len(text) && text[end] != '\n' && text[end] != '\r'; end++ {
		switch text[end] {
		case text[start]:
			return stringToken, end + 1
		case '\\':
			end++
		}
	}
	return openToken, min(end, len(text))
}

// FirstKeys yields the keys of the map that follows an opening, such as "[{", at
// the start of a JSON text, each with the kind of its value. It goes as far as it
// can in a malformed text, so that it can tell whose error that is.
func FirstKeys(text, opening string) iter.Seq2[string, Kind] {
	return func(yield func(string, Kind) bool) {
		var key, last token
		depth := 0
		for t := range tokens(text) {
			switch {
			case t.kind == commentToken:
				continue
			case depth < len(opening) && t.kind != opening[depth]:
				return
			case depth == len(opening) && last.kind == ':' && key.kind == stringToken:
				kind := map[byte]Kind{'{': Map, '[': List}[t.kind]
				if !yield(text[key.Start+1:key.End-1], kind) {
					return
				}
			}
			switch t.kind {
			case '{', '[':
				depth++
			case '}', ']':
				if depth--; depth < len(opening) {
					return
				}
			}
			key, last = last, t
		}
	}
}
