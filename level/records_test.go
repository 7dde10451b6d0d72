package level_test

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"
	"pgregory.net/rapid"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/level"
)

type charm struct {
	Power float64 `prop:",default=1"`
}

type stack struct {
	Item   string
	Count  int `prop:",default=1"`
	Charms []charm
	Owner  string `prop:",type=ref"`
}

type hero struct {
	bag.Bag
	Speed     float64          `prop:",server"`
	Inventory []stack          `prop:",server"`
	Worn      map[string]stack `prop:",client"`

	inventoryChanges int
}

func (h *hero) LoadProperties() {
	if h.Changed("inventory") {
		h.inventoryChanges++
	}
}

func withHeroes() level.Options {
	options := quiet()
	level.RegisterIn(options.Registry, func() *hero {
		h := new(hero)
		bag.Declare(h, "hero", h)
		return h
	})
	return options
}

const heroTemplates = `<templates>
  <template name="squire" inventory.0.item="sword" inventory.1.item="potion" inventory.1.count="03" worn.head.item="cap"/>
  <template name="knight" extends="squire" inventory.2.item="lance"/>
  <template name="beggar" extends="squire" inventory.length="1" worn.keys=""/>
  <template name="heir" extends="beggar" inventory.1.count="9"/>
</templates>`

func heroes(objects string) files {
	return files{"a.xml": "<level>" + objects + "</level>", "templates.xml": heroTemplates}
}

func loadHero(t tester, attributes string) (*level.Level, *hero) {
	lvl := heroes(`<hero name="h" `+attributes+`/>`).load(t, withHeroes())
	return lvl, findAs[*hero](t, lvl, "h")
}

// carried spells an inventory as "sword*1 potion*3".
func carried(stacks []stack) string {
	var words []string
	for _, s := range stacks {
		words = append(words, fmt.Sprintf("%s*%d", s.Item, s.Count))
	}
	return strings.Join(words, " ")
}

func gameOf(t tester, lvl *level.Level) *bytes.Buffer {
	var game bytes.Buffer
	must(t, lvl.SaveGame(&game))
	return &game
}

func restoreWhole(t tester, lvl *level.Level, game *bytes.Buffer) {
	skipped, err := lvl.Restore(game)
	must(t, err)
	equal(t, messages(skipped), "")
}

func TestEachLayerMayChangeAddToOrShortenAList(t *testing.T) {
	for attributes, want := range map[string]string{
		``:                  "",
		`template="squire"`: "sword*1 potion*3",
		`template="knight"`: "sword*1 potion*3 lance*1",
		`template="beggar"`: "sword*1",
		`template="heir"`:   "sword*1 potion*9",
		`template="squire" inventory.1.count="7"`:              "sword*1 potion*7",
		`template="squire" inventory.3.item="gem"`:             "sword*1 potion*3 *1 gem*1",
		`template="squire" inventory.length="1"`:               "sword*1",
		`template="squire" inventory.length="3"`:               "sword*1 potion*3 *1",
		`template="squire" inventory=""`:                       "",
		`template="knight" inventory="" inventory.0.count="2"`: "sword*2",
		`Inventory.0.Item="gem"`:                               "gem*1",
	} {
		t.Run(attributes, func(t *testing.T) {
			_, h := loadHero(t, attributes)
			equal(t, carried(h.Inventory), want)
			equal(t, h.Int("inventory.length"), len(h.Inventory))
			equal(t, carried(bag.Get[[]stack](h, "inventory")), want)
		})
	}
}

func TestAnItemBeyondTheLengthCannotBeRead(t *testing.T) {
	lvl, h := loadHero(t, `template="squire"`)
	equal(t, h.Int("inventory.1.count"), 3)
	must(t, h.Set("inventory.length", 1))
	_, err := lvl.Get("h.inventory.1.count")
	fails(t, err, "no item", "inventory.1.count")
	equal(t, h.Int("inventory.1.count"), 0)
	_, err = lvl.Get("h.inventory")
	fails(t, err, "read its parts")
}

