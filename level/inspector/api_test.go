package inspector_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/propbag/propbag/level"
)

func TestBadRequestsSayWhyAndChangeNothing(t *testing.T) {
	g := startBall(t)
	const runner = `{"object":"runner","property":`
	for _, c := range []struct{ verb, request, code, message string }{
		{"sett", `{}`, "bad-request", `did you mean "set"`},
		{"set", `{"object":`, "bad-request", "unexpected EOF"},
		{"set", `[]`, "bad-request", "JSON object"},
		{"set", `{} {}`, "bad-request", "follows"},
		{"set", "{\"value\":\"\xff\"}", "bad-request", "UTF-8"},
		{"set", `{"object":` + strings.Repeat("[", 100_000), "bad-request", "depth"},
		{"set", runner + `"speed","valeu":1}`, "bad-request", `"valeu"`},
		{"set", runner + `"speed"}`, "bad-request", `"value"`},
		{"set", runner + `7,"value":1}`, "bad-request", `"property" can't be`},
		{"set", runner + `"pos","value":[1,2,3]}`, "bad-request", `"1 2 3"`},
		{"set", `{"property":"speed","value":1}`, "bad-request", `"object" is missing`},
		{"set", `{"object":1.5}`, "bad-request", "id or its address"},
		{"set", `{"object":999,"property":"speed","value":1}`, "not-found", "999"},
		{"set", `{"object":"runer","property":"speed","value":1}`, "not-found", `did you mean "runner"`},
		{"set", runner + `"sped","value":1}`, "unknown-property", `did you mean "speed"`},
		{"set", runner + `"speed","value":2}`, "bad-value", `"2"`},
		{"set", runner + `"serial","value":2}`, "read-only", "serial"},
		{"unset", runner + `"serial"}`, "read-only", "serial"},
		{"spawn", `{"class":"ball","values":{"serial":2}}`, "read-only", "serial"},
		{"set", runner + `"pos","component":3,"value":2}`, "refused", "no component 3"},
		{"set", runner + `"pos","component":0,"value":"1 2"}`, "bad-value", `"1 2"`},
		{"set", `{"object":["runner","crate1"],"property":"speed","value":1}`, "unknown-property", "/level/crate[1]"},
		{"push", runner + `"speed","to":"class"}`, "bad-request", `"template"`},
		{"push", runner + `"speed","to":"template"}`, "refused", "no template"},
		{"spawn", `{"class":"crat"}`, "refused", `did you mean "crate"`},
		{"remove", `{"object":"/level"}`, "refused", "root"},
		{"move", `{"object":"runner","parent":"runner"}`, "refused", "into itself"},
		{"place", `{"places":[{"object":"/level","position":[1,2,3]}]}`, "refused", "no position"},
		{"locate", `{"file":"other.xml","line":1}`, "not-found", "other.xml"},
		{"undo", ``, "refused", "nothing to undo"},
	} {
		if a := g.post(c.verb, c.request); a.at("code") != c.code || !strings.Contains(a.at("error"), c.message) {
			t.Errorf("%s %.80s: %d %s", c.verb, c.request, a.status, a.at())
		}
	}
	equal(t, "the diff", g.call("diff", "").at("files"), "[]")
	equal(t, "speed", g.get("runner.speed"), ".75")
}

func TestTheGameTheToolAndTheInspectorSeeTheSameClassDefaults(t *testing.T) {
	g := start(t, setup{})
	for _, name := range []string{"health", "color", "fixed", "size"} {
		a := g.call("get", fmt.Sprintf(`{"object":"crate1","property":%q}`, name))
		equal(t, name, a.at("value")+" from "+a.at("layer"), g.get("crate1."+name)+" from default")
	}
}

func TestFindGivesIDsThatOutliveRenameUndoResetAndReload(t *testing.T) {
	g := start(t, setup{})
	equal(t, "lamps", g.call("find", `{"address":"lamp"}`).at("objects", 1, "path"), "/level/instance[2]/lamp[1]")
	equal(t, "one of two", g.post("get", `{"object":"lamp","property":"pos"}`).at("code"), "ambiguous")
	equal(t, "the root", g.call("find", ``).at("objects", 0, "name"), "yard")
	id := g.call("find", `{"parent":"/level"}`).at("objects", 1, "id")
	object, name := `{"object":`+id+`}`, `{"object":`+id+`,"property":"name"`
	g.call("set", name+`,"value":"box"}`)
	g.call("remove", object)
	equal(t, "removed", g.post("properties", object).at("code"), "not-found")
	g.call("undo", "")
	g.call("reset", "")
	g.call("save", "")
	g.write("yard.xml", strings.Replace(g.read("yard.xml"), "<floor", "<lamp/><floor", 1))
	g.reload()
	equal(t, "name", g.call("get", name+"}").at("value"), "box")
}

