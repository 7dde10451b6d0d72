package main

import (
	"os"
	"strings"
	"testing"
)

func TestGenWritesAndChecks(t *testing.T) {
	sampleGame(t)
	const out = "game/classes_gen.go"
	expect := func(code int, message string, flags ...string) {
		t.Helper()
		args := append(append([]string{"gen", "--package", "game", "--out", out}, flags...), "classes.xml")
		if r := levelio(t, args...); r.code != code || r.out != "" || !strings.Contains(r.err, message) || message == "" && r.err != "" {
			t.Fatalf("%q: %+v", args, r)
		}
	}
	expect(exitFailure, "is missing", "--check")
	expect(0, "")
	expect(0, "", "--check")
	code := readFile(t, out)
	if r := levelio(t, "gen", "--package", "game", "./classes.xml"); r.out != code || !strings.Contains(code, "func (o *Body) Density() float64") {
		t.Errorf("to stdout: %+v", r)
	}

	writeFile(t, out, strings.ReplaceAll(code, "\n", "\r\n"))
	expect(0, "", "--check")

	writeFile(t, out, code)
	writeFile(t, "classes.xml", strings.Replace(readFile(t, "classes.xml"), `"bounce"`, `"spring"`, 1))
	expect(exitFailure, "is stale", "--check")
	if readFile(t, out) != code {
		t.Error("--check wrote the file")
	}
	expect(0, "")
	expect(0, "", "--check")

	code = readFile(t, out)
	writeFile(t, "classes.xml", "<classes>")
	expect(exitFailure, "classes.xml:1:")
	if readFile(t, out) != code {
		t.Error("a broken class file changed the output")
	}
}

func TestGenReplacesOnlyItsOwnFile(t *testing.T) {
	sampleGame(t)
	before := readFile(t, "classes.xml")
	for out, want := range map[string]string{"classes.xml": "not written by levelio gen", "prefabs": "not a regular file"} {
		if r := levelio(t, "gen", "--package", "game", "--out", out, "classes.xml"); r.code != exitFailure || !strings.Contains(r.err, want) {
			t.Errorf("%s: %+v", out, r)
		}
	}
	if readFile(t, "classes.xml") != before {
		t.Error("the class file was overwritten")
	}
}

func TestGenNeedsAPackage(t *testing.T) {
	sampleGame(t)
	t.Setenv("GOPACKAGE", "")
	for _, flags := range [][]string{{"--out", "x.go"}, {"--package", "func"}, {"--package", "a-b"}, {"--package", "_"}, {"--package", "a", "--check"}} {
		if r := levelio(t, append(append([]string{"gen"}, flags...), "classes.xml")...); r.code != exitUsage || r.out != "" {
			t.Errorf("%q: %+v", flags, r)
		}
	}
	if _, err := os.Stat("x.go"); err == nil {
		t.Error("wrong usage wrote a file")
	}
	t.Setenv("GOPACKAGE", "world")
	if r := levelio(t, "gen", "classes.xml"); r.code != 0 || !strings.Contains(r.out, "\npackage world\n") {
		t.Errorf("under go generate: %+v", r)
	}
}

func TestGenExampleIsFresh(t *testing.T) {
	t.Chdir("../../examples/engine/scenery")
	if r := levelio(t, "gen", "--package", "scenery", "--out", "classes_gen.go", "--check", "classes.xml"); r.code != 0 {
		t.Errorf("run go generate ./examples/...: %+v", r)
	}
}
