package main

import (
	"slices"
	"strings"
	"testing"
)

func TestRenameObjectRewritesWhatNamesIt(t *testing.T) {
	project(t, map[string]string{
		"classes.xml": meaningClasses,
		"post.xml":    `<level><lamp name='red' pos='1'/><lamp name="green"/></level>`,
		"street.xml": `<level><lamp name="red"/><switch target="red"/><instance name="north" file="post.xml"><remove target="red"/></instance>
<instance name="south" file="post.xml"/><switch target="south/red"/></level>`,
		"city.xml.gz": checkGzip(t, `<level><instance name="s" file="street.xml"><override target="south/red"><properties glow="2"/></override>
<override target="red"><properties glow="3"/></override></instance></level>`),
		"s.lua": `mgGet("south/red.glow")`,
	})
	want := renameSnapshot(t, ".")
	r := renameRuns(t, "object post.xml red amber .")
	checkHas(t, r.err, "s.lua:1:7: warning: this call may use the old name")
	want["post.xml"] = `<level><lamp name='amber' pos='1' formerNames='red'/><lamp name="green"/></level>`
	for _, name := range []string{"street.xml", "city.xml.gz"} {
		want[name] = strings.NewReplacer("south/red", "south/amber", `<remove target="red"`, `<remove target="amber"`).Replace(want[name])
	}
	renameSame(t, renameSnapshot(t, "."), want)
}

func TestRenameObjectKeepsOthersFromLosingTheirName(t *testing.T) {
	project(t, map[string]string{
		"classes.xml": meaningClasses,
		"p.xml":       `<level><group><lamp name="a"/><switch target="b"/></group><group><lamp name="b" pos="1"/></group></level>`,
		"m.xml":       `<level><instance file="p.xml"><override target="b"><properties glow="2"/></override></instance></level>`,
	})
	meaning := meaningOf(t, "m.xml")
	checkHas(t, renameRuns(t, "object p.xml a b .").err, "has the new name too")
	if now := meaningOf(t, "m.xml"); !slices.Equal(now, meaning) {
		t.Errorf("the level meant %q, and now %q", meaning, now)
	}
	checkWants(t, ".")
}

func TestRenameObjectKeepsItsFormerNames(t *testing.T) {
	project(t, map[string]string{"l.xml": `<level><Door Name="a"/><bell rings="a"/></level>`})
	checkHas(t, levelio(t, "rename", "object", "l.xml", "a", "front door", ".").err, "bell.rings has the old name")
	checkHas(t, levelio(t, "rename", "object", "l.xml", "front door", "c", ".").out, "l.xml: 2 changes")
	checkHas(t, readFile(t, "l.xml"), `<Door Name="c" formerNames="a &quot;front door&quot;"/><bell rings="a"/>`)
	renameRuns(t, "object --forget l.xml c d .")
	checkHas(t, readFile(t, "l.xml"), `<Door Name="d" formerNames="a &quot;front door&quot;"/>`)
}

func TestRenameObjectLeavesADeclaredNameAlone(t *testing.T) {
	project(t, map[string]string{
		"classes.xml": `<classes><class name="npc"><property name="Name"/></class></classes>`,
		"l.xml":       `<level><npc name="guard" Name="Bob"/></level>`,
	})
	renameRuns(t, "object --forget l.xml guard watch .")
	checkHas(t, readFile(t, "l.xml"), `<npc name="watch" Name="Bob"/>`)
}

func TestOldSaveGamesFindARenamedObject(t *testing.T) {
	const text = `<level name="yard"><lamp name="a"/><lamp name="z"/><group><lamp name="b"/></group><lamp name="t" pos="1"/><lamp name="t" pos="2"/><lamp pos="9"/></level>`
	const first = `<savegame version="1" level="yard"><object class="lamp" name="a"><set glow="1"/></object>
<object class="group" content="1"><set glow="2"/><object class="lamp" name="b"><set glow="3"/></object></object>
<object class="lamp"><match name="t" pos="2"/><set glow="4"/></object><object class="lamp"><match pos="9"/><set glow="5"/></object></savegame>`
	project(t, map[string]string{"l.xml": text})
	places := map[string]string{"/level/lamp[1]": "1", "/level/group": "2", "/level/group/lamp": "3", "/level/lamp[4]": "4", "/level/lamp[5]": "5"}
	played := openedLevel(t, "l.xml")
	for at, glow := range places {
		must(t, played.Set(at+".glow", glow))
	}
	var second strings.Builder
	must(t, played.SaveGame(&second))
	for _, args := range []string{"a a2", "a2 a3", "b b2", "/level/lamp[4] u", "/level/lamp[5] v"} {
		renameRuns(t, "object l.xml "+args+" .")
	}
	for version, saved := range map[int]string{1: first, 2: second.String()} {
		lvl := openedLevel(t, "l.xml")
		if skipped, err := lvl.Restore(strings.NewReader(saved)); err != nil || len(skipped) > 0 {
			t.Errorf("version %d: skipped %v, error %v", version, skipped, err)
		}
		for at, want := range places {
			if got, _ := lvl.Get(at + ".glow"); got != want {
				t.Errorf("version %d: %s has the glow %q, want %q", version, at, got, want)
			}
		}
	}
}

func TestRenameObjectRefuses(t *testing.T) {
	for args, why := range map[string]string{
		"m.xml outr x":        `did you mean`,
		"p.xml a B":           "collision",
		"p.xml a old":         "old save games know this object",
		"p.xml a gone":        "would come to mean",
		"p.xml /level x":      "its root's name",
		"m.xml a x":           "rename it in p.xml",
		"m.xml outer x":       "other levels may share this value",
		"classes.xml a x":     "no level",
		"none.xml a x":        "cannot read",
		"p.xml /level/lamp x": "fits 2 objects",
	} {
		t.Run(args, func(t *testing.T) {
			project(t, map[string]string{
				"classes.xml": meaningClasses,
				"p.xml":       `<level><lamp name="a"/><lamp name="b" formerNames="old"/><switch target="outer"/></level>`,
				"m.xml":       `<level><lamp name="outer"/><instance file="p.xml"><remove target="gone"/></instance></level>`,
			})
			renameRefused(t, "object "+args+" .", why)
		})
	}
}
