package atomicfile

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
)

func TestEverySpellingOfANameTakesTheSameLock(t *testing.T) {
	override(t, &lockPatience, 0)
	path := existing(t, "old")
	for _, spelling := range []string{strings.ToUpper(path), filepath.ToSlash(path), path + ".", `\\?\` + path} {
		if err := locked(path, func() error { return Write(spelling, "new") }); !errors.Is(err, errLocked) {
			t.Errorf("%s: got %v, want it locked out", spelling, err)
		}
	}
	wantAlone(t, path, "old")
}

func TestADeviceIsNotSavedTo(t *testing.T) {
	path := existing(t, "old")
	t.Chdir(filepath.Dir(path))
	if err := Write("NUL", "new"); err == nil {
		t.Error("the save went nowhere, and gave no error")
	}
	wantAlone(t, path, "old")
}

func TestExtendedPaths(t *testing.T) {
	for path, want := range map[string]string{
		`C:\game\a.xml`:        `\\?\C:\game\a.xml`,
		`\\server\share\a.xml`: `\\?\UNC\server\share\a.xml`,
		`\\?\C:\game\a.xml`:    `\\?\C:\game\a.xml`,
		`\\.\C:\game\a.xml`:    `\\.\C:\game\a.xml`,
	} {
		if got := extendedPath(path); got != want {
			t.Errorf("%s gives %s, want %s", path, got, want)
		}
	}
}

func TestWhereALinkLeads(t *testing.T) {
	for target, want := range map[string]string{
		`a.xml`:         `D:\game\a.xml`,
		`\mods\a.xml`:   `D:\mods\a.xml`,
		`E:\mods\a.xml`: `E:\mods\a.xml`,
	} {
		if got := linkedPath(`D:\game`, target); got != want {
			t.Errorf("%s leads to %s, want %s", target, got, want)
		}
	}
}
