package csvgrid_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/csvgrid"
)

func Example() {
	grid := strings.NewReader("-1,-1,7\n1,0,1\n")
	legend := csvgrid.Legend{"0": "", "1": "Wall", "7": "Goomba"}
	lvl, err := level.Read("world.csv", grid, level.Options{Format: csvgrid.WithLegend(legend)})
	if err != nil {
		log.Fatal(err)
	}
	for o := range lvl.Children(lvl.Root()) {
		p := o.Properties()
		fmt.Println(p.Class().Name(), p.Int("col"), p.Int("row"))
	}
	// Output:
	// Goomba 2 0
	// Wall 0 1
	// Wall 2 1
}
