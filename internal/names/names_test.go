package names

import (
	"slices"
	"testing"
)

func TestExactWinsThenTheOnlyAlike(t *testing.T) {
	known := []string{"Pos", "pos", "Ärm", " size", "Ärm"}
	var index Index[string]
	for _, name := range known {
		index.Put(name, name)
	}
	for name, want := range map[string]string{"pos": "pos", "Pos": "Pos", "POS": "", "ärm\t": "Ärm", "SIZE": " size", "other": ""} {
		if got, ok := Match(name, slices.Values(known)); got != want || ok != (want != "") {
			t.Errorf("Match(%q) = %q, %v", name, got, ok)
		}
		if got, ok := index.Get(name); got != want || ok != (want != "") {
			t.Errorf("Get(%q) = %q, %v", name, got, ok)
		}
	}
	if _, ok := index.Exact("size"); ok || index.Len() != 4 {
		t.Errorf("Exact is %v and Len %d", ok, index.Len())
	}
}

func TestAlikeIsEqualityOfFoldedNames(t *testing.T) {
	all := []string{"", " ", "k", "K", "\u212a", " k\t", "ka", "KA", "k a", "é", "É", "aÉ", "Aé", "ſ", "s", "[", "{", "\xff", "\xfe"}
	for _, a := range all {
		for _, b := range all {
			if got, want := Alike(a, b), Fold(a) == Fold(b); got != want {
				t.Errorf("Alike(%q, %q) is %v", a, b, got)
			}
		}
	}
}
