package diag

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Printable escapes what a terminal would act on instead of showing: control
// characters, line ends, changes of writing direction and invalid UTF-8.
func Printable(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, unprintable) {
		return text
	}
	var b strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if unprintable(r) || r == utf8.RuneError && size == 1 {
			b.WriteString(strings.Trim(strconv.QuoteToASCII(text[:size]), `"`))
		} else {
			b.WriteRune(r)
		}
		text = text[size:]
	}
	return b.String()
}

func unprintable(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxASCII && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Printer shows diagnostics to a person.
type Printer struct {
	// Line returns the text of the line at a position, to be shown with a caret.
	// If it is nil or returns "", the message stands alone.
	Line func(Position) string
	// Color turns ANSI colours on.
	Color bool
}

// Print writes one diagnostic.
func (p Printer) Print(w io.Writer, d Diagnostic) error {
	colour := [...]string{Note: "1;36", Warning: "1;33", Error: "1;31"}[min(d.Severity, Error)]
	var b strings.Builder
	if place := d.Pos.String(); place != "" {
		b.WriteString(p.paint("1", Printable(place)+":") + " ")
	}
	fmt.Fprintf(&b, "%s %s\n", p.paint(colour, d.Severity.String()+":"), Printable(d.Message))
	if p.Line != nil && d.Pos.Line > 0 && d.Pos.Column > 0 {
		if line := p.Line(d.Pos); strings.TrimSpace(line) != "" {
			before, after := excerpt(line, d.Pos.Column)
			fmt.Fprintf(&b, "    %s%s\n    %*s%s\n", before, after, cells(before), "", p.paint(colour, "^"))
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}

func (p Printer) paint(code, text string) string {
	if !p.Color {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// excerpt splits a line at a column and clips both halves to fit a terminal.
func excerpt(line string, column int) (before, after string) {
	const reach = 56
	runes := []rune(strings.ReplaceAll(line, "\t", " "))
	at := min(column-1, len(runes))
	from, to := max(at-reach, 0), min(at+reach, len(runes))
	before = strings.TrimLeft(Printable(string(runes[from:at])), " ")
	after = Printable(string(runes[at:to]))
	if from > 0 {
		before = "..." + before
	}
	if to < len(runes) {
		after += "..."
	}
	return before, after
}

// cells returns the number of terminal cells that text fills.
func cells(text string) int {
	n := 0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			n += 2
		case !unicode.Is(unicode.Mn, r):
			n++
		}
	}
	return n
}
