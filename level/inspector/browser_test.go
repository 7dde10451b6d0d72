package inspector_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
)

// inFirefox reports whether PROPBAG_BROWSER asks for that in place of Chromium. The cache of test
// results sees a variable only if it is read while a test runs.
func inFirefox() bool { return os.Getenv("PROPBAG_BROWSER") == "firefox" }

var stopBrowser = func() {}

func TestMain(m *testing.M) {
	if err := os.Setenv("PROPBAG_JOURNAL", "off"); err != nil { // no test writes to the user's cache
		panic(err)
	}
	defer func() { stopBrowser() }()
	defer func() { _ = os.RemoveAll(toolFolder) }() // it is only a temporary folder
	m.Run()
}

// window is what the tests need of a browser.
type window interface {
	navigate(url string) error
	resize(width, height int) error
	// evaluate awaits an expression that gives a string.
	evaluate(expression string) (string, error)
	moveMouse(to proto.Point) error
	holdMouse(down bool) error
	scroll(pixels int) error
	holdKey(key input.Key, down bool) error
	insert(text string) error
	screenshot() ([]byte, error)
	// close returns what the page has thrown. Chromium adds how it broke its content policy,
	// and what it asked for outside the inspector.
	close() (faults []string, err error)
}

// program returns the first of some names that is on PATH.
func program(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("PROPBAG_REQUIRE_BROWSER") == "1" {
		t.Fatalf("PROPBAG_REQUIRE_BROWSER is set, and none of %q is on PATH", names)
	}
	t.Skipf("none of %q is on PATH", names)
	return ""
}

// tab is the inspector's page in a real browser, used with mouse and keys.
type tab struct {
	window window
	t      testing.TB
}

// blank opens a window, whose faults fail the test.
func blank(t testing.TB, url string) tab {
	t.Helper()
	p := tab{t: t}
	if inFirefox() {
		p.window = openFirefox(t)
	} else {
		p.window = openChromium(t, url)
	}
	t.Cleanup(func() {
		if t.Failed() {
			p.shoot(t.Name())
		}
		faults, err := p.window.close()
		for _, fault := range faults {
			t.Errorf("in the page: %s", fault)
		}
		check(t, err)
	})
	check(t, p.window.resize(1280, 760))
	return p
}

func open(t testing.TB, url string) tab {
	t.Helper()
	p := blank(t, url)
	p.load(url)
	return p
}

// shoot leaves a picture in the folder that PROPBAG_SCREENSHOTS names, if any.
func (p tab) shoot(name string) {
	p.t.Helper()
	if folder := os.Getenv("PROPBAG_SCREENSHOTS"); folder != "" {
		picture, err := p.window.screenshot()
		check(p.t, err)
		check(p.t, os.WriteFile(filepath.Join(folder, filepath.Base(name)+".png"), picture, 0o644))
	}
}

func (p tab) load(url string) {
	p.t.Helper()
	check(p.t, p.window.navigate(url))
	p.find("#properties h2")
	p.eval(countRequests)
}

// countRequests keeps count of the page's open requests, but for the one that waits for news.
const countRequests = `(() => {
	const send = window.fetch;
	window.openRequests = 0;
	window.fetch = (url, ...rest) => {
		if (url === 'api/sync') return send(url, ...rest);
		window.openRequests++;
		return send(url, ...rest).finally(() => setTimeout(() => window.openRequests--, 20));
	};
})()`

// letAnswersArrive keeps an answer from moving what is about to be clicked. It gives up soon,
// since some tests have suspended the game.
func (p tab) letAnswersArrive() {
	p.t.Helper()
	p.eval(`await (async () => {
		for (let i = 0; i < 50 && window.openRequests; i++) await new Promise(done => setTimeout(done, 10));
	})()`)
}

// eval returns the value of a JavaScript expression as text.
func (p tab) eval(expression string) string {
	p.t.Helper()
	text, err := p.window.evaluate("(async () => String(" + expression + "))()")
	check(p.t, err)
	return text
}

func (p tab) await(expression, want string) {
	p.t.Helper()
	await(p.t, expression, func() string { return p.eval(expression) }, want)
}

func query(selector string) string { return fmt.Sprintf("document.querySelector(%q)", selector) }

// awaitOf waits until a member of the element that a selector finds has a value.
func (p tab) awaitOf(selector, member, want string) {
	p.t.Helper()
	p.await(query(selector)+"?."+member, want)
}

// awaitText waits until an element is shown with a text that holds part.
func (p tab) awaitText(selector, part string) {
	p.t.Helper()
	await(p.t, selector, func() string {
		text := p.eval(fmt.Sprintf("%[1]s?.checkVisibility() ? %[1]s.textContent : 'nothing'", query(selector)))
		if strings.Contains(text, part) {
			return part
		}
		return text
	}, part)
}

// settle waits until the game has answered every change.
func (p tab) settle() {
	p.t.Helper()
	p.await("(await import('./api.js')).writes.open", "0")
}

// find waits until an element is shown, and returns an expression for it.
func (p tab) find(selector string) string {
	p.t.Helper()
	p.awaitOf(selector, "checkVisibility()", "true")
	return query(selector)
}

// row is the selector of something in a property's row.
func row(property, inner string) string { return fmt.Sprintf("[data-property=%q] %s", property, inner) }

// node waits for a row of the tree, and returns the selector of its label.
func (p tab) node(label string) string {
	p.t.Helper()
	found := fmt.Sprintf("[...document.querySelectorAll('.node .label')].find(e => e.textContent === %q)", label)
	p.await("Boolean("+found+")", "true")
	return "#" + p.eval(found+".parentElement.id") + " .label"
}

