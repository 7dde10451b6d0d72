package inspector_test

import (
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"testing"
)

// ldtkProject has two levels, of which the second is in a file of its own.
const (
	ldtkProject = `{"jsonVersion": "1.5.3", "worldLayout": "Free", "externalLevels": true, "defs": {
		"tilesets": [{"uid": 1, "identifier": "Stripes", "relPath": "art/stripes.png", "tileGridSize": 16}, {"uid": 2, "identifier": "Icons", "embedAtlas": "LdtkIcons"}],
		"enums": [{"identifier": "Mood", "values": [
			{"id": "Calm", "tileRect": {"tilesetUid": 1, "x": 16, "y": 0, "w": 16, "h": 16}}, {"id": "Angry", "tileRect": {"tilesetUid": 1, "x": 0, "y": 0, "w": 16, "h": 16}}]}],
		"layers": [{"uid": 10, "identifier": "Walls", "intGridValues": [{"value": 1, "color": "#FFFF00"}]}],
		"entities": [
			{"uid": 20, "identifier": "Guard", "width": 16, "height": 16, "pivotX": 0.5, "pivotY": 1, "color": "#FF00FF", "fillOpacity": 0, "renderMode": "Tile",
				"tileRenderMode": "FitInside", "fieldDefs": [{"uid": 21, "identifier": "mood", "__type": "LocalEnum.Mood", "editorDisplayMode": "EntityTile"}]},
			{"uid": 22, "identifier": "Coin", "width": 16, "height": 16, "color": "#FF00FF", "renderMode": "Ellipse"},
			{"uid": 23, "identifier": "Icon", "width": 8, "height": 8, "color": "#FF00FF", "tileRect": {"tilesetUid": 2, "x": 0, "y": 0, "w": 16, "h": 16}}]},
		"levels": [
			{"identifier": "Hall", "iid": "hall", "worldX": 0, "worldY": 0, "pxWid": 64, "pxHei": 64, "__bgColor": "#000000", "layerInstances": [
				{"__identifier": "Things", "__type": "Entities", "__gridSize": 16, "__cWid": 4, "__cHei": 4, "entityInstances": [
					{"__identifier": "Guard", "defUid": 20, "iid": "guard", "px": [16, 64], "width": 32, "height": 16,
						"fieldInstances": [{"__identifier": "mood", "defUid": 21, "__value": "Calm"}]},
					{"__identifier": "Coin", "defUid": 22, "iid": "coin", "px": [48, 48]}, {"__identifier": "Icon", "defUid": 23, "iid": "icon", "px": [56, 32]}]},
				{"__identifier": "Walls", "__type": "IntGrid", "layerDefUid": 10, "__gridSize": 32, "__cWid": 2, "__cHei": 2, "intGridCsv": [0, 1, 0, 0]},
				{"__identifier": "Ground", "__type": "Tiles", "__tilesetDefUid": 1, "__gridSize": 16, "__cWid": 4, "__cHei": 4, "__pxTotalOffsetY": 4, "gridTiles": [
					{"px": [0, 0], "src": [32, 0], "t": 2, "f": 0}, {"px": [16, 0], "src": [32, 0], "t": 2, "f": 1}, {"px": [32, 0], "src": [0, 0], "t": 0, "f": 0}]}]},
			{"identifier": "Cellar", "iid": "cellar", "worldX": 80, "worldY": 16, "pxWid": 64, "pxHei": 64, "externalRelPath": "keep/Cellar.ldtkl"}]}`
	ldtkCellar = `{"identifier": "Cellar", "iid": "cellar", "worldX": 80, "worldY": 16, "pxWid": 64, "pxHei": 64, "__bgColor": "#000000",
		"bgRelPath": "art/stripes.png", "__bgPos": {"topLeftPx": [32, 32], "scale": [2, 2], "cropRect": [16, 0, 16, 16]}, "layerInstances": [
			{"__identifier": "Auto", "__type": "AutoLayer", "__tilesetDefUid": 1, "__gridSize": 16, "__cWid": 4, "__cHei": 4,
				"autoLayerTiles": [{"px": [0, 0], "src": [0, 0], "t": 0, "f": 0}]}]}`
)

