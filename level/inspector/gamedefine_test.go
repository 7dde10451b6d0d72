package inspector_test

import (
	"fmt"
	"strings"
	"testing"
)

const (
	lampRow  = `<level><lamp pos="1 0 0"/><lamp pos="2 0 0"/><lamp pos="3 0 0"/></level>`
	lampHall = `<level><instance name="row" file="row.xml"><override target="lamp[2]"><properties glare="0.9"/></override></instance></level>`
	lampKeep = `<level>
	<instance name="hall" file="hall.xml">
		<override target="row/lamp[1]"><properties glare="0.1"/></override> <!-- the first -->
	</instance>
	<switch name="button" target="hall/row/lamp[3]"/>
</level>`
	reclassFirstLamp = `{"object":"/level/lamp[1]","class":"beacon"}`
)

// startLamps serves a prefab that is in no folder of prefabs, and whose users are not open.
func startLamps(t *testing.T, keep string) tool {
	t.Helper()
	e := startTool(t, toolSetup{files: map[string]string{"row.xml": lampRow, "hall.xml": lampHall, "keep.xml": keep}})
	e.in("row.xml").call("addClass", `{"name":"beacon","extends":"lamp"}`)
	return e
}

func TestAnotherClassInAPrefabKeepsWhatOtherFilesAimByPlace(t *testing.T) {
	e := startLamps(t, lampKeep)
	e.in("row.xml").call("setClass", reclassFirstLamp)
	e.call("saveall", "")

	keep := startTool(t, toolSetup{dir: e.dir}).in("keep.xml")
	for object, glare := range map[string]string{"beacon[1]": "0.1", "lamp[1]": "0.9", "lamp[2]": "0"} {
		equal(t, "the glare of "+object, keep.value("hall/row/"+object, "glare"), glare)
	}
	target := keep.call("get", `{"object":"button","property":"target"}`).at("target")
	equal(t, "the switch's lamp", keep.call("get", fmt.Sprintf(`{"object":%s,"property":"pos"}`, target)).at("value"), "3 0 0")
	equal(t, "problems", keep.call("problems", "").each("problems", "message"), "")

	e.in("row.xml").call("undo", "")
	e.call("saveall", "")
	equal(t, "the files after undo", e.read("row.xml")+e.read("hall.xml")+e.read("keep.xml"), lampRow+lampHall+lampKeep)
}

func TestUndoOfAnotherClassFitsWhatOtherFilesAimAtByThen(t *testing.T) {
	e := startLamps(t, lampKeep)
	row, hall := e.in("row.xml"), e.in("hall.xml")
	hall.set("row/lamp[3]", "shape", "area")
	row.call("setClass", reclassFirstLamp)
	hall.call("undo", "")
	hall.set("row/beacon[1]", "glare", "0.5")
	row.call("undo", "")
	e.call("saveall", "")

	hall = startTool(t, toolSetup{dir: e.dir}).in("hall.xml")
	equal(t, "the shape that was undone", hall.value("row/lamp[3]", "shape"), "point")
	equal(t, "the glare that was set since", hall.value("row/lamp[1]", "glare"), "0.5")
	equal(t, "the glare from before", hall.value("row/lamp[2]", "glare"), "0.9")
	equal(t, "problems", hall.call("problems", "").each("problems", "message"), "")
}

func TestAClassStaysIfAnOverrideMightLandOnAnotherObject(t *testing.T) {
	for part, keep := range map[string]string{
		"keep.xml":           strings.TrimSuffix(lampKeep, ">"),
		"would come to mean": strings.Replace(lampKeep, "lamp[1]", "beacon[1]", 1),
	} {
		e := startLamps(t, keep)
		e.in("row.xml").refuses("setClass", reclassFirstLamp, "refused", part)
		e.call("saveall", "")
		equal(t, "the files", e.read("row.xml")+e.read("hall.xml"), lampRow+lampHall)
	}
}

