package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// keptAttributes are those that a user chooses and that a new file can be given.
const keptAttributes = windows.FILE_ATTRIBUTE_HIDDEN | windows.FILE_ATTRIBUTE_SYSTEM |
	windows.FILE_ATTRIBUTE_NOT_CONTENT_INDEXED | windows.FILE_ATTRIBUTE_ENCRYPTED

// mayWrite keeps a rename from getting round the file's own permissions.
func mayWrite(path string) bool {
	handle, err := createFile(path, windows.FILE_WRITE_DATA, shareEverything, nil, windows.OPEN_EXISTING, 0)
	if err == nil {
		_ = windows.CloseHandle(handle)
	}
	return !errors.Is(err, windows.ERROR_ACCESS_DENIED)
}

// createReplacement makes a file with the ACL and the attributes of the one at
// path. To set an ACL later takes a right that network shares often withhold.
func createReplacement(name, path string) (*os.File, error) {
	descriptor, attributes, err := readMetadata(path)
	if err != nil {
		return nil, err
	}
	security := windows.SecurityAttributes{SecurityDescriptor: descriptor}
	security.Length = uint32(unsafe.Sizeof(security))
	handle, err := createFile(name, windows.GENERIC_WRITE, shareNothing, &security, windows.CREATE_NEW, attributes&keptAttributes)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(handle), name), nil
}

// readMetadata gives a nil descriptor on a file system without ACLs. It asks for
// no access to the content, which another program could refuse to share.
func readMetadata(path string) (descriptor *windows.SECURITY_DESCRIPTOR, attributes uint32, err error) {
	handle, err := createFile(path, windows.READ_CONTROL|windows.FILE_READ_ATTRIBUTES, shareEverything, nil, windows.OPEN_EXISTING, 0)
	if err != nil {
		return nil, 0, err
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	var info windows.ByHandleFileInformation
	if err := windows.GetFileInformationByHandle(handle, &info); err != nil {
		return nil, 0, err
	}
	descriptor, err = windows.GetSecurityInfo(handle, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, windows.ERROR_INVALID_FUNCTION) {
		return nil, info.FileAttributes, nil
	} else if err != nil {
		return nil, 0, fmt.Errorf("cannot read its ACL: %w", err)
	}
	return descriptor, info.FileAttributes, nil
}

// copyMetadata finds its work done by createReplacement.
func copyMetadata(*os.File, string, fs.FileInfo) error { return nil }
