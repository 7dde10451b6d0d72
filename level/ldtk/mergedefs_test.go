package ldtk_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/propbag/propbag/level"
)

// addLevel adds a copy of the attic.
func addLevel(name string, uid int) func(doc) {
	return func(d doc) {
		copied := parsed[doc](strings.ReplaceAll(string(must(json.Marshal(d.find("attic")))), "attic", name))
		copied["identifier"], copied["uid"] = name, uid
		for _, layer := range copied.list("layerInstances") {
			layer["levelId"] = uid
		}
		d.add("levels", string(must(json.Marshal(copied))))
		next, _ := d["nextUid"].(float64)
		d["nextUid"] = max(next, float64(uid+1))
	}
}

// addDefinitions adds one of each kind and a level, under eight uids, with every key that refers to one.
func addDefinitions(name string, first int) func(doc) {
	// In the order of a file whose keys are sorted, which is the order in which they are renumbered.
	var pairs []string
	for i, kind := range []string{"ENTITY", "FIELD", "ENUM", "LAYER", "GROUP", "RULE", "TILESET", "LEVEL"} {
		pairs = append(pairs, kind, fmt.Sprint(first+i))
	}
	fill := strings.NewReplacer(append(pairs, "@", name)...).Replace
	const rect = `{"tilesetUid": TILESET, "x": 0, "y": 0, "w": 16, "h": 16}`
	return func(d doc) {
		d.defs().add("entities", fill(`{"identifier": "Imp@", "uid": ENTITY, "tilesetId": TILESET, "tileRect": `+rect+`, "fieldDefs": [
			{"identifier": "mood@", "uid": FIELD, "__type": "LocalEnum.Mood@", "type": "F_Enum(ENUM)", "tilesetUid": TILESET, "allowedRefsEntityUid": ENTITY}]}`))
		d.defs().add("enums", fill(`{"identifier": "Mood@", "uid": ENUM, "iconTilesetUid": TILESET, "values": [{"id": "Glad", "tileRect": `+rect+`}]}`))
		d.defs().add("layers", fill(`{"identifier": "Moss@", "uid": LAYER, "tilesetDefUid": TILESET, "autoTilesetDefUid": TILESET, "biomeFieldUid": FIELD,
			"autoSourceLayerDefUid": LAYER, "autoTilesKilledByOtherLayerUid": LAYER, "intGridValuesGroups": [{"uid": 50}],
			"autoRuleGroups": [{"uid": GROUP, "rules": [{"uid": RULE, "pattern": [55]}]}]}`))
		d.defs().add("tilesets", fill(`{"identifier": "Set@", "uid": TILESET, "tagsSourceEnumUid": ENUM}`))
		d.add("levels", fill(`{"identifier": "Den@", "iid": "den@", "uid": LEVEL, "pxWid": 16, "pxHei": 16, "layerInstances": [
			{"__identifier": "Moss@", "__type": "Entities", "__cWid": 1, "__cHei": 1, "__gridSize": 16, "__tilesetDefUid": TILESET, "overrideTilesetUid": TILESET,
			"iid": "moss@", "levelId": LEVEL, "layerDefUid": LAYER, "optionalRules": [GROUP], "autoLayerTiles": [{"px": [0,0], "src": [0,0], "f": 0, "t": 55, "d": [RULE,0]}],
			"entityInstances": [{"__identifier": "Imp@", "__tile": `+rect+`, "iid": "imp@", "defUid": ENTITY, "px": [0,0], "width": 50, "height": 51, "fieldInstances": [
			{"__identifier": "mood@", "__type": "LocalEnum.Mood@", "__value": "Glad", "__tile": `+rect+`, "defUid": FIELD, "realEditorValues": [{"id": "V_String", "params": ["Glad"]}]}]}]}]}`))
		d["nextUid"] = first + 8
	}
}

