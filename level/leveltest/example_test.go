package leveltest_test

import (
	"fmt"
	"testing/fstest"

	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/leveltest"
)

// printer stands in for a *testing.T.
type printer struct{}

func (printer) Helper()                           {}
func (printer) Errorf(format string, args ...any) { fmt.Printf(format+"\n", args...) }
func (printer) Logf(string, ...any)               {}

func ExampleCheckLevels() {
	assets := fstest.MapFS{
		"classes.xml":    {Data: []byte(`<classes><class name="crate"><property name="density" type="float"/></class></classes>`)},
		"maps/yard.xml":  {Data: []byte(`<level><crate densty="2"/></level>`)},
		"fonts/sans.xml": {Data: []byte(`<font/>`)},
	}
	var t printer
	leveltest.CheckLevels(t, assets, level.Options{}, "fonts")
	// Output:
	// maps/yard.xml:1:15: warning: crate has no property "densty"; did you mean "density"?
}
