package yamlfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/propbag/propbag/internal/formattest"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/yamlfile"
)

func TestValuesAreTheTextThatWasTyped(t *testing.T) {
	for typed, want := range map[string]string{
		"no": "no", "1.10": "1.10", "010": "010", "0x1F": "0x1F", "1e3": "1e3", "12:30": "12:30", "2020-01-02": "2020-01-02",
		"True": "True", "": "", "'null'": "null", "!!str null": "null", `prefabs\tower.xml`: `prefabs\tower.xml`,
		"[1.10, .5, -0]": "1.10 .5 -0", "[red, dry wood]": `red "dry wood"`, "[[0, 0], [1, 2]]": `"0 0" "1 2"`, "[]": "",
		"|\n    a\n    b": "a\nb\n", ">-\n    a\n    b": "a b", `"a\tb"`: "a\tb",
	} {
		lvl := formattest.MustLoad(t, "a.yaml", "class: a\nproperties:\n  v: "+typed+"\n")
		if got, err := lvl.Get("/a.v"); got != want || err != nil || len(lvl.Diagnostics()) > 0 {
			t.Errorf("%s: got %q, %v, %v", typed, got, err, lvl.Diagnostics())
		}
	}
}

func TestAliasesAndMergesAreFollowed(t *testing.T) {
	const shared = ` density="9" color="1 0 0" friction=".1" pos="0 0"`
	lvl := formattest.MustLoad(t, "a.yaml", anchored)
	want := `level{crate` + shared + `; crate` + shared + `; lamp` + shared + `; crate color="1 0 0" size="0 0" n="5"; group{a v="1"; b v="1" last="no line end"}}`
	if got := formattest.Dump(lvl); got != want || len(lvl.Diagnostics()) > 0 {
		t.Errorf("got %s, %v", got, lvl.Diagnostics())
	}
	if _, dropped := formattest.Export(t, lvl, level.XML()); dropped != `a.yaml:1:1: warning: key "x-presets" is left out` {
		t.Error(dropped)
	}
}

func TestProblemsNameThePlaceAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"class: a\nproperties:\n  color: #ff0000\n": `3:10: warning: property "color" is empty, since "#" starts a comment`,
		"class: a\nproperties:\n  v: ~\n":           `3:3: warning: property "v" is null`,
		"class: a\nproperties:\n  v: 1\n  v: 2\n":   `4:3: warning: attribute "v" is repeated`,
		"class: a\nchilrden: []\n":                  `2:1: warning: key "chilrden" is ignored; did you mean "children"?`,
		"class: a\nname: b\n":                       `2:1: warning: key "name" is ignored; values go in "properties"`,
		"Class: a\n":                                `1:1: note: key "Class" is taken as "class"`,
		"class: a\nchildren:\n  - crate\n":          `3:5: error: expected an object`,
		"class: a\nchildren:\n  - text: b\n":        `3:5: error: this object has no "class"`,
		"class: a\nchildren:\n  class: b\n":         `3:3: error: "children" takes a list, not a map`,
		"class: a\nproperties: {v: 1,5}\n":          `2:19: error: no ": " follows this key`,
		"class: a\nproperties:\n\tv: 1\n":           `3:1: error: found character that cannot start any token; YAML is indented with spaces`,
		"class: a\nproperties:\n  é: b: c\n":        `3:7: error: mapping values are not allowed`,
		"class: a\nproperties:\n  v: \"b\n":         `3:6: error: the file ends before this is complete`,
		"class: a\n---\nclass: b\n":                 `2:1: error: a second document starts here`,
		"class: a\nchildren: &c [*c]\n":             `2:15: error: this alias stands for something that holds it`,
		"class: a\ntext: *b\n":                      `2:7: error: unknown anchor 'b'`,
		"class: a\ntext: \x01\n":                    `2:7: error: YAML does not allow the character U+0001`,
		"class: a\ntext: \"\\x01\"\n":               `1:1: error: class "a": XML cannot hold the character U+0001`,
		"```yaml\nclass: a\n```\n":                  "1:1: error: found character that cannot start any token; a key or a value that starts with @, % or `",
		"on: push\njobs: {}\n":                      `1:1: error: the file is no level`,
		"class:\u00a0a\nchildren: []\n":             `1:7: error: a no-break space follows this colon`,
		"# nothing\n":                               `1:1: error: the file holds no object`,
	} {
		if got := formattest.Problems(formattest.Load("a.yaml", text)); !strings.HasPrefix(got, "a.yaml:"+want) {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

func TestCommentsGoWithTheirObjectsIntoXML(t *testing.T) {
	got, _ := formattest.Export(t, formattest.MustLoad(t, "a.yaml", `# top
class: level
children:
  # about a
  - class: a  # beside a
    children:
      - {class: b}  # beside b
    # end of a
  # about c
  - class: c
# end
`), level.XML())
	const want = `<!-- top --> <level> <!-- about a --> <!-- beside a --> <a> <!-- beside b --> <b/> <!-- end of a --> </a> <!-- about c --> <c/> <!-- end --> </level>`
	if got = strings.Join(strings.Fields(got), " "); got != want {
		t.Error(got)
	}
}

func TestOtherProgramsReadAnExportAsTheSameText(t *testing.T) {
	got, _ := formattest.Export(t, formattest.MustLoad(t, "a.xml", `<a b="no" c="1.10" d="010" e="1.5" f="1 0 1" on="null"/>`), yamlfile.Format())
	if want := "class: a\nproperties:\n  b: \"no\"\n  c: \"1.10\"\n  d: \"010\"\n  e: 1.5\n  f: 1 0 1\n  \"on\": \"null\"\n"; got != want {
		t.Error(got)
	}
}

func TestCutAtEveryByte(t *testing.T) {
	for _, text := range []string{commented, anchored} {
		if formattest.CutAtEveryByte(t, "a.yaml", text) == 0 {
			t.Error("no cut was refused")
		}
	}
}

func TestHostileFilesAreRefused(t *testing.T) {
	bomb := func(first, next string) string {
		text := "class: a\nx-0: &a0 " + first + "\n"
		for i := range 40 {
			text += fmt.Sprintf("x-%d: &a%[1]d "+next+"\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9))
		}
		return text
	}
	var keys strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&keys, "  k%d: 1\n", i)
	}
	for _, c := range [][2]string{
		{bomb("lol", "[%s]") + "properties: {v: *a40}", "aliases expand"},
		{bomb("{class: b}", "{class: b, children: [%s]}") + "children: [*a40]", "aliases expand"},
		{bomb("{v: 1}", "{<<: [%s]}") + "properties: *a40", "aliases expand"},
		{"class: a\nchildren: " + strings.Repeat("[", 1_000_000), "nest deeper"},
		{"class: a\nchildren:\n" + strings.Repeat("- ", 1_000_000), "nest deeper"},
		{"class: a\nproperties: " + strings.Repeat("{a: ", 100) + strings.Repeat("}", 100), "nest deeper"},
		{strings.Repeat("{class: a, children: [", 513) + strings.Repeat("]}", 513), "limit of 512"},
		{"class: a\nproperties:\n" + keys.String(), "limit of 65535 properties"},
	} {
		if got := formattest.Problems(formattest.Load("a.yaml", c[0])); !strings.Contains(got, c[1]) || strings.Contains(got, "\n") {
			t.Errorf("%.60q: got %.200s", c[0], got)
		}
	}
	if lvl := formattest.MustLoad(t, "a.yaml", "  class: a\n"+keys.String()); len(lvl.Diagnostics()) > 502 {
		t.Errorf("%d warnings", len(lvl.Diagnostics()))
	}
	formattest.MustLoad(t, "a.yaml", strings.Repeat("{class: a, children: [", 512)+strings.Repeat("]}", 512))
}

func TestEachVersionOfYAMLOneIsRead(t *testing.T) {
	for _, head := range []string{"%YAML 1.1\n", "%YAML 1.2\n", "# a level\r\n\r\n%TAG !e! tag:example.com,2000:\r\n%YAML  1.2 # now\r\n"} {
		text := head + "---\nclass: a\nproperties: {v: 1}\n"
		got, err := formattest.Edit(formattest.MustLoad(t, "a.yaml", text), "set /a.v 2")
		if want := strings.Replace(text, "v: 1", "v: 2", 1); got != want {
			t.Errorf("got %q, %v", got, err)
		}
	}
	if _, err := formattest.Load("a.yaml", "%YAML 2.0\n---\nclass: a\n"); err == nil {
		t.Error("YAML 2.0 is read")
	}
}

func TestASurrogatePairIsOneCharacterOnlyInDoubleQuotes(t *testing.T) {
	const pair = `\ud83d\uDE00`
	text := `{class: a, properties: {"k` + pair + `": "` + pair + ` \\` + pair + `", single: '` + pair + `', bare: ` + pair + `, v: 1}} # ` + pair
	lvl := formattest.MustLoad(t, "a.yaml", text)
	for name, want := range map[string]string{"k😀": `😀 \😀`, "single": pair, "bare": pair} {
		if got, err := lvl.Get("/a." + name); got != want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	if got, err := formattest.Edit(lvl, "set /a.v 2"); got != strings.Replace(text, "v: 1", "v: 2", 1) {
		t.Errorf("saved %q, %v", got, err)
	}
	got := formattest.Problems(formattest.Load("a.yaml", `{class: "`+pair+`", text: "\ud83d"}`))
	if !strings.HasPrefix(got, "a.yaml:1:34: error: ") || !strings.Contains(got, "half a character") {
		t.Errorf("a lone surrogate: %s", got)
	}
}
