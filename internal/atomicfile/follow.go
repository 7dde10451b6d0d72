package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// follow resolves symbolic links, even to a file that doesn't exist yet.
func follow(path string) (string, error) {
	for range 64 {
		// Dir and Join would cancel ".." against a name that may be a link.
		folder, base := filepath.Split(path)
		folder, err := resolveFolder(folder + ".")
		if err != nil {
			return "", err
		}
		path = filepath.Join(folder, base)
		if info, err := os.Lstat(path); err != nil || info.Mode()&fs.ModeSymlink == 0 {
			return path, nil //nolint:nilerr // a file that is absent is about to be created
		}
		target, err := os.Readlink(path)
		if err != nil {
			return "", err
		}
		path = linkedPath(folder, target)
	}
	return "", errors.New("too many symbolic links")
}

func resolveFolder(folder string) (string, error) {
	resolved, err := filepath.EvalSymlinks(folder)
	if err == nil || runtime.GOOS != "windows" {
		return resolved, err
	}
	// EvalSymlinks fails on a path through a junction, which Windows itself follows.
	if _, err := os.Stat(folder); err != nil {
		return "", err
	}
	return filepath.Clean(folder), nil
}

// linkedPath returns the path that a link in folder leads to.
func linkedPath(folder, target string) string {
	switch {
	case filepath.IsAbs(target):
		return target
	case target != "" && os.IsPathSeparator(target[0]): // on Windows, the root of the link's own drive
		return filepath.VolumeName(folder) + target
	}
	return folder + string(filepath.Separator) + target
}
