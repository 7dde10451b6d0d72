package tiled_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

// editor makes edits by address, and keeps the first error.
type editor struct {
	*level.Edit
	t   *testing.T
	lvl *level.Level
	err error
}

func (e *editor) note(err error) {
	if e.err == nil {
		e.err = err
	}
}

func (e *editor) property(at string) (level.Object, string) {
	object, name, err := level.SplitAddress(at)
	if err != nil {
		e.t.Fatal(err)
	}
	return find(e.t, e.lvl, object), name
}

// twin returns which of the twins is being edited.
func (e *editor) twin() string { return "maps/" + filepath.Base(e.lvl.Name()) }

func (e *editor) set(at, text string) {
	o, name := e.property(at)
	e.note(e.Set(o, name, text))
}

func (e *editor) unset(at string) { e.note(e.Unset(e.property(at))) }
func (e *editor) push(at string)  { e.note(e.PushToTemplate(e.property(at))) }

func (e *editor) remove(at string) { e.note(e.Remove(find(e.t, e.lvl, at))) }

func (e *editor) spawn(parent, class string, values level.Values) {
	_, err := e.Spawn(find(e.t, e.lvl, parent), class, values)
	e.note(err)
}

func (e *editor) duplicate(at string) {
	_, err := e.Duplicate(find(e.t, e.lvl, at))
	e.note(err)
}

// move puts an object last if before is "".
func (e *editor) move(at, parent, before string) {
	var next level.Object
	if before != "" {
		next = find(e.t, e.lvl, before)
	}
	e.note(e.Move(find(e.t, e.lvl, at), find(e.t, e.lvl, parent), next))
}

func tryEdit(t *testing.T, lvl *level.Level, change func(*editor)) error {
	return lvl.Blueprint().Edit("", func(edit *level.Edit) error {
		e := &editor{Edit: edit, t: t, lvl: lvl}
		change(e)
		return e.err
	})
}

func edit(t *testing.T, lvl *level.Level, change func(*editor)) {
	t.Helper()
	if err := tryEdit(t, lvl, change); err != nil {
		t.Fatal(err)
	}
}

func setting(at, text string) func(*editor) { return func(e *editor) { e.set(at, text) } }
func unsetting(at string) func(*editor)     { return func(e *editor) { e.unset(at) } }

func written(t *testing.T, lvl *level.Level) string {
	t.Helper()
	var text strings.Builder
	if _, err := lvl.Blueprint().WriteTo(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func (f files) with(name, text string) files {
	changed := maps.Clone(f)
	changed[name] = text
	return changed
}

// rewritten returns a file after an edit. It sees that the file reads as the level does,
// and that undo restores it.
func (f files) rewritten(t *testing.T, name string, change func(*editor)) string {
	t.Helper()
	lvl := f.load(t, name)
	edit(t, lvl, change)
	text := written(t, lvl)
	wantAsReported(t, lvl, f.with(name, text).load(t, name))
	lvl.Blueprint().Undo()
	if back := written(t, lvl); back != f[name] {
		t.Errorf("undo leaves\n%s", changedLines(f[name], back))
	}
	return text
}

// wantAsReported sees that a saved file has every object and value of the edited level.
func wantAsReported(t rapid.TB, edited, saved *level.Level) {
	t.Helper()
	before, after := slices.Collect(edited.All()), slices.Collect(saved.All())
	if len(before) != len(after) {
		t.Fatalf("the file has %d objects, want %d", len(after), len(before))
	}
	for i, o := range before {
		at := edited.Path(o)
		if saved.Path(after[i]) != at || saved.Text(after[i]) != edited.Text(o) {
			t.Fatalf("the file has %s with the text %q, want %s with %q", saved.Path(after[i]), saved.Text(after[i]), at, edited.Text(o))
		}
		for v := range bag.List(o) {
			got, _ := bag.Read[string](after[i], v.Name)
			isCounter := v.Name == "nextobjectid" || v.Name == "nextlayerid"
			if got != v.Text && !isCounter && v.Name != "templatefile" && v.Name != "custom.template" {
				t.Errorf("the file has %s.%s = %q, want %q", at, v.Name, got, v.Text)
			}
		}
	}
}

// changedLines returns the lines that only one of two texts has, with - or + before each.
func changedLines(before, after string) string {
	old, now := strings.Split(before, "\n"), strings.Split(after, "\n")
	for len(old) > 0 && len(now) > 0 && old[0] == now[0] {
		old, now = old[1:], now[1:]
	}
	for len(old) > 0 && len(now) > 0 && old[len(old)-1] == now[len(now)-1] {
		old, now = old[:len(old)-1], now[:len(now)-1]
	}
	// common[i][j] is the number of lines that old[i:] and now[j:] share.
	common := make([][]int, len(old)+1)
	for i := len(old); i >= 0; i-- {
		common[i] = make([]int, len(now)+1)
		for j := len(now) - 1; j >= 0 && i < len(old); j-- {
			common[i][j] = max(common[i+1][j], common[i][j+1])
			if old[i] == now[j] {
				common[i][j] = common[i+1][j+1] + 1
			}
		}
	}
	var lines []string
	for i, j := 0, 0; i < len(old) || j < len(now); {
		switch {
		case i < len(old) && j < len(now) && old[i] == now[j]:
			i, j = i+1, j+1
		case j == len(now) || i < len(old) && common[i+1][j] >= common[i][j+1]:
			lines, i = append(lines, "-"+old[i]), i+1
		default:
			lines, j = append(lines, "+"+now[j]), j+1
		}
	}
	return strings.Join(lines, "\n")
}

func wantLines(t *testing.T, before, after, want string) {
	t.Helper()
	if got := changedLines(before, after); got != strings.TrimPrefix(want, "\n") {
		t.Errorf("the change is\n%s\nwant%s", got, want)
	}
}

// onDisk writes the files into a new folder, and returns that.
func (f files) onDisk(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	if err := os.CopyFS(folder, f.fs()); err != nil {
		t.Fatal(err)
	}
	return folder
}

func openIn(t *testing.T, folder, name string) *level.Level {
	t.Helper()
	options := quiet()
	options.Root = folder
	lvl, err := level.Open(filepath.Join(folder, name), options)
	if err != nil {
		t.Fatal(err)
	}
	return lvl
}

func readIn(t *testing.T, folder, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(folder, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func writeIn(t *testing.T, folder, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func save(t *testing.T, lvl *level.Level) {
	t.Helper()
	if err := lvl.Blueprint().Save(); err != nil {
		t.Fatal(err)
	}
}
