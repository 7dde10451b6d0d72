package atomicfile

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/windows"
)

// sharings are the ways in which another program may have a file open.
var sharings = map[string]uint32{
	"unshared":           shareNothing,
	"shared for reading": windows.FILE_SHARE_READ,
	"shared for writing": windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE,
}

func hold(t *testing.T, path string, share uint32) *os.File {
	t.Helper()
	handle, err := createFile(path, windows.GENERIC_READ|windows.GENERIC_WRITE, share, nil, windows.OPEN_EXISTING, 0)
	must(t, err)
	holder := os.NewFile(uintptr(handle), path)
	t.Cleanup(func() { _ = holder.Close() })
	return holder
}

// afterThreeTries calls release in the third pause, and fails a test that never gets there.
func afterThreeTries(t *testing.T, release func() error) {
	t.Helper()
	pauses := 0
	override(t, &inUsePatience, time.Minute)
	override(t, &pause, func(time.Duration) {
		pauses++
		if pauses == 3 {
			must(t, release())
		}
	})
	t.Cleanup(func() {
		if pauses < 3 {
			t.Errorf("it paused %d times, want at least 3", pauses)
		}
	})
}

func TestASaveWaitsForAProgramThatHasTheFileOpen(t *testing.T) {
	for name, share := range sharings {
		t.Run("Write, "+name, func(t *testing.T) {
			path := existing(t, "old")
			afterThreeTries(t, hold(t, path, share).Close)
			must(t, Write(path, "new"))
			wantAlone(t, path, "new")
		})
		t.Run("Replace, "+name, func(t *testing.T) {
			path := existing(t, "old")
			afterThreeTries(t, hold(t, path, share).Close)
			must(t, Replace(path, "old", "new"))
			wantAlone(t, path, "new")
		})
	}
}

func TestWhatThatProgramWritesMeanwhileIsNotLost(t *testing.T) {
	for name, share := range sharings {
		t.Run(name, func(t *testing.T) {
			path := existing(t, "old")
			holder := hold(t, path, share)
			afterThreeTries(t, func() error {
				_, err := holder.WriteString("theirs")
				return errors.Join(err, holder.Close())
			})
			if err := Replace(path, "old", "ours"); !errors.Is(err, ErrChanged) {
				t.Errorf("got %v, want ErrChanged", err)
			}
			wantAlone(t, path, "theirs")
		})
	}
}

func TestAFileThatStaysOpenIsAnErrorThatSaysSo(t *testing.T) {
	override(t, &inUsePatience, 0)
	for name, share := range sharings {
		path := existing(t, "old")
		holder := hold(t, path, share)
		want := "save " + path + ": another program may have the file open: "
		if err := Replace(path, "old", "new"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %q and the cause", name, err, want)
		}
		must(t, holder.Close())
		wantAlone(t, path, "old")
	}
}

func TestVerifyWaitsForAnUnsharedFile(t *testing.T) {
	path := existing(t, "old")
	afterThreeTries(t, hold(t, path, shareNothing).Close)
	must(t, Verify(path, "old"))
}

func TestOpenWaitsForAnUnsharedFile(t *testing.T) {
	path := existing(t, "old")
	afterThreeTries(t, hold(t, path, shareNothing).Close)
	f, err := Open(path, os.O_RDWR)
	must(t, err)
	must(t, f.Close())
}
