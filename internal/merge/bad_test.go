package merge_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/merge/outline"
	"github.com/propbag/propbag/level"
)

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

func gunzipped(t *testing.T, raw string) string {
	t.Helper()
	r, err := gzip.NewReader(strings.NewReader(raw))
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func asUTF16(text string) string {
	raw := []byte{0xFF, 0xFE}
	for _, unit := range utf16.Encode([]rune(text)) {
		raw = append(raw, byte(unit&0xFF), byte(unit>>8))
	}
	return string(raw)
}

func TestAFileIsStoredAsBeforeOrAsOneSideHasChosen(t *testing.T) {
	base := strings.TrimPrefix(yard, "<?xml version=\"1.0\"?>\n")
	ours, theirs := change{`hp="1"`, `hp="9"`}.of(t, base), change{`mass="2"`, `mass="é"`}.of(t, base)
	both := change{`mass="2"`, `mass="é"`}.of(t, ours)
	for name, store := range map[string]func(string) string{
		"CRLF":   func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"CR":     func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"BOM":    func(text string) string { return "\uFEFF" + text },
		"UTF-16": asUTF16,
		"tabs":   func(text string) string { return strings.ReplaceAll(text, "  ", "\t") },
	} {
		t.Run(name, func(t *testing.T) {
			want := outcome{text: store(both)}
			wantOutcome(t, merged(t, "a.xml", store(base), store(ours), store(theirs), level.Unsettled), want)
			wantOutcome(t, merged(t, "a.xml", base, store(ours), theirs, level.Unsettled), want)
			wantOutcome(t, merged(t, "a.xml", base, ours, store(theirs), level.Unsettled), want)
		})
	}
	got := merged(t, "a.xml.gz.mp3", gzipped(base), gzipped(ours), gzipped(theirs), level.Unsettled)
	got.text = gunzipped(t, got.text)
	wantOutcome(t, got, outcome{text: both})
}

func TestASideThatCannotBeReadNeverCostsOursItsContent(t *testing.T) {
	ours := change{`hp="1"`, `hp="9"`}.of(t, yard)
	for name, theirs := range map[string]string{
		"empty":        "",
		"cut short":    yard[:len(yard)/2],
		"malformed":    change{"</note>", ""}.of(t, yard),
		"with markers": change{barn, "<<<<<<< a\n" + barn + "=======\n>>>>>>> b\n"}.of(t, yard),
		"damaged gzip": gzipped(yard)[:40],
	} {
		t.Run(name, func(t *testing.T) {
			got := merged(t, "a.xml", yard, ours, theirs, level.Unsettled)
			if !strings.Contains(got.notes+got.conflicts, "theirs can't be read") || got.conflicts == "" {
				t.Errorf("no conflict says that theirs can't be read: %+v", got)
			}
			for line := range strings.Lines(ours[:len(ours)/2]) {
				if !strings.Contains(got.text, line) {
					t.Errorf("%q is lost:\n%s", line, got.text)
				}
			}
			if kept := merged(t, "a.xml", yard, ours, theirs, level.Ours).text; kept != ours {
				t.Errorf("choosing ours gave:\n%s", kept)
			}
		})
	}
}

func TestAMendOfABrokenBaseIsMergedByLines(t *testing.T) {
	broken := change{"</note>", ""}.of(t, yard)
	got := merged(t, "a.xml", broken, change{`hp="1"`, `hp="9"`}.of(t, broken), yard, level.Unsettled)
	if want := (change{`hp="1"`, `hp="9"`}).of(t, yard); got.text != want || !strings.HasPrefix(got.notes, "merged by lines, since ours can't be read: line ") {
		t.Errorf("got %+v", got)
	}
}

func TestAFileThatBothHaveAddedKeepsTheObjectsOfBoth(t *testing.T) {
	ours, theirs := "<level>\n"+crateA+"</level>\n", "<level>\n"+crateA+crateB+"</level>\n"
	wantOutcome(t, merged(t, "a.xml", "", ours, theirs, level.Unsettled), outcome{text: theirs})
	wantOutcome(t, merged(t, "a.xml", "", theirs, ours, level.Unsettled), outcome{text: theirs})
	if got := merged(t, "a.xml", "", ours, change{`hp="1"`, `hp="2"`}.of(t, theirs), level.Ours); got.text != theirs || got.conflicts == "" {
		t.Errorf("got %+v", got)
	}
}

func TestAnUnknownFormatIsMergedByLines(t *testing.T) {
	wantOutcome(t, merged(t, "a.txt", "a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\n", level.Unsettled),
		outcome{text: "A\nb\nC\n", notes: "merged by lines, since the file is in no format that is known"})
}

// FuzzMerge holds that no input panics, and that either choice can be written when all sides are sound.
func FuzzMerge(f *testing.F) {
	names := []string{"a.xml", "a.json", "a.yaml", "a.csv"}
	f.Add(uint8(0), yard, change{crateB, ""}.of(f, yard), change{`hp="3"`, `hp="4"`, barn, ""}.of(f, yard))
	f.Add(uint8(1), `{"class":"a","children":[{"class":"b"}]}`, `{"class":"a","children":[]}`, `{"class":"a",/*c*/"properties":{"x":[1]}}`)
	f.Add(uint8(2), "class: a\nchildren:\n- class: b # c\n", "class: a\nchildren: [{class: b}]\n", "class: a\nproperties: &p\n  x: 1\nchildren:\n- class: b\n")
	f.Add(uint8(3), "1,2\n3,4\n", "1,2,0\n3,4,0\n", "1;5\n3;4")
	f.Fuzz(func(t *testing.T, format uint8, base, ours, theirs string) {
		m, err := level.Merge(names[int(format)%len(names)], []byte(base), []byte(ours), []byte(theirs), options())
		if err != nil {
			return
		}
		for _, choice := range []level.Side{level.Unsettled, level.Ours, level.Theirs} {
			for i := range m.Conflicts {
				m.Conflicts[i].Choice = choice
			}
			text, err := m.Bytes()
			if err == nil && theirs == base && len(m.Conflicts) == 0 && string(text) != ours {
				t.Errorf("an unchanged side has changed ours to %q", text)
			}
		}
	})
}

func TestDoubtYieldsToACleanMergeByLines(t *testing.T) {
	const base = "<level>\n<a\n v='1' w='2' x='3'\n\n/>\n<a v='0'/>\n</level>\n"
	ours, theirs := change{"v='1' w='2' x='3'", "v='7' w='8' x='9'"}, change{"\n/>", "\n z='6'/>"}
	wantOutcome(t, merged(t, "a.xml", base, ours.of(t, base), theirs.of(t, base), level.Unsettled),
		outcome{text: theirs.of(t, ours.of(t, base)), notes: "merged by lines, since some objects can't be told apart"})
}

// forgetful is XML whose writer has a fault: it leaves the lamps out.
type forgetful struct{ merge.Syntax }

func (forgetful) Outline(text string, c merge.Context) (*merge.Outline, error) {
	o, err := outline.OwnXML(text, c)
	if err == nil {
		o.Syntax = forgetful{o.Syntax}
	}
	return o, err
}

func (f forgetful) Join(frame merge.Frame, parts []merge.Part, indent string) string {
	return strings.ReplaceAll(f.Syntax.Join(frame, parts, indent), redLamp, "")
}

func TestAResultThatReadsBackOtherwiseIsNotTaken(t *testing.T) {
	ours, theirs := change{`hp="1"`, `hp="9"`}, change{"three", "Three"}
	m := merge.New(merge.Input{
		Context:  merge.Context{Class: func(string) *classdef.Class { return nil }, Bytes: 1 << 20, Depth: 10, Objects: 100},
		Raw:      [3]string{yard, ours.of(t, yard), theirs.of(t, yard)},
		Identify: func([3]string) (merge.Format, func(string) error) { return forgetful{}, nil },
	})
	text, err := m.Bytes(nil, 7)
	if err != nil {
		t.Fatal(err)
	}
	wantOutcome(t, outcome{text: text, notes: strings.Join(m.Notes, "\n")},
		outcome{text: theirs.of(t, ours.of(t, yard)), notes: "merged by lines, since the result would read back with another structure"})
}
