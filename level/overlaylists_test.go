package level_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/propbag/propbag/level"
)

const squire = `<hero name="h" template="squire"/>`

func setIn(lvl *level.Level, o level.Object, property string, value any) error {
	return lvl.Blueprint().Edit("", func(e *level.Edit) error { return e.Set(o, property, value) })
}

// hardSquires are the overlays that give a squire "sword*2 potion*3 gem*1", each in its own way.
var hardSquires = map[string]files{
	"template": {"hard/templates.xml": `<templates><template name="squire" inventory.0.count="2" inventory.2.item="gem" worn.feet.item="boots"/></templates>`},
	"patch":    {"hard/a.xml": `<patch><override target="h"><properties inventory.0.count="2" inventory.2.item="gem" worn.feet.item="boots"/></override></patch>`},
}

func loadHardSquire(t tester, overlay files) (*level.Level, *hero) {
	game, options := heroes(squire), withHeroes()
	for name, text := range overlay {
		game[name] = text
	}
	options.Overlays = []string{"hard"}
	lvl := game.load(t, options)
	return lvl, findAs[*hero](t, lvl, "h")
}

func TestAWholeListTakesNoOverlaysValuesIntoTheFile(t *testing.T) {
	want := `<level><hero name="h" template="squire" inventory.1.count="7"/></level>`
	for name, overlay := range hardSquires {
		t.Run(name+" by an edit", func(t *testing.T) {
			lvl, h := loadHardSquire(t, overlay)
			inventory := slices.Clone(h.Inventory)
			inventory[1].Count = 7
			must(t, setIn(lvl, h, "inventory", inventory))
			equal(t, carried(h.Inventory), "sword*2 potion*7 gem*1")
			equal(t, saved(t, lvl.Blueprint()), want)
			lvl.Blueprint().Undo()
			equal(t, carried(h.Inventory), "sword*2 potion*3 gem*1")
		})
		t.Run(name+" by an edit after play", func(t *testing.T) {
			lvl, h := loadHardSquire(t, overlay)
			inventory := slices.Clone(h.Inventory)
			inventory[1].Count = 7
			h.Inventory = h.Inventory[1:]
			must(t, setIn(lvl, h, "inventory", inventory))
			equal(t, carried(h.Inventory), "sword*2 potion*7 gem*1")
			equal(t, saved(t, lvl.Blueprint()), want)
			equal(t, saved(t, lvl), want)
		})
		t.Run(name+" by play", func(t *testing.T) {
			lvl, h := loadHardSquire(t, overlay)
			h.Inventory[1].Count = 7
			equal(t, saved(t, lvl), want)
			equal(t, strings.Contains(gameOf(t, lvl).String(), `inventory.2.item="gem"`), true)
			must(t, lvl.Commit())
			equal(t, saved(t, lvl.Blueprint()), want)
			equal(t, carried(h.Inventory), "sword*2 potion*7 gem*1")
			equal(t, messages(lvl.Diagnostics()), "")
		})
		t.Run(name+" by a new key", func(t *testing.T) {
			lvl, h := loadHardSquire(t, overlay)
			h.Worn["hand"] = stack{Item: "ring", Count: 1}
			text := saved(t, lvl)
			equal(t, strings.Contains(text, `worn.hand.item="ring"`), true)
			equal(t, strings.Contains(text, "feet"), false)
		})
	}
}

