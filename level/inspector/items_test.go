package inspector_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
	_ "github.com/propbag/propbag/level/jsonfile"
)

// loot words an object's list as "item chance charms".
func (g *game) loot(object string) string {
	var items []string
	for i := 0; fmt.Sprint(i) != g.get(object+".loot.length") && i < 9; i++ {
		part := func(name string) string { return g.get(fmt.Sprintf("%s.loot.%d.%s", object, i, name)) }
		items = append(items, part("item")+" "+part("chance")+" "+part("charms.length"))
	}
	return strings.Join(items, ", ")
}

func TestItemsAreAddedMovedAndRemovedInOneStepEach(t *testing.T) {
	for _, c := range []struct{ object, verb, fields, want string }{
		{"rat", "moveItem", `"item":0,"to":1`, "gold 0.5 0, key 1 1"},
		{"rat", "removeItem", `"item":0`, "gold 0.5 0"},
		{"rat", "removeItem", `"item":"1"`, "key 1 1"},
		{"rat", "addItem", `"item":0`, " 1 0, key 1 1, gold 0.5 0"},
		{"orc10", "moveItem", `"item":1,"to":0`, "axe 0.1 0, gold 1 0"},
		{"orc10", "removeItem", `"item":0`, "axe 0.1 0"},
		{"orc10", "addItem", `"item":1`, "gold 1 0,  1 0, axe 0.1 0"},
		{"eye", "addItem", `"item":0`, " 1 0"},
	} {
		g := camp(t)
		what, before := c.object+" "+c.verb+" "+c.fields, g.loot(c.object)
		equal(t, what+": the steps", g.call(c.verb, fmt.Sprintf(`{"object":%q,"property":"loot",%s}`, c.object, c.fields)).at("undo"), "1")
		equal(t, what, g.loot(c.object), c.want)
		g.call("undo", "")
		equal(t, what+", undone", g.loot(c.object)+g.call("status", "").at("unsaved"), before+"false")
		g.call("redo", "")
		g.call("save", "")
		g.call("revert", "")
		equal(t, what+", saved", g.loot(c.object), c.want)
	}
}

func TestAnAddedItemIsNotOneThatWasRemoved(t *testing.T) {
	g := camp(t)
	g.call("removeItem", `{"object":"orc10","property":"loot","item":1}`)
	g.call("addItem", `{"object":"orc10","property":"loot"}`)
	equal(t, "the loot", g.loot("orc10"), "gold 1 0,  1 0")
	equal(t, "what has not moved", g.call("get", `{"object":"orc10","property":"loot.0.item"}`).at("layer"), "template")
}

func TestItemsOfMapsAndOfInnerLists(t *testing.T) {
	g := camp(t)
	g.call("addItem", `{"object":"rat","property":"worn","item":"left.hand"}`)
	g.call("addItem", `{"object":"rat","property":"worn","item":"head"}`)
	g.set("rat", "worn.head.item", "gold")
	g.call("moveItem", `{"object":"rat","property":"worn","item":"head","to":"tail tip"}`)
	g.call("addItem", `{"object":"rat","property":"loot.0.charms","item":0}`)
	g.call("save", "")
	g.call("revert", "")
	equal(t, "the keys", g.call("get", `{"object":"rat","property":"worn.keys"}`).at("items", "steps"), `["left%2Ehand","tail tip"]`)
	equal(t, "the moved member", g.call("get", `{"object":"rat","property":"worn.tail tip.item"}`).at("value"), "gold")
	equal(t, "the charms", g.get("rat.loot.0.charms.0.power")+" "+g.get("rat.loot.0.charms.1.power"), "1 7")
	g.call("removeItem", `{"object":"rat","property":"worn","item":"left.hand"}`)
	equal(t, "the key that is left", g.get("rat.worn.keys"), `"tail tip"`)
}

func TestARearrangementThatCantBeDoneChangesNothing(t *testing.T) {
	g := camp(t)
	g.call("addItem", `{"object":"rat","property":"worn","item":"head"}`)
	g.between(func() { check(t, g.level.Set("orc2.loot.1.item", "key")) })
	for request, want := range map[string]string{
		`addItem {"object":"rat","property":"hp"}`:                       "no list or map",
		`addItem {"object":"rat","property":"lot"}`:                      `did you mean "loot"`,
		`addItem {"object":"rat","property":"worn"}`:                     "needs a key",
		`addItem {"object":"rat","property":"worn","item":"head"}`:       "already has",
		`addItem {"object":"rat","property":"loot","item":3}`:            "those are 0 to 2",
		`moveItem {"object":"rat","property":"loot","item":0}`:           `"to" is missing`,
		`removeItem {"object":["rat","eye"],"property":"loot","item":0}`: "has no item",
		`removeItem {"object":"orc2","property":"loot","item":1}`:        "play has changed which items",
	} {
		verb, body, _ := strings.Cut(request, " ")
		if got := g.post(verb, body).at("error"); !strings.Contains(got, want) {
			t.Errorf("%s:\n got %s\nwant %s", request, got, want)
		}
	}
	equal(t, "the loot", g.loot("rat"), "key 1 1, gold 0.5 0")
	equal(t, "the steps", g.call("status", "").at("undo"), "1")
}

