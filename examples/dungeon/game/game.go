// Package game has the dungeon's classes and rules. It needs no window.
package game

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/slot"
)

const firstMap = "crypt.tmx"

// Input is what the player does in one frame.
type Input struct {
	X, Y                      float64 // the direction to walk in
	Strike, Drink, Save, Load bool
}

// Game is one game in progress.
type Game struct {
	Level   *level.Level
	Hero    *Hero
	Message string

	slot     *slot.Slot
	saveFile string
}

// Opener loads a map.
type Opener func(name string) (*level.Level, error)

// From returns an Opener of the maps in some files. They share one catalogue.
func From(files fs.FS, overlays []string) Opener {
	options := level.Options{Overlays: overlays, Shared: new(level.Shared)}
	return func(name string) (*level.Level, error) { return level.Load(files, name, options) }
}

// New starts a game, which opens each map when it first needs it.
func New(open Opener, saveFile string) (*Game, error) {
	g := &Game{slot: slot.New(open), saveFile: saveFile, Message: "Arrows, Space, Q drinks, F5 saves, F9 loads"}
	return g, g.arrive(g.slot.Enter(firstMap))
}

// Update plays one frame, a sixtieth of a second. After an error the game can go on.
func (g *Game) Update(in Input) error {
	switch {
	case in.Load:
		g.Message = "Loaded."
		return g.arrive(g.slot.LoadFrom(g.saveFile))
	case level.Of(g.Hero) == nil: // the inspector has reset a map that he had travelled to
		return g.restart()
	case g.Hero.HP() <= 0:
		g.Message = "You have died. F9 loads."
		return nil
	case in.Save:
		g.Message = "Saved."
		return g.slot.SaveTo(g.saveFile)
	default:
		g.moveEnemies()
		return errors.Join(g.moveHero(in), g.collect(), g.openGates(), g.takeStairs())
	}
}

func (g *Game) restart() error {
	lvl, err := g.slot.Enter(firstMap)
	if err == nil {
		lvl.Reset()
	}
	return g.arrive(lvl, err)
}

// arrive takes up the level that the slot has entered or loaded. A load makes the hero anew.
//
// If a patch has placed the map's hero afresh, the save game doesn't know that he has left, and
// there are two. The one who has travelled is the last, since travellers follow a map's own objects.
func (g *Game) arrive(lvl *level.Level, err error) error {
	if err != nil {
		return err
	}
	heroes := All[*Hero](lvl)
	if len(heroes) == 0 {
		return fmt.Errorf("%s has no hero", lvl.Name())
	}
	last := len(heroes) - 1
	g.Level, g.Hero = lvl, heroes[last]
	for _, double := range heroes[:last] {
		err = errors.Join(err, lvl.Remove(double))
	}
	return err
}

func (g *Game) takeStairs() error {
	for _, stairs := range All[*Stairs](g.Level) {
		if distance(g.Hero, stairs) > Tile/2 {
			continue
		}
		if err := g.arrive(g.slot.Enter(stairs.Map, g.Hero)); err != nil {
			return err
		}
		arrival, err := g.Level.Find(stairs.Arrival)
		if err == nil {
			g.Hero.X, g.Hero.Y = Place(arrival)
		}
		return err
	}
	return nil
}
