package watch_test

import (
	"log"
	"time"

	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/watch"
)

func Example() {
	lvl, err := level.Open("../../testdata/yard.xml", level.Options{})
	if err != nil {
		log.Fatal(err)
	}
	watcher, err := watch.New(lvl)
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = watcher.Close() }()

	for range 3 { // the game's loop
		if reloaded, err := watcher.Poll(); err != nil {
			log.Print(err) // the game goes on with the last good data
		} else if reloaded {
			log.Print("reloaded")
		}
		time.Sleep(time.Second / 60)
	}
	// Output:
}