func TestAChangeThatRestsOnAnOverlaysItemsIsRefusedOrLeftOut(t *testing.T) {
	changes := map[string]func([]stack) []stack{
		"shift":      func(s []stack) []stack { return s[1:] },
		"swap":       func(s []stack) []stack { return []stack{s[1], s[0], s[2]} },
		"append":     func(s []stack) []stack { return append(s, stack{Item: "key"}) },
		"added item": func(s []stack) []stack { s[2].Count = 9; return s },
	}
	unchanged := "<level>" + squire + "</level>"
	for name, overlay := range hardSquires {
		for how, change := range changes {
			t.Run(name+" "+how, func(t *testing.T) {
				lvl, h := loadHardSquire(t, overlay)
				changed := change(slices.Clone(h.Inventory))
				fails(t, setIn(lvl, h, "inventory", changed), "hero.inventory", "an overlay gives")
				fails(t, setIn(lvl, h, "inventory.2.count", 9), "an overlay gives")
				h.Inventory = slices.Clone(changed)
				equal(t, saved(t, lvl), unchanged)
				equal(t, strings.Contains(messages(lvl.Diagnostics()), "left out of the file"), true)
				must(t, lvl.Commit())
				equal(t, saved(t, lvl.Blueprint()), unchanged)
				equal(t, carried(h.Inventory), carried(changed))
			})
		}
	}
}

func TestAListWithNothingOfAnOverlayIsSavedWhole(t *testing.T) {
	lvl, h := loadHardSquire(t, hardSquires["template"])
	h.Inventory = []stack{{Item: "bow", Count: 5}}
	again := files{"a.xml": saved(t, lvl), "templates.xml": heroTemplates}.load(t, withHeroes())
	equal(t, carried(findAs[*hero](t, again, "h").Inventory), "bow*5")
}

func TestASpawnedObjectsListTakesNoOverlaysValuesIntoTheFile(t *testing.T) {
	lvl, _ := loadHardSquire(t, hardSquires["template"])
	spawn(t, lvl, nil, "hero", level.Values{"name": "new", "template": "squire"})
	findAs[*hero](t, lvl, "new").Inventory[1].Count = 7
	equal(t, saved(t, lvl), "<level>"+squire+`<hero name="new" template="squire" inventory.1.count="7"/></level>`)
}

func TestAListTakesNoOverlaysDefaultIntoTheFile(t *testing.T) {
	game := files{
		"a.xml":            `<level><orc name="o" loot.0.item="gold"/></level>`,
		"classes.xml":      `<classes><record name="drop"><property name="item"/><property name="count" type="int" default="5"/></record><class name="orc"><property name="loot" type="list" of="drop"/></class></classes>`,
		"hard/classes.xml": `<classes><record name="drop"><property name="count" default="2"/></record></classes>`,
	}
	lvl := game.load(t, overlaid("hard"))
	type drop struct {
		Item  string
		Count int
	}
	must(t, setIn(lvl, find(t, lvl, "o"), "loot", []drop{{"gold", 2}, {"axe", 9}}))
	equal(t, saved(t, lvl.Blueprint()), `<level><orc name="o" loot.0.item="gold" loot.length="2" loot.1.item="axe" loot.1.count="9"/></level>`)
}

func TestAListThatASaveLeftOutOutlastsAReload(t *testing.T) {
	game, options := heroes(squire), withHeroes()
	game["hard/templates.xml"] = hardSquires["template"]["hard/templates.xml"]
	folder := game.onDisk(t)
	options.Overlays = []string{folder + "/hard"}
	lvl := open(t, folder, options)
	h := findAs[*hero](t, lvl, "h")
	h.Inventory = h.Inventory[1:]
	must(t, lvl.Save())
	reloadWith(t, lvl, folder, "a.xml", "<level>"+squire+"<hero/></level>")
	equal(t, carried(h.Inventory), "potion*3 gem*1")
}

func TestAWholeListIsRefusedIfItChangesAPatchedValue(t *testing.T) {
	lvl, h := loadHardSquire(t, hardSquires["patch"])
	fails(t, setIn(lvl, h, "inventory", []stack{{Item: "bow", Count: 5}}), "an overlay gives this value", "hard/a.xml:1:")
}

func TestAListThatACommitLeftOutStaysOut(t *testing.T) {
	lvl, h := loadHardSquire(t, hardSquires["template"])
	h.Inventory = h.Inventory[1:]
	must(t, lvl.Commit())
	fails(t, setIn(lvl, h, "inventory.0.count", 8), "overlay")
	h.Inventory[0].Count = 8
	equal(t, saved(t, lvl), "<level>"+squire+"</level>")
}
