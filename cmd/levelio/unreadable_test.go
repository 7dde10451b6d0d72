package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/propbag/propbag/internal/testlink"
)

func TestADanglingLinkIsAnErrorThatNamesIt(t *testing.T) {
	for link, commands := range map[string][]string{
		"classes.xml":   {"check --strict .", "check s/a.xml", "dump s/a.xml", "set s/a.xml c.densty 2", "convert s/a.xml b.json", "console s/a.xml"},
		"templates.xml": {"check .", "check s", "infer s", "get s/a.xml c.densty"},
		"q.xml":         {"check .", "check q.xml", "infer ."},
	} {
		t.Run(link, func(t *testing.T) {
			project(t, map[string]string{"s/a.xml": `<level><crate name="c" densty="1"/></level>`})
			testlink.Make(t, "gone", link)
			for _, command := range commands {
				r := levelio(t, strings.Fields(command)...)
				if said := link + `: error: cannot follow the symbolic link to "gone"`; r.code != exitFailure || strings.Count(r.out+r.err, said) != 1 {
					t.Errorf("%s: %+v, want a failure that says %q once", command, r, said)
				}
			}
		})
	}
}

func TestADanglingLinkThatNoLoadWouldUseDoesNoHarm(t *testing.T) {
	project(t, map[string]string{"s/a.xml": `<level/>`, "s/classes.xml": `<classes/>`})
	testlink.Make(t, "gone", "classes.xml")
	testlink.Make(t, "gone", "s/.#a.xml")
	checkWants(t, "s")
}

// diffTwins changes into a folder whose a/ and b/ have the same files.
func diffTwins(t *testing.T) {
	t.Helper()
	files := map[string]string{}
	for _, side := range []string{"a/", "b/"} {
		files[side+"l.xml"] = `<level><crate template="t"/><instance file="s/d.xml"/></level>`
		files[side+"s/d.xml"] = `<level><crate/></level>`
		files[side+"classes.xml"] = `<classes><class name="crate"><property name="n" default="1"/></class></classes>`
		files[side+"templates.xml"] = `<templates><template name="t" n="2"/></templates>`
		files[side+"notes.txt"] = "notes"
	}
	project(t, files)
}

// diffOnlyFails wants an error about a path and no difference, whichever side has it.
func diffOnlyFails(t *testing.T, path string) {
	t.Helper()
	for _, sides := range [][2]string{{"a", "b"}, {"b", "a"}} {
		r := levelio(t, "diff", sides[0], sides[1])
		if r.code != diffTrouble || r.out != "" {
			t.Errorf("diff %v: %+v, want trouble and no changes", sides, r)
		}
		checkHas(t, r.err, filepath.FromSlash(path)+": error: cannot", "!not compared")
		checkHas(t, levelio(t, "diff", "--json", sides[0], sides[1]).out, `"changes":[]`, `"unread":[]`, `"unreadable"`)
	}
}

func TestDiffTakesNoDanglingLinkForARemoval(t *testing.T) {
	for _, path := range []string{"b/l.xml", "b/s", "b/s/d.xml", "b/classes.xml", "b/templates.xml", "b/notes.txt", "b/new.xml"} {
		t.Run(path, func(t *testing.T) {
			diffTwins(t)
			if err := os.RemoveAll(path); err != nil {
				t.Fatal(err)
			}
			testlink.Make(t, "gone", path)
			diffOnlyFails(t, path)
		})
	}
}

func TestDiffTakesNothingUnreadableForAChange(t *testing.T) {
	if runtime.GOOS == "windows" || os.Getuid() == 0 {
		t.Skip("a mode doesn't keep this user from reading")
	}
	for _, path := range []string{"b/l.xml", "b/s", "b/s/d.xml", "b/classes.xml", "b/notes.txt", "b/new.xml", "b"} {
		t.Run(path, func(t *testing.T) {
			diffTwins(t)
			if path == "b/new.xml" {
				writeFile(t, path, "<level/>")
			}
			if err := os.Chmod(path, 0); err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _ = os.Chmod(path, 0o755) })
			diffOnlyFails(t, path)
			if r := levelio(t, "diff", os.DevNull, path); r.code != diffTrouble || r.out != "" {
				t.Errorf("against no file: %+v, want trouble and no changes", r)
			}
		})
	}
}
