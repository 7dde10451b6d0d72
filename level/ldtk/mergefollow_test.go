package ldtk_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/propbag/propbag/level"
)

// slideHall adds a column at the left, and cuts one off at the right.
var slideHall = inTurn(growHall, resizeHall(4), cells("0,1,0,0, 0,1,1,1", tile(4, 2, 0, 5), tile(4, 2, 0, 6), tile(4, 1, 0, 1, 7)))

func hallGrid(values string) func(doc) { return putIn("hall-ground", `"intGridCsv": [`+values+`]`) }

func TestAResizeThatKeepsTheSizeIsFollowed(t *testing.T) {
	base, paint := withCells(), hallGrid("1,2,0,2, 1,1,1,1")
	moveLever := putIn("lever", `"px": [40,8], "__grid": [2,0], "__worldX": 40`)
	wantBoth(t, base, slideHall, inTurn(paint, moveLever), moveLever, slideHall, hallGrid("0,1,2,0, 0,1,1,1"))
	wantEither(t, base, slideHall, hallGrid("1,0,0,1, 1,1,1,1"), "with the contents moved by (16,0)")

	t.Run("in a linear world", func(t *testing.T) {
		noPlace := putIn("hall", `"worldX": -1, "worldY": -1`)
		wantBoth(t, redone(base, noPlace), inTurn(slideHall, noPlace), paint, slideHall, noPlace, hallGrid("0,1,2,0, 0,1,1,1"))
	})
	t.Run("but not a move", func(t *testing.T) {
		moved := inTurn(putIn("hall", `"worldX": -16`), hallGrid("1,0,0,2, 0,1,1,1"))
		merged := parsed[doc](cleanMerge(t, keep, base, redone(base, moved), redone(base, paint)))
		wantText(t, fmt.Sprint(merged.find("hall-ground")["intGridCsv"]), "[1 2 0 2 0 1 1 1]")
	})
}

// fieldOf returns an entity's field.
func (d doc) fieldOf(iid, name string) doc {
	for _, field := range d.find(iid).list("fieldInstances") {
		if field["__identifier"] == name {
			return field
		}
	}
	return nil
}

func putField(iid, name, members string) func(doc) {
	return func(d doc) { d.fieldOf(iid, name).put(members) }
}

func setField(iid, name, id, value string) func(doc) {
	return putField(iid, name, fmt.Sprintf(`"__value": %s, "realEditorValues": [{"id": %q, "params": [%[1]s]}]`, value, id))
}

// addNovice adds a guard whose fields are unset.
func addNovice(d doc) {
	d.find("hall-things").add("entityInstances", strings.Replace(string(must(json.Marshal(d.find("recruit")))), "recruit", "novice", 1))
}

// deleteTarget deletes a door that the lever opens, as LDtk does.
func deleteTarget(iid string) func(doc) {
	return func(d doc) {
		d.drop("iid", iid)
		d.drop("entityIid", iid)
		opens := d.fieldOf("lever", "opens")
		opens.put(`"realEditorValues": []`)
		for _, target := range opens.list("__value") {
			opens.add("realEditorValues", fmt.Sprintf(`{"id": "V_String", "params": [%q]}`, target["entityIid"]))
		}
	}
}

func TestAListLosesTheTargetsThatEitherSideHasDeleted(t *testing.T) {
	base := redone(withCells(), putField("captain", "post", `"__value": null, "realEditorValues": []`))
	wantBoth(t, base, deleteTarget("gate"), deleteTarget("hatch"), deleteTarget("gate"), deleteTarget("hatch"))

	ours := redone(base, deleteTarget("gate"))
	theirs := files{keep: base}.edited(t, keep, set("lever", "opens", "[hatch, gate]"))[keep]
	m := mergeOf(keep, base, ours, theirs)
	wantText(t, settled(m, level.Ours), ours)
	wantText(t, settled(m, level.Theirs), theirs)
}

func TestAnEntityThatIsKeptLosesItsReferencesToDeletedOnes(t *testing.T) {
	base, dropHatch := withCells(), inTurn(deleteTarget("hatch"), putField("captain", "post", `"__value": null, "realEditorValues": []`))
	widen := inTurn(putIn("lever", `"width": 9`), putIn("captain", `"width": 9`))
	ours := redone(base, dropHatch, func(d doc) { d.drop("iid", "lever"); d.drop("iid", "captain") })
	wantText(t, settled(mergeOf(keep, base, ours, redone(base, widen)), level.Theirs), redone(base, dropHatch, widen))
}

