package atomicfile

import (
	"crypto/rand"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

const createNew = os.O_WRONLY | os.O_CREATE | os.O_EXCL

var tempName = regexp.MustCompile(`^\.propbag-[0-9a-f]{8}-[a-z2-7]{10}\.tmp$`)

// tempPrefix starts the names of path's temporary files. It holds a digest,
// since path's own name may be as long as a name can be.
func tempPrefix(path string) string {
	return fmt.Sprintf(".propbag-%08x-", crc32.ChecksumIEEE([]byte(filepath.Base(path))))
}

// createTemp makes a file beside path that is no easier to read than the one
// that it is to replace. Original describes that one, and is nil if there is none.
func createTemp(path string, original fs.FileInfo) (*os.File, error) {
	name := tempPrefix(path) + strings.ToLower(rand.Text()[:10]) + ".tmp"
	name = filepath.Join(filepath.Dir(path), name)
	if original == nil {
		return os.OpenFile(name, createNew, 0o666)
	}
	return createReplacement(name, path)
}

// sweep removes what killed saves have left in path's folder: path's own
// temporary files, which the lock proves dead, and others' once they are old.
// Were one alive after all, its save would fail and say so.
func sweep(path string) {
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		return
	}
	defer func() { _ = folder.Close() }()
	names, _ := folder.Readdirnames(0)
	for _, name := range names {
		if !strings.HasPrefix(name, ".propbag-") || !tempName.MatchString(name) {
			continue
		}
		left := filepath.Join(folder.Name(), name)
		if info, err := os.Lstat(left); err == nil && (strings.HasPrefix(name, tempPrefix(path)) || time.Since(info.ModTime()) > time.Hour) {
			_ = os.Remove(left)
		}
	}
}
