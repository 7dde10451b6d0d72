package level_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

func reloadWith(t tester, lvl *level.Level, folder, name, text string) {
	must(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	_, err := lvl.Reload()
	must(t, err)
}

func TestAPlayedListDoesNotMixWithAPatchedLevel(t *testing.T) {
	const before, after = `inventory.length="2" inventory.0.item="sword" inventory.1.item="potion"`, `inventory.0.item="axe"`
	folder := heroes(`<hero name="h" ` + before + `/>`).onDisk(t)
	lvl := open(t, folder, withHeroes())
	h := findAs[*hero](t, lvl, "h")
	h.Inventory[1].Count = 5

	patched, restored := loadHero(t, after)
	restoreWhole(t, patched, gameOf(t, lvl))
	equal(t, carried(restored.Inventory), "sword*1 potion*5")

	reloadWith(t, lvl, folder, "a.xml", `<level><hero name="h" `+after+`/></level>`)
	equal(t, carried(h.Inventory), "sword*1 potion*5")
	lvl.Reset()
	equal(t, carried(h.Inventory), "axe*1")
}

func TestASaveGameLeavesOutAListWhenPlayChangedAnother(t *testing.T) {
	lvl, h := loadHero(t, `inventory.length="1" inventory.0.item="sword"`)
	h.Worn["head"] = stack{Item: "cap"}
	equal(t, strings.Contains(gameOf(t, lvl).String(), `inventory.0.item="`), false)
}

func withLoot(members, list, objects string) files {
	return files{
		"a.xml":       "<level>" + objects + "</level>",
		"classes.xml": `<classes><record name="drop">` + members + `</record><class name="chest"><property type="list" of="drop" ` + list + `/></class></classes>`,
	}
}

func TestASaveGameFollowsFormerNamesOfAListAndItsMembers(t *testing.T) {
	lvl := withLoot(`<property name="item"/><property name="weight"/>`, `name="loot"`, `<chest name="c"/>`).load(t, quiet())
	must(t, lvl.Set("c.loot.1.item", "gem"))
	must(t, lvl.Set("c.loot.1.weight", "3"))
	later := withLoot(`<property name="ware" was="item"/>`, `name="spoils" was="loot"`, `<chest name="c"/>`).load(t, quiet())
	skipped, err := later.Restore(gameOf(t, lvl))
	must(t, err)
	equal(t, get(t, later, "c.spoils.1.ware"), "gem")
	equal(t, len(skipped), 1)
	equal(t, strings.Contains(messages(skipped), "loot.1.weight"), true)
}

func TestAReloadOfARecordKeepsPlay(t *testing.T) {
	folder := withLoot(`<property name="item"/>`, `name="loot"`, `<chest name="c" loot.0.item="key"/>`).onDisk(t)
	lvl := open(t, folder, quiet())
	must(t, lvl.Set("c.loot.1.item", "gem"))
	reloadWith(t, lvl, folder, "classes.xml", withLoot(`<property name="item"/><property name="count" default="4"/>`, `name="loot"`, ``)["classes.xml"])
	equal(t, get(t, lvl, "c.loot.1.item"), "gem")
	equal(t, get(t, lvl, "c.loot.1.count"), "4")
}

func TestATransientMemberIsNotSaved(t *testing.T) {
	lvl := withLoot(`<property name="item"/><property name="glow" flags="transient"/>`, `name="loot"`, `<chest name="c"/>`).load(t, quiet())
	must(t, find(t, lvl, "c").Properties().Set("loot", []struct{ Item, Glow string }{{"gem", "bright"}}))
	for _, text := range []string{gameOf(t, lvl).String(), saved(t, lvl)} {
		equal(t, strings.Contains(text, "gem"), true)
		equal(t, strings.Contains(text, "bright"), false)
	}
}

func TestAnOverlayChangesAListAndItsRecord(t *testing.T) {
	game := withLoot(`<property name="item"/><property name="count" default="1"/>`, `name="loot"`, `<chest name="c" template="rich"/>`)
	game["templates.xml"] = `<templates><template name="rich" loot.0.item="gold" loot.1.item="gem"/></templates>`
	game["hard/templates.xml"] = `<templates><template name="rich" loot.1.item="stone"/></templates>`
	game["hard/classes.xml"] = `<classes><record name="drop"><property name="count" default="0"/></record></classes>`
	game["hard/a.xml"] = `<patch><override target="c"><properties loot.2.item="trap"/></override></patch>`
	options := quiet()
	options.Overlays, options.Strict = []string{"hard"}, true
	lvl := game.load(t, options)
	type drop struct{ Item, Count string }
	equal(t, fmt.Sprint(bag.Get[[]drop](find(t, lvl, "c"), "loot")), "[{gold 0} {stone 0} {trap 0}]")
}

func TestAParameterSetsAMember(t *testing.T) {
	game := heroes(`<instance file="p.xml" gift="orb"/>`)
	game["p.xml"] = `<level><parameter name="gift" sets="h.inventory.2.item"/><hero name="h" template="squire"/></level>`
	lvl := game.load(t, withHeroes())
	h := findAs[*hero](t, lvl, "h")
	equal(t, carried(h.Inventory), "sword*1 potion*3 orb*1")
	must(t, lvl.Set("/level/instance[1].gift", "rod"))
	equal(t, carried(h.Inventory), "sword*1 potion*3 rod*1")
}

func TestAMemberIsPushedIntoItsTemplate(t *testing.T) {
	folder := heroes(`<hero name="h" template="squire" inventory.2.item="gem"/><hero name="twin" template="squire"/>`).onDisk(t)
	lvl := open(t, folder, withHeroes())
	h, twin := findAs[*hero](t, lvl, "h"), findAs[*hero](t, lvl, "twin")
	edit(t, lvl, func(e *level.Edit) error { return e.PushToTemplate(h, "inventory.2.item") })
	equal(t, carried(h.Inventory), "sword*1 potion*3 gem*1")
	equal(t, carried(twin.Inventory), "sword*1 potion*3 gem*1")
	equal(t, lvl.Blueprint().Undo(), true)
	equal(t, carried(twin.Inventory), "sword*1 potion*3")
	equal(t, carried(h.Inventory), "sword*1 potion*3 gem*1")
}

func TestAWholeListIsNotPushed(t *testing.T) {
	lvl := open(t, heroes(`<hero name="h" template="squire" inventory.2.item="gem"/>`).onDisk(t), withHeroes())
	h := findAs[*hero](t, lvl, "h")
	fails(t, lvl.Blueprint().Edit("", func(e *level.Edit) error { return e.PushToTemplate(h, "inventory") }), "push its parts")
	equal(t, carried(h.Inventory), "sword*1 potion*3 gem*1")
}

func TestADuplicateHasItsOwnList(t *testing.T) {
	lvl, h := loadHero(t, `template="squire" inventory.2.item="gem" inventory.2.owner="h"`)
	var twin *hero
	edit(t, lvl, func(e *level.Edit) error {
		o, err := e.Duplicate(h)
		twin, _ = o.(*hero)
		return err
	})
	h.Inventory[0].Item = "axe"
	equal(t, carried(twin.Inventory), "sword*1 potion*3 gem*1")
	equal(t, level.Ref(twin, "inventory.2.owner"), level.Object(twin))
}

func TestCommitMakesAPlayedListTheBlueprint(t *testing.T) {
	lvl, h := loadHero(t, `template="squire"`)
	h.Inventory = h.Inventory[1:]
	must(t, lvl.Commit())
	h.Inventory = nil
	lvl.Reset()
	equal(t, carried(h.Inventory), "potion*3")
}

func TestASaveGameRestoresAMembersReferenceToASpawnedObject(t *testing.T) {
	lvl, h := loadHero(t, ``)
	pet := spawn(t, lvl, nil, "hero", level.Values{"speed": "7"})
	must(t, h.Set("inventory.0.owner", pet))
	h.Inventory = append(h.Inventory, stack{Item: "gem"})
	later := heroes(`<hero/><hero name="h"/>`).load(t, withHeroes())
	restoreWhole(t, later, gameOf(t, lvl))
	equal(t, level.Ref(find(t, later, "h"), "inventory.0.owner").Properties().Float("speed"), 7)
}

func TestTheLongestListSurvivesASaveGameAndALongerOneIsReported(t *testing.T) {
	const longest = 4096
	lvl, h := loadHero(t, ``)
	h.Inventory = make([]stack, longest)
	h.Inventory[longest-1].Item = "last"
	later, restored := loadHero(t, ``)
	restoreWhole(t, later, gameOf(t, lvl))
	equal(t, restored.Inventory[longest-1].Item, "last")

	h.Inventory = append(h.Inventory, stack{})
	gameOf(t, lvl)
	equal(t, strings.Contains(messages(lvl.Diagnostics()), "more than the limit of 4096 items"), true)
}

func TestANaNInASpawnedObjectCostsOnlyItself(t *testing.T) {
	lvl, _ := loadHero(t, ``)
	spawn(t, lvl, nil, "hero", level.Values{"name": "new", "template": "squire"})
	findAs[*hero](t, lvl, "new").Speed = math.NaN()
	path := filepath.Join(t.TempDir(), "game.xml")
	must(t, lvl.SaveGameTo(path))
	client, _ := loadHero(t, ``)
	sendUpdate(t, lvl, client, level.Server, 0)
	equal(t, carried(findAs[*hero](t, client, "new").Inventory), "sword*1 potion*3")
	fails(t, lvl.Commit(), "hero.speed")
}

func TestAClientCannotAddKeysWithoutEnd(t *testing.T) {
	var members strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&members, `<property name="m%d"/>`, i)
	}
	game := withLoot(members.String(), `name="loot" flags="client"`, `<chest name="c"/>`)
	game["classes.xml"] = strings.Replace(game["classes.xml"], `"list"`, `"map"`, 1)
	server, client := game.load(t, quiet()), game.load(t, quiet())
	for key := range 300 {
		must(t, client.Set(fmt.Sprintf("c.loot.%d.m0", key), "x"))
	}
	update, _, err := client.Update(level.Client, 0)
	must(t, err)
	_, err = server.Apply(update, level.Client)
	fails(t, err, "too many items")
}
