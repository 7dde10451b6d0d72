package console_test

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"go.uber.org/zap"

	"github.com/propbag/propbag/internal/describe"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/console"
)

const yard = `<level>
	<!-- kept -->
	<crate name="crate1" template="rubber" density=".5"/>
	<crate name="my crate" words="&#x9b;31m"/>
	<group name="stack" pos="0 0 0"><crate name="a.b"/></group>
	<instance name="left" file="tower.xml"/>
</level>
`

var files = fstest.MapFS{
	"yard.xml":      {Data: []byte(yard)},
	"tower.xml":     {Data: []byte(`<level><crate name="top"/></level>`)},
	"templates.xml": {Data: []byte(`<templates><template name="rubber" density="1.1"/></templates>`)},
	"classes.xml": {Data: []byte(`<classes><class name="crate">
		<property name="density" type="float" default="1" max="20"/>
		<property name="words" default=""/>
		<property name="open" type="bool" default="no"/>
		<property name="serial" default="7" flags="readonly" was="id"/>
		<property name="secret" default="" flags="hidden"/>
		<property name="speed" default="0" flags="transient"/>
	</class></classes>`)},
}

type session struct {
	*console.Console
	level *level.Level
	t     *testing.T
}

func start(t *testing.T) session {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", files); err != nil {
		t.Fatal(err)
	}
	lvl, err := level.Open("yard.xml", level.Options{Logger: zap.NewNop()})
	if err != nil {
		t.Fatal(err)
	}
	return session{console.New(lvl), lvl, t}
}

// do runs lines that must succeed, and returns the last one's text.
func (s session) do(lines ...string) (text string) {
	s.t.Helper()
	for _, line := range lines {
		var err error
		if text, _, err = s.Exec(line); err != nil {
			s.t.Fatalf("%s: %v", line, err)
		}
	}
	return text
}

func (s session) says(line, want string) {
	s.t.Helper()
	if got := s.do(line); !strings.Contains(got, want) {
		s.t.Errorf("%s gives %q, want %q", line, got, want)
	}
}

func (s session) refuses(line, want string) {
	s.t.Helper()
	if text, _, err := s.Exec(line); err == nil || text != "" || !strings.Contains(err.Error(), want) {
		s.t.Errorf("%s gives %q, %v; want the error %q", line, text, err, want)
	}
}

func (s session) fileIs(want string) {
	s.t.Helper()
	if got, err := os.ReadFile("yard.xml"); err != nil || string(got) != want {
		s.t.Errorf("the file is %s (%v), want %s", got, err, want)
	}
}

func (s session) write(text string) {
	s.t.Helper()
	if err := os.WriteFile("yard.xml", []byte(text), 0o644); err != nil {
		s.t.Fatal(err)
	}
}

func TestEditsSurviveResetAndAreSavedWithoutPlay(t *testing.T) {
	s := start(t)
	if err := s.level.Set("crate1.words", "played"); err != nil {
		t.Fatal(err)
	}
	s.do("set crate1.density 2")
	s.fileIs(yard)
	s.says("diff", `+	<crate name="crate1" template="rubber" density="2"/>`)
	s.says("save", "saved yard.xml\n")
	s.fileIs(strings.Replace(yard, ".5", "2", 1))
	if got := s.do("reset", "get crate1.density") + s.do("get crate1.words"); got != "2\n\n" {
		t.Errorf("after reset: %q", got)
	}
	s.says("save", "nothing to save")
}

func TestUndoRestoresExactly(t *testing.T) {
	s := start(t)
	edits := []string{"unset crate1.density", "set top.open yes", "spawn crate stack name=new words='a b'", `remove "my crate"`, "set stack.name pile"}
	s.do(edits...)
	s.says("get crate1.density", "1.1")
	s.says("get pile/new.words", "a b")
	s.do("save")
	for range edits {
		s.do("undo")
	}
	s.refuses("undo", "nothing to undo")
	s.do("save", "redo")
	s.fileIs(yard)
	s.says("explain crate1.density", `* template rubber  "1.1"  templates.xml:1:`)
}

