package yamlfile_test

import (
	"strings"
	"testing"

	"github.com/propbag/propbag/internal/formattest"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/yamlfile"
)

const commented = `%YAML 1.1
# c1
---
class: level   # c2
properties: {name: yard, sky: 'blue'}

children:  # c3
# c4
- class: crate
  properties:
      # c5
      name: a
      density:   1.10   # c6

      pos: [0, 1,  0]  # c7
      tags:
        - red  # c8
        - "dry wood"
      note:   # c9
      size: {x: 1, y: 2}
  # c10

-   # c11
  class: group
  children:
    - {class: lamp, properties: {name: b}}  # c12
    - class: sign
      properties:
        name: é
        long: one
          two
        words: |+  # c13
          # no comment

          ring

    - class: box
      children: [ # c14
        {class: c}, # c15
        {class: d, properties: {}, children: []}
      ]
- {class: e, properties: , children: ~}
# c16
`

const anchored = `x-presets:
  - &heavy {density: 9, color: &red 1 0 0}  # c1
  - &wet
    friction: .1
    density: 2
class: level
children:
  - &first
    class: crate
    properties: &shared
      <<: [*heavy, *wet]  # c2
      pos: &origin [0, 0]
  - *first  # c3
  - class: lamp
    properties: *shared
  - <<: *first
    properties: {color: *red, size: *origin, n: !!str 5}
  - class: group
    children: &pair
      - class: a
        properties: {v: &v 1}
      - class: b
        properties:
          v: *v
          last: |
            no line end`

// dumped is how libraries write: keys sorted, lists not indented, long texts folded.
const dumped = `--- # c1
children:
- children: []
  class: crate
  properties:
    name: 'one

      two'
    pos:
    - 0
    - 1
    words: "a long \
      \ line"
-   class: "lamp"
    properties:
        words: >
            folded
            text

        size:
            3   # c2
# c3
        pos: !!str 5
    children:
    -
        class: a
class: level
...
`

func TestRandomEditsReadBackAndKeepComments(t *testing.T) {
	for _, text := range []string{commented, anchored, anchored + "\n  - {class: z, children: *pair}\n", "class: level\n", "{class: level}", dumped} {
		formattest.MutateOften(t, yamlfile.Format(), text)
	}
}

func TestAnEditChangesOnlyItsBytes(t *testing.T) {
	for _, c := range []struct{ text, edit, old, new string }{
		{commented, "set a.density 2.50", "1.10", "2.50"},
		{commented, "set a.name no", "name: a", `name: "no"`},
		{commented, "set yard.sky it's", "'blue'", "'it''s'"},
		{commented, "set b.name x, y", "name: b", `name: "x, y"`},
		{commented, "set a.pos 0 7 0", "1,  0]", "7,  0]"},
		{commented, "set a.pos 0 1", ",  0]", "]"},
		{commented, "set a.note #f00", "note:", `note: "#f00"`},
		{commented, "set a.size.z 3", "y: 2", "y: 2, z: 3"},
		{commented, "set a.mass 3", "y: 2}\n", "y: 2}\n      mass: 3\n"},
		{commented, "set /level/group.fog 1", "  class: group\n", "  class: group\n  properties:\n    fog: 1\n"},
		{commented, "unset yard.sky", ", sky: 'blue'", ""},
		{commented, "unset é.long", "        long: one\n          two\n", ""},
		{commented, "unset b.name", ", properties: {name: b}", ""},
		{commented, "spawn /level/group/box f", "children: []}\n", "children: []},\n        {class: f}\n"},
		{commented, "spawn a f", "y: 2}\n", "y: 2}\n  children:\n  - class: f\n"},
		{commented, "remove /level/e", "- {class: e, properties: , children: ~}\n", ""},
		{anchored, "set /level/crate[3].color 0 1 0", "color: *red", "color: 0 1 0"},
		{"class: a\nproperties:\n  <<: &p {x: 1}\n", "set /a.x 2", "1}\n", "1}\n  x: 2\n"},
		{"class: a\nproperties:\n  x: |\n    one\n    two\n", "set /a.x uno\ndos\n", "one\n    two", "uno\n    dos"},
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			ends := strings.NewReplacer("\n", lineEnd)
			got, err := formattest.Edit(formattest.MustLoad(t, "a.yaml", ends.Replace(c.text)), c.edit)
			if want := ends.Replace(strings.Replace(c.text, c.old, c.new, 1)); err != nil || got != want {
				t.Errorf("%s: %v\n%s", c.edit, err, got)
			}
		}
	}
}

func TestCommentsSurviveASave(t *testing.T) {
	got, err := formattest.Edit(formattest.MustLoad(t, "a.yaml", `class: level
children:
  # about a
  - class: a  # beside a
    properties:
      # about x
      x: 1  # beside x
      y: 2
  # about b
  - class: b
  # about c
  - class: c
`), "unset /level/a.x", "move /level/a /level/c", "remove /level/b")
	const want = `class: level
children:
  # about b
  # about c
  - class: c
    children:
      # about a
      - class: a  # beside a
        properties:
          # about x
          # beside x
          y: 2
`
	if err != nil || got != want {
		t.Errorf("%v\n%s", err, got)
	}
}

func TestAnEditToAnAnchorChangesNoOtherObject(t *testing.T) {
	got, err := formattest.Edit(formattest.MustLoad(t, "a.yaml", `class: level
children:
  - {class: a, properties: &p {x: 1}}
  - {class: b, properties: *p}
`), "set /level/a.x 2")
	if err != nil || !strings.HasSuffix(got, "&p {x: 2}}\n  - {class: b, properties: {x: 1}}\n") {
		t.Errorf("%v\n%s", err, got)
	}
}

func TestAChangedClassOrTextKeepsItsQuotes(t *testing.T) {
	src := &level.Source{Text: "class: 'lamp' # color\ntext: \"old\"\n"}
	doc, err := yamlfile.Format().Decode(src)
	if err != nil {
		t.Fatal(err)
	}
	doc.Root.Class, doc.Root.Text = "light", "new"
	encoder, _ := yamlfile.Format().(level.Encoder)
	if got, _, err := encoder.Encode(doc.Root, src); got != "class: 'light' # color\ntext: \"new\"\n" {
		t.Errorf("%q, %v", got, err)
	}
}

func FuzzYAML(f *testing.F) {
	formattest.Fuzz(f, yamlfile.Format(), func(t *testing.T, text string, seed uint64) {
		_, _, _ = formattest.Mutate(t, yamlfile.Format(), text, seed) // odd syntax may refuse an edit, but never spoil it
	}, commented, anchored, "? class\n: !t &a a\nproperties:\n  ? x\n  : >-\n   b\n  y: [a: b]\n...\n")
}
