package formattest

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/level"
)

// Awkward are texts that some syntax would like to read as something else.
var Awkward = []string{
	"", " ", "1", "1.10", "010", ".5", "-", "no", "true", "null", "~", "1 2", "1 2 3 4", "a b", " a", "a ", "a: b", "a #b", "#f00",
	"[1]", "{", "a, b", "'", `"`, `\`, "*a", "&a", "!a", "|", "<<", "---", "- a", "? a", "a:", "//", "*/", "a\nb", "a\n", "\na", "a\n\n",
	"a\n  b\n\nc\n", "a \nb", "a\r\nb", "\t", "é😀", "\u0085", "\u2028", "\ufeff", "\u00a0", "\u007f", "2020-01-02", strings.Repeat("k", 1100),
}

func flatten(e *level.Element) []*level.Element {
	list := []*level.Element{e}
	for _, child := range e.Children {
		list = append(list, flatten(child)...)
	}
	return list
}

// mutate makes one change below the root, and reports whether it removed an object.
func mutate(root *level.Element, r *rand.Rand) bool {
	all := flatten(root)
	e, text := all[r.IntN(len(all))], Awkward[r.IntN(len(Awkward))]
	insert := func(parent, child *level.Element) {
		parent.Children = slices.Insert(parent.Children, r.IntN(len(parent.Children)+1), child)
	}
	switch choice := r.IntN(8); {
	case choice < 2 && len(e.Properties) > 0:
		name := e.Properties[r.IntN(len(e.Properties))].Name
		if e.Properties = slices.DeleteFunc(e.Properties, func(p level.Property) bool { return p.Name == name }); choice == 0 {
			e.Properties = append(e.Properties, level.Property{Name: name, Text: text})
		}
	case choice < 4 && e != root:
		name := []string{"pos", "pos.x", "pos.x.y", "size", "a..b", "value", "k" + text, text + "k"}[r.IntN(8)]
		e.Properties = slices.DeleteFunc(e.Properties, func(p level.Property) bool { return p.Name == name })
		e.Properties = append(e.Properties, level.Property{Name: name, Text: text})
	case choice < 5:
		insert(e, &level.Element{Class: "new", Properties: []level.Property{{Name: "v", Text: text}}})
	case len(e.Children) > 0:
		i := r.IntN(len(e.Children))
		child := e.Children[i]
		if e.Children = slices.Delete(e.Children, i, i+1); choice == 5 {
			return true
		}
		all = flatten(root)
		insert(all[r.IntN(len(all))], child)
	}
	return false
}

// describe spells all of a tree but its comments, places and order of properties.
func describe(e *level.Element) string {
	values := map[string]string{}
	for _, p := range e.Properties {
		values[p.Name] = p.Text
	}
	text := fmt.Sprintf("%q %q", e.Class, e.Text)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		text += fmt.Sprintf(" %q=%q", name, values[name])
	}
	for _, child := range e.Children {
		text += "{" + describe(child) + "}"
	}
	return text
}

var numberedComment = regexp.MustCompile(`\bc\d+\b`)

func comments(text string) []string {
	return slices.Sorted(slices.Values(numberedComment.FindAllString(text, -1)))
}

// Mutate changes a file's tree at random, and checks that it reads back, written
// both afresh and over the file. It returns the latter, and whether an object was removed.
func Mutate(t *testing.T, format level.Format, text string, seed uint64) (last string, removed bool, refusal error) {
	t.Helper()
	src := &level.Source{Name: "file", Text: text}
	doc, err := format.Decode(src)
	encoder, ok := format.(level.Encoder)
	if err != nil || !ok {
		t.Fatalf("can't read or write: %v", err)
	}
	if same, _, err := encoder.Encode(doc.Root, src); err != nil || same != text {
		t.Fatalf("no change to %q gives %q, %v", text, same, err)
	}
	r := rand.New(rand.NewPCG(seed, 0))
	for range 1 + r.IntN(5) {
		removed = mutate(doc.Root, r) || removed
	}
	for _, previous := range []*level.Source{nil, src} {
		saved, _, err := encoder.Encode(doc.Root, previous)
		if err != nil {
			return "", removed, err
		}
		again, err := format.Decode(&level.Source{Name: "file", Text: saved})
		if err != nil {
			t.Fatalf("seed %d: %v in\n%s", seed, err, saved)
		}
		if got, want := describe(again.Root), describe(doc.Root); got != want {
			t.Fatalf("seed %d: got\n%s\nwant\n%s\nfrom\n%s", seed, got, want, saved)
		}
		last = saved
	}
	return last, removed, nil
}

// MutateOften runs [Mutate] many times with each kind of line end. No save may be
// refused, and each comment such as "c1" must be there once unless an object went.
func MutateOften(t *testing.T, format level.Format, text string) {
	t.Helper()
	for seed := range uint64(450) {
		lineEnd := []string{"\n", "\r\n", "\r"}[seed%3]
		saved, removed, err := Mutate(t, format, strings.ReplaceAll(text, "\n", lineEnd), seed)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if got, want := comments(saved), comments(text); !removed && !slices.Equal(got, want) {
			t.Fatalf("seed %d: comments %v, want %v, in\n%s", seed, got, want, saved)
		}
		if strings.Contains(text, "\n") && strings.ContainsAny(strings.ReplaceAll(saved, lineEnd, ""), "\r\n") {
			t.Fatalf("seed %d: mixed line ends in %q", seed, saved)
		}
	}
}

// Fuzz feeds a format any text. It must refuse that with places, or read it, and
// then sound is called.
func Fuzz(f *testing.F, format level.Format, sound func(t *testing.T, text string, seed uint64), samples ...string) {
	for i, sample := range samples {
		f.Add(sample, uint64(i))
	}
	f.Fuzz(func(t *testing.T, text string, seed uint64) {
		if !utf8.ValidString(text) || len(text) > 8<<10 {
			t.Skip("a format is given only UTF-8")
		}
		src := &level.Source{Name: "file" + format.Extensions()[0], Text: text}
		format.Detect(src)
		_, err := format.Decode(src)
		if err == nil {
			sound(t, text, seed)
		} else if list, _ := errors.AsType[diag.List](err); len(list) == 0 || list[0].Pos.Line == 0 {
			t.Fatalf("the error has no place: %v", err)
		}
	})
}
