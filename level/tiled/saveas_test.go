package tiled_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/propbag/propbag/level"
)

func TestSaveAsKeepsAMapInItsFolderAndOfItsKind(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "a.tmx")
	const text = `<map version="1.8" orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16"/>`
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	lvl, err := level.Open(path, level.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for target, want := range map[string]string{
		filepath.Join(t.TempDir(), "b.tmx"): "a copy must lie in that too",
		filepath.Join(folder, "b.tx"):       "never made into a .tx file",
	} {
		if err := lvl.SaveAs(target); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("saving as %s gives %v, want an error with %q", target, err, want)
		}
	}
	if err := lvl.SaveAs(filepath.Join(folder, "b.tmx")); err != nil {
		t.Error(err)
	}
}
