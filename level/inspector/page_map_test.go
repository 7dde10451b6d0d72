package inspector_test

import (
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
)

// pickAt clicks on a point of the plane, and waits for what that selects.
func (p tab) pickAt(u, v float64, want string) {
	p.t.Helper()
	p.eval("(await import('./model.js')).select([])")
	p.awaitDrawn() // only what is painted can be picked, and a slow machine puts painting off
	p.clickAt(p.inView(u, v))
	p.awaitSelection(want)
}

func TestAnIsometricMapIsPickedAndDraggedAsItIsDrawn(t *testing.T) {
	g := startMap(t, tmx("isometric", 32, stripeSet+`<group id="1" offsetx="8" offsety="4"><objectgroup id="2" name="things">
		<object id="1" type="tree" gid="2" x="16" y="16" width="16" height="16"/>
		<object id="2" type="pond" x="32" y="0" width="16" height="16"/></objectgroup></group>
		<objectgroup id="3" name="others"/>`))
	p := open(t, g.url)
	p.awaitColor(72, 12, green)
	p.pickAt(104, 28, "pond")
	p.pickAt(72, 12, "tree")
	p.pickAt(91, 21, "") // inside the rectangle around the pond

	p.enter("#snap", "16")
	p.drag(p.inView(72, 12), p.inView(72-32, 12+16), nil)
	g.await("things/tree[1].y", "48")
	equal(t, "x after a drag along y", g.get("things/tree[1].x"), "16")
	p.awaitColor(40, 28, green)
	p.awaitColor(72, 12, black)

	g.call("move", `{"object":"things/tree[1]","parent":"others","inPlace":true}`)
	equal(t, "x without the group's offset", g.get("others/tree[1].x"), "24")
	equal(t, "y without the group's offset", g.get("others/tree[1].y"), "48")
}

func TestShapesAndPicturesArePickedByWhatIsDrawn(t *testing.T) {
	g := startMap(t, tmx("orthogonal", 16, stripeSet+`<objectgroup id="1" draworder="index">
		<object id="1" type="wedge" x="0" y="0"><polygon points="0,0 24,0 0,24"/></object>
		<object id="2" type="path" x="40" y="0"><polyline points="0,0 20,0 20,20"/></object>
		<object id="3" type="ball" x="0" y="40" width="24" height="24"><ellipse/></object>
		<object id="4" type="under" gid="1" x="42" y="56" width="16" height="8"/>
		<object id="5" type="over" gid="2" x="32" y="64" width="32" height="32"/>
		<object id="6" type="unseen" x="26" y="26" width="4" height="4" visible="0"/></objectgroup>`))
	g.write("stripes.png", picture(t, 32, 16, func(x, _ int) color.NRGBA { return []color.NRGBA{red, red, blue, nothing}[x/8] }))
	p := open(t, g.url)
	p.awaitColor(44, 52, blue)
	p.awaitColor(54, 52, red)
	for _, c := range []struct {
		u, v float64
		want string
	}{
		{6, 6, "wedge"}, {20, 20, ""}, {60, 10, "path"}, {54, 6, ""}, {12, 52, "ball"}, {1, 41, ""},
		{44, 52, "over"}, {54, 52, "under"}, {56, 38, "over"}, {28, 28, ""},
	} {
		p.pickAt(c.u, c.v, c.want)
	}

	p.drag(p.inView(44, 52), p.inView(44, 42), nil) // the large picture is ground, and what it covers can't be seen
	p.settle()
	equal(t, "edits after a drag on the ground", g.call("status", "").at("undo"), "0")
}

func TestACustomPropertyDoesNotPlaceAnObjectOfAMap(t *testing.T) {
	g := startMap(t, tmx("orthogonal", 16, `<objectgroup id="1"><object id="1" name="sign" x="4" y="5">`+
		`<properties><property name="position" value="1 2 3"/></properties></object></objectgroup>`))
	equal(t, "where it is drawn", g.call("drawing", `{"object":"sign"}`).at("objects", 0, "position"), "[4,5]")
	g.call("shift", `{"shifts":[{"object":"sign","by":[2,0,0]}]}`)
	equal(t, "x", g.get("sign.x"), "6")
	equal(t, "the custom property", g.get("sign.position"), "1 2 3")
}

