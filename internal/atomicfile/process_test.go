package atomicfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

const appends = 25

// version is the content of the nth save.
func version(n int) string { return strings.Repeat(fmt.Sprintf("%07d\n", n), 8<<10) }

// roles are what the test binary does as a child, to yard.xml in its working folder.
var roles = map[string]func(arg string) error{
	"save for ever": func(first string) error {
		n, err := strconv.Atoi(first)
		for ; err == nil; n++ {
			fmt.Println(n - 1) // has been saved
			err = Replace("yard.xml", version(n-1), version(n))
		}
		return err
	},
	"append": func(who string) error {
		for done := 0; done < appends; {
			old, err := readPatiently("yard.xml")
			if err == nil {
				err = Replace("yard.xml", string(old), fmt.Sprintf("%s%s-%d\n", old, who, done))
			}
			if err == nil {
				done++
			} else if !errors.Is(err, ErrChanged) {
				return err
			}
		}
		return nil
	},
}

// readPatiently reads a file that another process may be renaming, which on Windows keeps readers out.
func readPatiently(path string) ([]byte, error) {
	f, err := Open(path, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return io.ReadAll(f)
}

func TestMain(m *testing.M) {
	role := roles[os.Getenv("ATOMICFILE_TEST_ROLE")]
	if role == nil {
		os.Exit(m.Run())
	}
	if err := role(os.Args[1]); err != nil {
		fmt.Print(err)
	}
	syscall.Exit(0) // os.Exit would linger for a second under the race detector
}

func child(t *testing.T, path, role string, arg int) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	cmd := exec.CommandContext(t.Context(), self, strconv.Itoa(arg))
	cmd.Dir, cmd.Env = filepath.Dir(path), append(os.Environ(), "ATOMICFILE_TEST_ROLE="+role)
	return cmd
}

func wantOutput(t *testing.T, cmd *exec.Cmd, want string) {
	t.Helper()
	if got, err := cmd.Output(); err != nil || string(got) != want {
		t.Errorf("the child said %q, %v; want %q", got, err, want)
	}
}

func TestKilledSavesLoseNothingAndLeaveNoPile(t *testing.T) {
	path := existing(t, version(0))
	saved, interrupted := 0, 0
	for range 200 {
		cmd := child(t, path, "save for ever", saved+1)
		pipe, err := cmd.StdoutPipe()
		must(t, err)
		must(t, cmd.Start())
		lines := bufio.NewScanner(pipe)
		lines.Scan() // its first save is under way
		time.Sleep(rand.N(4 * time.Millisecond))
		must(t, cmd.Process.Kill())
		for lines.Scan() {
			saved, err = strconv.Atoi(lines.Text())
			must(t, err)
		}
		_ = cmd.Wait() // reports the kill
		if got := read(t, path); got == version(saved+1) {
			saved++
		} else if got != version(saved) {
			t.Fatalf("save %d succeeded, but the file has %d bytes that start %.8q", saved, len(got), got)
		}
		// Windows may not have deleted the killed process's lock file yet.
		left := slices.DeleteFunc(beside(t, path), func(name string) bool { return !tempName.MatchString(name) })
		interrupted += len(left)
		if len(left) > 1 {
			t.Fatalf("temporary files pile up: %v", left)
		}
	}
	t.Logf("%d saves were completed, and %d kills found a temporary file", saved, interrupted)
	if interrupted == 0 {
		t.Error("no kill fell inside a save")
	}
	must(t, Write(path, "last"))
	wantAlone(t, path, "last")
}

func TestConcurrentProcessesLoseNoSuccess(t *testing.T) {
	path := existing(t, "")
	var want []string
	done := make(chan struct{})
	const writers = 4
	for who := range writers {
		for n := range appends {
			want = append(want, fmt.Sprintf("%d-%d", who, n))
		}
		cmd := child(t, path, "append", who)
		go func() {
			wantOutput(t, cmd, "")
			done <- struct{}{}
		}()
	}
	for range writers {
		<-done
	}
	got := strings.Fields(read(t, path))
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("of %d successes the file holds %d", len(want), len(got))
	}
}