func (p tab) decode(expression string, into any) {
	p.t.Helper()
	check(p.t, json.Unmarshal([]byte(p.eval("JSON.stringify("+expression+")")), into))
}

func (p tab) box(selector string) (box proto.DOMRect) {
	p.t.Helper()
	element := p.find(selector)
	p.decode(fmt.Sprintf("(%[1]s.scrollIntoView({block: 'nearest'}), %[1]s.getBoundingClientRect())", element), &box)
	return box
}

// along returns the point at a fraction of an element's width.
func (p tab) along(selector string, fraction float64) proto.Point {
	p.t.Helper()
	box := p.box(selector)
	return proto.Point{X: box.X + box.Width*fraction, Y: box.Y + box.Height/2}
}

// inView returns where on the page the view shows a point of its plane.
func (p tab) inView(u, v float64) (at proto.Point) {
	p.t.Helper()
	p.decode(fmt.Sprintf(`await (async (u, v) => {
		await new Promise(requestAnimationFrame);
		const {camera} = await import('./stage.js'), box = document.getElementById('view').getBoundingClientRect();
		return {x: box.left + box.width / 2 + (u - camera.u) * camera.zoom, y: box.top + box.height / 2 + (v - camera.v) * camera.zoom};
	})(%v, %v)`, u, v), &at)
	return at
}

func (p tab) clickAt(at proto.Point) {
	p.t.Helper()
	check(p.t, p.window.moveMouse(at))
	check(p.t, p.window.holdMouse(true))
	check(p.t, p.window.holdMouse(false))
}

// click waits until the element is under the mouse, since a banner may come or go meanwhile.
func (p tab) click(selector string) {
	p.t.Helper()
	await(p.t, "the mouse is over "+selector, func() string {
		p.letAnswersArrive()
		check(p.t, p.window.moveMouse(p.along(selector, 0.5)))
		return p.eval(query(selector) + "?.matches(':hover')")
	}, "true")
	check(p.t, p.window.holdMouse(true))
	check(p.t, p.window.holdMouse(false))
}

// drag moves the mouse with its button down, calling each after every step.
func (p tab) drag(from, to proto.Point, each func()) {
	p.t.Helper()
	p.carry(from, to, each)
	check(p.t, p.window.holdMouse(false))
}

// carry is drag, less letting go.
func (p tab) carry(from, to proto.Point, each func()) {
	p.t.Helper()
	const steps = 6
	check(p.t, p.window.moveMouse(from))
	check(p.t, p.window.holdMouse(true))
	for i := 1.0; i <= steps; i++ {
		check(p.t, p.window.moveMouse(from.Add(to.Minus(from).Scale(i/steps))))
		if each != nil {
			each()
		}
	}
}

// dropInto drags one row of the tree onto another. Firefox starts no such drag for a program's
// mouse, so there the page is sent the events.
func (p tab) dropInto(label, parent string) {
	p.t.Helper()
	from, to := p.node(label), p.node(parent)
	if !inFirefox() {
		p.drag(p.along(from, 0.5), p.along(to, 0.5), nil)
		return
	}
	for _, step := range [][2]string{{from, "dragstart"}, {to, "dragover"}, {to, "drop"}, {from, "dragend"}} {
		p.eval(fmt.Sprintf("%s.dispatchEvent(new DragEvent(%q, {bubbles: true, clientY: %v, dataTransfer: new DataTransfer()}))",
			query(step[0]), step[1], p.along(step[0], 0.5).Y))
	}
}

// holding runs an action with a key down.
func (p tab) holding(key input.Key, action func()) {
	p.t.Helper()
	check(p.t, p.window.holdKey(key, true))
	action()
	check(p.t, p.window.holdKey(key, false))
}

// press holds all keys but the last, and types that.
func (p tab) press(keys ...input.Key) {
	p.t.Helper()
	if len(keys) > 0 {
		p.holding(keys[0], func() { p.press(keys[1:]...) })
	}
}

func (p tab) focus(selector string) {
	p.t.Helper()
	p.eval(p.find(selector) + ".focus()")
}

func (p tab) write(text string) {
	p.t.Helper()
	check(p.t, p.window.insert(text))
}

// fill replaces a field's text.
func (p tab) fill(selector, text string) {
	p.t.Helper()
	p.focus(selector)
	p.eval(query(selector) + ".select()")
	p.write(text)
}

// enter replaces a field's text, and presses Enter.
func (p tab) enter(selector, text string) {
	p.t.Helper()
	p.fill(selector, text)
	p.press(input.Enter)
}

// pick does what a menu or a colour dialog does, which are outside the page.
func (p tab) pick(selector, value string) {
	p.t.Helper()
	p.eval(fmt.Sprintf("['input', 'change'].map(type => Object.assign(%s, {value: %q}).dispatchEvent(new Event(type)))", p.find(selector), value))
}

// choose selects some objects in the tree.
func (p tab) choose(label string, more ...string) {
	p.t.Helper()
	p.click(p.node(label))
	for _, other := range more {
		p.holding(input.ControlLeft, func() { p.click(p.node(other)) })
	}
	if len(more) > 0 {
		label = fmt.Sprint(len(more)+1, " objects")
	}
	p.awaitOf("#properties h2", "textContent", label)
}

func (p tab) awaitSelection(labels string) {
	p.t.Helper()
	p.await("(await import('./model.js')).selected().map(node => node.name || node.class).join(' ')", labels)
}

func (p tab) save() {
	p.t.Helper()
	p.awaitOf("#saved", "textContent", "unsaved edits")
	p.press(input.ControlLeft, input.KeyS)
	p.awaitOf("#saved", "textContent", "")
}
