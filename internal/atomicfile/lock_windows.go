package atomicfile

import (
	"errors"
	"path/filepath"
	"time"

	"golang.org/x/sys/windows"
)

// lockName serves a whole folder. A name made from the file's own could be too
// long, and would differ between that file's long and short names.
const lockName = ".propbag-lock"

// locked runs do while holding an unshared lock file, which Windows deletes
// when it is closed or the process dies.
func locked(path string, do func() error) error {
	lock := filepath.Join(filepath.Dir(path), lockName)
	const flags = windows.FILE_ATTRIBUTE_HIDDEN | windows.FILE_FLAG_DELETE_ON_CLOSE
	start := time.Now()
	lastHeld := start
	for {
		handle, err := createFile(lock, windows.GENERIC_WRITE, shareNothing, nil, windows.OPEN_ALWAYS, flags)
		switch {
		case err == nil:
			defer func() { _ = windows.CloseHandle(handle) }()
			return do()
		case errors.Is(err, windows.ERROR_SHARING_VIOLATION):
			lastHeld = time.Now()
			if lastHeld.Sub(start) >= lockPatience {
				return errLocked
			}
		case errors.Is(err, windows.ERROR_ACCESS_DENIED) && time.Since(lastHeld) < inUsePatience:
			// The last holder's delete may be pending.
		default:
			return err
		}
		pause(10 * time.Millisecond)
	}
}
