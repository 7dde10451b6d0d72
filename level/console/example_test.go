package console_test

import (
	"fmt"
	"log"

	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/console"
)

func Example() {
	lvl, err := level.Open("../../testdata/yard.xml", level.Options{})
	if err != nil {
		log.Fatal(err)
	}
	c := console.New(lvl)
	for _, line := range []string{"set crate1.density 2", "get crate1.density", "get crate1.densty"} {
		text, _, err := c.Exec(line)
		if err != nil {
			text = err.Error() + "\n"
		}
		fmt.Print(text)
	}
	fmt.Println(c.Complete("get crate1.f"))
	// Output:
	// 2
	// crate has no property "densty"; did you mean "density"?
	// 4 [crate1.fixed crate1.friction]
}
