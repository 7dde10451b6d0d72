//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	// fileInstruction is the line before a block that holds a file, or a change to one.
	fileInstruction = regexp.MustCompile("^(Write|Change) `(.+)`:$")
	downloadNotice  = regexp.MustCompile(`(?m)^go: downloading .*\n`)
	testDuration    = regexp.MustCompile(`(?m)\t[0-9.]+s$`)
)

// The test does what a reader does. Only sh blocks are not run: they need the reader's own
// paths, or a browser.
func TestTheTutorialWorksFromAnEmptyFolder(t *testing.T) {
	blocks := fencedBlocks(readFile(t, "../../docs/"+tutorial))
	readersMachine(t)
	ran := 0
	for _, block := range blocks {
		instruction := fileInstruction.FindStringSubmatch(block.lineBefore)
		switch {
		case instruction != nil && instruction[1] == "Write":
			writeFile(t, instruction[2], block.text)
		case instruction != nil:
			changeFile(t, instruction[2], block.text)
		case block.language == "console":
			for _, exchange := range block.exchanges() {
				runInShell(t, exchange)
				ran++
			}
		case block.language != "sh":
			t.Fatalf("this block is neither a file nor a transcript, so nothing checks it:\n%s", block.text)
		}
	}
	if ran == 0 {
		t.Error("no transcript was found")
	}
}

// readersMachine changes into an empty folder, and sets what the tutorial asks its reader to.
// Go keeps its caches, so the tutorial builds little and downloads only what this module needs.
func readersMachine(t *testing.T) {
	t.Helper()
	for _, program := range []string{"go", "sh"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("%s is not installed", program)
		}
	}
	isolateGit(t)
	checkout, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	bin := t.TempDir()
	t.Setenv("PROPBAG", checkout)
	t.Setenv("GOBIN", bin)
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("GOWORK", "")
	t.Setenv("GOFLAGS", os.Getenv("GOFLAGS")+" -buildvcs=false") // git may distrust the checkout without the user's configuration
	t.Setenv("LC_ALL", "C")
	t.Chdir(t.TempDir())
}

// changeFile applies a diff block, whose old lines must be in the file exactly once.
func changeFile(t *testing.T, name, diff string) {
	t.Helper()
	var before, after strings.Builder
	for line := range strings.Lines(diff) {
		if line[0] != '+' {
			before.WriteString(line[1:])
		}
		if line[0] != '-' {
			after.WriteString(line[1:])
		}
	}
	text := readFile(t, name)
	if count := strings.Count(text, before.String()); count != 1 {
		t.Fatalf("%s has these lines %d times, want once:\n%s", name, count, before.String())
	}
	writeFile(t, name, strings.Replace(text, before.String(), after.String(), 1))
}

// runInShell runs a command, and compares what it prints. It may fail only if the page shows why.
func runInShell(t *testing.T, e exchange) {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "sh", "-c", e.command).CombinedOutput()
	if err != nil && e.output == "" {
		t.Fatalf("$ %s\n%s%v", e.command, out, err)
	}
	if withoutVaryingParts(string(out)) != withoutVaryingParts(e.output) {
		t.Errorf("$ %s\ngot:\n%s\nwant:\n%s", e.command, out, e.output)
	}
}

// withoutVaryingParts drops what Go prints differently from run to run.
func withoutVaryingParts(output string) string {
	output = downloadNotice.ReplaceAllString(output, "")
	return strings.TrimSpace(testDuration.ReplaceAllString(output, ""))
}