func TestTheirDefinitionsGetNewUIDsAndEveryReferenceFollows(t *testing.T) {
	base := withCells()
	m := mergeOf(keep, base, redone(base, addDefinitions("A", 50)), redone(base, addDefinitions("B", 50)))
	if len(m.Conflicts) > 0 || len(m.Notes) != 8 {
		t.Fatalf("the merge has the conflicts %v and the notes %v", m.Conflicts, m.Notes)
	}
	wantError(t, m.Notes, `both sides have added uid 50; their entity definition "ImpB" is now 58`)
	wantText(t, settled(m, level.Ours), redone(base, addDefinitions("A", 50), addDefinitions("B", 58)))
}

func TestIdenticalDefinitionsAreKeptOnce(t *testing.T) {
	same := addDefinitions("A", 50)
	wantBoth(t, withCells(), same, inTurn(same, paintHall), same, paintHall)
}

func TestTwoLevelsUnderOneIdentifierAreAConflictAndBothStay(t *testing.T) {
	base, named := withCells(), func(iid, name string) func(doc) { return putIn(iid, `"identifier": "`+name+`"`) }
	m := mergeOf(keep, base, redone(base, addLevel("a", 50), named("a", "Loft")), redone(base, addLevel("b", 50), named("b", "Loft")))
	wantConflict(t, m, `level "Loft": identifier: both sides have given it to different ones`)
	both := redone(base, addLevel("a", 50), addLevel("b", 51))
	wantText(t, settled(m, level.Ours), redone(both, named("a", "Loft"), named("b", "Loft_2")))
	wantText(t, settled(m, level.Theirs), redone(both, named("a", "Loft_2"), named("b", "Loft")))
}

func TestInstancesFollowADefinitionThatLosesItsIdentifier(t *testing.T) {
	base := withCells()
	theirs := strings.ReplaceAll(redone(base, addDefinitions("B", 50)), "MoodB", "MoodA")
	m := mergeOf(keep, base, redone(base, addDefinitions("A", 50)), theirs)
	wantConflict(t, m, `enum "MoodA": identifier`)
	wantText(t, settled(m, level.Ours), strings.ReplaceAll(redone(base, addDefinitions("A", 50), addDefinitions("B", 58)), "MoodB", "MoodA_2"))
}

func TestAUIDThatLevelFilesMayUseIsAConflict(t *testing.T) {
	base := redone(samples()[split], func(d doc) { d.put(`"nextUid": 50`) })
	define := func(name string, uid int) func(doc) {
		return func(d doc) {
			d.defs().add("entities", fmt.Sprintf(`{"identifier": %q, "uid": %d}`, name, uid))
			d["nextUid"] = 52
		}
	}
	m := mergeOf(split, base, redone(base, define("Bat", 50)), redone(base, define("Rat", 50)))
	wantConflict(t, m, "uid 50: added by both sides; the chosen one keeps it and the other gets 52, which must be changed by hand")
	next := func(d doc) { d["nextUid"] = 53 }
	wantText(t, settled(m, level.Ours), redone(base, define("Bat", 50), define("Rat", 52), next))
	wantText(t, settled(m, level.Theirs), redone(base, define("Bat", 52), define("Rat", 50), next))

	place := func(name string) string {
		return redone(samples()[cellar], func(d doc) {
			d.find("cellar-things").add("entityInstances", fmt.Sprintf(`{"__identifier": %q, "iid": %[1]q, "defUid": 50, "px": [0,0], "width": 8, "height": 8}`, name))
		})
	}
	wantError(t, mergeOf(cellar, redone(samples()[cellar]), place("Bat"), place("Rat")).Notes, `entity definition 50 is "Bat" in ours and "Rat" in theirs`)
}

