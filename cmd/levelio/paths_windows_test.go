package main

import (
	"os"
	"strings"
	"testing"
)

func TestCheckSpellsEveryPathWithBackslashes(t *testing.T) {
	project(t, map[string]string{"a/classes.xml": "<classes>", "a/l.xml": `<level x="1" x="2"/>`})
	r := levelio(t, "check", "a")
	for _, want := range []string{`a\classes.xml:1:`, `a\l.xml:1:`} {
		if !strings.Contains(r.err, want) {
			t.Errorf("got %q, want a problem at %s", r.err, want)
		}
	}
}

// The path of a network share starts with two backslashes too.
func TestCheckFindsClassesAndTemplatesUnderAnExtendedPath(t *testing.T) {
	sampleGame(t)
	here, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	if r := levelio(t, "check", "--strict", `\\?\`+here+`\yard.xml`); r.code != 0 {
		t.Errorf("got %+v, want no problems", r)
	}
}
