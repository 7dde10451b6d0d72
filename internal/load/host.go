package load

import "github.com/propbag/propbag/internal/store"

// Level is a level that may be reloaded.
type Level interface {
	// Loader returns the load that made the level's objects.
	Loader() *Loader
}

// Host is a level as the tool sees it, which needs more of a load than games are given.
type Host interface {
	store.Host
	Level
	// LoadWith loads the level afresh, with bytes in place of some files', by their paths.
	// The level itself stays as it is.
	LoadWith(given map[string]string) (*Loader, error)
}
