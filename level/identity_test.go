package level_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"
	"pgregory.net/rapid"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/level"
)

const lamps = `<level><lamp pos="1 0 0"/><lamp pos="2 0 0"/><lamp pos="3 0 0"/></level>`

func hall(prefab string) files {
	return files{"a.xml": `<level><instance name="east" file="hall.xml"/></level>`, "hall.xml": prefab}
}

// holders returns the pos of each object that has a property.
func holders(lvl *level.Level, property string) string {
	var list []string
	for o := range lvl.All() {
		if _, err := bag.Lookup(o, property); err == nil {
			list = append(list, o.Properties().String("pos"))
		}
	}
	return strings.Join(list, "; ")
}

func TestOverridesAndRemovalsFollowTheirObjectsThroughAPatchedPrefab(t *testing.T) {
	g := hall(lamps)
	lvl := g.load(t, quiet())
	must(t, errors.Join(lvl.Set("east/lamp[2].glow", 9), lvl.Remove(find(t, lvl, "east/lamp[3]"))))
	g = g.with("a.xml", saved(t, lvl))

	patched := g.with("hall.xml", `<level><lamp pos="3 0 0"/><lamp pos="7 7 7"/><group><lamp pos="2.0 0 0"/></group></level>`).load(t, quiet())
	equal(t, holders(patched, "glow"), "2.0 0 0")
	equal(t, holders(patched, "pos"), "7 7 7; 2.0 0 0")
	for _, d := range patched.Diagnostics() {
		equal(t, d.Severity, diag.Note)
	}
	equal(t, saved(t, patched), g["a.xml"])

	must(t, patched.Set("east/group[1]/lamp[1].glow", 8))
	equal(t, strings.Contains(saved(t, patched), `<override target="group[1]/lamp[1]" like=`), true)
}

func TestAnOverrideWhoseObjectIsGoneAppliesToNothingIsKeptAndWarns(t *testing.T) {
	g := hall(lamps)
	lvl := g.load(t, quiet())
	must(t, lvl.Set("east/lamp[2].glow", 9))
	g = g.with("a.xml", saved(t, lvl))
	for _, prefab := range []string{strings.Replace(lamps, `<lamp pos="2 0 0"/>`, "", 1), strings.Replace(lamps, "2 0 0", "40 9 9", 1), "<level/>"} {
		patched := g.with("hall.xml", prefab).load(t, quiet())
		equal(t, holders(patched, "glow"), "")
		fails(t, patched.Diagnostics(), `warning: this override applies to nothing: its object <lamp pos="2 0 0">`)
		equal(t, saved(t, patched), g["a.xml"])
	}
}

func TestATargetAloneGoesByPlaceAndStaysAlone(t *testing.T) {
	const text = `<level><instance file="hall.xml"><override target="lamp[2]"><properties glow="9"/></override></instance></level>`
	lvl := hall(lamps).with("a.xml", text).load(t, quiet())
	equal(t, holders(lvl, "glow"), "2 0 0")
	must(t, lvl.Set("/level/instance/lamp[2].glow", 8))
	equal(t, saved(t, lvl), strings.Replace(text, "9", "8", 1))

	damaged := hall(lamps).with("a.xml", strings.Replace(text, `]"`, `]" like="lamp ~?"`, 1)).load(t, quiet())
	equal(t, holders(damaged, "glow"), "2 0 0")
	fails(t, damaged.Diagnostics(), `attribute "like" is ignored`)
}

func TestATargetUsesNamesWhereverTheyAreEnough(t *testing.T) {
	g := hall(`<level><instance name="north" file="post.xml"/><group><instance name="south" file="post.xml"/></group><lamp name="crate[1]"/><crate/></level>`)
	g["post.xml"] = `<level><group><lamp name="red"/><lamp name="green"/></group></level>`
	lvl := g.load(t, quiet())
	must(t, errors.Join(lvl.Set("south/green.glare", 1), lvl.Set("/level/instance/crate.pos", "1 2 3")))
	text := saved(t, lvl)
	equal(t, strings.Contains(text, `<override target="south/green">`), true)
	equal(t, get(t, g.with("a.xml", text).load(t, quiet()), "/level/instance/crate.pos"), "1 2 3")
}

