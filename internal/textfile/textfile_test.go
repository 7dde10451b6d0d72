package textfile

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/propbag/propbag/diag"
)

func pack(t testing.TB, raw string) string {
	t.Helper()
	var b bytes.Buffer
	z := gzip.NewWriter(&b)
	z.Name, z.ModTime = "yård.xml", time.Unix(1e9, 0)
	_, err := io.WriteString(z, raw)
	if err = errors.Join(err, z.Close()); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func declare(name string) string { return "<?xml version='1.0' encoding='" + name + "'?>" }

// roundTrip decodes raw, and checks that it encodes to the same bytes.
func roundTrip(t *testing.T, raw string) *File {
	t.Helper()
	f, err := Decode("f", raw, DefaultLimit)
	if err != nil {
		t.Fatalf("%q: %v", raw, err)
	}
	if again, err := f.Form.Encode(f.Text); err != nil || again != raw {
		t.Fatalf("%q is written back as %q, %v", raw, again, err)
	}
	return f
}

func TestEveryWayOfSavingReadsAsTheCleanText(t *testing.T) {
	for _, c := range []struct {
		encoding.Encoding
		head, word string
	}{
		{unicode.UTF8, "", "é世😀"},
		{unicode.UTF8, declare("UTF-16"), "é"},
		{unicode.UTF8BOM, declare("latin1"), "é世😀"},
		{unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), declare("utf-16"), "é世😀\ufffd"},
		{unicode.UTF16(unicode.BigEndian, unicode.UseBOM), "", "é世😀"},
		{unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "", "é世😀"},
		{unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "", "é世😀"},
		{charmap.Windows1252, "", "é€"},
		{charmap.Windows1252, declare("ISO-8859-1"), "é€"},
		{charmap.Windows1251, declare("CP1251"), "ящик"},
		{charmap.KOI8R, declare("koi8-r"), "ящик"},
		{charmap.CodePage866, declare("IBM866"), "ящик"},
		{charmap.CodePage437, declare("cp437"), "é░"},
		{charmap.ISO8859_2, declare("latin2"), "łąka"},
		{charmap.ISO8859_15, declare("iso-8859-15"), "€"},
		{unicode.UTF8, declare("Shift_JIS"), "plain"},
	} {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			text := c.head + "<a>" + end + c.word + "</a>" + end
			raw, err := c.NewEncoder().String(text)
			if err != nil {
				t.Fatal(err)
			}
			for _, stored := range []string{raw, pack(t, raw)} {
				if f := roundTrip(t, stored); f.Text != text || len(f.Warnings) > 0 || f.Line(2) != c.word+"</a>" {
					t.Errorf("%v: got %q, %v", c.Encoding, f.Text, []diag.Diagnostic(f.Warnings))
				}
			}
		}
	}
}

func TestEveryByteOfEveryCodePageSurvives(t *testing.T) {
	var high []byte
	for b := 0xFF; b >= 0x80; b-- {
		high = append(high, byte(b))
	}
	for _, e := range charmap.All {
		if table, ok := e.(*charmap.Charmap); ok {
			roundTrip(t, declare(table.String())+string(high))
		}
	}
}

func TestDoubtfulEncodingsWarnAndTakeOnlyASCII(t *testing.T) {
	for _, c := range []struct{ raw, ending, warning string }{
		{declare("latin1") + "é", "é", "its bytes are UTF-8"},
		{declare("UTF-8") + "\n\xe9", "é", `f:2:1: warning: the file declares "UTF-8"`},
		{declare("us-ascii") + "\xe9", "é", "Windows-1252"},
		{"é \xe9", "Ã© é", "f:1:3: warning: the file mixes"},
	} {
		f := roundTrip(t, c.raw)
		if !strings.HasSuffix(f.Text, c.ending) || len(f.Warnings) != 1 || !strings.Contains(f.Warnings[0].String(), c.warning) || f.Form.Holds('é') {
			t.Errorf("%q: got %q, %v", c.raw, f.Text, []diag.Diagnostic(f.Warnings))
		}
	}
}

