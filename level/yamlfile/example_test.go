package yamlfile_test

import (
	"log"
	"os"
	"strings"

	"github.com/propbag/propbag/level"
	_ "github.com/propbag/propbag/level/yamlfile"
)

func Example() {
	const file = `class: level
children:
  - class: crate
    properties:
      name: crate1
      density: 1.10 # heavier than it looks
`
	lvl, err := level.Read("yard.yaml", strings.NewReader(file), level.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if err := lvl.Set("crate1.density", 2.5); err != nil {
		log.Fatal(err)
	}
	if _, err := lvl.WriteTo(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// class: level
	// children:
	//   - class: crate
	//     properties:
	//       name: crate1
	//       density: 2.5 # heavier than it looks
}