func TestPushingIntoAPrefabKeepsTheLevelsOtherOverridesOnTheirObjects(t *testing.T) {
	g := hall(lamps).with("a.xml", `<level><instance name="east" file="hall.xml"/><instance name="west" file="hall.xml"/></level>`)
	lvl := g.load(t, quiet())
	must(t, lvl.Set("west/lamp[2].glow", 9))
	g = g.with("a.xml", saved(t, lvl))
	lvl = g.load(t, quiet())
	lamp := find(t, lvl, "east/lamp[2]")
	edit(t, lvl, func(e *level.Edit) error {
		return errors.Join(e.Set(lamp, "pos", "40 9 9"), e.PushToPrefab(lamp, "pos"))
	})
	reopened := pending(t, g, lvl).load(t, quiet())
	equal(t, holders(reopened, "glow"), "40 9 9")
	equal(t, messages(reopened.Diagnostics()), "")
	lvl.Blueprint().Undo()
	equal(t, lvl.Blueprint().Unsaved(), false)
}

const crates = `<level><crate name="h"/><crate pos="1 0 0"/><crate pos="2 0 0"/><crate pos="3 0 0"/></level>`

func aimed(t tester, g files, at string) *level.Level {
	lvl := g.load(t, typed())
	edit(t, lvl, func(e *level.Edit) error { return e.Set(find(t, lvl, "h"), "target", find(t, lvl, at)) })
	return lvl
}

func targetPos(t tester, lvl *level.Level) string {
	target, err := level.ReadRef(find(t, lvl, "h"), "target")
	must(t, err)
	equal(t, find(t, lvl, get(t, lvl, "h.target")), target)
	return target.Properties().String("pos")
}

func TestAReferenceByPlaceFollowsItsObjectThroughAPatch(t *testing.T) {
	text := saved(t, aimed(t, game(crates), "/level/crate[3]"))
	equal(t, targetPos(t, game(strings.Replace(text, `<crate pos="1 0 0"/>`, "", 1)).load(t, typed())), "2 0 0")

	gone := game(strings.Replace(text, `<crate pos="2 0 0"/>`, "", 1)).load(t, typed())
	equal(t, level.Ref(find(t, gone, "h"), "target"), nil)
	fails(t, gone.Check(), "crate.target: no such object")

	g := game(`<level><crate name="h"/><instance file="p.xml"/></level>`).with("p.xml", crates)
	g = g.with("p.xml", strings.Replace(crates, `<crate name="h"/>`, "", 1))
	g = g.with("a.xml", saved(t, aimed(t, g, "/level/instance/crate[2]")))
	equal(t, targetPos(t, g.with("p.xml", `<level><crate pos="2 0 0"/><crate pos="3 0 0"/></level>`).load(t, typed())), "2 0 0")
}

func TestAReferenceInAPrefabFollowsItsObjectInEachInstance(t *testing.T) {
	prefab := strings.Replace(saved(t, aimed(t, game(crates), "/level/crate[3]")), `<crate pos="1 0 0"/>`, "", 1)
	lvl := game(`<level><instance name="l" file="p.xml"/><instance name="r" file="p.xml"/></level>`).with("p.xml", prefab).load(t, typed())
	spawn(t, lvl, nil, "instance", level.Values{"name": "s", "file": "p.xml"})
	for _, instance := range []string{"l", "r", "s"} {
		equal(t, level.Ref(find(t, lvl, instance+"/h"), "target"), find(t, lvl, instance+"/crate[2]"))
	}
}

func TestAReferenceByPlaceStaysOnAnObjectThatIsChangedBeyondRecognition(t *testing.T) {
	lvl := aimed(t, game(crates), "/level/crate[3]")
	target, before := find(t, lvl, "/level/crate[3]"), saved(t, lvl)
	edit(t, lvl, func(e *level.Edit) error { return e.Set(target, "pos", "40 9 9") })
	equal(t, targetPos(t, lvl), "40 9 9")
	equal(t, targetPos(t, game(saved(t, lvl)).load(t, typed())), "40 9 9")
	lvl.Blueprint().Undo()
	equal(t, saved(t, lvl), before)

	must(t, target.Properties().Set("pos", "70 8 8"))
	equal(t, targetPos(t, lvl), "70 8 8")
	equal(t, targetPos(t, game(saved(t, lvl)).load(t, typed())), "70 8 8")
}

