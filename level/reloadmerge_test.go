package level_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/propbag/propbag/level"
)

func conflictsIn(t *testing.T, err, refusal error, count int) []level.Conflict {
	t.Helper()
	conflict, ok := errors.AsType[*level.ConflictError](err)
	if !ok || !errors.Is(err, refusal) || len(conflict.Conflicts) != count {
		t.Fatalf("got %v, want %d conflicts as %q", err, count, refusal)
	}
	return conflict.Conflicts
}

func (d desk) conflicts(count int) []level.Conflict {
	d.t.Helper()
	_, err := d.Reload()
	return conflictsIn(d.t, err, level.ErrUnsaved, count)
}

func TestReloadMergesAChangedFileWithEditsThatStayUnsaved(t *testing.T) {
	d := game(farm).atDesk(t)
	d.set("a", "name", "first")
	must(t, d.Set("b.pos", "1 2 3"))
	d.theyChange("a.xml", `density="1"`, `density='4'`)
	theirs, heard := d.file("a.xml"), record(d.Level)
	d.reload()
	equal(t, heard(), "changed first density")
	equal(t, get(t, d.Level, "b.pos"), "1 2 3")
	equal(t, d.file("a.xml"), theirs)
	equal(t, d.Blueprint().Unsaved(), true)
	d.save()
	equal(t, d.file("a.xml"), replaced(t, theirs, `"a"`, `"first"`))
	equal(t, d.Blueprint().Unsaved(), false)
}

func TestEqualChangesAreNoConflictAndLeaveNothingUnsaved(t *testing.T) {
	d := game(farm).atDesk(t)
	d.set("a", "density", 4)
	d.theyChange("a.xml", `density="1"`, `density='4'`)
	d.reload()
	equal(t, d.Blueprint().Unsaved(), false)
}

func TestConflictsAreSettledOneByOne(t *testing.T) {
	d := game(farm).atDesk(t)
	d.set("a", "density", 3)
	d.set("b", "density", 5)
	d.theyChange("a.xml", `density="1"`, `density="4"`)
	d.theyChange("a.xml", `density="2"`, `density="6"`)
	before := dump(d.Level)
	first := d.conflicts(2)[0]
	equal(t, first.Property, "density")
	equal(t, *first.Base, "1")
	equal(t, *first.Ours, "3")
	equal(t, *first.Theirs, "4")
	d.Blueprint().Settle(first, level.Ours)
	second := conflictsIn(t, d.Blueprint().Save(), level.ErrChanged, 1)[0]
	equal(t, dump(d.Level), before)
	d.Blueprint().Settle(second, level.Theirs)
	d.save()
	equal(t, d.file("a.xml"), replaced(t, farm, `density="1"`, `density="3"`, `density="2"`, `density="6"`))
	equal(t, get(t, d.Level, "b.density"), "6")
}

func TestAConflictsCauseCallsTheEditsOurs(t *testing.T) {
	d := game(farm).atDesk(t)
	a, err := d.Find("a")
	must(t, err)
	must(t, d.Blueprint().Edit("", func(e *level.Edit) error { return e.Remove(a) }))
	d.theyChange("a.xml", `density="1"`, `density="4"`)
	equal(t, d.conflicts(1)[0].Cause, "the object is deleted in ours and changed in theirs")
}

func TestAChoiceLapsesWhenEitherSideChangesWhatItWasAbout(t *testing.T) {
	d := game(farm).atDesk(t)
	d.set("a", "density", 3)
	d.theyChange("a.xml", `density="1"`, `density="4"`)
	d.Blueprint().Settle(d.conflicts(1)[0], level.Ours)
	d.theyChange("a.xml", `"4"`, `"5"`)
	d.Blueprint().Settle(d.conflicts(1)[0], level.Theirs)
	d.set("a", "density", 6)
	d.Blueprint().Settle(d.conflicts(1)[0], level.Ours)
	d.theyChange("a.xml", `density="2"`, `density="7"`) // which is about something else
	d.reload()
	equal(t, get(t, d.Level, "a.density"), "6")

	d.remove("b")
	d.theyChange("a.xml", `"7"`, `"8"`)
	removal := d.conflicts(1)[0]
	equal(t, removal.Cause, "the object is deleted in ours and changed in theirs")
	d.theyChange("a.xml", `"8"`, `"8" pos="1 1 1"`)
	d.Blueprint().Settle(removal, level.Ours)
	d.Blueprint().Settle(d.conflicts(1)[0], level.Theirs)
	d.reload()
	equal(t, get(t, d.Level, "b.pos"), "1 1 1")
	d.undo()
	equal(t, len(valueOf(d.FindAll("b"))), 1)
}

