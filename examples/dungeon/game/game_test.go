package game

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/propbag/propbag/examples/dungeon/assets"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/leveltest"
)

func TestAssets(t *testing.T) {
	leveltest.CheckClasses(t, "../assets/classes.xml", nil)
	leveltest.CheckLevels(t, assets.Files, level.Options{}, "hard")
	leveltest.CheckLevels(t, assets.Files, level.Options{Overlays: []string{"hard"}})
}

func TestASavedGameSurvivesAPatchOfAMapAndATemplate(t *testing.T) {
	folder, saveFile := copyOfAssets(t), filepath.Join(t.TempDir(), "slot.save")
	g := start(t, os.DirFS(folder), saveFile)
	walkToMap(t, g, Input{X: 1}, "vault.tmx") // over the sword, and past the rat
	play(t, g, 30, Input{X: 1})
	equal(t, carried(g), "sword*1 coin*5")
	wounded := g.Hero.HP()
	equal(t, wounded < g.Hero.Max, true)
	play(t, g, 1, Input{Save: true})

	patch(t, folder, "crypt.tmx", `name="blade" type="pickup" x="80"`, `name="blade" type="pickup" x="96"`)
	patch(t, folder, "crypt.tmx", `<object id="1" `, `<object id="40" name="imp" type="enemy" x="16" y="16"/><object id="1" `)
	patch(t, folder, "templates.xml", `max="5" speed="25"`, `max="5" speed="40"`)

	g = start(t, os.DirFS(folder), saveFile)
	play(t, g, 1, Input{Load: true})
	equal(t, g.Level.Name(), "vault.tmx")
	equal(t, carried(g), "sword*1 coin*5")
	equal(t, g.Hero.HP(), wounded)
	equal(t, g.Hero.strength(), 2)

	walkToMap(t, g, Input{X: -1}, "crypt.tmx")
	equal(t, has(g, "blade"), false)
	equal(t, len(All[*Hero](g.Level)), 1)
	equal(t, find[*Enemy](t, g, "warden").Speed, 40)
	equal(t, find[*Enemy](t, g, "imp").HP(), 6)
	equal(t, len(g.slot.Skipped()), 0)
}

func TestAPatchOfMaxReachesSavedEnemies(t *testing.T) {
	for _, c := range []struct{ wounds, patchedHP int }{{0, 3}, {1, 2}, {4, 1}} {
		folder, saveFile := copyOfAssets(t), filepath.Join(t.TempDir(), "slot.save")
		g := start(t, os.DirFS(folder), saveFile)
		find[*Enemy](t, g, "warden").Wounds = c.wounds
		play(t, g, 1, Input{Save: true})
		patch(t, folder, "templates.xml", `max="5"`, `max="3"`)
		g = start(t, os.DirFS(folder), saveFile)
		play(t, g, 1, Input{Load: true})
		equal(t, find[*Enemy](t, g, "warden").HP(), c.patchedHP)

		hard := start(t, assets.Files, saveFile, "hard")
		play(t, hard, 1, Input{Load: true})
		equal(t, find[*Enemy](t, hard, "gnawer").HP(), 4)
	}
}

func TestTheTravellerOutranksAHeroWhoIsPlacedAfresh(t *testing.T) {
	for _, savedIn := range []string{"vault.tmx", "crypt.tmx"} {
		folder, saveFile := copyOfAssets(t), filepath.Join(t.TempDir(), "slot.save")
		g := start(t, os.DirFS(folder), saveFile)
		walkToMap(t, g, Input{X: 1}, "vault.tmx")
		walkToMap(t, g, Input{X: -1}, savedIn)
		play(t, g, 1, Input{Save: true})
		inventory := carried(g)
		equal(t, strings.HasPrefix(inventory, "sword*1"), true)
		patch(t, folder, "crypt.tmx", `<object id="1" name="hero" type="hero" x="32" y="48"`, `<object id="77" name="hero" type="hero" x="32" y="64"`)

		g = start(t, os.DirFS(folder), saveFile)
		play(t, g, 1, Input{Load: true})
		walkToMap(t, g, Input{X: -1}, "crypt.tmx")
		equal(t, carried(g), inventory)
		equal(t, len(All[*Hero](g.Level)), 1)
	}
}

func TestTuningAnEnemyInTheInspectorChangesOneValueOfTheMap(t *testing.T) {
	g, w := startWorkshop(t)
	want := strings.Replace(read(t, w.Folder, "crypt.tmx"), `name="speed" type="float" value="30"`, `name="speed" type="float" value="55"`, 1)
	rat := find[*Enemy](t, g, "gnawer")
	play(t, g, 80, Input{X: 1})
	equal(t, has(g, "blade"), false)
	equal(t, rat.X < 160, true) // it has given chase

	post(t, g, w, "set", `{"object": "gnawer", "property": "speed", "value": "55"}`)
	equal(t, rat.Speed, 55)
	post(t, g, w, "save", `{}`)
	equal(t, read(t, w.Folder, "crypt.tmx"), want)
	equal(t, carried(g), "sword*1")
}

