package watch

import (
	"os"
	"testing"

	"golang.org/x/sys/windows"
)

// writeAndHold saves a file like an editor that lets nobody else open it until it is closed.
func writeAndHold(t *testing.T, path, text string) *os.File {
	t.Helper()
	name, err := windows.UTF16PtrFromString(path)
	must(t, err)
	handle, err := windows.CreateFile(name, windows.GENERIC_WRITE, 0, nil, windows.OPEN_EXISTING, 0, 0)
	must(t, err)
	editor := os.NewFile(uintptr(handle), path)
	t.Cleanup(func() { _ = editor.Close() })
	_, err = editor.WriteString(text)
	must(t, err)
	must(t, editor.Sync())
	return editor
}

func TestAFileThatWasHeldIsReloadedWhenItIsLetGo(t *testing.T) {
	for _, c := range []struct{ path, text, property string }{
		{"game/yard.xml", yard("222"), "a.density"},
		{"game/parts/p.xml", prefab("222"), "lamp.glare"},
		{"game/templates.xml", templates("222"), "a.color"},
	} {
		t.Run(c.property, func(t *testing.T) {
			project(t)
			g := play(t, sweeping)
			editor := writeAndHold(t, c.path, c.text)
			_ = g.fails()
			must(t, editor.Close())
			g.sees(c.property, "222")
			must(t, g.Err())
		})
	}
}
