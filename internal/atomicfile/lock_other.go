//go:build !(linux || darwin || freebsd || netbsd || openbsd || dragonfly || windows)

package atomicfile

import "sync"

var saving sync.Mutex

// locked can only keep this process's own saves apart on systems without file locks.
func locked(_ string, do func() error) error {
	saving.Lock()
	defer saving.Unlock()
	return do()
}
