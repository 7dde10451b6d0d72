package main

import (
	"fmt"
	"strings"
	"testing"
)

// largeLevel has enough objects for the work to be shared among cores. Edits replace whole lines.
func largeLevel(edits map[int]string) string {
	var text strings.Builder
	text.WriteString("<level>\n")
	for i := range 9000 {
		line, edited := edits[i]
		if !edited {
			line = fmt.Sprintf(`<crate friction="%d.5" pos="%d 0 %d"/>`, i%7, i, 3*i)
		}
		text.WriteString(line + "\n")
	}
	return text.String() + "</level>\n"
}

func TestDiffOfALargeLevel(t *testing.T) {
	project(t, map[string]string{"a/l.xml": largeLevel(nil), "b/l.xml": largeLevel(map[int]string{
		7:    `<crate friction="0.50" pos="7 1 21"/>`,
		8400: `<crate friction="0.5" pos="8400 0 25200"><![CDATA[note]]></crate>`,
		8999: ``,
	})})
	diffWants(t, `b/l.xml
  - /level/crate[9000]
      friction: "4.5"
      pos: "8999 0 26997"
  ~ /level/crate[8]
      pos: "7 0 21" -> "7 1 21"
  ~ /level/crate[8401]
      (text): none -> "note"
`, "a", "b")
}

// A file that is both a level and a prefab counts once, whichever it is met as first.
func TestInferCountsALargeFileOnce(t *testing.T) {
	for _, other := range []string{"a.xml", "z.xml"} {
		project(t, map[string]string{
			"l.xml": largeLevel(map[int]string{8500: `<crate pos="1 2 3" frction="1.5"/>`}),
			other:   `<level><instance file="l.xml"/></level>`,
		})
		const want = `l.xml:8502:20: warning: suspected typo: property "frction" (used once); did you mean "friction" (used 8999 times)?`
		if r := levelio(t, "infer", "."); !strings.Contains(r.err, want) {
			t.Errorf("beside %s: got\n%s\nwant %s", other, r.err, want)
		}
	}
}
