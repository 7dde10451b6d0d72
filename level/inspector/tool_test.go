package inspector_test

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// toolFolder holds levelio, once a test has needed it. Only that program serves a whole game.
var toolFolder string

var buildTool = sync.OnceValues(func() (path string, err error) {
	if toolFolder, err = os.MkdirTemp("", "levelio"); err != nil {
		return "", err
	}
	path = filepath.Join(toolFolder, "levelio.exe")
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", path, "../../cmd/levelio").CombinedOutput(); err != nil {
		return "", errors.Join(err, errors.New(string(out)))
	}
	return path, nil
})

// tool is "levelio edit", running in a folder. Of a game's methods it has those for files and requests.
type tool struct {
	*game
	kill func()
	pid  int
}

type toolSetup struct {
	// files are written over a copy of the sample game, or with empty into an empty folder.
	files map[string]string
	empty bool
	// dir is the folder of an earlier run, in place of a fresh one.
	dir     string
	journal string
	args    []string
}

func startTool(t testing.TB, s toolSetup) tool {
	t.Helper()
	path, err := buildTool()
	check(t, err)
	g := &game{t: t, dir: s.dir}
	if g.dir == "" {
		g.dir = filepath.Join(t.TempDir(), "quarry")
		check(t, os.Mkdir(g.dir, 0o755))
		if !s.empty {
			check(t, os.CopyFS(g.dir, os.DirFS("../../testdata")))
		}
	}
	for name, text := range s.files {
		g.write(name, text)
	}
	cmd := exec.Command(path, append([]string{"edit"}, s.args...)...)
	var complaints strings.Builder
	cmd.Dir, cmd.Stderr, cmd.Env = g.dir, &complaints, append(os.Environ(), "PROPBAG_JOURNAL="+cmp.Or(s.journal, "off"))
	out, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	kill := sync.OnceFunc(func() {
		_ = cmd.Process.Kill() // it may have ended by itself
		_ = cmd.Wait()         // which reports the kill
		if t.Failed() {
			t.Logf("levelio said:\n%s", complaints.String())
		}
	})
	t.Cleanup(kill)
	line, err := bufio.NewReader(out).ReadString('\n')
	check(t, err)
	g.url = strings.TrimSpace(line)
	return tool{g, kill, cmd.Process.Pid}
}

// in returns the tool as it serves one file.
func (e tool) in(file string) *game {
	return &game{t: e.t, dir: e.dir, url: e.url + "level/" + url.PathEscape(file) + "/"}
}

// value asks the API for a property's text.
func (g *game) value(object, property string) string {
	g.t.Helper()
	return g.call("get", fmt.Sprintf(`{"object":%q,"property":%q}`, object, property)).at("value")
}

// each joins some fields of every item of a list in an answer, and leaves out those that it lacks.
func (a answer) each(list string, fields ...string) string {
	var items []string
	for i := 0; a.at(list, i) != "null"; i++ {
		var texts []string
		for _, field := range fields {
			if text := a.at(list, i, field); text == "true" {
				texts = append(texts, field)
			} else if text != "null" {
				texts = append(texts, text)
			}
		}
		items = append(items, strings.Join(texts, " "))
	}
	return strings.Join(items, ", ")
}

// refuses fails unless a request is refused with a code, and a message that holds part.
func (g *game) refuses(verb, request, code, part string) {
	g.t.Helper()
	if a := g.post(verb, request); a.at("code") != code || !strings.Contains(a.at("error"), part) {
		g.t.Errorf("%s %s: want %s with %q, got %d %s", verb, request, code, part, a.status, a.at())
	}
}

func (g *game) holds(name, part string) {
	g.t.Helper()
	if text := g.read(name); !strings.Contains(text, part) {
		g.t.Errorf("%s lacks %q:\n%s", name, part, text)
	}
}
