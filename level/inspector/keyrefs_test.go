package inspector_test

import (
	"os"
	"strings"
	"testing"
)

const leverMap = `<map nextlayerid="2" nextobjectid="3"><objectgroup id="1" name="things"><object id="1" name="door"/><object id="2" name="lever">` +
	`<properties><property name="count" type="int" value="1"/><property name="opens" type="object" value="1"/></properties></object></objectgroup></map>`

func startLever(t *testing.T) *game {
	return start(t, setup{level: "m.tmx", files: map[string]string{"m.tmx": leverMap}})
}

func startKeep(t *testing.T, replacements ...string) *game {
	text, err := os.ReadFile("../ldtk/testdata/keep.ldtk")
	check(t, err)
	return start(t, setup{level: "keep.ldtk", files: map[string]string{"keep.ldtk": strings.NewReplacer(replacements...).Replace(string(text))}})
}

func TestTiledsIDsAmongDuplicatesLeadToTheCopies(t *testing.T) {
	g := startLever(t)
	g.call("duplicate", `{"object":["lever","door"]}`)
	g.call("duplicate", `{"object":["door2","lever2"]}`)
	g.call("duplicate", `{"object":"lever"}`)
	g.call("save", "")
	g.call("revert", "")
	for lever, door := range map[string]string{"lever": "door", "lever2": "door2", "lever3": "door3", "lever4": "door"} {
		equal(t, lever+".opens", g.get(lever+".opens"), g.get(door+".id"))
		equal(t, lever+".count", g.get(lever+".count"), "1")
	}
}

func TestLDtksReferencesAmongDuplicatesLeadToTheCopies(t *testing.T) {
	g := startKeep(t)
	copies := g.call("duplicate", `{"object":["lever","captain","hatch"]}`)
	made := map[string]string{}
	for i := range 3 {
		made[copies.at("objects", i, "class")] = copies.at("objects", i, "name")
	}
	g.call("save", "")
	g.call("revert", "")
	equal(t, "the copy's array", g.get(made["Lever"]+".opens"), "gate "+made["door"])
	equal(t, "the copy's reference", g.get(made["Guard"]+".post"), made["door"])
	equal(t, "the original's array", g.get("lever.opens"), "gate hatch")
}

func TestRemovingWhatAFormatRefersToIsAProblemAtOnce(t *testing.T) {
	for target, g := range map[string]*game{"door": startLever(t), "gate": startKeep(t)} {
		count := func() int {
			return strings.Count(g.call("problems", "").at("problems"), "opens refers to")
		}
		g.call("remove", `{"object":"`+target+`"}`)
		equal(t, "problems without the "+target, count(), 1)
		g.call("undo", "")
		equal(t, "problems after undo", count(), 0)
		g.call("redo", "")
		g.call("save", "")
		equal(t, "problems after a save", count(), 1)
		name := map[string]string{"door": "m.tmx", "gate": "keep.ldtk"}[target]
		g.write(name, g.read(name)+"\n")
		g.reload()
		equal(t, "problems after a reload", count(), 1)
	}
}

func TestAnEntityThatAUUIDNamesGoesByItsClass(t *testing.T) {
	const iid = "f80ee800-66b0-11ec-b121-9b6ebb5b8d6e"
	g := startKeep(t, `"gate"`, `"`+iid+`"`)
	p := open(t, g.url)
	p.enter("#search", iid)
	p.choose("door f80ee800")
	equal(t, "the step", g.call("remove", `{"object":"`+iid+`"}`).at("undoes"), "remove door f80ee800")
}

func TestRemovingACopyThatIsReferredToIsAProblem(t *testing.T) {
	g := startLever(t)
	g.call("duplicate", `{"object":["door","lever"]}`)
	g.call("remove", `{"object":"door2"}`)
	equal(t, "the problem", g.call("problems", "").at("problems", 0, "message"), `opens refers to the object "3", which was removed`)
}
