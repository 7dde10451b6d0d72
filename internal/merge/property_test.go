package merge_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"go.uber.org/zap"
	"pgregory.net/rapid"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/level"
)

// TestMain seeds the property tests, so that a run repeats. -rapid.seed=0 draws a new seed.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "15"), flag.Set("rapid.checks", "300"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// author makes up levels and edits. Each text that it writes is a word that stands nowhere else.
type author struct {
	*rapid.T
	count int
}

func (a *author) word(prefix string) string {
	a.count++
	return fmt.Sprintf("%s%d_", prefix, a.count)
}

func (a *author) below(n int) int { return rapid.IntRange(0, n-1).Draw(a.T, "n") }

func (a *author) thing(prefix string, depth int) *thing {
	a.count++
	o := &thing{id: a.count, class: []string{"box", "lamp"}[a.below(2)]}
	if a.below(3) == 0 {
		o.values = append(o.values, [2]string{"name", a.word(prefix)})
	}
	for _, key := range []string{"a", "b", "c", "d", "e"} {
		o.values = append(o.values, [2]string{key, a.word(prefix)})
	}
	if a.below(4) == 0 {
		o.comment = a.word(prefix)
	}
	for range a.below(2*depth + 1) {
		o.children = append(o.children, a.thing(prefix, depth-1))
	}
	return o
}

// edit can be made in any version of a level that still has what it is about.
type edit struct {
	// claims names what it changes. Edits with no claim in common are independent.
	claims []string
	apply  func(root *thing)
}

func (a *author) edit(root *thing, prefix string) edit {
	all := root.all()
	o, word := all[a.below(len(all))], a.word(prefix)
	_, parent := root.find(o.id)
	on := func(do func(o, parent *thing), claims ...string) edit {
		return edit{claims, func(root *thing) {
			if found, parent := root.find(o.id); found != nil {
				do(found, parent)
			}
		}}
	}
	part := func(name string) string { return fmt.Sprint(o.id, name) }
	key := string(rune('a' + a.below(2)))
	isKey := func(v [2]string) bool { return v[0] == key }
	switch kind := a.below(8); {
	case kind == 0:
		return on(func(o, _ *thing) { o.comment = word }, part("comment"))
	case kind == 1:
		return on(func(o, _ *thing) { o.values = append(o.values, [2]string{"k" + word, word}) }, part("new"))
	case kind == 2:
		return on(func(o, _ *thing) { o.values = slices.DeleteFunc(o.values, isKey) }, part(key))
	case kind == 3:
		added, at := a.thing(prefix, a.below(2)), a.below(len(o.children)+1)
		return on(func(o, _ *thing) { o.children = slices.Insert(o.children, min(at, len(o.children)), added.clone()) }, part("children"))
	case kind == 4 && parent != nil:
		return on(func(o, parent *thing) { remove(o, parent) }, append(claimsOfAll(o), fmt.Sprint(parent.id, "children"))...)
	case kind == 5 && parent != nil:
		target := all[a.below(len(all))]
		at := a.below(len(target.children) + 1)
		move := edit{claims: []string{"move", fmt.Sprint(parent.id, "children"), fmt.Sprint(target.id, "children")}}
		move.apply = func(root *thing) {
			o, from := root.find(o.id)
			if to, _ := root.find(target.id); o != nil && to != nil && !slices.Contains(o.all(), to) {
				remove(o, from)
				to.children = slices.Insert(to.children, min(at, len(to.children)), o)
			}
		}
		return move
	}
	return on(func(o, _ *thing) {
		if i := slices.IndexFunc(o.values, isKey); i >= 0 {
			o.values[i][1] = word
		}
	}, part(key))
}

func remove(o, parent *thing) {
	parent.children = slices.DeleteFunc(parent.children, func(c *thing) bool { return c == o })
}

func claimsOfAll(o *thing) (claims []string) {
	for _, inner := range o.all() {
		for _, part := range []string{"a", "b", "new", "comment", "children"} {
			claims = append(claims, fmt.Sprint(inner.id, part))
		}
	}
	return claims
}