func TestMistakesInAListAreReported(t *testing.T) {
	for attributes, want := range map[string]string{
		`inventory.4.cuont="2"`:                       `did you mean "inventory.4.count"`,
		`inventroy.0.item="x"`:                        `did you mean "inventory.0.item"`,
		`inventory.lenght="2"`:                        `did you mean "inventory.length"`,
		`inventory.01.item="x"`:                       `no property "inventory.01.item"`,
		`inventory.0.charms.2.powr="2"`:               `did you mean "inventory.0.charms.2.power"`,
		`worn.head.iten="x"`:                          `did you mean "worn.head.item"`,
		`inventory.0.count="many"`:                    `hero.inventory.0.count: "many"`,
		`inventory.length="99999999"`:                 `above the maximum of 4096`,
		`inventory="sword"`:                           `set its parts, such as inventory.0.item`,
		`inventory.length="1" inventory.1.item="gem"`: `it is ignored, since inventory.length is "1"`,
		`inventory.0.owner="nobody"`:                  `hero.inventory.0.owner`,
	} {
		t.Run(attributes, func(t *testing.T) {
			lvl, _ := loadHero(t, attributes)
			if got := messages(lvl.Check()); !strings.Contains(got, want) {
				t.Errorf("got %q, want it to say %q", got, want)
			}
		})
	}
}

func TestReadsSeeWhatTheGameHasDoneToABoundList(t *testing.T) {
	_, h := loadHero(t, `template="squire"`)
	h.Inventory = append(h.Inventory[1:], stack{Item: "a"}, stack{Item: "b"}, stack{Item: "c"}, stack{Item: "d", Count: 5})
	delete(h.Worn, "head")
	equal(t, h.Int("inventory.length"), 5)
	equal(t, h.String("inventory.0.item"), "potion")
	equal(t, h.Int("inventory.4.count"), 5)
	equal(t, h.String("worn.keys"), "")
	equal(t, carried(bag.Get[[]stack](h, "inventory")), carried(h.Inventory))
	_, err := bag.Lookup(h, "worn.head.item")
	fails(t, err, "no item")
	listed := slices.Collect(bag.List(h))
	equal(t, slices.ContainsFunc(listed, func(v bag.Value) bool { return v.Name == "inventory.4.item" && v.Text == "d" }), true)
}

func TestSettingAMemberKeepsTheGamesOtherChangesAndRunsTheHookOnce(t *testing.T) {
	_, h := loadHero(t, `template="squire"`)
	h.Inventory, h.inventoryChanges = append(h.Inventory[1:], h.Inventory[1]), 0
	must(t, h.Set("inventory.2.item", "gem"))
	equal(t, carried(h.Inventory), "potion*3 potion*3 gem*1")
	equal(t, h.inventoryChanges, 1)
	must(t, h.Set("speed", 2))
	equal(t, h.inventoryChanges, 1)
	must(t, h.Unset("inventory"))
	equal(t, carried(h.Inventory), "sword*1 potion*3")
}

func TestAWholeListIsSetOrRefusedWhole(t *testing.T) {
	_, h := loadHero(t, `template="knight"`)
	must(t, h.Set("inventory", []stack{{Item: "gem", Count: 2}}))
	equal(t, carried(h.Inventory), "gem*2")
	fails(t, h.Set("inventory", []stack{{Item: "orb"}, {Charms: []charm{{math.NaN()}}}}), "inventory.1.charms.0.power")
	equal(t, carried(h.Inventory), "gem*2")
}

