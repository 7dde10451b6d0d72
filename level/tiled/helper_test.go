package tiled_test

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"go.uber.org/zap"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/level"
)

//go:embed testdata/*.tiled-project testdata/maps testdata/templates testdata/tilesets
var embedded embed.FS

var twins = []string{"maps/cave.tmx", "maps/cave.tmj"}

// files is a game's folder.
type files map[string]string

// samples returns testdata, with some files added or replaced.
func samples(t testing.TB, more files) files {
	t.Helper()
	all := files{}
	err := fs.WalkDir(embedded, "testdata", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			var data []byte
			data, err = embedded.ReadFile(name)
			all[strings.TrimPrefix(name, "testdata/")] = string(data)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	maps.Copy(all, more)
	return all
}

func quiet() level.Options { return level.Options{Logger: zap.NewNop(), Registry: new(level.Registry)} }

func (f files) fs() fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

func (f files) try(name string) (*level.Level, error) { return level.Load(f.fs(), name, quiet()) }

func (f files) load(t *testing.T, name string) *level.Level {
	t.Helper()
	lvl, err := f.try(name)
	if err != nil {
		t.Fatal(err)
	}
	return lvl
}

// clean loads a map of which a check has nothing to say.
func (f files) clean(t *testing.T, name string) *level.Level {
	t.Helper()
	lvl := f.load(t, name)
	wantDiagnostics(t, lvl.Check())
	return lvl
}

func (f files) strict(t *testing.T, name string) *level.Level {
	t.Helper()
	options := quiet()
	options.Strict = true
	lvl, err := level.Load(f.fs(), name, options)
	if err != nil {
		t.Fatal(err)
	}
	return lvl
}

func (f files) refusal(t *testing.T, name string) diag.List {
	t.Helper()
	_, err := f.try(name)
	list, ok := errors.AsType[diag.List](err)
	if !ok {
		t.Fatalf("got %v, want diagnostics", err)
	}
	return list
}

// mapOf returns a map whose content starts on line 2.
func mapOf(content string) string {
	return `<map orientation="orthogonal" tilewidth="16" tileheight="16">` + "\n" + content + "\n</map>"
}

func objects(content string) string { return mapOf("<objectgroup>" + content + "</objectgroup>") }

// with returns an object o of a class, with custom properties.
func with(class, properties string) string {
	return `<object id="1" name="o" type="` + class + `"><properties>` + properties + `</properties></object>`
}

func project(types ...string) string {
	return `{"propertyTypes": [` + strings.Join(types, ",\n") + `]}`
}

const absent = "(absent)"

func wantValues(t *testing.T, lvl *level.Level, want map[string]string) {
	t.Helper()
	for _, at := range slices.Sorted(maps.Keys(want)) {
		got, err := lvl.Get(at)
		if errors.Is(err, bag.ErrUnknown) {
			got = absent
		} else if err != nil {
			t.Errorf("%s: %v", at, err)
		}
		if got != want[at] {
			t.Errorf("%s: %s = %q, want %q", lvl.Name(), at, got, want[at])
		}
	}
}

// wantDiagnostics takes a pattern for each diagnostic, in which * is any text.
func wantDiagnostics(t *testing.T, list diag.List, want ...string) {
	t.Helper()
	if len(list) != len(want) {
		t.Fatalf("got %q, want %q", []diag.Diagnostic(list), want)
	}
	for i, d := range list {
		rest := d.String()
		for part := range strings.SplitSeq(want[i], "*") {
			var found bool
			if _, rest, found = strings.Cut(rest, part); !found {
				t.Errorf("got %q, want %q", d, want[i])
				break
			}
		}
	}
}

func find(t *testing.T, lvl *level.Level, at string) level.Object {
	t.Helper()
	o, err := lvl.Find(at)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

// contents returns every value and text by address, but for the tilesets' file names.
func contents(lvl *level.Level) map[string]string {
	all := map[string]string{}
	for o := range lvl.All() {
		path := lvl.Path(o)
		all[path] = lvl.Text(o)
		for v := range bag.List(o) {
			if !strings.HasPrefix(v.Name, "tilesets.") || !strings.HasSuffix(v.Name, ".source") {
				all[path+"."+v.Name] = v.Text
			}
		}
	}
	return all
}

func wantSame(t *testing.T, a, b *level.Level) {
	t.Helper()
	for _, d := range differences(a, b, func(x, y string) bool { return x == y }) {
		t.Errorf("%s and %s: %s", a.Name(), b.Name(), d)
	}
}

func differences(a, b *level.Level, same func(x, y string) bool) []string {
	x, y := contents(a), contents(b)
	both := maps.Clone(x)
	maps.Copy(both, y)
	var list []string
	for _, at := range slices.Sorted(maps.Keys(both)) {
		left, inX := x[at]
		if right, inY := y[at]; inX != inY || !same(left, right) {
			list = append(list, fmt.Sprintf("%s is %q (%v) and %q (%v)", at, left, inX, right, inY))
		}
	}
	return list
}

func toXML(t *testing.T, lvl *level.Level) string {
	t.Helper()
	var text strings.Builder
	if _, err := lvl.Export(&text, level.XML()); err != nil {
		t.Fatal(err)
	}
	return text.String()
}
