package level_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

type grudge struct {
	Foe    *avenger `prop:""`
	Threat int
}

type feud struct {
	Year    int
	Grudges []grudge
}

type avenger struct {
	bag.Bag
	Rank    int
	Grudges []grudge
	ByPlace map[string]grudge
	Feuds   []feud
}

// vendetta has a hero, and three unnamed foes of ranks 1 to 3.
type vendetta struct {
	lvl  *level.Level
	hero *avenger
	foes []*avenger
}

func newVendetta(t tester) vendetta {
	options := quiet()
	level.RegisterIn(options.Registry, func() *avenger {
		a := new(avenger)
		bag.Declare(a, "avenger", a)
		return a
	})
	lvl := files{"a.xml": `<level><avenger name="hero"/><avenger rank="1"/><avenger rank="2"/><avenger rank="3"/></level>`}.load(t, options)
	v := vendetta{lvl: lvl, hero: findAs[*avenger](t, lvl, "hero")}
	for place := 2; place <= 4; place++ {
		v.foes = append(v.foes, findAs[*avenger](t, lvl, fmt.Sprintf("/level/avenger[%d]", place)))
	}
	return v
}

func (v vendetta) grudges() []grudge { return []grudge{{v.foes[0], 1}, {v.foes[1], 2}, {v.foes[2], 3}} }

func (v vendetta) streamOutTwo(t tester) {
	must(t, v.lvl.StreamOut(v.foes[0]))
	must(t, v.lvl.StreamOut(v.foes[1]))
}

func (v vendetta) streamIn(t tester) {
	for _, o := range v.lvl.StreamedOut() {
		must(t, v.lvl.StreamIn(o))
	}
}

// spellGrudges gives each foe's rank, or 0 for nil, and the threat.
func spellGrudges(list ...grudge) string {
	var words []string
	for _, g := range list {
		rank := 0
		if g.Foe != nil {
			rank = g.Foe.Rank
		}
		words = append(words, fmt.Sprintf("%d:%d", rank, g.Threat))
	}
	return strings.Join(words, " ")
}

func TestADanglingReferenceStaysWithItsItemOrIsDropped(t *testing.T) {
	decay := func(list []grudge) []grudge {
		for i := range list {
			list[i].Threat--
		}
		return list
	}
	for name, c := range map[string]struct {
		change func([]grudge) []grudge
		want   string
		warns  bool
	}{
		"shift":                 {func(g []grudge) []grudge { return g[1:] }, "2:2 3:3", false},
		"keep the second":       {func(g []grudge) []grudge { return g[1:2] }, "2:2", false},
		"delete":                {func(g []grudge) []grudge { return slices.Delete(g, 1, 2) }, "1:1 3:3", false},
		"swap":                  {func(g []grudge) []grudge { return []grudge{g[1], g[0], g[2]} }, "2:2 1:1 3:3", false},
		"reverse":               {func(g []grudge) []grudge { return []grudge{g[2], g[1], g[0]} }, "3:3 2:2 1:1", false},
		"insert":                {func(g []grudge) []grudge { return slices.Insert(g, 0, grudge{nil, 9}) }, "0:9 1:1 2:2 3:3", false},
		"edit one":              {func(g []grudge) []grudge { return []grudge{{nil, 7}, g[1], g[2]} }, "1:7 2:2 3:3", false},
		"edit to a twin":        {func(g []grudge) []grudge { return []grudge{{nil, 2}, g[1], g[2]} }, "1:2 2:2 3:3", false},
		"move and edit another": {func(g []grudge) []grudge { return []grudge{{g[2].Foe, 9}, g[0], g[1]} }, "3:9 1:1 2:2", false},
		"clear":                 {func(g []grudge) []grudge { return []grudge{{}, g[1], g[2]} }, "0:0 2:2 3:3", true},
		"edit both":             {decay, "0:0 0:1 3:2", true},
		"edit and shift":        {func(g []grudge) []grudge { return decay(g)[1:] }, "0:1 3:2", true},
	} {
		for _, how := range []string{"assign", "set", "save"} {
			t.Run(name+"/"+how, func(t *testing.T) {
				v := newVendetta(t)
				v.hero.Grudges = v.grudges()
				v.streamOutTwo(t)
				if changed := c.change(slices.Clone(v.hero.Grudges)); how == "set" {
					must(t, v.hero.Set("grudges", changed))
				} else {
					v.hero.Grudges = changed
				}
				warned := v.lvl
				if how == "save" {
					saved := huntingParty{lvl: v.lvl}.saveGame(t)
					v = newVendetta(t)
					huntingParty{lvl: v.lvl}.restore(t, saved)
				}
				v.streamIn(t)
				equal(t, spellGrudges(v.hero.Grudges...), c.want)
				equal(t, strings.Contains(messages(warned.Diagnostics()), "it is left empty, and may have meant"), c.warns)
			})
		}
	}
}

func TestOneOfTwoEqualDanglingItemsIsNeither(t *testing.T) {
	v := newVendetta(t)
	v.hero.Grudges = []grudge{{v.foes[0], 1}, {v.foes[1], 1}}
	v.streamOutTwo(t)
	v.hero.Grudges = v.hero.Grudges[1:]
	v.streamIn(t)
	equal(t, spellGrudges(v.hero.Grudges...), "0:1")
	fails(t, v.lvl.Diagnostics(), "grudges.0.foe", "left empty")
}