func startLDtk(t *testing.T, name string) *game {
	t.Helper()
	sheet := picture(t, 48, 16, func(x, _ int) color.NRGBA { return []color.NRGBA{red, red, green, green, blue, magenta}[x/8] })
	return start(t, setup{level: name, files: map[string]string{"keep.ldtk": ldtkProject, "keep/Cellar.ldtkl": ldtkCellar, "art/stripes.png": sheet}})
}

func TestAProjectOfLDtkIsDrawn(t *testing.T) {
	g := startLDtk(t, "keep.ldtk")
	p := open(t, g.url)
	for _, c := range []struct {
		u, v float64
		want color.NRGBA
	}{
		{4, 12, blue}, {12, 12, magenta}, {4, 2, black}, // a tile, in a layer with an offset
		{20, 12, magenta}, {28, 12, blue}, // a flipped one
		{40, 12, yellow},                // an IntGrid over a tile
		{16, 56, green}, {4, 56, black}, // a tile that fits inside its entity
		{56, 56, magenta}, {49, 63, black}, // an ellipse
		{88, 24, red}, {128, 60, green}, // the other level's tile and background
	} {
		p.awaitColor(c.u, c.v, c.want)
	}
	p.awaitText("#undrawn", "LdtkIcons, in keep.ldtk: this image is built into LDtk")
	p.pickAt(16, 56, "guard")

	g.between(func() {
		guard, err := g.level.Find("guard")
		check(t, err)
		check(t, guard.Properties().Set("mood", "Angry"))
	})
	p.awaitColor(16, 56, red)
	g.change("keep/Cellar.ldtkl", `"src": [0, 0]`, `"src": [16, 0]`)
	g.reload()
	p.awaitColor(88, 24, green)
}

func TestAnIntGridWithoutItsImageShowsItsColours(t *testing.T) {
	g := startLDtk(t, "keep.ldtk")
	g.change("keep.ldtk", `"intGridCsv"`, `"__tilesetDefUid": 1, "autoLayerTiles": [{"px": [32, 0], "src": [16, 0], "t": 1, "f": 0}], "intGridCsv"`)
	g.reload()
	p := open(t, g.url)
	p.awaitColor(40, 12, green)
	g.write("art/stripes.png", "an Aseprite file")
	p.awaitColor(40, 12, yellow)
}

func TestALevelFileOfLDtkFindsItsProjectsImages(t *testing.T) {
	p := open(t, startLDtk(t, "keep/Cellar.ldtkl").url)
	p.awaitColor(88, 24, red)
	p.awaitColor(128, 60, green)
}

func TestLDtksSamplesAreDrawn(t *testing.T) {
	corpus := os.Getenv("PROPBAG_CORPUS")
	if corpus == "" {
		t.Skip("PROPBAG_CORPUS is not set")
	}
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS(filepath.Join(corpus, "ldtk", "deepnight+ldtk", "samples"))))
	standIn := picture(t, 1024, 1024, func(x, y int) color.NRGBA { return color.NRGBA{uint8(x / 16 * 24), uint8(y / 16 * 24), 128, 255} })
	check(t, os.WriteFile(filepath.Join(dir, "atlas", "NuclearBlaze_by_deepnight.aseprite"), []byte(standIn), 0o644))
	for _, name := range []string{"WorldMap_Free_layout", "Entities", "Typical_2D_platformer_example", "Typical_TopDown_example", "Test_file_for_API_showing_all_features"} {
		t.Run(name, func(t *testing.T) {
			p := open(t, start(t, setup{dir: dir, level: name + ".ldtk"}).url)
			p.awaitDrawn()
			p.shoot(name + ".ldtk")
			const loaded = "[...(await import('./images.js')).images.values()].filter(image => image.%s).length"
			equal(t, "some image is drawn", p.eval(fmt.Sprintf(loaded+" > 0", "picture")), "true")
			equal(t, "images of PNG that are not", p.eval(fmt.Sprintf(loaded, "problem && image.path.endsWith('.png')")), "0")
		})
	}
}
