//go:build linux || darwin

package atomicfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// contentAttributes vouch for the old content or hold it, so they would be false of the new.
var contentAttributes = []string{"security.capability", "security.ima", "security.evm", "com.apple.decmpfs"}

// isACL is true of the attributes in which Linux shows POSIX and NFS ACLs.
func isACL(name string) bool { return strings.HasPrefix(name, "system.") }

// isRefusal is true of an error that says that an attribute is not ours to copy.
func isRefusal(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, errors.ErrUnsupported)
}

// readAttributes returns the extended attributes that a replacement of the file should have.
func readAttributes(path string) (map[string][]byte, error) {
	names, err := readSized(func(buffer []byte) (int, error) { return unix.Listxattr(path, buffer) })
	if errors.Is(err, errors.ErrUnsupported) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	attributes := map[string][]byte{}
	for name := range strings.SplitSeq(string(names), "\x00") {
		if name == "" || slices.Contains(contentAttributes, name) {
			continue
		}
		value, err := readSized(func(buffer []byte) (int, error) { return unix.Getxattr(path, name, buffer) })
		switch {
		case err == nil:
			attributes[name] = value
		case errors.Is(err, errNoAttribute): // it has gone since it was listed
		case isACL(name) || !isRefusal(err):
			return nil, err
		}
	}
	return attributes, nil
}

// writeAttributes gives f those attributes, and no ACL but theirs. One that we
// have no right to set is left out, unless it is an ACL.
func writeAttributes(f *os.File, attributes map[string][]byte) error {
	if err := removeInheritedACL(f); err != nil {
		return fmt.Errorf("cannot remove the ACL that its folder hands down: %w", err)
	}
	for name, value := range attributes {
		if isACL(name) {
			continue
		}
		if err := setAttribute(f, name, value); err != nil && !isRefusal(err) {
			return fmt.Errorf("cannot keep its attribute %q: %w", name, err)
		}
	}
	// An ACL comes last, since it may take away the right to set the others.
	for name, value := range attributes {
		if !isACL(name) {
			continue
		}
		if err := setAttribute(f, name, value); err != nil {
			return fmt.Errorf("cannot keep its ACL: %w", err)
		}
	}
	return nil
}

func removeInheritedACL(f *os.File) error {
	if _, err := getAttribute(f, aclAttribute); errors.Is(err, errNoAttribute) || isRefusal(err) {
		return nil
	}
	return unix.Fremovexattr(int(f.Fd()), aclAttribute)
}

// setAttribute leaves a value alone that is right already, as some can be read but not set.
func setAttribute(f *os.File, name string, value []byte) error {
	if present, err := getAttribute(f, name); err == nil && bytes.Equal(present, value) {
		return nil
	}
	return unix.Fsetxattr(int(f.Fd()), name, value, 0)
}

func getAttribute(f *os.File, name string) ([]byte, error) {
	return readSized(func(buffer []byte) (int, error) { return unix.Fgetxattr(int(f.Fd()), name, buffer) })
}

// readSized returns the data of a system call that tells their size when given no buffer.
func readSized(read func(buffer []byte) (int, error)) ([]byte, error) {
	for tries := 1; ; tries++ {
		size, err := read(nil)
		if err != nil || size == 0 {
			return nil, err
		}
		buffer := make([]byte, size)
		size, err = read(buffer)
		if err == nil {
			return buffer[:size], nil
		}
		hasGrown := errors.Is(err, unix.ERANGE)
		if !hasGrown || tries == 10 {
			return nil, err
		}
	}
}
