package merge_test

import (
	"strings"
	"testing"

	"github.com/propbag/propbag/level"
)

const (
	threeItems = `loot.0.item="gold" loot.1.item="axe" loot.2.item="key"`
	chest      = "<level>\n  <chest name=\"c\" " + threeItems + " worn.keys=\"head\" worn.head.item=\"cap\"/>\n</level>\n"
)

func TestDottedListsAndMapsAreMergedByMember(t *testing.T) {
	for _, s := range []scenario{
		{name: "two members", ours: change{"gold", "gem"}, theirs: change{`"axe"`, `"axe" loot.1.count="2"`}},
		{name: "an item appended", ours: change{"gold", "gem"}, theirs: change{`"key"`, `"key" loot.3.item="map"`}},
		{name: "the last removed", ours: change{"gold", "gem"}, theirs: change{` loot.2.item="key"`, ""}},
		{
			name: "two keys added", ours: change{`"head"`, `"head hand"`, `"cap"`, `"cap" worn.hand.item="ring"`}, theirs: change{`"head"`, `"head foot"`, `"cap"`, `"cap" worn.foot.item="boot"`},
			both: change{`"head"`, `"head hand foot"`, `"cap"`, `"cap" worn.hand.item="ring" worn.foot.item="boot"`},
		},
	} {
		s.run(t, "a.xml", chest)
	}
}

func TestAChangeNeverLandsOnAnotherItemOrOnNone(t *testing.T) {
	countAxes := change{`"axe"`, `"axe" loot.1.count="4"`}
	for name, sides := range map[string][2]change{
		"the first removed": {{threeItems, `loot.0.item="axe" loot.1.item="key"`}, countAxes},
		"one inserted":      {{threeItems, `loot.0.item="map" loot.1.item="gold" loot.2.item="axe" loot.3.item="key"`}, countAxes},
		"two swapped":       {{threeItems, `loot.0.item="axe" loot.1.item="gold" loot.2.item="key"`}, countAxes},
		"its item removed":  {{threeItems, `loot.0.item="gold"`}, countAxes},
		"cut off":           {{`"key"`, `"key" loot.length="3"`}, {`"key"`, `"key" loot.3.item="map"`}},
		"both append":       {{`"key"`, `"key" loot.3.item="map"`}, {`"key"`, `"key" loot.3.count="2"`}},
		"a key left out":    {{`keys="head"`, `keys="hand"`}, {`"cap"`, `"cap" worn.head.count="2"`}},
	} {
		for first := range 2 {
			ours, theirs := sides[first].of(t, chest), sides[1-first].of(t, chest)
			got := merged(t, "a.xml", chest, ours, theirs, level.Theirs)
			if got.text != theirs || strings.Contains(got.conflicts, "\n") || !strings.Contains(got.conflicts, " this ") {
				t.Errorf("%s: want one conflict of the whole, and their text; got %+v", name, got)
			}
		}
	}
}
