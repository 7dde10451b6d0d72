package script_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"go.uber.org/zap"

	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/script"
)

func TestScriptsReadAndPassOnACataloguesObjects(t *testing.T) {
	lvl, err := level.Load(fstest.MapFS{
		"classes.xml": {Data: []byte(`<classes><record name="prize"><property name="item" type="ref" in="items.xml"/></record>
			<class name="ware"><property name="price" type="int"/></class>
			<class name="chest"><property name="key" type="ref" in="items.xml"/><property name="prizes" type="list" of="prize"/></class></classes>`)},
		"items.xml": {Data: []byte(`<level><ware name="sword" price="40"/></level>`)},
		"a.xml":     {Data: []byte(`<level><chest name="a" key="sword"/><chest name="007"/></level>`)},
	}, "a.xml", level.Options{Logger: zap.NewNop()})
	if err != nil {
		t.Fatal(err)
	}
	out := new(strings.Builder)
	g := game{script.New(lvl, script.Options{Output: out, Logger: zap.NewNop()}), lvl, out, t}
	g.prints(`open.key = a.key print(open.key.price)`, "40")
	g.prints(`c = level.spawn("chest", {key = a.key, prizes = {{item = a.key}}}) print(c.key == a.key, c.prizes[1].item.name)`, "true|sword")
	g.fails(`a.key.price = 1`, "can only be read")
	g.fails(`level.spawn("chest", {key = a})`, `not in the catalogue "items.xml"`)
}
