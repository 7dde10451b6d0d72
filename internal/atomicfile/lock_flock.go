//go:build linux || darwin || freebsd || netbsd || openbsd || dragonfly

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// locked runs do under a lock on path's folder. Unlike the file, the folder
// outlives the rename, and unlike a lock file it leaves nothing behind.
func locked(path string, do func() error) error {
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer func() { _ = folder.Close() }()
	// Some network file systems have no locks; the check of the content still guards those.
	for errors.Is(syscall.Flock(int(folder.Fd()), syscall.LOCK_EX), syscall.EINTR) {
		continue
	}
	if err := do(); err != nil {
		return err
	}
	_ = folder.Sync() // makes the rename durable where the file system can
	return nil
}

// keepOwner gives f the owner of the file that it replaces, if we are allowed to.
func keepOwner(f *os.File, like fs.FileInfo) {
	if stat, ok := like.Sys().(*syscall.Stat_t); ok {
		_ = f.Chown(int(stat.Uid), int(stat.Gid))
	}
}
