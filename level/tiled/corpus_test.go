package tiled_test

import (
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/tiled"
)

// nearly allows for TMX's six digits, where JSON has fifteen.
func nearly(a, b string) bool {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	return a == b || errX == nil && errY == nil && x != math.Trunc(x) && math.Abs(x-y) <= 5e-6*math.Abs(x)
}

func TestRealMapsLoadConvertAndAgreeWithTheirTwins(t *testing.T) {
	corpus := os.Getenv("PROPBAG_CORPUS")
	if corpus == "" {
		t.Skip("PROPBAG_CORPUS names no folder of real files")
	}
	fsys, maps, pairs := os.DirFS(filepath.Join(corpus, "tiled")), 0, 0
	load := func(name string) *level.Level {
		lvl, err := level.Load(fsys, name, quiet())
		if err != nil {
			t.Fatal(err)
		}
		return lvl
	}
	err := fs.WalkDir(fsys, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".tmx" && path.Ext(name) != ".tmj" {
			return err
		}
		lvl := load(name)
		maps++
		for o := range lvl.All() {
			if sort, _ := bag.Read[string](o, "layertype"); sort != "tilelayer" {
				continue
			}
			if _, err := tiled.Cells(o); err != nil {
				t.Error(err)
			}
		}
		wantSame(t, lvl, files{"m.xml": toXML(t, lvl)}.load(t, "m.xml"))
		if base, ok := strings.CutSuffix(name, ".tmj"); ok {
			pairs++
			for _, d := range differences(load(base+".tmx"), lvl, nearly) {
				// Older versions of Tiled leave an image layer's size out of JSON.
				if !strings.Contains(d, "/imagelayer[1].imagewidth ") && !strings.Contains(d, "/imagelayer[1].imageheight ") {
					t.Errorf("%s: %s", name, d)
				}
			}
		}
		return nil
	})
	if t.Logf("%d maps, %d twins", maps, pairs); err != nil || pairs == 0 {
		t.Errorf("found no twins: %v", err)
	}
}
