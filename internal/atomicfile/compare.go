package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
)

// ErrChanged is returned when the file is not what the caller last saw.
var ErrChanged = errors.New("the file was changed by someone else since it was read")

var errGone error = goneError{}

// goneError is both [ErrChanged] and fs.ErrNotExist.
type goneError struct{}

func (goneError) Error() string   { return "the file was moved or deleted since it was read" }
func (goneError) Unwrap() []error { return []error{ErrChanged, fs.ErrNotExist} }

// Verify fails with [ErrChanged] unless the file holds content. It waits like
// [Write] for a file that is in use. Its errors don't name the file.
func Verify(path, content string) error {
	return withoutPath(retryWhileInUse(func() error { return compare(path, content) }))
}

func compare(path, content string) error {
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return errGone
	} else if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	same, err := Holds(f, content)
	if err == nil && !same {
		return ErrChanged
	}
	return err
}

// Holds reports whether r yields exactly content, without reading it all into memory.
func Holds(r io.Reader, content string) (bool, error) {
	buf := make([]byte, min(len(content)+1, 128<<10))
	for {
		n, err := r.Read(buf)
		if n > len(content) || string(buf[:n]) != content[:n] {
			return false, nil
		}
		content = content[n:]
		if errors.Is(err, io.EOF) {
			return content == "", nil
		} else if err != nil {
			return false, err
		}
	}
}
