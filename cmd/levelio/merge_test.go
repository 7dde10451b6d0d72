package main

import (
	"strings"
	"testing"
)

func crateWith(values string) string {
	return "<level>\n  <crate name=\"a\" " + values + "/>\n</level>\n"
}

// versions makes a project with git's three files, which have no extension.
func versions(t *testing.T, base, ours, theirs string, more map[string]string) {
	t.Helper()
	project(t, more)
	writeFile(t, "B", base)
	writeFile(t, "O", ours)
	writeFile(t, "T", theirs)
}

func wantMerge(t *testing.T, got result, code int, said, text string) {
	t.Helper()
	if got.code != code || got.out != "" || !strings.Contains(got.err, said) || said == "" && got.err != "" {
		t.Errorf("got %+v, want code %d and %q", got, code, said)
	}
	if written := readFile(t, "O"); written != text {
		t.Errorf("OURS is:\n%s\nwant:\n%s", written, text)
	}
}

func TestMergeWritesOverOursAndTellsConflictsByItsCode(t *testing.T) {
	const conflict = `yard.xml: crate "a": hp: changed in two ways (base "1", ours "2", theirs "3")` + "\n"
	for _, c := range []struct {
		flags      []string
		code       int
		said, text string
	}{
		{[]string{"--ours"}, 0, "kept ours: " + conflict, crateWith(`hp="2" n="5"`)},
		{[]string{"--theirs"}, 0, "took theirs: " + conflict, crateWith(`hp="3" n="5"`)},
		{[]string{"--marker-size", "3"}, 1, "conflict: " + conflict,
			"<level>\n<<< ours\n  <crate name=\"a\" hp=\"2\" n=\"5\"/>\n===\n  <crate name=\"a\" hp=\"3\" n=\"5\"/>\n>>> theirs\n</level>\n"},
		{[]string{"--ours", "--theirs"}, 2, "ours", crateWith(`hp="2" n="4"`)},
		{[]string{"--marker-size", "0"}, 2, "--marker-size", crateWith(`hp="2" n="4"`)},
	} {
		versions(t, crateWith(`hp="1" n="4"`), crateWith(`hp="2" n="4"`), crateWith(`hp="3" n="5"`), nil)
		args := append(append([]string{"merge", "--name", "yard.xml"}, c.flags...), "B", "O", "T")
		wantMerge(t, levelio(t, args...), c.code, c.said, c.text)
	}
}

func TestMergeUsesTheClassesAtItsNameUnlessTheyAreBroken(t *testing.T) {
	const classes = `<classes><class name="crate"><property name="hp" type="float"/></class></classes>`
	base, ours, theirs := crateWith(`hp="1"`), crateWith(`hp="2"`), crateWith(`hp="2.0"`)
	versions(t, base, ours, theirs, map[string]string{"game/classes.xml": classes})
	wantMerge(t, levelio(t, "merge", "--name", "game/new/yard.xml", "B", "O", "T"), 0, "", ours)

	versions(t, base, ours, crateWith(`hp="1" n="1"`), map[string]string{"classes.xml": "<<<<<<< ours\n" + classes})
	wantMerge(t, levelio(t, "merge", "--name", "yard.xml", "B", "O", "T"), 0, "", crateWith(`hp="2" n="1"`))
}

func TestMergeLeavesOursAloneInTrouble(t *testing.T) {
	ours := crateWith(`hp="2"`)
	versions(t, crateWith(`hp="1"`), ours, "", nil)
	wantMerge(t, levelio(t, "merge", "gone", "O", "T"), 2, "gone", ours)
	wantMerge(t, levelio(t, "merge", "B", "O", "gone"), 2, "gone", ours)
	wantMerge(t, levelio(t, "merge", "B", "O", "."), 2, "levelio:", ours)
	wantMerge(t, levelio(t, "merge", "--theirs", "--name", "a.xml", "B", "O", "T"), 2, "the file is empty", ours)
}

func TestMergePrintsAFilesTextAsText(t *testing.T) {
	versions(t, `{"class":"a","properties":{"k\u001b":"1"}}`, `{"class":"a","properties":{"k\u001b":"\u001b[2J"}}`, `{"class":"a","properties":{"k\u001b":"3"}}`, nil)
	if r := levelio(t, "merge", "--name", "a.json", "B", "O", "T"); r.code != 1 || strings.Contains(r.err, "\x1b") {
		t.Errorf("got %+v", r)
	}
}
