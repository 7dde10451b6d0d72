package tiled_test

import (
	"fmt"
	"log"
	"os"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/tiled"
)

func Example() {
	lvl, err := level.Load(os.DirFS("testdata"), "maps/cave.tmx", level.Options{})
	if err != nil {
		log.Fatal(err)
	}
	hoard, _ := lvl.Find("hoard")
	fmt.Println(hoard.Properties().Float("x"), hoard.Properties().String("lock"))

	pit, _ := lvl.Find("pit")
	fmt.Println(bag.Get[[][2]float64](pit, "polygon"))
	// Output:
	// 16 brass key
	// [[0 0] [8.5 -4] [3 6]]
}

func ExampleByID() {
	lvl, err := level.Load(os.DirFS("testdata"), "maps/cave.tmx", level.Options{})
	if err != nil {
		log.Fatal(err)
	}
	lever, _ := lvl.Find("lever")

	objects := tiled.ByID(lvl.Root())
	target := objects[lever.Properties().Int("target")] // nil if none is set
	fmt.Println(lvl.Path(target))
	// Output: /level/group[1]/objectgroup[1]/chest[3]
}

func ExampleCells() {
	lvl, err := level.Load(os.DirFS("testdata"), "maps/cave.tmx", level.Options{})
	if err != nil {
		log.Fatal(err)
	}
	ground, _ := lvl.Find("ground")

	cells, err := tiled.Cells(ground)
	if err != nil {
		log.Fatal(err)
	}
	for cell := range cells {
		fmt.Println(cell.X, cell.Y, cell.Tileset, cell.Tile, cell.FlipX)
	}
	// Output:
	// 0 0 rock 0 false
	// 1 0 rock 1 false
	// 0 1 rock 2 false
	// 1 1 rock 3 true
	// 2 1 rock 0 false
}

type Switch struct{ bag.Bag }

func NewSwitch() *Switch {
	s := new(Switch)
	s.Init("switch", func(d *classdef.Builder) { d.Add("target", "", classdef.Ref) })
	return s
}

func ExampleWriteTypes() {
	registry := new(level.Registry) // level.DefaultRegistry() in most games
	level.RegisterIn(registry, NewSwitch)

	err := tiled.WriteTypes(os.Stdout, registry.Classes()...)
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// [
	//     {
	//         "id": 1,
	//         "name": "switch",
	//         "type": "class",
	//         "color": "#ffa0a0a4",
	//         "useAs": [
	//             "object",
	//             "tile"
	//         ],
	//         "members": [
	//             {
	//                 "name": "target",
	//                 "type": "object",
	//                 "value": 0
	//             }
	//         ]
	//     }
	// ]
}
