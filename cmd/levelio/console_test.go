package main

import (
	"bufio"
	"strings"
	"testing"

	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/console"
)

func TestConsoleReadsAPipeAsPeopleSaveIt(t *testing.T) {
	const clean = "# heavier\nset crate1.friction 0.4\n\nget crate1.friction\nsave\nquit\nnonsense"
	utf16 := "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00"
	sampleGame(t)
	before := readFile(t, "yard.xml")
	for _, in := range []string{clean, "\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), utf16} {
		writeFile(t, "yard.xml", before)
		if r := levelioReading(t, in, "console", "yard.xml"); r != (result{0, "0.4\nsaved yard.xml\n", ""}) {
			t.Errorf("%q: %+v", in, r)
		}
		if got := readFile(t, "yard.xml"); got != strings.Replace(before, `".2"`, `"0.4"`, 1) {
			t.Errorf("%q saved %s", in, got)
		}
	}
}

func TestConsoleSavesNothingAfterAFailedLineOrAStrictWarning(t *testing.T) {
	sampleGame(t)
	before := readFile(t, "yard.xml")
	r := levelioReading(t, "set crate1.density 2\r\nset crate1.densty 3\r\nget crate1.density\r\nsave", "console", "yard.xml")
	if r.code != exitFailure || r.out != "2\n" || strings.Count(r.err, "densty") != 1 ||
		!strings.Contains(r.err, "<stdin>:2: error: ") || !strings.Contains(r.err, "since line 2 failed") {
		t.Errorf("%+v", r)
	}
	if r := levelioReading(t, "remove gate\nsave\n", "console", "--strict", "yard.xml"); r.code != exitFailure || !strings.Contains(r.err, "--strict") {
		t.Errorf("%+v", r)
	}
	if r := levelioReading(t, strings.Repeat("x", 17<<20), "console", "yard.xml"); r.code != exitFailure || !strings.Contains(r.err, "<stdin>:1: error: the line is longer") {
		t.Errorf("%+v", r)
	}
	if readFile(t, "yard.xml") != before {
		t.Error("the file changed")
	}
}

func TestConsoleNeverDropsEditsSilently(t *testing.T) {
	sampleGame(t)
	if r := levelioReading(t, "set crate1.density 2\n", "console", "yard.xml"); r.code != 0 || !strings.Contains(r.err, "unsaved edits were dropped") {
		t.Errorf("%+v", r)
	}
	r := consoleTyping(t, "set crate1.density 2\r\x04get crate1.density\rquit\rexit\rget crate1.pos\r")
	if r.out != "2\n" || strings.Count(r.err, "There are unsaved edits") != 2 || !strings.Contains(r.err, "were dropped") {
		t.Errorf("%+v", r)
	}
}

func TestConsoleHasHistoryAndCompletion(t *testing.T) {
	sampleGame(t)
	const up, home = "\x1b[A", "\x1b[1~"
	r := consoleTyping(t, "ge\tcra\tf\t\tr\t\r"+"\r"+"rubbish\x03"+up+"\r"+"et gate.open"+home+"g\r")
	if r.out != ".2\n.2\nfalse\n" || !strings.Contains(r.err, "crate1.fixed  crate1.friction") {
		t.Errorf("%+v", r)
	}
}

// consoleTyping types keys at the console. The result's err is the screen.
func consoleTyping(t *testing.T, keys string) result {
	t.Helper()
	lvl, err := level.Open("yard.xml", level.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var out, screen strings.Builder
	s := &consoleSession{app: &app{out: &out, err: &screen}, level: lvl, console: console.New(lvl)}
	editor := &consoleEditor{keys: bufio.NewReader(strings.NewReader(keys)), screen: &screen, complete: s.console.Complete}
	if err := s.dialogue(editor.readLine); err != nil {
		t.Fatal(err)
	}
	return result{0, out.String(), screen.String()}
}
