package script_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var record = flag.Bool("record", false, "write lua5.1's answers into the files of cases")

// A file of cases has comments, which start with #, and lines of this form:
//
//	chunk --> lua5.1's answer [--> our answer, where that is known to differ]
//
// In a chunk, a leading = stands for return, NEWLINE for a line break, and ITEMS(n)
// for n items of a table.
const arrow = " --> "

type luaCase struct {
	line              int
	text              string
	reference, wanted string
}

var itemsMacro = regexp.MustCompile(`ITEMS\((\d+)\)`)

func (c luaCase) chunk() string {
	chunk := strings.ReplaceAll(c.text, "NEWLINE", "\n")
	if expressions, ok := strings.CutPrefix(chunk, "="); ok {
		chunk = "return" + expressions
	}
	return itemsMacro.ReplaceAllStringFunc(chunk, func(macro string) string {
		count, _ := strconv.Atoi(itemsMacro.FindStringSubmatch(macro)[1])
		var items strings.Builder
		for i := range count {
			fmt.Fprintf(&items, "%d,", i%97+1)
		}
		return items.String()
	})
}

type caseFile struct {
	path  string
	lines []string
	cases []luaCase
}

func readCaseFiles(t *testing.T) (files []caseFile) {
	t.Helper()
	paths, err := filepath.Glob("testdata/lua51/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no files of cases: %v", err)
	}
	for _, path := range append(paths, "testdata/differences.txt") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		file := caseFile{path: path, lines: linesOf(text)}
		for i, line := range file.lines {
			if strings.HasPrefix(line, "#") {
				continue
			}
			chunk, answers, _ := strings.Cut(line, arrow)
			reference, wanted, differs := strings.Cut(answers, arrow)
			if !differs {
				wanted = reference
			}
			file.cases = append(file.cases, luaCase{i + 1, chunk, reference, wanted})
		}
		files = append(files, file)
	}
	return files
}

// rewrite stores lua5.1's answers, and keeps ours where they are known to differ.
func (f caseFile) rewrite(t *testing.T, answers []string) {
	t.Helper()
	for i, c := range f.cases {
		f.lines[c.line-1] = c.text + arrow + answers[i]
		if c.wanted != c.reference {
			f.lines[c.line-1] += arrow + c.wanted
		}
	}
	if err := os.WriteFile(f.path, []byte(strings.Join(f.lines, "\n")+"\n"), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestTheRecordedAnswersAreThoseOfLua51(t *testing.T) {
	for _, file := range readCaseFiles(t) {
		var chunks []string
		for _, c := range file.cases {
			chunks = append(chunks, c.chunk())
		}
		answers := referenceAnswers(t, chunks)
		if *record {
			file.rewrite(t, answers)
			continue
		}
		for i, c := range file.cases {
			if answers[i] != c.reference {
				t.Errorf("%s:%d: %s\nlua5.1   %s\nrecorded %s", file.path, c.line, c.text, answers[i], c.reference)
			}
		}
	}
}

func TestTheRestrictedStateGivesTheRecordedAnswers(t *testing.T) {
	for _, file := range readCaseFiles(t) {
		for _, c := range file.cases {
			if got := ourAnswer(t, c.chunk()); got != c.wanted {
				t.Errorf("%s:%d: %s\ngot  %s\nwant %s", file.path, c.line, c.text, got, c.wanted)
			}
		}
	}
}