func TestSaveGameSurvivesOrdinaryPatches(t *testing.T) {
	const text = `<level><group tint="red"><coin pos="10 5 0"/><coin pos="20 5 0"/></group><door name="gate" pos="0 0 1"/><coin x="1" y="2" pos="0 0 2"/></level>`
	lvl := game(text).load(t, quiet())
	must(t, errors.Join(lvl.Set("/level/group/coin[1].state", 1), lvl.Set("gate.state", 1), lvl.Set("/level/coin.state", 1)))
	slot := saveGame(t, lvl)
	for want, patch := range map[string][]string{
		"10.5 5 0; 0 0 1; 0 0 2": {"10 5 0", "10.5 5 0"},
		"10.0 5 0; 0 0 1; 0 0 2": {"10 5 0", "10.0 5 0", "red", "blue"},
		"10 5 0; 0 0 1; 0 0 2":   {`<door name="gate" pos="0 0 1"/>`, `<group><door name="gate" pos="0 0 1"/></group>`},
		"10 5 0; 0 0 1":          {`<coin x="1" y="2" pos="0 0 2"/>`, "", "<level>", `<level><coin x="2" y="1" pos="0 0 9"/>`},
	} {
		patched := game(strings.NewReplacer(patch...).Replace(text)).load(t, quiet())
		skipped := restore(t, patched, slot)
		equal(t, holders(patched, "state"), want)
		equal(t, len(skipped), 2-strings.Count(want, ";"))
	}
}

func TestSaveGameNeverRemovesANewGroupThatSharesNothing(t *testing.T) {
	for _, old := range []string{`<group><coin pos="1 0 0"/></group>`, `<group/>`} {
		lvl := game(`<level><door name="a"/>`+old+`<door name="b"/></level>`).load(t, quiet())
		must(t, lvl.Remove(find(t, lvl, "/level/group")))
		patched := game(`<level><door name="a"/><group><boss pos="9 9 9"/></group><door name="b"/></level>`).load(t, quiet())
		equal(t, len(restore(t, patched, saveGame(t, lvl))), 1)
		equal(t, holders(patched, "pos"), "9 9 9")
	}
}

func TestSaveGameIsRefusedByAnotherLevelOfTheSameFileName(t *testing.T) {
	forest := `<level><player name="player" x="1"/>` + repeated(`<tree x="%d" kind="oak"/>`, 6) + `</level>`
	cave := `<level><player name="player" x="1"/>` + repeated(`<rock x="%d"/>`, 5) + `<tree x="70" kind="dead"/></level>`
	open := func(path, text string) *level.Level {
		lvl, err := level.Load(files{path: text}.fs(), path, quiet())
		must(t, err)
		return lvl
	}
	for _, paths := range [][2]string{{"forest/map.xml", "cave/map.xml"}, {"map.xml", "map.xml"}} {
		lvl := open(paths[0], forest)
		must(t, lvl.Set("player.x", 9))
		slot := saveGame(t, lvl)
		_, err := open(paths[1], cave).Restore(strings.NewReader(slot))
		fails(t, err, "another level")
		for _, text := range []string{forest, strings.ReplaceAll(forest, "oak", "elm"), strings.Replace(forest, "<level>", "<level>"+repeated(`<bush n="%d"/>`, 40), 1)} {
			moved := open("assets/woods/map.xml.gz", text)
			equal(t, messages(restore(t, moved, slot)), "")
			equal(t, get(t, moved, "player.x"), "9")
		}
	}
}

func TestSavesAndOverridesFromBeforeAStampOrARenameStillApply(t *testing.T) {
	count := 0
	stamp := func(text string) string {
		parts := strings.Split(text, "/>")
		for i := range parts[1:] {
			count++
			parts[i] += fmt.Sprintf(` uid="u%d"`, count)
		}
		return strings.Join(parts, "/>")
	}
	want := game(played).load(t, typed())
	play(t, want)
	ofPlay := func(v bag.Value) bool {
		return v.Name != "uid" && v.Name != "frame" && v.Name != "name" && v.Name != "formerNames" && v.Name != "target"
	}
	patched := stamp(strings.Replace(played, `name="hero"`, `name="knight" formerNames="hero"`, 1))
	for _, name := range []string{"savegame-1.xml", "savegame-2.xml"} {
		lvl := game(patched).with("tower.xml", stamp(tower)).load(t, typed())
		equal(t, messages(lvl.Diagnostics()), "")
		equal(t, messages(restore(t, lvl, contents(t, "testdata/stored", name))), "")
		equal(t, dumpOnly(lvl, ofPlay), dumpOnly(want, ofPlay))
	}

	lvl := hall(lamps).load(t, quiet())
	must(t, lvl.Set("east/lamp[2].glow", 9))
	equal(t, holders(hall(stamp(lamps)).with("a.xml", saved(t, lvl)).load(t, quiet()), "glow"), "2 0 0")
}

