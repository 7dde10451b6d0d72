package watch

import (
	"testing"

	"go.uber.org/zap"

	"github.com/propbag/propbag/level"
	_ "github.com/propbag/propbag/level/allformats"
)

func TestAFileThatIsFoundByItsNameIsNoticedWhenItArrives(t *testing.T) {
	const tmx = `<map version="1.10" orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">` +
		`<objectgroup id="1" name="o"><object id="1" name="a" type="door" x="0" y="0"/></objectgroup></map>`
	const project = `{"propertyTypes":[{"id":1,"name":"door","type":"class","useAs":["object"],"members":[{"name":"shut","type":"bool","value":true}]}]}`
	for _, c := range []struct{ level, text, arrival, content, at, want string }{
		{"game/maps/g.csv", "1,2\n2,2\n", "game/legend.csv", "1,Wall\n", "/level/Wall.col", "0"},
		{"game/maps/g.csv", "1,2\n2,2\n", "game/maps/G.Legend.csv", "1,Wall\n", "/level/Wall.col", "0"},
		{"game/maps/m.tmx", tmx, "game.tiled-project", project, "a.shut", "true"},
		{"game/w.world", `{"patterns": [{"regexp": "m(\\d)_(\\d)", "multiplierX": 8}]}`, "game/m2_0.tmx", tmx, "m2_0.x", "16"},
		{"game/maps/l.xml", `<level><crate name="a" template="t"/></level>`, "templates.yaml",
			"class: templates\nchildren:\n- {class: template, properties: {name: t, color: red}}\n", "a.color", "red"},
	} {
		open := func(t *testing.T) *level.Level {
			t.Chdir(t.TempDir())
			write(t, ".git/HEAD", "")
			write(t, c.level, c.text)
			lvl, err := level.Open(c.level, level.Options{Logger: zap.NewNop()})
			must(t, err)
			return lvl
		}
		t.Run("reload "+c.arrival, func(t *testing.T) {
			lvl := open(t)
			write(t, c.arrival, c.content)
			_, err := lvl.Reload()
			must(t, err)
			if got, _ := lvl.Get(c.at); got != c.want {
				t.Errorf("%s is %q, want %q", c.at, got, c.want)
			}
		})
		t.Run("watch "+c.arrival, func(t *testing.T) {
			w, err := start(open(t), sweeping)
			must(t, err)
			defer func() { must(t, w.Close()) }()
			g := game{w, t}
			g.until("the first look", func() bool { return !w.monitor.busy() })
			write(t, c.arrival, c.content)
			g.until(c.at, func() bool { return g.has(c.at, c.want) })
		})
	}
}
