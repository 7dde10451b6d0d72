package merge_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/propbag/propbag/level"
	_ "github.com/propbag/propbag/level/allformats"
)

// outcome is a merge's text, with its conflicts and notes as lines.
type outcome struct{ text, conflicts, notes string }

func options() level.Options { return level.Options{Registry: new(level.Registry)} }

func merged(t rapid.TB, name, base, ours, theirs string, choice level.Side) outcome {
	t.Helper()
	return mergedWith(t, options(), name, [3]string{base, ours, theirs}, choice)
}

func mergedWith(t rapid.TB, options level.Options, name string, texts [3]string, choice level.Side) outcome {
	t.Helper()
	m, err := level.Merge(name, []byte(texts[0]), []byte(texts[1]), []byte(texts[2]), options)
	if err != nil {
		t.Fatal(err)
	}
	var conflicts, notes []string
	for i, c := range m.Conflicts {
		conflicts = append(conflicts, strings.TrimPrefix(c.String(), name+": "))
		m.Conflicts[i].Choice = choice
	}
	for _, note := range m.Notes {
		notes = append(notes, note.Message)
	}
	text, err := m.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return outcome{string(text), strings.Join(conflicts, "\n"), strings.Join(notes, "\n")}
}

// change is pairs of an old text, which must be there, and its replacement.
type change []string

func (c change) of(t testing.TB, text string) string {
	t.Helper()
	for i := 0; i < len(c); i += 2 {
		if !strings.Contains(text, c[i]) {
			t.Fatalf("%q is not in:\n%s", c[i], text)
		}
		text = strings.Replace(text, c[i], c[i+1], 1)
	}
	return text
}

// scenario is two changes to a file.
type scenario struct {
	name         string
	ours, theirs change
	// both is the change that gives the result. Without it, that is ours and then theirs.
	both change
	// conflict is empty for a clean merge. Each side's choice must then give that side's text.
	conflict string
}

func (s scenario) run(t *testing.T, file, base string) {
	t.Run(s.name, func(t *testing.T) {
		ours, theirs := s.ours.of(t, base), s.theirs.of(t, base)
		if s.conflict != "" {
			wantOutcome(t, merged(t, file, base, ours, theirs, level.Ours), outcome{text: ours, conflicts: s.conflict})
			wantOutcome(t, merged(t, file, base, ours, theirs, level.Theirs), outcome{text: theirs, conflicts: s.conflict})
			return
		}
		if s.both != nil {
			wantOutcome(t, merged(t, file, base, ours, theirs, level.Unsettled), outcome{text: s.both.of(t, base)})
			return
		}
		want := outcome{text: s.theirs.of(t, ours)}
		wantOutcome(t, merged(t, file, base, ours, theirs, level.Unsettled), want)
		wantOutcome(t, merged(t, file, base, theirs, ours, level.Unsettled), want)
	})
}

func wantOutcome(t rapid.TB, got, want outcome) {
	t.Helper()
	if got.conflicts != want.conflicts {
		t.Errorf("conflicts:\n%s\nwant:\n%s", got.conflicts, want.conflicts)
	}
	if got.notes != want.notes {
		t.Errorf("notes:\n%s\nwant:\n%s", got.notes, want.notes)
	}
	if got.text != want.text {
		t.Errorf("text:\n%s\nwant:\n%s", got.text, want.text)
	}
}
