package level_test

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/propbag/propbag/level"
)

func sharing(options level.Options) level.Options {
	options.Shared = new(level.Shared)
	return options
}

func twoShops() fstest.MapFS {
	fsys := shop(`<level><chest name="c" key="sword"/><instance name="i" file="../stall.xml"/></level>`)
	put(fsys, "templates.xml", `<templates><template name="cheap" price="2"/></templates>`)
	put(fsys, "stall.xml", `<level><ware name="apple" template="cheap"/><ware name="pear" price="3"/></level>`)
	return fsys
}

func TestLevelsShareWhatIsParsed(t *testing.T) {
	fsys, options := twoShops(), sharing(quiet())
	a, b := loadFrom(t, fsys, "maps/a.xml", options), loadFrom(t, fsys, "maps/b.xml", options)
	equal(t, a.Templates(), b.Templates())
	equal(t, a.Classes()[0], b.Classes()[0])
	equal(t, entry(t, a, "sword"), entry(t, b, "sword"))

	replaceIn(fsys, "templates.xml", `"2"`, `"20"`)
	replaceIn(fsys, "stall.xml", `"3"`, `"30"`)
	replaceIn(fsys, "classes.xml", `name="price" type="int"`, `name="price" type="float"`)
	reloaded(t, a)
	equal(t, get(t, a, "apple.price"), "20")
	equal(t, get(t, a, "pear.price"), "30")
	equal(t, get(t, b, "apple.price"), "2")
	equal(t, get(t, b, "pear.price"), "3")
	reloaded(t, b)
	equal(t, dump(b), dump(a))
	equal(t, a.Templates(), b.Templates())
	equal(t, a.Classes()[0], b.Classes()[0])
}

func TestUnsavedPushStaysInItsLevel(t *testing.T) {
	fsys, options := twoShops(), sharing(quiet())
	a := loadFrom(t, fsys, "maps/a.xml", options)
	edit(t, a, func(e *level.Edit) error {
		must(t, e.Set(find(t, a, "apple"), "price", 7))
		return e.PushToTemplate(find(t, a, "apple"), "price")
	})
	equal(t, get(t, a, "apple.price"), "7")
	equal(t, get(t, loadFrom(t, fsys, "maps/b.xml", options), "apple.price"), "2")
	replaceIn(fsys, "stall.xml", `"3"`, `"30"`)
	reloaded(t, a)
	equal(t, get(t, a, "apple.price"), "7")
	equal(t, get(t, loadFrom(t, fsys, "maps/b.xml", options), "apple.price"), "2")
}

func TestEachLevelHearsOfASharedFilesFaults(t *testing.T) {
	fsys, options := twoShops(), sharing(quiet())
	replaceIn(fsys, "stall.xml", `price="3"`, `price="3" price="4" prise="5"`)
	replaceIn(fsys, "templates.xml", `price="2"`, `price="2" price="3"`)
	alone := messages(loadFrom(t, fsys, "maps/a.xml", quiet()).Check())
	equal(t, strings.Contains(alone, "stall.xml") && strings.Contains(alone, "templates.xml"), true)
	for range 2 {
		equal(t, messages(loadFrom(t, fsys, "maps/a.xml", options).Check()), alone)
	}
}

func TestLevelFollowsACatalogueThatAnotherHasReloaded(t *testing.T) {
	fsys, options := newHunt(t).fsys, sharing(hunting())
	a, b := loadFrom(t, fsys, "maps/a.xml", options), loadFrom(t, fsys, "maps/a.xml", options)
	replaceIn(fsys, "items.xml", `<ware name="sword" price="40"/>`, "")
	reloaded(t, a)
	reloaded(t, b)
	equal(t, findAs[*hunter](t, b, "ann").Weapon, nil)
	equal(t, get(t, b, "ann.weapon"), "sword")
}

func TestLevelsOfOtherFilesShareNoCatalogue(t *testing.T) {
	one, other, options := twoShops(), twoShops(), sharing(quiet())
	replaceIn(other, "items.xml", `"40"`, `"41"`)
	loadFrom(t, one, "maps/a.xml", options)
	equal(t, entry(t, loadFrom(t, other, "maps/a.xml", options), "sword").Properties().Int("price"), 41)
}

func TestLevelsThatShareLoadAtOnce(t *testing.T) {
	fsys, options := twoShops(), sharing(quiet())
	levels, errs := make([]*level.Level, 4), make([]error, 4)
	var group sync.WaitGroup
	for i := range levels {
		group.Go(func() { levels[i], errs[i] = level.Load(fsys, "maps/a.xml", options) })
	}
	group.Wait()
	for i, lvl := range levels {
		must(t, errs[i])
		equal(t, entry(t, lvl, "sword"), entry(t, levels[0], "sword"))
	}
}

// tally is a format of one group, whose name is the file's text, or with "@" that of another file.
type tally struct{ decodes *atomic.Int32 }

func (tally) Name() string                  { return "tally" }
func (tally) Extensions() []string          { return []string{".tally"} }
func (tally) Detect(src *level.Source) bool { return strings.HasSuffix(src.Name, ".tally") }

func (f tally) Decode(src *level.Source) (*level.Document, error) {
	f.decodes.Add(1)
	if other, refers := strings.CutPrefix(src.Text, "@"); refers {
		var err error
		if src, err = src.Open(other); err != nil {
			return nil, err
		}
	}
	child := &level.Element{Class: "group", Properties: []level.Property{{Name: "name", Text: src.Text}}}
	return &level.Document{Root: &level.Element{Class: "level", Children: []*level.Element{child}}}, nil
}

var tallied = sync.OnceValue(func() *atomic.Int32 {
	decodes := new(atomic.Int32)
	level.RegisterFormat(tally{decodes})
	return decodes
})

func TestPrefabIsDecodedOnceUnlessItDependsOnOtherFiles(t *testing.T) {
	fsys, options := files{"a.xml": `<level><instance file="p.tally"/></level>`, "p.tally": "one", "name": "two"}.fs(), sharing(quiet())
	tallied().Store(0)
	for range 3 {
		find(t, loadFrom(t, fsys, "a.xml", options), "one")
	}
	equal(t, tallied().Load(), 1)

	put(fsys, "p.tally", "@name")
	find(t, loadFrom(t, fsys, "a.xml", options), "two")
	put(fsys, "name", "three")
	find(t, loadFrom(t, fsys, "a.xml", options), "three")
}
