// Package formattest has what the tests of the file formats share.
package formattest

import (
	"errors"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"go.uber.org/zap"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/level"
)

// Load loads the first of some files, given as names and texts in turn.
func Load(files ...string) (*level.Level, error) { return LoadWith(level.Options{}, files...) }

// LoadWith is like [Load] with options. It logs nothing, and knows no Go types.
func LoadWith(options level.Options, files ...string) (*level.Level, error) {
	fsys := fstest.MapFS{}
	for i := 0; i < len(files); i += 2 {
		fsys[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
	}
	options.Logger, options.Registry = zap.NewNop(), new(level.Registry)
	return level.Load(fsys, files[0], options)
}

// MustLoad is like [Load], and ends the test at an error.
func MustLoad(t testing.TB, files ...string) *level.Level {
	t.Helper()
	lvl, err := Load(files...)
	if err != nil {
		t.Fatal(err)
	}
	return lvl
}

// Dump returns a level's effective values, as in `level{crate a="1"; crate}`.
func Dump(lvl *level.Level) string {
	var b strings.Builder
	var visit func(o level.Object)
	visit = func(o level.Object) {
		b.WriteString(o.Properties().Class().Name())
		for v := range bag.List(o) {
			b.WriteString(" " + v.Name + "=" + strconv.Quote(v.Text))
		}
		if text := lvl.Text(o); text != "" {
			b.WriteString(" " + strconv.Quote(text))
		}
		next := "{"
		for child := range lvl.Children(o) {
			b.WriteString(next)
			visit(child)
			next = "; "
		}
		if next != "{" {
			b.WriteString("}")
		}
	}
	visit(lvl.Root())
	return b.String()
}

// Problems returns the diagnostics of a load, one a line.
func Problems(lvl *level.Level, err error) string {
	if list, ok := errors.AsType[diag.List](err); ok {
		return Lines(list)
	} else if err != nil {
		return "not a diag.List: " + err.Error()
	}
	return Lines(lvl.Diagnostics())
}

// Lines returns diagnostics, one a line.
func Lines(list diag.List) string {
	lines := make([]string, len(list))
	for i, d := range list {
		lines[i] = d.String()
	}
	return strings.Join(lines, "\n")
}

// Export returns a level in a format, and what that drops.
func Export(t testing.TB, lvl *level.Level, format level.Format) (text, dropped string) {
	t.Helper()
	var out strings.Builder
	list, err := lvl.Export(&out, format)
	if err != nil {
		t.Fatal(err)
	}
	return out.String(), Lines(list)
}

// Edit makes edits and returns the saved file. An edit is "set ADDRESS VALUE",
// "unset ADDRESS", "remove OBJECT", "spawn PARENT CLASS [KEY=VALUE]..." or
// "move OBJECT PARENT [BEFORE]".
func Edit(lvl *level.Level, edits ...string) (string, error) {
	for _, edit := range edits {
		if err := lvl.Blueprint().Edit("", func(e *level.Edit) error { return apply(lvl, e, strings.Split(edit, " ")) }); err != nil {
			return "", err
		}
	}
	var out strings.Builder
	_, err := lvl.WriteTo(&out)
	return out.String(), err
}

func apply(lvl *level.Level, e *level.Edit, words []string) error {
	at, property, _ := strings.Cut(words[1], ".")
	o, err := lvl.Find(at)
	if err != nil {
		return err
	}
	switch words[0] {
	case "set":
		return e.Set(o, property, strings.Join(words[2:], " "))
	case "unset":
		return e.Unset(o, property)
	case "remove":
		return e.Remove(o)
	case "spawn":
		values := level.Values{}
		for _, pair := range words[3:] {
			key, value, _ := strings.Cut(pair, "=")
			values[key] = value
		}
		_, err = e.Spawn(o, words[2], values)
		return err
	}
	var places [2]level.Object
	for i, name := range words[2:] {
		if places[i], err = lvl.Find(name); err != nil {
			return err
		}
	}
	return e.Move(o, places[0], places[1])
}

// CutAtEveryByte loads each beginning of a sound file. It must load, or give errors
// with places inside it. The result is how many were refused.
func CutAtEveryByte(t *testing.T, name, text string) (refused int) {
	t.Helper()
	MustLoad(t, name, text)
	for n := range len(text) {
		_, err := Load(name, text[:n])
		if err == nil {
			continue
		}
		refused++
		list, _ := errors.AsType[diag.List](err)
		if len(list) == 0 {
			t.Errorf("cut at %d: %v is no diag.List", n, err)
		}
		for _, d := range list {
			if d.Pos.File != name || d.Pos.Line < 1 || d.Pos.Column < 1 || d.Pos.Line > strings.Count(text[:n], "\n")+1 {
				t.Errorf("cut at %d: bad place in %v", n, d)
			}
		}
	}
	return refused
}
