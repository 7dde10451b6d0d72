package tiled_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/tiled"
)

// packed returns gids in base64, after a compression.
func packed(t *testing.T, compression string, gids ...uint32) string {
	t.Helper()
	var data bytes.Buffer
	encoder := base64.NewEncoder(base64.StdEncoding, &data)
	var w io.WriteCloser
	var err error
	switch compression {
	case "gzip":
		w = gzip.NewWriter(encoder)
	case "zlib":
		w = zlib.NewWriter(encoder)
	case "zstd":
		w, err = zstd.NewWriter(encoder)
	default:
		w = encoder
	}
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(binary.Write(w, binary.LittleEndian, gids), w.Close(), encoder.Close()); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

const twoTilesets = `<tileset firstgid="1" name="rock" tilecount="4"><image source="rock.png"/></tileset><tileset firstgid="5" name="sand" tilecount="4"/>`

// groundOf returns a map with a layer "ground" of two by two cells, on line 3.
func groundOf(data string) string {
	return mapOf(twoTilesets + "\n" + `<layer name="ground" width="2" height="2">` + data + `</layer>`)
}

func jsonGroundOf(fields string) string {
	return `{"type": "map", "tilesets": [{"firstgid": 1, "name": "rock", "image": "rock.png"}, {"firstgid": 5, "name": "sand"}],
		"layers": [{"type": "tilelayer", "name": "ground", "width": 2, "height": 2, ` + fields + `}]}`
}

func base64Data(compression, text string) string {
	return `<data encoding="base64" compression="` + compression + `">` + "\n   " + text + "\n  </data>"
}

func cellsAt(t *testing.T, lvl *level.Level, at string) []tiled.Cell {
	t.Helper()
	cells, err := tiled.Cells(find(t, lvl, at))
	if err != nil {
		t.Fatal(err)
	}
	return slices.Collect(cells)
}

func wantCells(t *testing.T, got []tiled.Cell, want ...tiled.Cell) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestEveryEncodingGivesTheSameCells(t *testing.T) {
	gids := []uint32{0xa0000002, 0, 0x80000000, 0x50000006}
	const csv = "2684354562,0,\n2147483648,1342177286"
	texts := map[string]string{
		"csv.tmx":      groundOf(`<data encoding="csv">` + "\r\n" + csv + "\r\n</data>"),
		"elements.tmx": groundOf(`<data><tile gid="2684354562"/><tile/><tile gid="2147483648"/><tile gid="1342177286"/></data>`),
		"list.tmj":     jsonGroundOf(`"data": [` + csv + `]`),
		"misnamed.tmx": groundOf(base64Data("zlib", packed(t, "gzip", gids...))),
		"wrapped.tmx":  groundOf(base64Data("", "AgAAoAAA\n AAAAAACA BgAAUA")),
	}
	for _, compression := range []string{"", "gzip", "zlib", "zstd"} {
		text := packed(t, compression, gids...)
		texts["64"+compression+".tmx"] = groundOf(base64Data(compression, text))
		texts["64"+compression+".tmj"] = jsonGroundOf(fmt.Sprintf(`"encoding": "base64", "compression": %q, "data": %q`, compression, text))
	}
	for name, text := range texts {
		t.Run(name, func(t *testing.T) {
			lvl := files{name: text}.clean(t, name)
			for _, lvl := range []*level.Level{lvl, files{"m.xml": toXML(t, lvl)}.load(t, "m.xml")} {
				wantCells(t, cellsAt(t, lvl, "ground"),
					tiled.Cell{GID: 2, Tileset: "rock", Tile: 1, Image: "rock.png", FlipX: true, FlipDiagonal: true},
					tiled.Cell{X: 1, Y: 1, GID: 6, Tileset: "sand", TilesetIndex: 1, Tile: 1, FlipY: true, Rotate120: true})
			}
		})
	}
}

func TestChunksPlaceTheirCells(t *testing.T) {
	game := files{
		"m.tmx": `<map orientation="orthogonal" infinite="1"><tileset firstgid="1"/><layer name="ground" width="9" height="9"><data encoding="base64" compression="zstd">
			<chunk x="-2" y="-4" width="2" height="2">` + packed(t, "zstd", 0, 0, 0, 1) + `</chunk>
			<chunk x="16" y="0" width="1" height="2">` + packed(t, "zstd", 0, 2) + `</chunk></data></layer><layer name="bare"><data encoding="csv"/></layer></map>`,
		"m.tmj": `{"infinite": true, "tilesets": [{"firstgid": 1}], "layers": [{"type": "tilelayer", "name": "ground", "chunks": [
			{"x": -2, "y": -4, "width": 2, "height": 2, "data": [0, 0, 0, 1]}, {"x": 16, "y": 0, "width": 1, "height": 2, "data": [0, 2]}]},
			{"type": "tilelayer", "name": "bare", "chunks": []}]}`,
	}
	for name := range game {
		lvl := game.clean(t, name)
		wantCells(t, cellsAt(t, lvl, "ground"), tiled.Cell{X: -1, Y: -3, GID: 1}, tiled.Cell{X: 16, Y: 1, GID: 2, Tile: 1})
		wantCells(t, cellsAt(t, lvl, "bare"))
	}
}

func TestACellHasItsTilesValues(t *testing.T) {
	game := files{
		"classes.xml":     `<classes><class name="lava"><property name="heat" default="9"/><property name="glow" default="0"/></class></classes>`,
		"templates.xml":   `<templates><template name="bright" glow="5"/></templates>`,
		"g.tiled-project": project(`{"name": "wall", "useAs": ["tile"], "members": [{"name": "solid", "type": "bool", "value": true}, {"name": "hp", "value": "1"}]}`),
		"sets/t.tsx": `<tileset name="t"><tile id="0" type="wall"><image source="wall.png"/><properties><property name="hp" value="3"/><property name="id" value="w"/>
			<property name="tint" type="color" value="#80ff0000"/><property name="step" type="file" value="tap.ogg"/></properties></tile></tileset>`,
		"m.tmx": mapOf(`<tileset firstgid="1" source="sets/t.tsx"/><tileset firstgid="9" name="own"><tile id="1" class="lava">
			<properties><property name="template" value="bright"/></properties></tile></tileset>
			<layer name="ground" width="3" height="1"><data encoding="csv">1,10,9</data></layer>`),
		"outer.xml": `<level><instance file="m.tmx"/></level>`,
	}
	for _, name := range []string{"m.tmx", "outer.xml"} {
		wantCells(t, cellsAt(t, game.clean(t, name), "ground"),
			tiled.Cell{GID: 1, Tileset: "t", Image: "sets/wall.png", Class: "wall",
				Properties: map[string]string{"solid": "true", "hp": "3", "id": "w", "tint": "#ff000080", "step": "sets/tap.ogg"}},
			tiled.Cell{X: 1, GID: 10, Tileset: "own", TilesetIndex: 1, Tile: 1, Class: "lava",
				Properties: map[string]string{"heat": "9", "glow": "5", "template": "bright", "custom.template": "bright"}},
			tiled.Cell{X: 2, GID: 9, Tileset: "own", TilesetIndex: 1})
	}
}

func cellsRefusal(t *testing.T, lvl *level.Level) diag.List {
	t.Helper()
	_, err := tiled.Cells(find(t, lvl, "ground"))
	list, ok := errors.AsType[diag.List](err)
	if !ok {
		t.Fatalf("got %v, want diagnostics", err)
	}
	return list
}

func TestBadCellsAreAnErrorWithAPlace(t *testing.T) {
	whole := packed(t, "zlib", 1, 2, 3, 4)
	for want, text := range map[string]string{
		"has 3 cells, but its width and height make 4": groundOf(`<data encoding="csv">1,2,3</data>`),
		"more cells than the 4":                        groundOf(`<data encoding="csv">1,2,3,4,5</data>`),
		`cell 2 is "x"`:                                groundOf(`<data encoding="csv">1,x,3,4</data>`),
		`cell 1 is "4294967296"`:                       groundOf(`<data encoding="csv">4294967296,2,3,4</data>`),
		`the encoding "hex"`:                           groundOf(`<data encoding="hex">01</data>`),
		`the compression "lz4"`:                        groundOf(base64Data("lz4", whole)),
		"illegal base64":                               groundOf(base64Data("", "AA!A")),
		"the zlib data is damaged or cut short":        groundOf(base64Data("zlib", whole[:len(whole)-4])),
		"the zstd data is damaged":                     groundOf(base64Data("zstd", whole)),
		"need a width and a height":                    strings.Replace(groundOf(`<data encoding="csv">1</data>`), `width="2"`, `width="-2"`, 1),
		"gid 1 in column 1, row 0 is a tile of no":     strings.Replace(groundOf(`<data encoding="csv">0,1,0,0</data>`), `firstgid="1"`, `firstgid="2"`, 1),
	} {
		wantDiagnostics(t, cellsRefusal(t, files{"m.tmx": text}.load(t, "m.tmx")), `m.tmx:3:1: error: layer "ground": *`+want)
	}
}

func TestOnlyATileLayerHasCells(t *testing.T) {
	lvl := samples(t, nil).load(t, twins[0])
	for _, o := range []level.Object{nil, lvl.Root(), find(t, lvl, "things")} {
		if _, err := tiled.Cells(o); err == nil {
			t.Errorf("%q has cells", lvl.Path(o))
		}
	}
}

func TestABombOfCellsTakesLittleMemory(t *testing.T) {
	zeros := make([]uint32, 8<<20)
	for _, compression := range []string{"gzip", "zlib", "zstd"} {
		small := groundOf(base64Data(compression, packed(t, compression, zeros...)))
		vast := strings.Replace(small, `width="2" height="2"`, `width="2000000000" height="2000000000"`, 1)
		for want, text := range map[string]string{"more cells than the 4": small, "more than the limit": vast} {
			lvl := files{"m.tmx": text}.load(t, "m.tmx")
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			wantDiagnostics(t, cellsRefusal(t, lvl), want)
			runtime.ReadMemStats(&after)
			if used := after.TotalAlloc - before.TotalAlloc; used > 24<<20 {
				t.Errorf("%s: refusing took %d bytes", compression, used)
			}
		}
	}
}

func TestChunksShareTheLimit(t *testing.T) {
	chunk := `<chunk width="32" height="32">` + packed(t, "zlib", make([]uint32, 32*32)...) + `</chunk>`
	options := quiet()
	options.Limits.Bytes = 10_000
	lvl, err := level.Load(files{"m.tmx": groundOf(base64Data("zlib", strings.Repeat(chunk, 3)))}.fs(), "m.tmx", options)
	if err != nil {
		t.Fatal(err)
	}
	if list := cellsRefusal(t, lvl); list[0].Code != diag.Limit {
		t.Errorf("got %v, want a limit", list)
	}
}

func FuzzCells(f *testing.F) {
	f.Add(`<data encoding="csv">1,2,3,4</data>`)
	f.Add(base64Data("zstd", `<chunk width="2" height="2">KLUv/SAQgQAAAQAAAAIAAAAAAAAAAwAAgA==</chunk>`))
	f.Fuzz(func(t *testing.T, data string) {
		lvl, err := files{"m.tmx": groundOf(data)}.try("m.tmx")
		if err != nil {
			return
		}
		ground, _ := lvl.Find("ground")
		cells, err := tiled.Cells(ground)
		if err != nil {
			return
		}
		for cell := range cells {
			if cell.GID <= 0 || cell.Tile < 0 {
				t.Fatalf("got %+v", cell)
			}
		}
	})
}
