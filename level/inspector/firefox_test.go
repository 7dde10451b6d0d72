package inspector_test

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
)

// firefoxPreferences keep it off the network, and its downloads in its profile.
const firefoxPreferences = `
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("browser.download.folderList", 2);
user_pref("browser.download.dir", %q);
`

type fields = map[string]any

// firefox speaks WebDriver BiDi, one command at a time.
type firefox struct {
	socket   cdp.WebSocket
	commands int
	windows  map[string]*firefoxWindow
}

var sharedFirefox *firefox

func startFirefox(t testing.TB) *firefox {
	t.Helper()
	path := program(t, "firefox-esr", "firefox")
	profile, err := os.MkdirTemp("", "propbag-firefox") //nolint:usetesting // the browser outlasts the test
	check(t, err)
	check(t, os.WriteFile(filepath.Join(profile, "user.js"), fmt.Appendf(nil, firefoxPreferences, profile), 0o644))
	cmd := exec.Command(path, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0")
	cmd.Env = append(os.Environ(), "HOME="+profile)
	log, err := cmd.StderrPipe()
	check(t, err)
	check(t, cmd.Start())
	stopBrowser = func() {
		_, _, _ = cmd.Process.Kill(), cmd.Wait(), os.RemoveAll(profile)
	}
	var address string
	for lines := bufio.NewScanner(log); address == "" && lines.Scan(); {
		_, address, _ = strings.Cut(lines.Text(), "WebDriver BiDi listening on ")
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()

	f := &firefox{windows: map[string]*firefoxWindow{}}
	check(t, f.socket.Connect(context.Background(), address+"/session", http.Header{"Sec-WebSocket-Key": {"cHJvcGJhZyBpbnNwZWN0cw=="}}))
	check(t, f.call("session.new", fields{"capabilities": fields{}}, nil))
	check(t, f.call("session.subscribe", fields{"events": []string{"log.entryAdded"}}, nil))
	return f
}

// call notes the scripts' errors that arrive before its answer.
func (f *firefox) call(method string, params fields, result any) error {
	f.commands++
	command, err := json.Marshal(fields{"id": f.commands, "method": method, "params": params})
	if err != nil {
		return err
	}
	if err := f.socket.Send(command); err != nil {
		return err
	}
	for {
		var message struct {
			Type, Message string
			Result        json.RawMessage
			Params        struct {
				Type, Text string
				Source     struct{ Context string }
			}
		}
		data, err := f.socket.Read()
		if err == nil {
			err = json.Unmarshal(data, &message)
		}
		switch w := f.windows[message.Params.Source.Context]; {
		case err != nil:
			return err
		case message.Type == "error":
			return fmt.Errorf("%s: %s", method, message.Message)
		case message.Type == "success" && result == nil:
			return nil
		case message.Type == "success":
			return json.Unmarshal(message.Result, result)
		case w != nil && message.Params.Type == "javascript":
			w.faults = append(w.faults, message.Params.Text)
		}
	}
}

type firefoxWindow struct {
	browser *firefox
	context string
	mouse   proto.Point
	faults  []string
}

func openFirefox(t testing.TB) *firefoxWindow {
	t.Helper()
	if sharedFirefox == nil {
		sharedFirefox = startFirefox(t)
	}
	var created struct{ Context string }
	check(t, sharedFirefox.call("browsingContext.create", fields{"type": "window"}, &created))
	w := &firefoxWindow{browser: sharedFirefox, context: created.Context}
	sharedFirefox.windows[w.context] = w
	return w
}

func (w *firefoxWindow) call(method string, params fields, result any) error {
	params["context"] = w.context
	return w.browser.call(method, params, result)
}

func (w *firefoxWindow) navigate(url string) error {
	return w.call("browsingContext.navigate", fields{"url": url, "wait": "complete"}, nil)
}

func (w *firefoxWindow) resize(width, height int) error {
	return w.call("browsingContext.setViewport", fields{"viewport": fields{"width": width, "height": height}}, nil)
}

func (w *firefoxWindow) evaluate(expression string) (string, error) {
	var outcome struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Text string }
	}
	err := w.call("script.evaluate", fields{"expression": expression, "awaitPromise": true, "target": fields{"context": w.context}}, &outcome)
	if outcome.ExceptionDetails != nil {
		return "", fmt.Errorf("%s: %s", expression, outcome.ExceptionDetails.Text)
	}
	return outcome.Result.Value, err
}

func (w *firefoxWindow) act(device string, actions ...fields) error {
	return w.call("input.performActions", fields{"actions": []fields{{"type": device, "id": device, "actions": actions}}}, nil)
}

func (w *firefoxWindow) moveMouse(to proto.Point) error {
	w.mouse = to
	return w.act("pointer", fields{"type": "pointerMove", "x": to.X, "y": to.Y})
}

func (w *firefoxWindow) holdMouse(down bool) error {
	return w.act("pointer", fields{"type": map[bool]string{true: "pointerDown", false: "pointerUp"}[down], "button": 0})
}

func (w *firefoxWindow) scroll(pixels int) error {
	return w.act("wheel", fields{"type": "scroll", "x": int(w.mouse.X), "y": int(w.mouse.Y), "deltaX": 0, "deltaY": pixels})
}

// webDriverKeys has the characters that stand for the keys that type none.
var webDriverKeys = map[input.Key]string{
	input.Backspace: "\uE003", input.Enter: "\uE006", input.ShiftLeft: "\uE008", input.ControlLeft: "\uE009", input.AltLeft: "\uE00A",
	input.Escape: "\uE00C", input.End: "\uE010", input.ArrowLeft: "\uE012", input.ArrowUp: "\uE013", input.ArrowRight: "\uE014",
	input.ArrowDown: "\uE015", input.Insert: "\uE016", input.Delete: "\uE017", input.F2: "\uE032", input.Tab: "\uE004",
}

func (w *firefoxWindow) holdKey(key input.Key, down bool) error {
	return w.act("key", fields{"type": map[bool]string{true: "keyDown", false: "keyUp"}[down], "value": cmp.Or(webDriverKeys[key], key.Info().Key)})
}

func (w *firefoxWindow) insert(text string) error {
	var actions []fields
	for _, r := range text {
		actions = append(actions, fields{"type": "keyDown", "value": string(r)}, fields{"type": "keyUp", "value": string(r)})
	}
	return w.act("key", actions...)
}

func (w *firefoxWindow) screenshot() ([]byte, error) {
	var picture struct{ Data []byte }
	err := w.call("browsingContext.captureScreenshot", fields{}, &picture)
	return picture.Data, err
}

func (w *firefoxWindow) close() ([]string, error) {
	delete(w.browser.windows, w.context)
	return w.faults, w.call("browsingContext.close", fields{}, nil)
}
