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

func objectsIn(list *datatree.Node) int {
	count := 0
	for _, it := range list.Items {
		count += objectsAt(it.Value)
	}
	return count
}

func objectsAt(n *datatree.Node) int {
	count := 1
	for _, it := range n.Items {
		if it.Key != nil && strings.EqualFold(strings.Trim(it.Key.Text, "\"' \t"), "children") {
			count += objectsIn(it.Value)
		}
	}
	return count
}

func FuzzSkimmingChangesNoReading(f *testing.F) {
	for _, text := range layouts {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		whole, wholeErr := parse(text, countingTo(0))
		limits := countingTo(0)
		if wholeErr == nil && whole.Root.Kind == datatree.Map {
			limits.Objects = objectsAt(whole.Root)
		}
		limits.Unfolded = 1
		folded, err := parse(text, limits)
		if wholeErr != nil {
			if err == nil {
				t.Fatalf("folding hides the error %v", wholeErr)
			}
			return
		}
		if err != nil {
			t.Fatalf("skimming refuses the file: %v", err)
		}
		if got, want := outline(folded.Root), outline(whole.Root); got != want {
			t.Errorf("folded\n%s\nwhole\n%s", got, want)
		}
		if !slices.Equal(folded.Comments, whole.Comments) {
			t.Errorf("the comments are at %v, want %v", folded.Comments, whole.Comments)
		}
	})
}
