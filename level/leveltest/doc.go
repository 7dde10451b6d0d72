// Package leveltest checks a game's data from the game's own tests. Unlike levelio, those can
// see the classes that are declared in Go, and run their hooks.
//
//	func TestAssets(t *testing.T) {
//		leveltest.CheckClasses(t, "assets/classes.xml", nil)
//		leveltest.CheckLevels(t, os.DirFS("assets"), level.Options{})
//	}
//
// After a change to the Go classes, this brings the class file up to date:
//
//	LEVELTEST_UPDATE=1 go test ./...
package leveltest

// T is the part of [testing.TB] that the checks use.
type T interface {
	Helper()
	Errorf(format string, args ...any)
	Logf(format string, args ...any)
}
