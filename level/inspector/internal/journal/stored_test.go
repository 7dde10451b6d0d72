package journal_test

import (
	"os"
	"slices"
	"testing"

	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/level/inspector/internal/journal"
)

// The stored journal is as a release left it, name included. Never change it.
func TestAJournalOfTheSecondReleaseIsFoundAndRead(t *testing.T) {
	const levelPath = "/game/yard.xml"
	want := []fileset.Draft{
		{Path: "/game/templates.xml", Base: `<templates/>`, Edited: `<templates><template name="ice"/></templates>`},
		{Path: levelPath, Base: "<level>\r\n<crate/></level>", Edited: "<level>\r\n<crate template=\"ice\"/></level>"},
	}
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata/stored")); err != nil {
		t.Fatal(err)
	}

	if got := journal.Levels(folder); !slices.Equal(got, []string{levelPath}) {
		t.Errorf("the levels with journals are %q, want only %q", got, levelPath)
	}
	left := journal.Abandoned(folder, levelPath)
	if len(left) != 1 {
		t.Fatalf("found %d journals, want 1", len(left))
	}
	got, err := left[0].Read()
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("read %q, %v; want %q", got, err, want)
	}
	if err := left[0].Close(); err != nil {
		t.Error(err)
	}
}
