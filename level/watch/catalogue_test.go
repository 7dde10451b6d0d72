package watch

import (
	"testing"

	"go.uber.org/zap"

	"github.com/propbag/propbag/level"
)

func TestACatalogueIsWatchedWithItsLevel(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, ".git/HEAD", "")
	write(t, "classes.xml", `<classes><class name="chest"><property name="key" type="ref" in="data/items.xml"/></class></classes>`)
	write(t, "a.xml", `<level><chest key="sword"/></level>`)
	lvl, err := level.Open("a.xml", level.Options{Logger: zap.NewNop()})
	must(t, err)
	w, err := start(lvl, sweeping)
	must(t, err)
	defer func() { must(t, w.Close()) }()
	g := game{w, t}
	g.until("the first look", func() bool { return !w.monitor.busy() })
	for _, price := range []string{"40", "450"} {
		write(t, "data/items.xml", `<level><group name="sword" price="`+price+`"/></level>`)
		g.until("the price "+price, func() bool {
			items, err := lvl.Catalogue("data/items.xml")
			if err != nil {
				return false
			}
			got, _ := items.Get("sword.price")
			return got == price
		})
	}
}
