package game

import (
	"errors"
	"log"
	"path/filepath"

	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/inspector"
	"github.com/propbag/propbag/level/watch"
)

// Workshop loads maps from disk, each with hot reload and an inspector.
type Workshop struct {
	Folder   string
	Overlays []string // folders inside Folder

	shared level.Shared
	maps   []openMap
}

type openMap struct {
	watcher   *watch.Watcher
	inspector *inspector.Inspector
	url       string
}

// Open loads a map, and logs the address of its inspector.
func (w *Workshop) Open(name string) (*level.Level, error) {
	options := level.Options{Root: w.Folder, Shared: &w.shared}
	for _, overlay := range w.Overlays {
		options.Overlays = append(options.Overlays, filepath.Join(w.Folder, overlay))
	}
	lvl, err := level.Open(filepath.Join(w.Folder, name), options)
	if err != nil {
		return nil, err
	}
	watcher, err := watch.New(lvl)
	if err != nil {
		return nil, err
	}
	in := inspector.New(lvl, inspector.Options{ReloadError: watcher.Err})
	url, err := in.Listen("")
	if err != nil {
		return nil, errors.Join(err, watcher.Close())
	}
	log.Printf("inspect %s at %s", name, url)
	w.maps = append(w.maps, openMap{watcher, in, url})
	return lvl, nil
}

// Poll takes in changed files and the inspectors' edits. Call it once a frame.
func (w *Workshop) Poll() {
	for _, m := range w.maps {
		if _, err := m.watcher.Poll(); err != nil {
			log.Print(err) // the map stays as it was
		}
		m.inspector.Poll()
	}
}

// Close stops the watchers and the inspectors.
func (w *Workshop) Close() (err error) {
	for _, m := range w.maps {
		err = errors.Join(err, m.inspector.Close(), m.watcher.Close())
	}
	return err
}
