package classdef_test

import (
	"fmt"
	"log"
	"os"

	"github.com/propbag/propbag/classdef"
)

func Example() {
	body := classdef.Define(nil, "body", func(d *classdef.Builder) {
		d.Add("density", "1.0", classdef.Range(0, 20), classdef.Was("mass"))
	})
	if err := classdef.Write(os.Stdout, body); err != nil {
		log.Fatal(err)
	}
	// Output:
	// <classes>
	// 	<class name="body">
	// 		<property name="density" type="float" default="1.0" min="0" max="20" was="mass"/>
	// 	</class>
	// </classes>
}

func ExampleParse() {
	fmt.Println(classdef.Parse[[3]float32]("(1, .5, 0.25f)"))
	fmt.Println(classdef.Parse[int]("1,500"))
	// Output:
	// [1 0.5 0.25] <nil>
	// 0 "1,500" is ambiguous: write 1500 or 1.500
}
