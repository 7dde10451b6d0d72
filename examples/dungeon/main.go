// Dungeon is a small top-down game on Ebitengine, whose data is all propbag's.
//
//	go run .              # as released, from the embedded files
//	go run . -hard        # with the overlay assets/hard
//	go run . -dev assets  # from disk, with hot reload and the inspector
package main

import (
	"errors"
	"flag"
	_ "image/png"
	"log"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/propbag/propbag/examples/dungeon/assets"
	"github.com/propbag/propbag/examples/dungeon/game"
)

func main() {
	hard := flag.Bool("hard", false, "play the hard mode")
	dev := flag.String("dev", "", "load from this `folder`, with hot reload and the inspector")
	save := flag.String("save", "dungeon.save", "the save slot's `file`")
	flag.Parse()
	w, err := newWindow(*dev, *save, *hard)
	if err != nil {
		log.Fatal(err)
	}
	ebiten.SetWindowTitle("Dungeon")
	ebiten.SetWindowSize(3*width, 3*height)
	if err := errors.Join(ebiten.RunGame(w), w.workshop.Close()); err != nil {
		log.Fatal(err)
	}
}

func newWindow(devFolder, saveFile string, hard bool) (w *window, err error) {
	var overlays []string
	if hard {
		overlays = []string{"hard"}
	}
	w = &window{workshop: game.Workshop{Folder: devFolder, Overlays: overlays}, held: inpututil.KeyPressDuration}
	open := game.From(assets.Files, overlays)
	if devFolder != "" {
		open = w.workshop.Open
	}
	w.sheet, _, err = ebitenutil.NewImageFromFileSystem(assets.Files, "tiles.png")
	if err != nil {
		return nil, err
	}
	w.game, err = game.New(open, saveFile)
	return w, err
}