func TestAChangedMapTilesetOrImageShows(t *testing.T) {
	objects := `<objectgroup id="2" name="things"><object id="1" gid="1" x="32" y="48"/></objectgroup>`
	g := start(t, setup{level: "map.tmx", files: map[string]string{
		"map.tmx":     tmx("orthogonal", 16, `<tileset firstgid="1" source="set.tsx"/>`+cellLayer(`id="1" name="ground"`, 1)+objects),
		"set.tsx":     strings.Replace(stripeSet, ` firstgid="1"`, "", 1),
		"stripes.png": stripes(t, red, green), "other.png": stripes(t, blue, yellow),
	}})
	p := open(t, g.url)
	p.awaitColor(8, 8, red)
	p.awaitColor(40, 40, red)

	g.change("map.tmx", ">1,0,", ">2,0,")
	g.reload()
	p.awaitColor(8, 8, green)

	g.change("set.tsx", "stripes.png", "other.png")
	g.reload()
	p.awaitColor(8, 8, yellow)
	p.awaitColor(40, 40, blue)

	g.write("other.png", stripes(t, green, magenta, red))
	p.awaitColor(8, 8, magenta)
	p.awaitColor(40, 40, green)

	g.set("things/object[1]", "gid", "3")
	p.awaitColor(40, 40, red)
	g.set("ground", "offsetx", "16")
	p.awaitColor(24, 8, magenta)
	g.set("ground", "tintcolor", "#00ffff")
	p.awaitColor(24, 8, blue)
	g.call("undo", "")
	p.awaitColor(24, 8, magenta)
	g.call("spawn", `{"class":"object","parent":"things","values":{"gid":"2","x":"0","y":"64"}}`)
	p.awaitColor(8, 56, magenta)
}

func TestTheMapsOfAWorldAreDrawnInTheirPlaces(t *testing.T) {
	g := start(t, setup{level: "all.world", files: map[string]string{
		"all.world": `{"type":"world","maps":[{"fileName":"maps/a.tmx","x":0,"y":0,"width":64,"height":64},
			{"fileName":"maps/b.tmx","x":80,"y":16,"width":128,"height":64}]}`,
		"maps/a.tmx":       tmx("orthogonal", 16, stripeSet+cellLayer("", 0, 0, 0, 0, 0, 1)),
		"maps/b.tmx":       tmx("isometric", 32, stripeSet+cellLayer("", 0, 0, 0, 0, 0, 3)),
		"maps/stripes.png": stripes(t, red, green, blue),
	}})
	p := open(t, g.url)
	p.awaitColor(24, 24, red)
	p.awaitColor(80+56, 16+24, blue)
}

func TestThePageSaysWhatItDoesNotDraw(t *testing.T) {
	g := startMap(t, tmx("hexagonal", 16, stripeSet+cellLayer(`id="1" name="ground"`, 1)))
	p := open(t, g.url)
	p.awaitText("#undrawn", `the map's orientation is "hexagonal"`)

	check(t, os.Remove(filepath.Join(g.dir, "stripes.png")))
	g.set("/level", "orientation", "orthogonal")
	p.awaitText("#undrawn", "stripes.png, in map.tmx: the file is missing")
	g.write("stripes.png", stripes(t, red)[:40])
	p.awaitText("#undrawn", "the image is damaged")
	g.write("stripes.png", stripes(t, red))
	p.awaitColor(8, 8, red)
	p.awaitOf("#undrawn", "hidden", "true")

	g.change("map.tmx", ">1,0,", ">1,")
	g.reload()
	p.awaitText("#undrawn", "the layer ground: the data has 15 cells")
}

// flip clicks on the eye or the lock of a row.
func (p tab) flip(label, name string) {
	p.t.Helper()
	rowLabel := p.node(label)
	check(p.t, p.window.moveMouse(p.along(rowLabel, 0.5)))
	p.click(strings.Replace(rowLabel, ".label", "[data-switch="+name+"]", 1))
}

