package inspector_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/inspector"
)

// patience is generous, since it is spent only by a test that fails.
const patience = 2 * time.Minute

// game runs a level in a loop of its own, under an inspector.
type game struct {
	t         testing.TB
	dir, url  string
	inspector *inspector.Inspector

	mu        sync.Mutex // held for a frame
	level     *level.Level
	play      func()
	reloadErr error
}

type setup struct {
	// files are written over a copy of the sample game, whose yard.xml is opened
	// unless level names another.
	files    map[string]string
	level    string
	registry *level.Registry
	options  inspector.Options
	// dir is the folder of an earlier run, in place of a fresh copy.
	dir string
	// overlay names a folder among the files.
	overlay string
}

func start(t testing.TB, s setup) *game {
	t.Helper()
	g := &game{t: t, dir: s.dir}
	if g.dir == "" {
		g.dir = t.TempDir()
		check(t, os.CopyFS(g.dir, os.DirFS("../../testdata")))
	}
	for name, text := range s.files {
		g.write(name, text)
	}
	if s.registry == nil {
		s.registry = new(level.Registry)
	}
	if s.options.Patience == 0 {
		s.options.Patience = patience
	}
	options := level.Options{Logger: zap.NewNop(), Registry: s.registry}
	if s.overlay != "" {
		options.Root, options.Overlays = g.dir, []string{filepath.Join(g.dir, s.overlay)}
	}
	var err error
	g.level, err = level.Open(filepath.Join(g.dir, cmp.Or(s.level, "yard.xml")), options)
	check(t, err)
	s.options.ReloadError = func() error { return g.reloadErr }
	g.inspector = inspector.New(g.level, s.options)
	g.url, err = g.inspector.Listen("")
	check(t, err)

	var loop sync.WaitGroup
	loop.Go(func() {
		for frames := time.Tick(5 * time.Millisecond); t.Context().Err() == nil; <-frames {
			g.between(func() {
				if g.play != nil {
					g.play()
				}
				g.inspector.Poll()
			})
		}
	})
	t.Cleanup(func() {
		loop.Wait()
		check(t, g.inspector.Close())
	})
	return g
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

// between runs f between two frames.
func (g *game) between(f func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	f()
}

func (g *game) reload() { g.between(func() { _, g.reloadErr = g.level.Reload() }) }

func (g *game) end() { g.between(func() { check(g.t, g.inspector.Close()) }) }

// get returns the text at an address, or the error's.
func (g *game) get(address string) (text string) {
	g.between(func() {
		var err error
		if text, err = g.level.Get(address); err != nil {
			text = "error: " + err.Error()
		}
	})
	return text
}

func (g *game) read(name string) string {
	g.t.Helper()
	data, err := os.ReadFile(filepath.Join(g.dir, name))
	check(g.t, err)
	return string(data)
}

func (g *game) write(name, text string) {
	g.t.Helper()
	check(g.t, os.MkdirAll(filepath.Dir(filepath.Join(g.dir, name)), 0o755))
	check(g.t, os.WriteFile(filepath.Join(g.dir, name), []byte(text), 0o644))
}

// change replaces a piece of a file, as someone with a text editor would.
func (g *game) change(name, old, with string) {
	g.t.Helper()
	text := g.read(name)
	if !strings.Contains(text, old) {
		g.t.Fatalf("%s has no %q", name, old)
	}
	g.write(name, strings.Replace(text, old, with, 1))
}

func (g *game) set(object, property, value string) {
	g.t.Helper()
	g.call("set", fmt.Sprintf(`{"object":%q,"property":%q,"value":%q}`, object, property, value))
}

// yard starts a game whose level has a text.
func yard(t testing.TB, text string) *game {
	t.Helper()
	return start(t, setup{files: map[string]string{"yard.xml": text}})
}

// await waits until got returns want.
func await[T comparable](t testing.TB, what string, got func() T, want T) {
	t.Helper()
	for deadline := time.Now().Add(patience); got() != want; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%s:\n got %v\nwant %v", what, got(), want)
		}
	}
}

func (g *game) await(address, want string) {
	g.t.Helper()
	await(g.t, address, func() string { return g.get(address) }, want)
}

// answer is a JSON answer of the API.
type answer struct {
	status int
	body   any
}

// at returns the JSON of what some keys and indexes lead to.
func (a answer) at(path ...any) string {
	value := a.body
	for _, step := range path {
		object, _ := value.(map[string]any)
		list, _ := value.([]any)
		value = nil
		if key, ok := step.(string); ok {
			value = object[key]
		} else if i, ok := step.(int); ok && i < len(list) {
			value = list[i]
		}
	}
	if text, ok := value.(string); ok {
		return text
	}
	data, _ := json.Marshal(value) // it came from JSON
	return string(data)
}

func (g *game) post(verb, request string) answer {
	g.t.Helper()
	response, err := http.Post(g.url+"api/"+verb, "application/json", strings.NewReader(request))
	check(g.t, err)
	defer func() { check(g.t, response.Body.Close()) }()
	a := answer{status: response.StatusCode}
	check(g.t, json.NewDecoder(response.Body).Decode(&a.body))
	return a
}

// call is post for a request that must succeed.
func (g *game) call(verb, request string) answer {
	g.t.Helper()
	a := g.post(verb, request)
	if a.status != http.StatusOK {
		g.t.Fatalf("%s %s: %d %s", verb, request, a.status, a.at())
	}
	return a
}
