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

var tempName = regexp.MustCompile(`^\.propbag-[0-9a-f]{8}-[a-z2-7]{10}\.tmp$`)

// tempPrefix starts the names of path's temporary files. It holds a digest,
// since path's own name may be as long as a name can be.
func tempPrefix(path string) string {
	return fmt.Sprintf(".propbag-%08x-", crc32.ChecksumIEEE([]byte(filepath.Base(path))))
}

// createTemp makes a file beside path that is no easier to read than the one
// that it is to replace, if any.
func createTemp(path string, like fs.FileInfo) (*os.File, error) {
	mode := fs.FileMode(0o666)
	if like != nil {
		mode = like.Mode().Perm()
	}
	name := tempPrefix(path) + strings.ToLower(rand.Text()[:10]) + ".tmp"
	return os.OpenFile(filepath.Join(filepath.Dir(path), name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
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
