//go:build linux || darwin

package atomicfile

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// giveAttribute skips the test where the file system or the user can't have that attribute.
func giveAttribute(t *testing.T, path, name, value string) {
	t.Helper()
	err := unix.Setxattr(path, name, []byte(value), 0)
	if isRefusal(err) {
		t.Skipf("%s: %v", name, err)
	}
	must(t, err)
}

func attribute(t *testing.T, path, name string) string {
	t.Helper()
	buffer := make([]byte, 4096)
	size, err := unix.Getxattr(path, name, buffer)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return string(buffer[:size])
}

func wantNoAttribute(t *testing.T, path, name string) {
	t.Helper()
	if _, err := unix.Getxattr(path, name, nil); !errors.Is(err, errNoAttribute) {
		t.Errorf("reading %s gave the error %v, want the attribute absent", name, err)
	}
}

func TestExtendedAttributesAreKept(t *testing.T) {
	path := existing(t, "old")
	attributes := map[string]string{"user.note": "x", "user.empty": "", "user.binary": strings.Repeat("\x00\xff", 1000)}
	for name, value := range attributes {
		giveAttribute(t, path, name, value)
	}
	must(t, Replace(path, "old", "new"))
	wantAlone(t, path, "new")
	for name, want := range attributes {
		if got := attribute(t, path, name); got != want {
			t.Errorf("%s is %.20q, want %.20q", name, got, want)
		}
	}
}

func TestAnAttributeThatGrowsWhileItIsReadIsReadAgain(t *testing.T) {
	value := "a"
	got, err := readSized(func(buffer []byte) (int, error) {
		size := len(value)
		value = "abc"
		if buffer != nil && copy(buffer, value) < size {
			return 0, unix.ERANGE
		}
		return size, nil
	})
	must(t, err)
	if string(got) != "abc" {
		t.Errorf("got %q, want %q", got, "abc")
	}
}
