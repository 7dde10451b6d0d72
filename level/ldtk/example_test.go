package ldtk_test

import (
	"fmt"
	"log"
	"os"

	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/ldtk"
)

func ExampleOnly() {
	lvl, err := level.Load(os.DirFS("testdata"), "keep.ldtk", level.Options{Format: ldtk.Only("Hall")})
	if err != nil {
		log.Fatal(err)
	}
	guard, _ := lvl.Find("Things/Guard[1]")
	fmt.Println(guard.Properties().Int("life"), guard.Properties().String("post.level"))

	ground, _ := lvl.Find("Ground")
	grid, _ := ldtk.IntGrid(ground)
	fmt.Println(grid.Names[grid.At(3, 0)])
	// Output:
	// 7 Cellar
	// deep water
}