func valueOf[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestABrokenFileLosesNoEditAndIsNotOverwritten(t *testing.T) {
	for _, broken := range []string{"", farm[:60], replaced(t, farm, "</level>", "</other>"), replaced(t, farm, `"1"`, `"1`)} {
		d := game(farm).atDesk(t)
		d.set("a", "density", 3)
		d.theyChange("a.xml", farm, broken)
		_, err := d.Reload()
		fails(t, err, "a.xml:")
		equal(t, errors.Is(err, level.ErrUnsaved), false)
		equal(t, errors.Is(d.Blueprint().Save(), level.ErrChanged), true)
		equal(t, errors.Is(d.Save(), level.ErrChanged), true)
		equal(t, d.file("a.xml"), broken)
		equal(t, valueOf(d.Blueprint().Pending())[0].Conflict, true)
		d.theyChange("a.xml", broken, replaced(t, farm, `density="2"`, `density="6"`))
		d.save()
		equal(t, d.file("a.xml"), replaced(t, farm, `density="1"`, `density="3"`, `density="2"`, `density="6"`))
	}
}

func TestPendingShowsTheMergeThatASaveWouldWriteEvenBesideABrokenPrefab(t *testing.T) {
	d := game(farm).atDesk(t)
	d.set("a", "density", 3)
	d.theyChange("a.xml", `density="2"`, `density="6"`)
	d.theyChange("tower.xml", "</prefab>", "")
	change := valueOf(d.Blueprint().Pending())[0]
	equal(t, change.Conflict, false)
	equal(t, change.Before, d.file("a.xml"))
	d.theyChange("a.xml", "<level>", "<level >")
	must(t, d.Blueprint().Overwrite([]level.FileChange{change}))
	equal(t, d.file("a.xml"), replaced(t, change.After, "<level>", "<level >"))
}

func TestSaveMergesPlayWithAChangedFileAndDoesNotCommitIt(t *testing.T) {
	d := game(farm).atDesk(t)
	must(t, d.Set("a.density", 3))
	d.theyChange("a.xml", `density="2"`, `density="6"`)
	must(t, d.Save())
	equal(t, d.file("a.xml"), replaced(t, farm, `density="1"`, `density="3"`, `density="2"`, `density="6"`))
	d.Reset()
	equal(t, get(t, d.Level, "a.density"), "1")
	equal(t, get(t, d.Level, "b.density"), "6")
}

func TestPlayDoesNotWinOverTheFileUnasked(t *testing.T) {
	for side, want := range map[level.Side]string{level.Ours: "3", level.Theirs: "4"} {
		d := game(farm).atDesk(t)
		must(t, d.Set("a.density", 3))
		d.theyChange("a.xml", `density="1"`, `density="4"`)
		d.Blueprint().Settle(conflictsIn(t, d.Save(), level.ErrChanged, 1)[0], side)
		must(t, errors.Join(d.Save(), d.Save()))
		equal(t, d.file("a.xml"), replaced(t, farm, `density="1"`, `density="`+want+`"`))
		equal(t, get(t, d.Level, "a.density"), want)
	}
}

func TestAnEditDoesNotConflictWithPlayThatTheLevelHasSaved(t *testing.T) {
	d := game(farm).atDesk(t)
	must(t, errors.Join(d.Set("a.density", 3), d.Set("b.density", 4), d.Save()))
	d.set("a", "density", 5)
	d.theyChange("a.xml", "'2'", "'6'")
	d.reload()
	equal(t, d.blueprint(), replaced(t, farm, `density="1"`, `density="5"`, `density="2"`, `density="4"`, "'2'", "'6'"))
}

func TestSavesAtOnceKeepEveryonesValue(t *testing.T) {
	folder := game(farm).onDisk(t)
	errs := make([]error, 6)
	var saves []func()
	for i := range errs {
		lvl := open(t, folder, quiet())
		edit(t, lvl, func(e *level.Edit) error { return e.Set(find(t, lvl, "a"), fmt.Sprint("key", i), i) })
		saves = append(saves, func() { errs[i] = lvl.Blueprint().Save() })
	}
	var group sync.WaitGroup
	for _, save := range saves {
		group.Go(save)
	}
	group.Wait()
	must(t, errors.Join(errs...))
	for i := range errs {
		equal(t, get(t, open(t, folder, quiet()), fmt.Sprint("a.key", i)), fmt.Sprint(i))
	}
}

func TestAFileThatIsGoneCanBeWrittenAgain(t *testing.T) {
	d := game(farm).atDesk(t)
	d.set("a", "density", 3)
	must(t, os.RemoveAll(d.folder))
	err := d.Blueprint().Save()
	fails(t, err, "a.xml: the file was moved or deleted")
	equal(t, errors.Is(err, level.ErrChanged), true)
	equal(t, errors.Is(err, fs.ErrNotExist), true)
	seen := valueOf(d.Blueprint().Pending())
	equal(t, seen[0].Missing, true)
	must(t, d.Blueprint().Overwrite(seen))
	equal(t, d.file("a.xml"), d.blueprint())
	equal(t, d.Blueprint().Unsaved(), false)

	d.theyChange("a.xml", `"3"`, `"4"`)
	equal(t, errors.Is(d.Blueprint().Overwrite(seen), level.ErrChanged), true)
	equal(t, get(t, open(t, d.folder, quiet()), "a.density"), "4")
}

func TestASaveOfSeveralFilesWritesNoneIfOneIsReadOnly(t *testing.T) {
	d := game(farm).atDesk(t)
	edit(t, d.Level, func(e *level.Edit) error { return e.PushToTemplate(find(t, d.Level, "b"), "density") })
	templates := filepath.Join(d.folder, "templates.xml")
	must(t, os.Chmod(filepath.Join(d.folder, "a.xml"), 0o444))
	before := valueOf(os.Stat(templates))
	fails(t, d.Blueprint().Save(), "a.xml", "read-only")
	equal(t, d.file("templates.xml"), materials)
	equal(t, valueOf(os.Stat(templates)).ModTime(), before.ModTime())
	must(t, os.Chmod(filepath.Join(d.folder, "a.xml"), 0o644))
	d.save()
	equal(t, d.file("templates.xml"), replaced(t, materials, "7.8", "2"))
}