func TestChangedFilesReachTheRunningGame(t *testing.T) {
	g, w := startWorkshop(t)
	play(t, g, 45, Input{X: 1})
	x := g.Hero.X

	patch(t, w.Folder, "items.xml", `damage="1"`, `damage="4"`)
	pollUntil(t, w, func() bool { return g.Hero.strength() == 5 })
	patch(t, w.Folder, "templates.xml", `max="2"`, `max="9"`)
	pollUntil(t, w, func() bool { return find[*Enemy](t, g, "gnawer").HP() == 9 })
	equal(t, g.isFree(0, 0), false)
	patch(t, w.Folder, "crypt.tmx", "csv\">\n3,", "csv\">\n1,")
	pollUntil(t, w, func() bool { return g.isFree(0, 0) })
	patch(t, w.Folder, "tiles.tsx", `<tile id="2" type="wall"/>`, "")
	pollUntil(t, w, func() bool { return g.isFree(0, Tile) })

	equal(t, g.Hero.X, x)
	equal(t, carried(g), "sword*1")
}

func TestAResetThatTakesTheHeroAwayRestartsTheGame(t *testing.T) {
	g := start(t, assets.Files, "")
	walkToMap(t, g, Input{X: 1}, "vault.tmx")
	g.Level.Reset()
	x, _ := Place(g.Hero) // which a frame may still draw
	equal(t, x, g.Hero.X)
	play(t, g, 1, Input{})
	equal(t, g.Level.Name(), "crypt.tmx")
	equal(t, carried(g), "")
	equal(t, has(g, "blade"), true)
}

func TestTheWardensKeyOpensTheWayToEachPrize(t *testing.T) {
	g := start(t, assets.Files, "")
	g.Hero.Damage = 10
	goTo(t, g, "store", -Tile)
	play(t, g, 30, Input{Y: 1})
	equal(t, g.Message, "You need the warden's key.")
	equal(t, g.Hero.Y < 9*Tile, true)

	goTo(t, g, "warden", 0)
	play(t, g, 1, Input{Strike: true})
	equal(t, strings.HasPrefix(carried(g), "coin*3 "), true) // the template's loot
	equal(t, strings.HasSuffix(carried(g), " key*1"), true)  // and the map's

	goTo(t, g, "store", -Tile)
	play(t, g, 40, Input{Y: 1})
	equal(t, g.Message, "You find a potion.")
	goTo(t, g, "down", 0)
	walkToMap(t, g, Input{}, "vault.tmx")
	play(t, g, 30, Input{X: 1})
	equal(t, strings.HasPrefix(carried(g), "coin*8 "), true)
	goTo(t, g, "treasury", -Tile)
	play(t, g, 40, Input{Y: 1})
	equal(t, g.Message, "You find the crown. You win.")
}

func TestLootOnTheFloorIsSaved(t *testing.T) {
	g := start(t, assets.Files, filepath.Join(t.TempDir(), "slot.save"))
	g.Hero.Damage = 10
	goTo(t, g, "warden", -20)
	play(t, g, 1, Input{Strike: true})
	play(t, g, 1, Input{Save: true})
	for range 2 {
		equal(t, carried(g), "")
		play(t, g, 15, Input{Y: 1})
		equal(t, strings.HasSuffix(carried(g), " key*1"), true)
		play(t, g, 1, Input{Load: true})
	}
}

func TestAnOgreIsAnEnemyWhoKills(t *testing.T) {
	g := start(t, assets.Files, filepath.Join(t.TempDir(), "slot.save"))
	goTo(t, g, "down", 0)
	walkToMap(t, g, Input{}, "vault.tmx")
	play(t, g, 1, Input{Save: true})
	equal(t, find[*Enemy](t, g, "grub").HP(), 12)
	goTo(t, g, "grub", 0)
	play(t, g, 3*enemyRest, Input{})
	equal(t, g.Message, "You have died. F9 loads.")
	play(t, g, 1, Input{Load: true})
	equal(t, g.Hero.HP(), 6)
}

func TestAPotionHealsOnlyTheWounded(t *testing.T) {
	g := start(t, assets.Files, "")
	goTo(t, g, "store/treasure", 0)
	play(t, g, 2, Input{Drink: true})
	equal(t, carried(g), "potion*1")
	g.Hero.Wounds = 5
	play(t, g, 1, Input{Drink: true})
	equal(t, g.Hero.HP(), 5)
	equal(t, carried(g), "")
}

func TestHardModeChangesATemplateAndAMap(t *testing.T) {
	released := start(t, assets.Files, "", "hard")
	fromDisk, _ := startWorkshop(t, "hard")
	for _, g := range []*Game{released, fromDisk} {
		rat := find[*Enemy](t, g, "gnawer")
		equal(t, rat.HP(), 4)
		equal(t, rat.Loot[0].Chance, 0.4)
		equal(t, rat.Loot[0].Item.Title, "gold")
		equal(t, find[*Enemy](t, g, "ambusher").Damage, 2)
		equal(t, has(g, "blade"), false)
	}
}

func TestLoadingWithoutASaveSaysSoAndPlaysOn(t *testing.T) {
	g := start(t, assets.Files, filepath.Join(t.TempDir(), "none.save"))
	equal(t, errors.Is(g.Update(Input{Load: true}), fs.ErrNotExist), true)
	play(t, g, 45, Input{X: 1})
	equal(t, carried(g), "sword*1")
}
