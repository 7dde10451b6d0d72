// Package atomicfile replaces a file so that a reader, or a crash, sees the old
// content or the new and never a part.
package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// ErrChanged is returned when the file is not what the caller last saw.
var ErrChanged = errors.New("the file was changed by someone else since it was read")

// patience is how long a save waits for the lock, whose holder may be suspended.
var patience = 30 * time.Second

var errLocked = errors.New("another program has held the lock for too long")

// Write creates or replaces a file. It keeps the file's mode and follows a
// symbolic link.
func Write(path, data string) error { return write(path, data, nil) }

// Replace is like [Write], but fails with [ErrChanged] unless the file holds
// old. Other callers are locked out from that check to the rename.
func Replace(path, old, data string) error { return write(path, data, &old) }

func write(path, data string, old *string) error {
	target, err := follow(path)
	if err == nil {
		err = locked(target, func() error { return replace(target, data, old) })
	}
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err // the temporary file's name would only mislead
	} else if cause, ok := errors.AsType[*os.LinkError](err); ok {
		err = cause.Err
	}
	return &fs.PathError{Op: "save", Path: path, Err: err}
}

// follow resolves symbolic links, even to a file that doesn't exist yet.
func follow(path string) (string, error) {
	for range 64 {
		// Dir and Join would cancel ".." against a name that may be a link.
		folder, base := filepath.Split(path)
		folder, err := filepath.EvalSymlinks(folder + ".")
		if err != nil {
			return "", err
		}
		path = filepath.Join(folder, base)
		if info, err := os.Lstat(path); err != nil || info.Mode()&fs.ModeSymlink == 0 {
			return path, nil //nolint:nilerr // a file that is absent is about to be created
		}
		if path, err = os.Readlink(path); err != nil {
			return "", err
		}
		if !filepath.IsAbs(path) {
			path = folder + string(filepath.Separator) + path
		}
	}
	return "", errors.New("too many symbolic links")
}

func replace(path, data string, old *string) (err error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && old != nil:
		return fmt.Errorf("%w: it is gone", ErrChanged)
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errors.New("not a regular file")
	case info.Mode().Perm()&0o222 == 0 || !mayWrite(path):
		return fmt.Errorf("the file is read-only: %w", fs.ErrPermission)
	}
	sweep(path)
	temp, err := createTemp(path, info)
	if err != nil {
		return err
	}
	name := temp.Name()
	defer func() {
		if err != nil {
			_ = os.Remove(name)
		}
	}()
	if err := errors.Join(fill(temp, info, data), temp.Close()); err != nil {
		return err
	}
	// Text editors take no lock, so the check comes as late as it can.
	if old != nil {
		if err := unchanged(path, *old); err != nil {
			return err
		}
	}
	return os.Rename(name, path)
}

func fill(temp *os.File, like fs.FileInfo, data string) error {
	if like != nil {
		keepOwner(temp, like)
	}
	if _, err := temp.WriteString(data); err != nil {
		return err
	}
	// Some file systems give every file one mode, and refuse to be told it.
	if info, err := temp.Stat(); like != nil && (err != nil || info.Mode() != like.Mode()) {
		if err := temp.Chmod(like.Mode()); err != nil {
			return err
		}
	}
	return temp.Sync()
}

func unchanged(path, old string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	same, err := Holds(f, old)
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
