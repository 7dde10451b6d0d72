package xmlsrc

import (
	"encoding/binary"
	"encoding/xml"
	"errors"
	"fmt"
	"math/bits"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/propbag/propbag/internal/textfile"
)

const (
	space = 1 << iota
	nameStart
	namePart
	special // needs a closer look in a value or in text
	underscore
)

var classes = func() (t [256]uint8) {
	for c := range t {
		switch {
		case c >= 'a' && c <= 'z', c >= 'A' && c <= 'Z', c == '_', c == ':', c >= utf8.RuneSelf:
			t[c] = nameStart | namePart
		case c >= '0' && c <= '9', c == '-', c == '.':
			t[c] = namePart
		case c < ' ', c == '"', c == '\'', c == '&', c == '<':
			t[c] = special
		}
	}
	t['_'] |= underscore
	t[0xEF] |= special // starts U+FFFE and U+FFFF
	for _, c := range " \t\r\n" {
		t[c] |= space
	}
	return t
}()

// skipOrdinary returns the place of the next special character, or the end.
func skipOrdinary(src string, i int) int {
	for ; i+8 <= len(src); i += 8 {
		if found := maybeSpecial(src[i : i+8]); found != 0 {
			i += bits.TrailingZeros64(found) / 8
			break
		}
	}
	for i < len(src) && classes[src[i]]&special == 0 {
		i++
	}
	return i
}

// maybeSpecial tests eight bytes at once. The lowest bit of its result lies in the first
// that is special or not ASCII.
func maybeSpecial(eight string) uint64 {
	const each = 0x0101010101010101
	word := binary.LittleEndian.Uint64([]byte(eight))
	// A byte that is less than what is taken from it gets its high bit set.
	controls := word - each*' '
	quotes := (word ^ each*'"') - each
	ampersandsAndApostrophes := (word ^ each*'&') - each*2
	brackets := (word ^ each*'<') - each
	return (word | controls | quotes | ampersandsAndApostrophes | brackets) & (each * 0x80)
}

func skipSpace(src string, i int) int {
	for i < len(src) && classes[src[i]]&space != 0 {
		i++
	}
	return i
}

func skipName(src string, i int) int {
	end, _ := scanName(src, i)
	return end
}

// scanName returns the end of the name at i, and the classes of its characters.
func scanName(src string, i int) (end int, seen uint8) {
	if i >= len(src) || classes[src[i]]&nameStart == 0 {
		return i, 0
	}
	// Comparing as uint spares each character a bounds check.
	for ; uint(i) < uint(len(src)) && classes[src[i]]&namePart != 0; i++ {
		seen |= classes[src[i]]
	}
	return i, seen
}

func legal(r rune) bool {
	return r == '\t' || r == '\n' || r == '\r' || r >= ' ' && r != 0xFFFE && r != 0xFFFF && utf8.ValidRune(r)
}

// Storable returns an error if no XML file can hold text.
func Storable(text string) error {
	for text != "" && (text[0] >= ' ' && text[0] < utf8.RuneSelf || text[0] == '\n') {
		text = text[1:]
	}
	if !utf8.ValidString(text) {
		return errors.New("the text is not valid UTF-8")
	}
	for _, r := range text {
		if !legal(r) {
			return fmt.Errorf("XML cannot hold the character %U", r)
		}
	}
	return nil
}

var predefined = map[string]rune{"amp": '&', "lt": '<', "gt": '>', "quot": '"', "apos": '\''}

// entity reads the reference that src starts with. The size is 0 if there is none.
func entity(src string) (r rune, size int) {
	end := 1
	for end < len(src) && (classes[src[end]]&namePart != 0 || src[end] == '#') {
		end++
	}
	if end == len(src) || src[end] != ';' {
		return 0, 0
	}
	name := src[1:end]
	if r, ok := predefined[name]; ok {
		return r, len(name) + 2
	}
	digits, numeric := strings.CutPrefix(name, "#")
	base := 10
	if hex, ok := strings.CutPrefix(digits, "x"); ok {
		digits, base = hex, 16
	}
	if n, err := strconv.ParseUint(digits, base, 31); numeric && err == nil {
		return rune(n), len(name) + 2
	}
	return 0, 0
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Unescape returns the text that a value's or an element's bytes stand for.
func Unescape(raw string) string {
	if strings.Contains(raw, "\r") {
		raw = lineEnds.Replace(raw)
	}
	if !strings.Contains(raw, "&") {
		return raw
	}
	var b strings.Builder
	for {
		i := strings.IndexByte(raw, '&')
		if i < 0 {
			return b.String() + raw
		}
		r, size := entity(raw[i:])
		if size == 0 {
			r, size = '&', 1
		}
		b.WriteString(raw[:i])
		b.WriteRune(r)
		raw = raw[i+size:]
	}
}

// Escape spells text for use between the given quotes, or with quote 0 as an
// element's text, in a file of the given form.
func Escape(text string, quote byte, form textfile.Form) string {
	blank := quote == 0 && skipSpace(text, 0) == len(text) // raw, it would be taken for layout
	needs := func(r rune) bool {
		return blank || r < ' ' || r == '&' || r == '<' || r == rune(quote) || r == '>' && quote == 0 || !form.Holds(r)
	}
	if !strings.ContainsFunc(text, needs) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if !needs(r) {
			b.WriteRune(r)
		} else if i := strings.IndexRune(`&<>"'`, r); i >= 0 {
			b.WriteString([...]string{"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"}[i])
		} else {
			fmt.Fprintf(&b, "&#%d;", r)
		}
	}
	return b.String()
}

var (
	nameEscape = regexp.MustCompile(`_x([0-9A-Fa-f]{8}|[0-9A-Fa-f]{4})_`)
	// What follows the digits may itself be escaped, and so supply the closing underscore.
	escapeStart = regexp.MustCompile(`^_x[0-9A-Fa-f]{4}`)
)

// EncodeName writes the characters that an XML name forbids as _xHHHH_.
func EncodeName(name string, form textfile.Form) string {
	var b strings.Builder
	for i, r := range name {
		switch {
		case allowedInName(name, i, r) && form.Holds(r):
			b.WriteRune(r)
		case r > 0xFFFF:
			fmt.Fprintf(&b, "_x%08X_", r)
		default:
			fmt.Fprintf(&b, "_x%04X_", r)
		}
	}
	return b.String()
}

func allowedInName(name string, i int, r rune) bool {
	switch {
	case r == '_':
		return !strings.HasPrefix(name[i:], "_x") || !escapeStart.MatchString(name[i:])
	case r == ':':
		return i > 0 && startsName(name[i+1:]) && strings.Count(name, ":") == 1
	case r <= unicode.MaxASCII && i == 0:
		return classes[r]&nameStart != 0
	case r <= unicode.MaxASCII:
		return classes[r]&namePart != 0
	}
	// Readers differ on which letters a name may hold; encoding/xml has the strictest list.
	_, err := xml.NewDecoder(strings.NewReader("<" + string(r) + "/>")).RawToken()
	return err == nil
}

// startsName reports whether a text starts as a name must, after a prefix too.
func startsName(text string) bool { return text != "" && classes[text[0]]&nameStart != 0 }

// DecodeName undoes [EncodeName].
func DecodeName(name string) string {
	if !strings.Contains(name, "_x") {
		return name
	}
	return nameEscape.ReplaceAllStringFunc(name, func(escape string) string {
		if n, err := strconv.ParseUint(escape[2:len(escape)-1], 16, 31); err == nil && utf8.ValidRune(rune(n)) {
			return string(rune(n))
		}
		return escape
	})
}
