package ldtk_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"go.uber.org/zap"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

func quiet() level.Options {
	return level.Options{Logger: zap.NewNop(), Registry: new(level.Registry)}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// files has texts by their paths.
type files map[string]string

// readFiles returns the projects and levels in and below a folder.
func readFiles(folder string) files {
	found, fsys := files{}, os.DirFS(folder)
	must(0, fs.WalkDir(fsys, ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.Contains(filepath.Ext(name), ".ldtk") {
			found[name] = string(must(fs.ReadFile(fsys, name)))
		}
		return err
	}))
	return found
}

func samples() files { return readFiles("testdata") }

// with returns a copy in which the first occurrence of a text in one file is replaced.
func (f files) with(name, old, text string) files {
	if !strings.Contains(f[name], old) {
		panic(name + " lacks " + old)
	}
	changed := maps.Clone(f)
	changed[name] = strings.Replace(f[name], old, text, 1)
	return changed
}

func (f files) tryLoad(name string, options level.Options) (*level.Level, error) {
	fsys := fstest.MapFS{}
	for path, text := range f {
		fsys[path] = &fstest.MapFile{Data: []byte(text)}
	}
	return level.Load(fsys, name, options)
}

func (f files) load(t *testing.T, name string) *level.Level {
	t.Helper()
	lvl, err := f.tryLoad(name, quiet())
	if err != nil {
		t.Fatal(err)
	}
	return lvl
}

// onDisk writes the files into a new folder, and returns that.
func (f files) onDisk(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range f {
		path := filepath.Join(folder, name)
		must(0, os.MkdirAll(filepath.Dir(path), 0o755))
		must(0, os.WriteFile(path, []byte(text), 0o644))
	}
	return folder
}

// changedIn returns the names of the files that differ in another set.
func (f files) changedIn(other files) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f)), func(name string) bool { return f[name] == other[name] })
}

// saved returns the files as a save of the blueprint would leave them.
func (f files) saved(t *testing.T, lvl *level.Level) files {
	t.Helper()
	pending, err := lvl.Blueprint().Pending()
	if err != nil {
		t.Fatal(err)
	}
	after := maps.Clone(f)
	for _, change := range pending {
		after[change.Name] = change.After
	}
	return after
}

// change is an edit that finds its objects in a level.
type change func(e *level.Edit, lvl *level.Level) error

func (c change) try(lvl *level.Level) error {
	return lvl.Blueprint().Edit("", func(e *level.Edit) error { return c(e, lvl) })
}

func (c change) apply(t *testing.T, lvl *level.Level) {
	t.Helper()
	if err := c.try(lvl); err != nil {
		t.Fatal(err)
	}
}

func set(at, property, text string) change {
	return func(e *level.Edit, lvl *level.Level) error { return e.Set(must(lvl.Find(at)), property, text) }
}

func unset(at, property string) change {
	return func(e *level.Edit, lvl *level.Level) error { return e.Unset(must(lvl.Find(at)), property) }
}

func remove(at string) change {
	return func(e *level.Edit, lvl *level.Level) error { return e.Remove(must(lvl.Find(at))) }
}

func move(at, parent string) change {
	return func(e *level.Edit, lvl *level.Level) error {
		return e.Move(must(lvl.Find(at)), must(lvl.Find(parent)), nil)
	}
}

func spawn(parent, class string, values level.Values) change {
	return func(e *level.Edit, lvl *level.Level) error {
		_, err := e.Spawn(must(lvl.Find(parent)), class, values)
		return err
	}
}

func duplicate(at string) change {
	return func(e *level.Edit, lvl *level.Level) error {
		_, err := e.Duplicate(must(lvl.Find(at)))
		return err
	}
}

func converted(t *testing.T, lvl *level.Level) files {
	t.Helper()
	var xml strings.Builder
	if dropped, err := lvl.Export(&xml, level.XML()); err != nil || len(dropped) > 0 {
		t.Fatalf("the conversion gives %v, %v", dropped, err)
	}
	return files{"level.xml": xml.String()}
}

func wantValues(t *testing.T, lvl *level.Level, want map[string]string) {
	t.Helper()
	for at, text := range want {
		if got, err := lvl.Get(at); err != nil || got != text {
			t.Errorf("%s = %q, %v; want %q", at, got, err, text)
		}
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v, want one with %q", err, want)
	}
}

// wantWarning wants the level to have one problem.
func wantWarning(t *testing.T, lvl *level.Level, want string) {
	t.Helper()
	if problems := lvl.Check(); len(problems) != 1 || !strings.Contains(problems[0].Message, want) {
		t.Errorf("the problems are %v, want one with %q", problems, want)
	}
}

func wantSound(t *testing.T, lvl *level.Level) {
	t.Helper()
	if problems := lvl.Check(); len(problems) > 0 {
		t.Errorf("the level has problems:\n%v", problems)
	}
}

// outline lists each object's path, values and text.
func outline(lvl *level.Level) (lines []string) {
	for o := range lvl.All() {
		path := lvl.Path(o)
		lines = append(lines, path+" "+lvl.Text(o))
		for v := range bag.List(o) {
			if v.Text != "" {
				lines = append(lines, path+"."+v.Name+" = "+v.Text)
			}
		}
	}
	slices.Sort(lines)
	return lines
}

func wantSameObjects(t *testing.T, got, want *level.Level) {
	t.Helper()
	a, b := outline(got), outline(want)
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			t.Fatalf("the level has %.200q, want %.200q", a[i], b[i])
		}
	}
	if len(a) != len(b) {
		t.Fatalf("the level has %d values, want %d", len(a), len(b))
	}
}
