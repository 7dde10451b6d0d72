package allformats_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/internal/formattest"
	"github.com/propbag/propbag/level"
)

// publicOnly hides a format's index, so that a level uses its Decode and Encode on the whole file.
type publicOnly struct {
	level.Format
	level.Encoder
}

// story loads a file, edits it at random, and tells all that a user can see of that.
func story(format level.Format, text string, seed uint64) string {
	lvl, err := formattest.LoadWith(level.Options{Format: format}, "a"+format.Extensions()[0], text,
		"prefab.xml", `<level><a name="inner" v="1"/></level>`)
	var out strings.Builder
	fmt.Fprintln(&out, formattest.Problems(lvl, err))
	if err != nil {
		return out.String()
	}
	fmt.Fprintln(&out, lvl.Format().Name(), formattest.Dump(lvl))
	for o := range lvl.All() {
		fmt.Fprint(&out, lvl.Info(o).Pos)
		for v := range bag.List(o) {
			explained, err := bag.Explain(o, v.Name)
			fmt.Fprint(&out, explained, err)
		}
		fmt.Fprintln(&out)
	}
	r := rand.New(rand.NewPCG(seed, 1))
	for range 3 {
		for range r.IntN(4) {
			fmt.Fprintln(&out, lvl.Blueprint().Edit("", func(e *level.Edit) error { return editAtRandom(lvl, e, r) }))
		}
		_, err := lvl.WriteTo(&out)
		fmt.Fprintln(&out, err, lvl.Blueprint().Unsaved())
	}
	dropped, err := lvl.Export(&out, level.XML())
	fmt.Fprintln(&out, formattest.Lines(dropped), err)
	return out.String()
}

