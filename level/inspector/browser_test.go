package inspector_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"
)

var stopBrowser = func() {}

func TestMain(m *testing.M) {
	if err := os.Setenv("PROPBAG_JOURNAL", "off"); err != nil { // no test writes to the user's cache
		panic(err)
	}
	defer func() { stopBrowser() }()
	m.Run()
}

func browserPath() string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

var sharedBrowser = sync.OnceValues(func() (*rod.Browser, error) {
	l := launcher.New().Bin(browserPath()).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("disable-quic").Set("disable-component-update")
	url, err := l.Launch()
	if err != nil {
		return nil, err
	}
	browser := rod.New().ControlURL(url).NoDefaultDevice()
	stopBrowser = func() {
		if browser.Close() != nil {
			l.Kill()
		}
		l.Cleanup()
	}
	return browser, browser.Connect()
})

// tab is the inspector's page in a real browser, used with mouse and keys.
type tab struct {
	*rod.Page
	t testing.TB
}

// open fails the test if the page throws, breaks its content policy, or asks for
// anything outside the inspector.
func open(t testing.TB, url string) tab {
	t.Helper()
	if browserPath() == "" && os.Getenv("PROPBAG_REQUIRE_BROWSER") == "1" {
		t.Fatal("PROPBAG_REQUIRE_BROWSER is set, and neither Chromium nor Chrome is on PATH")
	} else if browserPath() == "" {
		t.Skip("neither Chromium nor Chrome is on PATH")
	}
	browser, err := sharedBrowser()
	check(t, err)
	page, err := browser.Page(proto.TargetCreateTarget{})
	check(t, err)
	page = page.WithPanic(func(cause any) { t.Fatal(cause) })

	var (
		faults    []string
		listening sync.WaitGroup
	)
	listening.Go(page.Context(t.Context()).EachEvent(
		func(e *proto.RuntimeExceptionThrown) {
			faults = append(faults, e.ExceptionDetails.Exception.Description)
		},
		func(e *proto.LogEntryAdded) {
			if e.Entry.Source == proto.LogLogEntrySourceSecurity {
				faults = append(faults, e.Entry.Text)
			}
		},
		func(e *proto.NetworkRequestWillBeSent) {
			if !strings.HasPrefix(e.Request.URL, url) && !strings.HasPrefix(e.Request.URL, "data:") {
				faults = append(faults, "it asked for "+e.Request.URL)
			}
		},
	))
	t.Cleanup(func() {
		listening.Wait()
		for _, fault := range faults {
			t.Errorf("in the page: %s", fault)
		}
		check(t, page.Close())
	})
	p := tab{page, t}
	p.MustSetViewport(1280, 760, 1, false).MustNavigate(url)
	p.find("#properties h2")
	return p
}

// eval returns the value of a JavaScript expression as text.
func (p tab) eval(expression string) string {
	p.t.Helper()
	return p.Timeout(patience).MustEval("async () => String(" + expression + ")").Str()
}

func (p tab) await(expression, want string) {
	p.t.Helper()
	await(p.t, expression, func() string { return p.eval(expression) }, want)
}

// awaitOf waits until a member of the element that a selector finds has a value.
func (p tab) awaitOf(selector, member, want string) {
	p.t.Helper()
	p.await(fmt.Sprintf("document.querySelector(%q)?.%s", selector, member), want)
}

func (p tab) find(selector string) *rod.Element {
	p.t.Helper()
	p.awaitOf(selector, "checkVisibility()", "true")
	return p.Timeout(patience).MustElement(selector)
}

func (p tab) click(selector string) {
	p.t.Helper()
	p.find(selector).MustClick()
}

// row is the selector of something in a property's row.
func row(property, inner string) string { return fmt.Sprintf("[data-property=%q] %s", property, inner) }

func (p tab) node(label string) *rod.Element {
	return p.Timeout(patience).MustElementR(".node .label", "^"+label+"$")
}

// choose selects an object in the tree.
func (p tab) choose(label string) {
	p.t.Helper()
	p.node(label).MustClick()
	p.awaitOf("#properties h2", "textContent", label)
}

// enter replaces a field's text, and presses Enter.
func (p tab) enter(selector, text string) {
	p.t.Helper()
	p.find(selector).MustSelectAllText().MustInput(text)
	p.press(input.Enter)
}

// press holds all keys but the last, and types that.
func (p tab) press(keys ...input.Key) {
	p.KeyActions().Press(keys[:len(keys)-1]...).Type(keys[len(keys)-1]).MustDo()
}

// drag moves the mouse with its button down, calling each after every step.
func (p tab) drag(from, to proto.Point, each func()) {
	const steps = 6
	p.Mouse.MustMoveTo(from.X, from.Y).MustDown(proto.InputMouseButtonLeft)
	for i := 1.0; i <= steps; i++ {
		p.Mouse.MustMoveTo(from.X+(to.X-from.X)*i/steps, from.Y+(to.Y-from.Y)*i/steps)
		if each != nil {
			each()
		}
	}
	p.Mouse.MustUp(proto.InputMouseButtonLeft)
}

// along returns the point at a fraction of an element's width.
func (p tab) along(selector string, fraction float64) proto.Point {
	box := p.find(selector).MustShape().Box()
	return proto.Point{X: box.X + box.Width*fraction, Y: box.Y + box.Height/2}
}

// inView returns where on the page the view shows a point of its plane.
func (p tab) inView(u, v float64) proto.Point {
	at := p.Timeout(patience).MustEval(`async (u, v) => {
		await new Promise(requestAnimationFrame);
		const {camera} = await import('./stage.js'), box = document.getElementById('view').getBoundingClientRect();
		return [box.left + box.width / 2 + (u - camera.u) * camera.zoom, box.top + box.height / 2 + (v - camera.v) * camera.zoom];
	}`, u, v).Arr()
	return proto.Point{X: at[0].Num(), Y: at[1].Num()}
}