func TestRefusals(t *testing.T) {
	packed := pack(t, "<a/>")
	for raw, want := range map[string]string{
		"\xff\xfe\x00\x00<\x00\x00\x00":      "UTF-32",
		"\xff\xfea\x00b":                     "f:1:2: error: the UTF-16 text has half",
		"\xff\xfe\n\x00\x00\xd8a\x00":        "f:2:1: error: the UTF-16 text has half",
		"\ufeffa\xe9":                        "f:1:2: error: byte 0xE9",
		declare("Shift_JIS") + "\x93\xfa":    "not supported",
		packed + "junk that is not a header": "damaged",
	} {
		if _, err := Decode("f", raw, DefaultLimit); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", raw, err, want)
		}
	}
	for i := 2; i < len(packed); i++ {
		if _, err := Decode("f", packed[:i], DefaultLimit); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Errorf("gzip cut at %d: got %v", i, err)
		}
	}
}

func TestCharacterThatTheEncodingLacksIsAnError(t *testing.T) {
	form := roundTrip(t, declare("latin1")).Form
	for _, r := range "世\uf741" {
		if _, err := form.Encode(string(r)); err == nil || form.Holds(r) {
			t.Errorf("Latin-1 takes %q", r)
		}
	}
}

func TestGzipMembersAndPadding(t *testing.T) {
	f, err := Decode("f", pack(t, "<a")+pack(t, "/>")+"\x00\x00\x00", DefaultLimit)
	if err != nil || f.Text != "<a/>" || f.Form.Plain() || !f.Form.Gzipped(false).Plain() {
		t.Errorf("got %+v, %v", f, err)
	}
}

func isLimit(err error) bool {
	list, _ := errors.AsType[diag.List](err)
	return len(list) == 1 && list[0].Code == diag.Limit
}

func TestGzipBombIsRefusedInLittleMemory(t *testing.T) {
	megabyte := pack(t, strings.Repeat(" ", 1<<20))
	bomb := strings.Repeat(megabyte, 2000)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := Decode("f", bomb, DefaultLimit)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; !isLimit(err) || used > DefaultLimit/2 {
		t.Errorf("got %v after allocating %d bytes", err, used)
	}
	if f, err := Decode("f", strings.Repeat(megabyte, 17), 17<<20); err != nil || len(f.Text) != 17<<20 {
		t.Errorf("a large file at the limit gave %v", err)
	}
}

func TestLimitIsExactWhateverSizeIsClaimed(t *testing.T) {
	for _, size := range []int64{-1, 0, 2, 4} {
		for _, limit := range []int64{4, math.MaxInt64} {
			if got, err := ReadAll("f", iotest.OneByteReader(strings.NewReader("1234")), size, limit); got != "1234" || err != nil {
				t.Errorf("size %d, limit %d: got %q, %v", size, limit, got, err)
			}
		}
		if _, err := ReadAll("f", strings.NewReader("12345"), size, 4); !isLimit(err) {
			t.Errorf("size %d: got %v", size, err)
		}
		if _, err := ReadAll("f", iotest.ErrReader(io.ErrUnexpectedEOF), size, 4); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("size %d: a failed read gave %v", size, err)
		}
	}
	for _, raw := range []string{"12345", pack(t, "12345")} {
		if _, err := Decode("f", raw, 4); !isLimit(err) {
			t.Errorf("%q: got %v", raw, err)
		}
	}
}

func TestPositionsAcrossCheckpoints(t *testing.T) {
	var b strings.Builder
	want := map[int]string{}
	for line := 1; line <= 90; line++ {
		for column := 1; column <= line*7; column++ {
			want[b.Len()] = fmt.Sprintf("f:%d:%d", line, column)
			b.WriteRune([]rune("aé世")[column%3])
		}
		b.WriteString([]string{"\n", "\r\n", "\r"}[line%3])
	}
	f := New("f", b.String())
	for offset, place := range want {
		if got := f.Position(offset).String(); got != place {
			t.Fatalf("offset %d: got %s, want %s", offset, got, place)
		}
	}
	if f.Line(0) != "" || f.Line(91) != "" || f.Line(1) != "é世aé世aé" || f.Position(1<<30).Line != 91 {
		t.Error("the ends of the file are wrong")
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"\xff\xfea\x00", "\ufeffé", declare("cp1250") + "\x81\xff", "é\xe9"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		if _, err := Decode("f", raw, 1<<20); err == nil && !strings.HasPrefix(raw, gzipMagic) {
			roundTrip(t, raw)
		}
	})
}
