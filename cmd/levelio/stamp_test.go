package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func stampRuns(t *testing.T, args ...string) result {
	t.Helper()
	r := levelio(t, append([]string{"stamp"}, args...)...)
	if r.code != 0 {
		t.Fatalf("stamp %q: %+v", args, r)
	}
	return r
}

var randomUID = regexp.MustCompile(`(uid\W+(?:value\W+)?)(?:[a-z][a-z0-9]{9}|[0-9]{10})\b`)

func TestStampAddsOnlyUIDs(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"a.xml": {
			"\ufeff<level>\r\n<!-- x --><lamp pos = '1' /><lamp uid=\"mine\"/><lamp uid=\"\"/>\r\n" +
				`<instance file="no.xml"><override target="a"><properties b="1"/><moth/></override><remove target="c"/></instance></level>`,
			"\ufeff<level uid=\"U\">\r\n<!-- x --><lamp pos = '1' uid = 'U' /><lamp uid=\"mine\"/><lamp uid=\"U\"/>\r\n" +
				`<instance file="no.xml" uid="U"><override target="a"><properties b="1"/><moth uid="U"/></override><remove target="c"/></instance></level>`,
		},
		"a.json": {
			`{"class": "level", "children": [{"class": "lamp", "properties": {"pos": 1.10}}]} // end`,
			`{"class": "level", "properties": {"uid": "U"}, "children": [{"class": "lamp", "properties": {"pos": 1.10, "uid": "U"}}]} // end`,
		},
		"a.yaml": {
			"class: level\nproperties: {a: 1}\nchildren:\n  - class: lamp\n    properties:\n      pos: 1 # here\n",
			"class: level\nproperties: {a: 1, uid: U}\nchildren:\n  - class: lamp\n    properties:\n      pos: 1 # here\n      uid: U\n",
		},
		"empty.yaml": {"class: level\nproperties: {}\n", "class: level\nproperties:\n  uid: U\n"},
		"null.json": {
			`[{"class_id": "A", "parameters_data": {"uid": {"value": null}}}]`,
			`[{"class_id": "A", "parameters_data": {"uid": {"value": "U"}}}]`,
		},
		"map.json": {
			`[{"class_id": "A", "parameters_data": {"uid": {"value": 1}}}, {"class_id": "A", "parameters_data": {"x": {"value": 1}}}]`,
			`[{"class_id": "A", "parameters_data": {"uid": {"value": 1}}}, {"class_id": "A", "parameters_data": {"x": {"value": 1}, "uid": {"value": U}}}]`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			project(t, map[string]string{name: c.text, name + ".gz": checkGzip(t, c.text)})
			stampRuns(t, ".")
			stamped := renameSnapshot(t, ".")
			for file, want := range map[string]string{name: c.want, name + ".gz": "gzip of " + strings.TrimPrefix(c.want, "\ufeff")} {
				if got := randomUID.ReplaceAllString(stamped[file], "${1}U"); got != want {
					t.Errorf("%s is\n%s\nwant\n%s", file, got, want)
				}
			}
			checkHas(t, stampRuns(t, ".").out, "nothing to do")
			renameSame(t, renameSnapshot(t, "."), stamped)
		})
	}
}

func TestWhatIsOlderThanAStampStillApplies(t *testing.T) {
	describedGame(t, ".xml")
	meaning, played := meaningOf(t, "town.xml"), openedLevel(t, "town.xml")
	must(t, played.Set("east/lamp[2].glow", "saved"))
	var saved strings.Builder
	must(t, played.SaveGame(&saved))
	problems := levelio(t, "check", ".")
	stampRuns(t, ".")
	if now := meaningOf(t, "town.xml"); !slices.Equal(now, meaning) {
		t.Errorf("the level meant %q, and now %q", meaning, now)
	}
	if now := levelio(t, "check", "."); now.out != problems.out {
		t.Errorf("check said %+v, and now %+v", problems, now)
	}
	lvl := openedLevel(t, "town.xml")
	_, err := lvl.Restore(strings.NewReader(saved.String()))
	if got, _ := lvl.Get("east/lamp[2].glow"); got != "saved" {
		t.Errorf("the saved glow is %q, with the error %v", got, err)
	}
}

func TestStampSaysWhatItPassesOver(t *testing.T) {
	project(t, map[string]string{
		"classes.xml": `<classes><class name="lamp"/><class name="user"><property name="UID"/></class></classes>`,
		"grid.csv":    "1,2\n3,4\n",
		"m.tmx":       `<map version="1.10" orientation="orthogonal" width="1" height="1" tilewidth="1" tileheight="1"/>`,
		"other.xml":   `<settings><window width="3"/></settings>`,
		"shared.yaml": "class: level\nchildren:\n- {class: lamp, properties: &p {name: a}}\n- {class: lamp, properties: *p}\n",
		"users.xml":   `<level uid="a"><user UID="7"/></level>`,
	})
	before := renameSnapshot(t, ".")
	checkHas(t, stampRuns(t, ".").err, "grid.csv: note: passed over: a CSV grid", "m.tmx: note: passed over", "ids of their own",
		"other.xml: note: passed over", "shared.yaml: warning: passed over", `declares "UID" for another use`)
	renameSame(t, renameSnapshot(t, "."), before)
}

func TestStampWritesNothingIfAFileIsBroken(t *testing.T) {
	sampleGame(t)
	writeFile(t, "z.xml", "<level>")
	before := renameSnapshot(t, ".")
	r := levelio(t, "stamp", ".")
	checkHas(t, r.err, "z.xml:1:", "nothing is written")
	if r.code != exitFailure {
		t.Errorf("the exit code is %d, want %d", r.code, exitFailure)
	}
	checkHas(t, stampRuns(t, "--dry-run", "yard.xml").out, "+++ b/yard.xml", ` uid="`)
	renameSame(t, renameSnapshot(t, "."), before)
}

func TestUIDsAndFormerNamesNeedNoDeclaration(t *testing.T) {
	sampleGame(t)
	inferred := levelio(t, "infer", ".")
	writeFile(t, "../before.xml", readFile(t, "cellar.xml"))
	stampRuns(t, ".")
	renameRuns(t, "object cellar.xml safe vault .")
	checkWants(t, ".")
	if now := levelio(t, "infer", "."); now != inferred {
		t.Errorf("infer gave %+v, and now %+v", inferred, now)
	}
	r := levelio(t, "diff", "--classes", "classes.xml", "--templates", "templates.xml", "../before.xml", "cellar.xml")
	checkHas(t, r.out, `name: "safe" -> "vault"`, "!  + ", "!  - ")
	checkHas(t, r.err, "!uid", "!formerNames")
}

func TestCheckNotesAUIDThatIsUsedTwice(t *testing.T) {
	project(t, map[string]string{"l.xml": `<level><lamp uid="a"/><lamp uid="a"/></level>`})
	checkHas(t, levelio(t, "check", ".").err, `l.xml:1:29: note: uid "a" is also that of /level/lamp[1]`)
}
