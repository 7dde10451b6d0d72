package inspector_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/level/inspector"
)

// These tests are of what the page says, and of what it must not keep quiet about.

func TestARefusedTextStopsWhatWouldFollowIt(t *testing.T) {
	g := start(t, setup{})
	original := g.read("yard.xml")
	p := open(t, g.url)
	p.tune(g, "bounce", "0.5")
	p.click(row("friction", ".layer"))
	field := row("friction", "input")
	for name, action := range map[string]func(){
		"Save":           func() { p.click("#save") },
		"Ctrl+S":         func() { p.press(input.ControlLeft, input.KeyS) },
		"a push":         func() { p.click(row("friction", ".actions button:enabled")) },
		"another object": func() { p.click(p.node("gate")) },
	} {
		p.eval("document.getElementById('toast').hidden = true")
		p.fill(field, "0,7")
		action()
		p.awaitText("#toast.failed", "“0,7” was not taken")
		p.awaitText(row("friction", ".refusal"), "0,7")
		p.awaitSelection("crate1")
		p.awaitOf(field, "matches(':focus')", "true")
		equal(t, "the text after "+name, p.eval(query(field)+".value"), "0,7")
		equal(t, "undo steps after "+name, g.undoSteps(), 1)
		equal(t, "the file after "+name, g.read("yard.xml"), original)
		p.press(input.Escape)
	}
	p.choose("gate")
}

func TestACommaTurnsNoNumberIntoAVector(t *testing.T) {
	g := yard(t, `<level wind="2" at="1 2"/>`)
	p := open(t, g.url)
	for _, property := range []string{"wind", "at"} {
		p.enter(row(property, "input"), "2,5")
		p.awaitText(row(property, ".refusal"), "2,5")
		p.press(input.Escape)
	}
	equal(t, "undo steps", g.undoSteps(), 0)
}

func TestSavedAndUnsavedAreSaidOnlyWhenTrue(t *testing.T) {
	g := start(t, setup{})
	p := open(t, g.url)
	p.tune(g, "friction", ".4")
	p.awaitOf("#saved", "textContent", "unsaved edits")
	p.tune(g, "friction", ".2")
	p.awaitOf("#saved", "textContent", "")
	p.click("#save")
	p.awaitText("#toast", "nothing to save")
	p.tune(g, "friction", ".4")
	p.save()
	p.awaitText("#toast", "Saved")
	p.click("#undo:enabled")
	p.awaitOf("#saved", "textContent", "unsaved edits")
	p.awaitOf("#toast", "textContent.includes('Saved')", "false")
}

const listedPlaces = "[...document.querySelectorAll('.problem small')].map(e => e.textContent.replace(/:\\d+$/, ''))"

func TestProblemsFollowTheLevel(t *testing.T) {
	g := yard(t, "<level>\n<lamp name=\"first\"/>\n<crate name=\"a\" density=\"heavy\"/>\n<crate name=\"b\" density=\"light\"/>\n</level>")
	g.between(func() {
		for o := range g.level.All() {
			o.Properties().Float("density") // which the game's log keeps
		}
	})
	p := open(t, g.url)
	p.click("#show-problems")
	p.awaitText("#problems", "heavy")
	p.choose("a")
	p.enter(row("density", "input"), "2")
	p.awaitOf("#problems", "textContent.includes('heavy')", "false")
	g.call("remove", `{"object":"first"}`)
	p.save()
	p.await("[...new Set("+listedPlaces+")].filter(place => place !== 'yard.xml:1')", "yard.xml:3")
}

