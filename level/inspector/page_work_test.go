package inspector_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"github.com/propbag/propbag/level/inspector"
)

// These tests are of the ways in which a designer could lose work.

func journalled(folder string) inspector.Options {
	return inspector.Options{Journal: folder, Notify: func(string) {}}
}

// killed returns a folder with what a kill would leave of a game's journal.
func (g *game) killed(journal string) string {
	g.t.Helper()
	await(g.t, "the journal", func() string { return g.call("status", "").at("journal") }, "kept")
	left := g.t.TempDir()
	archives, err := filepath.Glob(filepath.Join(journal, "*.zip"))
	check(g.t, err)
	for _, path := range archives {
		data, err := os.ReadFile(path)
		check(g.t, err)
		check(g.t, os.WriteFile(filepath.Join(left, filepath.Base(path)), data, 0o600))
	}
	return left
}

// tune sets a number of crate1 in the page.
func (p tab) tune(g *game, property, value string) {
	p.t.Helper()
	p.choose("crate1")
	p.enter(row(property, "input"), value)
	g.await("crate1."+property, value)
}

func TestUnsavedEditsOutlastTheGame(t *testing.T) {
	journal := t.TempDir()
	g := start(t, setup{options: journalled(journal)})
	original := g.read("yard.xml")
	p := open(t, g.url)
	p.tune(g, "friction", ".4")
	left := g.killed(journal)
	g.end()
	p.awaitText("#offline", "The game has ended")
	p.awaitText("#offline", "come back when it next starts")
	p.awaitOf("#saved", "textContent", "")

	g.change("yard.xml", "twice", "thrice")
	next := start(t, setup{dir: g.dir, options: journalled(left)})
	p = blank(t, strings.TrimSuffix(next.url, next.inspector.Path()))
	check(t, p.window.navigate(strings.Replace(next.url, next.inspector.Path(), g.inspector.Path(), 1)))
	p.awaitText("h1", "out of date")
	p.load(next.url)
	p.awaitText("#recovered", "are back, and still unsaved")
	p.click("#recovered button")
	p.awaitOf(".diff .added mark", "textContent", ".4")
	p.save()
	p.awaitOf("#recovered", "hidden", "true")
	equal(t, "the file", g.read("yard.xml"), strings.NewReplacer(`".2"`, `".4"`, "twice", "thrice").Replace(original))
	await(t, "files in the journal's folder", func() int {
		entries, err := os.ReadDir(left)
		check(t, err)
		return len(entries)
	}, 0)
}

func TestThePageSaysWhenEditsAreNotJournalled(t *testing.T) {
	notAFolder := filepath.Join(t.TempDir(), "file")
	check(t, os.WriteFile(notAFolder, nil, 0o644))
	g := start(t, setup{options: journalled(notAFolder)})
	p := open(t, g.url)
	p.tune(g, "friction", ".4")
	p.awaitText("#unjournalled", "will not outlast the game")
	g.between(func() { equal(t, "Close fails", g.inspector.Close() != nil, true) })
	p.awaitText("#offline", "end with it")
}

func TestEditsInThePageAndInATextEditorAreBothKept(t *testing.T) {
	g := start(t, setup{})
	original := g.read("yard.xml")
	p := open(t, g.url)
	p.tune(g, "friction", ".4")
	g.change("yard.xml", "twice", "thrice")
	g.reload()
	g.change("yard.xml", `pos="3 0 4"`, `pos="3 0 5"`) // which only Save sees
	p.save()
	equal(t, "the file", g.read("yard.xml"), strings.NewReplacer(`".2"`, `".4"`, "twice", "thrice", "3 0 4", "3 0 5").Replace(original))
	p.click("#undo:enabled")
	g.await("crate1.friction", ".2")
	equal(t, "their position", g.get("stack.pos"), "3 0 5")
}

