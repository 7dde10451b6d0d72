//go:build !windows

package atomicfile

import (
	"io/fs"
	"os"
)

// createReplacement makes a file that only its owner can open until copyMetadata
// has run. That mode also masks an ACL that the folder hands down.
func createReplacement(name, _ string) (*os.File, error) {
	return os.OpenFile(name, createNew, 0o600)
}

// setMode leaves a mode alone that is right already. Some file systems give every
// file one mode, and refuse to be told it.
func setMode(f *os.File, mode fs.FileMode) error {
	if info, err := f.Stat(); err == nil && info.Mode() == mode {
		return nil
	}
	return f.Chmod(mode)
}
