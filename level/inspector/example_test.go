package inspector_test

import (
	"fmt"
	"log"
	"net/http"
	"strings"
	"time"

	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/inspector"
)

func Example() {
	lvl, err := level.Open("../../testdata/yard.xml", level.Options{})
	if err != nil {
		log.Fatal(err)
	}

	in := inspector.New(lvl, inspector.Options{})
	url, err := in.Listen("") // a free port on loopback
	if err != nil {
		log.Fatal(err)
	}
	log.Println("inspector at", url)

	// A designer would open the URL. A program uses the API below it.
	go func() {
		request := `{"object": "crate1", "property": "density", "value": "2.5"}`
		response, err := http.Post(url+"api/set", "application/json", strings.NewReader(request))
		if err == nil {
			_ = response.Body.Close()
		}
	}()

	for range time.Tick(time.Second / 60) { // the game's loop
		in.Poll()
		if lvl.Blueprint().Unsaved() {
			break
		}
	}
	fmt.Println(lvl.Get("crate1.density"))
	if err := in.Close(); err != nil {
		log.Fatal(err)
	}
	// Output: 2.5 <nil>
}
