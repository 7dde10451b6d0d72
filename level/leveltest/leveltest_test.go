package leveltest_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/leveltest"
	_ "github.com/propbag/propbag/level/tiled"
)

type recorder struct {
	printer
	failures, logged []string
}

func (r *recorder) Logf(format string, args ...any) {
	r.logged = append(r.logged, fmt.Sprintf(format, args...))
}

func (r *recorder) Errorf(format string, args ...any) {
	r.failures = append(r.failures, fmt.Sprintf(format, args...))
}

type crate struct{ bag.Bag }

func (c *crate) LoadProperties() {
	if c.String("name") == "sloppy" {
		c.Float("densty")
	}
}

func goClasses() *level.Registry {
	var r level.Registry
	level.RegisterIn(&r, func() *crate {
		c := new(crate)
		c.Init("body", func(d *classdef.Builder) {
			d.Add("density", "1.0", classdef.Float, classdef.Was("mass"))
			d.Add("friction", "0.5")
		})
		c.Init("crate", func(d *classdef.Builder) { d.Add("owner", "", classdef.Ref) })
		return c
	})
	return &r
}

func checkClasses(t *testing.T, path, update string) string {
	t.Setenv("LEVELTEST_UPDATE", update)
	var r recorder
	leveltest.CheckClasses(&r, path, goClasses())
	return strings.Join(r.failures, "\n")
}

func classFile(t *testing.T, text string) (path string, now func() string) {
	path = filepath.Join(t.TempDir(), "classes.xml")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path, func() string {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
}

func TestAMissingClassFileIsWrittenOnRequest(t *testing.T) {
	path := filepath.Join(t.TempDir(), "classes.xml")
	if got := checkClasses(t, path, "0"); !strings.Contains(got, "is missing; run the test with LEVELTEST_UPDATE=1") {
		t.Error(got)
	}
	if got := checkClasses(t, path, "1") + checkClasses(t, path, ""); got != "" {
		t.Error(got)
	}
}

func TestAnUpdateChangesOnlyWhatDiffers(t *testing.T) {
	const (
		density = `<property name="density" type="float" default="1.0" was="mass"/>`
		body    = `<class name="body">` + density + `<property name="friction" default="0.5"/></class>`
		owner   = `<property name="owner" type="ref" default=""/>`
	)
	for _, c := range []struct{ name, before, reason, after string }{
		{
			"by hand", "\ufeff" + strings.ReplaceAll(`<classes>
  <!-- physics -->
  <class name='body' doc='moves'>
    <!-- per litre -->
    <property name='mass' type='float' default='2' max='9' /> <!-- tuned -->
    <property name='old' /> <!-- gone -->
  </class>
  <class name='ball' extends='body' />
</classes>`, "\n", "\r\n"), `classes.xml:3:3: warning: class "body" differs`,
			"\ufeff" + strings.ReplaceAll(`<classes>
  <!-- physics -->
  <class name='body' doc='moves'>
    <!-- per litre -->
    <property name='density' type='float' default='1.0' was='mass' /> <!-- tuned -->
    <property name='friction' default='0.5' />
    <!-- gone -->
  </class>
  <class name='crate' extends='body'>
    <property name='owner' type='ref' default='' />
  </class>
  <class name='ball' extends='body' />
</classes>`, "\n", "\r\n"),
		},
		{
			"another spelling of an equal class stays",
			`<classes>` + strings.Replace(body, "1.0", "1", 1) + `<class name="crate"/></classes>`, `extends "body" in Go and "" in the file`,
			`<classes>` + strings.Replace(body, "1.0", "1", 1) + `<class name="crate" extends="body">` + owner + `</class></classes>`,
		},
		{
			"a parent that Go has dropped", `<classes>` + body + `<class name="crate" extends="box">` + owner + `</class></classes>`, `unknown class "box"`,
			`<classes>` + body + `<class name="crate" extends="body">` + owner + `</class></classes>`,
		},
		{
			"empty", "<classes/>\n", `lacks class "crate"`,
			"<classes>\n\t<class name=\"body\">\n\t\t" + density + "\n\t\t<property name=\"friction\" default=\"0.5\"/>\n\t</class>\n" +
				"\t<class name=\"crate\" extends=\"body\">\n\t\t" + owner + "\n\t</class>\n</classes>\n",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			path, now := classFile(t, c.before)
			if got := checkClasses(t, path, ""); !strings.Contains(got, c.reason) || now() != c.before {
				t.Errorf("the check says %q, and leaves\n%s", got, now())
			}
			if got := checkClasses(t, path, "1") + checkClasses(t, path, ""); got != "" || now() != c.after {
				t.Errorf("the update says %q, and leaves\n%s", got, now())
			}
		})
	}
}

func TestAnUpdateLeavesWhatItCannotMend(t *testing.T) {
	for text, want := range map[string]string{
		"<classes><class": "classes.xml:1:",
		"<level/>":        "the root of a class file is <classes>",
		`<classes><class name="ball" extends="sphere"/></classes>`: "needs a change by hand",
	} {
		path, now := classFile(t, text)
		if got := checkClasses(t, path, "1"); !strings.Contains(got, want) || now() != text {
			t.Errorf("%s: %q, leaving %s", text, got, now())
		}
	}
}

