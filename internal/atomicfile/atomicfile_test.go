//go:build linux || darwin

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// existing returns a file that holds content, alone in its folder.
func existing(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "yard.xml")
	must(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func beside(t *testing.T, path string) (others []string) {
	t.Helper()
	entries, err := os.ReadDir(filepath.Dir(path))
	must(t, err)
	for _, e := range entries {
		if e.Name() != filepath.Base(path) {
			others = append(others, e.Name())
		}
	}
	return others
}

func wantAlone(t *testing.T, path, content string) {
	t.Helper()
	if got, others := read(t, path), beside(t, path); got != content || len(others) > 0 {
		t.Errorf("the file holds %.40q beside %v, want %.40q alone", got, others, content)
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

func TestNewFileWithTheLongestName(t *testing.T) {
	t.Chdir(t.TempDir())
	name := strings.Repeat("n", 255)
	must(t, Write(name, "new"))
	wantAlone(t, name, "new")
}

func TestSymbolicLinksAreFollowed(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll("real/deep", 0o755))
	for link, target := range map[string]string{"short": "real/deep", "first": "second", "second": "short/../file", "loop": "loop"} {
		must(t, os.Symlink(target, link))
	}
	for _, path := range []string{"first", "second", "short/../file"} { // the first finds no file yet
		must(t, Write(path, path))
		if got := read(t, "real/file"); got != path {
			t.Errorf("after a write to %s the file holds %q", path, got)
		}
	}
	if _, err := os.Readlink("first"); err != nil {
		t.Errorf("the link was replaced: %v", err)
	}
	if err := Write("loop", ""); err == nil || !strings.Contains(err.Error(), "symbolic links") {
		t.Errorf("a loop gave %v", err)
	}
}

func TestReplaceRefusesSomeoneElsesChange(t *testing.T) {
	path := existing(t, "theirs")
	for _, old := range []string{"", "their", "theirs!", "THEIRS"} {
		if err := Replace(path, old, "ours"); !errors.Is(err, ErrChanged) {
			t.Errorf("over %q: got %v", old, err)
		}
	}
	if err := Replace(path+".gone", "", "ours"); !errors.Is(err, ErrChanged) {
		t.Errorf("over a deleted file: got %v", err)
	}
	wantAlone(t, path, "theirs")
}

func TestErrorsNameTheFile(t *testing.T) {
	path := existing(t, "old")
	must(t, os.Chmod(path, 0o444))
	folder := filepath.Dir(path)
	for target, cause := range map[string]string{path: "read-only", folder: "not a regular file", folder + "/no/file": "no such file"} {
		if err := Write(target, "new"); err == nil || !strings.HasPrefix(err.Error(), "save "+target+": ") || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
	wantAlone(t, path, "old")
}

func TestLockThatIsNeverReleasedIsAnError(t *testing.T) {
	defer func(was time.Duration) { patience = was }(patience)
	patience = 10 * time.Millisecond
	path := existing(t, "old")
	if err := locked(path, func() error { return Write(path, "new") }); !errors.Is(err, errLocked) {
		t.Errorf("got %v", err)
	}
	wantAlone(t, path, "old")
}

func TestSweepTakesOnlyDeadTemporaryFiles(t *testing.T) {
	path := existing(t, "old")
	t.Chdir(filepath.Dir(path))
	own, stale, recent := tempPrefix(path)+"aaaaaaaaaa.tmp", tempPrefix("b")+"aaaaaaaaaa.tmp", tempPrefix("c")+"aaaaaaaaaa.tmp"
	const users = ".propbag-notes.tmp"
	for name, age := range map[string]time.Duration{own: 0, recent: 0, stale: 2 * time.Hour, users: 2 * time.Hour} {
		must(t, os.WriteFile(name, nil, 0o644))
		must(t, os.Chtimes(name, time.Time{}, time.Now().Add(-age)))
	}
	must(t, Write(path, "new"))
	if got := beside(t, path); !slices.Equal(got, []string{recent, users}) {
		t.Errorf("left %v", got)
	}
}

func TestHoldsAcrossReads(t *testing.T) {
	long := strings.Repeat("abc", 100_000)
	for content, want := range map[string]bool{long: true, long + "a": false, long[:len(long)-1]: false, long[:len(long)-1] + "x": false} {
		if got, err := Holds(iotest.DataErrReader(strings.NewReader(long)), content); got != want || err != nil {
			t.Errorf("%d bytes: got %v, %v", len(content), got, err)
		}
	}
}
