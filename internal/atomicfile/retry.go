package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"
)

// These are variables so that tests need not wait.
var (
	// lockPatience is how long a save waits for the lock, whose holder may be suspended.
	lockPatience = 30 * time.Second
	// inUsePatience outlasts a virus scanner's or an indexer's look at a file. It is
	// short because an editor may hold a file for hours, and the game stands still.
	inUsePatience = 3 * time.Second
	pause         = time.Sleep
)

var errLocked = errors.New("another program has held the lock for too long")

// Open opens an existing file with flags as for [os.OpenFile], and waits like
// [Write] if it is in use.
func Open(path string, flag int) (f *os.File, err error) {
	err = retryWhileInUse(func() error {
		f, err = os.OpenFile(path, flag, 0)
		return err
	})
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: withoutPath(err)}
	}
	return f, nil
}

// retryWhileInUse repeats try for as long as another program's use of the file
// may be what makes it fail.
func retryWhileInUse(try func() error) error {
	const longestPause = 50 * time.Millisecond
	deadline := time.Now().Add(inUsePatience)
	for delay := time.Millisecond; ; delay = min(2*delay, longestPause) {
		err := try()
		if !mayBeInUse(err) {
			return err
		}
		if !time.Now().Before(deadline) {
			return fmt.Errorf("another program may have the file open: %w", withoutPath(err))
		}
		pause(delay)
	}
}