func TestAnUpdateReachesEveryOneOfManyClasses(t *testing.T) {
	var registry level.Registry
	var text strings.Builder
	for i := range 3000 {
		name := fmt.Sprint("c", i)
		level.RegisterIn(&registry, func() *bag.Bag {
			b := new(bag.Bag)
			b.Init(name, func(d *classdef.Builder) { d.Add("p", "new") })
			return b
		})
		fmt.Fprintf(&text, "<class name=%q><property name=\"p\" default=\"old\"/></class>\n", name)
	}
	path, now := classFile(t, "<classes>"+text.String()+"</classes>")
	t.Setenv("LEVELTEST_UPDATE", "1")
	leveltest.CheckClasses(t, path, &registry)
	if n := strings.Count(now(), `"new"`); n != 3000 {
		t.Errorf("%d are updated", n)
	}
}

func TestNothingToCheckIsAFailure(t *testing.T) {
	var r recorder
	leveltest.CheckClasses(&r, "classes.xml", new(level.Registry))
	leveltest.CheckLevels(&r, fstest.MapFS{"notes.txt": {}}, level.Options{})
	leveltest.CheckLevels(&r, os.DirFS("absent"), level.Options{})
	leveltest.CheckLevels(&r, os.DirFS("../../testdata"), level.Options{}, "[")
	if len(r.failures) != 4 {
		t.Errorf("%q", r.failures)
	}
}

func TestEveryProblemOfEveryLevelIsReportedOnce(t *testing.T) {
	var packed bytes.Buffer
	z := gzip.NewWriter(&packed)
	if _, err := z.Write([]byte(`<level><crate density="heavy"/></level>`)); err != nil || z.Close() != nil {
		t.Fatal(err)
	}
	fsys := fstest.MapFS{"packed.xml.gz": {Data: packed.Bytes()}}
	for name, text := range map[string]string{
		"templates.xml":    `<templates><template name="t" density="2"/></templates>`,
		"a.xml":            `<level><crate name="boss" template="t"/><instance file="parts/part.xml"/></level>`,
		"b.xml":            `<level><crate name="boss" Density="1"/><instance file="parts/part.xml"/></level>`,
		"parts/part.xml":   `<level><crate owner="boss" fricton="1"/></level>`,
		"parts/unused.xml": `<level><crate owner="nobody"/></level>`,
		"cut.xml":          `<level><crate`,
		"empty.xml":        ``,
		"hook.xml":         `<level><crate name="sloppy"/></level>`,
		".idea/x.xml":      `<project/>`,
		"ui/font.xml":      `<font/>`,
		"parts/x.ui.xml":   `<window/>`,
	} {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	var r recorder
	leveltest.CheckLevels(&r, fsys, level.Options{Registry: goClasses(), Strict: true}, "ui", "*.ui.xml")
	want := [][2]string{
		{"parts/part.xml:1:", "fricton"}, {"cut.xml:1:", "error"}, {"empty.xml", "error"},
		{"hook.xml", "densty"}, {"packed.xml.gz:1:", "heavy"}, {"parts/unused.xml:1:", "nobody"},
	}
	if len(r.failures) != len(want) {
		t.Fatalf("got\n%s", strings.Join(r.failures, "\n"))
	}
	for i, w := range want {
		if got := r.failures[i]; !strings.HasPrefix(got, w[0]) || !strings.Contains(got, w[1]) {
			t.Errorf("got %s, want %q", got, w)
		}
	}
}

func TestTheSampleGameIsClean(t *testing.T) {
	leveltest.CheckLevels(t, os.DirFS("../../testdata"), level.Options{})
}

func TestAWorldFailsATestOnlyWhenItsFormatIsAskedFor(t *testing.T) {
	assets := fstest.MapFS{"a.xml": {Data: []byte("<level/>")}, "b.world": {Data: []byte("another tool's file")}}
	var unasked, asked recorder
	leveltest.CheckLevels(&unasked, assets, level.Options{})
	if len(unasked.failures) != 0 || len(unasked.logged) != 1 {
		t.Errorf("failed with %q, and logged %q", unasked.failures, unasked.logged)
	}
	leveltest.CheckLevels(&asked, assets, level.Options{Format: level.FormatFor("./b.world")}, "a.xml")
	if len(asked.failures) != 1 {
		t.Errorf("failed with %q", asked.failures)
	}
}

func TestAnUndeclaredClassInAUsedTilesetIsLogged(t *testing.T) {
	assets := fstest.MapFS{
		"classes.xml": {Data: []byte(`<classes><class name="wall"/></classes>`)},
		"tiles.tsx":   {Data: []byte(`<tileset name="t" tilewidth="8" tileheight="8" tilecount="1" columns="1"><tile id="0" type="wal"/></tileset>`)},
		"a.tmx":       {Data: []byte(`<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8"><tileset firstgid="1" source="tiles.tsx"/></map>`)},
	}
	var r recorder
	leveltest.CheckLevels(&r, assets, level.Options{})
	if len(r.failures) > 0 {
		t.Errorf("got failures %q, want none", r.failures)
	}
	if len(r.logged) != 1 || !strings.Contains(r.logged[0], `did you mean "wall"`) {
		t.Errorf("logged %q, want the tile's class with a suggestion", r.logged)
	}
}
