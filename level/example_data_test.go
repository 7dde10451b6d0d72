package level_test

import (
	"fmt"
	"testing/fstest"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

type Item struct {
	bag.Bag
	Price int
}

type Stack struct {
	Item  *Item `prop:",in=items.xml"`
	Count int
}

type Guard struct {
	bag.Bag
	Post   level.Object `prop:""`
	Weapon *Item        `prop:",in=items.xml"`
	Loot   []Stack
}

func declared[T any, P interface {
	*T
	level.Object
}](class string) func() P {
	return func() P {
		o := P(new(T))
		bag.Declare(o, class, o)
		return o
	}
}

func ExampleLevel_Catalogue() {
	assets := fstest.MapFS{
		"items.xml": {Data: []byte(`<level><item name="sword" price="40"/><item name="potion" price="5"/></level>`)},
		"keep.xml":  {Data: []byte(`<level><guard name="bob" post="gate" weapon="sword"/><group name="gate"/></level>`)},
	}
	types := new(level.Registry)
	level.RegisterIn(types, declared[Item]("item"))
	level.RegisterIn(types, declared[Guard]("guard"))
	lvl, err := level.Load(assets, "keep.xml", level.Options{Registry: types})
	check(err)
	found, err := lvl.Find("bob")
	check(err)
	guard, _ := found.(*Guard)

	fmt.Println(guard.Weapon.Price) // 40

	items, err := lvl.Catalogue("items.xml")
	check(err)
	potion, err := items.Find("potion")
	check(err)
	if item, ok := potion.(*Item); ok {
		guard.Loot = append(guard.Loot, Stack{Item: item, Count: 2})
	}
	fmt.Println(lvl.Get("bob.loot.0.item")) // potion <nil>
	// Output:
	// 40
	// potion <nil>
}

func ExampleShared() {
	assets := files{"a.xml": "<level/>", "b.xml": "<level/>", "templates.xml": materials}.fs()

	options := level.Options{Shared: new(level.Shared)}
	first, err := level.Load(assets, "a.xml", options)
	check(err)
	second, err := level.Load(assets, "b.xml", options)
	check(err)
	fmt.Println(first.Templates() == second.Templates()) // true
	// Output: true
}

// worldPos adds the positions of the instances around an object to its own.
func worldPos(lvl *level.Level, o level.Object) [3]float64 {
	pos := o.Properties().Vec3("pos")
	for above := lvl.Parent(o); above != nil; above = lvl.Parent(above) {
		if above.Properties().Class().Name() != "instance" {
			continue
		}
		offset, _ := bag.Read[[3]float64](above, "pos") // zero if it has none
		for i := range pos {
			pos[i] += offset[i]
		}
	}
	return pos
}

func ExampleLevel_Parent() {
	assets := files{
		"a.xml":     `<level><instance file="tower.xml" pos="-9 0 -5"/></level>`,
		"tower.xml": `<level><lamp name="lamp" pos="0 6 1"/></level>`,
	}.fs()
	lvl, err := level.Load(assets, "a.xml", quiet())
	check(err)
	lamp, err := lvl.Find("lamp")
	check(err)
	fmt.Println(worldPos(lvl, lamp))
	// Output: [-9 6 -4]
}
