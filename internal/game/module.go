package game

import (
	"os"
	"path/filepath"
)

// ModuleFolder returns the absolute path of the nearest folder with a go.mod, at or above a path.
func ModuleFolder(path string) (string, bool) {
	folder, err := filepath.Abs(path)
	for ; err == nil && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			return folder, true
		}
	}
	return "", false
}