func TestAConflictShowsBothValuesWithAChoiceForEach(t *testing.T) {
	g := start(t, setup{})
	original := g.read("yard.xml")
	p := open(t, g.url)
	p.tune(g, "friction", ".4")
	g.set("gate", "size", "5 2 0.3")
	g.set("ground", "size", "30 1 16")
	theirs := strings.NewReplacer(`".2"`, `".3"`, "4 2 0.3", "6 2 0.3", "twice", "thrice").Replace(original)
	g.write("yard.xml", theirs)
	g.reload()
	p.awaitText("#stale", "conflicts")
	p.click("#save")
	p.await("[...document.querySelectorAll('.clash code')].map(e => e.textContent)", ".4,.3,5 2 0.3,6 2 0.3")
	p.shoot("conflict")
	p.click(".clash .mine button")
	p.awaitOf(".clash code", "textContent", "5 2 0.3")
	equal(t, "the file meanwhile", g.read("yard.xml"), theirs)
	p.click(".clash .theirs button")
	p.awaitOf("#stale", "hidden", "true")
	p.save()
	equal(t, "the file", g.read("yard.xml"), strings.NewReplacer(`".3"`, `".4"`, "24 1 16", "30 1 16").Replace(theirs))
}

func TestARemovalThatConflictsCanBeGivenUp(t *testing.T) {
	g := start(t, setup{})
	p := open(t, g.url)
	p.choose("sign")
	p.press(input.Delete)
	p.tune(g, "friction", ".4")
	g.change("yard.xml", "twice", "thrice")
	theirs := g.read("yard.xml")
	p.click("#save")
	p.awaitText(".clash", "deleted in ours and changed in theirs")
	p.shoot("removal")
	p.click(".clash .theirs button")
	p.node("sign")
	p.save()
	equal(t, "the file", g.read("yard.xml"), strings.Replace(theirs, `".2"`, `".4"`, 1))
}

func TestOverwriteAsksFirstAndNeedsEdits(t *testing.T) {
	g := start(t, setup{})
	original := g.read("yard.xml")
	const broken = "<level>\n<crate</level>"
	p := open(t, g.url)
	g.write("yard.xml", broken)
	p.click("#save")
	p.awaitText("#changes", "Mend the file")
	p.awaitOf("#overwrite", "id", "undefined")

	p.tune(g, "friction", ".4")
	p.click("#overwrite")
	p.click("dialog .no")
	p.awaitOf("[role=alertdialog]", "open", "undefined")
	p.settle()
	equal(t, "the file after Cancel", g.read("yard.xml"), broken)
	p.click("#overwrite")
	p.click("dialog .yes")
	p.awaitText("#toast", "Saved")
	p.awaitOf("#stale", "hidden", "true")
	equal(t, "the file", g.read("yard.xml"), strings.Replace(original, `".2"`, `".4"`, 1))
}

func TestAFileThatIsGoneIsDownloadedOrWrittenAgain(t *testing.T) {
	g := start(t, setup{})
	edited := strings.Replace(g.read("yard.xml"), `".2"`, `".4"`, 1)
	p := open(t, g.url)
	p.tune(g, "friction", ".4")
	check(t, os.Remove(filepath.Join(g.dir, "yard.xml")))
	p.click("#save")
	p.awaitText("#changes", "yard.xml was moved or deleted")
	p.awaitText("#stale", "moved or deleted")
	p.eval("URL.createObjectURL = (make => blob => make(window.downloaded = blob))(URL.createObjectURL)")
	p.click("#download")
	p.await("await window.downloaded?.text()", edited)
	p.click("#rewrite")
	p.awaitOf("#saved", "textContent", "")
	p.awaitOf("#stale", "hidden", "true")
	equal(t, "the file", g.read("yard.xml"), edited)
}

