package level_test

import (
	"strings"
	"testing"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

const home = `<level>
	<knight name="hero" max="30" serial="7">
		<crate name="sword" template="steel" target="sheath"/>
		<crate name="sheath" target="anvil"/>
	</knight>
	<crate name="anvil"/>
	<crate name="pet"/>
</level>`

func away() files {
	return game(`<level><group name="hall"/><crate name="anvil"/><crate name="sheath"/></level>`)
}

func TestATravellerKeepsItsPointersValuesAndReferences(t *testing.T) {
	from, to := game(home).load(t, withKnights()), away().load(t, withKnights())
	hero, sword, sheath, pet := findAs[*knight](t, from, "hero"), find(t, from, "sword"), find(t, from, "sheath"), find(t, from, "pet")
	hero.HP = 12
	must(t, pet.Properties().Set("target", hero))
	must(t, from.Set("anvil.target", hero))
	left, came := record(from), record(to)
	hero.heard()

	must(t, to.Bring(nil, sword, hero, pet))
	equal(t, left(), "changed hero hp; removed hero; removed sword; removed sheath; removed pet")
	equal(t, came(), "added hero; added sword; added sheath; added pet")
	equal(t, hero.heard(), "restore")
	equal(t, findAs[*knight](t, to, "hero"), hero)
	equal(t, level.Of(sword), to)
	equal(t, hero.HP, 12)
	equal(t, level.Ref(sword, "target"), sheath)
	equal(t, level.Ref(pet, "target"), level.Object(hero))
	equal(t, sheath.Properties().String("target"), "")
	equal(t, level.Ref(find(t, from, "anvil"), "target"), nil)

	later := away().load(t, withKnights())
	restoreCleanly(t, later, saveGame(t, to))
	equal(t, dump(later), dump(to))
	equal(t, findAs[*knight](t, later, "hero").Serial, 7)

	from.Reset()
	equal(t, dump(from), dump(game(home).load(t, withKnights())))
	equal(t, level.Of(hero), to)
	equal(t, hero.HP, 12)
}

func TestATravellerKeepsItsFixedValuesOverManyJourneys(t *testing.T) {
	first, second := game(home).load(t, withKnights()), away().load(t, withKnights())
	for range 3 {
		must(t, second.Bring(nil, find(t, first, "hero")))
		restoreCleanly(t, second, saveGame(t, second))
		must(t, second.Revert())
		must(t, first.Bring(nil, find(t, second, "hero")))
		restoreCleanly(t, first, saveGame(t, first))
	}
	equal(t, findAs[*knight](t, first, "hero").Serial, 7)
}

func TestATravellerOutlastsItsParent(t *testing.T) {
	const patched = `<level><crate name="anvil"/></level>`
	to, patch := patchable(t, away())
	hero := find(t, game(home).load(t, withKnights()), "hero")
	must(t, to.Bring(find(t, to, "hall"), hero))

	later := game(patched).load(t, withKnights())
	restoreCleanly(t, later, saveGame(t, to))
	equal(t, later.Path(find(t, later, "sword")), "/level/knight[1]/crate[1]")
	patch("a.xml", patched)
	equal(t, to.Path(hero), "/level/knight[1]")
}

func TestATravellerOutlastsAVehicleWhosePrefabIsGone(t *testing.T) {
	to := away().load(t, withKnights())
	spawn(t, to, nil, "instance", level.Values{"file": "tower.xml"})
	must(t, to.Bring(find(t, to, "top"), find(t, game(home).load(t, withKnights()), "hero")))
	patched := away()
	delete(patched, "tower.xml")
	later := patched.load(t, withKnights())
	skipped, err := later.Restore(strings.NewReader(saveGame(t, to)))
	must(t, err)
	equal(t, len(skipped), 1)
	find(t, later, "hero/sword")
}

func TestATravellingInstanceKeepsItsPrefab(t *testing.T) {
	f := game(`<level><instance name="t" file="tower.xml"><remove target="base"/></instance></level>`)
	f["deep/b.xml"] = `<level/>`
	second := func() *level.Level {
		lvl, err := level.Load(f.fs(), "deep/b.xml", withKnights())
		must(t, err)
		return lvl
	}
	from, to := f.load(t, withKnights()), second()
	lamp := find(t, from, "lamp")
	must(t, lamp.Properties().Set("friction", 0.1))
	spawn(t, from, lamp, "crate", level.Values{"name": "moth"})
	must(t, to.Bring(nil, find(t, from, "t")))
	equal(t, find(t, to, "t/lamp"), lamp)
	equal(t, get(t, to, "t.file"), "../tower.xml")

	f["tower.xml"] = strings.Replace(tower, `name="lamp"`, `name="lamp" density="3"`, 1)
	later := second()
	restoreCleanly(t, later, saveGame(t, to))
	equal(t, get(t, later, "lamp.density"), "3")
	equal(t, get(t, later, "lamp.friction"), "0.1")
	find(t, later, "lamp/moth")
	_, err := later.Find("base")
	fails(t, err, "base")
}

func TestWhatLeavesItsPrefabTakesItsValuesAlong(t *testing.T) {
	for _, traveller := range []string{"t", "base"} {
		from := game(`<level><instance name="t" file="tower.xml"/></level>`).load(t, withKnights())
		noPrefab := files{"a.xml": `<level/>`, "templates.xml": materials}
		to, later := noPrefab.load(t, withKnights()), noPrefab.load(t, withKnights())
		must(t, to.Bring(nil, find(t, from, traveller)))
		restoreCleanly(t, later, saveGame(t, to))
		equal(t, get(t, later, "base.friction"), "0.7")
		equal(t, dump(later), dump(to))
	}
}

func TestTransientAndStreamedOutChildrenTravelAsSuch(t *testing.T) {
	from, to := game(home).load(t, withKnights()), away().load(t, withKnights())
	hero, sword := find(t, from, "hero"), find(t, from, "sword")
	aura, err := level.SpawnTransient[*crate](from, hero, "crate", level.Props{"name": "aura"})
	must(t, err)
	must(t, from.StreamOut(sword))
	must(t, to.Bring(nil, hero))
	equal(t, level.Of(aura), to)
	equal(t, strings.Contains(saveGame(t, to), "aura"), false)
	equal(t, len(from.StreamedOut()), 0)
	must(t, to.StreamIn(sword))
	equal(t, level.Ref(sword, "target"), find(t, to, "hero/sheath"))
}

func TestClientsFollowATraveller(t *testing.T) {
	servers := [...]*level.Level{game(home).load(t, withKnights()), away().load(t, withKnights())}
	clients := [...]*level.Level{game(home).load(t, withKnights()), away().load(t, withKnights())}
	ticks := [...]func(){ticker(t, servers[0], clients[0]), ticker(t, servers[1], clients[1])}
	hero := findAs[*knight](t, servers[0], "hero")
	for journey := range 4 {
		hero.HP = journey + 1
		ticks[0]()
		ticks[1]()
		to := (journey + 1) % 2
		must(t, servers[to].Bring(nil, hero))
		ticks[0]()
		ticks[1]()
		equal(t, findAs[*knight](t, clients[to], "hero").HP, journey+1)
		_, err := clients[1-to].Find("hero")
		fails(t, err, "hero")
	}
}

func TestAClientCannotPassForATraveller(t *testing.T) {
	server := game(home).load(t, withKnights())
	const update = `<update version="1" level="a" from="client" source="x" since="0" until="1"><object class="group" name="nowhere">` +
		`<object class="knight" name="hero" travelled="true"><set max="99"/></object></object></update>`
	_, err := server.Apply([]byte(update), level.Client)
	must(t, err)
	equal(t, get(t, server, "hero.max"), "30")
}

func TestAJourneyThatIsRefusedMovesNothing(t *testing.T) {
	from := game(home).load(t, withKnights())
	hero, pet, before := findAs[*knight](t, from, "hero"), find(t, from, "pet"), dump(from)
	to := away().load(t, withKnights())
	fails(t, files{"a.xml": `<level/>`}.load(t, withKnights()).Bring(nil, pet, hero), "/level/knight[1]", `no template "steel"`)
	fails(t, to.Bring(nil, pet, from.Root()), "root")
	fails(t, to.Bring(nil, pet, find(t, to, "hall")), "not in the level")
	fails(t, to.Bring(nil, new(bag.Bag)), "in no level")
	fails(t, from.Bring(nil, pet), "already")
	fails(t, to.Bring(nil, find(t, game(home).load(t, quiet()), "hero")), "another Go type")
	hero.inHook = func() { fails(t, to.Bring(nil, hero), "its own LoadProperties") }
	from.Reset()
	equal(t, dump(from), before)
	equal(t, dump(to), dump(away().load(t, withKnights())))
}

func TestUndoInTheLevelThatWasLeftSparesTheTraveller(t *testing.T) {
	from, to := game(home).load(t, withKnights()), away().load(t, withKnights())
	hero := findAs[*knight](t, from, "hero")
	edit(t, from, func(e *level.Edit) error { return e.Set(hero, "max", 40) })
	must(t, to.Bring(nil, hero))
	from.Blueprint().Undo()
	equal(t, hero.Max, 40)
	equal(t, saved(t, from.Blueprint()), home)
}