func TestInAStampedFileWhatAnEditAddsGetsANewUID(t *testing.T) {
	for text, stamped := range map[string]bool{
		`<level uid="r"><group name="g" uid="a" formerNames="f"><crate uid="b"/></group></level>`: true,
		`<level><group name="g"><crate/></group></level>`:                                         false,
	} {
		lvl := game(text).load(t, typed())
		edit(t, lvl, func(e *level.Edit) error {
			_, duplicating := e.Duplicate(find(t, lvl, "g"))
			_, spawning := e.Spawn(nil, "crate", nil)
			return errors.Join(duplicating, spawning)
		})
		uids := map[string]bool{}
		for o := range lvl.All() {
			v, err := bag.Lookup(o, "uid")
			equal(t, err == nil, stamped)
			uids[v.Text] = true
		}
		equal(t, len(uids) == 6, stamped)
		equal(t, strings.Count(saved(t, lvl), "formerNames"), strings.Count(text, "formerNames"))
		equal(t, messages(lvl.Check()), "")
	}
}

func TestOnlyAnObjectsOwnUIDCountsAndOneUsedTwiceIsNoted(t *testing.T) {
	g := files{
		"a.xml":         `<level><box template="t" x="1"/><box template="t" x="2"/><box uid="a"/><box uid="a"/></level>`,
		"templates.xml": `<templates><template name="t" uid="shared"/></templates>`,
	}
	lvl := g.load(t, quiet())
	equal(t, get(t, lvl, "/level/box[1].uid"), "shared")
	equal(t, messages(lvl.Check()), `a.xml:1:77: note: uid "a" is also that of /level/box[3]; delete the copy's, and run levelio stamp`)
}

func TestReloadFollowsAnObjectToAnotherParentAndWarnsOfStateThatItDrops(t *testing.T) {
	core, logs := observer.New(zap.WarnLevel)
	options := quiet()
	options.Logger = zap.New(core)
	lvl := game(`<level><coin name="c" pos="1 0 0"/><coin pos="2 0 0"/><coin pos="3 0 0"/><group name="g"/></level>`).live(t, options)
	first := find(t, lvl.Level, "c")
	must(t, errors.Join(first.Properties().Set("state", 1), lvl.Set("/level/coin[2].state", 2)))
	extra := spawn(t, lvl.Level, first, "spark", nil)
	heard := record(lvl.Level)

	must(t, lvl.rewrite("a.xml", `<coin name="c" pos="1 0 0"/><coin pos="2 0 0"/><coin pos="3 0 0"/><group name="g"/>`,
		`<coin pos="60 7 7"/><coin pos="3 0 0"/><group name="g"><coin name="c" pos="1 0 0"/></group>`))
	equal(t, find(t, lvl.Level, "g/c"), first)
	equal(t, lvl.Parent(extra), first)
	equal(t, holders(lvl.Level, "state"), "1 0 0")
	equal(t, heard(), "removed ; added ; moved c")
	equal(t, logs.FilterMessageSnippet("/level/coin[2] is gone").Len(), 1)
}

func TestAnObjectThatAReloadMovesOutOfARemovedGroupComesBack(t *testing.T) {
	lvl := game(`<level><group name="g"><coin name="c"/></group></level>`).live(t, quiet())
	must(t, lvl.Remove(find(t, lvl.Level, "g")))
	heard := record(lvl.Level)
	must(t, lvl.rewrite("a.xml", `<coin name="c"/></group>`, `</group><coin name="c"/>`))
	equal(t, heard(), "added c")
	must(t, lvl.rewrite("a.xml", `</group><coin name="c"/>`, `<coin name="c"/></group>`))
	equal(t, heard(), "removed c")
}

func TestNameInAnotherLetterCaseIsTheNameOfAnObjectThatHasNoOther(t *testing.T) {
	const text = `<level Name="Cave"><door name="a" Name="label"/><door NAME="b"/><door Name="c"/></level>`
	lvl := game(text).load(t, quiet())
	equal(t, get(t, lvl, "a.Name"), "label")
	equal(t, get(t, lvl, "b.name"), "b")
	equal(t, messages(restore(t, lvl, `<savegame version="1" level="a"><object class="door"><match Name="c"/><set hp="1"/></object></savegame>`)), "")
	must(t, errors.Join(lvl.Set("c.name", "d"), lvl.Set("a.Name", "sign"), lvl.Set("/level.name", "Pit")))
	equal(t, saved(t, lvl), `<level Name="Pit"><door name="a" Name="sign"/><door NAME="b"/><door Name="d" hp="1"/></level>`)
}

