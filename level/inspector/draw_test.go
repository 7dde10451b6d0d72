package inspector_test

import (
	"fmt"
	"testing"
)

func TestTheAPITellsHowAMapIsDrawn(t *testing.T) {
	g := startMap(t, tmx("orthogonal", 16, stripeSet+cellLayer(`name="ground" opacity="0.5"`, 2, 0, 0, 0, 0, 2|1<<31)+
		`<objectgroup name="things"><object name="wedge" x="1" y="2" rotation="45"><polygon points="0,0 8,0 0,8"/></object></objectgroup>`))
	drawn := g.call("drawing", `{"object":["ground","wedge"]}`)
	equal(t, "the layer's kind", drawn.at("objects", 0, "kind"), "tiles")
	equal(t, "its opacity", drawn.at("objects", 0, "opacity"), "0.5")
	equal(t, "its box", drawn.at("objects", 0, "box"), "[0,0,64,64]")
	equal(t, "the polygon", drawn.at("objects", 1), `{"fill":0.2,"id":2,"kind":"polygon","points":[[0,0],[8,0],[0,8]],"position":[1,2],"rotation":45}`)

	tiles := g.call("tiles", `{"object":"ground"}`)
	const sprite = `{"anchor":[0,1],%s"from":[0,0,16,16],"image":1,"sheet":{"index":1}}`
	equal(t, "the places", tiles.at("layers", 0, "places"), "[0,16,0,16,32,1]")
	equal(t, "the plain sprite", tiles.at("layers", 0, "sprites", 0), fmt.Sprintf(sprite, ""))
	equal(t, "the flipped sprite", tiles.at("layers", 0, "sprites", 1), fmt.Sprintf(sprite, `"flipX":true,`))
	equal(t, "another layer", g.post("tiles", `{"object":"things"}`).at("error"), "/level/objectgroup[1] is no layer of tiles")
}

func TestATilesetsWaysReachItsSprites(t *testing.T) {
	g := startMap(t, tmx("orthogonal", 16, `<tileset firstgid="1" tilewidth="8" tileheight="4" tilerendersize="grid" fillmode="preserve-aspect-fit">
		<tile id="0" x="20" y="2" width="8" height="4"><image source="stripes.png"/></tile>
		<tile id="1"><image source="other.png"/><animation><frame tileid="0" duration="9"/></animation></tile></tileset>
		<tileset firstgid="5" source="gone.tsx"/>`+cellLayer(`name="ground"`, 2, 5)))
	tiles := g.call("tiles", `{"object":"ground"}`)
	equal(t, "the first frame, in the grid's size", tiles.at("layers", 0, "sprites", 0), `{"anchor":[0,1],"fit":true,"from":[20,2,8,4],"image":1,"size":[16,16]}`)
	missing := g.call("images", `{"ids":[`+tiles.at("layers", 0, "sprites", 1, "image")+`]}`)
	equal(t, "the missing tileset", missing.at("images", 0, "path"), "gone.tsx")
	equal(t, "its problem", missing.at("images", 0, "problem"), "this tileset is not read, so its tiles are unknown")
}

func TestAnEntitysTileIsFittedAsItsDefinitionSays(t *testing.T) {
	g := startLDtk(t, "keep.ldtk")
	mode := `"FitInside"`
	for _, c := range []struct{ mode, from, size string }{ // of a tile of 16 by 16, on 32 by 16 that stand on their middle
		{`"Stretch"`, "[16,0,16,16]", "[32,16]"},
		{`"Cover"`, "[16,8,16,8]", "[32,16]"},
		{`"FullSizeCropped"`, "[16,0,16,16]", "null"},
		{`"NineSlice", "nineSliceBorders": [1, 2, 3, 4]`, "[16,0,4,1]", "[4,1]"},
	} {
		g.change("keep.ldtk", mode, c.mode)
		g.reload()
		mode = c.mode
		drawn := g.call("drawing", `{"object":"guard"}`)
		equal(t, mode+" from", drawn.at("objects", 0, "sprites", 0, "from"), c.from)
		equal(t, mode+" size", drawn.at("objects", 0, "sprites", 0, "size"), c.size)
	}
	middle := g.call("drawing", `{"object":"guard"}`).at("objects", 0, "sprites", 4)
	equal(t, "the middle slice", middle, `{"at":[-12,-15],"from":[20,1,10,12],"image":1,"repeat":true,"size":[26,12]}`)
}

func TestTheWorldsOfAProjectLieBelowEachOther(t *testing.T) {
	const world = `{"identifier": %[1]q, "iid": %[1]q, "worldLayout": "Free", "levels": [
		{"identifier": "Hall", "iid": "%[1]s-hall", "worldX": 0, "worldY": %d, "pxWid": 64, "pxHei": 100, "layerInstances": []}]}`
	text := `{"jsonVersion": "1.5.3", "defs": {}, "worlds": [` + fmt.Sprintf(world, "Day", 0) + "," + fmt.Sprintf(world, "Night", -8) + `]}`
	drawn := start(t, setup{level: "two.ldtk", files: map[string]string{"two.ldtk": text}}).call("drawing", `{"object":["Day","Night"]}`)
	equal(t, "the first", drawn.at("objects", 0, "offset"), "null")
	equal(t, "the second", drawn.at("objects", 1, "offset"), "[0,300]")
}