func TestUsingWhatTheOtherSideHasDeletedIsAConflict(t *testing.T) {
	base := redone(withCells(), func(d doc) {
		d.defs().add("entities", `{"identifier": "Bat", "uid": 45}`)
		d.defs().add("tilesets", `{"identifier": "Bricks", "uid": 46}`)
		d.find("Ground").add("intGridValues", `{"value": 3, "identifier": "lava"}`)
	})
	library := func(c change) func(doc) {
		return func(d doc) { d["levels"] = parsed[doc](files{keep: base}.edited(t, keep, c)[keep])["levels"] }
	}
	bat := func(d doc) {
		d.find("attic-things").add("entityInstances", `{"__identifier": "Bat", "iid": "bat", "defUid": 45, "px": [0,0], "width": 8, "height": 8}`)
	}
	for _, c := range []struct {
		key     string
		value   any
		use     func(doc)
		deleted string
	}{
		{"uid", 45.0, bat, `entity definition "Bat"`},
		{"id", "Bow", library(set("recruit", "weapon", "Bow")), `enum value "Bow"`},
		{"uid", 46.0, putIn("Door", `"tileRect": {"tilesetUid": 46, "x": 0, "y": 0, "w": 8, "h": 8}`), `tileset "Bricks"`},
		{"value", 3.0, putIn("attic-ground", `"intGridCsv": [0,0,0,3,0,0,0,0]`), `IntGrid value "lava"`},
	} {
		t.Run(c.deleted, func(t *testing.T) {
			wantEither(t, base, func(d doc) { d.drop(c.key, c.value) }, c.use, c.deleted+": deleted in ours and used in theirs")
		})
	}
}

func TestWhatLDtkAddsAndDropsByItselfIsNoConflict(t *testing.T) {
	base := withCells()
	addGuard := func(d doc) {
		d.find("attic-things").add("entityInstances", strings.Replace(string(must(json.Marshal(d.find("recruit")))), "recruit", "novice", 1))
		d.find("novice").put(`"__worldX": 552`)
	}
	dropField := func(d doc) { d.drop("uid", 12.0); d.drop("defUid", 12.0) }
	wantBoth(t, base, addGuard, dropField, addGuard, dropField)

	rename := func(d doc) {
		d.find("Guard")["identifier"] = "Soldier"
		d.each(func(o doc) {
			if o["__identifier"] == "Guard" {
				o["__identifier"] = "Soldier"
			}
		})
	}
	wantBoth(t, base, addGuard, rename, addGuard, rename)

	addField := func(d doc) {
		d.find("Lever").add("fieldDefs", `{"identifier": "stuck", "__type": "Bool", "uid": 32}`)
		d.find("lever").add("fieldInstances", `{"__identifier": "stuck", "__type": "Bool", "__value": false, "defUid": 32, "realEditorValues": []}`)
	}
	dropLever := func(d doc) { d.drop("iid", "lever") }
	wantBoth(t, base, addField, dropLever, addField, dropLever)

	addLayer := func(d doc) {
		d.defs().add("layers", `{"identifier": "Dust", "uid": 9}`)
		d.find("attic").add("layerInstances", `{"__identifier": "Dust", "__type": "Tiles", "__cWid": 4, "__cHei": 2, "__gridSize": 16, "iid": "dust", "layerDefUid": 9}`)
	}
	dropAttic := func(d doc) { d.drop("iid", "attic") }
	wantBoth(t, base, addLayer, dropAttic, addLayer, dropAttic)

	dropGround := func(d doc) { d.drop("uid", 3.0); d.drop("layerDefUid", 3.0) }
	wantBoth(t, base, addLevel("Loft", 50), dropGround, addLevel("Loft", 50), dropGround)
}

func TestNeighboursAndWorldPositionsFollowTheLevels(t *testing.T) {
	neighbour := func(iid, dir string) func(doc) {
		return func(d doc) { d.find("hall").add("__neighbours", fmt.Sprintf(`{"levelIid": %q, "dir": %q}`, iid, dir)) }
	}
	base := withCells()
	ours, theirs := inTurn(addLevel("Loft", 50), neighbour("Loft", "n")), neighbour("attic", "s")
	wantText(t, cleanMerge(t, keep, base, redone(base, ours), redone(base, theirs)), redone(base, ours, theirs))

	moveCellar := inTurn(putIn("cellar", `"worldX": 100`), putIn("hatch", `"__worldX": 116`))
	moveHatch := putIn("hatch", `"px": [0,0], "__grid": [0,0], "__worldX": 64`)
	wantBoth(t, base, moveCellar, moveHatch, moveCellar, moveHatch, putIn("hatch", `"__worldX": 100`))
}

