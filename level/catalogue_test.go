package level_test

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

const (
	lootClasses = `<classes>
	<record name="prize"><property name="item" type="ref" in="items.xml"/></record>
	<class name="ware"><property name="price" type="int"/><property name="madeOf" type="ref" in="items.xml"/></class>
	<class name="chest">
		<property name="key" type="ref" in="items.xml"/>
		<property name="prizes" type="list" of="prize"/>
	</class>
</classes>`
	wares = `<level>
	<ware name="potion" price="5"/>
	<ware name="sword" price="40" madeOf="iron"/>
	<ware name="iron" price="1"/>
</level>`
)

func shop(text string) fstest.MapFS {
	return files{"classes.xml": lootClasses, "items.xml": wares, "maps/a.xml": text, "maps/b.xml": text}.fs()
}

func loadFrom(t tester, fsys fstest.MapFS, name string, options level.Options) *level.Level {
	t.Helper()
	lvl, err := level.Load(fsys, name, options)
	must(t, err)
	return lvl
}

func put(fsys fstest.MapFS, name, text string) { fsys[name] = &fstest.MapFile{Data: []byte(text)} }

func replaceIn(fsys fstest.MapFS, name, old, text string) {
	put(fsys, name, strings.ReplaceAll(string(fsys[name].Data), old, text))
}

func reloaded(t tester, lvl *level.Level) {
	t.Helper()
	changed, err := lvl.Reload()
	must(t, err)
	equal(t, changed, true)
}

func entry(t tester, lvl *level.Level, name string) level.Object {
	t.Helper()
	items, err := lvl.Catalogue("items.xml")
	must(t, err)
	return find(t, items, name)
}

func TestReferenceNamesAnObjectOfItsCatalogue(t *testing.T) {
	options := quiet()
	options.Strict = true
	lvl := loadFrom(t, shop(`<level><chest name="c" key="sword" prizes.0.item="potion"/><ware name="sword" price="999"/></level>`), "maps/a.xml", options)
	chest := find(t, lvl, "c")
	sword := level.Ref(chest, "key")
	equal(t, sword.Properties().Int("price"), 40)
	equal(t, level.Ref(sword, "madeOf"), entry(t, lvl, "iron"))
	equal(t, level.Ref(chest, "prizes.0.item"), entry(t, lvl, "potion"))

	edit(t, lvl, func(e *level.Edit) error { return e.Set(find(t, lvl, "sword"), "name", "blade") })
	equal(t, get(t, lvl, "c.key"), "sword")
	edit(t, lvl, func(e *level.Edit) error { return e.Set(chest, "key", entry(t, lvl, "iron")) })
	equal(t, get(t, lvl, "c.key"), "iron")
	must(t, chest.Properties().Set("prizes.1.item", sword))
	equal(t, get(t, lvl, "c.prizes.1.item"), "sword")
	fails(t, chest.Properties().Set("key", find(t, lvl, "blade")), `only to an object of the catalogue "items.xml"`)
	_, err := lvl.Catalogue("item.xml")
	fails(t, err, `did you mean "items.xml"`)
}

func TestTypoInACatalogueReferenceIsReported(t *testing.T) {
	fsys := shop("<level>\n<chest key=\"swrod\"/>\n<chest template=\"rich\"/></level>")
	put(fsys, "templates.xml", `<templates><template name="rich" prizes.0.item="potoin"/></templates>`)
	options := quiet()
	fails(t, loadFrom(t, fsys, "maps/a.xml", options).Check(), "maps/a.xml:2:8", "in items.xml", `did you mean "sword"`, "templates.xml:1:", `did you mean "potion"`)
	options.Strict = true
	_, err := level.Load(fsys, "maps/a.xml", options)
	fails(t, err, `did you mean "sword"`)
}

func TestCatalogueReloads(t *testing.T) {
	fsys := shop(`<level><chest name="c" key="sword"/></level>`)
	lvl := loadFrom(t, fsys, "maps/a.xml", quiet())
	sword := level.Ref(find(t, lvl, "c"), "key")
	equal(t, slices.Contains(lvl.Files(), "items.xml"), true)

	replaceIn(fsys, "items.xml", `name="sword" price="40"`, `name="sabre" formerNames="sword" price="45"`)
	reloaded(t, lvl)
	equal(t, level.Ref(find(t, lvl, "c"), "key"), sword)
	equal(t, sword.Properties().Int("price"), 45)
	changed, err := lvl.Reload()
	must(t, err)
	equal(t, changed, false)

	put(fsys, "items.xml", "<level><ware")
	_, err = lvl.Reload()
	fails(t, err, "items.xml:1:")
	equal(t, level.Ref(find(t, lvl, "c"), "key"), sword)
	_, err = level.Load(fsys, "maps/a.xml", quiet())
	fails(t, err, "items.xml:1:")
}

