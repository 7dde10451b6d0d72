package bag_test

import (
	"errors"
	"image"
	"strings"
	"sync"
	"testing"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
)

type slot struct {
	Name   string
	Count  int `prop:",default=1"`
	sprite *int
}

type pack struct {
	bag.Bag
	Slots  []slot
	Belt   [2]slot
	ByRank map[int]slot
	Path   []image.Point
}

func newPack() *pack {
	p := &pack{Slots: []slot{{Name: "bread", Count: 2}}}
	bag.Declare(p, "pack", p)
	return p
}

func TestAFieldsFirstItemsAreTheClassDefault(t *testing.T) {
	p := newPack()
	want(t, listing(p), "slots.length=1 slots.0.name=bread slots.0.count=2 "+
		"belt.length=2 belt.0.name= belt.0.count=1 belt.1.name= belt.1.count=1 byRank.keys= path=")
	p.Slots[0].Count = 9
	want(t, newPack().Slots[0].Count, "2")
	must(t, p.Unset("slots"))
	want(t, p.Slots[0].Count, "2")
}

func TestAListWithATextFormKeepsIt(t *testing.T) {
	p := newPack()
	must(t, p.Set("path", []image.Point{{1, 2}, {3, 4}}))
	want(t, p.Path, "[(1,2) (3,4)]")
	want(t, p.Class().Property("path").Of() == nil, "true")
}

func TestArraysAndMapsWithOtherKeysAreBound(t *testing.T) {
	logs := observe(t)
	p := newPack()
	must(t, p.Set("belt.1.name", "axe"), p.Set("byRank.3.name", "cup"))
	want(t, p.Belt[1].Name, "axe")
	want(t, p.ByRank[3].Count, "1")
	p.ByRank[10] = slot{Name: "urn"}
	want(t, p.String("byRank.10.name"), "urn")
	want(t, logs.Len(), "0")

	_ = p.Set("belt.2.name", "awl") // the warning is what counts
	want(t, logs.FilterMessageSnippet("has no room for 3 items").Len(), "1")
	_ = p.Set("byRank.first.name", "pot")
	want(t, logs.FilterMessageSnippet(`its key "first"`).Len(), "1")
}

func TestAnItemsOtherFieldsOutliveAChange(t *testing.T) {
	p, sprite := newPack(), new(int)
	p.Slots[0].sprite = sprite
	must(t, p.Set("slots.1.name", "jam"))
	want(t, p.Slots[0].sprite == sprite, "true")
}

func TestChangingRecordsThatAGetterReturnedChangesNoObject(t *testing.T) {
	p := newPack()
	bag.Get[[]slot](p, "slots")[0].Name = "stone"
	want(t, p.String("slots.0.name"), "bread")
}

func TestObjectsOutsideALevelAddItemsAtOnce(t *testing.T) {
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			p := newPack()
			p.Slots = append(p.Slots, slot{Name: "a"})
			if err := p.Set("slots.5.name", "b"); err != nil {
				t.Error(err)
			}
			want(t, len(p.Slots), "6")
		})
	}
	group.Wait()
	want(t, len(newPack().Slots), "1")
}

func TestAnExportedFieldThatCannotBeBoundIsReported(t *testing.T) {
	type branch struct {
		Length   int
		Branches []branch
	}
	type odd struct {
		bag.Bag
		Phase   complex128
		Grid    [][]slot
		Secrets struct{ key int }
		Tree    []branch
		Meant   complex128 `prop:"-"`
		Next    *odd
		Any     any
		OnHit   func()
		Events  chan int
		Lock    sync.Mutex
	}
	logs := observe(t)
	o := new(odd)
	bag.Declare(o, t.Name(), o)
	var fields []string
	for _, entry := range logs.FilterMessageSnippet("is not bound").All() {
		fields = append(fields, strings.Fields(entry.Message)[1])
	}
	want(t, fields, "[Phase Grid Secrets Branches]")
}

type health struct {
	Max  int
	Name string
}

func TestAComponentIsCopiedUnderAPrefix(t *testing.T) {
	var o bag.Bag
	o.Init("creature", func(d *classdef.Builder) {
		d.Add("health.max", "010", classdef.Int)
		d.Add("health.name", "vigour")
		d.Add("shield.max", "5", classdef.Int)
		d.Add("shield.name", "ward")
	})
	var body, shield health
	must(t, bag.DecodeUnder(&o, "health", &body), bag.DecodeUnder(&o, "shield.", &shield))
	want(t, body, "{10 vigour}")
	want(t, shield, "{5 ward}")

	shield.Max = 7
	must(t, bag.EncodeUnder(&o, "health", &body), bag.EncodeUnder(&o, "shield", &shield))
	want(t, listing(&o), "health.max=010 health.name=vigour shield.max=7:override shield.name=ward")

	err := bag.DecodeUnder(&o, "helth", &body)
	want(t, errors.Is(err, bag.ErrUnknown), "true")
	want(t, strings.Contains(err.Error(), `did you mean "health.max"`), "true")
}

func TestOneItemIsCopiedUnderItsPrefix(t *testing.T) {
	p := newPack()
	p.Slots = append(p.Slots, slot{Name: "jam", Count: 3})
	var item slot
	must(t, bag.DecodeUnder(p, "slots.1", &item))
	want(t, item.Name, "jam")
	item.Count = 4
	must(t, bag.EncodeUnder(p, "slots.1", &item))
	want(t, p.Slots[1].Count, "4")
	want(t, errors.Is(bag.DecodeUnder(p, "slots.2", &item), bag.ErrUnknown), "true")
}

func TestAComponentsListIsCopiedBothWays(t *testing.T) {
	p := newPack()
	var component struct{ Slots []slot }
	must(t, bag.Decode(p, &component), bag.Encode(p, &component))
	want(t, strings.Contains(listing(p), ":override"), "false")
	component.Slots = append(component.Slots, slot{Name: "jam"})
	must(t, bag.Encode(p, &component))
	want(t, p.String("slots.1.name"), "jam")
}