func TestEditsBeforeObjectsLeaveDropNothing(t *testing.T) {
	v := newVendetta(t)
	camp := spawn(t, v.lvl, nil, "group", nil)
	for rank := range 2 {
		foe, err := level.SpawnAs[*avenger](v.lvl, camp, "avenger", level.Props{"rank": rank + 1, "name": fmt.Sprint("foe", rank)})
		must(t, err)
		v.foes[rank] = foe
	}
	must(t, v.hero.Set("grudges", v.grudges()))
	v.hero.Grudges[0].Threat, v.hero.Grudges[1].Threat = 5, 6
	must(t, v.lvl.StreamOut(camp))
	v.streamIn(t)
	equal(t, spellGrudges(v.hero.Grudges...), "1:5 2:6 3:3")
}

func TestDroppingAReferenceToARemovedObjectIsNoMistake(t *testing.T) {
	v := newVendetta(t)
	v.hero.Grudges = v.grudges()
	must(t, v.lvl.Remove(v.foes[0]))
	must(t, v.lvl.Remove(v.foes[1]))
	v.hero.Grudges[0].Threat, v.hero.Grudges[1].Threat = 5, 6
	huntingParty{lvl: v.lvl}.saveGame(t)
	equal(t, messages(v.lvl.Diagnostics()), "")
}

func TestDanglingReferencesMoveInMapsAndNestedLists(t *testing.T) {
	v := newVendetta(t)
	h, all := v.hero, v.grudges()
	h.ByPlace = map[string]grudge{"east": all[0], "west": all[1]}
	h.Feuds = []feud{{1, []grudge{all[0]}}, {2, v.grudges()}}
	v.streamOutTwo(t)
	h.ByPlace["east"], h.ByPlace["west"] = h.ByPlace["west"], h.ByPlace["east"]
	slices.Reverse(h.Feuds)
	huntingParty{lvl: v.lvl}.saveGame(t)
	h.ByPlace["east"], h.ByPlace["west"] = grudge{nil, 8}, grudge{nil, 9}
	h.Feuds[0].Grudges = h.Feuds[0].Grudges[1:]
	v.streamIn(t)
	equal(t, spellGrudges(h.ByPlace["east"], h.ByPlace["west"]), "2:8 1:9")
	equal(t, spellGrudges(h.Feuds[0].Grudges...), "2:2 3:3")
	equal(t, spellGrudges(h.Feuds[1].Grudges...), "1:1")
}

func TestItemsThatTheCatalogueLacksKeepTheirCounts(t *testing.T) {
	p := newHunt(t)
	p.bob.Pack = []carriedWare{{Item: p.ware(t, "potion"), Count: 1}, {Item: p.ware(t, "sword"), Count: 1}, {Item: p.ware(t, "iron"), Count: 500}}
	const missing = `<ware name="sword" price="40"/><ware name="iron"/>`
	replaceIn(p.fsys, "items.xml", missing, "")
	reloaded(t, p.lvl)
	p.bob.Pack = slices.Delete(p.bob.Pack, 0, 1)
	equal(t, p.bob.String("pack.0.item"), "sword")
	equal(t, p.bob.String("pack.1.item"), "iron")

	later := newHunt(t)
	later.restore(t, p.saveGame(t))
	replaceIn(p.fsys, "items.xml", "</level>", missing+"</level>")
	reloaded(t, p.lvl)
	for _, q := range []huntingParty{p, later} {
		equal(t, q.bob.Pack[0], carriedWare{Item: q.ware(t, "sword"), Count: 1})
		equal(t, q.bob.Pack[1], carriedWare{Item: q.ware(t, "iron"), Count: 500})
	}
}

// Each grudge has its foe's rank as its threat, and keeps that foe however the list is rearranged.
func TestItemsKeepTheirObjectsThroughAnyRearranging(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v := newVendetta(t)
		h, isOut := v.hero, map[int]bool{}
		rank := func() int { return rapid.IntRange(1, 3).Draw(t, "rank") }
		t.Repeat(map[string]func(*rapid.T){
			"add": func(*rapid.T) {
				if r := rank(); !isOut[r] && !slices.ContainsFunc(h.Grudges, func(g grudge) bool { return g.Threat == r }) {
					h.Grudges = append(h.Grudges, grudge{v.foes[r-1], r})
				}
			},
			"delete": func(*rapid.T) {
				r := rank()
				h.Grudges = slices.DeleteFunc(h.Grudges, func(g grudge) bool { return g.Threat == r })
			},
			"shuffle": func(t *rapid.T) { h.Grudges = rapid.Permutation(h.Grudges).Draw(t, "order") },
			"set":     func(t *rapid.T) { must(t, h.Set("grudges", rapid.Permutation(h.Grudges).Draw(t, "order"))) },
			"save":    func(t *rapid.T) { huntingParty{lvl: v.lvl}.saveGame(t) },
			"stream": func(t *rapid.T) {
				r := rank()
				if isOut[r] {
					must(t, v.lvl.StreamIn(v.foes[r-1]))
				} else {
					must(t, v.lvl.StreamOut(v.foes[r-1]))
				}
				isOut[r] = !isOut[r]
			},
			"": func(t *rapid.T) {
				for _, g := range h.Grudges {
					want := grudge{v.foes[g.Threat-1], g.Threat}
					if isOut[g.Threat] {
						want.Foe = nil
					}
					equal(t, spellGrudges(g), spellGrudges(want))
				}
			},
		})
	})
}