func TestMissingCatalogueIsReportedOnceAndMayArrive(t *testing.T) {
	fsys := shop(`<level><chest name="c" key="sword"/><chest key="iron"/></level>`)
	delete(fsys, "items.xml")
	lvl := loadFrom(t, fsys, "maps/a.xml", quiet())
	equal(t, len(lvl.Check()), 1)
	fails(t, lvl.Check(), "classes.xml:5:", `catalogue "items.xml" is missing`)
	equal(t, slices.Contains(lvl.Files(), "items.xml"), true)

	put(fsys, "items.xml", wares)
	reloaded(t, lvl)
	equal(t, level.Ref(find(t, lvl, "c"), "key"), entry(t, lvl, "sword"))
	equal(t, len(lvl.Check()), 0)
}

func TestCataloguesMayReferToEachOther(t *testing.T) {
	fsys := files{
		"classes.xml": `<classes>
			<class name="ware"><property name="recipe" type="ref" in="recipes.xml"/></class>
			<class name="recipe"><property name="makes" type="ref" in="items.xml"/></class>
		</classes>`,
		"items.xml": `<level><ware name="sword" recipe="forge"/></level>`, "recipes.xml": `<level><recipe name="forge" makes="sword"/></level>`, "a.xml": `<level/>`,
	}.fs()
	options := quiet()
	options.Strict = true
	sword := entry(t, loadFrom(t, fsys, "a.xml", options), "sword")
	equal(t, level.Ref(level.Ref(sword, "recipe"), "makes"), sword)
	for _, name := range []string{"items.xml", "recipes.xml"} {
		good := fsys[name]
		put(fsys, name, "<level")
		_, err := level.Load(fsys, "a.xml", options)
		fails(t, err, name+":1:")
		equal(t, strings.Count(err.Error(), name), 1)
		fsys[name] = good
	}
}

func TestOverlayPatchesACatalogue(t *testing.T) {
	fsys := shop(`<level><chest name="c" key="sword"/></level>`)
	put(fsys, "hard/items.xml", `<patch><override target="sword"><properties price="80"/></override></patch>`)
	easy := quiet()
	easy.Shared = new(level.Shared)
	hard := easy
	hard.Overlays = []string{"hard"}
	equal(t, entry(t, loadFrom(t, fsys, "maps/a.xml", easy), "sword").Properties().Int("price"), 40)
	equal(t, entry(t, loadFrom(t, fsys, "maps/a.xml", hard), "sword").Properties().Int("price"), 80)
}

func TestEditOfACatalogueKeepsItsOwnReferences(t *testing.T) {
	items := loadFrom(t, shop(""), "items.xml", quiet())
	edit(t, items, func(e *level.Edit) error { return e.Set(find(t, items, "iron"), "name", "steel") })
	text, err := bag.Read[string](find(t, items, "sword"), "madeOf")
	must(t, err)
	equal(t, text, "steel")
}

func TestReloadFollowsACataloguesTemplatesAndEdits(t *testing.T) {
	p := newHunt(t)
	put(p.fsys, "maps/templates.xml", `<templates/>`)
	put(p.fsys, "templates.xml", `<templates><template name="dear" price="1"/></templates>`)
	replaceIn(p.fsys, "items.xml", `price="40"`, `template="dear"`)
	reloaded(t, p.lvl)
	replaceIn(p.fsys, "templates.xml", `"1"`, `"90"`)
	reloaded(t, p.lvl)
	equal(t, p.ann.Weapon.Price, 90)

	edit(t, level.Of(p.ann.Weapon), func(e *level.Edit) error { return e.Remove(p.ann.Weapon) })
	reloaded(t, p.lvl)
	equal(t, p.ann.Weapon, nil)
}

func TestCatalogueOfAGoClassIsNotLookedForBesideItsSource(t *testing.T) {
	folder := files{"a.xml": `<level><hunter name="ann" weapon="sword"/></level>`, "items.xml": `<level><ware name="sword" price="40"/></level>`}.onDisk(t)
	options := hunting()
	options.Strict = true
	equal(t, findAs[*hunter](t, open(t, folder, options), "ann").Weapon.Price, 40)
}
