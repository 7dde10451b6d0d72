package inspector_test

import (
	"fmt"
	"testing"
)

// defined is the selector of something in a definition's row.
func defined(name, inner string) string { return fmt.Sprintf("[data-value=%q] %s", name, inner) }

func asked(field string) string { return fmt.Sprintf("#definer [name=%s]", field) }

// confirm submits the dialog, and waits until it is taken.
func (p tab) confirm() {
	p.t.Helper()
	p.click("#definer .primary")
	p.await("Boolean("+query("#definer")+")", "false")
}

func (p tab) showDefinition(kind, name string) {
	p.t.Helper()
	if p.eval(query("#definitions")+".hidden") == "true" {
		p.click("#show-definitions")
	}
	p.click(fmt.Sprintf("#definition-list [data-%s=%q]", kind, name))
	p.awaitOf("#definition h2", "textContent", kind+name)
}

func TestThePageMakesATemplateAndTunesIt(t *testing.T) {
	g := start(t, setup{})
	p := open(t, g.url)
	p.choose("gate")
	p.click("#make-template")
	p.fill(asked("name"), "steel")
	p.click(".ticks [value=delay]")
	p.click("#definer .primary")
	p.awaitText("#definer .refusal", "already")
	p.shoot("make-template")
	p.fill(asked("name"), "portal")
	p.confirm()
	g.await("gate.template", "portal")

	p.showDefinition("template", "portal")
	p.awaitText(defined("size", ".reach"), "reaches 1")
	p.enter(defined("delay", "textarea"), "soon")
	p.awaitText(defined("delay", ".refusal"), "door.delay")
	p.enter(defined("delay", "textarea"), "2")
	g.await("gate.delay", "2")
	p.fill("#definition .new input", "open")
	p.enter("#definition .new input + input", "true")
	g.await("gate.open", "true")
	p.find(defined("open", "select"))
	p.shootBothThemes("template")
	p.click(defined("open", ".tools button"))
	g.await("gate.open", "false")
	p.awaitText("#undo", "remove open from template portal")
	p.save()
	g.wantIn("templates.xml", `<properties size="4 2 0.3" delay="2"/>`)

	p.click("#show-table")
	p.find("#table")
	p.showDefinition("template", "steel")
	p.click("#show-table")
	p.find("#table")
	p.click("#show-table")
	p.showDefinition("template", "steel")
	p.awaitText(defined("density", ".reach"), "reaches 2")
	p.click(defined("density", ".reach"))
	p.awaitSelection("crate gate")
	p.find("#view")
}

func TestThePageAddsAClassFromTheAddDialog(t *testing.T) {
	g := start(t, setup{})
	p := open(t, g.url)
	p.click("#add")
	p.enter(".picker input", "barrel")
	p.pick(asked("extends"), "body")
	p.confirm()
	p.awaitSelection("barrel")

	p.click("#show-class")
	p.click("#new-property")
	p.fill(asked("name"), "litres")
	p.fill(asked("min"), "10")
	p.fill(asked("doc"), "<b>when full</b>")
	p.click("#definer .primary")
	p.awaitText("#definer .refusal", "its default")
	p.shoot("new-property")
	p.fill(asked("default"), "50")
	p.confirm()
	g.await("/level/barrel[1].litres", "50")
	p.awaitText(defined("litres", ".hint"), "<b>when full</b>")
	p.click(defined("litres", ".edit"))
	p.fill(asked("max"), "200")
	p.confirm()
	p.awaitText(defined("litres", "small"), "10 to 200")
	p.pick(defined("fixed", "select"), "true")
	g.await("/level/barrel[1].fixed", "true")
	p.find(defined("fixed", ".tools button"))
	p.shootBothThemes("class")
	p.click(defined("fixed", ".tools button"))
	g.await("/level/barrel[1].fixed", "false")
	p.click("#rename-definition")
	p.awaitText("#toast", "levelio edit")
	p.click("#show-changes")
	p.awaitText("#changes", `<class name="barrel" extends="body">`)
	p.save()
	g.wantIn("classes.xml", `<property name="litres" type="float" default="50" min="10" doc="&lt;b`)
}

func TestThePageChangesAClassAndSaysWhatGoDeclares(t *testing.T) {
	g := startOrc(t)
	p := open(t, g.url)
	p.choose("a")
	p.click("#change-class")
	p.enter(".picker input", "door")
	p.awaitText("#toast", "door doesn’t declare rage")
	p.find(row("delay", "input"))
	p.shoot("changed-class")
	p.click("#undo")
	p.showDefinition("class", "orc")
	p.awaitText("#definition .notice", "declared in Go")
	p.awaitText("#reached", "1 object")
	p.awaitOf(defined("rage", "textarea"), "disabled", "true")
	p.awaitOf("#new-property", "hidden", "true")
	p.shoot("go-class")
}

func TestThePageRenamesAcrossTheGame(t *testing.T) {
	e := startTool(t, toolSetup{args: []string{"yard.xml"}, files: map[string]string{"tune.lua": `mgSet("safe.density", 2)`}})
	cellar := e.read("cellar.xml")
	p := open(t, e.url)
	p.showDefinition("class", "crate")
	p.click("#rename-definition")
	p.fill(asked("name"), "box")
	p.confirm()
	p.awaitOf("#definition h2", "textContent", "classbox")
	p.await("(await import('./model.js')).model.nodes.filter(node => node.class === 'box').length", "4")
	p.showDefinition("class", "body")
	p.click(defined("density", ".rename"))
	p.enter(asked("name"), "weight")
	p.awaitText("#definer li", "tune.lua")
	p.confirm()
	p.find(defined("weight", "textarea"))
	p.click("#show-changes")
	p.awaitText("#changes", "cellar.xml")
	p.shoot("renamed")
	equal(t, "cellar.xml before a save", e.read("cellar.xml"), cellar)
	p.save()
	e.wantIn("cellar.xml", "<box")
	e.wantIn("templates.xml", `weight="7.8"`)
}
