package game

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/propbag/propbag/level"
)

const (
	// HeroRest and enemyRest are the frames between two blows.
	HeroRest, enemyRest = 20, 60
	// reach is how far the hero strikes, and touch how near two things are when they meet.
	reach, touch = 24, 12
)

func (g *Game) moveHero(in Input) (err error) {
	hero := g.Hero
	g.walk(&hero.Fighter, in.X, in.Y)
	if in.Drink {
		hero.drink()
	}
	if !in.Strike || hero.Rest > 0 {
		return nil
	}
	hero.Rest = HeroRest
	for _, enemy := range All[*Enemy](g.Level) {
		if distance(hero, enemy) < reach {
			err = errors.Join(err, g.wound(enemy, hero.strength()))
		}
	}
	return err
}

func (g *Game) wound(enemy *Enemy, damage int) (err error) {
	enemy.Wounds += damage
	if enemy.HP() > 0 {
		return nil
	}
	x, y := Place(enemy)
	for _, drop := range enemy.Loot {
		if drop.Item != nil && rand.Float64() < drop.Chance {
			_, failed := level.SpawnAs[*Pickup](g.Level, nil, "pickup", level.Props{"x": x, "y": y, "item": drop.Item, "count": drop.Count})
			err = errors.Join(err, failed)
		}
	}
	return errors.Join(err, g.Level.Remove(enemy))
}

func (g *Game) moveEnemies() {
	for _, enemy := range All[*Enemy](g.Level) {
		dx, dy := toward(enemy, g.Hero)
		away := math.Hypot(dx, dy)
		if away > enemy.Sight || away < touch {
			dx, dy = 0, 0
		}
		g.walk(&enemy.Fighter, dx, dy)
		if away < touch && enemy.Rest == 0 {
			g.Hero.Wounds += enemy.Damage
			enemy.Rest = enemyRest
		}
	}
}

// walk passes a frame for a fighter, who slides along what is in the way.
func (g *Game) walk(f *Fighter, dx, dy float64) {
	f.Rest = max(f.Rest-1, 0)
	if dx == 0 && dy == 0 {
		return
	}
	scale := f.Speed / 60 / math.Hypot(dx, dy)
	dx, dy = dx*scale, dy*scale
	if x, y := Place(f); g.isFree(x+dx, y) {
		f.X += dx
	}
	if x, y := Place(f); g.isFree(x, y+dy) {
		f.Y += dy
	}
}

func (g *Game) isFree(x, y float64) bool {
	overlaps := func(left, top float64) bool { return math.Abs(x-left) < touch && math.Abs(y-top) < touch }
	for _, ground := range All[*Ground](g.Level) {
		for _, cell := range ground.Cells {
			if cell.Class == "wall" && overlaps(float64(cell.X*Tile), float64(cell.Y*Tile)) {
				return false
			}
		}
	}
	return !slices.ContainsFunc(All[*Gate](g.Level), func(gate *Gate) bool { return overlaps(Place(gate)) })
}

func (g *Game) collect() (err error) {
	for _, pickup := range All[*Pickup](g.Level) {
		if pickup.Item != nil && distance(g.Hero, pickup) < touch {
			g.Hero.take(pickup.Stack)
			g.Message = "You find " + pickup.Item.Title + "."
			err = errors.Join(err, g.Level.Remove(pickup))
		}
	}
	return err
}

func (g *Game) openGates() (err error) {
	for _, gate := range All[*Gate](g.Level) {
		switch {
		case distance(g.Hero, gate) > Tile:
		case gate.Key == nil || g.Hero.find(gate.Key) >= 0:
			err = errors.Join(err, g.Level.Remove(gate))
		default:
			g.Message = "You need " + gate.Key.Title + "."
		}
	}
	return err
}
