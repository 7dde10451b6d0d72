package script_test

import (
	"context"
	"fmt"
	"log"

	lua "github.com/yuin/gopher-lua"

	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/script"
)

func Example() {
	lvl, err := level.Open("../../testdata/yard.xml", level.Options{})
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	source := []byte(`
		function hit(crate, damage)
			crate.health = crate.health - damage
			print(crate.name, crate.health)
		end`)
	crate, _ := lvl.Find("crate1")

	state := script.New(lvl, script.Options{})
	if err := state.Run(ctx, "rules.lua", source); err != nil {
		log.Fatal(err)
	}
	_, err = state.Call(ctx, "hit", crate, 30)

	fmt.Println(err)
	_, err = state.Call(ctx, "hit", crate, 0.5)
	fmt.Println(err)
	// Output:
	// crate1	70
	// <nil>
	// rules.lua:3: error: crate.health: "69.5" is not a whole number
}

func ExampleAttach() {
	lvl, err := level.Open("../../testdata/yard.xml", level.Options{})
	if err != nil {
		log.Fatal(err)
	}
	state := lua.NewState() // the game's own
	defer state.Close()
	script.Attach(state, lvl, nil)

	if err := state.DoString(`print(mgGet("crate1.friction"), require("level").find("crate1").friction)`); err != nil {
		log.Print(err)
	}
	// Output: .2	0.2
}
