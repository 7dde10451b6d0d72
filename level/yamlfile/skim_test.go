package yamlfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/datatree"
)

// layouts each hold four objects, and much that only looks like more.
var layouts = []string{
	"class: a\nchildren:\n- class: b\n- class: c\n  children:\n  - class: d\n",
	"%YAML 1.2\n--- # children:\n'children' : &list\n    -   class: b\n\n    # - class: x\n    -\n      class: c\n    - !!map {class: d}\nclass: a\n",
	"{class: a, children: [{class: b}, # , {}\n {\"class\":c,\"children\":[{class: 'd,{}'},]}]}",
	"text: |\n  children:\n  - a\n  - [1, 2]\nx-data:\n  children: [a, b]\nchildren:\n- text: \"it's\n- a\n- b\"\n- text: don't\n    - [1, 2]\n- properties: {children: [1, 2, 3]}\n",
	"children:\r- properties:\r    v:\r    # above\r    - 1\r    - [2, x]\r\r    - [] # beside\r    w: &w [[1, -2], [],\r      .5, ]\r- properties: {v: *w, u: [a b, ~, 1]}\r- v:\r  - 1\r  - 2\r    3\r",
	"children:\n- v: [1, # one, ']\n  'a b', \"c'\", [ # none\n  ]]\n- v:\n  - 'it''s'\n  - 1\n- v:\n  - '' # a\n  # b\n  - \"null\"\n",
}

func countingTo(objects int) datatree.Limits {
	return datatree.Limits{Depth: 64, Objects: objects, ObjectKeys: []string{"children"}}
}

func isLimit(err error) bool {
	e, ok := errors.AsType[*datatree.Error](err)
	return ok && e.Code == diag.Limit
}

func TestObjectsAreCountedExactlyInEveryLayout(t *testing.T) {
	for _, text := range layouts {
		if _, err := parse(text, countingTo(4)); err != nil {
			t.Errorf("%q: with room for all: %v", text, err)
		}
		if _, err := parse(text, countingTo(3)); !isLimit(err) {
			t.Errorf("%q: with room for three: %v", text, err)
		}
	}
}

// outline spells a tree with its places, and takes a folded list for its items.
func outline(n *datatree.Node) string {
	if n == nil {
		return ""
	}
	var items []string
	for _, it := range n.All() {
		items = append(items, outline(it.Key)+outline(it.Value))
	}
	return fmt.Sprintf("(%d %d %q %v %s)", n.Kind, n.Style, n.Text, n.Span, strings.Join(items, ""))
}

func FuzzFoldingChangesNoReading(f *testing.F) {
	for _, text := range layouts {
		f.Add(text)
	}
	for _, text := range []string{" - 0\r - 0", "v:\n- 1\n- 2\n\t\n  3", "v:\n- 1\n- 2\n\u2028  3", "v:\n  - [\n] - 2\n"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		whole, wholeErr := parse(text, countingTo(0))
		limits := countingTo(0)
		limits.Unfolded = 1
		folded, err := parse(text, limits)
		if wholeErr != nil {
			if err == nil {
				t.Fatalf("folding hides the error %v", wholeErr)
			}
			return
		}
		if err != nil {
			t.Fatalf("folding refuses the file: %v", err)
		}
		if got, want := outline(folded.Root), outline(whole.Root); got != want {
			t.Errorf("folded\n%s\nwhole\n%s", got, want)
		}
		if !slices.Equal(folded.Comments, whole.Comments) {
			t.Errorf("the comments are at %v, want %v", folded.Comments, whole.Comments)
		}
	})
}