func editAtRandom(lvl *level.Level, e *level.Edit, r *rand.Rand) (err error) {
	all := slices.Collect(lvl.All())
	o, other := pick(r, all...), pick(r, all...)
	name, text := pick(r, "v", "w", "pos", "size.x", "loot.0.n", "fresh"), pick(r, "7", "1 2 3", pick(r, formattest.Awkward...))
	switch r.IntN(10) {
	case 0, 1, 2, 3:
		return e.Set(o, name, text)
	case 4:
		return e.Unset(o, name)
	case 5:
		return e.Remove(o)
	case 6:
		_, err = e.Spawn(o, "new", level.Values{name: text})
	case 7:
		_, err = e.Duplicate(o)
	default:
		return e.Move(o, other, pick(r, append(slices.Collect(lvl.Children(other)), nil)...))
	}
	return err
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// typist writes a level in JSON, in a layout that differs from one bracket to the next.
type typist struct {
	*rand.Rand
	mapEditor bool
	// One in so many gaps has a comment, and one in so many choices is an odd one.
	commentsRarity, oddRarity int
	newline, step             string
}

func typedLevel(seed uint64, mapEditor bool) string {
	r := rand.New(rand.NewPCG(seed, 0))
	t := typist{r, mapEditor, pick(r, 8, 60, 1<<30), pick(r, 10, 100), pick(r, "\n", "\n", "\r\n", "\r"), pick(r, "  ", "\t", "")}
	if mapEditor {
		return t.children(0)
	}
	return t.gap() + t.object(0) + t.gap()
}

func (t typist) isOdd() bool { return t.IntN(t.oddRarity) == 0 }

func (t typist) gap() string {
	if t.IntN(t.commentsRarity) > 0 {
		return ""
	}
	return fmt.Sprintf(pick(t.Rand, "/* c%d */", " // c%d"+t.newline), t.IntN(1000))
}

func (t typist) brackets(pair string, depth int, items []string) string {
	lead, foot := pick(t.Rand, "", " "), ""
	if t.step != "" && t.IntN(3) > 0 {
		foot = t.newline + strings.Repeat(t.step, depth)
		lead = foot + t.step
	}
	text := pair[:1]
	for i, item := range items {
		if t.isOdd() {
			text += t.newline + " "
		}
		text += lead + t.gap() + item + t.gap()
		if i < len(items)-1 || t.isOdd() {
			text += "," + t.gap()
		}
	}
	return text + foot + pair[1:]
}

func (t typist) object(depth int) string {
	classKey, propertiesKey := `"class"`, `"properties"`
	if t.mapEditor {
		classKey, propertiesKey = `"class_id"`, `"parameters_data"`
	}
	members := []string{classKey + pick(t.Rand, ":", ": ") + pick(t.Rand, `"a"`, `"b"`, `"é"`)}
	switch {
	case depth > 0 && !t.mapEditor && t.isOdd():
		members = []string{`"class": "instance"`, `"properties": {"file": "prefab.xml"}`}
	case t.IntN(5) > 0:
		members = append(members, propertiesKey+": "+t.properties(depth+1))
	}
	if depth == 0 || depth < 6 && t.IntN(3) == 0 {
		members = append(members, `"children": `+t.children(depth+1))
	}
	if t.isOdd() {
		members = append(members, pick(t.Rand, `"text": " hi "`, `"x-own": [1]`, `"Children": []`, `"comments": ["c"]`, `"klass": 1`, classKey+`: "c"`))
	}
	if t.isOdd() {
		slices.Reverse(members)
	}
	return t.brackets("{}", depth, members)
}

func (t typist) children(depth int) string {
	items := make([]string, t.IntN(8))
	for i := range items {
		items[i] = t.object(depth + 1)
	}
	return t.brackets("[]", depth, items)
}

func (t typist) properties(depth int) string {
	items := make([]string, t.IntN(4))
	for i := range items {
		name, value := []string{"v", "pos", "w"}[i], pick(t.Rand, `"1"`, `"a b"`, `""`, `"x"`, `[0, 1.50]`)
		if t.isOdd() {
			name = pick(t.Rand, "v", "size", "loot", "template", `\u0077`)
			value = pick(t.Rand, `2`, `true`, `null`, `[]`, `{}`, `'é\n'`, `"a//b"`, `{"x": 1}`, `[{"n": 1}, {"n": 2}]`, `[1, null]`, `["a b"]`, `[[1], [2]]`)
		}
		if t.mapEditor && !t.isOdd() {
			value = `{"value": ` + value + `}`
		}
		items[i] = `"` + name + `": ` + value
	}
	return t.brackets("{}", depth, items)
}

func checkIndexAgainstDecode(t *testing.T, name, text string, seed uint64) {
	t.Helper()
	format := level.FormatFor(name)
	encoder, _ := format.(level.Encoder)
	if got, want := story(format, text, seed), story(publicOnly{format, encoder}, text, seed); got != want {
		t.Fatalf("%s, seed %d, of\n%s\nthe index gives\n%s\nbut the whole file gives\n%s", name, seed, text, got, want)
	}
}

func TestAnIndexedFileLoadsAndSavesAsADecodedOneDoes(t *testing.T) {
	for seed := range uint64(400) {
		checkIndexAgainstDecode(t, "json", typedLevel(seed, false), seed)
		checkIndexAgainstDecode(t, "mapjson", typedLevel(seed, true), seed)
		if lvl, err := formattest.Load("a.json", typedLevel(seed, false)); err == nil && seed%4 == 0 {
			text, _ := formattest.Export(t, lvl, level.FormatFor("yaml"))
			checkIndexAgainstDecode(t, "yaml", text, seed)
		}
	}
}

func FuzzIndexAgainstDecode(f *testing.F) {
	for seed := range uint64(8) {
		f.Add(typedLevel(seed, seed%2 == 0), seed)
	}
	f.Add("class: a\nx-g: &g {class: g, properties: &p {v: 1, w: 2}}\nchildren:\n- *g\n- *g # c\n- class: b\n  properties: {<<: *p, v: 3}\n", uint64(1))
	f.Add(`{"class": "a", "properties": {"v": "\u0000"}}`, uint64(1))
	f.Add(`{"class": "a\u0001"}`, uint64(1))
	f.Add(`{"class": "template", "properties": {"extends": [1, 2]}}`, uint64(1))
	f.Fuzz(func(t *testing.T, text string, seed uint64) {
		if !utf8.ValidString(text) || len(text) > 16<<10 {
			t.Skip("a format is given only UTF-8")
		}
		for _, name := range []string{"json", "mapjson", "yaml"} {
			checkIndexAgainstDecode(t, name, text, seed)
		}
	})
}
