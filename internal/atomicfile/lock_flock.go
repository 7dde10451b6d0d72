//go:build linux || darwin || freebsd || netbsd || openbsd || dragonfly

package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"time"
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
	for deadline := time.Now().Add(lockPatience); ; time.Sleep(2 * time.Millisecond) {
		err := syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if !errors.Is(err, syscall.EWOULDBLOCK) && !errors.Is(err, syscall.EINTR) {
			break
		} else if time.Now().After(deadline) {
			return errLocked
		}
	}
	if err := do(); err != nil {
		return err
	}
	_ = folder.Sync() // makes the rename durable where the file system can
	return nil
}
