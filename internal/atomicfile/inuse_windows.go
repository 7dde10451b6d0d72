package atomicfile

import (
	"errors"

	"golang.org/x/sys/windows"
)

// mayBeInUse reports whether err is one that another program's open file causes.
// A rename over such a file is denied access, just as for want of permission.
func mayBeInUse(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) ||
		errors.Is(err, windows.ERROR_LOCK_VIOLATION) ||
		errors.Is(err, windows.ERROR_USER_MAPPED_FILE) ||
		errors.Is(err, windows.ERROR_ACCESS_DENIED)
}
