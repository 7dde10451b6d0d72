package level_test

import (
	"errors"
	"path/filepath"
	"testing"

	"golang.org/x/sys/windows"

	"github.com/propbag/propbag/level"
)

func TestAFileThatAnotherProgramHoldsIsNotCalledChanged(t *testing.T) {
	folder := files{"a.xml": `<a x="1"/>`}.onDisk(t)
	lvl := open(t, folder, quiet())
	must(t, lvl.Set("/a.x", 2))
	name, err := windows.UTF16PtrFromString(filepath.Join(folder, "a.xml"))
	must(t, err)
	unshared, err := windows.CreateFile(name, windows.GENERIC_READ, 0, nil, windows.OPEN_EXISTING, 0, 0)
	must(t, err)

	err = lvl.Save()
	must(t, windows.CloseHandle(unshared))
	fails(t, err, "a.xml: another program may have the file open")
	equal(t, errors.Is(err, level.ErrChanged), false)

	must(t, lvl.Save())
	equal(t, contents(t, folder, "a.xml"), `<a x="2"/>`)
}
