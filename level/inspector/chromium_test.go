package inspector_test

import (
	"context"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"
)

var sharedChromium *rod.Browser

func startChromium(t testing.TB) *rod.Browser {
	t.Helper()
	l := launcher.New().Bin(program(t, "chromium", "chromium-browser", "google-chrome", "chrome")).
		Leakless(false).NoSandbox(os.Geteuid() == 0).Set("disable-gpu").Set("disable-quic").Set("disable-component-update")
	url, err := l.Launch()
	check(t, err)
	browser := rod.New().ControlURL(url).NoDefaultDevice()
	stopBrowser = func() {
		if browser.Close() != nil {
			l.Kill()
		}
		l.Cleanup()
	}
	check(t, browser.Connect())
	check(t, proto.BrowserSetDownloadBehavior{Behavior: proto.BrowserSetDownloadBehaviorBehaviorDeny}.Call(browser))
	return browser
}

type chromiumWindow struct {
	page      *rod.Page
	faults    []string
	listening sync.WaitGroup
	stop      context.CancelFunc
}

func openChromium(t testing.TB, url string) *chromiumWindow {
	t.Helper()
	if sharedChromium == nil {
		sharedChromium = startChromium(t)
	}
	page, err := sharedChromium.Page(proto.TargetCreateTarget{NewWindow: true})
	check(t, err)
	events, stop := page.WithCancel()
	w := &chromiumWindow{page: page, stop: stop}
	w.listening.Go(events.EachEvent(
		func(e *proto.RuntimeExceptionThrown) {
			w.faults = append(w.faults, e.ExceptionDetails.Exception.Description)
		},
		func(*proto.PageJavascriptDialogOpening) { // it asks before it is left with typed text
			_ = proto.PageHandleJavaScriptDialog{Accept: true}.Call(page) // the page may be gone
		},
		func(e *proto.LogEntryAdded) {
			if e.Entry.Source == proto.LogLogEntrySourceSecurity {
				w.faults = append(w.faults, e.Entry.Text)
			}
		},
		func(e *proto.NetworkRequestWillBeSent) {
			if !isOwn(e.Request.URL, url) {
				w.faults = append(w.faults, "it asked for "+e.Request.URL)
			}
		},
	))
	return w
}

func isOwn(requested, url string) bool {
	return strings.HasPrefix(requested, url) || strings.HasPrefix(requested, "data:") || strings.HasPrefix(requested, "blob:")
}

func (w *chromiumWindow) navigate(url string) error {
	if err := w.page.Navigate(url); err != nil {
		return err
	}
	return w.page.Timeout(patience).WaitLoad()
}

func (w *chromiumWindow) resize(width, height int) error {
	return w.page.SetViewport(&proto.EmulationSetDeviceMetricsOverride{Width: width, Height: height, DeviceScaleFactor: 1})
}

func (w *chromiumWindow) evaluate(expression string) (string, error) {
	result, err := w.page.Timeout(patience).Eval("() => " + expression)
	if err != nil {
		return "", err
	}
	return result.Value.Str(), nil
}

func (w *chromiumWindow) moveMouse(to proto.Point) error { return w.page.Mouse.MoveTo(to) }

func (w *chromiumWindow) holdMouse(down bool) error {
	if down {
		return w.page.Mouse.Down(proto.InputMouseButtonLeft, 1)
	}
	return w.page.Mouse.Up(proto.InputMouseButtonLeft, 1)
}

func (w *chromiumWindow) scroll(pixels int) error { return w.page.Mouse.Scroll(0, float64(pixels), 1) }

func (w *chromiumWindow) holdKey(key input.Key, down bool) error {
	if down {
		return w.page.Keyboard.Press(key)
	}
	return w.page.Keyboard.Release(key)
}

func (w *chromiumWindow) insert(text string) error { return w.page.InsertText(text) }

func (w *chromiumWindow) screenshot() ([]byte, error) { return w.page.Screenshot(false, nil) }

func (w *chromiumWindow) close() ([]string, error) {
	w.stop()
	w.listening.Wait()
	_, err := proto.TargetCloseTarget{TargetID: w.page.TargetID}.Call(sharedChromium) // which asks nothing
	return w.faults, err
}
