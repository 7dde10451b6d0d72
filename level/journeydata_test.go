package level_test

import (
	"path/filepath"
	"testing"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

// These tests take records, catalogues, fields that hold objects, parameters and overlays through
// travel, streaming and typed spawns.

type parcel struct {
	Ware level.Object `prop:",in=items.xml"`
	For  *pedlar      `prop:""`
}

type pedlar struct {
	bag.Bag
	Pack    []parcel
	Best    level.Object `prop:",in=items.xml"`
	Partner *pedlar      `prop:""`
	Coins   int
}

func withPedlars() level.Options {
	options := quiet()
	level.RegisterIn(options.Registry, func() *pedlar {
		p := new(pedlar)
		bag.Declare(p, "pedlar", p)
		return p
	})
	return options
}

// markets loads two levels. They share their catalogue unless shared is nil.
func markets(t *testing.T, shared *level.Shared, overlays ...string) (a, b *level.Level) {
	fsys := files{
		"classes.xml":   `<classes><class name="ware"/><class name="tinker" extends="pedlar"/></classes>`,
		"items.xml":     `<level><ware name="pot"/><ware name="pan"/></level>`,
		"templates.xml": `<templates><template name="laden" pack.0.ware="pot" pack.1.ware="pot"/></templates>`,
		"stall.xml":     `<level><parameter name="offer" sets="keeper.best"/><pedlar name="keeper" best="pot"/></level>`,
		"a.xml": `<level><tinker name="tom" template="laden" best="pan" partner="ann"/><pedlar name="ann" partner="tom"/>
			<pedlar name="pan"/><instance name="stall" file="stall.xml" offer="pan"/></level>`,
		"b.xml":      `<level><pedlar name="ann"/><pedlar name="bob" partner="tom"/></level>`,
		"rich/a.xml": `<patch><override target="tom"><properties coins="9"/></override><pedlar name="guest" coins="4"/></patch>`,
	}.fs()
	options := withPedlars()
	options.Shared, options.Overlays = shared, overlays
	return loadFrom(t, fsys, "a.xml", options), loadFrom(t, fsys, "b.xml", options)
}

func TestATravellersFieldsHoldTheNewLevelsObjects(t *testing.T) {
	for _, shared := range []*level.Shared{nil, new(level.Shared)} {
		a, b := markets(t, shared)
		tom, ann := findAs[*pedlar](t, a, "tom"), findAs[*pedlar](t, a, "ann")
		tom.Pack = append(tom.Pack[:1], parcel{entry(t, a, "pan"), tom}, parcel{For: ann})
		must(t, b.Bring(nil, tom))
		equal(t, ann.Partner, nil)
		for range 2 {
			tom = findAs[*pedlar](t, b, "tom")
			equal(t, tom.Best, entry(t, b, "pan"))
			equal(t, tom.Partner, nil)
			equal(t, len(tom.Pack), 3)
			equal(t, tom.Pack[0], parcel{Ware: entry(t, b, "pot")})
			equal(t, tom.Pack[1], parcel{entry(t, b, "pan"), tom})
			equal(t, tom.Pack[2], parcel{})
			equal(t, findAs[*pedlar](t, b, "bob").Partner, tom)
			restoreCleanly(t, b, saveGame(t, b))
		}
		tom = findAs[*pedlar](t, b, "tom")
		must(t, a.Bring(nil, tom))
		equal(t, ann.Partner, tom)
	}
}

func TestATravellerKeepsWhatAParameterGaveIt(t *testing.T) {
	for _, traveller := range []string{"stall", "keeper"} {
		a, b := markets(t, nil)
		must(t, b.Bring(nil, find(t, a, traveller)))
		equal(t, findAs[*pedlar](t, b, "keeper").Best, entry(t, b, "pan"))
		restoreCleanly(t, b, saveGame(t, b))
		equal(t, findAs[*pedlar](t, b, "keeper").Best, entry(t, b, "pan"))
		if traveller == "stall" {
			must(t, b.Set("stall.offer", "pot"))
			equal(t, findAs[*pedlar](t, b, "keeper").Best, entry(t, b, "pot"))
		}
	}
}

func TestATravellerKeepsWhatAnOverlayGaveIt(t *testing.T) {
	a, b := markets(t, nil, "rich")
	must(t, b.Bring(nil, find(t, a, "tom"), find(t, a, "guest")))
	laterA, laterB := markets(t, nil, "rich")
	restoreCleanly(t, laterA, saveGame(t, a))
	restoreCleanly(t, laterB, saveGame(t, b))
	equal(t, dump(laterA), dump(a))
	equal(t, findAs[*pedlar](t, laterB, "tom").Coins, 9)
	equal(t, findAs[*pedlar](t, laterB, "guest").Coins, 4)
}

func TestFieldsInRecordsFollowStreaming(t *testing.T) {
	a, _ := markets(t, nil)
	tom, ann, keeper := findAs[*pedlar](t, a, "tom"), findAs[*pedlar](t, a, "ann"), findAs[*pedlar](t, a, "keeper")
	keeper.Partner = tom
	tom.Pack[1].For = ann
	must(t, a.StreamOut(tom))
	equal(t, ann.Partner, nil)
	equal(t, keeper.Partner, nil)
	saved := saveGame(t, a)
	for range 2 {
		must(t, a.StreamIn(tom))
		equal(t, ann.Partner, tom)
		equal(t, keeper.Partner, tom)
		equal(t, tom.Pack[1], parcel{entry(t, a, "pot"), ann})
		restoreCleanly(t, a, saved)
	}
}

func TestSpawnTakesRecordsThatHoldObjects(t *testing.T) {
	a, _ := markets(t, nil)
	unnamed, err := level.SpawnAs[*pedlar](a, nil, "pedlar", nil)
	must(t, err)
	for _, pack := range [][]parcel{{{entry(t, a, "pan"), unnamed}}, {{}}} {
		p, err := level.SpawnAs[*pedlar](a, nil, "tinker", level.Props{"template": "laden", "pack": pack, "best": entry(t, a, "pot"), "partner": unnamed})
		must(t, err)
		equal(t, len(p.Pack), 1)
		equal(t, p.Pack[0], pack[0])
		equal(t, p.Best, entry(t, a, "pot"))
		equal(t, p.Partner, unnamed)
	}
	before := dump(a)
	restoreCleanly(t, a, saveGame(t, a))
	equal(t, dump(a), before)

	_, err = level.SpawnAs[*pedlar](a, nil, "pedlar", level.Props{"best": unnamed})
	fails(t, err, "catalogue")
	equal(t, dump(a), before)
}

func TestAGoClassFindsItsCatalogueFromALevelOnDisk(t *testing.T) {
	folder := files{"a.xml": `<level><pedlar name="tom" best="pot" pack.0.ware="pot"/></level>`, "items.xml": `<level><pedlar name="pot"/></level>`}.onDisk(t)
	options := withPedlars()
	options.Root, options.Strict = folder, true
	lvl := open(t, folder, options)
	tom := findAs[*pedlar](t, lvl, "tom")
	equal(t, tom.Best, entry(t, lvl, "pot"))
	equal(t, tom.Pack[0].Ware, tom.Best)
	for member := range tom.Class().Property("pack").Of().Members() {
		equal(t, filepath.Base(member.Pos().File), "journeydata_test.go")
	}
}
