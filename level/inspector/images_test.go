package inspector_test

import (
	"encoding/base64"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"go.uber.org/zap"

	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/inspector"
)

// inspect serves a level that a test has loaded its own way.
func inspect(t *testing.T, lvl *level.Level, err error) *game {
	t.Helper()
	check(t, err)
	g := &game{t: t, level: lvl, inspector: inspector.New(lvl, inspector.Options{Patience: patience})}
	g.url, err = g.inspector.Listen("")
	check(t, err)
	var loop sync.WaitGroup
	loop.Go(func() {
		for {
			select {
			case <-g.inspector.Ready():
				g.between(g.inspector.Poll)
			case <-t.Context().Done():
				return
			}
		}
	})
	t.Cleanup(func() {
		loop.Wait()
		g.end()
	})
	return g
}

const backdropMap = `<map><imagelayer id="1" name="sky"><image source="sky.png"/></imagelayer></map>`

// showImage has the layer "sky" refer to a path, and returns the image's id.
func (g *game) showImage(path string) string {
	g.t.Helper()
	g.set("sky", "image", path)
	return g.call("drawing", `{"object":"sky"}`).at("objects", 0, "sprites", 0, "image")
}

// image returns the bytes that are served for an id, or else the problem.
func (g *game) image(id string) string {
	g.t.Helper()
	a := g.call("images", `{"data":true,"ids":[`+id+`]}`)
	if a.at("images", 0, "data") == "null" {
		return a.at("images", 0, "problem")
	}
	data, err := base64.StdEncoding.DecodeString(a.at("images", 0, "data"))
	check(g.t, err)
	return string(data)
}

func TestOnlyImagesInsideTheGameAreServed(t *testing.T) {
	own, modded, mounted := stripes(t, red), stripes(t, green), stripes(t, blue)
	top := &game{t: t, dir: t.TempDir()}
	for name, text := range map[string]string{
		"secret.png": stripes(t, yellow), "game/maps/map.tmx": backdropMap, "game/art/own.png": own, "game/art/both.png": own,
		"game/hard/art/both.png": modded, "game/hard/art/added.png": modded, "game/pack/mounted.png": mounted,
		"game/art/notes.png": "a password", "game/art/script.svg": `<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>`,
	} {
		top.write(name, text)
	}
	root, secret := filepath.Join(top.dir, "game"), filepath.Join(top.dir, "secret.png")
	for link, target := range map[string]string{"inner.png": "own.png", "outer.png": "../../secret.png", "absolute.png": secret, "above": "../.."} {
		if err := os.Symlink(target, filepath.Join(root, "art", link)); err != nil {
			t.Skip("no symbolic links here:", err)
		}
	}
	const outside, noImage = "its path leads out of the game's", "it is no PNG"
	wanted := map[string]string{
		"../art/own.png": own, `..\ART\Own.png`: own, "../art/inner.png": own, "../art/both.png": modded, "../art/added.png": modded, "MOD/mounted.png": mounted,
		"../../secret.png": outside, "../../absent.png": outside, "../art/outer.png": outside, "../art/absolute.png": outside, "../art/above/secret.png": outside,
		"MOD/../../secret.png": "its path leads out of the mount", secret: "its path is absolute",
		"../art/notes.png": noImage, "../art/script.svg": noImage, "map.tmx": noImage, "absent.png": "the file is missing", "../art": "the file is missing",
	}
	options := func(in string) level.Options {
		return level.Options{Logger: zap.NewNop(), Mounts: map[string]string{"MOD": in + "pack"}, Overlays: []string{in + "hard"}}
	}
	loads := map[string]func(t *testing.T) (*level.Level, error){
		"a root": func(*testing.T) (*level.Level, error) {
			rooted := options(root + "/")
			rooted.Root = root
			return level.Open(filepath.Join(root, "maps", "map.tmx"), rooted)
		},
		"the working folder": func(t *testing.T) (*level.Level, error) {
			t.Chdir(root)
			return level.Open("maps/map.tmx", options(""))
		},
		"an fs.FS": func(*testing.T) (*level.Level, error) { return level.Load(os.DirFS(root), "maps/map.tmx", options("")) },
	}
	for name, load := range loads {
		t.Run(name, func(t *testing.T) {
			lvl, err := load(t)
			g := inspect(t, lvl, err)
			for path, want := range wanted {
				g.between(func() { // in play, since an edit would make an absolute path relative
					sky, _ := lvl.Find("sky")
					check(t, sky.Properties().Set("image", path))
				})
				if got := g.image(g.call("drawing", `{"object":"sky"}`).at("objects", 0, "sprites", 0, "image")); !strings.HasPrefix(got, want) {
					t.Errorf("%s:\n got %.80q\nwant %.80q", path, got, want)
				}
			}
		})
	}
}

func TestWithoutARootImagesStayInTheirFilesFolder(t *testing.T) {
	g := start(t, setup{level: "maps/map.tmx", files: map[string]string{"maps/map.tmx": backdropMap, "maps/a.png": stripes(t, red), "b.png": stripes(t, red)}})
	equal(t, "beside the map", g.image(g.showImage("a.png")), stripes(t, red))
	equal(t, "above it", g.image(g.showImage("../b.png")), "its path leads out of the game's folder; name the game's root with --root or Options.Root")
}

func TestAnImageIsServedOnlyWhileTheLevelRefersToIt(t *testing.T) {
	const unknown = "the level refers to no image of this id"
	g := startMap(t, tmx("orthogonal", 16, stripeSet+`<imagelayer id="1" name="sky"/>`))
	g.write("a.png", stripes(t, red))
	tileset := g.call("images", "").at("images", 0, "id")
	equal(t, "the tileset's", g.image(tileset), stripes(t, red, green, blue))
	equal(t, "an id that was never given", g.image("99"), unknown)

	sky := g.showImage("a.png")
	equal(t, "the layer's", g.image(sky), stripes(t, red))
	g.call("undo", "")
	equal(t, "after an undo", g.image(sky), unknown)
	g.call("redo", "")
	equal(t, "after a redo", g.image(sky), stripes(t, red))
	g.call("remove", `{"object":"sky"}`)
	equal(t, "after the layer's removal", g.image(sky), unknown)

	g.change("map.tmx", stripeSet, "")
	g.call("revert", "")
	equal(t, "after the tileset's removal", g.image(tileset), unknown)
}

func TestAnImageWithoutATimeHasAVersionByItsBytes(t *testing.T) {
	file := &fstest.MapFile{Data: []byte(stripes(t, red) + "a")}
	var files fs.FS = fstest.MapFS{"map.tmx": {Data: []byte(tmx("orthogonal", 16, stripeSet))}, "stripes.png": file}
	lvl, err := level.Load(files, "map.tmx", level.Options{Logger: zap.NewNop()})
	g := inspect(t, lvl, err)
	before := g.call("images", "").at("images", 0, "version")
	equal(t, "with the data", g.call("images", `{"data":true}`).at("images", 0, "version"), before)
	file.Data = []byte(stripes(t, red) + "b")
	equal(t, "it has changed", g.call("images", "").at("images", 0, "version") != before, true)
}
