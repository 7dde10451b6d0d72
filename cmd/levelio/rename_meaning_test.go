package main

import (
	"slices"
	"strings"
	"testing"

	"go.uber.org/zap"

	"github.com/propbag/propbag/level"
)

const meaningClasses = `<classes>
<class name="lamp"><property name="pos"/><property name="glow"/></class>
<class name="switch"><property name="pos"/><property name="target" type="ref"/></class>
<class name="group"><property name="glow"/></class>
</classes>`

func openedLevel(t *testing.T, name string) *level.Level {
	t.Helper()
	lvl, err := level.Open(name, level.Options{Logger: zap.NewNop(), Registry: new(level.Registry)})
	if err != nil {
		t.Fatal(err)
	}
	return lvl
}

func objectAt(t *testing.T, lvl *level.Level, at string) level.Object {
	t.Helper()
	o, err := lvl.Find(at)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantValue(t *testing.T, file, at, want string) {
	t.Helper()
	if got, err := openedLevel(t, file).Get(at); got != want {
		t.Errorf("%s in %s is %q (%v), want %q in:\n%s", at, file, got, err, want, readFile(t, file))
	}
}

// meaningOf lists, in document order, each object's glow and the number of the object that it refers to.
func meaningOf(t *testing.T, file string) []string {
	t.Helper()
	lvl := openedLevel(t, file)
	objects := slices.Collect(lvl.All())
	var list []string
	for _, o := range objects {
		var target level.Object
		for _, name := range []string{"target", "aim"} {
			if found, _ := level.ReadRef(o, name); found != nil {
				target = found
			}
		}
		list = append(list, o.Properties().String("glow")+strings.Repeat(">", slices.Index(objects, target)+1))
	}
	return list
}

// describedGame has overrides, a removal and references that the library has written by place.
func describedGame(t *testing.T, extension string) {
	t.Helper()
	project(t, map[string]string{
		"classes.xml":   meaningClasses,
		"templates.xml": `<templates><template name="dim" glow="1"/></templates>`,
		"hall.xml": `<level><lamp pos="1" template="dim"/><lamp pos="2"/><lamp template="dim"/><lamp pos="4"/><switch pos="5"/>
<group name="wing"><lamp pos="6"/><lamp name="exit"/></group><group><lamp name="spare"/><lamp pos="8"/></group><switch target="exit"/></level>`,
		"floor.xml": `<level><instance name="east" file="hall.xml"/><instance file="hall.xml"/></level>`,
		"town.xml":  `<level><instance file="floor.xml"/><switch pos="7"/></level>`,
	})
	edit := func(file string, do func(*level.Level)) {
		lvl := openedLevel(t, file)
		do(lvl)
		must(t, lvl.Save())
	}
	edit("hall.xml", func(l *level.Level) { must(t, l.Set("/level/switch[1].target", objectAt(t, l, "/level/lamp[2]"))) })
	edit("floor.xml", func(l *level.Level) {
		must(t, l.Set("east/lamp[3].glow", 3))
		must(t, l.Set("east/wing/lamp[1].glow", 4))
		must(t, l.Set("east/exit.glow", 5))
		must(t, l.Set("east/group[2].glow", 8))
		must(t, l.Set("east/switch[2].pos", 9))
	})
	edit("town.xml", func(l *level.Level) {
		must(t, l.Set("east/lamp[1].glow", 6))
		must(t, l.Set("/level/instance/instance[2]/exit.glow", 7))
		must(t, l.Remove(objectAt(t, l, "east/lamp[4]")))
	})
	edit("town.xml", func(l *level.Level) { must(t, l.Set("/level/switch.target", objectAt(t, l, "east/lamp[2]"))) })
	checkHas(t, readFile(t, "town.xml"), `like="`, "<remove", "]{")
	if extension != ".xml" {
		if r := levelio(t, "convert", "town.xml", "town"+extension); r.code != 0 {
			t.Fatalf("convert: %+v", r)
		}
	}
}

func TestRenameKeepsDescriptionsOnTheirObjects(t *testing.T) {
	for there, back := range map[string]string{
		"class lamp light":             "class light lamp",
		"class group zone":             "class zone group",
		"property lamp.pos place":      "property lamp.place pos",
		"property switch.target aim":   "property switch.aim target",
		"template dim faint":           "template faint dim",
		"object hall.xml wing annex":   "object hall.xml annex wing",
		"object hall.xml exit way.out": "object hall.xml way.out exit",
		"object hall.xml spare extra":  "object hall.xml extra spare",
		"object floor.xml east west":   "object floor.xml west east",
	} {
		for _, extension := range []string{".xml", ".json", ".yaml"} {
			t.Run(there+extension, func(t *testing.T) {
				describedGame(t, extension)
				files, meaning := renameSnapshot(t, "."), meaningOf(t, "town"+extension)
				renameRuns(t, there+" .")
				if now := meaningOf(t, "town"+extension); !slices.Equal(now, meaning) {
					t.Errorf("the level meant %q, and now %q", meaning, now)
				}
				checkWants(t, ".")
				checkHas(t, renameRuns(t, there+" .").out, "nothing to do")
				renameRuns(t, back+" .")
				renameSame(t, renameSnapshot(t, "."), files)
			})
		}
	}
}

func TestRenameFinishesDescriptionsAfterAnyNumberOfFiles(t *testing.T) {
	for _, args := range []string{"class lamp light", "property lamp.pos place", "template dim faint", "object hall.xml exit door", "object hall.xml wing annex"} {
		t.Run(args, func(t *testing.T) {
			describedGame(t, ".xml")
			before := renameSnapshot(t, ".")
			lines := slices.Collect(strings.Lines(renameRuns(t, args+" .").out))
			after := renameSnapshot(t, ".")
			for written := range lines {
				for _, line := range lines[written:] {
					name, _, _ := strings.Cut(line, ":")
					writeFile(t, name, before[name])
				}
				renameRuns(t, args+" .")
				renameSame(t, renameSnapshot(t, "."), after)
			}
		})
	}
}

func TestRenameKeepsDescriptionsInPrefabsOutsideThePaths(t *testing.T) {
	for _, args := range []string{"class lamp light", "object hall.xml wing annex"} {
		t.Run(args, func(t *testing.T) {
			describedGame(t, ".xml")
			renameRuns(t, args+" .")
			want := renameSnapshot(t, ".")
			describedGame(t, ".xml")
			renameRuns(t, args+" town.xml")
			renameSame(t, renameSnapshot(t, "."), want)
		})
	}
}

func TestRenameCatchesUpWithALevelThatWasLeftOut(t *testing.T) {
	for _, args := range []string{"class lamp light", "object hall.xml exit door"} {
		t.Run(args, func(t *testing.T) {
			describedGame(t, ".xml")
			meaning := meaningOf(t, "town.xml")
			renameRuns(t, args+" floor.xml")
			renameRuns(t, args+" .")
			if now := meaningOf(t, "town.xml"); !slices.Equal(now, meaning) {
				t.Errorf("the level meant %q, and now %q", meaning, now)
			}
		})
	}
}

func TestWhatIsAimedByPlaceFollowsWhenClassesAreJoined(t *testing.T) {
	project(t, map[string]string{
		"classes.xml": meaningClasses,
		"p.xml":       `<level><lmp pos="1"/><lamp pos="2"/><lmp pos="3"/><lamp pos="4"/><switch target="/level/lamp[1]"/></level>`,
		"m.xml": `<level><instance name="i" file="p.xml"><override target="lamp[1]"><properties glow="2"/><switch target="i/lmp[2]"/></override>
<override target="/level/lmp[2]"><properties glow="3"/></override><remove target="lamp[2]"/></instance></level>`,
	})
	meaning := meaningOf(t, "m.xml")
	renameRuns(t, "class lmp lamp .")
	if now := meaningOf(t, "m.xml"); !slices.Equal(now, meaning) {
		t.Errorf("the level meant %q, and now %q", meaning, now)
	}
	wantValue(t, "m.xml", "i/lamp[2].glow", "2")
	wantValue(t, "m.xml", "i/lamp[3].pos", "3")
	checkWants(t, ".")
}

func TestRenameTakesEveryLetterCase(t *testing.T) {
	project(t, map[string]string{
		"templates.xml": `<templates><template name="t" SCALE="3"/></templates>`,
		"l.xml":         `<level><Item name="a" scale="1"/><Item name="b" Scale="2"/><Item name="c" template="t"/><item name="d"/></level>`,
	})
	renameRuns(t, "property Item.scale size .")
	wantValue(t, "l.xml", "b.size", "2")
	wantValue(t, "l.xml", "c.size", "3")
	renameRuns(t, "class Item thing .")
	checkHas(t, readFile(t, "l.xml"), "!tem ")
}

func TestRenameRefusesAChangeOfMeaning(t *testing.T) {
	override := func(target, values string) string {
		return `<level><instance file="p.xml"><override target="` + target + `"><properties ` + values + `/></override></instance></level>`
	}
	for name, c := range map[string]struct {
		args, why string
		files     map[string]string
	}{
		"prefab and override": {"property crate.a b", "has both", map[string]string{"p.xml": `<level><crate name="c" a="1"/></level>`, "m.xml": override("c", `b="2"`)}},
		"override and prefab": {"property crate.a b", "has both", map[string]string{"p.xml": `<level><crate name="c" b="1"/></level>`, "m.xml": override("c", `a="2"`)}},
		"two spellings":       {"property crate.a b", "has both", map[string]string{"p.xml": `<level><crate name="c" a="1"/></level>`, "m.xml": override("c", `A="2"`)}},
		"declared":            {"property lamp.glw glow", "has both", map[string]string{"classes.xml": meaningClasses, "p.xml": `<level><lamp name="c" glow="1"/></level>`, "m.xml": override("c", `glw="2"`)}},
		"template and object": {"property crate.a b", "has both", map[string]string{
			"templates.xml": `<templates><template name="t" a="1"/></templates>`, "m.xml": `<level><crate template="t" b="2"/></level>`,
		}},
		"an idle override would wake": {"class lmp lamp", "would come to mean", map[string]string{
			"classes.xml": meaningClasses, "p.xml": `<level><lmp/><lamp/></level>`, "m.xml": override("lamp[2]", `glow="2"`),
		}},
		"a template's reference by place": {"class lmp lamp", "would no longer mean", map[string]string{
			"classes.xml": meaningClasses, "templates.xml": `<templates><template name="t" target="/level/lamp[1]"/></templates>`,
			"m.xml": `<level><lmp/><lamp/><switch template="t"/></level>`,
		}},
	} {
		t.Run(name, func(t *testing.T) {
			project(t, c.files)
			renameRefused(t, c.args+" .", c.why)
		})
	}
}

func TestRenameWarnsOfAValueThatAJoinChanges(t *testing.T) {
	for _, c := range []struct{ args, template, level, why string }{
		{"property lamp.glow shine", `shine="5"`, `<lamp template="t"/>`, `will gain shine="5"`},
		{"class lmp lamp", `tint="7"`, `<lmp template="t"/>`, `will lose tint="7"`},
		{"class lmp lamp", ``, `<lmp glow="1" GLOW="2"/>`, `will lose GLOW="2"`},
		{"property lamp.glow shine", ``, `<instance file="p.xml"><override target="c" unset="shine"/></instance>`, `will lose glow="1"`},
		{"property lamp.uid tag", ``, `<lamp uid="a"/>`, "which object is which"},
	} {
		t.Run(c.why, func(t *testing.T) {
			project(t, map[string]string{
				"classes.xml": meaningClasses, "l.xml": "<level><lamp/>" + c.level + "</level>",
				"p.xml":         `<level><lamp name="c" glow="1"/></level>`,
				"templates.xml": `<templates><template name="t" ` + c.template + `/></templates>`,
			})
			renameRefused(t, strings.Replace(c.args, " ", " --strict ", 1)+" .", c.why)
			checkHas(t, renameRuns(t, c.args+" .").err, c.why)
		})
	}
}
