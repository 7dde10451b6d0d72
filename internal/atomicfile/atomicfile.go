// Package atomicfile replaces a file so that a reader, or a crash, sees the old
// content or the new and never a part.
package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Write creates or replaces a file, and follows a symbolic link. The new file
// gets the old one's permissions and attributes, but other hard links keep the
// old content. On Windows it waits a while for a program that has the file open.
func Write(path, data string) error { return write(path, data, nil) }

// Replace is like [Write], but fails with [ErrChanged] unless the file holds
// old. Other callers are locked out from that check to the rename.
func Replace(path, old, data string) error { return write(path, data, &old) }

// Create is like [Write], but fails with [ErrChanged] if there is a file, and makes its folder.
func Create(path, data string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return &fs.PathError{Op: "save", Path: path, Err: withoutPath(err)}
	}
	return withLock(path, func(target string) error {
		if _, err := os.Lstat(target); err == nil {
			return ErrChanged
		}
		return replace(target, data, nil)
	})
}

// Probe returns the error that a write would meet because of the file's or its folder's permissions.
func Probe(path string) error {
	return withLock(path, func(target string) error {
		original, err := replaceable(target)
		if err != nil {
			return err
		}
		temp, err := createTemp(target, original)
		if err != nil {
			return err
		}
		return errors.Join(temp.Close(), os.Remove(temp.Name()))
	})
}

func write(path, data string, old *string) error {
	return withLock(path, func(target string) error { return replace(target, data, old) })
}

// withLock calls do with the file that a path leads to, while other saves are locked out.
func withLock(path string, do func(target string) error) error {
	target, err := follow(path)
	if err == nil {
		err = locked(target, func() error { return do(target) })
	}
	if err != nil {
		return &fs.PathError{Op: "save", Path: path, Err: withoutPath(err)}
	}
	return nil
}

// withoutPath drops the file name from an error of package os. That of a
// temporary file would only mislead.
func withoutPath(err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return cause.Err
	}
	if cause, ok := errors.AsType[*os.LinkError](err); ok {
		return cause.Err
	}
	return err
}

// replaceable describes the file at a path, or returns nil if there is none. It refuses one
// that must not be replaced.
func replaceable(path string) (fs.FileInfo, error) {
	original, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case original.Mode().Type()&^fs.ModeIrregular != 0: // on Windows a file that a cloud drive manages is irregular
		return nil, errors.New("not a regular file")
	case original.Mode().Perm()&0o222 == 0 || !mayWrite(path):
		return nil, fmt.Errorf("the file is read-only: %w", fs.ErrPermission)
	}
	return original, nil
}

func replace(path, data string, old *string) (err error) {
	original, err := replaceable(path)
	if err != nil {
		return err
	} else if original == nil && old != nil {
		return errGone
	}
	sweep(path)
	temp, err := createTemp(path, original)
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_ = os.Remove(temp.Name())
		}
	}()
	if err := errors.Join(fill(temp, data, path, original), temp.Close()); err != nil {
		return err
	}
	return retryWhileInUse(func() error {
		// Text editors take no lock, so the check comes as late as it can. It is
		// repeated with each try, since whoever had the file open may have written.
		if old != nil {
			if err := compare(path, *old); err != nil {
				return err
			}
		}
		return os.Rename(temp.Name(), path)
	})
}

// fill makes temp ready to take the place of the file at path, if there is one.
func fill(temp *os.File, data, path string, original fs.FileInfo) error {
	if _, err := temp.WriteString(data); err != nil {
		return err
	}
	if original != nil {
		if err := copyMetadata(temp, path, original); err != nil {
			return err
		}
	}
	return temp.Sync()
}
