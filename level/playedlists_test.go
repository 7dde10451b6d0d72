package level_test

import (
	"testing"

	"github.com/propbag/propbag/level"
)

func TestAnEditOfAPartNeverReachesAnotherItem(t *testing.T) {
	for how, play := range map[string]func([]stack) []stack{
		"shift":   func(s []stack) []stack { return s[1:] },
		"swap":    func(s []stack) []stack { return []stack{s[1], s[0]} },
		"replace": func(s []stack) []stack { return []stack{{Item: "bow", Count: 1}, s[1]} },
		"empty":   func([]stack) []stack { return nil },
	} {
		t.Run(how, func(t *testing.T) {
			lvl, h := loadHero(t, `template="squire"`)
			h.Inventory = play(h.Inventory)
			played := carried(h.Inventory)
			fails(t, setIn(lvl, h, "inventory.0.count", 99), "play has changed which items inventory has")
			fails(t, setIn(lvl, h, "inventory.length", 1), "play has changed")
			fails(t, lvl.Blueprint().Edit("", func(e *level.Edit) error { return e.PushToTemplate(h, "inventory.0.count") }), "play has changed")
			equal(t, carried(h.Inventory), played)
			equal(t, lvl.Blueprint().Unsaved(), false)
		})
		t.Run(how+" before undo and redo", func(t *testing.T) {
			lvl, h := loadHero(t, `template="squire" inventory.0.count="4"`)
			must(t, setIn(lvl, h, "inventory.0.count", 99))
			h.Inventory = play(h.Inventory)
			played := carried(h.Inventory)
			lvl.Blueprint().Undo()
			equal(t, carried(h.Inventory), played)
			equal(t, lvl.Blueprint().Unsaved(), false)
			lvl.Blueprint().Redo()
			equal(t, carried(h.Inventory), played)
			lvl.Reset()
			equal(t, carried(h.Inventory), "sword*99 potion*3")
		})
	}
}

func TestAnEditReachesAnItemThatPlayLeftInItsPlace(t *testing.T) {
	lvl, h := loadHero(t, `template="squire"`)
	h.Inventory[1].Count--
	h.Inventory = append(h.Inventory, stack{Item: "key", Count: 1})
	must(t, setIn(lvl, h, "inventory.1.count", 9))
	equal(t, carried(h.Inventory), "sword*1 potion*9 key*1")
	fails(t, setIn(lvl, h, "inventory.2.count", 9), "play has changed")
	lvl.Blueprint().Undo()
	equal(t, carried(h.Inventory), "sword*1 potion*2 key*1")
}

func TestItemsWithoutNamesAreSeenToShift(t *testing.T) {
	lvl, h := loadHero(t, `inventory.0.charms.0.power="2" inventory.0.charms.1.power="3"`)
	h.Inventory[0].Charms = h.Inventory[0].Charms[1:]
	fails(t, setIn(lvl, h, "inventory.0.charms.0.power", 9), "play has changed")
}

func TestAWholeListIsSetUndoneAndRedoneOverPlay(t *testing.T) {
	lvl, h := loadHero(t, `template="squire"`)
	h.Inventory = h.Inventory[1:]
	must(t, setIn(lvl, h, "inventory", []stack{{Item: "bow", Count: 2}}))
	lvl.Blueprint().Undo()
	equal(t, carried(h.Inventory), "potion*3")
	lvl.Blueprint().Redo()
	equal(t, carried(h.Inventory), "bow*2")
}

func TestUndoingANewItemLeavesNoBlankInAPlayedList(t *testing.T) {
	lvl, h := loadHero(t, `template="squire"`)
	must(t, setIn(lvl, h, "inventory.2.item", "key"))
	h.Inventory[1].Count--
	lvl.Blueprint().Undo()
	equal(t, carried(h.Inventory), "sword*1 potion*2 key*1")
}
