package script_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"go.uber.org/zap"

	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/script"
)

const lair = `<level><enemy name="a" loot.0.item="gem" loot.0.chance=".5" loot.1.item="key" loot.1.charms.0.power="2" loot.1.owner="b" worn.head.item="cap"/><enemy name="b"/><enemy name="007"/></level>`

func startInLair(t *testing.T) game {
	t.Helper()
	lvl, err := level.Load(fstest.MapFS{
		"lair.xml": {Data: []byte(lair)},
		"classes.xml": {Data: []byte(`<classes>
<record name="charm"><property name="power" type="int" default="1"/></record>
<record name="drop">
	<property name="item" type="string"/><property name="chance" type="float" default="1"/>
	<property name="owner" type="ref"/><property name="charms" of="charm"/>
</record>
<class name="enemy">
	<property name="loot" of="drop"/><property name="worn" type="map" of="drop"/><property name="kills" of="charm" flags="readonly"/>
</class></classes>`)},
	}, "lair.xml", level.Options{Logger: zap.NewNop(), Strict: true})
	if err != nil {
		t.Fatal(err)
	}
	out := new(strings.Builder)
	return game{script.New(lvl, script.Options{Output: out, Logger: zap.NewNop(), Timeout: patience}), lvl, out, t}
}

func TestRecordsAreReadAsTables(t *testing.T) {
	g := startInLair(t)
	g.prints(`print(#a.loot, a.loot[1].item, a.loot[1].chance + 1, a.loot[2].charms[1].power, a.loot[2].owner.name)`, "2|gem|1.5|2|b")
	g.prints(`print(a.worn.head.item, a.worn.feet, #a.kills, #a.loot[1].charms)`, "cap|nil|0|0")
	g.prints(`print(a["loot.length"], a["loot.1.item"], mgGet "a.loot.0.chance")`, "2|key|.5")
}

func TestRecordsAreSetWholeOrByPart(t *testing.T) {
	g := startInLair(t)
	g.prints(`local loot = a.loot; table.insert(loot, {item = "orb"}); a.loot = loot; print(a.loot[3].item, a.loot[3].chance, mgGet "a.loot.0.chance")`, "orb|1|.5")
	g.prints(`local loot = a.loot; table.remove(loot, 1); a.loot = loot; print(#a.loot, a.loot[1].owner.name, #a.loot[2].charms)`, "2|b|0")
	g.prints(`a["loot.2.item"] = "pin"; print(#a.loot, a.loot[3].item)`, "3|pin")
	g.prints(`a.worn = {["left.hand"] = {item = "ring"}}; print(a.worn.head, a.worn["left.hand"].item)`, "nil|ring")
	g.prints(`a.loot = {}; print(#a.loot)`, "0")
	g.prints(`local e = level.spawn("enemy", {loot = {{item = "bone", owner = a}}}); print(e.loot[1].item, e.loot[1].owner.name)`, "bone|a")
}

func TestABadListIsRefusedWhole(t *testing.T) {
	g := startInLair(t)
	g.fails(`a.loot = {{item = "x"}, {iten = "y"}}`, `did you mean "item"`)
	g.fails(`a.loot = {{item = "x"}, {chance = "often"}}`, `loot.1.chance`)
	g.fails(`a.loot = {[2] = {}}`, "without gaps")
	g.fails(`a.loot = {"gem"}`, "a table of members")
	g.fails(`a.loot = nil`, "nil is not a value")
	g.fails(`a.kills = {{}}`, "read-only")
	g.fails(`a["kills.0.power"] = 3`, "read-only")
	g.fails(`local b = level.spawn("enemy", {}); level.remove(b); a.loot = {{item = "x", owner = b}}`, "no longer in the level")
	g.fails(`a.loot = {{item = "x", chance = a}}`, "takes no object")
	var saved strings.Builder
	if _, err := g.level.WriteTo(&saved); err != nil || saved.String() != lair {
		t.Errorf("the level is %s (%v)", &saved, err)
	}
}
