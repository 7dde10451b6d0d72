// Package testlink makes symbolic links for tests that also run on Windows.
package testlink

import (
	"os"
	"runtime"
	"testing"
)

// Make creates a symbolic link, or skips the test where Windows can't. There it
// takes a privilege, and wine reports success without making one.
func Make(t testing.TB, target, link string) {
	t.Helper()
	err := os.Symlink(target, link)
	if err == nil {
		_, err = os.Readlink(link)
	}
	if err != nil && runtime.GOOS == "windows" {
		t.Skipf("no symbolic links here: %v", err)
	} else if err != nil {
		t.Fatal(err)
	}
}
