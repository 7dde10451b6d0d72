package classdef

import (
	"cmp"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

func unbracket(text string) string {
	s := strings.TrimSpace(text)
	if len(s) >= 2 {
		if i := strings.IndexByte("([{", s[0]); i >= 0 && s[len(s)-1] == ")]}"[i] {
			return strings.TrimSpace(s[1 : len(s)-1])
		}
	}
	return s
}

// splitNumbers appends the fields of a vector to buf. A comma separates them,
// unless something else does and each comma stands between two digits.
func splitNumbers(text string, buf []string) []string {
	s := unbracket(text)
	if !strings.ContainsAny(s, ",;") {
		return slices.AppendSeq(buf, strings.FieldsSeq(s))
	}
	fields := strings.FieldsFunc(s, func(r rune) bool { return r == ';' || unicode.IsSpace(r) })
	separates := func(f string) bool {
		return strings.Contains(f, ",") && !decimalComma.MatchString(strings.ReplaceAll(f, "\u2212", "-"))
	}
	if len(fields) > 1 && !slices.ContainsFunc(fields, separates) || !strings.Contains(s, ",") {
		s = strings.ReplaceAll(s, ";", "\x00")
	} else {
		s = strings.NewReplacer(",", "\x00", ";", "\x00").Replace(s)
	}
	for part := range strings.SplitSeq(strings.TrimSuffix(s, "\x00"), "\x00") {
		if strings.TrimSpace(part) == "" {
			buf = append(buf, "") // a gap between separators is a mistake, and must not shift the rest
		}
		buf = slices.AppendSeq(buf, strings.FieldsSeq(part))
	}
	return buf
}

// within restates the error of one field as an error of the whole text.
func within(text string, err error) error {
	e, ok := err.(*ValueError) //nolint:errorlint // made in this package, and never wrapped
	if !ok || e.Text == text {
		return err
	}
	return &ValueError{Text: text, Cause: "holds " + e.quoted() + ", which " + e.Cause, Usable: e.Usable, kind: e.kind}
}

// eachNumber reads a vector of size numbers, and calls set with the text of
// each that is given.
func eachNumber(text string, size int, uniform bool, set func(i int, field string) error) error {
	var buf [4]string
	fields := splitNumbers(text, buf[:0])
	var doubt error
	switch n := len(fields); {
	case n == 0:
		return bad(text, "holds no numbers")
	case n == 1 && uniform:
		fields = slices.Repeat(fields, size)
	case n == 1 && size > 1:
		doubt = inexact(text, "has one number where %d are wanted", size)
	case n > size:
		doubt = inexact(text, "has %d numbers where %d are wanted", n, size)
	}
	for i, field := range fields {
		var err error
		if i < size {
			err = set(i, field)
		} else {
			_, err = parseFloat(field, 64)
		}
		if !usable(err) {
			return within(text, err)
		}
		doubt = cmp.Or(doubt, within(text, err))
	}
	return doubt
}

// parsePlainVector is the fast way to read what most files hold: just the right
// count of short decimals, with single spaces between.
func parsePlainVector(text string, into []float64) bool {
	for i := range into {
		n, size := shortDecimal(text)
		if size == 0 || size < len(text) && text[size] != ' ' {
			return false
		}
		into[i], text = n, text[min(size+1, len(text)):]
	}
	return text == ""
}

// shortDecimal reads a number of up to 15 digits from the start of text, and
// returns its size or 0. Those digits and their power of ten are exact in a
// float64, so their quotient is rounded just as cast's result would be.
func shortDecimal(text string) (n float64, size int) {
	var digits, count, scale int64
	rest, negative := strings.CutPrefix(text, "-")
	for ; size < len(rest); size++ {
		if c := rest[size]; c >= '0' && c <= '9' && count < 15 {
			digits, count, scale = digits*10+int64(c-'0'), count+1, scale*10
			continue
		} else if c != '.' || scale != 0 {
			break
		}
		scale = 1
	}
	if count == 0 {
		return 0, 0
	}
	if n = float64(digits) / float64(max(scale, 1)); negative {
		return -n, size + 1
	}
	return n, size
}

func parseVector(text string, into []float64, uniform bool) error {
	if parsePlainVector(text, into) {
		return nil
	}
	clear(into)
	err := eachNumber(text, len(into), uniform, func(i int, field string) (err error) {
		into[i], err = parseFloat(field, 64)
		return err
	})
	if !usable(err) {
		clear(into)
	}
	return err
}

// bareHex is a colour without its "#", which must not pass for a very bright grey.
var bareHex = regexp.MustCompile(`^\s*(?i:0x[0-9a-f]+|[0-9a-f]{6}|[0-9a-f]{8})\s*$`)

func parseColor(text string) (RGBA, error) {
	c := RGBA{3: 1}
	if digits, ok := strings.CutPrefix(strings.TrimSpace(text), "#"); ok {
		if len(digits) == 3 || len(digits) == 4 {
			var long []byte
			for _, d := range []byte(digits) {
				long = append(long, d, d)
			}
			digits = string(long)
		}
		channels, err := hex.DecodeString(digits)
		if err != nil || len(channels) < 3 || len(channels) > 4 {
			return RGBA{}, bad(text, "is not a colour: \"#\" takes 3, 4, 6 or 8 hexadecimal digits")
		}
		for i, channel := range channels {
			c[i] = float64(channel) / 255
		}
		return c, nil
	}
	if bareHex.MatchString(text) {
		return RGBA{}, bad(text, "is not a colour: hexadecimal digits follow a \"#\"")
	}
	var buf [4]string
	count, channels := len(splitNumbers(text, buf[:0])), 3
	if count > 3 {
		channels = 4
	}
	err := parseVector(text, c[:channels], true)
	if !usable(err) {
		return RGBA{}, err
	}
	if count == 2 {
		err = inexact(text, "has 2 numbers where a colour has 1, 3 or 4")
	}
	return c, err
}
