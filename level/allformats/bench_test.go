package allformats_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/propbag/propbag/internal/formattest"
	"github.com/propbag/propbag/level"
)

// BenchmarkFormats loads a level of 10,000 objects, and saves it with one edit.
func BenchmarkFormats(b *testing.B) {
	var xml strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&xml, `<crate template="wood" col="%d" row="%d"/>`, i%100, i/100)
	}
	source := formattest.MustLoad(b, "a.xml", "<level>"+xml.String()+"</level>")
	for _, name := range []string{"json", "yaml", "mapjson", "csv"} {
		format := level.FormatFor(name)
		text, _ := formattest.Export(b, source, format)
		files := []string{"a" + format.Extensions()[0], text, "templates.xml", `<templates><template name="wood"/></templates>`}
		b.Run(name+"/load", func(b *testing.B) {
			for b.Loop() {
				formattest.MustLoad(b, files...)
			}
		})
		b.Run(name+"/save", func(b *testing.B) {
			lvl := formattest.MustLoad(b, files...)
			for b.Loop() {
				if _, err := formattest.Edit(lvl, "set /level/crate[1].col 100"); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
