package engine_test

import (
	"os"
	"testing"

	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/leveltest"
)

func TestAssets(t *testing.T) {
	leveltest.CheckClasses(t, "assets/classes.xml", nil)
	leveltest.CheckLevels(t, os.DirFS("assets"), level.Options{})
}
