//go:build !unix && !windows

package atomicfile

import (
	"io/fs"
	"os"
)

func mayWrite(string) bool { return true }

func copyMetadata(temp *os.File, _ string, original fs.FileInfo) error {
	return setMode(temp, original.Mode())
}
