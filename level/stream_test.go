package level_test

import (
	"strings"
	"testing"

	"github.com/propbag/propbag/level"
)

const campsite = `<prefab><knight name="guard"/><crate name="loot"/><crate name="tent"/></prefab>`

// eachCamp runs a test with a camp that the level's file has, and with one that play spawns. It
// has been played in, and a crate outside refers to its guard.
func eachCamp(t *testing.T, test func(t *testing.T, f files, lvl *level.Level, patch func(name, text string))) {
	for name, instance := range map[string]string{"loaded": `<instance name="camp" file="camp.xml"/>`, "spawned": ""} {
		t.Run(name, func(t *testing.T) {
			f := files{"a.xml": `<level><crate name="outside"/>` + instance + `</level>`, "camp.xml": campsite}
			lvl, patch := patchable(t, f)
			if instance == "" {
				spawn(t, lvl, nil, "instance", level.Values{"name": "camp", "file": "camp.xml"})
			}
			guard := findAs[*knight](t, lvl, "guard")
			guard.HP = 4
			must(t, lvl.Remove(find(t, lvl, "loot")))
			spawn(t, lvl, find(t, lvl, "tent"), "crate", level.Values{"name": "dropped"})
			must(t, lvl.Set("outside.target", guard))
			test(t, f, lvl, patch)
		})
	}
}

func streamIn(t *testing.T, lvl *level.Level) {
	t.Helper()
	_, err := lvl.Find("guard")
	fails(t, err, "guard")
	equal(t, len(lvl.StreamedOut()), 1)
	must(t, lvl.StreamIn(lvl.StreamedOut()[0]))
	equal(t, len(lvl.StreamedOut()), 0)
}

func checkCamp(t *testing.T, lvl *level.Level) {
	t.Helper()
	equal(t, findAs[*knight](t, lvl, "guard").HP, 4)
	find(t, lvl, "tent/dropped")
	_, err := lvl.Find("loot")
	fails(t, err, "loot")
}

func TestStreamingKeepsStateAndPointers(t *testing.T) {
	eachCamp(t, func(t *testing.T, _ files, lvl *level.Level, _ func(string, string)) {
		guard, outside, before := findAs[*knight](t, lvl, "guard"), find(t, lvl, "outside"), saved(t, lvl)
		changes := record(lvl)
		must(t, lvl.StreamOut(find(t, lvl, "camp")))
		equal(t, changes(), "removed camp; removed guard; removed tent; removed dropped")
		equal(t, level.Ref(outside, "target"), nil)
		equal(t, saved(t, lvl), before)

		namesake := spawn(t, lvl, nil, "crate", level.Values{"name": "guard"})
		saveGame(t, lvl)
		must(t, lvl.Remove(namesake))
		changes()
		guard.heard()
		streamIn(t, lvl)
		equal(t, changes(), "added camp; added guard; added tent; added dropped")
		equal(t, guard.heard(), "restore")
		equal(t, level.Ref(outside, "target"), level.Object(guard))
		checkCamp(t, lvl)
		fails(t, lvl.StreamIn(outside), "not streamed out")
	})
}

func TestStreamingLastsThroughSaveGamesAndAPatch(t *testing.T) {
	eachCamp(t, func(t *testing.T, f files, lvl *level.Level, _ func(string, string)) {
		must(t, lvl.StreamOut(find(t, lvl, "camp")))
		text := saveGame(t, lvl)
		f["camp.xml"] = strings.Replace(campsite, "<knight", `<knight name="recruit" max="7"/><knight`, 1)
		for range 2 {
			lvl = f.load(t, withKnights())
			restoreCleanly(t, lvl, text)
			text = saveGame(t, lvl)
		}
		restoreCleanly(t, lvl, text)
		streamIn(t, lvl)
		checkCamp(t, lvl)
		equal(t, findAs[*knight](t, lvl, "recruit").HP, 7)
		equal(t, level.Ref(find(t, lvl, "outside"), "target"), find(t, lvl, "guard"))
	})
}

func TestStreamingLastsThroughAReloadAndACommit(t *testing.T) {
	eachCamp(t, func(t *testing.T, _ files, lvl *level.Level, patch func(string, string)) {
		guard := find(t, lvl, "guard")
		must(t, lvl.StreamOut(find(t, lvl, "camp")))
		changes := record(lvl)
		patch("camp.xml", strings.Replace(campsite, `<knight name="guard"`, `<knight name="recruit" max="7"/><knight name="guard" aim="3"`, 1))
		must(t, lvl.Commit())
		equal(t, changes(), "")
		streamIn(t, lvl)
		checkCamp(t, lvl)
		equal(t, find(t, lvl, "guard"), guard)
		equal(t, findAs[*knight](t, lvl, "guard").Aim, 3)
		equal(t, findAs[*knight](t, lvl, "recruit").heard(), "load")
		equal(t, findAs[*knight](t, lvl, "recruit").HP, 7)
	})
}

func TestClientsFollowStreaming(t *testing.T) {
	eachCamp(t, func(t *testing.T, f files, server *level.Level, _ func(string, string)) {
		early, late := f.load(t, withKnights()), f.load(t, withKnights())
		tickEarly, tickLate := ticker(t, server, early), ticker(t, server, late)
		guard := findAs[*knight](t, server, "guard")
		guard.HP = 9
		tickEarly()
		guard.HP = 4 // which is not sent before the camp leaves
		must(t, server.StreamOut(find(t, server, "camp")))
		tickEarly()
		tickLate()
		for _, client := range []*level.Level{early, late} {
			_, err := client.Find("camp")
			fails(t, err, "camp")
		}
		streamIn(t, server)
		tickEarly()
		tickLate()
		checkCamp(t, early)
		checkCamp(t, late)
	})
}

func TestAResetEndsStreaming(t *testing.T) {
	eachCamp(t, func(t *testing.T, f files, lvl *level.Level, _ func(string, string)) {
		camp := find(t, lvl, "camp")
		must(t, lvl.StreamOut(camp))
		lvl.Reset()
		equal(t, len(lvl.StreamedOut()), 0)
		fails(t, lvl.StreamIn(camp), "not streamed out")
		equal(t, dump(lvl), dump(f.load(t, withKnights())))
	})
}
