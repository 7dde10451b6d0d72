package engine_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/propbag/propbag/examples/engine"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/slot"
)

func cave() *level.Level { return must(level.Load(os.DirFS("assets"), "cave.xml", level.Options{})) }

func Example_whyTheHookRuns() {
	lvl := cave()
	troll := find[*engine.Monster](lvl, "troll")
	troll.Wounds, troll.Gold = 20, 0 // it has been hurt and robbed
	var saved bytes.Buffer
	check(lvl.SaveGame(&saved))

	check(troll.Set("max", 60))
	fmt.Println(troll.HP(), troll.Gold >= 60)
	_ = must(lvl.Restore(&saved))
	fmt.Println(troll.HP(), troll.Gold)
	// Output:
	// 40 true
	// 30 0
}

func Example_spawning() {
	lvl := cave()
	imp := must(level.SpawnAs[*engine.Monster](lvl, nil, "monster", level.Props{"max": 3}))
	must(level.SpawnTransient[level.Object](lvl, imp, "crate", level.Props{"density": 0.1}))
	fmt.Println(imp.HP()) // 3
	// Output: 3
}

func Example_streaming() {
	lvl := cave()
	check(lvl.Set("hoard.loot", "nothing"))
	check(lvl.StreamOut(must(lvl.Find("depths"))))

	for _, o := range lvl.StreamedOut() { // a game would pick those near the player
		check(lvl.StreamIn(o))
	}
	fmt.Println(must(lvl.Get("hoard.loot"))) // nothing
	// Output: nothing
}

func Example_severalLevels() {
	folder := must(os.MkdirTemp("", "saves"))
	defer func() { check(os.RemoveAll(folder)) }()
	file, assets := filepath.Join(folder, "slot1.xml"), os.DirFS("assets")

	game := slot.New(func(name string) (*level.Level, error) {
		return level.Load(assets, name, level.Options{})
	})
	lvl := must(game.Enter("yard.xml"))
	hero := find[*engine.Player](lvl, "hero")
	hero.Items = append(hero.Items, "key")

	must(game.Enter("cave.xml", hero)) // the same pointer, now in the cave
	check(game.SaveTo(file))

	lvl = must(game.LoadFrom(file))
	hero = find[*engine.Player](lvl, "hero") // a load makes it anew
	name, _ := game.Current()
	fmt.Println(name, hero.Items) // cave.xml [rope key]
	// Output: cave.xml [rope key]
}
