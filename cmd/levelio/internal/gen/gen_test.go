package gen

import (
	"bytes"
	"errors"
	"fmt"
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/diag"
)

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func generate(t *testing.T, classes string) (string, diag.List) {
	t.Helper()
	code, notes, err := Generate("game", "classes.xml", []byte(classes))
	if err != nil {
		t.Fatal(err)
	}
	if again, err := format.Source(code); err != nil || !bytes.Equal(code, again) {
		t.Errorf("the code is not gofmt-clean: %v", err)
	}
	return string(code), notes
}

// module writes a module that has this one's requirements, so that it builds
// from the module cache alone, and returns a function that runs go in it.
func module(t *testing.T, files map[string]string) func(args ...string) string {
	t.Helper()
	const self = "github.com/propbag/propbag"
	root, err := filepath.Abs("../../../..")
	if err != nil {
		t.Fatal(err)
	}
	files["go.sum"] = read(t, filepath.Join(root, "go.sum"))
	files["go.mod"] = strings.Replace(read(t, filepath.Join(root, "go.mod")), self, "example.com/play", 1) +
		fmt.Sprintf("\nrequire %s v0.0.0\nreplace %[1]s => %q\n", self, root)
	folder := t.TempDir()
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return func(args ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir, cmd.Env = folder, append(os.Environ(), "GOPROXY=off", "GOWORK=off", "GOFLAGS=-buildvcs=false")
		var errOut strings.Builder
		cmd.Stderr = &errOut
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("go %v: %v\n%s%s", args, err, out, &errOut)
		}
		return string(out)
	}
}

func TestAwkwardNamesCompileAndRun(t *testing.T) {
	classes := read(t, "testdata/awkward.xml")
	code, _ := generate(t, classes)
	bare, _ := generate(t, `<classes><class name="a"/></classes>`)
	goTool := module(t, map[string]string{
		"classes.xml": classes, "game/game.go": code, "bare/bare.go": bare, "main.go": read(t, "testdata/play.go"),
	})
	goTool("vet", "./...")
	// The load is strict, so a class that differed from the file would fail it.
	const want = `thing a
thing b
spot lamp b
thing c
a "b" \n ` + "`c`" + ` true x.png 0.5 0.5 名
1 2 3 1.5 3
[1 2] [3 3 3] [1 2 3 4] [a b] [1 0 0 1] 1.5s
true true true -1
true true
<nil> <nil> 7 <nil> <nil> <nil> <nil> c d <nil>
<level><lamp name="a" shape="2d" picture="x.png" target="" Float="0.250" max-hp="7"/>` +
		`<spot_x0020_lamp name="b" properties="&quot;c d&quot; e" target="a" color="0 1 0 1"/><func/><instance file="prefab.xml"/></level>
removed a
15 classes
note former-name
`
	if got := goTool("run", "."); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestUsersTextStartsNoLine(t *testing.T) {
	code, _ := generate(t, read(t, "testdata/awkward.xml"))
	for line := range strings.Lines(code) {
		for _, start := range []string{"//go:", "// +build", "func init", "*/"} {
			if strings.HasPrefix(strings.TrimSpace(line), start) || strings.ContainsAny(line, "\r\ufeff\u202e") {
				t.Errorf("line %q", line)
			}
		}
	}
}

func TestEveryMethodOfBagIsReserved(t *testing.T) {
	for m := range reflect.TypeFor[*bag.Bag]().Methods() {
		if !reserved[m.Name] && m.Name != "Color" && m.Name != "Duration" {
			t.Errorf("an accessor could hide Bag.%s", m.Name)
		}
	}
}

func TestASuffixIsNoted(t *testing.T) {
	code, notes := generate(t, "<classes><class name='a'><property name='max hp'/>\n<property name='maxHp'/></class></classes>")
	const want = `classes.xml:2:1: note: property "maxHp" is MaxHp_ in Go, since MaxHp would clash with another name`
	if len(notes) != 1 || notes[0].String() != want || !strings.Contains(code, "func (o *A) SetMaxHp_(v string)") {
		t.Errorf("%v\n%s", []diag.Diagnostic(notes), code)
	}
}

func TestManyEqualNamesAreToldApart(t *testing.T) {
	s, seen := newScope(""), map[string]bool{}
	const n = 100_000
	for range n {
		seen[s.claim("X", nil, "Set")] = true
	}
	if len(seen) != n || s.tries["X"] != n {
		t.Errorf("%d names in %d tries", len(seen), s.tries["X"])
	}
}

func TestABadClassFileIsAnError(t *testing.T) {
	for text, want := range map[string]string{
		``:                         "classes.xml",
		`<classes/>`:               "classes.xml: error: the file declares no class",
		`<level/>`:                 "classes.xml:1:1: error: the root of a class file is <classes>",
		`<classes><class name="a"`: "classes.xml:1:",
		`<classes><class name="a" extends="a"/></classes>`:                                       "a -> a",
		`<classes><class name="a"><property name="b" type="int" default="x"/></class></classes>`: `error: class "a", property "b": its default "x"`,
		`<classes><class name="a"><property name="b" min="1"/></class></classes>`:                "below the minimum",
	} {
		code, _, err := Generate("game", "classes.xml", []byte(text))
		if _, ok := errors.AsType[diag.List](err); !ok || code != nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %s", text, err, want)
		}
	}
}
