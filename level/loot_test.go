package level_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/propbag/propbag/level"
)

func lootTable() fstest.MapFS {
	return files{
		"items.xml":     `<level><ware name="potion" price="5"/><ware name="sword" price="40"/><ware name="iron" price="1"/></level>`,
		"templates.xml": `<templates><template name="orc" pack.0.item="potion" pack.0.count="2" pack.1.item="sword"/></templates>`,
		"a.xml":         `<level><hunter name="h" template="orc" pack.1.count="3"/><hunter name="idle" template="orc"/></level>`,
	}.fs()
}

// priced spells a pack as "potion@5*2".
func priced(pack []carriedWare) string {
	var words []string
	for _, c := range pack {
		if c.Item == nil {
			words = append(words, "nil")
		} else {
			words = append(words, fmt.Sprintf("%s@%d*%d", c.Item.String("name"), c.Item.Price, c.Count))
		}
	}
	return strings.Join(words, " ")
}

func TestALootListOfCatalogueItemsLastsThroughPlay(t *testing.T) {
	game := lootTable()
	lvl := loadFrom(t, game, "a.xml", hunting())
	h, idle := findAs[*hunter](t, lvl, "h"), findAs[*hunter](t, lvl, "idle")
	equal(t, priced(h.Pack), "potion@5*2 sword@40*3")

	iron, _ := entry(t, lvl, "iron").(*ware)
	h.Pack = append(slices.Delete(h.Pack, 0, 1), carriedWare{Item: iron, From: idle, Count: 9})
	equal(t, get(t, lvl, "h.pack.1.item"), "iron")
	client := loadFrom(t, game, "a.xml", hunting())
	sendUpdate(t, lvl, client, level.Server, 0)
	equal(t, priced(findAs[*hunter](t, client, "h").Pack), "sword@40*3 iron@1*9")
	slot := gameOf(t, lvl)

	replaceIn(game, "items.xml", `price="40"`, `price="45"`)
	replaceIn(game, "templates.xml", `pack.0.item="potion"`, `pack.0.item="iron"`)
	reloaded(t, lvl)
	equal(t, priced(h.Pack), "sword@45*3 iron@1*9")
	equal(t, priced(idle.Pack), "iron@1*2 sword@45*0")

	later := loadFrom(t, game, "a.xml", hunting())
	restoreWhole(t, later, slot)
	restored := findAs[*hunter](t, later, "h")
	equal(t, priced(restored.Pack), "sword@45*3 iron@1*9")
	equal(t, restored.Pack[1].From, findAs[*hunter](t, later, "idle"))

	lvl.Reset()
	equal(t, priced(h.Pack), "iron@1*2 sword@45*3")
}

func TestAnItemThatLeftTheCatalogueCostsOnlyItself(t *testing.T) {
	game := lootTable()
	lvl := loadFrom(t, game, "a.xml", hunting())
	findAs[*hunter](t, lvl, "h").Pack[0].Count++
	replaceIn(game, "items.xml", `"potion"`, `"potions"`)
	later := loadFrom(t, game, "a.xml", hunting())
	_, err := later.Restore(gameOf(t, lvl))
	must(t, err)
	h := findAs[*hunter](t, later, "h")
	equal(t, priced(h.Pack), "nil sword@40*3")
	equal(t, strings.Contains(messages(later.Check()), `did you mean "potions"`), true)

	h.Pack[1].Count++
	equal(t, strings.Contains(gameOf(t, later).String(), `pack.0.item="potion"`), true)
}

func TestAnEditOfALootListTakesCatalogueItems(t *testing.T) {
	lvl := loadFrom(t, lootTable(), "a.xml", hunting())
	h := findAs[*hunter](t, lvl, "h")
	iron, _ := entry(t, lvl, "iron").(*ware)
	edit(t, lvl, func(e *level.Edit) error { return e.Set(h, "pack", []carriedWare{{Item: iron, Count: 1}}) })
	equal(t, priced(h.Pack), "iron@1*1")
	equal(t, strings.Contains(saved(t, lvl.Blueprint()), `pack.0.item="iron"`), true)
	equal(t, lvl.Blueprint().Undo(), true)
	equal(t, priced(h.Pack), "potion@5*2 sword@40*3")
}