func TestAReadOnlyLevelSaysSoAtOnceAndNothingIsWritten(t *testing.T) {
	g := start(t, setup{})
	templates, path := g.read("templates.xml"), filepath.Join(g.dir, "yard.xml")
	p := open(t, g.url)
	check(t, os.Chmod(path, 0o444))
	p.awaitText("#unsavable", "yard.xml: the file is read-only")
	p.choose("crate1")
	p.click(row("friction", ".layer"))
	p.click(row("friction", ".actions button:enabled"))
	p.awaitOf(row("friction", ".layer"), "textContent", "template")
	p.click("#save")
	p.awaitText("#toast.failed", "read-only")
	equal(t, "the templates", g.read("templates.xml"), templates)

	check(t, os.Chmod(path, 0o644))
	p.awaitOf("#unsavable", "hidden", "true")
	p.save()
	equal(t, "the templates at last", g.read("templates.xml"), strings.Replace(templates, `"0.9"`, `".2"`, 1))
}

func TestDeleteActsOnlyFromTheTreeOrTheViewAndSaysWhatWent(t *testing.T) {
	g := start(t, setup{})
	p := open(t, g.url)
	p.fill("#search", "crate")
	p.choose("crate1")
	for _, selector := range []string{"[aria-label='Revert friction']", row("pos", ".axis.y"), row("pos", ".layer"), "#frame", "#properties h2"} {
		p.focus("#tree")
		p.click(selector)
		p.press(input.Backspace)
		p.press(input.Escape)
		p.settle()
		equal(t, "the crate after a click on "+selector, g.get("crate1.name"), "crate1")
	}
	p.choose("stack")
	p.press(input.Backspace)
	p.awaitText("#toast", "Removed stack, with 3 objects inside")
	p.awaitText("#count", "1 of ")
	p.awaitOf("#search", "value", "crate")
	p.awaitSelection("")
}

func TestUndoOutlastsAnotherPrefabAndChangedFiles(t *testing.T) {
	g := start(t, setup{files: map[string]string{"prefabs/hut.xml": `<level><door name="hatch"/></level>`}})
	original := g.read("yard.xml")
	p := open(t, g.url)
	p.tune(g, "friction", ".4")
	p.choose("left")
	p.enter(row("file", "textarea"), "prefabs/hut.xml")
	g.await("left/hatch.name", "hatch")
	p.enter(row("file", "textarea"), "prefabs/tower.xml")
	g.await("left/lamp.color", "1 0 0")
	equal(t, "the removed flag is gone", strings.HasPrefix(g.get("left/flag.words"), "error"), true)

	g.change("prefabs/tower.xml", "6.5", "7.5")
	g.change("classes.xml", `default="100"`, `default="90"`)
	g.reload()
	p.click("#undo:enabled")
	g.await("left/hatch.name", "hatch")
	p.click("#undo:enabled")
	g.await("left/lamp.pos", "0 7.5 0")
	equal(t, "the lamp's override", g.get("left/lamp.color"), "1 0 0")
	p.save()
	equal(t, "the file", g.read("yard.xml"), strings.Replace(original, `".2"`, `".4"`, 1))
	p.click("#undo:enabled")
	g.await("crate1.friction", ".2")
}

func TestOnlyTheTypedNumberOfAPlayedPositionIsSaved(t *testing.T) {
	g := start(t, setup{})
	original := g.read("yard.xml")
	p := open(t, g.url)
	g.between(func() { check(t, g.level.Set("crate1.pos", "7 8 9")) })
	p.choose("crate1")
	p.enter("[aria-label='pos x']", "1")
	g.await("crate1.pos", "1 8 9")
	p.save()
	equal(t, "the file", g.read("yard.xml"), strings.Replace(original, "-4 0.5 2", "1 0.5 2", 1))
}

func TestACommentGoesWithTheObjectBelowIt(t *testing.T) {
	g := yard(t, "<level>\n\t<!-- Locked. -->\n\t<door/>\n\t<lamp/>\n</level>\n")
	p := open(t, g.url)
	p.choose("door")
	p.press(input.AltLeft, input.ArrowDown)
	p.save()
	equal(t, "the file", g.read("yard.xml"), "<level>\n\t<lamp/>\n\t<!-- Locked. -->\n\t<door/>\n</level>\n")
}