func TestValuesAndNamesAreReadAsTyped(t *testing.T) {
	s := start(t)
	for line, want := range map[string]string{
		`set crate1.words 1 2  3`:         "1 2  3",
		"  SET\tcrate1.words  #f00 \r\n":  "#f00",
		`set crate1.words ""`:             "",
		`set crate1.words " a\n\"b\""`:    " a\n\"b\"",
		`set crate1.words 'C:\dir'`:       `C:\dir`,
		`set crate1.words C:\dir it's`:    `C:\dir it's`,
		`set crate1.words "a b" "c"`:      `"a b" "c"`,
		`set 'crate1.words' -1`:           "-1",
		`set /level/crate[1].words 5" é`:  `5" é`,
		`set "crate1".WORDS <img src=x>&`: "<img src=x>&",
	} {
		s.do(line)
		if got, _ := s.level.Get("crate1.words"); got != want {
			t.Errorf("%s sets %q, want %q", line, got, want)
		}
	}
	s.says(`get "my crate".density`, "1")
	s.says(`get stack/"a.b".density`, "1")
	s.says(`spawn crate "my crate" words="say \"x\" " density=3`, "/level/crate[2]/crate[1]\n")
	s.says("get /level/crate[2]/crate.words", `say "x" `)
	if got := s.do("", "# set nothing"); got != "" {
		t.Errorf("a comment gives %q", got)
	}
}

func TestARefusedCommandSaysWhyAndChangesNothing(t *testing.T) {
	s := start(t)
	for line, want := range map[string]string{
		"sett a.b 1":                      `did you mean "set"`,
		"xyzzy":                           "help",
		"get":                             "usage: get ADDRESS",
		"get my crate.density":            "double quotes",
		"get crate1":                      "names no property",
		"get crat1.density":               `did you mean "crate1"`,
		"set crate1.densty 2":             `did you mean "density"`,
		"set crate1.density":              "the empty value",
		"set crate1.density 21":           "20",
		"set crate1.density heavy":        "not a number",
		`set crate1.words "open`:          "never closed",
		`set crate1.words "C:\dir"`:       "bad escape",
		"set crate1.words a\nsave":        "one line",
		"set crate1.template ruber":       `did you mean "rubber"`,
		"spawn crat":                      `did you mean "crate"`,
		"spawn crate nowhere":             "no such object",
		"spawn crate words=a b":           "NAME=VALUE",
		"spawn crate words=a WORDS=b":     "twice",
		"spawn crate name=x density=1000": "20",
		"remove /level":                   "root",
		"save other.xml":                  "usage: save",
		"redo":                            "nothing to redo",
	} {
		s.refuses(line, want)
	}
	if undo, _ := s.level.Blueprint().History(); undo > 0 || s.level.Blueprint().Unsaved() {
		t.Error("something changed")
	}
}

func TestReadOnlyIsRefusedByEveryRoute(t *testing.T) {
	s := start(t)
	for _, name := range []string{"serial", "SERIAL", "id"} {
		for _, line := range []string{"set crate1.% 1", "set top.% 1", "unset crate1.%", "spawn crate %=1", "spawn Crate stack %=7"} {
			if _, _, err := s.Exec(strings.Replace(line, "%", name, 1)); !errors.Is(err, level.ErrReadOnly) {
				t.Errorf("%s with %s: %v", line, name, err)
			}
		}
	}
	s.says("list crate1", `"7" (readonly)`)
}

func TestAFileChangedOnDiskIsNeverOverwrittenUnseen(t *testing.T) {
	s := start(t)
	theirs := strings.NewReplacer("kept", "theirs", ".5", "3").Replace(yard)
	s.do("set crate1.density 2", "diff")
	s.write(theirs)
	for _, line := range []string{"save", "overwrite", "reload"} {
		s.refuses(line, `see "diff"`)
	}
	s.says("diff", "-\t<!-- theirs -->")
	s.refuses("save", "someone else")
	s.write(theirs + "\n")
	s.refuses("overwrite", "someone else")
	s.fileIs(theirs + "\n")
	s.do("diff", "overwrite")
	s.fileIs(strings.Replace(yard, ".5", "2", 1))
}

func TestSaveMergesAndKeepSettlesAConflict(t *testing.T) {
	for side, density := range map[string]string{"ours": "2", "theirs": "3"} {
		s := start(t)
		s.refuses("keep "+side, "no conflict")
		s.do("set crate1.density 2")
		s.write(strings.NewReplacer("kept", "new", ".5", "3").Replace(yard))
		s.refuses("save", "density")
		s.refuses("keep mine", `"ours"`)
		s.do("keep "+side, "save")
		s.fileIs(strings.NewReplacer("kept", "new", ".5", density).Replace(yard))
	}
}

func TestReloadAndRevert(t *testing.T) {
	s := start(t)
	s.says("reload", "no file has changed")
	s.write(strings.Replace(yard, ".5", "4", 1))
	s.do("reload", "set crate1.density 2")
	s.says("reset", "edits survive")
	s.says("revert", "dropped the unsaved edits")
	s.says("get crate1.density", "4")
	s.write("<level>\n<")
	s.refuses("reload", "yard.xml:2:")
}

