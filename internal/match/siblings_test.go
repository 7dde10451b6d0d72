package match

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// items reads siblings such as "crate,name=a,x=1 lamp". The key "in" stands for descendants.
func items(text string) (list []Item) {
	for word := range strings.FieldsSeq(text) {
		parts := strings.Split(word, ",")
		it := Item{Class: parts[0]}
		for _, part := range parts[1:] {
			key, value, _ := strings.Cut(part, "=")
			if key == "in" {
				it.Content = func() uint64 { return Hash(value, "") }
				continue
			} else if key == "name" {
				it.Name = value
			}
			it.Values = append(it.Values, Hash(key, value))
		}
		list = append(list, it)
	}
	return list
}

func TestSiblings(t *testing.T) {
	for _, c := range []struct{ name, before, after, want string }{
		{"nothing before", "", "c", "[-1]"},
		{"by name, whatever the values", "c,name=a,x=1 c,name=b,x=2", "c,name=b,x=1 c,name=a,x=2", "[1 0]"},
		{"never across classes", "c,name=a", "d,name=a", "[-1]"},
		{"moved and inserted", "c,x=1,y=1 c,x=2", "c,x=3 c,x=2 c,y=1,x=1", "[-1 1 0]"},
		{"edited and moved", "c,x=1,y=1 c,x=2,y=2", "c,x=2,y=9 c,x=1,y=8", "[1 0]"},
		{"wholly edited in place", "d c,x=1 e c,x=2", "d c,x=8 e c,x=9", "[0 1 2 3]"},
		{"renamed", "c,name=a,x=1,y=1", "c,name=b,x=1,y=1", "[0]"},
		{"replaced", "c,name=a,x=1,y=1", "c,name=b,x=1,y=2", "[-1]"},
		{"twins by descendants", "g,in=1 g,in=2", "g,in=2 g,in=1", "[1 0]"},
		{"first twin edited", "c,x=1 c,x=1 c,x=1", "c,x=2 c,x=1 c,x=1", "[0 1 2]"},
		{"outer twins edited", "c c c c", "c,x=1 c c c,x=2", "[0 1 2 3]"},
		{"one twin's descendants edited", "g,in=1 g,in=1", "g,in=2 g,in=1", "[0 1]"},
		{"twin removed before a neighbour", "d c e c", "d e c", "[0 2 3]"},
		{"twin added before a neighbour", "d e c", "d c e c", "[0 -1 1 2]"},
	} {
		if got := fmt.Sprint(Siblings(items(c.before), items(c.after))); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestPairsAreOneToOneAndRepeatable(t *testing.T) {
	siblings := rapid.StringMatching(`([cd](,name=[ab])?(,x=[12])?(,y=[12])?(,in=[12])? ){0,12}`)
	rapid.Check(t, func(t *rapid.T) {
		before, after := items(siblings.Draw(t, "before")), items(siblings.Draw(t, "after"))
		match := Siblings(before, after)
		for j, i := range match {
			if i >= 0 && (slices.Index(match, i) != j || before[i].Class != after[j].Class) {
				t.Fatalf("got %v", match)
			}
		}
		if again := Siblings(before, after); !slices.Equal(match, again) {
			t.Fatalf("got %v and then %v", match, again)
		}
		if same := Siblings(before, before); !slices.IsSorted(same) || slices.Contains(same, -1) {
			t.Fatalf("unchanged siblings gave %v", same)
		}
	})
}

func TestManySiblingsAllEdited(t *testing.T) {
	var before, after []Item
	for i := range 20_000 {
		before = append(before, Item{Class: "c", Values: []uint64{Hash("old", fmt.Sprint(i))}})
		after = append(after, Item{Class: "c", Values: []uint64{Hash("new", fmt.Sprint(i))}})
	}
	if match := Siblings(before, after); !slices.IsSorted(match) || match[0] != 0 {
		t.Errorf("the match starts %v", match[:5])
	}
}
