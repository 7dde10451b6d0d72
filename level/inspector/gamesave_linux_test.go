package inspector_test

import (
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// A limit on the size of the tool's files stands for a disk that fills up. No probe foresees it.
func TestAWriteThatFailsMidwayLosesNoEdit(t *testing.T) {
	e := startTool(t, toolSetup{})
	yard := e.read("yard.xml")
	e.in("cellar.xml").set("safe", "health", "7")
	e.in("yard.xml").set("crate1", "friction", ".4")
	var usual unix.Rlimit
	check(t, unix.Prlimit(e.pid, unix.RLIMIT_FSIZE, nil, &usual))
	check(t, unix.Prlimit(e.pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: uint64(len(e.read("cellar.xml"))), Max: usual.Max}, nil))

	e.refuses("saveall", "", "refused", "cellar.xml was saved, but the others keep their unsaved edits")
	e.holds("cellar.xml", `health="7"`)
	equal(t, "the file that failed", e.read("yard.xml"), yard)
	equal(t, "unsaved", e.unsaved(), "yard.xml")

	check(t, unix.Prlimit(e.pid, unix.RLIMIT_FSIZE, &usual, nil))
	equal(t, "saved with room again", e.call("saveall", "").at("saved"), `["yard.xml"]`)
	equal(t, "the file", e.read("yard.xml"), strings.Replace(yard, `".2"`, `".4"`, 1))
}
