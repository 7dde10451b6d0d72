package datatree

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

var (
	jsonLiteral = regexp.MustCompile(`^(?:true|false|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?)$`)
	// retyped is what some YAML reader takes for a boolean, a number or a date.
	retyped = regexp.MustCompile(`^(?i:y|n|yes|no|on|off|true|false|=|[-+]?\.(?:inf|nan)|[-+]?\.?\d\S*|\d{4}-\d+-\d+ .*)$`)
	// stable is the part of those that it would write back as they are, or nearly.
	stable = regexp.MustCompile(`^(?:true|false|-?(?:0|[1-9]\d{0,14})?(?:\.0|\.\d*[1-9])?)$`)
)

// IsLiteral reports whether a text is a number or a boolean as JSON spells them.
func IsLiteral(text string) bool { return jsonLiteral.MatchString(text) }

// IsNull reports whether YAML takes a bare text for null.
func IsNull(text string) bool {
	return text == "~" || text == "null" || text == "Null" || text == "NULL"
}

// YAMLStyle returns the plainest style in which other programs, too, read a text as it is.
func YAMLStyle(text string) Style {
	switch {
	case strings.Contains(text, "\n"):
		return Block
	case retyped.MatchString(text) && !stable.MatchString(text):
		return DoubleQuoted
	}
	return Bare
}

func unprintable(r rune) bool { return !unicode.IsGraphic(r) }

// plain reports whether YAML reads a text back without quotes.
func plain(text string, inFlow bool) bool {
	switch {
	case text == "", text == "<<", text == "-", IsNull(text), text != strings.TrimSpace(text),
		strings.ContainsAny(text[:1], "?:,[]{}#&*!|>'\"%@`"), strings.HasSuffix(text, ":"),
		strings.HasPrefix(text, "- "), strings.HasPrefix(text, "---"), strings.HasPrefix(text, "..."),
		strings.Contains(text, ": "), strings.Contains(text, " #"), strings.ContainsFunc(text, unprintable):
		return false
	}
	return !inFlow || !strings.ContainsAny(text, ",[]{}:?")
}

// literalBlock returns a text as a | scalar, if it can be one.
func literalBlock(text, lineStart string) (string, bool) {
	body, clipped := strings.CutSuffix(text, "\n")
	if !strings.Contains(text, "\n") || body == "" || body != strings.TrimSpace(body) {
		return "", false
	}
	var b strings.Builder
	if b.WriteString("|"); !clipped {
		b.WriteString("-")
	}
	for line := range strings.SplitSeq(body, "\n") {
		if strings.HasSuffix(line, " ") || strings.ContainsFunc(line, unprintable) {
			return "", false
		}
		if line == "" {
			b.WriteString(strings.TrimRight(lineStart, " "))
		} else {
			b.WriteString(lineStart + line)
		}
	}
	return b.String(), true
}

// spell returns a scalar on one line.
func spell(n *Node, yaml, inFlow bool) string {
	switch {
	case n.Kind == Null:
		return "null"
	case n.Style == Bare && (IsLiteral(n.Text) || yaml && plain(n.Text, inFlow)):
		return n.Text
	case n.Style != SingleQuoted || strings.ContainsFunc(n.Text, unprintable):
	case yaml:
		return "'" + strings.ReplaceAll(n.Text, "'", "''") + "'"
	case !strings.ContainsAny(n.Text, `'\`):
		return "'" + n.Text + "'"
	}
	return quote(n.Text)
}

// quote uses only the escapes that JSON and YAML share.
func quote(text string) string {
	b := append(make([]byte, 0, len(text)+2), '"')
	for _, r := range text {
		if r >= ' ' && r <= '~' && r != '"' && r != '\\' {
			b = append(b, byte(r))
		} else if i := strings.IndexRune("\"\\\n\r\t", r); i >= 0 {
			b = append(b, '\\', `"\nrt`[i])
		} else if r <= 0xFFFF && unprintable(r) {
			b = fmt.Appendf(b, `\u%04x`, r)
		} else {
			b = append(b, string(r)...)
		}
	}
	return string(append(b, '"'))
}
