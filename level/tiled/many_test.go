package tiled_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/propbag/propbag/bag"
)

func jsonObjects(objects ...string) string {
	return `{"type": "map", "layers": [{"type": "objectgroup", "objects": [` + "\n" + strings.Join(objects, ",\n") + "]}]}"
}

// Objects are read in the same memory, one after the other.
func TestNoObjectHasWhatAnEarlierOneHad(t *testing.T) {
	var inJSON []string
	var inXML strings.Builder
	for i := range 600 {
		var listed, tags []string
		for j := range i % 5 * (i % 90) {
			listed = append(listed, fmt.Sprintf(`{"name": "p%d", "type": "int", "value": %d}`, j, i))
			tags = append(tags, fmt.Sprintf(`<property name="p%d" type="int" value="%d"/>`, j, i))
		}
		inJSON = append(inJSON, fmt.Sprintf(`{"name": "o%d", "point": %v, "properties": [%s]}`, i, i%2 == 0, strings.Join(listed, ",")))
		fmt.Fprintf(&inXML, `<object name="o%d">%s<properties>%s</properties></object>`, i, [2]string{"<point/>"}[i%2], strings.Join(tags, ""))
	}
	for name, text := range (files{"m.tmj": jsonObjects(inJSON...), "m.tmx": objects(inXML.String())}) {
		lvl := files{name: text}.load(t, name)
		for i := range 600 {
			o, count := find(t, lvl, "o"+strconv.Itoa(i)), i%5*(i%90)
			has := func(name string) bool {
				_, err := bag.Lookup(o, name)
				return err == nil
			}
			if has("point") != (i%2 == 0) || has("p"+strconv.Itoa(count)) || count > 0 && o.Properties().Int("p"+strconv.Itoa(count-1)) != i {
				t.Fatalf("%s: object %d has other values than its own", name, i)
			}
		}
	}
}

func TestFaultsOfKeysComeBeforeThoseOfValues(t *testing.T) {
	lvl := files{"m.tmj": jsonObjects(`{"x": "left"}`, `{"y": 1, "x": 2, "Y": 3, "name": "o", "x": null}`)}.load(t, "m.tmj")
	wantDiagnostics(t, lvl.Diagnostics(), `m.tmj:3:23: *key "y" is repeated`, `m.tmj:3:44: *key "x" is repeated`, `m.tmj:2:7: *doesn't fit its type`)
	wantValues(t, lvl, map[string]string{"o.x": "0", "o.y": "3"})
}

func TestAnObjectTakesFewAllocationsBeyondItsValues(t *testing.T) {
	const count, values = 2000, 3
	var list []string
	for i := range count {
		list = append(list, fmt.Sprintf(`{"id": %d, "properties": [{"name": "a", "type": "float", "value": 1.5}], "x": 16}`, i+1))
	}
	game := files{"m.tmj": jsonObjects(list...)}
	if each := testing.AllocsPerRun(1, func() { game.load(t, "m.tmj") }) / count; each > values+5 {
		t.Errorf("%.1f allocations an object, want at most %d", each, values+5)
	}
}
