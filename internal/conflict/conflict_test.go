package conflict

import (
	"slices"
	"strings"
	"testing"
)

const torn = "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> other\n"

func TestSidesOfEachWayThatGitWritesAConflict(t *testing.T) {
	for name, text := range map[string]string{
		"plain":             torn,
		"with the ancestor": "<<<<<<< HEAD\nours\n||||||| base\nold\n=======\ntheirs\n>>>>>>> other\n",
		"longer markers":    "<<<<<<<<<< a\nours\n==========\ntheirs\n>>>>>>>>>> b\n",
		"no labels":         "<<<<<<<\nours\n=======\ntheirs\n>>>>>>>\n",
		"a spreadsheet's":   "<<<<<<< HEAD,,\nours\n=======,,\ntheirs\n>>>>>>> other,,\n",
		"a torn ancestor":   "<<<<<<< a\nours\n||||||| b\n<<<<<<<<< c\n1\n=========\n2\n>>>>>>>>> d\n=======\ntheirs\n>>>>>>> e\n",
	} {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			spell := strings.NewReplacer("\n", lineEnd).Replace
			ours, theirs := Sides(spell("a\n" + text + "b\n" + text))
			if want := spell("a\nours\nb\nours\n"); ours != want {
				t.Errorf("%s: ours is %q, want %q", name, ours, want)
			}
			if want := spell("a\ntheirs\nb\ntheirs\n"); theirs != want {
				t.Errorf("%s: theirs is %q, want %q", name, theirs, want)
			}
		}
	}
}

func TestLessThanAFullSetIsNoConflict(t *testing.T) {
	for _, text := range []string{
		"", "Title\n=======\n", "<<<<<<< a\n=======\n", "<<<<<<< a\n>>>>>>> b\n", ">>>>>>> b\n=======\n<<<<<<< a\n",
		" <<<<<<< a\n=======\n>>>>>>> b\n", "<<<<<< a\n======\n>>>>>> b\n", "<<<<<<< a\n========\n>>>>>>> b\n",
		"<<<<<<<a\n=======\n>>>>>>>b\n", "<<<<<<< a\n======= b\n>>>>>>> c\n",
	} {
		if found := slices.Collect(All(text)); len(found) > 0 {
			t.Errorf("%q has %v", text, found)
		}
	}
}

func TestFirstPassesOverOnlyWhatIsWhollyQuoted(t *testing.T) {
	size := len(torn)
	for _, c := range []struct {
		quoted []Span
		want   int
	}{
		{nil, 0},
		{[]Span{{0, size}}, size},
		{[]Span{{0, size / 2}}, 0},
		{[]Span{{1, size}}, 0},
		{[]Span{{0, size}, {size, 2 * size}}, -1},
		{[]Span{{0, 2 * size}}, -1},
	} {
		got := -1
		if first, found := First(torn+torn, slices.Values(c.quoted)); found {
			got = first.Start
		}
		if got != c.want {
			t.Errorf("with %v quoted the conflict is at %d, want %d", c.quoted, got, c.want)
		}
	}
}
