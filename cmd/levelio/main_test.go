package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type result struct {
	code     int
	out, err string
}

// levelio runs the tool in this process.
func levelio(t *testing.T, args ...string) result {
	t.Helper()
	return levelioReading(t, "", args...)
}

func levelioReading(t *testing.T, stdin string, args ...string) result {
	t.Helper()
	var out, errOut bytes.Buffer
	code := run(t.Context(), args, strings.NewReader(stdin), &out, &errOut)
	return result{code, out.String(), errOut.String()}
}

// project makes a repository of files, and changes into it.
func project(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	writeFile(t, ".git/HEAD", "")
	for name, text := range files {
		writeFile(t, name, text)
	}
}

// sampleGame changes into a copy of the sample game.
func sampleGame(t *testing.T) {
	t.Helper()
	source, err := filepath.Abs("../../testdata")
	if err != nil {
		t.Fatal(err)
	}
	project(t, nil)
	if err := os.CopyFS(".", os.DirFS(source)); err != nil {
		t.Fatal(err)
	}
}

func writeFile(t *testing.T, name, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestWrongUsageExitsWithTwo(t *testing.T) {
	sampleGame(t)
	for _, args := range [][]string{
		{"gte"}, {"get", "yard.xml"}, {"get", "--nope", "yard.xml", "a.b"},
		{"get", "yard.xml", "a.b", "--strict"}, {"dump", "--mount", "MOD", "yard.xml"},
		{"completion", "bsh"}, {"completion", "bash", "more"}, {"help", "nope"}, {"help", "rename", "nope"}, {"help", "get", "more"},
	} {
		if r := levelio(t, args...); r.code != exitUsage || r.out != "" || r.err == "" {
			t.Errorf("%q: %+v", args, r)
		}
	}
}

func TestHelpAndCompletionAnswerWhatTheyKnow(t *testing.T) {
	for _, args := range [][]string{{"help"}, {"help", "rename", "class"}, {"help", "completion"}, {"completion"}, {"completion", "zsh"}} {
		if r := levelio(t, args...); r.code != 0 || r.out == "" || r.err != "" {
			t.Errorf("%q: %+v", args, r)
		}
	}
}

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	for _, cmd := range new(app).root().Commands() {
		if r := levelio(t, cmd.Name(), "--help"); r.code != 0 || !strings.Contains(r.out, "Examples:\n") {
			t.Errorf("%s: %+v", cmd.Name(), r)
		}
	}
	if r := levelio(t, "--version"); r.code != 0 || !strings.HasPrefix(r.out, "levelio version ") {
		t.Errorf("--version: %+v", r)
	}
}
