package level_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/level"
)

func saveGame(t tester, lvl *level.Level) string {
	t.Helper()
	var out strings.Builder
	must(t, lvl.SaveGame(&out))
	return out.String()
}

func restore(t tester, lvl *level.Level, text string) diag.List {
	t.Helper()
	skipped, err := lvl.Restore(strings.NewReader(text))
	must(t, err)
	return skipped
}

const played = `<level name="yard">
	<unit name="hero" speed=".2"/>
	<crate pos="1 0 0" friction="1"/>
	<group><crate name="coin"/></group>
	<group><crate name="coin"/><crate name="gem"/></group>
	<instance name="left" file="tower.xml"/>
</level>`

// play changes the level above in every way that a save game covers.
func play(t tester, lvl *level.Level) {
	t.Helper()
	hero := findAs[*unit](t, lvl, "hero")
	hero.Health, hero.Frame = 40, 9
	must(t, errors.Join(
		lvl.Set("/level/crate[1].template", "wet"), lvl.Unset("/level/crate[1].friction"),
		lvl.Remove(find(t, lvl, "/level/group[2]/crate[1]")), lvl.Unset("left/base.density"),
	))
	spawn(t, lvl, nil, "instance", level.Values{"file": "tower.xml", "name": "new"})
	must(t, lvl.Set("new/lamp.target", spawn(t, lvl, hero, "crate", nil)))
}

// The stored files are what releases have written, and every later one must open.
func TestStoredSaveGameAndUpdateStillOpen(t *testing.T) {
	want, lvl := game(played).load(t, typed()), game(played).load(t, typed())
	play(t, want)
	findAs[*unit](t, want, "hero").Frame = 0
	stored := contents(t, "testdata/stored", "savegame-1.xml")
	equal(t, messages(restore(t, lvl, stored)), "")
	equal(t, dump(lvl), dump(want))
	stored = contents(t, "testdata/stored", "savegame-2.xml")
	equal(t, saveGame(t, want), stored)
	equal(t, messages(restore(t, lvl, stored)), "")
	equal(t, dump(lvl), dump(want))

	lvl.Reset()
	skipped, err := lvl.Apply([]byte(contents(t, "testdata/stored", "update-1.xml")), level.Server)
	must(t, errors.Join(err, skipped.Err()))
	equal(t, dumpOnly(lvl, shared), dumpOnly(want, shared))
}

func TestSaveGameRestoresReferencesBetweenObjectsSpawnedOnesToo(t *testing.T) {
	first, second := game(played).load(t, typed()), game(played).load(t, typed())
	play(t, first)
	path := filepath.Join(t.TempDir(), "slot1.xml")
	must(t, first.SaveGameTo(path))
	equal(t, messages(restore(t, second, contents(t, path, ""))), "")
	lamp := findAs[*crate](t, second, "new/lamp")
	equal(t, lamp.target, find(t, second, "hero/crate[1]"))
	equal(t, lamp.loads, 1)
}

func TestSaveGameLoadsAfterAPatchAndNeverHitsAnotherObject(t *testing.T) {
	lvl := game(played).load(t, typed())
	play(t, lvl)
	text := saveGame(t, lvl)

	patched := game(`<level name="yard">
	<group><crate name="coin"/><crate name="gem"/></group>
	<crate pos="9 0 0" friction="1"/><crate friction="1" pos="1 0 0"/>
	<group><crate name="coin"/></group>
	<crate name="hero"/>
</level>`).load(t, typed())
	skipped := restore(t, patched, text)
	equal(t, len(skipped), 2)
	equal(t, skipped[0].Message, `<unit name="hero"> is no longer in the level; what was stored for it is skipped`)
	equal(t, patched.Path(find(t, patched, "coin")), "/level/group[2]/crate[1]")
	equal(t, get(t, patched, "/level/crate[1].friction")+" "+get(t, patched, "/level/crate[2].friction"), "1 0.3")

	grown := game(strings.Replace(played, `<crate name="gem"/>`, `<crate name="gem"/><unit/>`, 1)).load(t, typed())
	equal(t, messages(restore(t, grown, text)), "")
	equal(t, grown.Path(find(t, grown, "coin")), "/level/group[1]/crate[1]")
}

func TestSaveGameFollowsAFormerName(t *testing.T) {
	old := files{"a.xml": `<level><box m="1" gone="1"/><box m="2"/></level>`, "classes.xml": boxes(`<property name="m"/><property name="gone"/>`)}.load(t, quiet())
	must(t, errors.Join(old.Set("/level/box[2].m", 5), old.Set("/level/box[2].gone", 5)))
	lvl := files{"a.xml": `<level><box n="2"/></level>`, "classes.xml": boxes(`<property name="n" was="m"/>`)}.load(t, quiet())
	equal(t, restore(t, lvl, saveGame(t, old))[0].Code, diag.UnknownProperty)
	equal(t, get(t, lvl, "/level/box.n"), "5")
}

func TestBadSaveGameIsAnErrorAndChangesNothing(t *testing.T) {
	lvl := game(played).load(t, typed())
	play(t, lvl)
	text, before := strings.TrimSpace(saveGame(t, lvl)), dump(lvl)
	bad := map[string]string{
		played: "no save game",
		strings.Replace(text, `version="2"`, `version="3"`, 1): "newer program",
		strings.Replace(text, `"yard"`, `"cave"`, 1):           `for level "cave"`,
		strings.Replace(text, "<set ", "<sat ", 1):             "damaged",
	}
	for i := range len(text) {
		bad[text[:i]] = "save game:"
	}
	for text, want := range bad {
		_, err := lvl.Restore(strings.NewReader(text))
		fails(t, err, want)
	}
	equal(t, dump(lvl), before)
}

func FuzzRestoreAndApply(f *testing.F) {
	f.Add(contents(f, "testdata/stored", "savegame-1.xml"))
	f.Add(contents(f, "testdata/stored", "savegame-2.xml"))
	f.Add(contents(f, "testdata/stored", "update-1.xml"))
	f.Add(`<update version="1" level="yard" from="client" source="c" since="0" until="1"><object class="unit" name="hero"><set aim="3"/></object></update>`)
	f.Fuzz(func(t *testing.T, text string) {
		lvl := game(played).load(t, typed())
		before := dump(lvl)
		_, restoring := lvl.Restore(strings.NewReader(text))
		_, serving := lvl.Apply([]byte(text), level.Server)
		_, sending := lvl.Apply([]byte(text), level.Client)
		if restoring != nil && serving != nil && sending != nil {
			equal(t, dump(lvl), before)
		}
		game(saved(t, lvl)).load(t, typed())
		lvl.Reset()
		equal(t, fmt.Sprint(dump(lvl), saved(t, lvl)), fmt.Sprint(before, played))
	})
}

func TestSaveGameFollowsATwinThatWasPatched(t *testing.T) {
	const text = `<level><group><unit name="u"/></group><group><unit name="u"/></group></level>`
	lvl, patched := game(text).load(t, typed()), game(strings.Replace(text, `"u"`, `"u" speed="2"`, 1)).load(t, typed())
	must(t, lvl.Set("/level/group[1]/u.health", 5))
	equal(t, messages(restore(t, patched, saveGame(t, lvl))), "")
	equal(t, get(t, patched, "/level/group[1]/u.health")+" "+get(t, patched, "/level/group[2]/u.health"), "5 100")
}
