package level_test

import (
	"strings"
	"testing"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/propbag/propbag/level"
)

const barracks = `<level>
	<parameter name="pace" sets="h.speed"/>
	<parameter name="hat" sets="h.worn.head.item"/>
	<parameter name="note" sets="sign.text"/>
	<hero name="h" template="squire"/>
	<group name="sign" text="none"/>
</level>`

func withBarracks(objects string) files {
	game := heroes(objects)
	game["barracks.xml"] = barracks
	game["fort.xml"] = `<level><parameter name="haste" sets="inner.pace"/><instance name="inner" file="barracks.xml"/></level>`
	return game
}

func TestAParameterIsReplicatedAsWhatItSets(t *testing.T) {
	game := withBarracks(`<instance name="b" file="barracks.xml" pace="2"/><instance name="f" file="fort.xml"/>`)
	server, client := game.load(t, withHeroes()), game.load(t, withHeroes())
	since := sendUpdate(t, server, client, level.Server, 0)
	must(t, server.Set("b.pace", 44))
	must(t, server.Set("f.haste", 5))
	must(t, server.Set("b.note", "secret"))
	since = sendUpdate(t, server, client, level.Server, since)
	late := game.load(t, withHeroes())
	sendUpdate(t, server, late, level.Server, 0)
	for _, lvl := range []*level.Level{client, late} {
		equal(t, findAs[*hero](t, lvl, "b/h").Speed, 44)
		equal(t, findAs[*hero](t, lvl, "f/inner/h").Speed, 5)
		equal(t, get(t, lvl, "b/sign.text"), "none")
	}

	must(t, client.Set("b.hat", "crown"))
	must(t, client.Set("b.pace", 99))
	sendUpdate(t, client, server, level.Client, 0)
	equal(t, findAs[*hero](t, server, "b/h").Worn["head"].Item, "crown")
	equal(t, findAs[*hero](t, server, "b/h").Speed, 44)

	must(t, find(t, server, "f").Properties().Unset("haste"))
	sendUpdate(t, server, client, level.Server, since)
	equal(t, findAs[*hero](t, client, "f/inner/h").Speed, 0)
}

func TestAClientMayNotSetAServersParameter(t *testing.T) {
	game := withBarracks(`<instance name="b" file="barracks.xml"/>`)
	server, client := game.load(t, withHeroes()), game.load(t, withHeroes())
	must(t, client.Set("b.hat", "9"))
	update, _, err := client.Update(level.Client, 0)
	must(t, err)
	_, err = server.Apply([]byte(strings.Replace(string(update), "hat=", "pace=", 1)), level.Client)
	fails(t, err, "no authority")
}

func TestAValueForARenamedParameterIsReported(t *testing.T) {
	game := withBarracks(`<instance name="b" file="barracks.xml"/>`)
	folder := game.onDisk(t)
	core, logs := observer.New(zap.WarnLevel)
	options := withHeroes()
	options.Logger = zap.New(core)
	lvl := open(t, folder, options)
	must(t, lvl.Set("b.pace", 3))
	spawn(t, lvl, nil, "instance", level.Values{"name": "c", "file": "barracks.xml", "pace": "4", "hat": "crown", "x": "1"})
	stored := saveGame(t, lvl)
	equal(t, messages(restore(t, open(t, folder, withHeroes()), stored)), "")

	reloadWith(t, lvl, folder, "barracks.xml", strings.Replace(barracks, `"pace"`, `"tempo"`, 1))
	equal(t, logs.FilterMessageSnippet(`no longer has a parameter "pace"`).Len(), 2)

	patched := open(t, folder, withHeroes())
	skipped := restore(t, patched, stored)
	equal(t, len(skipped), 2)
	equal(t, strings.Count(messages(skipped), `the prefab "barracks.xml" no longer has a parameter "pace"`), 2)
	equal(t, get(t, patched, "c/h.worn.head.item"), "crown")
}
