package main

import (
	"io/fs"
	"os"
	"strings"
	"testing"
)

// Each folder of testdata/stored has files as a release wrote or read them, beside
// what it made of them. Add to it, and never change it.
func TestFilesOfEveryReleaseStillOpen(t *testing.T) {
	const folder = "testdata/stored/"
	opened := 0
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, _ fs.DirEntry, err error) error {
		if file, ok := strings.CutSuffix(folder+name, ".dump"); ok {
			opened++
			if r := levelio(t, "dump", file); r.code != 0 || r.out != readFile(t, folder+name) {
				t.Errorf("%s: %+v", file, r)
			}
		}
		return err
	})
	if err != nil || opened == 0 {
		t.Errorf("opened %d files: %v", opened, err)
	}
}

func TestAnOverlayOfTheSecondReleaseStillApplies(t *testing.T) {
	const game = "testdata/stored/2/game"
	r := levelio(t, "dump", "--strict", "--root", game, "--overlay", game+"/hard", game+"/crypt.tmx")
	if r.code != 0 || r.out != readFile(t, "testdata/stored/2/hard-crypt.jsonl") {
		t.Errorf("%+v", r)
	}
}
