//go:build linux || darwin

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"
)

const nobody = 65534

func init() {
	roles["fill the disk"] = func(string) error {
		signal.Ignore(syscall.SIGXFSZ)
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1000, Max: 1000}); err != nil {
			return err
		}
		return Replace("yard.xml", "old", version(1))
	}
	roles["save without privileges"] = func(string) error {
		if os.Getuid() == 0 { // who may write anywhere
			if err := errors.Join(syscall.Setgroups(nil), syscall.Setgid(nobody), syscall.Setuid(nobody)); err != nil {
				return err
			}
		}
		return Replace("yard.xml", "old", "new")
	}
}

// saveAsNobody replaces "old" by "new" as a user who can't give the file back to its owner.
func saveAsNobody(t *testing.T, path string) {
	t.Helper()
	if os.Getuid() != 0 {
		t.Skip("only root can act as another user")
	}
	must(t, os.Chmod(filepath.Dir(path), 0o777))
	wantOutput(t, child(t, path, "save without privileges", 0), "")
	wantAlone(t, path, "new")
}

func wantMode(t *testing.T, path string, want fs.FileMode) {
	t.Helper()
	info, err := os.Stat(path)
	must(t, err)
	if info.Mode() != want {
		t.Errorf("the mode is %v, want %v", info.Mode(), want)
	}
}

func TestModeAndOwnerAreKept(t *testing.T) {
	for _, mode := range []fs.FileMode{0o600, 0o666, 0o755} {
		path := existing(t, "old")
		if os.Getuid() == 0 {
			must(t, os.Chown(path, nobody, nobody))
			mode |= fs.ModeSetgid
		}
		must(t, os.Chmod(path, mode))
		var before, after syscall.Stat_t
		must(t, syscall.Stat(path, &before))
		must(t, Replace(path, "old", "new"))
		must(t, syscall.Stat(path, &after))
		if after.Mode != before.Mode || after.Uid != before.Uid || after.Gid != before.Gid {
			t.Errorf("mode %o of %d:%d became %o of %d:%d", before.Mode, before.Uid, before.Gid, after.Mode, after.Uid, after.Gid)
		}
		wantAlone(t, path, "new")
	}
}

func TestAGroupThatTakesOverGainsNothing(t *testing.T) {
	path := existing(t, "old")
	must(t, os.Chmod(path, 0o676|fs.ModeSetuid|fs.ModeSetgid))
	saveAsNobody(t, path)
	wantMode(t, path, 0o666)
}

func TestTheTemporaryFileIsPrivateWhileItIsWritten(t *testing.T) {
	path := existing(t, "old")
	original, err := os.Stat(path)
	must(t, err)
	temp, err := createTemp(path, original)
	must(t, err)
	must(t, temp.Close())
	wantMode(t, temp.Name(), 0o600)
}

func TestFullDiskLeavesTheOldFileWholeAndIsReported(t *testing.T) {
	path := existing(t, "old")
	wantOutput(t, child(t, path, "fill the disk", 0), "save yard.xml: file too large")
	wantAlone(t, path, "old")
}

func TestPermissionsOfFolderAndFile(t *testing.T) {
	for _, c := range []struct {
		folder, file  os.FileMode
		said, content string
	}{
		{0o777, 0o666, "", "new"},
		{0o555, 0o666, "save yard.xml: permission denied", "old"},
		{0o777, 0o464, "save yard.xml: the file is read-only: permission denied", "old"},
	} {
		path := existing(t, "old")
		must(t, errors.Join(os.Chmod(path, c.file), os.Chmod(filepath.Dir(path), c.folder)))
		wantOutput(t, child(t, path, "save without privileges", 0), c.said)
		wantAlone(t, path, c.content)
		must(t, os.Chmod(filepath.Dir(path), 0o755))
	}
}
