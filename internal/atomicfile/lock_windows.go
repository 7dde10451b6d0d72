package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

// locked runs do while holding an unshared lock file, which Windows deletes
// when it is closed or the process dies.
func locked(path string, do func() error) error {
	name, err := windows.UTF16PtrFromString(path + ".propbag-lock")
	if err != nil {
		return err
	}
	for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		handle, err := windows.CreateFile(name, windows.GENERIC_WRITE, 0, nil, windows.OPEN_ALWAYS, windows.FILE_FLAG_DELETE_ON_CLOSE, 0)
		if err == nil {
			defer func() { _ = windows.CloseHandle(handle) }()
			return do()
		}
		switch waited := time.Since(start); {
		case errors.Is(err, windows.ERROR_SHARING_VIOLATION):
			if waited > patience {
				return errLocked
			}
		case errors.Is(err, windows.ERROR_ACCESS_DENIED) && waited < 5*time.Second:
			// The last holder's delete may be pending.
		default:
			return err
		}
	}
}

func mayWrite(string) bool { return true }

func keepOwner(*os.File, fs.FileInfo) {}
