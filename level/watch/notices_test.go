package watch

import (
	"fmt"
	"testing"
	"time"
)

// restless looks at the files all the time, so that whatever happens falls into a look.
var restless = timing{settle: time.Millisecond, patience: time.Millisecond, sweep: time.Microsecond}

// finishes fails the test if do hangs.
func finishes(t *testing.T, what string, do func() error) {
	t.Helper()
	result := make(chan error, 1)
	go func() { result <- do() }()
	wait(t, what, func() bool { return len(result) == 1 })
	must(t, <-result)
}

func TestCloseDuringALookReturns(t *testing.T) {
	project(t)
	lvl := open(t)
	for range 100 {
		w, err := start(lvl, restless)
		must(t, err)
		wait(t, "the first look", func() bool { return w.monitor.state.Load() == ready })
		finishes(t, "Close", w.Close)
	}
}

func TestAFloodOfNoticesDoesNotStopTheWatcher(t *testing.T) {
	project(t)
	g := play(t, restless)
	for n := range 500 {
		write(t, fmt.Sprintf("game/texture%d.png", n), "pixels")
	}
	write(t, "game/yard.xml", yard("2"))
	wait(t, "the reload", func() bool {
		_, _ = g.Poll() // it may catch the file half written
		return g.has("a.density", "2")
	})
}
