package level_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/propbag/propbag/level"
)

// largeLevel returns a level that is long enough to be scanned on a second core. The lines
// in place of some objects go by the objects' numbers.
func largeLevel(instead map[int]string) files {
	const objects = 12_000
	var text strings.Builder
	text.WriteString("<level>\n")
	for i := range objects {
		line, special := instead[i]
		if !special {
			line = fmt.Sprintf(`<box name="box%d" size="%d" note="a line that takes some room"/>`, i, i)
		}
		text.WriteString(line + "\n")
	}
	text.WriteString("</level>\n")
	return files{
		"a.xml":       text.String(),
		"classes.xml": `<classes><class name="level"/><class name="box"><property name="size" type="int"/><property name="note"/></class></classes>`,
	}
}

// loadedOn returns all that a load finds, as text.
func loadedOn(cores int, f files, options level.Options) string {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
	lvl, err := level.Load(f.fs(), "a.xml", options)
	if err != nil {
		return err.Error()
	}
	var out strings.Builder
	for _, d := range lvl.Diagnostics() {
		fmt.Fprintln(&out, d)
	}
	for o := range lvl.All() {
		p := o.Properties()
		found, _ := lvl.FindAll(p.String("name"))
		fmt.Fprintln(&out, p.String("name"), p.String("size"), p.String("note"), len(found))
	}
	return out.String()
}

func TestALargeFileLoadsAlikeOnOneCoreAndOnTwo(t *testing.T) {
	const typo, ampersand = `<box sise="1"/>`, `<box note="this & that"/>`
	manyAmpersands := map[int]string{}
	for i := range 600 {
		manyAmpersands[5000+i] = ampersand
	}
	var manyAttributes strings.Builder
	for i := range 3000 { // more than a batch has room for
		fmt.Fprintf(&manyAttributes, ` a%d="x"`, i)
	}
	for name, c := range map[string]struct {
		instead map[int]string
		limit   int
		want    string
	}{
		"clean":                       {want: "box11999 11999 a line that takes some room 1"},
		"escaped":                     {instead: map[int]string{7000: `<box name="a&amp;b" size="2" note="&lt;"/>`}, want: "a&b 2 < 1"},
		"warnings of both sorts":      {instead: map[int]string{600: typo, 7000: ampersand, 7001: typo, 11_999: ampersand}, want: "a.xml:12001:17"},
		"a warning in the first tag":  {instead: map[int]string{0: ampersand}, want: "a.xml:2:17"},
		"a warning at a batch's edge": {instead: map[int]string{511: ampersand}, want: "a.xml:513:17"},
		"a warning after all tags":    {instead: map[int]string{11_999: "this & that"}, want: "a.xml:12001:6"},
		"more warnings than are kept": {instead: manyAmpersands, want: "100 more problems"},
		"an error":                    {instead: map[int]string{600: typo, 9000: "<box size=1/>"}, want: "a.xml:9002:11"},
		"an error after a warning":    {instead: map[int]string{600: ampersand, 9000: "</box>"}, want: "a.xml:9002:1"},
		"a tag with many attributes":  {instead: map[int]string{700: `<group` + manyAttributes.String() + ` name="wide" size="3" note="last"/>`}, want: "wide 3 last 1"},
		"too many objects":            {limit: 2000, want: "limit of 2000 objects"},
	} {
		t.Run(name, func(t *testing.T) {
			options := quiet()
			options.Limits.Objects = c.limit
			f := largeLevel(c.instead)
			one, two := loadedOn(1, f, options), loadedOn(2, f, options)
			if !strings.Contains(two, c.want) {
				t.Errorf("the load lacks %q; it starts with\n%.600s", c.want, two)
			}
			if one != two {
				t.Errorf("one core gives\n%.600s\nand two give\n%.600s", one, two)
			}
		})
	}
}

func TestALoadThatFailsLeavesNoGoroutine(t *testing.T) {
	options := quiet()
	options.Limits.Objects = 100
	loadedOn(2, largeLevel(nil), options)
	stacks := make([]byte, 1<<20)
	for range 100_000 { // a goroutine that has done its work may take a moment to end
		if !strings.Contains(string(stacks[:runtime.Stack(stacks, true)]), "source.ReadAhead") {
			return
		}
		runtime.Gosched()
	}
	t.Error("the goroutine that scans ahead is still there")
}
