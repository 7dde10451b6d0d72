package level_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"go.uber.org/zap"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/level"
)

// tester is what *testing.T and *rapid.T share.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

// files is a game's folder, whose level is a.xml.
type files map[string]string

func (f files) fs() fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

// quiet has no Go types, and logs nothing.
func quiet() level.Options { return level.Options{Logger: zap.NewNop(), Registry: new(level.Registry)} }

// typed is quiet with the Go types of this file.
func typed() level.Options {
	options := quiet()
	level.RegisterIn(options.Registry, newCrate)
	level.RegisterIn(options.Registry, newUnit)
	return options
}

func (f files) load(t tester, options level.Options) *level.Level {
	t.Helper()
	lvl, err := level.Load(f.fs(), "a.xml", options)
	must(t, err)
	return lvl
}

// onDisk writes the files into a new repository, and returns its folder.
func (f files) onDisk(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	must(t, os.CopyFS(folder, f.fs()))
	must(t, os.Mkdir(filepath.Join(folder, ".git"), 0o755))
	return folder
}

func open(t tester, folder string, options level.Options) *level.Level {
	t.Helper()
	lvl, err := level.Open(filepath.Join(folder, "a.xml"), options)
	must(t, err)
	return lvl
}

func contents(t tester, folder, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(folder, name))
	must(t, err)
	return string(data)
}

func must(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("unexpected error: %v", err)
	}
}

func equal[T comparable](t tester, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got:\n%v\nwant:\n%v", got, want)
	}
}

func fails(t tester, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got error %v, want one with %q", err, part)
		}
	}
}

func find(t tester, lvl *level.Level, at string) level.Object {
	t.Helper()
	o, err := lvl.Find(at)
	must(t, err)
	return o
}

func findAs[T any](t tester, lvl *level.Level, at string) T {
	t.Helper()
	o, ok := find(t, lvl, at).(T)
	if !ok {
		t.Fatalf("%s is not a %T", at, o)
	}
	return o
}

func get(t tester, lvl *level.Level, at string) string {
	t.Helper()
	text, err := lvl.Get(at)
	must(t, err)
	return text
}

func spawn(t tester, lvl *level.Level, parent level.Object, class string, values level.Values) level.Object {
	t.Helper()
	o, err := lvl.Spawn(parent, class, values)
	must(t, err)
	return o
}

func edit(t tester, lvl *level.Level, change func(*level.Edit) error) {
	t.Helper()
	must(t, lvl.Blueprint().Edit("", change))
}

func saved(t tester, from io.WriterTo) string {
	t.Helper()
	var out strings.Builder
	n, err := from.WriteTo(&out)
	must(t, err)
	equal(t, int(n), out.Len())
	return out.String()
}

// dump lists every object with its effective values and their layers.
func dump(lvl *level.Level) string { return dumpOnly(lvl, func(bag.Value) bool { return true }) }

func dumpOnly(lvl *level.Level, keep func(bag.Value) bool) string {
	var lines []string
	for o := range lvl.All() {
		var values []string
		for v := range bag.List(o) {
			if keep(v) {
				values = append(values, fmt.Sprintf("%q=%q(%v)", v.Name, v.Text, v.Layer))
			}
		}
		slices.Sort(values)
		lines = append(lines, lvl.Path(o)+" "+strings.Join(values, " "))
	}
	return strings.Join(lines, "\n")
}

func messages(list diag.List) string {
	var lines []string
	for _, d := range list {
		lines = append(lines, d.String())
	}
	return strings.Join(lines, "\n")
}

// record returns a function that gives, and forgets, the changes so far.
func record(lvl *level.Level) func() string {
	var lines []string
	lvl.OnChange(func(c level.Change) {
		kind := [...]string{level.Changed: "changed", level.Added: "added", level.Removed: "removed", level.Moved: "moved"}[c.Kind]
		lines = append(lines, strings.Join(append([]string{kind, c.Object.Properties().String("name")}, c.Properties...), " "))
	})
	return func() string {
		defer func() { lines = nil }()
		return strings.Join(lines, "; ")
	}
}

// crate caches a field in its hook.
type crate struct {
	bag.Bag
	density       float64
	target        level.Object
	loads, resets int
}

func newCrate() *crate {
	c := new(crate)
	c.Init("crate", func(d *classdef.Builder) {
		d.Add("density", "1.0", classdef.Range(0, 20), classdef.Was("mass"))
		d.Add("friction", "0.5")
		d.Add("pos", "0 0 0", classdef.Vec3)
		d.Add("target", "", classdef.Ref)
	})
	return c
}

func (c *crate) LoadProperties() {
	c.loads++
	c.density, c.target = c.Float("density"), level.Ref(c, "target")
}

func (c *crate) ResetState() { c.resets++ }

// unit has a bound field of every flag.
type unit struct {
	bag.Bag
	Speed  float32
	Items  []string
	Health int     `prop:",default=100,min=0,server"`
	Aim    float64 `prop:",min=-90,max=90,client"`
	Serial int     `prop:",readonly"`
	Frame  int     `prop:",transient"`
}

func newUnit() *unit {
	u := new(unit)
	bag.Declare(u, "unit", u)
	return u
}

const (
	materials = `<templates>
	<template name="rubber"><properties friction="0.9" density="1.1"/></template>
	<template name="wet" extends="rubber"><properties friction="0.3"/></template>
	<template name="steel"><properties density="7.8"/></template>
</templates>
`
	tower = `<prefab>
	<crate name="base" density="2" friction="0.7"/>
	<group name="top">
		<crate name="lamp" template="steel" target="base"/>
		<crate/>
	</group>
</prefab>
`
)

// game returns a level with the templates and the prefab above.
func game(text string) files {
	return files{"a.xml": text, "templates.xml": materials, "tower.xml": tower}
}
