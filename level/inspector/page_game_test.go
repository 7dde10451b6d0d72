package inspector_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
)

// home opens the page of a game that was started on its folder.
func home(t testing.TB, e tool) tab {
	t.Helper()
	p := blank(t, e.url)
	check(t, p.window.navigate(e.url))
	return p
}

func listed(file, inner string) string { return fmt.Sprintf("[data-file=%q] %s", file, inner) }

// arrive waits until a file's page has replaced the one that was shown, which nothing can be asked meanwhile.
func (p tab) arrive(title, selector string) {
	p.t.Helper()
	await(p.t, "the page", func() string {
		text, err := p.window.evaluate(fmt.Sprintf("(async () => %s?.checkVisibility() ? %s.textContent : '')()", query(selector), query("#level")))
		return text + messageOf(err)
	}, title)
	p.eval(countRequests)
}

func messageOf(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

// visit goes to a file by way of the list.
func (p tab) visit(file string) {
	p.t.Helper()
	p.click("#show-files")
	p.click(listed(file, "a"))
	p.arrive(filepath.Base(file), "#properties h2")
}

// shootBothThemes is for a person to look at.
func (p tab) shootBothThemes(name string) {
	p.t.Helper()
	for _, theme := range []string{"dark", "light"} {
		p.eval(fmt.Sprintf(`(document.documentElement.style.colorScheme = %q, (await import('./model.js')).emit('theme'), await new Promise(requestAnimationFrame))`, theme))
		p.shoot(name + "-" + theme)
	}
}

func TestThePageListsTheGameAndFollowsTheDisk(t *testing.T) {
	e := startTool(t, toolSetup{files: mixedGame})
	p := home(t, e)
	p.awaitText("[data-kind=catalogue]", "shop/items.xml")
	p.awaitText("[data-kind=prefab]", "props/cart.xmlin road.xml")
	p.awaitText(listed("ruin.xml", ".problem"), "ruin.xml:3")
	e.write("attic.xml", "<level/>")
	check(t, os.Remove(filepath.Join(e.dir, "cellar.xml")))
	p.awaitText("[data-kind=level]", "attic.xml")
	p.await(query(listed("cellar.xml", "")), "null")

	p.click(listed("road.xml", ".counts"))
	p.shootBothThemes("game-list")
	p.click(listed("road.xml", ".problem"))
	p.arrive("road.xml", "#properties h2")
	p.awaitSelection("typo")

	p.press(input.KeyG)
	p.fill("#file-filter", "ruin")
	p.find(listed("ruin.xml", "a"))
	p.press(input.Enter)
	p.arrive("ruin.xml", "#trouble")
	p.awaitText("#trouble", "ruin.xml:3")
	p.find(listed("yard.xml", "a"))
	p.shootBothThemes("game-broken")
	e.write("ruin.xml", `<level><crate name="mended"/></level>`)
	p.arrive("ruin.xml", "#properties h2")
	p.node("mended")
}

func TestSwitchingKeepsEditsAndSaveCoversAll(t *testing.T) {
	e := startTool(t, toolSetup{args: []string{"yard.xml"}})
	yard, cellar := e.read("yard.xml"), e.read("cellar.xml")
	p := open(t, e.url)
	p.click("#theme")
	theme := p.eval("document.documentElement.style.colorScheme")
	p.choose("crate1")
	p.fill(row("friction", "input"), ".4") // and no Enter
	p.visit("cellar.xml")
	equal(t, "the theme", p.eval("document.documentElement.style.colorScheme"), theme)
	p.awaitOf("#saved", "textContent", "unsaved edits in yard.xml")
	p.awaitOf("#undo", "disabled", "true")
	p.choose("safe")
	p.enter(row("health", "input"), "7")
	p.awaitOf("#saved", "textContent", "unsaved edits in 2 files")
	p.click("#show-changes")
	p.awaitText(`[data-level="yard.xml"] .added mark`, ".4")
	p.awaitText(`[data-level="cellar.xml"] .added mark`, "7")
	p.shootBothThemes("game-changes")
	p.click("#show-files")
	p.find(listed("yard.xml", ".unsaved"))
	p.shootBothThemes("game-dialog")
	p.press(input.Escape)

	p.visit("yard.xml")
	p.awaitSelection("crate1")
	p.awaitText("#undo", "set friction of crate1")
	p.press(input.ControlLeft, input.KeyS)
	p.awaitOf("#saved", "textContent", "")
	equal(t, "the yard", e.read("yard.xml"), strings.Replace(yard, `".2"`, `".4"`, 1))
	equal(t, "the cellar", e.read("cellar.xml"), strings.Replace(cellar, `"500"`, `"7"`, 1))
}

func TestTheListSettlesAndDiscardsTheEditsOfAnyLevel(t *testing.T) {
	e := startTool(t, toolSetup{})
	e.in("yard.xml").tuneSteel("gate", "density", "9")
	e.in("cellar.xml").tuneSteel("safe", "density", "3")
	e.in("prefabs/tower.xml").set("lamp", "shape", "area")
	p := home(t, e)
	p.awaitOf("#saved", "textContent", "unsaved edits in 3 files")
	p.click("#save")
	p.awaitText("#toast", "Nothing was saved")
	p.awaitText("#changes > .conflict", "cellar.xml and yard.xml change the same thing in templates.xml")
	p.shootBothThemes("game-clash")
	p.click(`[data-level="prefabs/tower.xml"] [data-action=discard]`)
	p.click("dialog .yes")
	p.awaitOf("#saved", "textContent", "unsaved edits in 2 files")
	p.await(query(`[data-level="prefabs/tower.xml"]`), "null")
	p.click(`[data-level="cellar.xml"] [data-action=save-alone]`)
	p.click(`[data-level="yard.xml"] .mine button`)
	p.await(query(".clash"), "null")
	p.click("#save")
	p.awaitOf("#saved", "textContent", "")
	e.holds("templates.xml", `density="9"`)
	e.holds("prefabs/tower.xml", `shape="spot"`)
}

func TestAnInstanceOpensItsPrefabWithAWayBack(t *testing.T) {
	e := startTool(t, toolSetup{args: []string{"keep.xml"}, files: map[string]string{
		"keep.xml":         `<level><crate name="box"/><instance name="wall" file="prefabs/wall.xml"/></level>`,
		"prefabs/wall.xml": `<level><instance name="corner" file="tower.xml"/></level>`,
	}})
	p := open(t, e.url)
	p.choose("box")
	p.awaitOf("#open-prefab", "hidden", "true")
	p.choose("wall")
	p.click("#open-prefab")
	p.arrive("wall.xml", "#properties h2")
	p.choose("corner")
	p.press(input.ArrowRight)
	p.choose("lamp")
	p.shootBothThemes("game-prefab")
	p.press(input.KeyO)
	p.arrive("tower.xml", "#properties h2")
	p.awaitSelection("lamp")
	p.enter(row("glare", "input"), "0.9")

	p.awaitText("#back", "wall.xml")
	p.click("#back")
	p.arrive("wall.xml", "#properties h2")
	p.awaitSelection("lamp")
	p.awaitText("#behind", "The edits of tower.xml show here once they are saved")
	p.fitsNarrowWindows()
	p.click("#behind button")
	p.awaitOf("#behind", "hidden", "true")
	p.awaitOf(row("glare", "input"), "value", "0.9")
	p.click("#back")
	p.arrive("keep.xml", "#properties h2")
	p.awaitSelection("wall")
	p.find("#show-files")
	p.awaitOf("#back", "hidden", "true")
}

func TestANewPrefabIsMadeAndPicked(t *testing.T) {
	e := startTool(t, toolSetup{})
	p := home(t, e)
	p.find(listed("yard.xml", "a"))
	p.click("#new-prefab")
	p.write("tower")
	p.press(input.Enter)
	p.awaitText("#creator .refusal", `"prefabs/tower.xml" is already there`)
	p.shootBothThemes("game-new")
	p.enter("#creator input", "prefabs/well")
	p.arrive("well.xml", "#properties h2")

	p.click("#show-files")
	p.find(listed("prefabs/well.xml", "a"))
	p.click("#new-level")
	p.write("maps/garden")
	p.press(input.Enter)
	p.arrive("garden.xml", "#properties h2")
	p.click("#add")
	p.enter(".picker input", "instance")
	p.awaitOf("#choices", "textContent", "prefabs/tower.xmlprefabs/well.xml")
	p.fill(".picker input", "yard.xml")
	p.awaitOf("#choices", "textContent", "")
	p.enter(".picker input", "well")
	p.save()
	e.holds("maps/garden.xml", `<instance file="../prefabs/well.xml"`)
}

func TestANewcomerStartsAGameInAnEmptyFolder(t *testing.T) {
	e := startTool(t, toolSetup{empty: true})
	p := home(t, e)
	p.enter("#starter [name=class]", "my barrel")
	p.awaitText("#starter .refusal", "can't be a name")
	p.fill("#starter [name=class]", "barrel")
	p.shootBothThemes("game-start")
	p.click("#starter .primary")
	p.arrive("start.xml", "#properties h2")
	p.awaitText("#first-steps", "Drag barrel1")
	p.choose("barrel2")
	p.awaitOf(row("health", "input"), "value", "500")
	p.enter(row("health", "input"), "250")
	p.shootBothThemes("game-first")
	p.save()
	e.holds("start.xml", `template="heavy" health="250"`)
	e.holds("classes.xml", `<class name="barrel">`)

	p.click("#show-files")
	p.find(listed("start.xml", "a"))
	p.click("#new-level")
	p.write("forest")
	p.press(input.Enter)
	p.arrive("forest.xml", "#properties h2")
	p.click("#add")
	p.enter(".picker input", "tree")
	p.pick(asked("extends"), "barrel")
	p.confirm()
	p.awaitSelection("tree")
	p.enter(row("health", "input"), "30")
	p.settle()
	p.click("#make-template")
	p.fill(asked("name"), "birch")
	p.confirm()
	p.visit("start.xml")
	p.awaitOf("#saved", "textContent", "unsaved edits in forest.xml")
	p.click("#show-changes")
	p.await("[...document.querySelectorAll('.diff')].map(e => e.parentElement.dataset.level)", "forest.xml,forest.xml,forest.xml")
	p.shootBothThemes("game-second")
	p.click("#save")
	p.awaitOf("#saved", "textContent", "")
	e.holds("classes.xml", `<class name="tree" extends="barrel"`)
	e.holds("templates.xml", `<template name="birch">`)
	e.holds("forest.xml", `template="birch"`)
	equal(t, "the list", e.call("files", "").each("files", "file", "problems"), "forest.xml, start.xml")
}