// versions returns a level, that level after each of two sides' edits, and after both.
func versions(t *rapid.T, independent bool) (base, ours, theirs, both *thing) {
	a := &author{T: t}
	base = a.thing("v", 2)
	ours, theirs, both = base.clone(), base.clone(), base.clone()
	var ourClaims []string
	for range 1 + a.below(3) {
		e := a.edit(ours, "ours")
		ourClaims = append(ourClaims, e.claims...)
		e.apply(ours)
		e.apply(both)
	}
	for range 1 + a.below(3) {
		e := a.edit(theirs, "theirs")
		if !independent || !slices.ContainsFunc(e.claims, func(claim string) bool { return slices.Contains(ourClaims, claim) }) {
			e.apply(theirs)
			e.apply(both)
		}
	}
	return base, ours, theirs, both
}

func inEachFormat(t *testing.T, check func(t *rapid.T, name string, spell func(*thing) string)) {
	for name, spell := range spellings {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) { check(t, name, spell) }))
	}
	t.Run("large", func(t *testing.T) {
		merge.TreatAsLarge(t)
		rapid.Check(t, func(t *rapid.T) { check(t, "a.xml", spellings["a.xml"]) })
	})
}

func TestIndependentEditsGiveTheBytesOfBoth(t *testing.T) {
	inEachFormat(t, func(t *rapid.T, name string, spell func(*thing) string) {
		base, ours, theirs, both := versions(t, true)
		t.Logf("base:\n%s\nours:\n%s\ntheirs:\n%s", spell(base), spell(ours), spell(theirs))
		wantOutcome(t, merged(t, name, spell(base), spell(ours), spell(theirs), level.Unsettled), outcome{text: spell(both)})
		wantOutcome(t, merged(t, name, spell(base), spell(base), spell(theirs), level.Unsettled), outcome{text: spell(theirs)})
		wantOutcome(t, merged(t, name, spell(base), spell(ours), spell(base), level.Unsettled), outcome{text: spell(ours)})
	})
}

var writtenWord = regexp.MustCompile(`(v|ours|theirs)[0-9]+_`)

func TestNoChangeVanishesAndTheSidesCanBeSwapped(t *testing.T) {
	inEachFormat(t, func(t *rapid.T, name string, spell func(*thing) string) {
		b, o, th, _ := versions(t, false)
		base, ours, theirs := spell(b), spell(o), spell(th)
		t.Logf("base:\n%s\nours:\n%s\ntheirs:\n%s", base, ours, theirs)
		got, swapped := merged(t, name, base, ours, theirs, level.Unsettled), merged(t, name, base, theirs, ours, level.Unsettled)
		if got.notes != "" || (got.conflicts == "") != (swapped.conflicts == "") {
			t.Fatalf("got %+v\nswapped: %+v", got, swapped)
		}
		for _, word := range writtenWord.FindAllString(base+ours+theirs, -1) {
			inOurs, inTheirs := strings.Contains(ours, word), strings.Contains(theirs, word)
			isWanted := inOurs && inTheirs || !strings.Contains(base, word)
			if has := strings.Contains(got.text, word); has != isWanted && (got.conflicts == "" || !has && word[0] != 'v') {
				t.Fatalf("%s is wanted: %v, in:\n%s", word, isWanted, got.text)
			}
		}
		first, second := merged(t, name, base, ours, theirs, level.Ours), merged(t, name, base, theirs, ours, level.Theirs)
		if a, b := objectsOf(t, name, first.text), objectsOf(t, name, second.text); !slices.Equal(a, b) {
			t.Fatalf("swapping the sides has changed the objects from\n%s\nto\n%s", first.text, second.text)
		}
	})
}

// objectsOf describes each object of a level by its values and its parent's.
func objectsOf(t *rapid.T, name, text string) []string {
	options := options()
	options.Logger = zap.NewNop()
	lvl, err := level.Load(fstest.MapFS{name: {Data: []byte(text)}}, name, options)
	if err != nil {
		t.Fatalf("%v:\n%s", err, text)
	}
	var list []string
	var visit func(o level.Object, parent string)
	visit = func(o level.Object, parent string) {
		var values []string
		for v := range bag.List(o) {
			values = append(values, v.Name+"="+v.Text)
		}
		slices.Sort(values)
		own := strings.Join(values, " ")
		list = append(list, own+" in "+parent)
		for child := range lvl.Children(o) {
			visit(child, own)
		}
	}
	visit(lvl.Root(), "")
	slices.Sort(list)
	return list
}
