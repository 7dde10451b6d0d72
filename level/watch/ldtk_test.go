package watch

import (
	"os"
	"strings"
	"testing"

	"go.uber.org/zap"

	"github.com/propbag/propbag/level"
	_ "github.com/propbag/propbag/level/ldtk"
)

func TestALevelsOwnFileReloadsItsProject(t *testing.T) {
	folder := t.TempDir()
	must(t, os.CopyFS(folder, os.DirFS("../ldtk/testdata")))
	t.Chdir(folder)
	lvl, err := level.Open("split.ldtk", level.Options{Logger: zap.NewNop()})
	must(t, err)
	w, err := start(lvl, byEvents)
	must(t, err)
	t.Cleanup(func() { must(t, w.Close()) })
	g := game{w, t}
	must(t, lvl.Set("hatch.y", 5))

	cellar, err := os.ReadFile("split/Cellar.ldtkl")
	must(t, err)
	write(t, "split/Cellar.tmp", strings.Replace(string(cellar), "[16,0]", "[17,0]", 1))
	rename(t, "split/Cellar.tmp", "split/Cellar.ldtkl")
	g.sees("hatch.x", "17")
	if !g.has("hatch.y", "5") {
		t.Error("the reload has lost what play did")
	}
}
