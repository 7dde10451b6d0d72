package csvgrid_test

import (
	"testing"

	"github.com/propbag/propbag/internal/formattest"
)

func TestALegendsRemarksDoNotChooseItsSeparator(t *testing.T) {
	for _, legend := range []string{
		"1,Wall,solid; blocks shots\n2,Door,opens; needs key\n",
		"1;Wall;solid, blocks shots\n2;Door;opens, needs key\n",
		"1\tWall\tsolid, tall; blocks shots\n2\tDoor\topens, shuts; needs key\n",
		"tile,class,why; how\n1,Wall,a;b;c\n2,Door\n",
		"1,0;Wall\n2,0;Door\n",
	} {
		lvl := formattest.MustLoad(t, "g.csv", "1,2\n", "legend.csv", legend)
		if got, want := formattest.Dump(lvl), `level{Wall col="0" row="0"; Door col="1" row="0"}`; got != want {
			t.Errorf("%q: got %s", legend, got)
		}
	}
}

func TestAnEmptyGridGetsANote(t *testing.T) {
	if got := formattest.Problems(formattest.Load("g.csv", "\n")); got != "g.csv:1:1: note: the file is empty" {
		t.Errorf("got %s", got)
	}
}