func TestTheirIntGridValueGetsANewNumberAndItsUsesFollow(t *testing.T) {
	define := func(name string, value, group, rule int) func(doc) {
		return func(d doc) {
			ground := d.find("Ground")
			ground.add("intGridValues", fmt.Sprintf(`{"value": %d, "identifier": %q, "groupUid": %d}`, value, name, group))
			ground.add("intGridValuesGroups", fmt.Sprintf(`{"uid": %d, "identifier": %q}`, group, name))
			ground.add("autoRuleGroups", fmt.Sprintf(`{"uid": %d, "rules": [{"uid": %d, "outOfBoundsValue": %d, "pattern": [1, %[3]d, -%[3]d, %d]}]}`,
				rule, rule+1, value, (group+1)*1000))
		}
	}
	base := redone(withCells(), putIn("Ground", `"intGridValuesGroups": [], "autoRuleGroups": []`))
	lava, ice := define("lava", 3, 1, 40), define("ice", 3, 1, 42)
	m := mergeOf(keep, base, redone(base, lava, hallGrid("1,3,0,2, 1,1,1,1")), redone(base, ice, hallGrid("1,0,3,2, 1,1,1,1")))
	wantError(t, m.Notes, `their IntGrid value "ice" is now 4`)
	wantText(t, redone(string(must(m.Bytes()))), redone(base, lava, define("ice", 4, 2, 42), hallGrid("1,3,4,2, 1,1,1,1")))
	wantBoth(t, base, inTurn(lava, paintHall), lava, lava, paintHall)

	base = redone(samples()[split])
	wantError(t, mergeOf(split, base, redone(base, lava), redone(base, ice)).Notes, "the cells that either side has painted with it")
}

func TestANewEntityTakesTheOtherSidesDefault(t *testing.T) {
	for _, c := range []struct{ field, override, value string }{
		{"life", `{"id": "V_Int", "params": [5]}`, "5"},
		{"name", `{"id": "V_String", "params": ["Bo"]}`, `"Bo"`},
		{"asleep", `{"id": "V_Bool", "params": [true]}`, "true"},
		{"tint", `{"id": "V_Int", "params": [255]}`, `"#0000FF"`},
		{"badge", `{"id": "V_String", "params": ["0,8,16,32"]}`, `{"tilesetUid": 1, "x": 0, "y": 8, "w": 16, "h": 32}`},
	} {
		redefine := inTurn(putIn(c.field, `"defaultOverride": `+c.override), putField("recruit", c.field, `"__value": `+c.value))
		if c.field == "tint" {
			redefine = inTurn(redefine, putIn("recruit", `"__smartColor": `+c.value))
		}
		base := withCells()
		wantText(t, redone(cleanMerge(t, keep, base, redone(base, redefine), redone(base, addNovice))), redone(base, redefine, addNovice))
		own := setField("recruit", "life", "V_Int", "3")
		wantBoth(t, base, redefine, own, redefine, own)
	}
}

func TestANewEntityTakesTheOtherSidesType(t *testing.T) {
	retype := func(name, field, unset string) func(doc) {
		typed := fmt.Sprintf(`"__type": %q`, name)
		return inTurn(putIn(field, typed), putIn(field, `"defaultOverride": null`),
			putField("captain", field, typed+`, "realEditorValues": [], "__value": `+unset), putField("recruit", field, typed+`, "__value": `+unset))
	}
	base, toString, toArray := withCells(), retype("String", "life", "null"), retype("Array<Int>", "life", "[]")
	nine := inTurn(addNovice, setField("novice", "life", "V_Int", "9"))
	wantBoth(t, base, toString, addNovice, toString, addNovice)
	wantBoth(t, base, toString, nine, toString, addNovice, setField("novice", "life", "V_String", `"9"`))
	wantText(t, redone(cleanMerge(t, keep, base, redone(base, toArray), redone(base, nine))), redone(base, toArray, nine, putField("novice", "life", `"__value": [9]`)))

	toInt := retype("Int", "speed", "0")
	m := mergeOf(keep, base, redone(base, toInt), redone(base, addNovice, setField("novice", "speed", "V_Float", "2.5")))
	wantConflict(t, m, `entity "novice": speed: set in theirs to a value that doesn't fit the type "Int"`)
	wantText(t, settled(m, level.Ours), redone(base, toInt, addNovice))
}

func TestNewThingsTakeTheOtherSidesOrder(t *testing.T) {
	swap := func(keys ...string) func(doc) {
		return func(d doc) {
			d.each(func(o doc) {
				for _, key := range keys {
					if list, _ := o[key].([]any); len(list) > 1 && (key != "fieldInstances" || o["px"] != nil) {
						list[0], list[1] = list[1], list[0]
					}
				}
			})
		}
	}
	layers, fields := swap("layers", "layerInstances"), swap("fieldDefs", "fieldInstances")
	wantBoth(t, withCells(), layers, addLevel("Loft", 50), addLevel("Loft", 50), layers)
	wantBoth(t, withCells(), fields, addNovice, addNovice, fields)
}

