//go:build window

// This test needs a display: xvfb-run go test -tags window .

package main

import (
	"bytes"
	"errors"
	"flag"
	"image"
	"image/png"
	"log"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/propbag/propbag/examples/dungeon/assets"
	"github.com/propbag/propbag/examples/dungeon/game"
)

var screenshot = flag.String("screenshot", "", "write the last frame to this PNG `file`")

type step struct {
	frames int
	keys   []ebiten.Key
}

var script = []step{
	{199, []ebiten.Key{ebiten.KeyRight, ebiten.KeySpace}}, // takes the sword, kills the rat, and goes downstairs
	{48, []ebiten.Key{ebiten.KeyRight}},                   // takes the gold, and stops at x = 88
	{1, []ebiten.Key{ebiten.KeyF5}},
	{20, []ebiten.Key{ebiten.KeyUp}},
	{1, []ebiten.Key{ebiten.KeyF9}},
}

// scripted plays the script in the real window, and keeps the frame that follows.
type scripted struct {
	*window
	steps []step
	// frames counts those of the first step.
	frames int
	last   *image.RGBA
}

func (s *scripted) held(key ebiten.Key) int {
	if slices.Contains(s.steps[0].keys, key) {
		return s.frames
	}
	return 0
}

func (s *scripted) Update() error {
	switch {
	case s.last != nil:
		return ebiten.Termination
	case len(s.steps) == 0:
		return nil
	}
	s.frames++
	err := s.window.Update()
	if s.frames == s.steps[0].frames {
		s.steps, s.frames = s.steps[1:], 0
	}
	return err
}

func (s *scripted) Draw(screen *ebiten.Image) {
	s.window.Draw(screen)
	if len(s.steps) == 0 {
		s.last = image.NewRGBA(screen.Bounds())
		screen.ReadPixels(s.last.Pix)
	}
}

var played = scripted{steps: script}

// TestMain plays, since Ebitengine runs once in a process, and on its main thread.
func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "dungeon")
	if err == nil {
		played.window, err = newWindow("", filepath.Join(folder, "slot.save"), false)
	}
	if err == nil {
		played.window.held = played.held
		err = ebiten.RunGame(&played)
	}
	_ = os.RemoveAll(folder)
	if err != nil {
		log.Fatal(err)
	}
	m.Run()
}

func TestTheFrameShowsTheLoadedGame(t *testing.T) {
	if *screenshot != "" {
		write(t, played.last, *screenshot)
	}
	if played.game.Message != "Loaded." {
		t.Errorf("the message is %q", played.game.Message)
	}
	f, err := assets.Files.Open("tiles.png")
	if err != nil {
		t.Fatal(err)
	}
	sheet, err := png.Decode(f)
	if err != nil {
		t.Fatal(err)
	}
	for what, want := range map[string]struct{ sprite, x, y int }{
		"a torch of the second map":     {4, 64, 0},
		"the hero, where he was saved":  {heroSprite, 88, 48},
		"the floor where the gold lay":  {0, 64, 48},
		"the ogre":                      {11, 208, 96},
		"the prefab's gate":             {gateSprite, 208, 144},
		"the prize that the map picked": {20, 208, 176},
		"a heart":                       {heartSprite, 0, statusTop},
		"the sword in the inventory":    {19, 288, statusTop},
		"the gold in the inventory":     {16, 256, statusTop},
	} {
		if !shows(played.last, image.Pt(want.x, want.y), sheet, want.sprite) {
			t.Errorf("the frame lacks %s, at %d, %d", what, want.x, want.y)
		}
	}
}

// shows reports whether a frame has each opaque pixel of a sprite.
func shows(frame *image.RGBA, at image.Point, sheet image.Image, sprite int) bool {
	columns := sheet.Bounds().Dx() / game.Tile
	for i := range game.Tile * game.Tile {
		x, y := i%game.Tile, i/game.Tile
		want := frame.ColorModel().Convert(sheet.At(sprite%columns*game.Tile+x, sprite/columns*game.Tile+y))
		if _, _, _, alpha := want.RGBA(); alpha > 0 && frame.At(at.X+x, at.Y+y) != want {
			return false
		}
	}
	return true
}

// write saves a frame at twice its size, on black as the window shows it.
func write(t *testing.T, frame *image.RGBA, file string) {
	large := image.NewRGBA(image.Rect(0, 0, 2*width, 2*height))
	for y := range 2 * height {
		for x := range 2 * width {
			c := frame.RGBAAt(x/2, y/2)
			c.A = 255
			large.SetRGBA(x, y, c)
		}
	}
	var data bytes.Buffer
	if err := errors.Join(png.Encode(&data, large), os.WriteFile(file, data.Bytes(), 0o666)); err != nil {
		t.Fatal(err)
	}
}
