package load

import "github.com/propbag/propbag/internal/store"

// Host is a level as the tool sees it, which needs more of a load than games are given.
type Host interface {
	store.Host
	// Loader returns the load that made the level's objects.
	Loader() *Loader
	// LoadWith loads the level afresh, with bytes in place of some files', by their paths.
	// The level itself stays as it is.
	LoadWith(given map[string]string) (*Loader, error)
}
