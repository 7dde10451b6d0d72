package classdef_test

import (
	"strings"
	"testing"

	"github.com/propbag/propbag/classdef"
)

const dropRecord = `<record name="drop">
<property name="item" type="ref" in="items.xml" was="thing"/><property name="chance" type="float" default="1" min="0" max="1"/>
</record>`

func readClasses(t *testing.T, body string) []*classdef.Class {
	t.Helper()
	classes, problems, _ := classdef.Read("classes.xml", []byte("<classes>"+body+"</classes>"))
	if len(problems) > 0 {
		t.Fatalf("the file has problems: %v", problems)
	}
	return classes
}

func exported(t *testing.T, classes ...*classdef.Class) string {
	t.Helper()
	var file strings.Builder
	if err := classdef.Write(&file, classes...); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestAClassDeclaresEveryPartOfItsRecords(t *testing.T) {
	enemy := readClasses(t, dropRecord+`<class name="enemy">
<property name="loot" type="list" of="drop" was="drops" flags="server"/>
<property name="worn" type="map" of="drop"/>
<property name="prize" type="record" of="drop"/></class>`)[0]
	for name, want := range map[string]string{
		"loot.length":        "loot.length int",
		"loot.12.chance":     "loot.12.chance float",
		"Drops.0.Thing":      "loot.0.item ref",
		"worn.keys":          "worn.keys list",
		"worn.a%2eb.item":    "worn.a%2Eb.item ref",
		"prize.thing":        "prize.item ref",
		"loot.01.item":       "",
		"loot.-1.item":       "",
		"loot.4096.item":     "",
		"loot.head.item":     "",
		"loot.0":             "",
		"loot..item":         "",
		"loot.0.item.length": "",
		"worn.length":        "",
	} {
		got := ""
		if p := enemy.Property(name); p != nil {
			got = p.Name() + " " + p.Kind().String()
		}
		if got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	item := enemy.Property("loot.3.item")
	if item.Flags() != classdef.ServerAuthority {
		t.Errorf("a member has the flags %q, want its list's", item.Flags())
	}
	if item.In() != "items.xml" {
		t.Errorf("a member's catalogue is %q, want items.xml", item.In())
	}
}

func TestTheParentOfABaseClassHasNoProperty(t *testing.T) {
	if p := readClasses(t, `<class name="a"/>`)[0].Parent().Property("loot.0.item"); p != nil {
		t.Errorf("got %v, want nil", p)
	}
}

func TestDefaultItemsSurviveAnExport(t *testing.T) {
	classes := readClasses(t, dropRecord+`<class name="enemy"><property name="loot" of="drop"/><property name="loot.1.item" default="gem"/></class>
<class name="boss" extends="enemy"><property name="loot.2.chance" default="0.5"/></class>
<class name="rat" extends="enemy"><property name="loot.length" default="1"/></class>`)
	file := exported(t, classes...)
	again, problems, _ := classdef.Read("classes.xml", []byte(file), classes...)
	if len(problems) > 0 {
		t.Fatalf("the export differs from its classes: %v\n%s", problems, file)
	}
	for i, want := range []string{"2", "3", "1"} {
		if got := again[i].Property("loot.length").Default(); got != want {
			t.Errorf("%s has %s items, want %s", again[i].Name(), got, want)
		}
	}
}

func TestAnExportedClassDoesNotRepeatWhatItInherits(t *testing.T) {
	declare := func(speed string) func(*classdef.Builder) {
		return func(d *classdef.Builder) {
			d.Add("health", "10", classdef.Int, classdef.Range(0, 99))
			d.Add("speed", speed, classdef.Float)
		}
	}
	enemy, _ := classdef.New(nil, "enemy", declare("1"))
	bat, _ := classdef.New(enemy, "bat", declare("5"))
	_, own, _ := strings.Cut(exported(t, bat), `extends="enemy">`)
	if got, want := strings.Join(strings.Fields(own), " "), `<property name="speed" default="5"/> </class> </classes>`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestBadRecordsAreReported(t *testing.T) {
	holding := func(attributes string) string {
		return dropRecord + `<class name="a"><property name="loot" ` + attributes + `/></class>`
	}
	for body, want := range map[string]string{
		holding(`type="list" of="dorp"`):        `unknown record "dorp"; did you mean "drop"?`,
		holding(`type="list" of="a"`):           `that is a class`,
		holding(`type="list" of="int"`):         `needs no "of"`,
		holding(`type="map"`):                   `a map needs "of"`,
		holding(`type="int" of="drop"`):         `only a list or a map holds records`,
		holding(`type="record"`):                `a record needs "name" and "of"`,
		holding(`of="drop" default="gem"`):      `set its parts, such as loot.0.item`,
		dropRecord + dropRecord:                 `record "drop" is declared twice`,
		`<record name="r"/>`:                    `record "r" has no members`,
		`<record><property name="a"/></record>`: `this record has no name`,
		`<record name="r"><property name="in" of="s"/></record><record name="s"><property name="out" of="r"/></record>`: `r -> s -> r`,
	} {
		if got := problems(body); !strings.Contains(got, want) {
			t.Errorf("%s\ngives %q, want %q", body, got, want)
		}
	}
}
