package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/propbag/propbag/internal/testlink"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// override changes a variable until the test ends.
func override[T any](t *testing.T, variable *T, value T) {
	was := *variable
	*variable = value
	t.Cleanup(func() { *variable = was })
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
	data, err := readPatiently(path)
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

func TestTheLongestNameIsCreatedAndReplaced(t *testing.T) {
	t.Chdir(t.TempDir())
	name := strings.Repeat("n", 255)
	must(t, Write(name, "old"))
	must(t, Replace(name, "old", "new"))
	wantAlone(t, name, "new")
}

func TestADeepPathIsCreatedAndReplaced(t *testing.T) {
	folder := t.TempDir() + strings.Repeat("/"+strings.Repeat("d", 100), 6)
	must(t, os.MkdirAll(folder, 0o755))
	path := filepath.Join(folder, "двор 庭.xml")
	must(t, Write(path, "old"))
	must(t, Replace(path, "old", "new"))
	wantAlone(t, path, "new")
}

func TestAnotherHardLinkKeepsTheOldContent(t *testing.T) {
	path := existing(t, "old")
	other := filepath.Join(t.TempDir(), "backup.xml")
	must(t, os.Link(path, other))
	must(t, Replace(path, "old", "new"))
	wantAlone(t, path, "new")
	wantAlone(t, other, "old")
}

func TestSymbolicLinksAreFollowed(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll("real/deep", 0o755))
	for link, target := range map[string]string{"short": "real/deep", "first": "second", "second": "short/../file", "loop": "loop"} {
		testlink.Make(t, target, link)
	}
	paths := []string{"first", "second"} // the first finds no file yet
	if runtime.GOOS != "windows" {       // which cancels ".." before it looks for links
		paths = append(paths, "short/../file")
	}
	for _, path := range paths {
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
	for target, cause := range map[string]string{path: "read-only", folder: "not a regular file"} {
		if err := Write(target, "new"); err == nil || !strings.HasPrefix(err.Error(), "save "+target+": ") || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
	wantAlone(t, path, "old")
}

func TestAMissingFolderIsAnError(t *testing.T) {
	path := filepath.Join(t.TempDir(), "absent", "yard.xml")
	if err := Write(path, "new"); !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(err.Error(), "save "+path+": ") {
		t.Errorf("got %v, want an error that names the file and is fs.ErrNotExist", err)
	}
}

func TestVerifyTellsAChangeFromAFailure(t *testing.T) {
	path := existing(t, "old")
	must(t, Verify(path, "old"))
	if err := Verify(path, "other"); !errors.Is(err, ErrChanged) {
		t.Errorf("of other content: got %v, want ErrChanged", err)
	}
	if err := Verify(path+".gone", ""); !errors.Is(err, ErrChanged) {
		t.Errorf("of a deleted file: got %v, want ErrChanged", err)
	}
	if err := Verify(filepath.Dir(path), ""); err == nil || errors.Is(err, ErrChanged) {
		t.Errorf("of a folder: got %v, want the system's error", err)
	}
}

func TestLockThatIsNeverReleasedIsAnError(t *testing.T) {
	override(t, &lockPatience, 0)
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