func TestUntypedPropertiesGetAGuessedControl(t *testing.T) {
	g := start(t, setup{})
	for _, c := range []struct{ name, text, control string }{
		{"a", "true", "bool"}, {"a", " Off ", "bool"}, {"a", "1", "float"}, {"a", "-.5", "float"},
		{"a", "1 2", "vec2"}, {"a", "(1, 2, 3)", "vec3"}, {"a", "1 2 3 4", "vec4"}, {"a", "1 2 3 4 5", "string"},
		{"a", "#ff8000", "color"}, {"fogColor", "1 0 0", "color"}, {"colorIndex", "3", "float"}, {"color", "red-ish", "string"},
		{"a", "", "string"}, {"a", "NaN", "string"}, {"a", "1e999", "string"}, {"a", "1\n2", "string"}, {"a", "0.5.5", "string"},
		{"name", "12", "string"},
	} {
		at := fmt.Sprintf(`{"object":"/level","property":%q`, c.name)
		g.call("set", fmt.Sprintf(`%s,"value":%q}`, at, c.text))
		equal(t, c.name+"="+c.text, g.call("get", at+"}").at("control"), c.control)
	}
}

func TestSettingAComponentKeepsTheOthers(t *testing.T) {
	g := start(t, setup{})
	for _, c := range [][3]string{
		{"crate1.pos", ".5  1.50 -0.0", ".5  9 -0.0"}, {"crate1.pos", "(1, 2, 3)", "(1, 9, 3)"},
		{"crate1.size", "2", "2 9 2"}, {"stack.uv", "1;2", "1;9"},
	} {
		object, property, _ := strings.Cut(c[0], ".")
		at := fmt.Sprintf(`{"object":%q,"property":%q`, object, property)
		g.call("set", fmt.Sprintf(`%s,"value":%q}`, at, c[1]))
		g.call("set", at+`,"component":1,"value":9}`)
		equal(t, c[1], g.get(c[0]), c[2])
	}
}

func TestShapesAreReadAndPlacedByWhateverPropertiesHoldThem(t *testing.T) {
	for _, c := range []struct{ attributes, shape, placed string }{
		{`Position="1, 2, 3" size="2" rot="0 90 0" color="#ff0000"`,
			`{"color":[1,0,0],"pos":[1,2,3],"rot":[0,90,0],"size":[2,2,2]}`, `Position="5, 2, 6.4"`},
		{`pos="1.0 2.0" radius="3"`,
			`{"anchor":[0.5,0.5,0.5],"flat":true,"pos":[1,0,2],"round":true,"size":[6,6,6]}`, `pos="5.0 6.4"`},
		{`x="1" y="2" width="3" height="4" rotation="30" gid="7"`,
			`{"anchor":[0,0,1],"flat":true,"pos":[1,0,2],"rot":[0,-30,0],"size":[3,0,4]}`, `x="5" y="6.4"`},
		{`col="1" row="2"`, `{"anchor":[0,0,0],"flat":true,"pos":[1,0,2],"size":[1,1,1]}`, `col="5" row="6"`},
		{`x="1" y="2" z="3" size="big"`, `{"pos":[1,2,3]}`, `x="5" y="2" z="6.4"`},
	} {
		g := start(t, setup{files: map[string]string{"yard.xml": `<level><group ` + c.attributes + `/></level>`}})
		equal(t, c.attributes, g.call("sync", "").at("rows", 1, "shape"), c.shape)
		g.call("place", `{"places":[{"object":2,"position":[5,null,6.4]}]}`)
		g.call("save", "")
		if text := g.read("yard.xml"); !strings.Contains(text, c.placed) {
			t.Errorf("want %s in %s", c.placed, text)
		}
	}
}

func TestSyncSendsOnlyWhatChanged(t *testing.T) {
	g, revision := start(t, setup{}), "0"
	sync := func() answer {
		a := g.call("sync", `{"since":`+revision+`}`)
		revision = a.at("revision")
		return a
	}
	sync()
	a := sync()
	equal(t, "at rest", a.at("rows")+a.at("tree"), "nullnull")
	g.between(func() { check(t, g.level.Set("gate.pos", "1 2 3")) })
	a = sync()
	equal(t, "after play", a.at("rows", 0, "shape", "pos")+a.at("rows", 1)+a.at("tree"), "[1,2,3]nullnull")
	g.call("remove", `{"object":"gate"}`)
	sync()
	g.call("undo", "")
	equal(t, "what has returned", sync().at("rows", 0, "name"), "gate")
}

func TestLookingAtALevelAddsNothingToItsLog(t *testing.T) {
	g := start(t, setup{files: map[string]string{"yard.xml": `<level POS="1 2 3"><crate name="c" size="wide"/><switch name="s" target="x"/></level>`}})
	for _, request := range []string{`{"object":"c"}`, `{"object":["s","c","/level"]}`} {
		g.call("properties", request)
	}
	g.call("sync", "")
	equal(t, "the second problem", g.call("problems", "").at("problems", 1, "code"), "unknown-object")
	g.between(func() { equal(t, "logged", len(g.level.Diagnostics()), 0) })
}