func TestKeepingAChangedInstanceKeepsItsDefinition(t *testing.T) {
	base := withCells()
	dropGround := func(d doc) { d.drop("uid", 3.0); d.drop("layerDefUid", 3.0) }
	paintedLoft := inTurn(addLevel("Loft", 50), putIn("Loft-ground", `"intGridCsv": [1,0,0,0,0,0,0,0]`))
	for definition, c := range map[string]struct{ drop, change, rest func(doc) }{
		`entity definition "Lever"`: {func(d doc) { d.drop("uid", 30.0); d.drop("defUid", 30.0) }, putIn("lever", `"width": 9`), inTurn()},
		`field definition "speed"`: {func(d doc) { d.drop("uid", 12.0); d.drop("defUid", 12.0) }, func(d doc) {
			d.find("recruit").list("fieldInstances")[1].put(`"__value": 2, "realEditorValues": [{"id": "V_Float", "params": [2]}]`)
		}, inTurn()},
		`layer definition "Ground": `: {dropGround, paintHall, inTurn()},
		`layer definition "Ground"`:   {dropGround, paintedLoft, paintedLoft},
	} {
		t.Run(definition, func(t *testing.T) {
			m := mergeOf(keep, base, redone(base, c.drop), redone(base, c.change))
			if !strings.Contains(fmt.Sprint(m.Conflicts), definition) {
				t.Fatalf("the conflicts are %v, with the notes %v", m.Conflicts, m.Notes)
			}
			wantText(t, settled(m, level.Ours), redone(base, c.rest, c.drop))
			kept := settled(m, level.Theirs)
			wantText(t, string(must(json.Marshal(parsed[doc](kept).defs()))), string(must(json.Marshal(parsed[doc](base).defs()))))
			wantSound(t, files{keep: kept}.load(t, keep))
		})
	}
}

func TestALevelThatIsKeptIsStillANeighbour(t *testing.T) {
	base := withCells()
	ours := redone(base, putIn("cellar", `"worldDepth": 1`))
	m := mergeOf(keep, base, ours, redone(base, func(d doc) { d.drop("iid", "cellar"); d.drop("levelIid", "cellar") }))
	wantConflict(t, m, `level "Cellar": worldDepth`)
	wantValues(t, files{keep: settled(m, level.Ours)}.load(t, keep), map[string]string{"Hall.neighbours.e": "Cellar"})
}

func TestAnEntitysColourFollowsTheOtherSidesDefinition(t *testing.T) {
	base := withCells()
	addDoor := func(d doc) {
		d.find("hall-things").add("entityInstances", strings.Replace(string(must(json.Marshal(d.find("gate")))), `"iid":"gate"`, `"iid":"postern"`, 1))
	}
	const colour = `"__smartColor": "#010203"`
	repaint := inTurn(putIn("Door", `"color": "#010203"`), putIn("gate", colour), putIn("hatch", colour))
	wantBoth(t, base, addDoor, repaint, repaint, addDoor)
}

func TestALevelThatLosesItsIdentifierGetsAFileOfItsOwn(t *testing.T) {
	base := redone(samples()[split])
	named := func(iid, name string) func(doc) {
		return putIn(iid, fmt.Sprintf(`"identifier": %q, "externalRelPath": "split/%[1]s.ldtkl"`, name))
	}
	m := mergeOf(split, base, redone(base, named("attic", "Loft")), redone(base, named("cellar", "Loft")))
	wantConflict(t, m, `becomes "Loft_2", whose own file must be put in place by hand`)
	wantText(t, settled(m, level.Ours), redone(base, named("attic", "Loft"), named("cellar", "Loft_2")))
}
