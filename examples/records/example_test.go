package records_test

import (
	"fmt"
	"log"
	"os"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/examples/records"
	"github.com/propbag/propbag/level"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func enemyNamed(name string) *records.Enemy {
	lvl, err := level.Load(os.DirFS("assets"), "camp.xml", level.Options{Strict: true})
	check(err)
	o, err := lvl.Find(name)
	check(err)
	enemy, _ := o.(*records.Enemy)
	return enemy
}

func Example_layers() {
	for _, name := range []string{"lucky", "chief", "poor"} {
		fmt.Println(enemyNamed(name).Loot)
	}
	// Output:
	// [{gold 1} {axe 0.9}]
	// [{gold 1} {axe 0.1} {key 1}]
	// [{gold 1}]
}

func Example_fields() {
	poor := enemyNamed("poor")

	poor.Loot = append(poor.Loot, records.Drop{Item: "bone", Chance: 0.5})
	fmt.Println(poor.Int("loot.length"), poor.String("loot.1.item")) // 2 bone

	check(poor.Set("worn.feet.item", "boots"))
	fmt.Println(poor.Worn) // map[feet:{boots 1}]

	check(poor.Set("loot", []records.Drop{{Item: "fang", Chance: 1}}))
	fmt.Println(bag.Get[[]records.Drop](poor, "loot")) // [{fang 1}]
	// Output:
	// 2 bone
	// map[feet:{boots 1}]
	// [{fang 1}]
}

func Example_prefix() {
	chief := enemyNamed("chief")

	var hat records.Drop
	check(bag.DecodeUnder(chief, "worn.head", &hat))
	hat.Chance /= 2
	check(bag.EncodeUnder(chief, "worn.head", &hat))
	fmt.Println(chief.String("worn.head.chance")) // 0.5
	// Output:
	// 0.5
}
