package main

import (
	"image"
	"math"
	"strconv"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"

	"github.com/propbag/propbag/examples/dungeon/game"
	"github.com/propbag/propbag/level"
)

const (
	width, height = 20 * game.Tile, 15 * game.Tile
	statusTop     = 13 * game.Tile
	// These count along the rows of tiles.png.
	gateSprite, heroSprite, slashSprite, heartSprite, lostHeartSprite = 7, 8, 12, 13, 14
)

// window is the ebiten.Game.
type window struct {
	game     *game.Game
	workshop game.Workshop
	sheet    *ebiten.Image
	// held returns for how many frames a key has been down.
	held func(ebiten.Key) int
}

func (w *window) Layout(int, int) (int, int) { return width, height }

func (w *window) Update() error {
	w.workshop.Poll()
	down := func(key ebiten.Key) float64 { return float64(min(w.held(key), 1)) }
	err := w.game.Update(game.Input{
		X:      down(ebiten.KeyRight) - down(ebiten.KeyLeft),
		Y:      down(ebiten.KeyDown) - down(ebiten.KeyUp),
		Strike: w.held(ebiten.KeySpace) > 0,
		Drink:  w.held(ebiten.KeyQ) == 1,
		Save:   w.held(ebiten.KeyF5) == 1,
		Load:   w.held(ebiten.KeyF9) == 1,
	})
	if err != nil {
		w.game.Message = err.Error()
	}
	return nil
}

func (w *window) Draw(screen *ebiten.Image) {
	columns := w.sheet.Bounds().Dx() / game.Tile
	draw := func(sprite int, x, y float64) {
		corner := image.Pt(sprite%columns, sprite/columns).Mul(game.Tile)
		part, _ := w.sheet.SubImage(image.Rect(0, 0, game.Tile, game.Tile).Add(corner)).(*ebiten.Image)
		var options ebiten.DrawImageOptions
		options.GeoM.Translate(math.Round(x), math.Round(y))
		screen.DrawImage(part, &options)
	}
	put := func(sprite int, o level.Object) {
		x, y := game.Place(o)
		draw(sprite, x, y)
	}
	for o := range w.game.Level.All() {
		switch o := o.(type) {
		case *game.Ground:
			for _, cell := range o.Cells {
				draw(cell.Tile, float64(cell.X*game.Tile), float64(cell.Y*game.Tile))
			}
		case *game.Pickup:
			if o.Item != nil {
				put(o.Item.Sprite, o)
			}
		case *game.Gate:
			put(gateSprite, o)
		case *game.Stairs:
			put(o.Sprite, o)
		case *game.Enemy:
			put(o.Sprite, o)
		}
	}

	hero := w.game.Hero
	put(heroSprite, hero)
	if hero.Rest > game.HeroRest/2 {
		put(slashSprite, hero)
	}
	for i := range hero.Max {
		sprite := lostHeartSprite
		if i < hero.HP() {
			sprite = heartSprite
		}
		draw(sprite, float64(i*14), statusTop)
	}
	for i, stack := range hero.Inventory {
		left := width - (i+1)*2*game.Tile
		if stack.Item != nil {
			draw(stack.Item.Sprite, float64(left), statusTop)
		}
		ebitenutil.DebugPrintAt(screen, strconv.Itoa(stack.Count), left+game.Tile, statusTop)
	}
	ebitenutil.DebugPrintAt(screen, w.game.Message, 2, statusTop+game.Tile-1)
}
