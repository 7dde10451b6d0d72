package textfile

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
)

// charset is a text encoding; the zero value is UTF-8.
type charset struct {
	wide  binary.AppendByteOrder // UTF-16
	table *charmap.Charmap       // one byte a character
	// asciiOnly marks an encoding that was guessed or is unknown, in which a new
	// character beyond ASCII might read back as another.
	asciiOnly bool
}

var declaration = regexp.MustCompile(`^\s*<\?(?i:xml)\s[^>]*?(?i:encoding)\s*=\s*["']([^"']*)["']`)

func (f *File) decode(raw string) error {
	switch {
	case strings.HasPrefix(raw, "\xff\xfe\x00\x00"), strings.HasPrefix(raw, "\x00\x00\xfe\xff"):
		return f.refuse("the file is UTF-32; save it as UTF-8")
	case strings.HasPrefix(raw, "\xff\xfe"), len(raw) > 1 && raw[0] != 0 && raw[1] == 0:
		return f.decodeWide(raw, binary.LittleEndian)
	case strings.HasPrefix(raw, "\xfe\xff"), len(raw) > 1 && raw[0] == 0 && raw[1] != 0:
		return f.decodeWide(raw, binary.BigEndian)
	}
	f.Text, f.Form.bom = strings.CutPrefix(raw, "\ufeff")
	declared := ""
	if m := declaration.FindStringSubmatch(f.Text[:min(len(f.Text), 512)]); m != nil {
		declared = m[1]
	}
	valid := utf8.ValidString(f.Text)
	if f.Form.bom || declared == "" || strings.HasPrefix(squeeze(declared), "utf") {
		return f.decodeUnicode(valid, declared)
	}
	ascii := !strings.ContainsFunc(f.Text, func(r rune) bool { return r > unicode.MaxASCII })
	table := tableNamed(declared)
	switch {
	case table != nil && valid && !ascii:
		f.warn(0, fmt.Sprintf("the file declares %s but its bytes are UTF-8, and are read as that; correct the declaration", report.Quote(declared)))
		f.Form.charset.asciiOnly = true
	case table != nil:
		f.decodeTable(table)
	case ascii:
		f.Form.charset.asciiOnly = true
	case strings.HasSuffix(squeeze(declared), "ascii"):
		f.Form.charset.asciiOnly = true
		return f.decodeUnicode(valid, declared)
	default:
		return f.refuse("the encoding " + report.Quote(declared) + " is not supported; save the file as UTF-8")
	}
	return nil
}

// decodeUnicode reads a file that should be UTF-8, but may be an older
// Windows editor's work.
func (f *File) decodeUnicode(valid bool, declared string) error {
	if valid {
		return nil
	}
	bad, mixed := -1, f.Form.bom
	for i := 0; i < len(f.Text); {
		r, size := utf8.DecodeRuneInString(f.Text[i:])
		if r == utf8.RuneError && size == 1 && bad < 0 {
			bad = i
		}
		mixed = mixed || size > 1
		i += size
	}
	if f.Form.bom {
		return report.Errorf(f.Position(bad), diag.Encoding, "byte 0x%02X is not UTF-8, though the file starts with UTF-8's byte order mark", f.Text[bad])
	}
	if mixed {
		f.warn(bad, "the file mixes UTF-8 with another encoding, and is read as Windows-1252; some characters will be wrong")
	} else if declared != "" {
		f.warn(bad, fmt.Sprintf("the file declares %s but is not that, and is read as Windows-1252", report.Quote(declared)))
	}
	f.decodeTable(charmap.Windows1252)
	f.Form.charset.asciiOnly = true
	return nil
}

func (f *File) decodeTable(table *charmap.Charmap) {
	var b strings.Builder
	b.Grow(len(f.Text))
	for i := range len(f.Text) {
		r := table.DecodeByte(f.Text[i])
		if r == utf8.RuneError {
			r = unassigned + rune(f.Text[i])
		}
		b.WriteRune(r)
	}
	f.Text, f.Form.charset.table = b.String(), table
}

// unassigned starts the private-use characters that stand for bytes with no
// meaning in a code page, so that those bytes survive a save.
const unassigned = 0xF700

func (f *File) decodeWide(raw string, order interface {
	binary.ByteOrder
	binary.AppendByteOrder
}) error {
	unit := func(i int) rune { return rune(order.Uint16([]byte(raw[i : i+2]))) }
	var b strings.Builder
	b.Grow(len(raw) / 2)
	i := 0
	for ; i+1 < len(raw); i += 2 {
		r := unit(i)
		if utf16.IsSurrogate(r) {
			if i+3 >= len(raw) {
				break
			}
			if r = utf16.DecodeRune(r, unit(i+2)); r == utf8.RuneError {
				break
			}
			i += 2
		}
		b.WriteRune(r)
	}
	f.Text, f.Form.bom = strings.CutPrefix(b.String(), "\ufeff")
	f.Form.charset.wide = order
	if i < len(raw) {
		return report.Errorf(f.Position(len(f.Text)), diag.Encoding, "the UTF-16 text has half a character here")
	}
	return nil
}

func (f *File) refuse(why string) error {
	return report.Errorf(diag.Position{File: f.Name, Line: 1, Column: 1}, diag.Encoding, "%s", why)
}

func (f *File) warn(offset int, message string) {
	pos := New(f.Name, f.Text).Position(offset) // f's own index must wait for the final text
	f.Warnings = append(f.Warnings, diag.Diagnostic{Pos: pos, Severity: diag.Warning, Code: diag.Encoding, Message: message})
}

func squeeze(name string) string {
	return strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(name))
}

// aliases turn the usual names of code pages into those that charmap has.
var aliases = strings.NewReplacer(
	"ibmcodepage", "ibmcodepage", "cp125", "windows125", "cp874", "windows874", "cp", "ibmcodepage", "ibm", "ibmcodepage",
	"latin2", "iso88592", "latin9", "iso885915", "macroman", "macintosh",
)

func tableNamed(name string) *charmap.Charmap {
	name = aliases.Replace(squeeze(name))
	if name == "iso88591" || name == "latin1" || name == "ansi" {
		return charmap.Windows1252 // as browsers do: files labelled Latin-1 often hold its quotes and euro sign
	}
	for _, e := range charmap.All {
		if table, ok := e.(*charmap.Charmap); ok && squeeze(table.String()) == name {
			return table
		}
	}
	return nil
}

// Holds reports whether r can be written as itself and be read back by anyone.
func (f Form) Holds(r rune) bool {
	switch c := f.charset; {
	case r <= unicode.MaxASCII:
		return true
	case c.asciiOnly:
		return false
	case c.table != nil:
		b, ok := c.table.EncodeRune(r)
		// Bytes from 0x80 to 0xBF could pair with a letter before them into UTF-8.
		return ok && b >= 0xC0
	}
	return true
}

func (c charset) encode(text string) (string, error) {
	var out []byte
	switch {
	case c.wide != nil:
		for _, unit := range utf16.Encode([]rune(text)) {
			out = c.wide.AppendUint16(out, unit)
		}
	case c.table != nil:
		for _, r := range text {
			b, ok := c.table.EncodeRune(r)
			if !ok {
				if b = byte(r & 0xFF); r&^0xFF != unassigned || c.table.DecodeByte(b) != utf8.RuneError {
					return "", fmt.Errorf("the file's encoding, %s, has no %q; save the file as UTF-8 first", c.table, r)
				}
			}
			out = append(out, b)
		}
	default:
		return text, nil
	}
	return string(out), nil
}
