package level_test

import (
	"bytes"
	"maps"
	"slices"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

type ware struct {
	bag.Bag
	Price int
}

type carriedWare struct {
	Item  *ware   `prop:",in=items.xml"`
	From  *hunter `prop:""`
	Count int
}

type hunter struct {
	bag.Bag
	Prey   *hunter       `prop:",server"`
	Home   level.Object  `prop:""`
	Weapon *ware         `prop:",in=items.xml,server"`
	Pack   []carriedWare `prop:",server"`

	priceInHook int
}

func (h *hunter) LoadProperties() {
	if h.Weapon != nil {
		h.priceInHook = h.Weapon.Price
	}
}

func hunting() level.Options {
	options := quiet()
	level.RegisterIn(options.Registry, func() *ware {
		w := new(ware)
		bag.Declare(w, "ware", w)
		return w
	})
	level.RegisterIn(options.Registry, func() *hunter {
		h := new(hunter)
		bag.Declare(h, "hunter", h)
		return h
	})
	return options
}

const hunt = `<level>
	<hunter name="ann" prey="bob" home="camp" weapon="sword" pack.0.item="potion" pack.0.from="bob" pack.1.item="iron"/>
	<hunter name="bob"/>
	<group name="camp"/>
</level>`

type huntingParty struct {
	fsys     fstest.MapFS
	lvl      *level.Level
	ann, bob *hunter
}

func newHunt(t tester) huntingParty {
	fsys := files{"maps/a.xml": hunt, "items.xml": `<level><ware name="potion"/><ware name="sword" price="40"/><ware name="iron"/></level>`}.fs()
	lvl := loadFrom(t, fsys, "maps/a.xml", hunting())
	return huntingParty{fsys, lvl, findAs[*hunter](t, lvl, "ann"), findAs[*hunter](t, lvl, "bob")}
}

func (p huntingParty) ware(t tester, name string) *ware {
	w, _ := entry(t, p.lvl, name).(*ware)
	return w
}

func (p huntingParty) spawn(t tester) *hunter {
	h, _ := spawn(t, p.lvl, nil, "hunter", nil).(*hunter)
	return h
}

func (p huntingParty) saveGame(t tester) *bytes.Buffer {
	var saved bytes.Buffer
	must(t, p.lvl.SaveGame(&saved))
	return &saved
}

func (p huntingParty) restore(t tester, saved *bytes.Buffer) {
	skipped, err := p.lvl.Restore(saved)
	must(t, err)
	equal(t, messages(skipped), "")
}

func (p huntingParty) isAsLoaded(t tester) {
	t.Helper()
	equal(t, p.ann.Prey, p.bob)
	equal(t, p.ann.Home, find(t, p.lvl, "camp"))
	equal(t, p.ann.Weapon, p.ware(t, "sword"))
	equal(t, len(p.ann.Pack), 2)
	equal(t, p.ann.Pack[0], carriedWare{Item: p.ware(t, "potion"), From: p.bob})
	equal(t, p.ann.Pack[1], carriedWare{Item: p.ware(t, "iron")})
	equal(t, p.bob.Home, nil)
	equal(t, messages(p.lvl.Diagnostics()), "")
}

func TestFieldsHoldWhatReferencesGive(t *testing.T) {
	p := newHunt(t)
	p.isAsLoaded(t)
	equal(t, p.ann.priceInHook, 40)
	p.saveGame(t)
	equal(t, saved(t, p.lvl), hunt)

	p.ann.Prey, p.ann.Weapon = p.ann, nil
	p.ann.Pack = append(p.ann.Pack[1:], carriedWare{Item: p.ware(t, "sword"), From: p.ann})
	equal(t, get(t, p.lvl, "ann.prey"), "ann")
	equal(t, get(t, p.lvl, "ann.weapon"), "")
	equal(t, get(t, p.lvl, "ann.pack.1.item"), "sword")
	equal(t, level.Ref(p.ann, "pack.1.from"), level.Object(p.ann))
	pack, err := bag.Read[[]carriedWare](p.ann, "pack")
	must(t, err)
	equal(t, pack[1], p.ann.Pack[1])
	p.lvl.Reset()
	p.isAsLoaded(t)

	must(t, p.bob.Set("prey", "ann"))
	must(t, p.bob.Set("pack", []carriedWare{{Item: p.ware(t, "iron"), From: p.ann}}))
	equal(t, p.bob.Prey, p.ann)
	equal(t, p.bob.Pack[0], carriedWare{Item: p.ware(t, "iron"), From: p.ann})
}

func TestFieldIsNilWhileItsObjectIsRemoved(t *testing.T) {
	p := newHunt(t)
	passing := p.spawn(t)
	p.bob.Prey = passing
	must(t, p.lvl.Remove(passing))
	equal(t, p.bob.Prey, nil)

	p.ann.Pack[0].Count = 7
	must(t, p.lvl.Remove(p.bob))
	equal(t, p.ann.Prey, nil)
	equal(t, p.ann.Pack[0], carriedWare{Item: p.ware(t, "potion"), Count: 7})
	equal(t, get(t, p.lvl, "ann.prey"), "bob")
	p.restore(t, p.saveGame(t))
	equal(t, p.ann.Prey, nil)
	equal(t, messages(p.lvl.Diagnostics()), "")
	p.lvl.Reset()
	p.isAsLoaded(t)

	edit(t, p.lvl, func(e *level.Edit) error { return e.Remove(p.bob) })
	equal(t, p.ann.Prey, nil)
	p.lvl.Blueprint().Undo()
	p.isAsLoaded(t)
}

func TestFieldFollowsNames(t *testing.T) {
	p := newHunt(t)
	edit(t, p.lvl, func(e *level.Edit) error { return e.Set(p.bob, "name", "rob") })
	p.isAsLoaded(t)
	must(t, p.bob.Set("name", "robert"))
	equal(t, p.ann.Prey, nil)
	heir := spawn(t, p.lvl, nil, "hunter", level.Values{"name": "rob"})
	equal(t, level.Object(p.ann.Prey), heir)
}

func TestAssignedObjectsSurviveSaveGamesAndUpdates(t *testing.T) {
	p := newHunt(t)
	first, second, third := p.spawn(t), p.spawn(t), p.spawn(t)
	third.Weapon = p.ware(t, "iron")
	p.ann.Prey = second
	p.saveGame(t)
	must(t, p.lvl.Remove(first)) // which shifts the places of the others
	p.ann.Prey = third           // whose address is the one that is stored for the second
	p.ann.Pack = append(p.ann.Pack, carriedWare{Item: p.ware(t, "sword"), From: third, Count: 2})
	equal(t, level.Ref(p.ann, "prey"), level.Object(third))

	check := func(q huntingParty) {
		t.Helper()
		equal(t, q.ann.Prey.Weapon, q.ware(t, "iron"))
		equal(t, len(q.ann.Pack), 3)
		equal(t, q.ann.Pack[2], carriedWare{Item: q.ware(t, "sword"), From: q.ann.Prey, Count: 2})
		equal(t, messages(q.lvl.Diagnostics()), "")
	}
	restored, client := newHunt(t), newHunt(t)
	restored.restore(t, p.saveGame(t))
	check(p)
	check(restored)

	update, since, err := p.lvl.Update(level.Server, 0)
	must(t, err)
	_, err = client.lvl.Apply(update, level.Server)
	must(t, err)
	check(client)

	must(t, p.lvl.Remove(second))
	update, _, err = p.lvl.Update(level.Server, since)
	must(t, err)
	_, err = client.lvl.Apply(update, level.Server)
	must(t, err)
	check(client)
}

func TestAssignmentOutranksAPinWhoseTextIsOutOfDate(t *testing.T) {
	p := newHunt(t)
	first, second := p.spawn(t), p.spawn(t)
	must(t, p.ann.Set("prey", second))
	must(t, p.lvl.Remove(first))
	p.ann.Prey = p.ann
	p.saveGame(t)
	equal(t, p.ann.Prey, p.ann)
}

func TestSetGivesAFieldAnotherObjectUnderTheSameText(t *testing.T) {
	p := newHunt(t)
	first := p.spawn(t)
	must(t, p.ann.Set("prey", first))
	must(t, p.lvl.Remove(first))
	second := p.spawn(t)
	equal(t, p.ann.Prey, nil)
	must(t, p.ann.Set("prey", second))
	equal(t, p.ann.Prey, second)
}

func TestFieldsFollowReloads(t *testing.T) {
	p := newHunt(t)
	p.bob.Weapon = p.ware(t, "potion")
	replaceIn(p.fsys, "maps/a.xml", `<hunter name="bob"/>`, `<hunter name="cy"/><hunter name="bob"/>`)
	reloaded(t, p.lvl)
	p.isAsLoaded(t)
	equal(t, p.bob.Weapon, p.ware(t, "potion"))

	replaceIn(p.fsys, "items.xml", `<ware name="iron"/>`, ``)
	reloaded(t, p.lvl)
	equal(t, p.ann.Pack[1].Item, nil)
	fails(t, p.lvl.Diagnostics(), "pack.1.item", `"iron"`)
	p.ann.Pack[1].Count++
	p.restore(t, p.saveGame(t))
	replaceIn(p.fsys, "items.xml", `</level>`, `<ware name="iron"/></level>`)
	reloaded(t, p.lvl)
	equal(t, p.ann.Pack[1], carriedWare{Item: p.ware(t, "iron"), Count: 1})
	equal(t, messages(p.lvl.Diagnostics()), "")

	replaceIn(p.fsys, "maps/a.xml", `<hunter name="cy"/><hunter name="bob"/>`, `<hunter name="cy"/>`)
	reloaded(t, p.lvl)
	equal(t, p.ann.Prey, nil)
	equal(t, p.ann.Pack[0].From, nil)
	fails(t, p.lvl.Diagnostics(), "hunter.prey", `"bob"`)
}

func TestFieldRefusesAnObjectOfAnotherType(t *testing.T) {
	p := newHunt(t)
	fails(t, p.ann.Set("prey", "camp"), `"camp" is of class "group"`, "*level_test.hunter")
	fails(t, p.ann.Set("pack.0.from", "camp"), `"camp" is of class "group"`)
	p.isAsLoaded(t)

	replaceIn(p.fsys, "maps/a.xml", `prey="bob"`, `prey="camp"`)
	reloaded(t, p.lvl)
	equal(t, p.ann.Prey, nil)
	fails(t, p.lvl.Diagnostics(), "maps/a.xml:2:", `"camp" is of class "group"`)
	options := hunting()
	options.Strict = true
	_, err := level.Load(p.fsys, "maps/a.xml", options)
	fails(t, err, `"camp" is of class "group"`)
}

func TestObjectOfAnotherLevelIsNotStored(t *testing.T) {
	p, other := newHunt(t), newHunt(t)
	p.ann.Prey, p.ann.Weapon = other.ann, other.ware(t, "iron")
	must(t, p.lvl.Remove(find(t, p.lvl, "camp")))
	fails(t, p.lvl.Diagnostics(), "hunter.prey", "only to one in its own level")
	equal(t, p.ann.Weapon, p.ware(t, "iron"))
}

func TestComponentsHoldObjects(t *testing.T) {
	p := newHunt(t)
	var c struct {
		Prey *hunter `prop:""`
	}
	must(t, bag.Decode(p.ann, &c))
	equal(t, c.Prey, p.bob)
	c.Prey = p.spawn(t)
	must(t, bag.Encode(p.ann, &c))
	equal(t, p.ann.Prey, c.Prey)
}

func TestFieldsFollowStreaming(t *testing.T) {
	p := newHunt(t)
	stranger := p.spawn(t)
	p.ann.Home = stranger
	for _, o := range []level.Object{stranger, p.bob} {
		must(t, p.lvl.StreamOut(o))
	}
	equal(t, p.ann.Home, nil)
	equal(t, p.ann.Prey, nil)
	restored := newHunt(t)
	restored.restore(t, p.saveGame(t))
	for _, q := range []huntingParty{p, restored} {
		out := q.lvl.StreamedOut()
		for _, o := range out {
			must(t, q.lvl.StreamIn(o))
		}
		equal(t, q.ann.Prey, q.bob)
		equal(t, q.ann.Home, out[1])
		equal(t, messages(q.lvl.Diagnostics()), "")
	}
}

func TestFieldsFollowAJourney(t *testing.T) {
	here, there := newHunt(t), newHunt(t)
	left := here.spawn(t)
	left.Prey = here.ann
	must(t, there.lvl.Bring(nil, here.ann, here.bob))
	equal(t, left.Prey, nil)
	equal(t, here.ann.Prey, here.bob)
	equal(t, here.ann.Home, nil)
	equal(t, here.ann.Pack[0], carriedWare{Item: there.ware(t, "potion"), From: here.bob})
	must(t, there.lvl.Remove(here.bob))
	equal(t, here.ann.Prey, nil)
}

func TestSpawnTakesObjectsForFields(t *testing.T) {
	p := newHunt(t)
	prey := p.spawn(t)
	pack := []carriedWare{{Item: p.ware(t, "iron"), From: prey}}
	h, err := level.SpawnAs[*hunter](p.lvl, nil, "hunter", level.Props{"prey": prey, "weapon": p.ware(t, "sword"), "pack": pack})
	must(t, err)
	equal(t, h.Prey, prey)
	equal(t, h.priceInHook, 40)
	equal(t, h.Pack[0], pack[0])
}

// Whatever happens, a field holds the object that was last put there, or nil once that is removed.
func TestFieldsKeepTheirObjectsThroughAnyPlay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := newHunt(t)
		alive, want := []*hunter{p.ann, p.bob}, map[*hunter]*hunter{p.ann: p.bob}
		pick := func() *hunter { return alive[rapid.IntRange(0, len(alive)-1).Draw(t, "hunter")] }
		t.Repeat(map[string]func(*rapid.T){
			"spawn": func(t *rapid.T) { alive = append(alive, p.spawn(t)) },
			"remove": func(t *rapid.T) {
				if h := pick(); h != p.ann {
					must(t, p.lvl.Remove(h))
					alive = slices.DeleteFunc(alive, func(other *hunter) bool { return other == h })
					maps.DeleteFunc(want, func(_, prey *hunter) bool { return prey == h })
				}
			},
			"assign": func(*rapid.T) {
				h, prey := pick(), pick()
				h.Prey, h.Pack, want[h] = prey, []carriedWare{{From: prey}}, prey
			},
			"set": func(t *rapid.T) {
				h, prey := pick(), pick()
				must(t, h.Set("prey", prey))
				must(t, h.Set("pack.0.from", prey))
				want[h] = prey
			},
			"reload": func(t *rapid.T) {
				replaceIn(p.fsys, "maps/a.xml", "</level>", " </level>")
				reloaded(t, p.lvl)
			},
			"save": func(t *rapid.T) {
				q := newHunt(t)
				q.restore(t, p.saveGame(t))
				for _, h := range alive {
					twin := findAs[*hunter](t, q.lvl, p.lvl.Path(h))
					equal(t, q.lvl.Path(twin.Prey), p.lvl.Path(want[h]))
					equal(t, len(twin.Pack) == 0 || twin.Pack[0].From == twin.Prey, true)
				}
			},
			"": func(t *rapid.T) {
				for _, h := range alive {
					equal(t, h.Prey, want[h])
					equal(t, len(h.Pack) == 0 || h.Pack[0].From == want[h], true)
				}
			},
		})
	})
}

func TestEditSetsObjectsInRecords(t *testing.T) {
	p := newHunt(t)
	pack := []carriedWare{{Item: p.ware(t, "iron"), From: p.spawn(t)}}
	setPack := func(e *level.Edit) error { return e.Set(p.bob, "pack", pack) }
	fails(t, p.lvl.Blueprint().Edit("", setPack), "pack.0.from", "play")
	pack[0].From = p.ann
	edit(t, p.lvl, setPack)
	p.lvl.Reset()
	equal(t, p.bob.Pack[0], pack[0])
	p.lvl.Blueprint().Undo()
	equal(t, len(p.bob.Pack), 0)
}
