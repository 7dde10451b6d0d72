package inspector_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

// runTiled runs one of Tiled's programs.
func runTiled(t *testing.T, name string, arguments ...string) {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil && os.Getenv("PROPBAG_REQUIRE_TILED") != "1" {
		t.Skipf("%s is not installed", name)
	}
	home, cmd := t.TempDir(), exec.CommandContext(t.Context(), name, arguments...)
	cmd.Env = append(os.Environ(), "QT_QPA_PLATFORM=offscreen", "HOME="+home, "XDG_CONFIG_HOME="+home, "XDG_DATA_HOME="+home, "XDG_RUNTIME_DIR="+home)
	if printed, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", name, err, printed)
	}
}

// differingShare returns the share of pixels in which the page and tmxrasterizer differ by more than
// rounding. Corner is where the rasterizer's picture starts.
func differingShare(t *testing.T, dir, name string, corner image.Point) float64 {
	t.Helper()
	out := filepath.Join(t.TempDir(), "tiled.png")
	source := filepath.Join(dir, name)
	text, err := os.ReadFile(source)
	check(t, err)
	if bytes.Contains(text, []byte("template")) { // which the rasterizer doesn't read
		runTiled(t, "tiled", "--detach-templates", "--export-map", "tmx", source, source+".tmx")
		source += ".tmx"
	}
	runTiled(t, "tmxrasterizer", "--no-smoothing", source, out)
	file, err := os.ReadFile(out)
	check(t, err)
	rasterized, err := png.Decode(bytes.NewReader(file))
	check(t, err)

	g := start(t, setup{dir: dir, level: name})
	area := rasterized.Bounds().Add(corner)
	p := open(t, g.url)
	got, want := p.render(area), image.NewRGBA(area)
	p.shoot(name)
	background := black
	if _, err := fmt.Sscanf(g.call("drawing", `{"object":1}`).at("objects", 0, "color"), "#%02x%02x%02x", &background.R, &background.G, &background.B); err == nil {
		draw.Draw(want, area, image.NewUniform(background), image.Point{}, draw.Src) // which the rasterizer leaves out
	}
	draw.Draw(want, area, rasterized, image.Point{}, draw.Over)

	differing, painted := 0, 0
	for i := 0; i < len(want.Pix); i += 4 {
		isNear := func(a, b uint8) bool { return max(a, b)-min(a, b) <= 4 }
		if !slices.EqualFunc(got.Pix[i:i+4], want.Pix[i:i+4], isNear) {
			differing++
		}
		if want.Pix[i+3] > 0 {
			painted++
		}
	}
	if painted == 0 {
		t.Fatal("the rasterizer has drawn nothing")
	}
	keepPicture(t, name+"-page", got)
	keepPicture(t, name+"-tiled", want)
	return float64(differing) / float64(area.Dx()*area.Dy())
}

func keepPicture(t *testing.T, name string, pixels image.Image) {
	t.Helper()
	if folder := os.Getenv("PROPBAG_SCREENSHOTS"); folder != "" {
		var file bytes.Buffer
		check(t, png.Encode(&file, pixels))
		check(t, os.WriteFile(filepath.Join(folder, filepath.Base(name)+".png"), file.Bytes(), 0o644))
	}
}

// speckled has no symmetry, so that any wrong flip or shift shows. Some of its pixels are magenta, and some transparent.
func speckled(x, y int) color.NRGBA {
	switch (x*3 + y*y) % 11 {
	case 0:
		return nothing
	case 1:
		return magenta
	}
	return color.NRGBA{uint8(x * 37), uint8(y * 53), uint8(x*y*7 + 40), 255}
}

// flipped returns gids that go through some tiles, and through all flips.
func flipped(count int, first, tiles uint32) []uint32 {
	gids := make([]uint32, count)
	for i := range uint32(count) {
		gids[i] = first + i%tiles | i%8<<29
	}
	return gids
}

func packed(t *testing.T, compression string, gids []uint32) string {
	t.Helper()
	var data bytes.Buffer
	zstdWriter, err := zstd.NewWriter(&data)
	check(t, err)
	w := map[string]io.WriteCloser{"gzip": gzip.NewWriter(&data), "zlib": zlib.NewWriter(&data), "zstd": zstdWriter}[compression]
	check(t, binary.Write(w, binary.LittleEndian, gids))
	check(t, w.Close())
	return base64.StdEncoding.EncodeToString(data.Bytes())
}

const (
	// rasterSets has the gids 1 to 6 with a margin and spacing, 11 to 14 tall and shifted, and 21 to 23 of a collection.
	rasterSets = `<tileset firstgid="1" source="sets/spaced.tsx"/>
		<tileset firstgid="11" name="tall" tilewidth="24" tileheight="32" objectalignment="center"><tileoffset x="-3" y="5"/><image source="sets/sheet.png"/></tileset>
		<tileset firstgid="21" source="sets/things.tsx"/>`
	rasterObjects = `<objectgroup name="by-y" offsetx="4" offsety="2">
			<object id="1" gid="21" x="24" y="44"/><object id="2" gid="2147483670" x="20" y="36" width="40" height="20"/>
			<object id="3" gid="11" x="48" y="32" width="24" height="32" rotation="90"/><object id="4" gid="1" x="8" y="60" visible="0"/>
			<object id="5" template="sets/thing.tx" x="44" y="56"/>
		</objectgroup>
		<objectgroup name="by-index" draworder="index" tintcolor="#ff8040">
			<object id="6" gid="1073741826" x="16" y="24" width="16" height="16"/><object id="7" gid="12" x="14" y="18" width="48" height="32"/>
		</objectgroup>`
)