func TestAProblemLeadsToItsObjectOrItsFile(t *testing.T) {
	var script diag.List
	g := start(t, setup{options: inspector.Options{Problems: func() diag.List { return script }}})
	g.change("yard.xml", `color="1 0 0"`, `color="rde"`)
	g.change("templates.xml", `density="7.8"`, `density="dense"`)
	g.change("templates.xml", `</templates>`, `<template name="spare" extends="rubbr"/></templates>`)
	g.reload()
	p := open(t, g.url)
	p.click("#show-problems")
	follow := func(text string) {
		t.Helper()
		p.awaitText("#problems", text)
		p.click("#problems > :nth-child(" + p.eval("1 + [...document.querySelectorAll('.problem')].findIndex(e => e.textContent.includes('"+text+"'))") + ")")
	}
	follow("rde")
	p.awaitSelection("lamp")
	p.awaitText(row("color", ".message"), "rde")
	follow("dense")
	p.awaitText(row("density", ".message"), "dense")
	follow("rubbr")
	p.awaitText("#toast:not(.failed)", "templates.xml at line 7")

	g.between(func() {
		script = diag.List{{Pos: diag.Position{File: "rules.lua", Line: 2}, Severity: diag.Error, Message: "no such cannon"}}
	})
	follow("no such cannon")
	p.awaitText("#toast:not(.failed)", "rules.lua at line 2")
	g.between(func() { script = nil })
	p.awaitOf("#problems", "textContent.includes('cannon')", "false")
}

func TestTheNoticeOfABrokenFileEndsWithTheMend(t *testing.T) {
	g := start(t, setup{}) // which reloads only when it is told to
	p := open(t, g.url)
	p.tune(g, "friction", ".4")
	g.change("yard.xml", "<door", "<<door")
	p.click("#save")
	p.awaitText("#stale", "can’t be loaded")
	p.click("#show-changes") // which closes it
	g.change("yard.xml", "<<door", `<door open="true"`)
	p.awaitOf("#stale", "hidden", "true")
	g.await("gate.open", "true")
	equal(t, "friction", g.get("crate1.friction"), ".4")
}

func TestWhatASuspendedGameWasSentNeverRuns(t *testing.T) {
	g := start(t, setup{options: inspector.Options{Patience: time.Second}})
	original := g.read("yard.xml")
	var running sync.RWMutex // a suspended process reads its requests when it resumes
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a short one fails below
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		running.RLock()
		defer running.RUnlock()
		g.inspector.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	p := open(t, server.URL+g.inspector.Path())
	p.tune(g, "bounce", "0.5")
	func() {
		running.Lock()
		defer running.Unlock()
		p.click(row("fixed", "[type=checkbox]"))
		p.click("#save")
		p.awaitText("#offline", "may be suspended")
		p.await("performance.now() > 1500 + "+p.eval("performance.now()"), "true")
	}()
	p.settle()
	p.awaitText("#toast.failed", "did not take this")
	p.awaitOf("#offline", "hidden", "true")
	p.awaitOf(row("fixed", "[type=checkbox]"), "checked", "false")
	equal(t, "fixed", g.get("crate1.fixed"), "false")
	equal(t, "the file", g.read("yard.xml"), original)
}

func TestUndoSaysAndShowsWhatItTakesBackOfAnotherTab(t *testing.T) {
	g := start(t, setup{})
	other := open(t, g.url)
	other.tune(g, "friction", ".4")
	p := open(t, g.url)
	p.choose("gate")
	p.awaitOf("#undo", "ariaLabel", "Undo: set friction of crate1")
	p.click("#undo:enabled")
	p.awaitText("#toast", "Undone: set friction of crate1")
	p.awaitSelection("crate1")
	other.awaitOf(row("friction", "input"), "value", ".2")

	g.call("remove", `{"object":"stack"}`)
	p.awaitText("#undo", "remove stack")
	p.click("#undo:enabled")
	p.awaitSelection("stack")
}

func TestWhatPlayHasSetIsMarkedAndShowsTheLevelsValue(t *testing.T) {
	g := start(t, setup{})
	p := open(t, g.url)
	g.between(func() {
		for _, address := range []string{"crate1.friction", "crate1.bounce", "right/lamp.glare"} {
			check(t, g.level.Set(address, "0.05"))
		}
	})
	p.choose("crate1")
	p.awaitOf(row("friction", ".layer"), "textContent", "play")
	g.change("yard.xml", `".2"`, `".3"`)
	g.reload()
	p.awaitText(row("friction", ".designed"), "in the level: .3")
	p.shoot("play")
	for property, layer := range map[string]string{"friction": "override", "bounce": "template"} {
		p.click(row(property, "[aria-label^=Revert]"))
		p.awaitOf(row(property, ".layer"), "textContent", layer)
	}
	equal(t, "friction", g.get("crate1.friction"), ".3")
	p.enter("#search", "right/lamp")
	p.click(row("glare", "[aria-label^=Revert]"))
	g.await("right/lamp.glare", "0.4")
	equal(t, "unsaved", g.call("status", "").at("unsaved"), "false")
}