func TestItemsAreRearrangedInJSON(t *testing.T) {
	files := map[string]string{"camp.json": `{"class": "level", "children": [
		{"class": "enemy", "properties": {"name": "rat", "loot": [{"item": "key"}, {"item": "gold", "chance": 0.5}, {"item": "bow"}]}}]}`}
	for _, name := range []string{"classes.xml", "items.xml"} {
		files[name] = campFiles[name]
	}
	g := start(t, setup{level: "camp.json", files: files})
	g.call("removeItem", `{"object":"rat","property":"loot","item":0}`)
	g.call("moveItem", `{"object":"rat","property":"loot","item":0,"to":1}`)
	g.call("save", "")
	g.call("revert", "")
	equal(t, "the loot in "+g.read("camp.json"), g.loot("rat"), "bow 1 0, gold 0.5 0")
}

type boundDrop struct {
	Item  string
	Count int
}

type boundEnemy struct {
	bag.Bag
	Loot []boundDrop
}

func TestItemsOfABoundListAreRearrangedUnlessPlayHasDoneSo(t *testing.T) {
	registry := new(level.Registry)
	level.RegisterIn(registry, func() *boundEnemy {
		e := new(boundEnemy)
		bag.Declare(e, "enemy", e)
		return e
	})
	g := start(t, setup{registry: registry, files: map[string]string{
		"classes.xml": "<classes/>", "yard.xml": `<level><enemy name="rat" loot.0.item="key" loot.1.item="gold" loot.1.count="5"/></level>`,
	}})
	var rat *boundEnemy
	field := func() (text string) {
		g.between(func() { text = fmt.Sprint(rat.Loot) })
		return text
	}
	g.between(func() {
		o, err := g.level.Find("rat")
		check(t, err)
		rat, _ = o.(*boundEnemy)
	})
	g.call("moveItem", `{"object":"rat","property":"loot","item":1,"to":0}`)
	g.call("addItem", `{"object":"rat","property":"loot"}`)
	equal(t, "the field", field(), "[{gold 5} {key 0} { 0}]")
	g.between(func() { slices.Reverse(rat.Loot) })
	equal(t, "the refusal", g.post("removeItem", `{"object":"rat","property":"loot","item":2}`).at("error"), "play has changed which items loot has; reset first")
	equal(t, "a search of the field", g.search("loot.2.item=gold").column("objects", "name"), "rat")
}

func itemCell(list, step, member string) string {
	return fmt.Sprintf("[data-records=%q] > .grid-frame [data-key=%q] [data-column=%q]", list, step, member)
}

func TestRecordsAreEditedAsATable(t *testing.T) {
	g := camp(t)
	p := open(t, g.url)
	awaitLoot := func(want string) {
		t.Helper()
		await(t, "the loot", func() string { return g.loot("rat") }, want)
	}
	p.choose("rat")
	p.click(itemCell("loot", "0", "chance"))
	p.awaitText(itemCell("loot.0.charms", "0", "power"), "7")
	p.box("[data-records=worn]")
	p.shoot("records")
	p.keys("2\n")
	p.awaitText(".cell-editor .refusal", "1")
	p.press(input.Escape)
	p.keys(".25\n")
	awaitLoot("key .25 1, gold 0.5 0")
	p.awaitText(itemCell("loot", "1", "chance")+".current", "0.5")
	p.press(input.AltLeft, input.ArrowUp)
	awaitLoot("gold 0.5 0, key .25 1")

	p.click("[data-records=loot] [aria-label^='Add an item to loot (']")
	p.click(itemCell("loot", "2", "item"))
	p.press(input.Enter)
	p.await("[...document.querySelectorAll('.cell-editor option')].map(o => o.value).join()", ",gold,axe,bow,key")
	p.chooseInCell("bow")
	awaitLoot("gold 0.5 0, key .25 1, bow 1 0")
	p.click(itemCell("loot", "0", "item"))
	p.press(input.ControlLeft, input.Delete)
	awaitLoot("key .25 1, bow 1 0")
	p.press(input.ControlLeft, input.KeyZ)
	p.awaitText(itemCell("loot", "0", "item"), "gold")

	p.click("[data-records=worn] [aria-label^='Add an item']")
	p.enter(".picker input", "head")
	p.click(itemCell("worn", "head", " step"))
	p.keys("feet\n")
	g.await("rat.worn.keys", "feet")

	p.click("[data-records=loot] [aria-label^='Show the parts']")
	p.awaitOf(row("loot.0.chance", ".layer"), "textContent", "override")
	p.click("[aria-label='Revert all of loot']")
	awaitLoot("")
}
