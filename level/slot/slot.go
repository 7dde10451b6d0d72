// Package slot keeps the state of a game of several levels, and saves it as one file.
//
// A [Slot] loads levels as the game asks for them, takes objects such as the player along from
// one to the next, and remembers which level the game is in. For a level that is not in memory
// it keeps only a save game, so saving or loading a slot doesn't load every level.
//
// Like a level, a slot serves one goroutine at a time.
package slot

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/atomicfile"
	"github.com/propbag/propbag/internal/delta"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/internal/xmlsrc"
	"github.com/propbag/propbag/level"
)

// Slot is one game in progress.
type Slot struct {
	open    func(name string) (*level.Level, error)
	current string
	// A level is loaded or stored, and never both.
	loaded map[string]*level.Level
	stored map[string]saveGame
	// opening has the levels whose calls of open have yet to return.
	opening map[string]bool
	skipped diag.List
}

// New returns the slot of a new game. It calls open to load a level afresh, usually with
// [level.Load] or [level.Open]. The game chooses the levels' names, which are cleaned as by
// [path.Clean]. A saved slot knows its levels by these names alone.
func New(open func(name string) (*level.Level, error)) *Slot {
	return &Slot{open: open, loaded: map[string]*level.Level{}, stored: map[string]saveGame{}, opening: map[string]bool{}}
}

// Current returns the name of the level that the game is in, and that level. Before the first
// [Slot.Enter] or [Slot.Load] they are empty and nil.
func (s *Slot) Current() (name string, lvl *level.Level) { return s.current, s.loaded[s.current] }

// Enter makes a level the current one, and loads it if need be. Travellers are objects of
// another level that move to this one's root; see [level.Level.Bring]. The level that is left
// stays loaded. After an error the game is where it was.
func (s *Slot) Enter(name string, travellers ...level.Object) (*level.Level, error) {
	lvl, err := s.Level(name)
	if err != nil {
		return nil, err
	}
	isThere := func(o level.Object) bool { return level.Of(o) == lvl }
	former := s.current
	s.current = path.Clean(name) // the travellers' hooks may ask
	if err := lvl.Bring(nil, slices.DeleteFunc(slices.Clone(travellers), isThere)...); err != nil {
		s.current = former
		return nil, err
	}
	return lvl, nil
}

// Level returns a level as the game has left it, and loads it if need be. It returns the same
// pointer until [Slot.Unload], even after a [Slot.Load].
func (s *Slot) Level(name string) (*level.Level, error) {
	if name == "" {
		return nil, errors.New("the level's name is empty")
	}
	name = path.Clean(name)
	if lvl := s.loaded[name]; lvl != nil {
		return lvl, nil
	}
	lvl, err := s.openAfresh(name)
	if err != nil {
		return nil, err
	}
	s.loaded[name] = lvl
	if game, visited := s.stored[name]; visited {
		delete(s.stored, name)
		s.restore(lvl, game)
	}
	return lvl, nil
}

func (s *Slot) openAfresh(name string) (*level.Level, error) {
	if err := xmlsrc.Storable(name); err != nil {
		return nil, fmt.Errorf("level %q: %w", name, err)
	}
	if s.opening[name] {
		return nil, fmt.Errorf("level %q is asked for while it is being loaded", name)
	}
	s.opening[name] = true
	defer delete(s.opening, name)
	lvl, err := s.open(name)
	switch {
	case err != nil:
		return nil, fmt.Errorf("level %q: %w", name, err)
	case lvl == nil || slices.Contains(slices.Collect(maps.Values(s.loaded)), lvl):
		return nil, fmt.Errorf("level %q: the slot's function must return a level of its own for each name", name)
	}
	return lvl, nil
}

func restorerOf(lvl *level.Level) delta.Restorer {
	restorer, _ := (*store.Record)(lvl.Root().Properties()).Table().Host.(delta.Restorer) // every level's host is one
	return restorer
}

func (s *Slot) restore(lvl *level.Level, game saveGame) {
	skipped := restorerOf(lvl).Restore(game.document())
	s.skipped = append(s.skipped, skipped...)
}

// Unload keeps only a level's save game, so that its memory can be freed. Sinks hear nothing, and
// unsaved edits are lost. It refuses the current level, and does nothing for one that is not loaded.
func (s *Slot) Unload(name string) error {
	name = path.Clean(name)
	if name == s.current {
		return fmt.Errorf("level %q can't be unloaded, since the game is in it", name)
	}
	if s.loaded[name] == nil {
		return nil
	}
	game, err := saveGameOf(name, s.loaded[name])
	if err != nil {
		return err
	}
	s.stored[name] = game
	delete(s.loaded, name)
	return nil
}

// Skipped returns a warning for each piece of saved state that was dropped because the level's
// files have changed since it was saved. The list starts afresh at each [Slot.Load], and grows
// as levels are loaded, which also log these warnings.
func (s *Slot) Skipped() diag.List { return slices.Clone(s.skipped) }

// Save writes the state of all levels, loaded or not, and which is the current one.
func (s *Slot) Save(w io.Writer) error {
	all := contents{current: s.current, levels: maps.Clone(s.stored)}
	for _, name := range slices.Sorted(maps.Keys(s.loaded)) {
		game, err := saveGameOf(name, s.loaded[name])
		if err != nil {
			return err
		}
		all.levels[name] = game
	}
	text, err := all.encode()
	if err == nil {
		_, err = io.WriteString(w, text)
	}
	return err
}

// SaveTo is [Slot.Save] to a file, which it replaces atomically. It makes the file's folder if need be.
func (s *Slot) SaveTo(file string) error {
	var text strings.Builder
	if err := s.Save(&text); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(file, text.String())
}

// Load puts a saved game in the place of this one, and returns its current level, or nil if it had
// none. Loaded levels are restored, or reset if that game had not been to them. Objects that were
// spawned or had travelled are made anew, so find them again.
//
// A slot that is damaged or too new, or whose current level fails to load, is an error and changes nothing.
func (s *Slot) Load(r io.Reader) (*level.Level, error) { return s.load(formatName, r) }

// LoadFrom is [Slot.Load] from a file. If there is none, the error is an [io/fs.ErrNotExist].
func (s *Slot) LoadFrom(file string) (*level.Level, error) {
	f, err := atomicfile.Open(file, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }() // it was only read
	return s.load(file, f)
}

func (s *Slot) load(file string, r io.Reader) (*level.Level, error) {
	raw, err := textfile.ReadAll(file, r, 0, textfile.DefaultLimit)
	if err != nil {
		return nil, err
	}
	saved, err := decode(file, raw)
	if err != nil {
		return nil, err
	}
	for name, lvl := range s.loaded {
		if err := restorerOf(lvl).CanRestore(); err != nil {
			return nil, fmt.Errorf("level %q: %w", name, err)
		}
	}
	if saved.current != "" && s.loaded[saved.current] == nil {
		lvl, err := s.openAfresh(saved.current)
		if err != nil {
			return nil, err
		}
		s.loaded[saved.current] = lvl
	}

	s.current, s.stored, s.skipped = saved.current, maps.Clone(saved.levels), nil
	names := slices.Sorted(maps.Keys(s.loaded))
	for _, name := range names {
		delete(s.stored, name)
	}
	for _, name := range names {
		if game, visited := saved.levels[name]; visited {
			s.restore(s.loaded[name], game)
		} else {
			s.loaded[name].Reset()
		}
	}
	return s.loaded[s.current], nil
}
