package atomicfile

import (
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

const (
	shareNothing    = 0
	shareEverything = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
)

// createFile is the system's CreateFile for a path of any length. Package os
// offers no choice of sharing, access rights or security.
func createFile(path string, access, share uint32, security *windows.SecurityAttributes, disposition, flags uint32) (windows.Handle, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return windows.InvalidHandle, err
	}
	name, err := windows.UTF16PtrFromString(extendedPath(absolute))
	if err != nil {
		return windows.InvalidHandle, err
	}
	return windows.CreateFile(name, access, share, security, disposition, flags, 0)
}

// extendedPath spells an absolute path so that the limit of 260 characters doesn't apply.
func extendedPath(absolute string) string {
	switch {
	case strings.HasPrefix(absolute, `\\?\`), strings.HasPrefix(absolute, `\\.\`), strings.HasPrefix(absolute, `\??\`):
		return absolute
	case strings.HasPrefix(absolute, `\\`):
		return `\\?\UNC\` + absolute[2:]
	}
	return `\\?\` + absolute
}
