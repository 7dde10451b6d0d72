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
	for deadline := time.Now().Add(5 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		handle, err := windows.CreateFile(name, windows.GENERIC_WRITE, 0, nil, windows.OPEN_ALWAYS, windows.FILE_FLAG_DELETE_ON_CLOSE, 0)
		if err == nil {
			defer func() { _ = windows.CloseHandle(handle) }()
			return do()
		}
		// Access is denied while the last holder's delete is pending.
		busy := errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED)
		if !busy || time.Now().After(deadline) {
			return err
		}
	}
}

func keepOwner(*os.File, fs.FileInfo) {}
