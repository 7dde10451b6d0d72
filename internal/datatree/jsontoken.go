package datatree

import (
	"iter"
	"strings"

	"github.com/propbag/propbag/internal/conflict"
)

// token is a piece of JSON. Its kind is the punctuation itself, or one of these.
type token struct {
	kind byte
	// plain is true of a word, and of printable ASCII in double quotes without escapes.
	plain bool
	Span
}

const (
	endToken     = 0
	stringToken  = '"'
	commentToken = '/'
	wordToken    = 'w'
	openToken    = '!' // a string or a comment that is never closed
)

// nextToken returns the first token at or after an offset of any text, however malformed.
func nextToken(text string, at int) token {
	at = skipSpace(text, at)
	if at == len(text) {
		return token{kind: endToken, Span: Span{at, at}}
	}
	t := token{kind: text[at], Span: Span{at, at + 1}}
	if t.kind == '"' {
		if end := skipPlain(text, t.End); end < len(text) && text[end] == '"' {
			return token{stringToken, true, Span{at, end + 1}}
		}
	}
	switch rest := text[at:]; {
	case isPunctuation(t.kind):
	case isQuote(t.kind):
		t.kind, t.End = scanString(text, at)
	case strings.HasPrefix(rest, "//"):
		t.End = LineEnd(text, at)
	case strings.HasPrefix(rest, "/*"):
		if n := strings.Index(rest[2:], "*/"); n >= 0 {
			t.End = at + n + 4
		} else {
			t.kind, t.End = openToken, len(text)
		}
	default:
		t.kind, t.plain, t.End = wordToken, true, skipWord(text, t.End)
	}
	return t
}

func skipWord(text string, at int) int {
	for at < len(text) && !endsWord(text[at]) {
		at++
	}
	return at
}

// nextCode is like [nextToken], but passes over comments.
func nextCode(text string, at int) token {
	t := nextToken(text, at)
	for t.kind == commentToken {
		t = nextToken(text, t.End)
	}
	return t
}

func isSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r') }

func isQuote(c byte) bool { return c == '"' || c == '\'' }

func isPunctuation(c byte) bool {
	return c == ',' || c == ':' || c == '{' || c == '}' || c == '[' || c == ']'
}

func endsWord(c byte) bool { return wordEnds[c] }

var wordEnds = func() (ends [256]bool) {
	for i := range ends {
		c := byte(i)
		ends[i] = isPunctuation(c) || isSpace(c) || c == '"' || c == '/'
	}
	return ends
}()

// jsonComments yields the only parts of JSON that may hold whole lines of any text.
func jsonComments(text string) iter.Seq[conflict.Span] {
	return func(yield func(conflict.Span) bool) {
		for t := nextToken(text, 0); t.kind != endToken; t = nextToken(text, t.End) {
			if t.kind == commentToken && !yield(conflict.Span(t.Span)) {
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
		for t := nextCode(text, 0); t.kind != endToken; t = nextCode(text, t.End) {
			switch {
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
				if depth == len(opening) {
					t.End = skipCollection(text, t.End)
				} else {
					depth++
				}
			case '}', ']':
				if depth--; depth < len(opening) {
					return
				}
			}
			key, last = last, t
		}
	}
}

// skipCollection returns the offset after the bracket that closes an open map or list, or
// the end of the text. It makes tokens only of what may hide a bracket.
func skipCollection(text string, at int) int {
	for depth := 1; at < len(text); {
		start := at
		for at < len(text) && !mattersToNesting[text[at]] {
			at++
		}
		if at < len(text) && text[at] == '\'' && at > start && !endsWord(text[at-1]) { // in the middle of a word
			at = skipWord(text, at)
			continue
		}
		t := plainString(text, at)
		if !t.plain {
			t = nextToken(text, at)
		}
		at = t.End
		switch t.kind {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
		if depth == 0 {
			break
		}
	}
	return at
}

var mattersToNesting = [256]bool{'{': true, '}': true, '[': true, ']': true, '"': true, '\'': true, '/': true}