func TestAStepThatIsOlderThanAnotherLevelsRenameTakesTheNewName(t *testing.T) {
	const (
		health = `{"of":"property","class":"crate","old":"health","new":"life"}`
		again  = `{"of":"property","class":"crate","old":"life","new":"hp"}`
		crate  = `{"of":"class","old":"crate","new":"box"}`
		steel  = `{"of":"template","old":"steel","new":"iron"}`
	)
	for name, c := range map[string]struct {
		verb, request string
		renames       []string
	}{
		"a value":            {"set", `{"object":"safe","property":"health","value":7}`, []string{health}},
		"two renames":        {"set", `{"object":"safe","property":"health","value":7}`, []string{health, again}},
		"a template":         {"set", `{"object":"safe","property":"template","value":"wet"}`, []string{steel}},
		"a removal":          {"remove", `{"object":"safe"}`, []string{crate, steel}},
		"an addition":        {"spawn", `{"class":"crate","values":{"health":3}}`, []string{health, crate}},
		"a default":          {"setProperty", `{"class":"crate","name":"health","default":"5"}`, []string{health}},
		"a template's value": {"setTemplate", `{"template":"steel","property":"density","value":8}`, []string{steel}},
	} {
		t.Run(name, func(t *testing.T) {
			saved := func(e tool) string {
				e.call("saveall", "")
				return e.read("cellar.xml") + e.read("yard.xml") + e.read("classes.xml") + e.read("templates.xml")
			}
			e, plain := startTool(t, toolSetup{}), startTool(t, toolSetup{})
			e.in("cellar.xml").call(c.verb, c.request)
			for _, rename := range c.renames {
				e.in("yard.xml").call("rename", rename)
				plain.in("yard.xml").call("rename", rename)
			}
			edited := saved(e)
			e.in("cellar.xml").call("undo", "")
			equal(t, "after undo", saved(e), saved(plain))
			e.in("cellar.xml").call("redo", "")
			equal(t, "after redo", saved(e), edited)
		})
	}
}

func TestAStepOutlastsTheUndoOfAnotherLevelsRename(t *testing.T) {
	e := startTool(t, toolSetup{})
	yard, cellar := e.in("yard.xml"), e.in("cellar.xml")
	yard.call("rename", `{"of":"property","class":"crate","old":"health","new":"life"}`)
	cellar.set("safe", "life", "7")
	yard.call("undo", "")
	cellar.call("undo", "")
	equal(t, "unsaved", e.unsaved(), "")
}

func TestAnOlderStepIsRefusedWhileItsNameMeansAnotherProperty(t *testing.T) {
	e := startTool(t, toolSetup{})
	yard, cellar := e.in("yard.xml"), e.in("cellar.xml")
	cellar.set("safe", "health", "7")
	yard.call("rename", `{"of":"property","class":"crate","old":"health","new":"life"}`)
	yard.call("addProperty", `{"class":"crate","name":"health"}`)
	cellar.refuses("undo", "", "refused", "older than the rename of property health to life")
	equal(t, "the value", cellar.value("safe", "life"), "7")
	yard.call("undo", "")
	cellar.call("undo", "")
	equal(t, "the value after undo", cellar.value("safe", "life"), "500")
}

func TestAClassRenamedInAPrefabLeavesItsLevelsTheirHistory(t *testing.T) {
	e := startTool(t, toolSetup{})
	yard, tower := e.in("yard.xml"), e.in("prefabs/tower.xml")
	yard.set("crate1", "friction", ".4")
	tower.call("rename", `{"of":"class","old":"crate","new":"box"}`)
	tower.call("remove", `{"object":"flag"}`)
	yard.call("undo", "")
	equal(t, "the friction", yard.value("crate1", "friction"), ".2")
}

func TestAPropertysRenameIsUndoneAfterThatOfItsClass(t *testing.T) {
	e := startTool(t, toolSetup{})
	yard, cellar := e.in("yard.xml"), e.in("cellar.xml")
	yard.call("rename", `{"of":"property","class":"crate","old":"health","new":"life"}`)
	cellar.call("rename", `{"of":"class","old":"crate","new":"box"}`)
	yard.call("undo", "")
	equal(t, "the health", cellar.value("safe", "health"), "500")
	cellar.call("undo", "")
	equal(t, "unsaved", e.unsaved(), "")
}

func TestDiscardLeavesALevelInWhichOnlyAClassWasChanged(t *testing.T) {
	e := startTool(t, toolSetup{})
	yard, cellar := e.in("yard.xml"), e.in("cellar.xml")
	yard.set("crate1", "friction", ".4")
	yard.call("setClass", `{"object":"crate1","class":"door"}`)
	yard.call("undo", "")
	yard.call("redo", "")
	cellar.set("safe", "health", "7")
	cellar.call("revert", "")
	e.call("saveall", "")
	e.holds("yard.xml", `<door name="crate1" template="rubber" pos="-4 0.5 2" friction=".4"/>`)
}

func TestAConflictOfDefinitionsIsSettledOnceForAllLevels(t *testing.T) {
	for side, want := range map[string]string{"mine": "11", "theirs": "12"} {
		e := startTool(t, toolSetup{})
		yard, cellar := e.in("yard.xml"), e.in("cellar.xml")
		yard.call("setProperty", `{"class":"crate","name":"health","default":"11"}`)
		cellar.set("safe", "health", "7")
		e.change("classes.xml", `default="100"`, `default="12"`)
		conflict := yard.call("diff", "").at("conflicts", 0, "id")
		yard.call("settle", fmt.Sprintf(`{"conflict":%q,"side":%q}`, conflict, side))
		e.call("saveall", "")
		e.holds("classes.xml", fmt.Sprintf(`default=%q`, want))
		e.holds("cellar.xml", `health="7"`)
	}
}