func rasterFiles(t *testing.T) map[string]string {
	t.Helper()
	return map[string]string{
		"sets/sheet.png": picture(t, 56, 64, speckled), "sets/a.png": picture(t, 12, 28, speckled), "sets/b.png": picture(t, 20, 10, speckled),
		"sets/spaced.tsx": `<tileset name="spaced" tilewidth="16" tileheight="16" margin="2" spacing="1"><image source="sheet.png" trans="ff00ff"/></tileset>`,
		"sets/things.tsx": `<tileset name="things" tilewidth="20" tileheight="28" columns="0">
			<tile id="0"><image source="a.png"/></tile><tile id="1"><image source="b.png" width="20" height="10"/></tile>
			<tile id="2"><image source="b.png" width="20" height="10"/></tile></tileset>`,
		"sets/thing.tx": `<template><tileset firstgid="5" source="things.tsx"/><object gid="6" width="20" height="10" rotation="180"/></template>`,
	}
}

func TestGeneratedMapsAreDrawnAsTiledDrawsThem(t *testing.T) {
	plain := func(orientation string, tileWidth int, content string) string {
		return strings.Replace(tmx(orientation, tileWidth, rasterSets+content), ` backgroundcolor="#000000"`, "", 1)
	}
	compressed := func(compression string, first, tiles uint32) string {
		return fmt.Sprintf(`<layer name=%[1]q width="4" height="4"><data encoding="base64" compression=%[1]q>%s</data></layer>`,
			compression, packed(t, compression, flipped(16, first, tiles)))
	}
	chunk := func(x, y int) string {
		return fmt.Sprintf(`<chunk x="%d" y="%d" width="16" height="16">%s</chunk>`, x, y, packed(t, "zlib", flipped(256, 11, 3)))
	}
	chunks := `<layer name="far" width="4" height="4"><data encoding="base64" compression="zlib">` + chunk(16, 0) + chunk(-16, -16) + chunk(0, 0) + `</data></layer>`
	layers := compressed("gzip", 1, 5) + cellLayer(`name="unseen" visible="0"`, 1, 2, 3) +
		`<group name="outer" offsetx="6" offsety="4" opacity="0.5" tintcolor="#80ffff"><group name="inner" offsetx="2">` +
		cellLayer(`name="things" tintcolor="#ffff40"`, flipped(9, 21, 2)...) + `</group></group>` +
		`<imagelayer name="picture" offsetx="40" offsety="30" opacity="0.75"><image source="sets/a.png" trans="ff00ff"/></imagelayer>`
	cases := map[string]struct {
		text   string
		corner image.Point
	}{
		"layers":     {text: plain("orthogonal", 16, layers)},
		"objects":    {text: plain("orthogonal", 16, rasterObjects)},
		"left-up":    {text: strings.Replace(plain("orthogonal", 16, compressed("zstd", 11, 3)), "<map", `<map renderorder="left-up"`, 1)},
		"infinite":   {strings.Replace(plain("orthogonal", 16, chunks), "<map", `<map infinite="1"`, 1), image.Pt(-256, -256)},
		"repeated":   {text: plain("orthogonal", 16, `<imagelayer name="sky" offsetx="5" repeatx="1"><image source="sets/b.png"/></imagelayer>`)},
		"isometric":  {text: plain("isometric", 32, layers+compressed("zlib", 11, 3))},
		"iso-things": {text: plain("isometric", 32, strings.Replace(rasterObjects, `name="by-y"`, `draworder="index"`, 1))},
	}
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		t.Run(name, func(t *testing.T) {
			g := &game{t: t, dir: t.TempDir()}
			for file, text := range rasterFiles(t) {
				g.write(file, text)
			}
			g.write(name+".tmx", cases[name].text)
			equal(t, "the share of differing pixels", differingShare(t, g.dir, name+".tmx", cases[name].corner), 0)
			if name == "layers" || name == "objects" {
				runTiled(t, "tiled", "--export-map", "json", filepath.Join(g.dir, name+".tmx"), filepath.Join(g.dir, name+".tmj"))
				equal(t, "the share in JSON", differingShare(t, g.dir, name+".tmj", cases[name].corner), 0)
			}
		})
	}
}

func TestTiledsExamplesAreDrawnAsTiledDrawsThem(t *testing.T) {
	corpus := os.Getenv("PROPBAG_CORPUS")
	if corpus == "" {
		t.Skip("PROPBAG_CORPUS is not set")
	}
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS(filepath.Join(corpus, "tiled", "mapeditor+tiled", "examples"))))
	check(t, os.Mkdir(filepath.Join(dir, ".git"), 0o755))
	// Shapes have other colours here, and the two may round a turned picture differently.
	allowed := map[string]float64{
		"desert.tmx": 0, "sewers.tmx": 0, "isometric_grass_and_water.tmx": 0, "perspective_walls.tmx": 0,
		"rpg/island.tmx": 0.01, "orthogonal-outside.tmx": 0.15, "sticker-knight/map/sandbox.tmx": 0.001, "sticker-knight/map/sandbox2.tmx": 0.001,
	}
	for _, name := range slices.Sorted(maps.Keys(allowed)) {
		t.Run(filepath.Base(name), func(t *testing.T) {
			share := differingShare(t, dir, name, image.Point{})
			t.Logf("%.3f%% of the pixels differ", 100*share)
			if share > allowed[name] {
				t.Errorf("want %v%% at most", 100*allowed[name])
			}
		})
	}
}
