package inspector

import (
	"fmt"
	"strings"
	"testing"

	"go.uber.org/zap"

	"github.com/propbag/propbag/level"
	_ "github.com/propbag/propbag/level/tiled"
)

// BenchmarkMap measures a map of 500 by 500 tiles in four layers, with 100,000 tile objects. Only
// "decode" runs outside the game's frame.
func BenchmarkMap(b *testing.B) {
	var text strings.Builder
	text.WriteString(`<map orientation="orthogonal" width="500" height="500" tilewidth="16" tileheight="16">
		<tileset firstgid="1" tilewidth="16" tileheight="16"><image source="tiles.png"/></tileset>`)
	cells := strings.Repeat("1,2,3,4,5,", 500*500/5)
	for i := range 4 {
		fmt.Fprintf(&text, `<layer name="layer%d" width="500" height="500"><data encoding="csv">%s</data></layer>`, i, cells)
	}
	text.WriteString("<objectgroup>")
	for i := range 100_000 {
		fmt.Fprintf(&text, "<object id=\"%d\" gid=\"%d\" x=\"%d\" y=\"%d\"/>\n", i+1, i%5+1, i%400*20, i/400*32)
	}
	lvl, err := level.Read("big.tmx", strings.NewReader(text.String()+"</objectgroup></map>"), level.Options{Logger: zap.NewNop()})
	if err != nil {
		b.Fatal(err)
	}
	s, revision := newSession(lvl, Options{}, func() {}), 0
	sync := func() (more bool) {
		answer, err := s.sync(syncRequest{Since: revision})
		if err != nil {
			b.Fatal(err)
		}
		revision = answer.Revision
		return answer.More
	}
	tiles := func() *tilesAnswer {
		answer, err := s.tiles(drawRequest{Object: targets{{address: "layer0"}}})
		if err != nil {
			b.Fatal(err)
		}
		return answer
	}
	b.Run("open", func(b *testing.B) {
		frames := 0
		for b.Loop() {
			s.mirror.detach()
			for frames, revision = 1, 0; sync(); {
				frames++
			}
		}
		b.ReportMetric(float64(frames), "frames")
	})
	for sync() {
		continue
	}
	b.Run("idle", func(b *testing.B) {
		for b.Loop() {
			sync()
		}
	})
	b.Run("tiles", func(b *testing.B) {
		for b.Loop() {
			tiles()
		}
	})
	b.Run("decode", func(b *testing.B) {
		for b.Loop() {
			answer := tiles()
			answer.finish()
			if got := len(answer.Layers[0].Places); got != 3*500*500 {
				b.Fatalf("the layer has %d numbers", got)
			}
		}
	})
}