func TestASavedListDoesNotMixWithAPatchedTemplate(t *testing.T) {
	lvl, h := loadHero(t, `template="squire"`)
	h.Inventory[1].Count--
	patched := heroes(`<hero name="h" template="squire"/>`)
	patched["templates.xml"] = `<templates><template name="squire" inventory.0.item="axe" inventory.0.charms.0.power="5" inventory.2.item="map"/></templates>`
	later := patched.load(t, withHeroes())
	restoreWhole(t, later, gameOf(t, lvl))
	h = findAs[*hero](t, later, "h")
	equal(t, carried(h.Inventory), "sword*1 potion*2")
	equal(t, len(h.Inventory[0].Charms), 0)
}

func TestAListThatPlayLeftAloneIsNotSaved(t *testing.T) {
	lvl, h := loadHero(t, `template="squire" inventory.0.charms.1.power=".5"`)
	gameOf(t, lvl)
	v, err := bag.Lookup(h, "inventory.1.count")
	must(t, err)
	equal(t, v.Layer, bag.Template)
}

func TestAnEditOfAListIsSparseAndCanBeUndone(t *testing.T) {
	lvl, h := loadHero(t, `template="squire" inventory.length="1"`)
	edit(t, lvl, func(e *level.Edit) error { return e.Set(h, "inventory.2.item", "gem") })
	equal(t, saved(t, lvl.Blueprint()), `<level><hero name="h" template="squire" inventory.length="3" inventory.2.item="gem"/></level>`)
	edit(t, lvl, func(e *level.Edit) error { return e.Set(h, "inventory.length", 2) })
	equal(t, saved(t, lvl.Blueprint()), `<level><hero name="h" template="squire" inventory.length="2"/></level>`)
	edit(t, lvl, func(e *level.Edit) error { return e.Set(h, "inventory", []stack{{Item: "orb", Count: 4}}) })
	equal(t, carried(h.Inventory), "orb*4")
	for _, want := range []string{"sword*1 potion*3", "sword*1 potion*3 gem*1", "sword*1"} {
		equal(t, lvl.Blueprint().Undo(), true)
		equal(t, carried(h.Inventory), want)
	}
}

