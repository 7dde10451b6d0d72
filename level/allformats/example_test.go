package allformats_test

import (
	"log"
	"os"
	"strings"

	"github.com/propbag/propbag/level"
	_ "github.com/propbag/propbag/level/allformats"
)

func Example() {
	lvl, err := level.Read("crate.json", strings.NewReader(`{"class": "crate", "properties": {"density": 2.5}}`), level.Options{})
	if err != nil {
		log.Fatal(err)
	}
	dropped, err := lvl.Export(os.Stdout, level.FormatFor("yaml"))
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range dropped {
		log.Print(d)
	}
	// Output:
	// class: crate
	// properties:
	//   density: 2.5
}