func TestALayerIsHiddenOrShownWithoutAnEdit(t *testing.T) {
	g := startMap(t, tmx("orthogonal", 16, stripeSet+cellLayer(`name="ground"`, 1, 1)+cellLayer(`name="walls" visible="0"`, 0, 2)+
		`<objectgroup name="fixed" locked="1"><object type="rock" gid="3" x="32" y="48"/></objectgroup>`))
	p := open(t, g.url)
	p.awaitColor(24, 8, red)
	p.flip("walls", "hidden")
	p.awaitColor(24, 8, green)
	p.flip("ground", "hidden")
	p.awaitColor(8, 8, black)
	p.pickAt(40, 40, "")
	p.flip("fixed", "locked")
	p.pickAt(40, 40, "rock")
	equal(t, "edits", g.call("status", "").at("undo"), "0")

	p.load(g.url)
	p.awaitColor(24, 8, green)
	p.awaitColor(8, 8, black)
}

func TestALockedOrHiddenObjectOfAnyLevelStaysWhereItIs(t *testing.T) {
	g := yard(t, `<level><group name="pair"><box name="fixed" pos="0 0 0" size="1 1 1"/><box name="free" pos="4 0 0" size="1 1 1"/></group>
		<box name="far" pos="8 0 8" size="1 1 1"/></level>`)
	p := open(t, g.url)
	p.choose("fixed")
	p.press(input.KeyL)
	p.choose("far")
	p.press(input.KeyH)
	p.pickAt(4, 0, "free")
	p.pickAt(0, 0, "")
	p.pickAt(8, 8, "")
	p.holding(input.ShiftLeft, func() { p.drag(p.inView(-0.8, -0.8), p.inView(8.8, 8.8), nil) })
	p.awaitSelection("free")

	p.enter("#snap", "1")
	p.choose("pair")
	p.drag(p.inView(4, 0), p.inView(4, 2), nil)
	p.settle() // or the rename below could fall into the drag
	g.await("free.pos", "4 0 2")
	equal(t, "the locked one", g.get("fixed.pos"), "0 0 0")

	g.set("fixed", "name", "renamed")
	p.node("renamed")
	p.load(g.url)
	p.pickAt(4, 2, "free")
	p.pickAt(0, 0, "")
	p.flip("renamed", "locked")
	p.pickAt(0, 0, "renamed")
}

func TestManyTileObjectsKeepTheirColourFromAfar(t *testing.T) {
	var objects strings.Builder
	for i := range 80 * 80 {
		fmt.Fprintf(&objects, `<object gid="3" x="%d" y="%d" width="64" height="64"/>`, i%80*16, i/80*16)
	}
	p := open(t, startMap(t, tmx("orthogonal", 16, stripeSet+"<objectgroup>"+objects.String()+"</objectgroup>")).url)
	p.awaitColor(600, 600, blue)
	p.eval("((await import('./stage.js')).camera.zoom = 0.04, (await import('./stage.js')).touch())")
	p.awaitDrawn()
	p.awaitColor(900, 900, blue)
}

func TestAMapOfAMillionTilesIsDrawnFromFarAndNear(t *testing.T) {
	var layers strings.Builder
	for layer := range 4 {
		gids := make([]uint32, 500*500)
		for i := range gids {
			gids[i] = 1
			if layer == 3 && i%500 >= 250 {
				gids[i] = 2
			}
		}
		gids[len(gids)-1] = 3
		fmt.Fprintf(&layers, `<layer width="500" height="500"><data encoding="base64" compression="zlib">%s</data></layer>`, packed(t, "zlib", gids))
	}
	g := startMap(t, strings.Replace(tmx("orthogonal", 16, stripeSet+layers.String()), `width="4" height="4"`, `width="500" height="500"`, 1))
	p := open(t, g.url)
	p.awaitDrawn()
	p.awaitColor(1000, 7000, red)
	p.awaitColor(7000, 7000, green)
	p.eval("(Object.assign((await import('./stage.js')).camera, {u: 7950, v: 7950, zoom: 2}), (await import('./stage.js')).touch())")
	p.awaitColor(7985, 7985, blue)
	p.awaitColor(7982, 7985, green)
}
