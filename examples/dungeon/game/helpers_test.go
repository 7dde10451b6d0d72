package game

import (
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/propbag/propbag/examples/dungeon/assets"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func start(t *testing.T, files fs.FS, saveFile string, overlays ...string) *Game {
	t.Helper()
	g, err := New(From(files, overlays), saveFile)
	check(t, err)
	return g
}

func startWorkshop(t *testing.T, overlays ...string) (*Game, *Workshop) {
	t.Helper()
	t.Setenv("PROPBAG_JOURNAL", "off")
	w := &Workshop{Folder: copyOfAssets(t), Overlays: overlays}
	t.Cleanup(func() { check(t, w.Close()) })
	g, err := New(w.Open, "")
	check(t, err)
	return g, w
}

func copyOfAssets(t *testing.T) string {
	folder := t.TempDir()
	check(t, os.CopyFS(folder, assets.Files))
	return folder
}

func read(t *testing.T, folder, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(folder, name))
	check(t, err)
	return string(data)
}

func patch(t *testing.T, folder, name, from, to string) {
	t.Helper()
	text := read(t, folder, name)
	equal(t, strings.Count(text, from), 1)
	check(t, os.WriteFile(filepath.Join(folder, name), []byte(strings.Replace(text, from, to, 1)), 0o666))
}

func play(t *testing.T, g *Game, frames int, in Input) {
	t.Helper()
	for range frames {
		check(t, g.Update(in))
	}
}

func walkToMap(t *testing.T, g *Game, in Input, name string) {
	t.Helper()
	for i := 0; i < 600 && g.Level.Name() != name; i++ {
		play(t, g, 1, in)
	}
	equal(t, g.Level.Name(), name)
}

// goTo puts the hero on an object, or dy below it.
func goTo(t *testing.T, g *Game, name string, dy float64) {
	t.Helper()
	o, err := g.Level.Find(name)
	check(t, err)
	x, y := Place(o)
	g.Hero.X, g.Hero.Y = x, y+dy
}

func has(g *Game, name string) bool {
	_, err := g.Level.Find(name)
	return err == nil
}

func find[T any](t *testing.T, g *Game, name string) T {
	t.Helper()
	o, err := g.Level.Find(name)
	check(t, err)
	found, ok := o.(T)
	if !ok {
		t.Fatalf("%s is a %T, want a %T", name, o, found)
	}
	return found
}

// carried spells the inventory as "sword*1 coin*5".
func carried(g *Game) string {
	var words []string
	for _, s := range g.Hero.Inventory {
		words = append(words, fmt.Sprintf("%s*%d", s.Item.String("name"), s.Count))
	}
	return strings.Join(words, " ")
}

func pollUntil(t *testing.T, w *Workshop, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !done(); time.Sleep(time.Second / 60) {
		if time.Now().After(deadline) {
			t.Fatal("the game never took it in")
		}
		w.Poll()
	}
}

// post asks the first map's inspector as its page would, and plays on until it has answered.
func post(t *testing.T, g *Game, w *Workshop, verb, request string) {
	t.Helper()
	answer := make(chan error, 1)
	go func() {
		response, err := http.Post(w.maps[0].url+"api/"+verb, "application/json", strings.NewReader(request))
		if err == nil {
			body, _ := io.ReadAll(response.Body)
			err = response.Body.Close()
			if response.StatusCode != http.StatusOK {
				err = fmt.Errorf("%s: %s", verb, body)
			}
		}
		answer <- err
	}()
	pollUntil(t, w, func() bool {
		play(t, g, 1, Input{})
		return len(answer) > 0
	})
	check(t, <-answer)
}
