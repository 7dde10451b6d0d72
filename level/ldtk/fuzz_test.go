package ldtk_test

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/ldtk"
)

// FuzzProject replaces a run of a sample's bytes, since a fuzzer would never find a
// project by itself. The result is refused with a place, or is read; and then an edit
// is refused, or is written so that it loads.
func FuzzProject(f *testing.F) {
	projects, edits := []string{samples()[keep], twoWorlds()[keep]}, slices.Sorted(maps.Keys(everyKindOfEdit))
	for i, text := range []string{"", "null", "0", "[]", "{}", `""`, "-1", "1e99", ",", "x"} {
		f.Add(uint16(i*1361), uint8(i), text, uint8(i))
	}
	f.Add(uint16(strings.Index(projects[0], `"__type"`)+1), uint8(1), "", uint8(0))
	f.Fuzz(func(t *testing.T, at uint16, length uint8, text string, choice uint8) {
		project := projects[choice%2]
		from := int(at) % len(project)
		project = project[:from] + text + project[min(from+int(length), len(project)):]
		tryProject(t, files{keep: project}, everyKindOfEdit[edits[int(choice/2)%len(edits)]])
	})
}

func tryProject(t *testing.T, f files, edit change) {
	t.Helper()
	options := quiet()
	options.Format = level.FormatFor(keep)
	lvl, err := f.tryLoad(keep, options)
	if err != nil {
		if list, _ := errors.AsType[diag.List](err); len(list) == 0 || list[0].Pos.File == "" {
			t.Fatalf("the error has no place: %v", err)
		}
		return
	}
	for _, layer := range findAll(lvl, "Ground") {
		if _, err := ldtk.Tiles(layer); err != nil && layer.Properties().Class().Name() == "layer" {
			t.Fatal(err)
		}
	}
	for _, needed := range []string{"captain", "recruit", "gate", "lever", "hatch", "Cellar", "Hall/Things", "Cellar/Things", "Attic/Things"} {
		if len(findAll(lvl, needed)) != 1 {
			return
		}
	}
	if edit.try(lvl) != nil {
		return
	}
	if _, err := f.saved(t, lvl).tryLoad(keep, options); err != nil {
		t.Fatalf("the edited project doesn't load: %v", err)
	}
}

func findAll(lvl *level.Level, at string) []level.Object {
	found, _ := lvl.FindAll(at)
	return found
}
