package gen

import "testing"

const recordClasses = `<classes>
<record name="charm"><property name="lasts" type="duration" default="2s"/><property name="server" type="bool" default="yes"/></record>
<record name="enemy" doc="what is left">
	<property name="name" type="string"/>
	<property name="size" type="enum" choices="small big" default="small"/>
	<property name="owner" type="ref"/>
	<property name="tint" type="color" default="1 1 1"/>
	<property name="charms" of="charm"/>
	<property name="charms.0.lasts" default="1s"/>
</record>
<class name="enemy">
	<property name="loot" of="enemy"/>
	<property name="worn" type="map" of="charm"/>
	<property name="aura" type="record" of="charm"/>
</class>
<class name="boss" extends="enemy"><property name="loot.0.name" default="crown"/></class>
</classes>`

const recordProgram = `package main

import (
	"fmt"
	"os"

	"example.com/play/game"
	"github.com/propbag/propbag/level"
)

func main() {
	var types level.Registry
	game.Register(&types)
	lvl, err := level.Load(os.DirFS("."), "a.xml", level.Options{Registry: &types, Strict: true})
	if err != nil {
		panic(err)
	}
	o, _ := lvl.Find("b")
	boss := o.(*game.Boss)
	fmt.Println(boss.Loot(), boss.Worn(), boss.AuraLasts())
	fmt.Println(boss.SetLoot(boss.Loot()[1:]), boss.SetWorn(map[string]game.Charm{"ear": {}}))
	fmt.Println(boss.Loot(), boss.Worn(), len(lvl.Diagnostics()))
}
`

func TestRecordsCompileAndRun(t *testing.T) {
	code, _ := generate(t, recordClasses)
	goTool := module(t, map[string]string{
		"classes.xml": recordClasses, "game/game.go": code, "main.go": recordProgram,
		"a.xml": `<level><boss name="b" loot.1.size="big" loot.1.owner="b" worn.neck.lasts="5s"/></level>`,
	})
	const want = `[{crown small  [1 1 1 1] [{1s true}]} { big b [1 1 1 1] [{1s true}]}] map[neck:{5s true}] 2s
<nil> <nil>
[{ big b [1 1 1 1] [{1s true}]}] map[ear:{0s false}] 0
`
	if got := goTool("run", "."); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