func TestBeforeSaveCanRefuse(t *testing.T) {
	s := start(t)
	s.BeforeSave = func() error { return errors.New("not in a match") }
	s.do("set crate1.density 2")
	s.refuses("save", "not in a match")
	s.refuses("overwrite", "not in a match")
	s.fileIs(yard)
}

func TestWhatWillNotBeSavedOrIsProbablyATypoIsPointedOut(t *testing.T) {
	s := start(t)
	s.says("set crate1.speed 3", "never saved")
	if _, err := s.level.Spawn(nil, "crate", level.Values{"name": "shot"}); err != nil {
		t.Fatal(err)
	}
	s.says("set shot.density 3", "won't be saved")
	if _, warnings, err := s.Exec("set stack.poss 1"); err != nil || len(warnings) != 1 || !strings.Contains(warnings[0].Message, `"pos"`) {
		t.Errorf("warnings = %v, %v", warnings, err)
	}
}

func TestListsAreTextAndLeaveHiddenPropertiesOut(t *testing.T) {
	s := start(t)
	s.says("list", "/level/crate[2]              \"my crate\"\n")
	if got := s.do(`list "my crate"`) + s.do(`get "my crate".words`); strings.Contains(got, "\u009b") || strings.Contains(got, "secret") {
		t.Errorf("shown: %q", got)
	}
}

func TestCompletion(t *testing.T) {
	s := start(t)
	for line, want := range map[string][]string{
		"un":                          {"undo", "unset"},
		"get CR":                      {"crate1."},
		`get "my c`:                   {`"my crate".`},
		`get stack/`:                  {`stack/"a.b".`},
		`get "a.b".d`:                 {`"a.b".density`},
		"get crate1.s":                {"crate1.serial", "crate1.speed"},
		"set crate1.s":                {"crate1.speed"},
		"set crate1.open t":           {"true"},
		"set crate1.density ":         {".5"},
		"set top.template r":          {"rubber"},
		"remove /":                    {"/level"},
		"list /level/c":               {"/level/crate[1]", "/level/crate[2]"},
		"remove left/":                {"left/top"},
		"spawn c":                     {"crate"},
		"spawn crate s":               {"speed=", "stack"},
		"spawn crate stack template=": {"template=rubber"},
		"get nobody.":                 nil,
		"save ":                       nil,
	} {
		start, got := s.Complete(line)
		if !slices.Equal(got, want) || line[start:] != "" && want != nil && !strings.EqualFold(line[start:], want[0][:len(line)-start]) {
			t.Errorf("%q: %d %q, want %q", line, start, got, want)
		}
	}
}

// Whatever is typed, the output is printable, a refusal changes nothing, the
// level can be loaded again, and undoing it all gives the file back.
func FuzzLines(f *testing.F) {
	for _, seed := range []string{
		"set crate1.density 2\nundo\nredo\nreset\ndiff", "list\nlist stack\nexplain top.open\nhelp",
		"spawn crate stack name='a b' words=\"\\x1b\"\nremove \"a b\"", "set stack.name top\nunset left.file\nremove left/top",
		"spawn instance left file=tower.xml\nset /level/instance[1]/crate.template rubber\nrevert\nreload", "set 'stack.a b' \"\\n\"\nget \"a.b\".id",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, lines string) {
		options := level.Options{Logger: zap.NewNop(), FS: files}
		lvl, err := level.Load(files, "yard.xml", options)
		if err != nil {
			t.Fatal(err)
		}
		written := func() string {
			var out strings.Builder
			if _, err := lvl.Blueprint().WriteTo(&out); err != nil {
				t.Fatal(err)
			}
			return out.String()
		}
		c := console.New(lvl)
		for line := range strings.SplitSeq(lines, "\n") {
			if start, _ := c.Complete(line); start < 0 || start > len(line) {
				t.Fatalf("completion of %q starts at %d", line, start)
			}
			before := written()
			text, _, err := c.Exec(line)
			if err != nil {
				if text = err.Error(); written() != before {
					t.Fatalf("%q failed, and changed the level", line)
				}
			}
			if describe.Lines(text) != text {
				t.Fatalf("%q prints %q", line, text)
			}
		}
		if _, err := level.Read("yard.xml", strings.NewReader(written()), options); err != nil {
			t.Fatalf("%v in %s", err, written())
		}
		for more := true; more; {
			more = lvl.Blueprint().Undo()
		}
		if got := written(); got != yard {
			t.Fatalf("undone: %s", got)
		}
	})
}