func TestAnEditThatTheFormatCannotHoldSaysSoAtOnce(t *testing.T) {
	g := start(t, setup{level: "room.csv", files: map[string]string{"room.csv": "door,\n"}})
	p := open(t, g.url)
	p.awaitOf("#unsavable", "hidden", "true")
	p.choose("door")
	p.click(row("open", "[type=checkbox]"))
	p.awaitText("#unsavable", "Save will fail")
	p.awaitOf("#unsavable button", "hidden", "true")
	p.click("#undo:enabled")
	p.awaitOf("#unsavable", "hidden", "true")
}

func TestTheColourPickerKeepsEachAlphaAndReadsBytes(t *testing.T) {
	g := yard(t, `<level><group name="a" color="255 128 0"/><group name="b" color="1 1 1 0.5"/><group name="c" color="#00000040"/></level>`)
	p := open(t, g.url)
	p.choose("a", "b", "c")
	p.awaitOf(row("color", "[type=color]"), "value", "#ff8000")
	p.pick(row("color", "[type=color]"), "#0033ff")
	g.await("a.color", "0 51 255")
	equal(t, "the second", g.get("b.color"), "0 0.2 1 0.5")
	equal(t, "the third", g.get("c.color"), "#0033ff40")
}

func TestANewPropertyOverwritesNone(t *testing.T) {
	g := yard(t, `<level wind="2"/>`)
	p := open(t, g.url)
	p.fill(".new input", "Wind")
	p.enter(".new input + input", "3")
	p.awaitText(".new .refusal", `already a property "wind"`)
	equal(t, "wind", g.get("/level.wind"), "2")
}

func TestNothingIsCutOffInANarrowWindow(t *testing.T) {
	g := start(t, setup{})
	p := open(t, g.url)
	p.tune(g, "friction", ".4")
	g.change("yard.xml", `".2"`, `".3"`)
	p.click("#save")
	p.find(".clash")
	p.fitsNarrowWindows()
}

// fitsNarrowWindows fails if a control of a bar is cut off or covered.
func (p tab) fitsNarrowWindows() {
	p.t.Helper()
	for _, width := range []int{960, 860, 720, 640} {
		check(p.t, p.window.resize(width, 720))
		p.await(`[...document.querySelectorAll('.bar :is(button, input):not([hidden], [hidden] *), #changes button')].filter(e => {
			e.scrollIntoView({block: 'nearest'});
			const {left, right, top, height} = e.getBoundingClientRect();
			return [left + 3, right - 3].some(x => !e.contains(document.elementFromPoint(x, top + height / 2)));
		}).map(e => e.id || e.textContent)`, "")
		p.shoot(fmt.Sprint("width", width))
	}
}

func TestANewPropertyIsNotDroppedUnseen(t *testing.T) {
	const name, value = ".new input", ".new input + input"
	g := yard(t, `<level><crate name="box"/></level>`)
	p := open(t, g.url)
	p.fill(name, "weather")
	p.fill(value, "rain")
	p.click("#save")
	p.awaitText("#toast", "Saved")
	g.wantIn("yard.xml", `weather="rain"`)

	p.fill(value, "3")
	p.click(p.node("box"))
	p.awaitText(".new .refusal", "needs a name")
	p.awaitSelection("level")
	p.fill(name, "wind")
	p.choose("box")
	g.await("/level.wind", "3")

	p.choose("level")
	p.fill(name, "dropped")
	p.press(input.Escape)
	p.choose("box")
	equal(t, "undo steps", g.undoSteps(), 2)
}

func TestLeavingThePageAsksWhileTextIsTyped(t *testing.T) {
	const asks = "!dispatchEvent(new Event('beforeunload', {cancelable: true}))"
	g := yard(t, `<level words="few"/>`)
	p := open(t, g.url)
	for _, field := range []string{row("words", "textarea"), ".new input"} {
		p.await(asks, "false")
		p.fill(field, "speech")
		p.await(asks, "true")
		p.press(input.Enter)
	}
	p.await(asks, "false")
}
