package level_test

import (
	"testing"
	"testing/fstest"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

func subclasses(ogreExtends string) string {
	return `<classes>
	<class name="ogre" extends="` + ogreExtends + `"><property name="rage" type="int" default="3"/></class>
	<class name="king" extends="ogre"><property name="health" default="500"/></class>
</classes>`
}

func TestASubclassInDataHasItsAncestorsGoType(t *testing.T) {
	g := files{"a.xml": `<level><king name="k" speed="2"/></level>`, "classes.xml": subclasses("unit")}
	options, heard := typed(), 0
	options.Strict = true
	options.Sinks = []level.Sink{level.On("unit", func(*unit) { heard++ }, nil)}
	lvl := g.load(t, options)
	king := findAs[*unit](t, lvl, "k")
	equal(t, king.Class().Name(), "king")
	equal(t, king.Health, 500)
	equal(t, king.Int("rage"), 3)

	king.Health = 7
	spawn(t, lvl, nil, "ogre", level.Values{"name": "o", "speed": "4"})
	equal(t, heard, 2)
	again := g.load(t, typed())
	equal(t, len(restore(t, again, saveGame(t, lvl))), 0)
	equal(t, findAs[*unit](t, again, "k").Health, 7)
	equal(t, findAs[*unit](t, again, "o").Speed, 4)
}

// rewrite gives a file another text, and reloads.
func rewrite(t tester, lvl *level.Level, fsys fstest.MapFS, name, text string) {
	t.Helper()
	fsys[name] = &fstest.MapFile{Data: []byte(text)}
	changed, err := lvl.Reload()
	must(t, err)
	equal(t, changed, true)
}

func TestAReloadReplacesAnObjectWhoseClassGetsAnotherGoType(t *testing.T) {
	fsys := files{"a.xml": `<level><ogre name="o"/></level>`, "classes.xml": subclasses("")}.fs()
	options, alive := typed(), 0
	options.Sinks = []level.Sink{level.On("", func(*unit) { alive++ }, func(*unit) { alive-- })}
	lvl, err := level.Load(fsys, "a.xml", options)
	must(t, err)
	must(t, findAs[*bag.Bag](t, lvl, "o").Set("rage", 9))
	spawn(t, lvl, nil, "king", level.Values{"name": "k", "rage": "5"})

	rewrite(t, lvl, fsys, "classes.xml", subclasses("unit"))
	equal(t, alive, 2)
	equal(t, findAs[*unit](t, lvl, "o").Int("rage"), 9)
	equal(t, findAs[*unit](t, lvl, "k").Int("rage"), 5)
	equal(t, findAs[*unit](t, lvl, "k").Health, 500)

	ogre := findAs[*unit](t, lvl, "o")
	rewrite(t, lvl, fsys, "classes.xml", subclasses("unit")+"\n")
	equal(t, findAs[*unit](t, lvl, "o"), ogre)

	rewrite(t, lvl, fsys, "classes.xml", subclasses("crate"))
	equal(t, alive, 0)
	equal(t, findAs[*crate](t, lvl, "o").loads, 1)
}