func TestOverwritingNeedsTheDiffAsItIsNow(t *testing.T) {
	g := start(t, setup{})
	original := g.read("yard.xml")
	g.call("set", `{"object":"crate1","property":"friction","value":".4"}`)
	theirs := strings.Replace(original, `".2"`, `".3"`, 1)
	g.write("yard.xml", theirs+"<!-- one -->")
	equal(t, "save", g.post("save", "").at("code"), "conflict")
	seen := `{"seen":"` + g.call("diff", "").at("seen") + `"}`
	g.write("yard.xml", theirs+"<!-- two -->")
	equal(t, "overwrite", g.post("save", seen).at("code"), "conflict")
	equal(t, "the file", g.read("yard.xml"), theirs+"<!-- two -->")
	equal(t, "unsaved after revert", g.call("revert", "").at("unsaved"), "false")
	equal(t, "friction", g.get("crate1.friction"), ".3")
}

func TestTheDiffOfManyEditsHasOnlyTheirLines(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		text, objects := "<level>"+end, make([]string, 300)
		for i := range objects {
			text += fmt.Sprintf(`<crate name="c%d"/>%s<lamp name="l%d"/>%s`, i, end, i, end)
			objects[i] = fmt.Sprintf(`"c%d"`, i)
		}
		g := start(t, setup{files: map[string]string{"yard.xml": text + "</level>"}})
		g.call("set", `{"object":[`+strings.Join(objects, ",")+`],"property":"health","value":5}`)
		equal(t, "removed lines", strings.Count(g.call("diff", "").at("files", 0, "diff"), "\n-"), 300)
	}
}

func TestAParentAndItsChildAreCopiedAndRemovedOnce(t *testing.T) {
	g := start(t, setup{})
	const both = `{"object":["/level/group[1]/crate[1]","stack","stack"]}`
	a := g.call("duplicate", both)
	equal(t, "copies", a.at("objects", 0, "name")+a.at("objects", 1), "stack2null")
	equal(t, "undo steps", g.call("remove", both).at("undo"), "2")
}

func TestRevertingSeveralKeepsAPrefabsValue(t *testing.T) {
	g := start(t, setup{})
	g.call("set", `{"object":"left/base","property":"size","value":"9"}`)
	g.call("unset", `{"object":["left/base","right/base"],"property":"size"}`)
	equal(t, "sizes", g.get("left/base.size")+", "+g.get("right/base.size"), "3 6 3, 3 6 3")
}

func TestOnlyThePartOfARecordThatPlayHasSetIsMarked(t *testing.T) {
	g := start(t, setup{files: map[string]string{
		"classes.xml": `<classes><record name="drop"><property name="item"/><property name="chance" type="float" default="1"/></record>
			<class name="enemy"><property name="loot" type="list" of="drop"/></class></classes>`,
		"yard.xml": `<level><enemy name="rat" loot.length="2" loot.0.item="tail" loot.1.chance="0.5"/></level>`,
	}})
	g.between(func() { check(t, g.level.Set("rat.loot.1.chance", 0.25)) })
	sheet := g.call("properties", `{"object":"rat"}`)
	var played []string
	for i := 0; sheet.at("properties", i) != "null"; i++ {
		if sheet.at("properties", i, "played") == "true" {
			played = append(played, sheet.at("properties", i, "name")+" was "+sheet.at("properties", i, "designed"))
		}
	}
	equal(t, "played", strings.Join(played, ", "), "loot.1.chance was 0.5")
}

// Run it with -race.
func TestManyClientsShareAGameThatSpawnsAndResets(t *testing.T) {
	g := startBall(t)
	g.between(func() {
		roll := g.play
		g.play = func() {
			roll()
			if _, err := g.level.Spawn(nil, "ball", level.Values{"pos": "1 2 3"}); err != nil {
				t.Error(err)
			}
		}
	})
	var clients sync.WaitGroup
	for verb, request := range map[string]string{
		"sync": "", "diff": "", "problems": "", "reset": "", "save": "", "schema": "",
		"properties": `{"object":"runner"}`, "set": `{"object":"runner","property":"speed","value":1}`,
	} {
		clients.Go(func() {
			for range 20 {
				equal(t, verb, serve(g.inspector, "POST", "localhost", g.inspector.Path()+"api/"+verb, "", request).Code, 200)
			}
		})
	}
	clients.Wait()
	equal(t, "the file", g.read("yard.xml"), strings.Replace(ballLevel, ".75", "1", 1))
}

func TestAPushTakesTheDesignersValueAndLeavesPlays(t *testing.T) {
	for _, c := range []struct{ object, property, to, file string }{
		{"crate1", "friction", "template", "templates.xml"},
		{"right/lamp", "glare", "prefab", "prefabs/tower.xml"},
	} {
		g, address := start(t, setup{}), c.object+"."+c.property
		original := g.read(c.file)
		g.set(c.object, c.property, "0.75")
		g.between(func() { check(t, g.level.Set(address, "0.125")) })
		g.call("push", `{"object":"`+c.object+`","property":"`+c.property+`","to":"`+c.to+`"}`)
		equal(t, "play's value", g.get(address), "0.125")
		g.call("save", "")
		g.wantIn(c.file, c.property+`="0.75"`)
		g.call("undo", "")
		g.call("save", "")
		equal(t, c.file+" after undo", g.read(c.file), original)
		g.wantIn("yard.xml", c.property+`="0.75"`)
	}
}