func TestTilesFollowAWiderTileset(t *testing.T) {
	paint := func(id, row int) func(doc) {
		return func(d doc) {
			d.find("attic-ground").add("gridTiles", fmt.Sprintf(`{"px": [0,%d], "src": [16,32], "f": 0, "t": %d, "d": [%d]}`, 16*row, id, 4*row))
			d.find("Stones").add("customData", fmt.Sprintf(`{"tileId": %d, "data": "x"}`, id+row+1))
		}
	}
	plain := redone(withCells(), putIn("Ground", `"tilesetDefUid": 1`), putIn("Stones", `"__cWid": 10, "tileGridSize": 16`))
	widen := func(d doc) {
		d.find("Stones").put(`"__cWid": 12`)
		d.find("attic-ground").list("gridTiles")[0].put(`"t": 25`)
		d.find("Stones").list("customData")[1].put(`"tileId": 26`)
	}
	base := redone(plain, paint(21, 0))
	wantBoth(t, base, widen, paint(21, 1), widen, paint(25, 1))
	wantError(t, mergeOf(keep, base, redone(base, putIn("Stones", `"__cWid": 1`)), redone(base, paint(21, 1))).Notes, "theirs uses tiles that it no longer has")
	wantError(t, mergeOf(keep, base, redone(base, widen), redone(base, putIn("Stones", `"__cWid": 11`))).Notes, "into tiles in two ways")
}

func TestDeletingADefinitionAndWhatHadItIsNoConflict(t *testing.T) {
	dropField, dropCaptain := func(d doc) { d.drop("uid", 12.0); d.drop("defUid", 12.0) }, func(d doc) { d.drop("iid", "captain") }
	wantBoth(t, withCells(), dropField, dropCaptain, dropField, dropCaptain)
	dropGround, dropHall := func(d doc) { d.drop("uid", 3.0); d.drop("layerDefUid", 3.0) }, func(d doc) { d.drop("iid", "hall"); d.drop("levelIid", "hall") }
	wantBoth(t, withCells(), dropGround, dropHall, dropGround, dropHall)
}

func TestOptionalRulesMergeOneByOne(t *testing.T) {
	enable := func(groups string) func(doc) { return putIn("attic-ground", `"optionalRules": [`+groups+`]`) }
	base := redone(withCells(), enable("40, 41"))
	wantText(t, cleanMerge(t, keep, base, redone(base, enable("40, 41, 42")), redone(base, enable("41, 43"))), redone(base, enable("41, 42, 43")))
}

func TestAnAutomaticIdentifierYields(t *testing.T) {
	named := func(iid, name string, isAutomatic bool) func(doc) {
		return putIn(iid, fmt.Sprintf(`"identifier": %q, "useAutoIdentifier": %v`, name, isAutomatic))
	}
	base := withCells()
	ours, both := redone(base, addLevel("a", 50), named("a", "Level_3", true)), redone(base, addLevel("a", 50), addLevel("b", 51))
	wantText(t, cleanMerge(t, keep, base, ours, redone(base, addLevel("b", 50), named("b", "Level_3", true))),
		redone(both, named("a", "Level_3", true), named("b", "Level_4", true)))
	wantText(t, cleanMerge(t, keep, base, ours, redone(base, addLevel("b", 50), named("b", "Level_3", false))),
		redone(both, named("a", "Level_4", true), named("b", "Level_3", false)))
}

func TestUsesFollowARenamedEnumValue(t *testing.T) {
	base := withCells()
	rename := strings.NewReplacer(`"Axe"`, `"Hatchet"`).Replace
	armed := files{keep: base}.edited(t, keep, set("recruit", "weapon", "Axe"))[keep]
	wantText(t, cleanMerge(t, keep, base, rename(base), armed), rename(armed))
	wantText(t, cleanMerge(t, keep, base, armed, rename(base)), rename(armed))

	replaced := rename(files{keep: base}.edited(t, keep, unset("captain", "weapon"))[keep])
	wantConflict(t, mergeOf(keep, base, replaced, armed), `enum value "Axe": deleted in ours and used in theirs`)
}

func TestAChangeToTheExportedValueAloneCounts(t *testing.T) {
	scripted, own := putField("recruit", "life", `"__value": 8`), setField("recruit", "life", "V_Int", "9")
	wantEither(t, withCells(), scripted, own, `entity "recruit": life: changed in two ways`)
	wantEither(t, withCells(), scripted, func(d doc) { d.drop("iid", "recruit") }, "deleted in theirs and changed in ours")

	base := redone(samples()[hall])
	wantError(t, mergeOf(hall, base, redone(base, scripted), redone(base, own)).Notes, `field "life" of entity "recruit" is 8 in ours, but only in __value`)
}
