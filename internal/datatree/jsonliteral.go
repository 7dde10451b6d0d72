package datatree

import (
	"encoding/json"
	"regexp"
	"strings"
)

// isWord reports whether a text may stand in JSON without quotes.
func isWord(text string) bool {
	return isTypedNumber(text) || strings.EqualFold(text, "true") || strings.EqualFold(text, "false") || strings.EqualFold(text, "null")
}

// isTypedNumber also takes what people type and JSON forbids: +1, .5, 5. and 010.
func isTypedNumber(text string) bool {
	rest, whole := cutDigits(cutSign(text))
	fraction := false
	if after, dotted := strings.CutPrefix(rest, "."); dotted {
		rest, fraction = cutDigits(after)
	}
	if !whole && !fraction {
		return false
	}
	if rest == "" || rest[0] != 'e' && rest[0] != 'E' {
		return rest == ""
	}
	rest, exponent := cutDigits(cutSign(rest[1:]))
	return exponent && rest == ""
}

func cutSign(text string) string {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[1:]
	}
	return text
}

func cutDigits(text string) (rest string, found bool) {
	i := 0
	for i < len(text) && text[i] >= '0' && text[i] <= '9' {
		i++
	}
	return text[i:], i > 0
}

// unquote returns the text of the string at a span.
func unquote(text string, quoted Span) (string, error) {
	inner := text[quoted.Start+1 : quoted.End-1]
	if !strings.Contains(inner, `\`) {
		return inner, nil
	}
	return unescape(inner, quoted.Start+1)
}

// escapes matches a run of good escapes, or else a backslash.
var escapes = regexp.MustCompile(`(?:\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})+|\\'?`)

func unescape(text string, offset int) (string, error) {
	var b strings.Builder
	end := 0
	for _, m := range escapes.FindAllStringIndex(text, -1) {
		run, plain := text[m[0]:m[1]], "'"
		if run != `\'` && json.Unmarshal([]byte(`"`+run+`"`), &plain) != nil {
			return "", Malformed(offset+m[0], `this backslash starts no escape; write it twice, or in a path write "/"`)
		}
		if strings.Count(plain, "\ufffd") > strings.Count(strings.ToLower(run), `\ufffd`) {
			return "", Malformed(offset+m[0], "an escape here stands for half a character")
		}
		b.WriteString(text[end:m[0]] + plain)
		end = m[1]
	}
	return b.String() + text[end:], nil
}

// ScalarAfter returns the single value of the key at an offset of a sound JSON text. It
// returns nil if the value is of another kind, or if no key stands there.
func ScalarAfter(text string, key int) *Node {
	colon := nextCode(text, nextToken(text, key).End)
	value := nextCode(text, colon.End)
	if !isQuote(text[key]) || colon.kind != ':' || value.kind != stringToken && value.kind != wordToken {
		return nil
	}
	n := &Node{Span: value.Span}
	n.readLiteral(text)
	return n
}

// SpellJSON returns a new scalar as a JSON file has it, and whether that reads back as its text.
func SpellJSON(scalar *Node) (string, bool) {
	spelling := spell(scalar, false, true)
	again := Node{Span: nextToken(spelling, 0).Span}
	again.readLiteral(spelling)
	return spelling, again.End == len(spelling) && again.Kind == Scalar && again.Text == scalar.Text
}
