package jsonfile_test

import (
	"log"
	"os"
	"strings"

	"github.com/propbag/propbag/level"
	_ "github.com/propbag/propbag/level/jsonfile"
)

func Example() {
	const file = `{"class": "level", "children": [
  // Heavier than it looks.
  {"class": "crate", "properties": {"name": "crate1", "density": 1.10, "pos": [0, 1, 0]}},
]}`
	lvl, err := level.Read("yard.json", strings.NewReader(file), level.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if err := lvl.Set("crate1.pos", "0 5 0"); err != nil {
		log.Fatal(err)
	}
	if _, err := lvl.WriteTo(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"class": "level", "children": [
	//   // Heavier than it looks.
	//   {"class": "crate", "properties": {"name": "crate1", "density": 1.10, "pos": [0, 5, 0]}},
	// ]}
}