func TestAReloadReachesAListUnlessPlayHasChangedIt(t *testing.T) {
	folder := heroes(`<hero name="idle" template="squire"/><hero name="busy" template="squire"/>`).onDisk(t)
	lvl := open(t, folder, withHeroes())
	idle, busy := findAs[*hero](t, lvl, "idle"), findAs[*hero](t, lvl, "busy")
	busy.Inventory = busy.Inventory[:1]
	rewrite := func(name, text string) {
		must(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
		_, err := lvl.Reload()
		must(t, err)
	}
	rewrite("templates.xml", `<templates><template name="squire" inventory.0.item="axe" inventory.2.item="map"/></templates>`)
	equal(t, carried(idle.Inventory), "axe*1 *1 map*1")
	equal(t, carried(busy.Inventory), "sword*1")
	rewrite("a.xml", `<level><hero name="idle" template="squire" inventory.length="1"/><hero name="busy"/></level>`)
	equal(t, carried(idle.Inventory), "axe*1")
	equal(t, carried(busy.Inventory), "sword*1")
}

func TestAPrefabsListCanBeOverriddenAndExplained(t *testing.T) {
	game := heroes(`<instance file="p.xml"><override target="h"><properties inventory.0.count="4"/></override></instance>`)
	game["p.xml"] = `<level><hero name="h" template="squire" inventory.2.item="key"/></level>`
	lvl := game.load(t, withHeroes())
	h := findAs[*hero](t, lvl, "h")
	equal(t, carried(h.Inventory), "sword*4 potion*3 key*1")
	origins, err := bag.Explain(h, "inventory.length")
	must(t, err)
	winner := origins[len(origins)-1]
	equal(t, winner.Text, "3")
	equal(t, winner.Layer, bag.Prefab)
}

func TestAReferenceInARecordFollowsARename(t *testing.T) {
	lvl := heroes(`<hero name="h"/><hero name="smith"/>`).load(t, withHeroes())
	h, smith := findAs[*hero](t, lvl, "h"), find(t, lvl, "smith")
	edit(t, lvl, func(e *level.Edit) error { return e.Set(smith, "name", "forger") })
	edit(t, lvl, func(e *level.Edit) error { return e.Set(h, "inventory.0.owner", smith) })
	edit(t, lvl, func(e *level.Edit) error { return e.Set(smith, "name", "tinker") })
	equal(t, h.Inventory[0].Owner, "tinker")
	equal(t, level.Ref(h, "inventory.0.owner"), smith)
}

func TestASpawnTakesAList(t *testing.T) {
	lvl, _ := loadHero(t, ``)
	o := spawn(t, lvl, nil, "hero", level.Values{"name": "new", "template": "squire", "inventory.2.item": "a", "inventory.3.item": "b"})
	equal(t, carried(bag.Get[[]stack](o, "inventory")), "sword*1 potion*3 a*1 b*1")
	later, _ := loadHero(t, ``)
	restoreWhole(t, later, gameOf(t, lvl))
	equal(t, carried(findAs[*hero](t, later, "new").Inventory), "sword*1 potion*3 a*1 b*1")
}

func sendUpdate(t tester, from, to *level.Level, as level.Role, since level.Version) level.Version {
	update, next, err := from.Update(as, since)
	must(t, err)
	skipped, err := to.Apply(update, as)
	must(t, err)
	equal(t, messages(skipped), "")
	return next
}

func TestAClientMayChangeOnlyItsOwnList(t *testing.T) {
	server, onServer := loadHero(t, `template="squire"`)
	client, onClient := loadHero(t, `template="squire"`)
	onClient.Worn["feet"] = stack{Item: "boots"}
	onClient.Inventory = nil
	sendUpdate(t, client, server, level.Client, 0)
	equal(t, onServer.Worn["feet"].Item, "boots")
	equal(t, carried(onServer.Inventory), "sword*1 potion*3")
}

// Whatever a game does to its lists, a save game, an update and a saved level all give the
// same, and a reset gives what was loaded.
func TestListsSurviveAnyPlay(t *testing.T) {
	stacks := rapid.Custom(func(t *rapid.T) stack {
		s := stack{Item: rapid.SampledFrom([]string{"", "sword", "a b"}).Draw(t, "item"), Count: rapid.IntRange(0, 3).Draw(t, "count")}
		for range rapid.IntRange(0, 2).Draw(t, "charms") {
			s.Charms = append(s.Charms, charm{float64(rapid.IntRange(0, 2).Draw(t, "power"))})
		}
		return s
	})
	keys := rapid.SampledFrom([]string{"head", "Head", "", "a.b", "50%", "left hand", "keys", "é\x01"})
	state := func(h *hero) string { return fmt.Sprintf("%+v %+v", h.Inventory, h.Worn) }
	rapid.Check(t, func(t *rapid.T) {
		const attributes = `template="knight" inventory.1.charms.1.power="2"`
		lvl, h := loadHero(t, attributes)
		client, onClient := loadHero(t, attributes)
		loaded, version := state(h), level.Version(0)
		for range rapid.IntRange(1, 8).Draw(t, "steps") {
			at := rapid.IntRange(0, len(h.Inventory)).Draw(t, "at")
			switch rapid.IntRange(0, 7).Draw(t, "step") {
			case 0:
				h.Inventory = slices.Insert(h.Inventory, at, stacks.Draw(t, "stack"))
			case 1:
				h.Inventory = slices.Delete(h.Inventory, at, min(at+1, len(h.Inventory)))
			case 2:
				h.Worn[keys.Draw(t, "key")] = stacks.Draw(t, "stack")
			case 3:
				delete(h.Worn, keys.Draw(t, "key"))
			case 4:
				must(t, h.Set(fmt.Sprintf("inventory.%d.count", at), 8))
				equal(t, h.Inventory[at].Count, 8)
			case 5:
				must(t, h.Set("inventory.length", at))
				equal(t, len(h.Inventory), at)
			case 6:
				before := state(h)
				if err := setIn(lvl, h, fmt.Sprintf("inventory.%d.charms.1.power", at), 7); err != nil {
					fails(t, err, "play has changed which items")
					equal(t, before != loaded, true)
					equal(t, state(h), before)
					continue
				}
				equal(t, h.Inventory[at].Charms[1].Power, 7)
				equal(t, lvl.Blueprint().Undo(), true)
				equal(t, state(h), before)
			default:
				version = sendUpdate(t, lvl, client, level.Server, version)
			}
		}
		played := state(h)
		sendUpdate(t, lvl, client, level.Server, version)
		equal(t, state(onClient), played)
		restored, again := loadHero(t, attributes)
		restoreWhole(t, restored, gameOf(t, lvl))
		equal(t, state(again), played)
		reread := files{"a.xml": saved(t, lvl), "templates.xml": heroTemplates}.load(t, withHeroes())
		equal(t, state(findAs[*hero](t, reread, "h")), played)
		equal(t, messages(reread.Check()), "")
		lvl.Reset()
		equal(t, state(h), loaded)
	})
}

func TestANaNCostsOnlyItsOwnValue(t *testing.T) {
	options := withHeroes()
	core, logs := observer.New(zap.WarnLevel)
	options.Logger = zap.New(core)
	lvl := heroes(`<hero name="h" speed="2"/>`).load(t, options)
	h := findAs[*hero](t, lvl, "h")
	h.Speed = math.NaN()
	h.Inventory = []stack{{Item: "gem", Count: 4, Charms: []charm{{math.NaN()}, {math.Inf(1)}}}}

	restored, fromSave := loadHero(t, `speed="2"`)
	restoreWhole(t, restored, gameOf(t, lvl))
	client, fromUpdate := loadHero(t, `speed="2"`)
	sendUpdate(t, lvl, client, level.Server, 0)
	for _, copied := range []*hero{fromSave, fromUpdate} {
		equal(t, copied.Speed, 2)
		equal(t, carried(copied.Inventory), "gem*4")
		equal(t, copied.Inventory[0].Charms[0].Power, 1)
		equal(t, copied.Inventory[0].Charms[1].Power, math.Inf(1))
	}
	equal(t, logs.FilterMessageSnippet("hero.speed: NaN").Len(), 1)
	equal(t, logs.FilterMessageSnippet("hero.inventory.0.charms.0.power: NaN").Len(), 1)
	equal(t, len(lvl.Diagnostics()), 2)
	h.Speed, h.Inventory = 3, nil
	equal(t, messages(lvl.Diagnostics()), "")
}

func TestATemplatesOldKeyIsANoteUntilItIsMended(t *testing.T) {
	game := heroes(`<hero name="h"/><group template="loose"/>`)
	game["templates.xml"] = `<templates><template name="fast" sped="2" inventory.3.item="x"/><template name="loose" any="1"/></templates>`
	folder, options := game.onDisk(t), withHeroes()
	core, logs := observer.New(zap.InfoLevel)
	options.Logger, options.Strict = zap.New(core), true
	lvl := open(t, folder, options)
	equal(t, len(lvl.Diagnostics()), 1)
	equal(t, lvl.Diagnostics()[0].Severity, diag.Note)
	equal(t, logs.FilterMessageSnippet(`no class has the key "sped" of template "fast", which is ignored; did you mean "speed"?`).Len(), 1)

	must(t, os.WriteFile(filepath.Join(folder, "templates.xml"), []byte(`<templates><template name="fast" pace="2"/><template name="loose"/></templates>`), 0o600))
	_, err := lvl.Reload()
	must(t, err)
	equal(t, len(lvl.Diagnostics()), 1)
	equal(t, logs.FilterMessageSnippet(`"pace"`).Len(), 1)
}
