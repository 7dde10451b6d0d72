package inspector

import (
	"os"
	"slices"
	"testing"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
	_ "github.com/propbag/propbag/level/ldtk"
)

func TestAnEntityOfLDtkIsDrawnAboutItsPivot(t *testing.T) {
	lvl, err := level.Load(os.DirFS("../ldtk/testdata"), "keep.ldtk", level.Options{})
	if err != nil {
		t.Fatal(err)
	}
	captain, err := lvl.Find("captain")
	if err != nil {
		t.Fatal(err)
	}
	drawn := lookOf(bag.List(captain))
	if got, want := drawn.shape().Anchor, []float64{0.5, 0, 1}; !slices.Equal(got, want) {
		t.Errorf("the anchor is %v, want %v", got, want)
	}
}
