package inspector_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"strings"
	"testing"
)

var (
	red     = color.NRGBA{255, 0, 0, 255}
	green   = color.NRGBA{0, 255, 0, 255}
	blue    = color.NRGBA{0, 0, 255, 255}
	yellow  = color.NRGBA{255, 255, 0, 255}
	magenta = color.NRGBA{255, 0, 255, 255}
	black   = color.NRGBA{0, 0, 0, 255}
	nothing = color.NRGBA{}
)

// picture returns a PNG file.
func picture(t testing.TB, width, height int, at func(x, y int) color.NRGBA) string {
	t.Helper()
	pixels := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		pixels.SetNRGBA(i%width, i/width, at(i%width, i/width))
	}
	var file bytes.Buffer
	check(t, png.Encode(&file, pixels))
	return file.String()
}

// stripes returns a row of tiles of 16 pixels, each of one colour.
func stripes(t testing.TB, colors ...color.NRGBA) string {
	t.Helper()
	return picture(t, 16*len(colors), 16, func(x, _ int) color.NRGBA { return colors[x/16] })
}

const stripeSet = `<tileset firstgid="1" name="stripes" tilewidth="16" tileheight="16"><image source="stripes.png"/></tileset>`

// tmx returns a black map of 4 by 4 cells.
func tmx(orientation string, tileWidth int, content string) string {
	return fmt.Sprintf(`<map orientation=%q width="4" height="4" tilewidth="%d" tileheight="16" backgroundcolor="#000000" nextobjectid="90" nextlayerid="90">%s</map>`,
		orientation, tileWidth, content)
}

// cellLayer returns a layer of 4 by 4 cells, of which those beyond some gids are empty.
func cellLayer(attributes string, gids ...uint32) string {
	cells := strings.Fields(strings.Trim(fmt.Sprint(append(gids, make([]uint32, 16-len(gids))...)), "[]"))
	return `<layer width="4" height="4" ` + attributes + `><data encoding="csv">` + strings.Join(cells, ",") + `</data></layer>`
}

// startMap starts a game on a map beside stripes.png, which has a red, a green and a blue tile.
func startMap(t testing.TB, text string) *game {
	t.Helper()
	return start(t, setup{level: "map.tmx", files: map[string]string{"map.tmx": text, "stripes.png": stripes(t, red, green, blue)}})
}

// awaitDrawn waits until the view has all images and tiles, and has drawn them.
func (p tab) awaitDrawn() {
	p.t.Helper()
	p.await(`await (async () => {
		const [images, tiles, stage] = await Promise.all(['images', 'tiles', 'stage'].map(name => import('./' + name + '.js')));
		for (const frame of [1, 2]) await new Promise(requestAnimationFrame);
		return !images.imagesAreDue() && !tiles.tilesAreDue() && stage.isSettled();
	})()`, "true")
}

// awaitColor waits until the view shows a colour at a point of its plane.
func (p tab) awaitColor(u, v float64, want color.NRGBA) {
	p.t.Helper()
	p.await(fmt.Sprintf(`await (async (u, v) => {
		const {camera} = await import('./stage.js'), {screenX, screenY} = await import('./paint.js');
		const probe = new OffscreenCanvas(1, 1).getContext('2d');
		probe.drawImage(document.getElementById('view'), -Math.floor(screenX(camera, u)), -Math.floor(screenY(camera, v)));
		return probe.getImageData(0, 0, 1, 1).data.slice(0, 3);
	})(%v, %v)`, u, v), fmt.Sprintf("%d,%d,%d", want.R, want.G, want.B))
}

// render returns a rectangle of the plane as the page draws it at a zoom of 1, without grid, labels and marks.
func (p tab) render(area image.Rectangle) *image.RGBA {
	p.t.Helper()
	p.awaitDrawn()
	encoded := p.eval(fmt.Sprintf(`await (async (left, top, width, height) => {
		const {inSceneOrder, paintScene} = await import('./scene.js'), {model} = await import('./model.js'), images = await import('./images.js');
		const canvas = Object.assign(document.createElement('canvas'), {width, height}), context = canvas.getContext('2d');
		const camera = {u: left + width / 2, v: top + height / 2, zoom: 1, width, height};
		const paint = () => (context.reset(), paintScene(context, camera, inSceneOrder(model.nodes[0])));
		for (paint(); images.imagesAreDue();) await new Promise(done => setTimeout(done, 20));
		while (paint().unfinished);
		return canvas.toDataURL().split(',')[1];
	})(%d, %d, %d, %d)`, area.Min.X, area.Min.Y, area.Dx(), area.Dy()))
	decoded, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	check(p.t, err)
	pixels := image.NewRGBA(area)
	draw.Draw(pixels, area, decoded, image.Point{}, draw.Src)
	return pixels
}
