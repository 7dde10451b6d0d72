package main

import (
	"strings"
	"testing"
)

const orcClasses = `<classes><class name="orc"><property name="hp" type="int" default="5"/><property name="foe" type="ref"/></class></classes>`

func hardGame(t *testing.T) {
	t.Helper()
	project(t, map[string]string{
		"assets/classes.xml":   orcClasses,
		"assets/templates.xml": `<templates><template name="grunt" hp="10"/></templates>`,
		"assets/maps/cave.xml": `<level><orc name="chief" hp="30"/><orc name="guard" template="grunt"/></level>`,
		"hard/templates.xml":   `<templates><template name="grunt" hp="20"/></templates>`,
		"hard/maps/cave.xml":   `<patch><override target="chief"><properties hp="60"/></override></patch>`,
	})
}

// inHardMode runs a command with the overlay.
func inHardMode(t *testing.T, command string, args ...string) result {
	t.Helper()
	return levelio(t, append(append(strings.Fields(command), "--root", "assets", "--overlay", "hard"), args...)...)
}

// says fails unless a command has ended with a code, and has printed all the parts.
func (r result) says(t *testing.T, code int, parts ...string) {
	t.Helper()
	printed := strings.ReplaceAll(r.out+r.err, `\`, "/")
	for _, part := range append(parts, "") {
		if r.code != code || !strings.Contains(printed, part) {
			t.Fatalf("got code %d and\n%s\nwant code %d and %q", r.code, printed, code, part)
		}
	}
}

func TestCommandsLoadThroughOverlays(t *testing.T) {
	hardGame(t)
	inHardMode(t, "get", "assets/maps/cave.xml", "chief.hp").says(t, 0, "60")
	inHardMode(t, "explain", "assets/maps/cave.xml", "chief.hp").says(t, 0, `* override (overlay hard)  "60"  hard/maps/cave.xml:1:45`, `"30"`)
	inHardMode(t, "explain", "assets/maps/cave.xml", "guard.hp").says(t, 0, `* template grunt (overlay hard)`)
	inHardMode(t, "set", "assets/maps/cave.xml", "chief.hp", "1").says(t, 1, "an overlay gives this value")
	inHardMode(t, "set", "assets/maps/cave.xml", "guard.hp", "1").says(t, 0)
	if got := readFile(t, "assets/maps/cave.xml"); got != `<level><orc name="chief" hp="30"/><orc name="guard" template="grunt" hp="1"/></level>` {
		t.Errorf("the level is now %s, want only the guard's hp in it", got)
	}
	inHardMode(t, "stamp", "assets").says(t, 0)
	inHardMode(t, "rename property", "orc.hp", "health", "assets").says(t, 0, "hard/maps/cave.xml:1:45: warning: this overlay may use the old name")
	levelio(t, "get", "--overlay", "hrad", "assets/maps/cave.xml", "chief.hp").says(t, 2, `"hrad" is none`)
}

func TestCheckReportsAnOverlayThatNoLongerFits(t *testing.T) {
	hardGame(t)
	for _, path := range []string{".", "assets", "hard"} {
		inHardMode(t, "check --strict", path).says(t, 0, "5 files checked: no problems")
	}
	levelio(t, "check", "--strict", ".").says(t, 0, "this patch is not checked")

	writeFile(t, "assets/maps/cave.xml", `<level><orc name="chieff"/></level>`)
	writeFile(t, "hard/templates.xml", `<templates><template name="grunt" hpp="20"/></templates>`)
	writeFile(t, "hard/other/templates.xml", `<templates/>`)
	writeFile(t, "hard/maps/new.xml", `<level><orc hp="x"/></level>`)
	inHardMode(t, "check --strict", "assets").says(t, 1,
		`hard/maps/cave.xml:1:26: error: the file has no object "chief"; did you mean "chieff"`,
		`template key "hpp"`, "no level reads this file", "hard/maps/new.xml:1:13")
	writeFile(t, "hard/maps/gone.xml", `<patch/>`)
	inHardMode(t, "check", "assets").says(t, 1, "this patch is for assets/maps/gone.xml, which the game doesn't have")
}

func TestRenameKeepsParametersRight(t *testing.T) {
	project(t, map[string]string{
		"classes.xml":   orcClasses,
		"templates.xml": `<templates><template name="grunt" hp="10"/></templates>`,
		"camp.xml": `<level><parameter name="life" sets="chief.hp orc[2].hp"/><parameter name="foe" sets="chief.foe, orc[2].foe"/>` +
			`<parameter name="kind" sets="chief.template"/><orc name="chief"/><orc/></level>`,
		"a.xml": `<level><orc name="hero"/><instance file="camp.xml" life="9" foe="hero" kind="grunt"/></level>`,
	})
	for _, command := range []string{
		"rename property orc.hp health .", "rename class orc goblin .", "rename object --forget camp.xml chief boss .",
		"rename object --forget a.xml hero knight .", "rename template grunt brute .", "rename property instance.life vigour .",
	} {
		if r := levelio(t, strings.Fields(command)...); r.code != 0 || r.err != "" {
			t.Fatalf("%s gave code %d and %s, want success without a warning", command, r.code, r.err)
		}
	}
	for name, want := range map[string]string{
		"camp.xml": `<level><parameter name="vigour" sets="boss.health goblin[2].health"/><parameter name="foe" sets="boss.foe, goblin[2].foe"/>` +
			`<parameter name="kind" sets="boss.template"/><goblin name="boss"/><goblin/></level>`,
		"a.xml": `<level><goblin name="knight"/><instance file="camp.xml" vigour="9" foe="knight" kind="brute"/></level>`,
	} {
		if got := readFile(t, name); got != want {
			t.Errorf("%s is\n%s\nwant\n%s", name, got, want)
		}
	}
	levelio(t, "stamp", ".").says(t, 0)
	levelio(t, "check", "--strict", ".").says(t, 0, "no problems")
}