// thing is an object of a generated level. Its serial is the truth about which it is.
type thing struct {
	serial, x int
	name      string
	children  []*thing
}

func (th *thing) all() []*thing {
	list := []*thing{th}
	for _, child := range th.children {
		list = append(list, child.all()...)
	}
	return list
}

func (th *thing) String() string {
	text := fmt.Sprintf(`<box uid="u%d" x="%d"`, th.serial, th.x)
	if th.name != "" {
		text += ` name="` + th.name + `"`
	}
	text += ">"
	for _, child := range th.children {
		text += child.String()
	}
	return text + "</box>"
}

// patchAtRandom inserts, deletes, reorders, regroups, tunes or renames. Values and names
// are drawn from so few that they mislead.
func patchAtRandom(t *rapid.T, root *thing, serials *int) {
	place := func(th *thing) {
		parent := pick(t, "parent", root.all()...)
		parent.children = slices.Insert(parent.children, rapid.IntRange(0, len(parent.children)).Draw(t, "place"), th)
	}
	verb, parent := pick(t, "verb", "insert", "insert", "delete", "move", "regroup", "tune"), pick(t, "from", root.all()...)
	fresh := &thing{serial: *serials, x: rapid.IntRange(0, 2).Draw(t, "x"), name: pick(t, "name", "", "", "a", "b")}
	*serials++
	if verb == "insert" || len(parent.children) == 0 {
		place(fresh)
		return
	}
	i := rapid.IntRange(0, len(parent.children)-1).Draw(t, "child")
	switch th := parent.children[i]; verb {
	case "tune":
		th.x, th.name = fresh.x, fresh.name
	case "regroup":
		fresh.children, parent.children[i] = []*thing{th}, fresh
	default:
		parent.children = slices.Delete(parent.children, i, i+1)
		if verb == "move" {
			place(th)
		}
	}
}

func TestPropertyInAStampedLevelNoStateIsLostOrLandsOnAWrongObject(t *testing.T) {
	const outer = `<level><instance file="m.xml"/></level>`
	carriers := map[string]func(t tester, before, after string, mark func(*level.Level)) *level.Level{
		"save game": func(t tester, before, after string, mark func(*level.Level)) *level.Level {
			old, fresh := game(before).load(t, quiet()), game(after).load(t, quiet())
			mark(old)
			_ = restore(t, fresh, saveGame(t, old)) // the patch may have removed objects
			return fresh
		},
		"reload": func(t tester, before, after string, mark func(*level.Level)) *level.Level {
			lvl := game(before).live(t, quiet())
			mark(lvl.Level)
			must(t, lvl.rewrite("a.xml", before, after+" "))
			return lvl.Level
		},
		"override": func(t tester, before, after string, mark func(*level.Level)) *level.Level {
			old := game(outer).with("m.xml", before).load(t, quiet())
			mark(old)
			return game(saved(t, old)).with("m.xml", after).load(t, quiet())
		},
	}
	rapid.Check(t, func(t *rapid.T) {
		root, serials := &thing{}, 1
		repeat(t, 15, func() { patchAtRandom(t, root, &serials) })
		before, firstNew := root.String(), serials
		repeat(t, 10, func() { patchAtRandom(t, root, &serials) })
		for name, carry := range carriers {
			isThing := func(o level.Object) bool {
				return o.Properties().Class().Name() == "box" && level.Of(o).Parent(o) != nil
			}
			lvl := carry(t, before, root.String(), func(lvl *level.Level) {
				for o := range lvl.All() {
					if isThing(o) {
						must(t, o.Properties().Set("state", o.Properties().String("uid")))
					}
				}
			})
			for o := range lvl.All() {
				if !isThing(o) {
					continue
				}
				want, serial := o.Properties().String("uid"), 0
				if _, _ = fmt.Sscanf(want, "u%d", &serial); serial >= firstNew {
					want = ""
				}
				if got, _ := bag.Read[string](o, "state"); got != want {
					t.Fatalf("by %s, %s has the state %q, want %q", name, lvl.Path(o), got, want)
				}
			}
		}
	})
}
