package match

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

// Files store digests, so the quick way to read a number must give the very same bits.
func TestShortDecimalsAreReadAsParseFloatReadsThem(t *testing.T) {
	texts := []string{"0", "-0", "-0.0", ".5", "5.", "-.5", "007", "999999999999999", "0.000000000000001", "1234567890.1234567", "1e3", "+1"}
	random := rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		texts = append(texts, fmt.Sprintf("%.*f", random.IntN(12), random.NormFloat64()*math.Pow10(random.IntN(8))))
	}
	for _, text := range texts {
		want, _ := strconv.ParseFloat(text, 64)
		got := parseNumbers(text+", "+text, nil)
		if len(got) != 2 || math.Float64bits(got[0]) != math.Float64bits(want+0) || got[0] != got[1] {
			t.Fatalf("%q twice is read as %v, want %v twice", text, got, want)
		}
	}
	for _, text := range []string{"-", ".", "1.2.3", "1-2", "1x", "1234567890123456", "--1"} {
		if got := parseNumbers(text, nil); got != nil {
			t.Errorf("%q is read as %v, want no numbers", text, got)
		}
	}
}

func TestOnlyKeysThatOneObjectHasOnEachSideArePaired(t *testing.T) {
	withIDs := func(ids ...string) (objects []*Object) {
		for _, id := range ids {
			objects = append(objects, &Object{ID: id})
		}
		return objects
	}
	old := withIDs("b", "twice", "twice", "a", "copied", "gone", "", "taken", "taken")
	old[7].Partner = new(Object)
	var got []string
	for before, after := range uniquePairs(old, withIDs("a", "copied", "copied", "twice", "b", "", "taken"), idOf) {
		got = append(got, before.ID+after.ID)
	}
	if want := []string{"bb", "aa"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
